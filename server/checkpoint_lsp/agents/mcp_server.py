"""The MCP server. Each call looks at the workspace anew, and no tool writes code."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent, Tool, ToolAnnotations
from pydantic import Field

from .. import __version__, output
from ..actions import edit, lifecycle
from ..actions.catalog import Catalog
from ..actions.changes import changed_files
from ..actions.drafts import draft_from_json
from ..actions.latest import named_or_latest
from ..actions.note import note
from ..actions.overview import Entry, overview
from ..actions.record import check_and_record
from ..actions.refusal import Refused
from ..actions.restore import restore, why_nothing
from ..actions.save import NameTaken, save
from ..briefing.choice import NOTHING, why_found
from ..briefing.confirmation import confirmation, noted
from ..briefing.diff import diff_text
from ..briefing.findings import finding_lines
from ..briefing.model import Delivery
from ..document.redaction import clipped, redact_data, shown
from ..document.text import some
from ..document.times import age
from ..errors import CheckpointError, describe
from ..rules.model import Checked
from ..workspace.view import Workspace

Name = Annotated[str | None, Field(description="A checkpoint's name, path or number. The latest if left out.")]

_LONGEST_DIFF = 30_000
_NONE = "There are no checkpoints."
_INSTRUCTIONS = (
    "Checkpoints record unfinished work. When resuming, or after compaction, call checkpoint_restore and confirm with "
    "the user before going on. Call checkpoint_save at milestones and before stopping, with update for one that "
    "exists, and checkpoint_note for one line."
)


def serve(root: str | None) -> None:
    build(Path(root or os.environ.get("CLAUDE_PROJECT_DIR") or ".")).run()


def build(folder: Path) -> MCPServer:
    server = _Server("checkpoint", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = _Tools(folder)
    for title, function, writes in (
        ("Restore a checkpoint", tools.checkpoint_restore, False),
        ("Save a checkpoint", tools.checkpoint_save, True),
        ("Add a line to a checkpoint", tools.checkpoint_note, True),
        ("Accept the changes since a checkpoint", tools.checkpoint_refresh, True),
        ("Check checkpoints", tools.checkpoint_check, False),
        ("List checkpoints", tools.checkpoint_list, False),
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
        server.tool(title=title, annotations=hints)(_answering(function))
    title = "The latest checkpoint's briefing"
    server.resource("checkpoint://latest", name="latest", title=title, mime_type="text/markdown")(tools.latest)
    return server


class _Server(MCPServer):
    """The library drops an argument that a tool does not know, and with it the agent's words."""

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema = tool.input_schema | {"additionalProperties": False}
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = list(tool.input_schema.get("properties", {}))
            if tool.name == name and (unknown := [clipped(key, 40) for key in arguments if key not in known]):
                taken = ", ".join(known) or "no arguments"
                return _refusal(f"Nothing was done: {name} does not know {some(unknown)}. It takes {taken}.", [])
        return await super().call_tool(name, arguments, context)


