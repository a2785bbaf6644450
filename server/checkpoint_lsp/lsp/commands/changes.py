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
from ...text.redaction import sanitize
from ...text.source import join_first
from ..request import Request

_ACCEPT_ALL, _ADD_HEADER = "Accept all", "Add Header"


async def diff(request: Request) -> Json:
    return (await _show_changes(request, await request.checked()))[0]


async def refresh(request: Request) -> Json:
    """Show the changes, then accept them, or those in `accept`. With `ask`, the user decides in between."""
    checked = await request.checked()
    checkpoint, (changes, pending) = checked.checkpoint, await _show_changes(request, checked)
    paths = await _accepted(request, pending)
    if request.get("ask") and not (paths and await _may_have_header(request, checked)):
        return changes | {"message": None, "undo": None}
    is_all = len(paths) == len(pending)
    await request.apply(
        checked, edit.refresh if is_all else partial(edit.refresh_files, paths=paths), VersionEvent.REFRESH
    )
    message = f"Refreshed {checkpoint.name}." if is_all else f"Refreshed {join_first(paths)} in {checkpoint.name}."
    return changes | await request.report(message, checkpoint.path)


async def show_commit(request: Request) -> Json:
    commit, files = await asyncio.to_thread(commit_and_files, request.workspace, request.require("commit"))
    sides = [each._asdict() | {"uri": request.folder.uri_of(each.path)} for each in files]
    return {"id": commit.id, "subject": subject_of(commit), "files": sides}


async def _show_changes(request: Request, checked: Checked) -> tuple[Json, list[Pending]]:
    found = await asyncio.to_thread(changed_files, request.workspace, checked)
    pending = await asyncio.to_thread(pending_files, request.workspace, checked, found)
    text, uri_of = diff_text(checked, found), request.folder.uri_of
    uncompared = [sanitize(f"# {each.summary}") for each in pending if all(each.path != file.path for file in found)]
    await request.show("changes.diff", "\n\n".join([text, *uncompared]))
    return {
        "name": checked.checkpoint.name,
        "text": text,
        "changes": [{"uri": uri_of(c.path), "path": c.path, "summary": c.summary, "old": c.old} for c in found],
        "pending": [each._asdict() for each in pending],
    }, pending


async def _accepted(request: Request, pending: list[Pending]) -> list[str]:
    """A file with a `state` has been shown to the user already, and must still be as it was then."""
    present = {each.path: each.state for each in pending}
    wanted = request.get("accept")
    for each in wanted or ():
        if each["path"] not in present or each.get("state", present[each["path"]]) != present[each["path"]]:
            raise CheckpointError(f"{each['path']} has changed again, so nothing is refreshed. Look once more.")
    paths = list(present if wanted is None else dict.fromkeys(each["path"] for each in wanted))
    if not (paths and request.get("ask")) or (wanted and all("state" in each for each in wanted)):
        return paths
    answers = [_ACCEPT_ALL, *paths] if len(paths) > 1 else paths
    choice = await request.choose("Does the note still hold? Accept the changes to:", answers, unasked=answers[0])
    return paths if choice == _ACCEPT_ALL else [path for path in paths if path == choice]


async def _may_have_header(request: Request, checked: Checked) -> bool:
    if checked.checkpoint.has_header:
        return True
    question = f"{checked.checkpoint.path} has no header yet. Refreshing adds one, with the state of the cited files."
    return await request.choose(question, [_ADD_HEADER], unasked=_ADD_HEADER) is not None
