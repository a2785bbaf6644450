"""The MCP server."""

from typing import Any

from mcp.server import OutgoingMiddleware
from mcp.types import CallToolResult, Tool, ToolAnnotations

from ... import __version__
from ...actions.resume.restore import restore
from ...actions.select.catalog import Catalog
from ...briefing.choice import NOTHING
from ...briefing.model import BriefingOptions
from ...errors import CheckpointError
from ...store import marks
from ...text.display import join_first
from ...text.redaction import truncate
from . import tools
from .session import RootedServer, host_of, with_usable_roots

_INSTRUCTIONS = (
    "Checkpoints record unfinished work. To resume it, or a conversation that was cut off, call checkpoint_restore and "
    "confirm with the user. After compaction, call it if you see no briefing, and carry on. Call checkpoint_save at "
    "milestones and before stopping, with update: true if it exists. Call checkpoint_note to add one line. "
    "When a step is finished or a line is false, call checkpoint_settle; checkpoint_review gives the evidence."
)


def serve(root: str | None) -> None:
    """Serve on standard input and output until the client leaves."""
    server = _McpServer("checkpoint", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    server.middleware.append(OutgoingMiddleware(with_usable_roots))
    server.root = root
    for title, function, writes in (
        ("Restore a checkpoint", tools.checkpoint_restore, False),
        ("Save a checkpoint", tools.checkpoint_save, True),
        ("Add a line to a checkpoint", tools.checkpoint_note, True),
        ("Review a note's open lines", tools.checkpoint_review, False),
        ("Settle lines of a note", tools.checkpoint_settle, True),
        ("Accept the changes since a checkpoint", tools.checkpoint_refresh, True),
        ("Check checkpoints", tools.checkpoint_check, False),
        ("List checkpoints", tools.checkpoint_list, False),
        ("Show the work in every work tree", tools.checkpoint_status, False),
        ("Show changes since a checkpoint", tools.checkpoint_diff, False),
        ("Mark a checkpoint done", tools.checkpoint_done, True),
    ):
        hints = ToolAnnotations(
            title=title,
            read_only_hint=not writes,
            destructive_hint=False,  # whatever a tool replaces is kept in the history
            idempotent_hint=not writes,
            open_world_hint=False,
        )
        server.tool(title=title, annotations=hints)(tools.with_error_results(function))
    title = "The latest checkpoint's briefing"
    server.resource("checkpoint://latest", name="latest", title=title, mime_type="text/markdown")(server.latest)
    server.run()


class _McpServer(RootedServer):
    """A server that refuses unknown arguments. The library would drop them, and with them the agent's words."""

    async def list_tools(self) -> list[Tool]:
        listed = await super().list_tools()
        for tool in listed:
            tool.input_schema = tool.input_schema | {"additionalProperties": False}
        return listed

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = list(tool.input_schema.get("properties", {}))
            if tool.name == name and (unknown := [truncate(key, 40) for key in arguments if key not in known]):
                taken = ", ".join(known) or "no arguments"
                return tools.refusal(
                    f"Nothing was done: {name} does not know {join_first(unknown)}. It takes {taken}.", []
                )
        result, host = await super().call_tool(name, arguments, context), host_of(context) if context else None
        if host:
            marks.record_fired(host.name, "mcp")
        if host and host.hides_mcp_text and isinstance(result, CallToolResult):
            result.structured_content = None
        return result

    def latest(self) -> str:
        """The briefing of the latest checkpoint, checked just now."""
        try:
            result = restore(Catalog(self.open_workspace()), options=BriefingOptions(for_agent=True))
        except CheckpointError as error:
            return str(error)
        return result.briefing if result else NOTHING
