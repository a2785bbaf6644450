"""What an MCP client tells of itself: which host it is, and its folders."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.types import ListRootsResult

from ...hosts import HOSTS
from ...hosts.base import Host
from ...workspace.workspace import Workspace
from .roots import stated_root, workspace_for


class RootedServer(MCPServer):
    """A server that knows which folders it serves."""

    root: str | None = None
    client_roots: tuple[str, ...] = ()
    """The client's roots at the last tool call. A resource cannot ask for them."""

    def open_workspace(self) -> Workspace:
        return workspace_for(self.root, list(self.client_roots))


def host_of(context: Context[Any, Any]) -> Host | None:
    """Return the host that the client names itself as."""
    client = context.session.client_params
    return next((host for host in HOSTS.values() if client and host.mcp_client == client.client_info.name), None)


def _roots(context: Context[Any, Any]) -> ListRoots | None:
    server, offers = context.mcp_server, context.client_capabilities
    assert isinstance(server, RootedServer)
    return ListRoots() if offers and offers.roots is not None and not stated_root(server.root) else None


def workspace_opener(
    context: Context[Any, Any], listed: Annotated[ListRootsResult | None, Resolve(_roots)]
) -> Callable[[], Workspace]:
    """Return the function that opens a tool call's workspace."""
    server = context.mcp_server
    assert isinstance(server, RootedServer)
    server.client_roots = tuple(str(root.uri) for root in listed.roots) if listed else ()
    return partial(workspace_for, server.root, list(server.client_roots))
