"""The lines of work as the rows of a side bar. The notes of the current work tree are in the overview instead."""

from datetime import datetime
from pathlib import Path

from ..actions.select.latest import is_recent
from ..briefing.conversation_model import ConversationWork
from ..briefing.lines_of_work import LinesOfWork, NotedBranch, SharedFile, ShownNote, TreeWork
from ..briefing.page.markdown import plain_words
from ..briefing.status_rows import INTERRUPTED, about_tree, conversation_row, task_of_note, title_of_tree, worth_a_row
from ..conversations.model import State
from ..output import Json
from ..rules.condition import is_merged, standing_of
from ..rules.model import Checked
from ..text.format_time import age, short_age
from ..text.redaction import truncate

_MOST_OVERLAPS = 100
_STATES = {
    "working": "It is running.",
    "active": "It was active a moment ago. Its agent does not tell whether it is still running.",
    "cut off": "It stopped in the middle of a turn.",
    "usage limit": "It stopped at a usage limit.",
    "unfinished": "It ended, and left uncommitted edits, open steps or a failing test.",
    "ended": "Nothing of it is left to do.",
}


def status_rows(lines: LinesOfWork, here: str, *, whole: bool) -> Json:
    """Return the rows. `here` is the client's URI of the current work tree."""
    uris = {tree.root: here if tree.is_current else Path(tree.root).as_uri() for tree in lines.trees}
    trees = sorted(lines.trees, key=lambda tree: (not tree.is_current, -tree.last_active))
    overlaps = sorted(lines.overlaps, key=lambda each: not any(tree.is_current for tree in each.trees))
    shown = overlaps if whole else overlaps[:_MOST_OVERLAPS]
    left_out = [tree.notes_left_out for tree in trees[1:]] + [lines.branches_left_out, len(overlaps) - len(shown)]
    return {
        "trees": [_tree(tree, uris[tree.root], lines.now) for tree in trees],
        "branches": [_on_branch(each, note, here, lines.now) for each in lines.branches for note in each.notes],
        "overlaps": [_overlap(each, uris) for each in shown],
        "inherited": _inherited(lines),
        "has_more": any(left_out) or any(tree.conversations_left_out for tree in trees),
    }


def note_state(checked: Checked) -> str:
    """Return the word beside a note's task."""
    return "merged" if is_merged(checked) and not checked.checkpoint.is_done else str(standing_of(checked)[0])


def _tree(tree: TreeWork, uri: str, now: datetime) -> Json:
    conversations = [_conversation(work, uri, now) for work in worth_a_row(tree) if _is_shown(work)]
    return {
        "uri": uri,
        "title": title_of_tree(tree),
        "about": about_tree(tree),
        "problem": tree.problem and truncate(f"Not read: {tree.problem}.", 300),
        "rows": conversations + [_in_tree(tree, note, now) for note in (() if tree.is_current else tree.notes)],
    }


def _is_shown(work: ConversationWork) -> bool:
    """Whether it is not dismissed, and there is something to do about it or to say of it."""
    return not work.is_closed and bool(work.is_unfinished or work.task or work.files)


def _conversation(work: ConversationWork, uri: str, now: datetime) -> Json:
    conversation, state = work.conversation, _state_of(work, now)
    return {
        "kind": "conversation",
        "task": plain_words(conversation_row(work).task),
        "state": state,
        "age": short_age(work.time, now),
        "source": conversation.title,
        "detail": f"{conversation.title}, {conversation.short_id}, {age(work.time, now)}. {_STATES[state]}",
        "time": work.time.timestamp(),
        "needs_attention": state in ("cut off", "usage limit") and is_recent(work.time),
        "target": {"uri": uri, "conversation": conversation.shown_id},
    }


def _state_of(work: ConversationWork, now: datetime) -> str:
    state = work.conversation.state
    if state is State.WORKING:
        return "working"
    if not work.is_unfinished:
        return "ended"
    if work.conversation.may_be_running(now.timestamp()):
        return "active"
    return ("usage limit" if state is State.RATE_LIMITED else "cut off") if state in INTERRUPTED else "unfinished"


def _in_tree(tree: TreeWork, note: ShownNote, now: datetime) -> Json:
    checkpoint = note.checked.checkpoint
    target = {"uri": Path(tree.root, checkpoint.path).as_uri()}
    return _note(note, now) | {"kind": "found" if checkpoint.found else "note", "target": target}


def _on_branch(branch: NotedBranch, note: ShownNote, here: str, now: datetime) -> Json:
    return _note(note, now) | {
        "kind": "branch",
        "state": "not checked out",
        "source": truncate(branch.name),
        "detail": truncate(f"{note.checked.checkpoint.path}, on the branch {branch.name}, {age(note.time, now)}.", 400),
        "target": {"uri": here, "name": note.name},
    }


def _note(note: ShownNote, now: datetime) -> Json:
    checkpoint = note.checked.checkpoint
    return {
        "task": plain_words(task_of_note(checkpoint)),
        "state": note_state(note.checked),
        "age": short_age(note.time, now),
        "source": truncate(checkpoint.name),
        "detail": truncate(f"{checkpoint.path}, {age(note.time, now)}. {standing_of(note.checked)[1]}", 400),
        "time": note.time.timestamp(),
        "needs_attention": False,
    }


def _overlap(shared: SharedFile, uris: dict[str, str]) -> Json:
    copies = [{"title": tree.label, "root": uris[tree.root]} for tree in shared.trees]
    return {"path": shared.path, "trees": copies}


def _inherited(lines: LinesOfWork) -> list[str]:
    """Return the paths of the notes that belong to another work tree or branch, and not to this one."""
    others: list[TreeWork | NotedBranch] = [*(tree for tree in lines.trees if not tree.is_current), *lines.branches]
    elsewhere = {note.checked.checkpoint.path for each in others for note in each.notes}
    own = {note.checked.checkpoint.path for note in lines.here.notes}
    return [] if lines.here.notes_left_out else sorted(elsewhere - own)
