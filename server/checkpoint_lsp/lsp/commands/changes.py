"""Showing what has changed, and accepting it."""

import asyncio
from functools import partial

from ...actions.check.changed_files import Pending, changed_files, pending_files
from ...actions.history.show_commit import commit_and_files
from ...actions.save import edit
from ...actions.save.buffers import check_buffer
from ...briefing.diff import diff_text
from ...errors import CheckpointError
from ...output import Json
from ...rules.model import Checked
from ...rules.refreshing import changes_left_by_refresh, refresh_report
from ...rules.wording import subject_of
from ...store.versions import VersionEvent
from ...text.redaction import sanitize
from ...text.source import Edit, apply_edits
from ...workspace.workspace import Workspace
from .arguments import DiffArguments, RefreshArguments, ShowCommitArguments
from .context import CommandContext

_ACCEPT_ALL, _ADD_HEADER = "Accept all", "Add Header"


async def diff(context: CommandContext, arguments: DiffArguments) -> Json:
    return (await _show_changes(context, await context.check(arguments.name)))[0]


async def refresh(context: CommandContext, arguments: RefreshArguments) -> Json:
    """Show the changes, then accept them, or those in `accept`. With `ask`, the user decides in between."""
    checked = await context.check(arguments.name)
    checkpoint, (changes, pending) = checked.checkpoint, await _show_changes(context, checked)
    paths, has_left = await _accepted(context, arguments, checked, pending), bool(changes_left_by_refresh(checked))
    if arguments.accept == [] or (not pending and (arguments.ask or has_left)):
        return changes | await context.finish(refresh_report(checkpoint.name, [], checked))
    if arguments.ask and not (paths and await _may_have_header(context, checked)):
        return changes | {"message": None, "undo": None}
    is_all = len(paths) == len(pending) and not has_left
    after = await _apply(
        context, arguments, checked, edit.refresh if is_all else partial(edit.refresh_files, paths=paths)
    )
    return changes | await context.finish(
        refresh_report(checkpoint.name, None if is_all else paths, after), checkpoint.path
    )


async def show_commit(context: CommandContext, arguments: ShowCommitArguments) -> Json:
    commit, files = await asyncio.to_thread(commit_and_files, context.workspace, arguments.commit)
    rows = [each._asdict() | {"uri": context.folder.uri_of(each.path)} for each in files]
    return {"id": commit.id, "subject": subject_of(commit), "files": rows}


async def _show_changes(context: CommandContext, checked: Checked) -> tuple[Json, list[Pending]]:
    found = await asyncio.to_thread(changed_files, context.workspace, checked)
    pending = await asyncio.to_thread(pending_files, context.workspace, checked, found)
    text, uri_of = diff_text(checked, found), context.folder.uri_of
    uncompared = [sanitize(f"# {each.summary}") for each in pending if all(each.path != file.path for file in found)]
    await context.show_document("changes.diff", "\n\n".join([text, *uncompared]))
    return {
        "name": checked.checkpoint.name,
        "text": text,
        "changes": [{"uri": uri_of(c.path), "path": c.path, "summary": c.summary, "old": c.old} for c in found],
        "pending": [each._asdict() for each in pending],
    }, pending


async def _apply(
    context: CommandContext, arguments: RefreshArguments, checked: Checked, change: edit.Change
) -> Checked:
    """Make the change, and check the new text. The client may not have sent its edited buffer yet."""
    checkpoint, edits = checked.checkpoint, list[Edit]()

    def recorded(workspace: Workspace, before: Checked) -> list[Edit]:
        edits.extend(change(workspace, before))
        return edits

    await context.apply(checked, recorded, VersionEvent.REFRESH, arguments.unsaved)
    text = apply_edits(checkpoint.source.text, edits)
    return await asyncio.to_thread(check_buffer, context.workspace, checkpoint.path, text)


async def _accepted(
    context: CommandContext, arguments: RefreshArguments, checked: Checked, pending: list[Pending]
) -> list[str]:
    """Return the paths whose changes are accepted, after asking the user if `ask` is set.

    A file with a `state` has been shown to the user already, and must still be as it was then.
    """
    present = {each.path: each.state for each in pending}
    left = {
        each.evidence.renamed_to or each.evidence.path for each in changes_left_by_refresh(checked)
    } - present.keys()
    wanted = arguments.accept
    for each in wanted or ():
        if each["path"] in left and "state" not in each:
            raise CheckpointError(refresh_report(checked.checkpoint.name, [], checked))
        if each["path"] not in present or each.get("state", present[each["path"]]) != present[each["path"]]:
            raise CheckpointError(f"{each['path']} has changed again, so nothing is refreshed. Look once more.")
    paths = list(present if wanted is None else dict.fromkeys(each["path"] for each in wanted))
    if not (paths and arguments.ask) or (wanted and all("state" in each for each in wanted)):
        return paths
    answers = [_ACCEPT_ALL, *paths] if len(paths) > 1 else paths
    choice = await context.ask("Does the note still hold? Accept the changes to:", answers, default=answers[0])
    return paths if choice == _ACCEPT_ALL else [path for path in paths if path == choice]


async def _may_have_header(context: CommandContext, checked: Checked) -> bool:
    """Whether the note has a header, or the user agrees to add one."""
    if checked.checkpoint.has_header:
        return True
    question = f"{checked.checkpoint.path} has no header yet. Refreshing adds one, with the state of the cited files."
    return await context.ask(question, [_ADD_HEADER], default=_ADD_HEADER) is not None
