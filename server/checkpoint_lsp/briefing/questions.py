"""A review as questions for a person: one for each open or doubted line, with the answers that apply to it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..claims.evidence import RankedCommit
from ..note.lines import LineKind
from ..note.model import Checkpoint, ItemKind
from ..rules.decisions import MOST_DECISIONS, Ruling
from ..rules.model import Checked
from ..rules.review_lines import ReviewLine, review_lines
from .causes import causes_of
from .model import Since
from .review import Review

_QUESTIONS = {
    LineKind.STEP: "Is this step done?",
    LineKind.BLOCKER: "Is this blocker resolved?",
    LineKind.QUESTION: "Is this question answered?",
    LineKind.CLAIM: "Is this line still true?",
}


class Answer(NamedTuple):
    ruling: Ruling
    label: str
    effect: str


_DONE = Answer(Ruling.DONE, "Done", "Mark it as finished in the note")
_STILL_OPEN = Answer(Ruling.OPEN, "Still Open", "Record that it is open as of now")
_STILL_TRUE = Answer(Ruling.OPEN, "Still True", "Record that it holds as of now")
_REMOVE = Answer(Ruling.DROP, "Remove", "Take it out of the note")


class Question(NamedTuple):
    line: ReviewLine
    text: str
    doubt: str
    """What speaks against the line, or nothing."""
    answers: Sequence[Answer]
    commits: Sequence[RankedCommit]


def is_settleable(checkpoint: Checkpoint) -> bool:
    """Whether it makes sense to settle this note's lines, and `settle` would agree to."""
    return not (checkpoint.is_done or checkpoint.is_autosave or checkpoint.unreadable or checkpoint.header_problem)


def has_questions(checked: Checked) -> bool:
    return is_settleable(checked.checkpoint) and any(each.needs_review for each in review_lines(checked))


def questions_of(review: Review) -> list[Question]:
    """Return as many questions as one `settle` can take, those about open lines first."""
    checked = review.checked
    items = sorted(review.items, key=lambda each: not each.line.line.is_open)
    return [
        Question(line, _QUESTIONS[line.line.kind], _doubt(checked, line), answers_for(line), _likely(commits))
        for line, commits in (items[:MOST_DECISIONS] if is_settleable(checked.checkpoint) else ())
    ]


def answers_for(line: ReviewLine) -> list[Answer]:
    """Return the answers that apply. A heading, a line of code and a line with others under it cannot be removed."""
    is_item = line.line.is_open or line.line.section is not None
    is_removable = is_item and all(each.kind is ItemKind.CODE for each in line.line.children)
    return [*([_DONE, _STILL_OPEN] if line.line.is_open else [_STILL_TRUE]), *([_REMOVE] if is_removable else [])]


def _likely(commits: Sequence[RankedCommit]) -> Sequence[RankedCommit]:
    """Return the commits that share words or files with the line, or all of them if none does."""
    return [each for each in commits if each.score] or commits


def _doubt(checked: Checked, line: ReviewLine) -> str:
    """Return the findings' words. Those about files are worded as on the page, without their advice."""
    about_files = [each for each in line.doubts if not each.mark]
    said = [each.message for each in line.doubts if each.mark]
    said += [each.summary for each in causes_of(checked, about_files, Since())]
    return " ".join(dict.fromkeys(said)).replace("`", "")
