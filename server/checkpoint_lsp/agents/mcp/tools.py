"""The MCP tools. Their names, signatures and docstrings are what an agent sees. None of them writes code."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from mcp.server.mcpserver import Resolve
from mcp.types import CallToolResult, TextContent
from pydantic import Field, WithJsonSchema

from ... import history_output, output, status_output
from ...actions.check.changed_files import changed_files
from ...actions.check.instructions import check_all_instructions, check_instructions
from ...actions.check.record_baselines import check_and_record
from ...actions.check.review import review_named
from ...actions.lines_of_work.by_name import find_in_a_work_tree, named_or_latest_anywhere
from ...actions.lines_of_work.gather import lines_of_work
from ...actions.resume.listing import overview
from ...actions.resume.lost_notes import about_lost, lost_notes, restore_with_lost
from ...actions.resume.restore import why_nothing
from ...actions.save.add_line import add_line
from ...actions.save.closing import close_notes
from ...actions.save.fields import draft_from_json
from ...actions.save.refresh import refresh_file
from ...actions.save.save_fields import NameTaken, save
from ...actions.save.settle import settle
from ...actions.save.validation import Refused
from ...actions.select.catalog import Catalog
from ...briefing.choice import why_found
from ...briefing.confirmation import confirmation, note_confirmation
from ...briefing.diff import diff_text
from ...briefing.findings import finding_lines
from ...briefing.model import BriefingOptions, ListedCheckpoint
from ...briefing.review import review_text, settle_text
from ...briefing.status_rows import status_text
from ...errors import CheckpointError, UsageError, describe
from ...hosts.our_calls import texts_in
from ...notices import collecting_notices
from ...rules.condition import status_of
from ...rules.decisions import decisions_from
from ...rules.model import Checked
from ...store.marks import take_caller
from ...text.display import plural
from ...text.format_time import age
from ...text.redaction import redact_data, sanitize, truncate
from ...workspace.instructions import is_instruction_file
from ...workspace.workspace import Workspace
from .session import workspace_opener

WorkspaceOpener = Annotated[Callable[[], Workspace], Resolve(workspace_opener)]
"""Opens a new snapshot of the call's workspace. It is no argument that an agent gives."""
Named = Annotated[str | int, Field(description="Its name, path or number.")]
Name = Annotated[
    str | int | None, Field(description="A checkpoint's name, path or number, or BRANCH:NAME. The latest if left out.")
]
OneOfSeveral = Annotated[str | int | None, Field(description="Its name, path or number. Needed if there are several.")]
Rewording = Annotated[
    dict[str, str],
    WithJsonSchema(
        {
            "type": "object",
            "properties": {"line": {"type": "string"}, "text": {"type": "string"}},
            "required": ["line", "text"],
        }
    ),
]
"""Its schema is written out, since not every host follows a `$ref`."""

_LONGEST_DIFF = 30_000
_NONE = "There are no checkpoints."


def checkpoint_restore(
    open_workspace: WorkspaceOpener,
    name: Name = None,
    full: Annotated[bool, Field(description="Give the whole note and every message, however large.")] = False,
    conversation: Annotated[
        str | None, Field(description="The id of the conversation to restore, or a unique prefix.")
    ] = None,
) -> CallToolResult:
    """Get the briefing for resuming work: a checkpoint, a lost conversation, or both. Changes nothing."""
    catalog = Catalog(open_workspace())
    result, lost = restore_with_lost(catalog, _text(name), BriefingOptions(full, for_agent=True), conversation or None)
    lines = [result.briefing if result else why_nothing(catalog), *about_lost(lost)]
    return _result("\n".join(lines), output.restored(result) | history_output.recoverable(lost))


