"""What an MCP client tells of itself: which host it is, and its folders."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from mcp import MCPError
from mcp.server import MCPMessage, MCPServer, SendNext
from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.types import ListRootsResult

from ...hosts import HOSTS
from ...hosts.base import Host
from ...hosts.payload import as_object, as_objects, first_text
from ...workspace.workspace import Workspace
from .roots import folder_of, stated_root, workspace_for

_SECONDS_FOR_ROOTS = 5


class RootedServer(MCPServer):
    """A server that knows which folders it serves."""

    root: str | None = None
    client_roots: tuple[str, ...] | None = None
    """The client's roots at the last tool call, or None if it was not asked. A resource cannot ask for them."""

    def open_workspace(self) -> Workspace:
        return workspace_for(self.root, self.client_roots)


def host_of(context: Context[Any, Any]) -> Host | None:
    """Return the host that the client names itself as."""
    client = context.session.client_params
    name = client.client_info.name.lower() if client else ""
    return next((host for host in HOSTS.values() if host.mcp_client and name.startswith(host.mcp_client)), None)


async def with_usable_roots(message: MCPMessage[Any], send: SendNext) -> Any:
    """Send a message. If it asks for the roots, make the answer one that the library takes: it would fail the call."""
    if message.method != "roots/list":
        return await send(message)
    answer: object = None
    with suppress(MCPError, TimeoutError):
        async with asyncio.timeout(_SECONDS_FOR_ROOTS):
            answer = await send(message)
    named = (first_text(root, ("uri",)) for root in as_objects(as_object(answer).get("roots")))
    return {"roots": [{"uri": folder.as_uri()} for folder in map(folder_of, named) if folder]}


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
    server.client_roots = tuple(str(root.uri) for root in listed.roots) if listed else None
    return partial(workspace_for, server.root, server.client_roots)
