"""Showing what has changed, and accepting it."""

import asyncio
from functools import partial

from ...actions.check.changed_files import Pending, changed_files, pending_files
from ...actions.history.show_commit import commit_and_files
from ...actions.save import edit
from ...briefing.diff import diff_text
from ...errors import CheckpointError
from ...output import Json
from ...rules.model import Checked
from ...rules.wording import subject_of
from ...store.versions import VersionEvent
from ...text.display import join_first
from ...text.redaction import sanitize
from .arguments import DiffArguments, RefreshArguments, ShowCommitArguments
from .context import CommandContext

_ACCEPT_ALL, _ADD_HEADER = "Accept all", "Add Header"


async def diff(context: CommandContext, arguments: DiffArguments) -> Json:
    return (await _show_changes(context, await context.check(arguments.name)))[0]


async def refresh(context: CommandContext, arguments: RefreshArguments) -> Json:
    """Show the changes, then accept them, or those in `accept`. With `ask`, the user decides in between."""
    checked = await context.check(arguments.name)
    checkpoint, (changes, pending) = checked.checkpoint, await _show_changes(context, checked)
    paths = await _accepted(context, arguments, pending)
    if arguments.ask and not (paths and await _may_have_header(context, checked)):
        return changes | {"message": None, "undo": None}
    is_all = len(paths) == len(pending)
    change = edit.refresh if is_all else partial(edit.refresh_files, paths=paths)
    await context.apply(checked, change, VersionEvent.REFRESH, arguments.unsaved)
    message = f"Refreshed {checkpoint.name}." if is_all else f"Refreshed {join_first(paths)} in {checkpoint.name}."
    return changes | await context.finish(message, checkpoint.path)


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


async def _accepted(context: CommandContext, arguments: RefreshArguments, pending: list[Pending]) -> list[str]:
    """Return the paths whose changes are accepted, after asking the user if `ask` is set.

    A file with a `state` has been shown to the user already, and must still be as it was then.
    """
    present = {each.path: each.state for each in pending}
    wanted = arguments.accept
    for each in wanted or ():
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