def checkpoint_save(
    open_workspace: WorkspaceOpener,
    name: Annotated[
        str, Field(description="Kebab-case and specific, like build-login-page. Optional for an update.")
    ] = "",
    task: Annotated[str | None, Field(description="The task, in one line. A new checkpoint needs it.")] = None,
    next_action: Annotated[
        str | list[str] | None,
        Field(
            description="The very next step, which can be started without asking, or a plan's steps in their order. "
            "A new checkpoint needs it."
        ),
    ] = None,
    now: Annotated[str | None, Field(description="The work that is under way.")] = None,
    constraints: Annotated[list[str] | None, Field(description="What the user demanded or forbade.")] = None,
    questions: Annotated[list[str] | None, Field(description="What is still to be answered.")] = None,
    progress: Annotated[list[str] | None, Field(description="Results that can be checked. Cite `path:10-20`.")] = None,
    blockers: Annotated[list[str] | None, Field(description="What is in the way, with the error.")] = None,
    decisions: Annotated[list[str] | None, Field(description="Decisions, each with its reason.")] = None,
    tried: Annotated[list[str] | None, Field(description="What failed, and why.")] = None,
    files: Annotated[
        list[str] | None, Field(description="Paths from the root, each as `path` or `path # why`.")
    ] = None,
    parent: Annotated[str | None, Field(description="The checkpoint that this one continues.")] = None,
    force: Annotated[
        bool, Field(description="Replace a checkpoint of that name. Its old text stays recoverable.")
    ] = False,
    update: Annotated[
        bool, Field(description="Update that checkpoint: add to its lists, and replace other given fields.")
    ] = False,
    conversation: Annotated[
        str | None, Field(description="A conversation's id or its prefix. Omitted fields are taken from it.")
    ] = None,
) -> CallToolResult:
    """Save the state of unfinished work. An incomplete one is refused, with findings that say what to fix."""
    fields = {
        "name": name, "task": task, "next_action": next_action, "now": now, "parent": parent, "progress": progress,
        "blockers": blockers, "constraints": constraints, "questions": questions, "decisions": decisions,
        "tried": tried, "files": files,
    }  # fmt: skip
    draft, given = draft_from_json(fields), texts_in([*fields.values(), conversation])
    checked, remarks = save(
        open_workspace(),
        draft,
        force=force,
        update=update,
        caller=take_caller(given),
        conversation=conversation or None,
        for_agent=True,
    )
    return _saved(checked, confirmation(checked.checkpoint, remarks), *finding_lines(checked))


def checkpoint_note(
    open_workspace: WorkspaceOpener,
    text: Annotated[str, Field(description="One line, such as a finding or a result.")],
    name: OneOfSeveral = None,
) -> CallToolResult:
    """Add one dated line to a checkpoint, or to an autosave if there is none. The rest stays as it is."""
    checked = add_line(open_workspace(), text, _text(name), conversation=None if name else take_caller([text]))
    return _saved(checked, note_confirmation(checked.checkpoint, text))


def checkpoint_review(open_workspace: WorkspaceOpener, name: Name = None) -> CallToolResult:
    """List a note's open steps, blockers, questions and doubted lines, each with possibly related commits."""
    result = review_named(Catalog(open_workspace()), _text(name))
    return _result(review_text(result), output.review(result))


def checkpoint_settle(
    open_workspace: WorkspaceOpener,
    name: OneOfSeveral = None,
    done: Annotated[list[str] | None, Field(description="Finished steps, blockers or questions, to tick.")] = None,
    open: Annotated[list[str] | None, Field(description="Lines that you have checked and that are still true.")] = None,
    drop: Annotated[list[str] | None, Field(description="Lines to remove.")] = None,
    replace: Annotated[list[Rewording] | None, Field(description="Lines to reword, each with its new text.")] = None,
) -> CallToolResult:
    """Tick, confirm, remove or reword a note's lines. Identify each by its id, or by words that only it has."""
    decisions = decisions_from(
        done, open, drop, [(each.get("line", ""), each.get("text", "")) for each in replace or ()]
    )
    caller = None if name else take_caller(texts_in([done, open, drop]))
    checked, settled = settle(open_workspace(), decisions, _text(name), conversation=caller)
    message = settle_text(checked, settled)
    return _result(message, {"version": 1, "message": message, "checkpoint": output.checkpoint(checked)})


def checkpoint_refresh(open_workspace: WorkspaceOpener, name: Named) -> CallToolResult:
    """Accept the changes to a checkpoint's cited files. First check that what it says of them is still true."""
    workspace, checkpoint = find_in_a_work_tree(Catalog(open_workspace()), str(name))
    before = check_and_record(workspace, checkpoint)
    changes = _changes(workspace, before)
    after, report = refresh_file(workspace, before)
    lines = [changes["diff"], "", report, *finding_lines(after)]
    return _result("\n".join(lines), changes | {"checkpoint": output.checkpoint(after)})


def checkpoint_check(
    open_workspace: WorkspaceOpener,
    name: Annotated[str | int | None, Field(description="A name, path or number. All if left out.")] = None,
) -> CallToolResult:
    """Check checkpoints, and instruction files such as AGENTS.md, against the rules and the present code."""
    catalog = Catalog(open_workspace())
    workspace = catalog.workspace
    if not name:
        checks = [
            *(check_and_record(workspace, each) for each in catalog.checkpoints),
            *check_all_instructions(workspace),
        ]
    elif (path := workspace.relative(workspace.root / str(name))) and is_instruction_file(workspace, path):
        checks = [check_instructions(workspace, path)]
    else:
        checks = [check_and_record(*find_in_a_work_tree(catalog, str(name)))]
    lines = [line for checked in checks for line in (_verdict(checked), *finding_lines(checked))]
    return _result("\n".join(lines) or _NONE, output.checks(checks))


