"""The MCP server. Each call looks at the workspace anew, and no tool writes code."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec

from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from .. import __version__
from ..actions import lifecycle, output
from ..actions.catalog import Catalog
from ..actions.changes import changes, diff_text
from ..actions.check import check
from ..actions.drafts import draft_from_json
from ..actions.restore import NOTHING, named_or_latest, restore
from ..actions.save import Refused, save
from ..document.text import one_line
from ..errors import CheckpointError, describe
from ..workspace.view import Workspace

P = ParamSpec("P")
Name = Annotated[str | None, Field(description="A checkpoint's name, path or number. The latest if left out.")]

_LONGEST_DIFF = 30_000
_INSTRUCTIONS = (
    "Checkpoints record unfinished work. When resuming, or after compaction, call checkpoint_restore and "
    "confirm with the "
    "user before going on. Call checkpoint_save at milestones and before stopping."
)


def serve(root: str | None) -> None:
    build(Path(root or os.environ.get("CLAUDE_PROJECT_DIR") or ".")).run()


def build(folder: Path) -> MCPServer:
    server = MCPServer("checkpoint", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")

    def catalog() -> Catalog:
        return Catalog(Workspace.open(folder))

    def tool(
        title: str, *, read_only: bool = True, destructive: bool = False
    ) -> Callable[[Callable[P, CallToolResult]], object]:
        hints = ToolAnnotations(
            title=title,
            read_only_hint=read_only,
            destructive_hint=destructive,
            idempotent_hint=read_only,
            open_world_hint=False,
        )
        return lambda function: server.tool(title=title, annotations=hints)(_answering(function))

    @tool("Restore a checkpoint")
    def checkpoint_restore(name: Name = None) -> CallToolResult:
        """Get the briefing for resuming work: the task, the next action and the stale claims. Changes nothing."""
        result = restore(catalog(), name)
        return _result(result.briefing if result else NOTHING, output.restored(result))

    @tool("Save a checkpoint", read_only=False, destructive=True)  # with `force`, it replaces one
    def checkpoint_save(
        name: Annotated[str, Field(description="Kebab-case and specific, like build-login-page.")],
        task: Annotated[str, Field(description="The task, in one line.")],
        next_action: Annotated[str, Field(description="The very next step, which can be started without asking.")],
        progress: Annotated[
            list[str] | None, Field(description="Results that can be checked. Cite `path:10-20`.")
        ] = None,
        blockers: Annotated[list[str] | None, Field(description="What is in the way, with the error.")] = None,
        decisions: Annotated[list[str] | None, Field(description="Each with its reason.")] = None,
        tried: Annotated[list[str] | None, Field(description="What failed, and why.")] = None,
        files: Annotated[list[str] | None, Field(description="Paths that matter, from the workspace root.")] = None,
        parent: Annotated[str | None, Field(description="The checkpoint that this one continues.")] = None,
        force: Annotated[
            bool, Field(description="Replace a checkpoint of that name. Its old text stays recoverable.")
        ] = False,
    ) -> CallToolResult:
        """Save the state of unfinished work. An incomplete one is refused, with findings that say what to mend."""
        lists = {"progress": progress, "blockers": blockers, "decisions": decisions, "tried": tried, "files": files}
        draft = draft_from_json({"name": name, "task": task, "next_action": next_action, "parent": parent, **lists})
        report = save(Workspace.open(folder), draft, force=force)
        text = f"Saved {report.checkpoint.path}.\n{output.findings_text(report)}"
        return _result(text.strip(), {"version": 1, "saved": True, "checkpoint": output.checkpoint(report)})

    @tool("Check checkpoints")
    def checkpoint_check(
        name: Annotated[str | None, Field(description="A name or path. All if left out.")] = None,
    ) -> CallToolResult:
        """Check checkpoints against the rules and the present code."""
        found = catalog()
        reports = [check(found.workspace, each) for each in ([found.find(name)] if name else found.checkpoints)]
        text = "\n".join(f"{r.checkpoint.path} is {r.status}.\n{output.findings_text(r)}".strip() for r in reports)
        return _result(text or "There are no checkpoints.", output.listing(reports))

    @tool("List checkpoints")
    def checkpoint_list() -> CallToolResult:
        """List the checkpoints, oldest first, with age, status and task."""
        rows = [row for _, row in output.numbered(catalog())]
        text = "\n".join(
            f"{r['number']}. {r['name']} ({r['age']}, {r['status']}{', latest' * r['latest']}): {one_line(r['task'])}"
            for r in rows
        )
        return _result(text or "There are no checkpoints.", {"version": 1, "checkpoints": rows})

    @tool("Show changes since a checkpoint")
    def checkpoint_diff(name: Name = None) -> CallToolResult:
        """Show how the files that a checkpoint cites have changed since it was saved."""
        found = catalog()
        report = check(found.workspace, named_or_latest(found, name))
        changed = changes(found.workspace, report)
        text = diff_text(report, changed)
        text = (
            text
            if len(text) <= _LONGEST_DIFF
            else text[:_LONGEST_DIFF] + "\n(Cut short. `checkpoint diff` prints it all.)"
        )
        return _result(
            text, {"version": 1, "changes": [{"path": c.path, "summary": c.summary} for c in changed], "diff": text}
        )

    @tool("Mark a checkpoint done", read_only=False, destructive=True)
    def checkpoint_done(name: Annotated[str, Field(description="Its name or path.")]) -> CallToolResult:
        """Archive a checkpoint whose work is finished, so that it is no longer offered. Its text is kept."""
        found = catalog()
        message = lifecycle.done(found.workspace, found.find(name))
        return _result(message, {"version": 1, "message": message})

    @server.resource(
        "checkpoint://latest", name="latest", title="The latest checkpoint's briefing", mime_type="text/markdown"
    )
    def latest() -> str:
        """The briefing of the latest checkpoint, checked just now."""
        try:
            result = restore(catalog())
        except CheckpointError as error:
            return str(error)
        return result.briefing if result else NOTHING

    return server


def _answering(function: Callable[P, CallToolResult]) -> Callable[P, CallToolResult]:
    """Turn a refusal into a result that the agent can act on."""

    @wraps(function)
    def answer(*args: P.args, **kwargs: P.kwargs) -> CallToolResult:
        try:
            return function(*args, **kwargs)
        except (CheckpointError, OSError) as error:
            message = describe(error).replace("use --force", "pass force")
            findings = output.checkpoint(error.report)["findings"] if isinstance(error, Refused) else []
            return _result(message, {"version": 1, "error": message, "findings": findings}, is_error=True)

    return answer


def _result(text: str, structured: dict[str, Any], *, is_error: bool = False) -> CallToolResult:
    return CallToolResult(
        content=[TextContent(type="text", text=text)], structured_content=structured, is_error=is_error
    )