class _Tools:
    """The names, signatures and docstrings are what an agent sees."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def checkpoint_restore(
        self,
        name: Name = None,
        full: Annotated[bool, Field(description="Give the whole note, however large.")] = False,
    ) -> CallToolResult:
        """Get the briefing for resuming work: the next action, the warnings and the note itself. Changes nothing."""
        catalog = self._catalog()
        result = restore(catalog, name, delivery=Delivery(full))
        return _result(result.briefing if result else why_nothing(catalog), output.restored(result))

    def checkpoint_save(
        self,
        name: Annotated[str, Field(description="Kebab-case and specific, like build-login-page.")],
        task: Annotated[str | None, Field(description="The task, in one line. A new checkpoint needs it.")] = None,
        next_action: Annotated[
            str | None,
            Field(description="The very next step, which can be started without asking. A new checkpoint needs it."),
        ] = None,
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
        update: Annotated[
            bool, Field(description="Add to the checkpoint of that name: lists grow, given fields are replaced.")
        ] = False,
    ) -> CallToolResult:
        """Save the state of unfinished work. An incomplete one is refused, with findings that say what to mend."""
        lists = {"progress": progress, "blockers": blockers, "decisions": decisions, "tried": tried, "files": files}
        draft = draft_from_json({"name": name, "task": task, "next_action": next_action, "parent": parent, **lists})
        checked = save(Workspace.open(self._folder), draft, force=force, update=update)
        return _saved(checked, confirmation(checked.checkpoint), *finding_lines(checked))

    def checkpoint_note(
        self, text: Annotated[str, Field(description="One line, such as a finding or a result.")], name: Name = None
    ) -> CallToolResult:
        """Add one dated line to a checkpoint, or to an autosave if there is none. The rest stays as it is."""
        checked = note(Workspace.open(self._folder), text, name)
        return _saved(checked, noted(checked.checkpoint))

    def checkpoint_refresh(self, name: Annotated[str, Field(description="Its name or path.")]) -> CallToolResult:
        """Accept the present state of the cited files, once you have seen that the checkpoint's lines still hold."""
        catalog = self._catalog()
        workspace = catalog.workspace
        before = check_and_record(workspace, catalog.find(name))
        changes = _changes(workspace, before)
        after = check_and_record(workspace, edit.change_file(workspace, before, edit.refresh))
        lines = [
            changes["diff"],
            "",
            f"Refreshed {after.checkpoint.path}. It is {after.status}.",
            *finding_lines(after),
        ]
        return _result("\n".join(lines), changes | {"checkpoint": output.checkpoint(after)})

    def checkpoint_check(
        self, name: Annotated[str | None, Field(description="A name or path. All if left out.")] = None
    ) -> CallToolResult:
        """Check checkpoints against the rules and the present code."""
        catalog, lines, rows = self._catalog(), [], []
        for checkpoint in [catalog.find(name)] if name else catalog.checkpoints:
            checked = check_and_record(catalog.workspace, checkpoint)
            lines += [f"{checkpoint.path} is {checked.status}.", *finding_lines(checked)]
            rows.append(output.checkpoint(checked))
        return _result("\n".join(lines) or _NONE, output.listing(rows))

    def checkpoint_list(self) -> CallToolResult:
        """List the checkpoints, oldest first, with age, status and task."""
        entries = list(overview(self._catalog()))
        return _result("\n".join(map(_entry_line, entries)) or _NONE, output.listing(map(output.entry, entries)))

    def checkpoint_diff(self, name: Name = None) -> CallToolResult:
        """Show how the files that a checkpoint cites have changed since it was saved."""
        catalog = self._catalog()
        checked = check_and_record(catalog.workspace, named_or_latest(catalog, name))
        changes = _changes(catalog.workspace, checked)
        return _result(changes["diff"], changes)

    def checkpoint_done(self, name: Annotated[str, Field(description="Its name or path.")]) -> CallToolResult:
        """Archive a checkpoint whose work is finished, so that it is no longer offered. Its text is kept."""
        catalog = self._catalog()
        message = lifecycle.done(catalog.workspace, catalog.find(name))
        return _result(message, {"version": 1, "message": message})

    def latest(self) -> str:
        """The briefing of the latest checkpoint, checked just now."""
        try:
            result = restore(self._catalog())
        except CheckpointError as error:
            return str(error)
        return result.briefing if result else NOTHING

    def _catalog(self) -> Catalog:
        return Catalog(Workspace.open(self._folder))


def _saved(checked: Checked, *lines: str) -> CallToolResult:
    return _result("\n".join(lines), {"version": 1, "saved": True, "checkpoint": output.checkpoint(checked)})


def _changes(workspace: Workspace, checked: Checked) -> dict[str, Any]:
    files = changed_files(workspace, checked)
    text = diff_text(checked, files)
    if len(text) > _LONGEST_DIFF:
        text = text[:_LONGEST_DIFF] + "\n(Cut short. `checkpoint diff` prints it all.)"
    return {"version": 1, "changes": [{"path": file.path, "summary": file.summary} for file in files], "diff": text}


def _entry_line(entry: Entry) -> str:
    checked, checkpoint = entry.checked, entry.checked.checkpoint
    facts = [age(entry.when, checked.now), checked.status, *(["latest"] if entry.is_latest else [])]
    if checkpoint.found:
        facts.append(f"{checkpoint.path}, found {why_found(checkpoint.found)}")
    return f"{entry.number}. {checkpoint.name} ({', '.join(facts)}): {clipped(checkpoint.task)}"


def _answering(function: Callable[..., CallToolResult]) -> Callable[..., CallToolResult]:
    """Turn a refusal into a result that the agent can act on."""

    @wraps(function)
    def answer(*args: object, **kwargs: object) -> CallToolResult:
        try:
            return function(*args, **kwargs)
        except (CheckpointError, OSError) as error:
            told = NameTaken(error.path, "pass update", "force") if isinstance(error, NameTaken) else error
            findings = output.checkpoint(error.checked)["findings"] if isinstance(error, Refused) else []
            return _refusal(describe(told), findings)

    return answer


def _refusal(message: str, findings: list[Any]) -> CallToolResult:
    return _result(message, {"version": 1, "error": message, "findings": findings}, is_error=True)


def _result(text: str, structured: dict[str, Any], *, is_error: bool = False) -> CallToolResult:
    return CallToolResult(
        content=[TextContent(type="text", text=shown(text))],
        structured_content=redact_data(structured),
        is_error=is_error,
    )