def checkpoint_list(open_workspace: WorkspaceOpener) -> CallToolResult:
    """List the checkpoints, oldest first, with age, status and task."""
    catalog = Catalog(open_workspace())
    entries, lost = list(overview(catalog)), lost_notes(catalog)
    lines = [*(map(_entry_line, entries) if entries else [_NONE]), *about_lost(lost)]
    return _result("\n".join(lines), output.listing(map(output.entry, entries)) | history_output.recoverable(lost))


def checkpoint_status(open_workspace: WorkspaceOpener) -> CallToolResult:
    """Show the work in every work tree and on other branches: notes, conversations, and overlapping changes."""
    lines = lines_of_work(open_workspace(), for_agent=True)
    return _result(status_text(lines), status_output.status(lines))


def checkpoint_diff(open_workspace: WorkspaceOpener, name: Name = None) -> CallToolResult:
    """Show how the files that a checkpoint cites have changed since it was saved."""
    workspace, checkpoint = named_or_latest_anywhere(Catalog(open_workspace()), _text(name))
    changes = _changes(workspace, check_and_record(workspace, checkpoint))
    return _result(changes["diff"], changes)


def checkpoint_done(
    open_workspace: WorkspaceOpener,
    name: Annotated[str | int | list[str] | None, Field(description="Its name, path or number, or several.")] = None,
    merged: Annotated[bool, Field(description="Archive every checkpoint whose branch is merged.")] = False,
) -> CallToolResult:
    """Archive a checkpoint whose work is finished, so that it is no longer offered. Its text is kept."""
    names = name if isinstance(name, list) else [] if name is None else [str(name)]
    if not (names or merged):
        raise UsageError("Nothing was done. Give a checkpoint's name, or merged.")
    message = "\n".join(close_notes(Catalog(open_workspace()), names, merged=merged))
    return _result(message, {"version": 1, "message": message})


def _text(name: str | int | None) -> str | None:
    return None if name is None else str(name)


def _verdict(checked: Checked) -> str:
    if checked.checkpoint.is_instructions:
        return f"{checked.checkpoint.path} is an instruction file, with {plural(len(checked.findings), 'finding')}."
    return f"{checked.checkpoint.path} is {status_of(checked)}."


def _saved(checked: Checked, *lines: str) -> CallToolResult:
    return _result("\n".join(lines), {"version": 1, "saved": True, "checkpoint": output.checkpoint(checked)})


def _changes(workspace: Workspace, checked: Checked) -> dict[str, Any]:
    files = changed_files(workspace, checked)
    text = diff_text(checked, files)
    if len(text) > _LONGEST_DIFF:
        text = text[:_LONGEST_DIFF] + "\n(Cut short. `checkpoint diff` prints it all.)"
    return {"version": 1, "changes": [{"path": file.path, "summary": file.summary} for file in files], "diff": text}


def _entry_line(entry: ListedCheckpoint) -> str:
    checked, checkpoint = entry.checked, entry.checked.checkpoint
    facts = [age(entry.when, checked.now), status_of(checked), *(["latest"] if entry.is_latest else [])]
    if checkpoint.found:
        facts.append(f"{checkpoint.path}, found {why_found(checkpoint.found)}")
    return f"{entry.number}. {checkpoint.name} ({', '.join(facts)}): {truncate(checkpoint.task)}"


def with_error_results(function: Callable[..., CallToolResult]) -> Callable[..., CallToolResult]:
    """Turn a refusal into a result that the agent can act on, and add what could not be kept to any other."""

    @wraps(function)
    def answer(*args: object, **kwargs: object) -> CallToolResult:
        try:
            with collecting_notices() as notices:
                return _with_notices(function(*args, **kwargs), notices)
        except (CheckpointError, OSError) as error:
            reworded = NameTaken(error.path, "pass update", "force") if isinstance(error, NameTaken) else error
            findings = output.checkpoint(error.checked)["findings"] if isinstance(error, Refused) else []
            return refusal(describe(reworded), findings)

    return answer


def _with_notices(result: CallToolResult, notices: list[str]) -> CallToolResult:
    if not notices:
        return result
    texts = [each.text for each in result.content if isinstance(each, TextContent)]
    return _result("\n".join([*texts, *notices]), {**(result.structured_content or {}), "warnings": notices})


def refusal(message: str, findings: list[Any]) -> CallToolResult:
    """Return the error result of a call that did nothing."""
    return _result(message, {"version": 1, "error": message, "findings": findings}, is_error=True)


def _result(text: str, structured: dict[str, Any], *, is_error: bool = False) -> CallToolResult:
    return CallToolResult(
        content=[TextContent(type="text", text=sanitize(text))],
        structured_content=redact_data(structured),
        is_error=is_error,
    )
