"""Saying in a few words what made a version differ from the one before it."""

from contextlib import suppress
from itertools import pairwise

from ...analysis.line_identity import digest_of_lines
from ...briefing.page.markdown import plain_words
from ...errors import CheckpointError
from ...note.lines import lines_of
from ...note.model import Checkpoint
from ...store.snapshots import get_snapshot
from ...store.versions import Version, VersionEvent
from ...text.display import join_first
from ...text.redaction import truncate
from ...workspace.workspace import Workspace
from .query import stored_text

_LONGEST, _MOST_NAMED = 160, 3
_OF_NOTE = {
    VersionEvent.DELETE: "Deleted",
    VersionEvent.DONE: "Marked done",
    VersionEvent.PRUNE: "Pruned",
    VersionEvent.AUTOSAVE: "Autosaved",
    VersionEvent.UNDELETE: "Brought back",
}
_OF_FILES = {VersionEvent.RESTORE: "Brought back", VersionEvent.REWIND: "Rewound", VersionEvent.UNDO: "Put back"}


def earlier_texts(versions: list[Version]) -> dict[str, str | None]:
    """Return for each version's id the blob of the text that its file had before."""
    in_order = sorted((each for each in versions if each.path), key=lambda each: (each.path, each.time))
    by_order = {new.id: old.text for old, new in pairwise(in_order) if old.path == new.path}
    return {each.id: each.previous or by_order.get(each.id) for each in in_order}


def describe_change(workspace: Workspace, version: Version, earlier_text: str | None) -> str:
    """Return what the version's command or turn changed."""
    return truncate(
        _of_text(workspace, version, earlier_text) if version.path else _of_files(workspace, version), _LONGEST
    )


def _of_files(workspace: Workspace, version: Version) -> str:
    if version.event is VersionEvent.TURN:
        changed = f"Changed {join_first(version.changed, _MOST_NAMED)}" if version.changed else "A turn"
        return f"Asked: {version.summary}" if version.summary else changed
    if version.event is VersionEvent.COMMAND:
        return f"Before {version.summary or 'a command'}"
    snapshot = get_snapshot(workspace.store, version.snapshot)
    paths = join_first(sorted(snapshot.files), _MOST_NAMED) if snapshot else "work files"
    return f"{_OF_FILES.get(version.event, 'Kept')} {paths}"


def _of_text(workspace: Workspace, version: Version, earlier_text: str | None) -> str:
    new = _parsed(workspace, version)
    subject = plain_words(truncate(new.task)) if new and new.task else version.name
    if version.event in _OF_NOTE:
        return f"{_OF_NOTE[version.event]}: {subject}"
    old = _parsed(workspace, version._replace(text=earlier_text)) if earlier_text else None
    if old and new:
        return _difference(old, new)
    is_only_kept = version.event in (VersionEvent.EDIT, VersionEvent.BASELINE)
    return f"{'Kept a copy' if is_only_kept else 'Saved'}: {subject}"


def _difference(old: Checkpoint, new: Checkpoint) -> str:
    """Name the most telling difference between two texts of a note."""
    before, after = ({each.item.text: each.is_open for each in lines_of(note)} for note in (old, new))
    changed_files = sorted({each.path for each in set(new.header.files) - set(old.header.files)})
    differences: dict[str, list[str]] = {
        "Task": [new.task] if new.task != old.task else [],
        "Done": [text for text, is_open in before.items() if is_open and after.get(text) is False],
        "Next": [new.next_action or ""] if new.next_action != old.next_action else [],
        "Added": [text for text in after if text not in before],
        "Removed": [text for text in before if text not in after],
        "Accepted": [join_first(changed_files, _MOST_NAMED)],
        "Still holds": _newly_confirmed(old, new),
    }
    for verb, texts in differences.items():
        if texts and texts[0]:
            words = texts[0] if verb == "Accepted" else plain_words(truncate(texts[0]))
            return f"{verb}: {words}{f' (and {len(texts) - 1} more)' if texts[1:] else ''}"
    return "Saved again, with the same words" if old.body == new.body else "Changed the wording or the layout"


def _newly_confirmed(old: Checkpoint, new: Checkpoint) -> list[str]:
    confirmed = {each.words for each in set(new.header.confirmed) - set(old.header.confirmed)}
    return (
        [each.item.text for each in lines_of(new) if digest_of_lines(new, each.item.span) in confirmed]
        if confirmed
        else []
    )


def _parsed(workspace: Workspace, version: Version) -> Checkpoint | None:
    with suppress(CheckpointError):
        return workspace.parse_bytes(*stored_text(workspace, version))
    return None
