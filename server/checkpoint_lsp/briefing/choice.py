"""The choice of a checkpoint, in words."""

import shlex
from datetime import datetime

from ..note.model import Checkpoint, FoundBy, NoteSign
from ..text.format_time import age
from .budget import one_line_redacted
from .model import Candidate, Choice, ChoiceReason, Elsewhere, Flaw

NOTHING = "There is no checkpoint to restore."
ONLY_UNSAVED = "There is no checkpoint, but a conversation left unsaved work."
LAST_CONVERSATION = "There is no checkpoint and no unfinished work, so this is the last conversation."
SEE_STATUS = "`checkpoint status` shows the other work trees and branches."
NAMED_CONVERSATION = "The conversation was asked for by its id."

_REASONS = {
    ChoiceReason.ASKED_FOR: "It was asked for by name.",
    ChoiceReason.FROM_HISTORY: "It is a version from the history, so that file may now say something else.",
    ChoiceReason.CONVERSATIONS_OWN: "This conversation has been working from it.",
    ChoiceReason.BRIEFED_WITH: "This conversation was shown it at its start, and has not saved or restored it.",
    ChoiceReason.ONLY_ONE: "It is the only live checkpoint.",
    ChoiceReason.IN_PACKAGE: "It is the current note of the package {detail}.",
    ChoiceReason.MARKED_ACTIVE: "It is marked as active by {detail}.",
    ChoiceReason.LAST_USED: "The last conversation worked from it.",
    ChoiceReason.LAST_SETTLED: "It is the one whose lines were last settled.",
    ChoiceReason.NEWEST: "It is the newest complete checkpoint.",
    ChoiceReason.NEWEST_ON_BRANCH: "It is the newest complete checkpoint for this branch.",
    ChoiceReason.LEAST_FLAWED: "It is {flaws}, but there is no better one.",
    ChoiceReason.CURRENT_NOTE: "It is the most current note.",
}
_PASSED_OVER = {
    ChoiceReason.CONVERSATIONS_OWN: "not this conversation's",
    ChoiceReason.BRIEFED_WITH: "not this conversation's",
    ChoiceReason.IN_PACKAGE: "not this package's",
    ChoiceReason.MARKED_ACTIVE: "not marked as active",
    ChoiceReason.LAST_USED: "not the last conversation's",
    ChoiceReason.LAST_SETTLED: "not the one that was last settled",
}
_SIGNS = {
    NoteSign.USE: "because conversations {source}",
    NoteSign.CONVENTION: "by convention ({source})",
    NoteSign.PLAN: "as an unfinished plan ({source})",
    NoteSign.POINTER: "because {source} points to it",
    NoteSign.NAME: "by its name or title, and its content",
    NoteSign.CONTENT: "by its content, which says what is next",
}
_FLAWS = {
    Flaw.MERGED: "of the merged branch {branch}",
    Flaw.OTHER_PACKAGE: "another package's",
    Flaw.INCOMPLETE: "incomplete",
    Flaw.OTHER_BRANCH: "on branch {branch}",
    Flaw.AUTOSAVE: "an autosave",
    Flaw.OTHER_CONVERSATION: "another conversation's",
}


def why_chosen(choice: Choice) -> str:
    """Return a sentence that says why this checkpoint was chosen."""
    if choice.is_deleted:
        return "Its file is gone. This text is from the history, and can be brought back."
    return _REASONS[choice.why].format(flaws=", ".join(_flaws(choice.chosen)), detail=choice.detail.rstrip("/"))


def why_passed_over(candidate: Candidate, choice: Choice) -> str:
    """Return a few words that say why a newer checkpoint was not chosen."""
    if candidate.flaws:
        return _flaws(candidate)[0]
    return _PASSED_OVER.get(choice.why, "less sure to be the current note")


def why_found(found: FoundBy) -> str:
    """Return the end of the sentence "It was found ..."."""
    return _SIGNS[found.sign].format(source=found.source)


def in_another_work_tree(elsewhere: Elsewhere, now: datetime) -> str:
    """Return a sentence about a newer checkpoint in another work tree, and the command that gives it."""
    command = f"`checkpoint restore {shlex.quote(elsewhere.name)}` gives it."
    return one_line_redacted(f"{newer_elsewhere(elsewhere, now)} {command}")


def newer_elsewhere(elsewhere: Elsewhere, now: datetime) -> str:
    checkpoint, root, time, _ = elsewhere
    branch = f" on {checkpoint.branch}" if checkpoint.branch else ""
    return f"The work tree {root} has a newer checkpoint: {checkpoint.name}, saved {age(time, now)}{branch}."


def only_merged(note: Checkpoint) -> str:
    """Return the line that a new conversation gets in place of a merged note, which is not its task."""
    name = shlex.quote(note.path if note.found else note.name)
    return one_line_redacted(
        f"The checkpoint {note.path} is of the branch {note.branch}, which has been merged. "
        f"`checkpoint restore` prints it if it is wanted, and `checkpoint done {name}` closes it."
    )


def _flaws(candidate: Candidate) -> list[str]:
    return [_FLAWS[flaw].format(branch=candidate.checkpoint.branch) for flaw in candidate.flaws]
