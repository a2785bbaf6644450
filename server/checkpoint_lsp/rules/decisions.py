"""What a reader decides about lines of a note, and which lines are meant. Anything unclear is refused."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from ..errors import CheckpointError, UsageError
from ..note.language.done_markers import is_ticked
from ..note.model import ItemKind
from ..text.redaction import truncate
from ..text.secrets import find_secrets
from .model import Checked
from .review_lines import LineNotClear, ReviewLine, lines_meant, review_lines

LONGEST_TEXT = 2000
MOST_DECISIONS = 100


class Ruling(StrEnum):
    """The values are the flags of `settle`."""

    DONE = auto()
    OPEN = auto()
    DROP = auto()
    REPLACE = auto()


_PAST_TENSE = {Ruling.DONE: "Done", Ruling.OPEN: "Still holds", Ruling.DROP: "Removed", Ruling.REPLACE: "Reworded"}


class Decision(NamedTuple):
    ruling: Ruling
    line: str
    """An id, or words that only one line has."""
    text: str = ""
    """The new words."""


class Settled(NamedTuple):
    """A decision, with the line that it is about."""

    ruling: Ruling
    line: ReviewLine
    text: str = ""

    @property
    def summary(self) -> str:
        return f"{_PAST_TENSE[self.ruling]}: {self.text or self.line.text}"


def decisions_from(
    done: Iterable[str] | None,
    holding: Iterable[str] | None,
    dropped: Iterable[str] | None,
    replaced: Iterable[Sequence[str]] | None,
) -> list[Decision]:
    """Return the decisions that a front end was given. Raises UsageError, and CheckpointError for a secret."""
    lines = {Ruling.DONE: done, Ruling.OPEN: holding, Ruling.DROP: dropped}
    decisions = [Decision(ruling, line) for ruling, each in lines.items() for line in each or ()]
    decisions += [Decision(Ruling.REPLACE, line, text.strip()) for line, text in replaced or ()]
    if not decisions:
        raise UsageError(
            "Nothing was changed. Give a line as done, open, to drop or to replace.", "`review` lists them."
        )
    if len(decisions) > MOST_DECISIONS:
        raise UsageError(f"Nothing was changed. At most {MOST_DECISIONS} lines can be settled at once.")
    for each in (each for each in decisions if each.ruling is Ruling.REPLACE):
        if not 0 < len(each.text) <= LONGEST_TEXT:
            raise UsageError(f"Nothing was changed. A line's new text has 1 to {LONGEST_TEXT:,} characters.")
        for _, kind in find_secrets(each.text):
            raise CheckpointError(f"Nothing was changed. The new text holds {kind}. Remove it.")
    return decisions


def decided(checked: Checked, decisions: Sequence[Decision]) -> list[Settled]:
    """Find the line of each decision. Raises CheckpointError."""
    lines = review_lines(checked)
    settled = list(dict.fromkeys(Settled(each.ruling, _line_of(lines, each), each.text) for each in decisions))
    spans = [each.line.span for each in settled]
    if twice := [each.line for each in settled if spans.count(each.line.span) > 1]:
        raise LineNotClear("Two decisions are about the same line:", twice[:1])
    dropped = {each.line.span for each in settled if each.ruling is Ruling.DROP}
    for parent in (each.line for each in settled if each.ruling is Ruling.DROP):
        under = {item.span for item in parent.line.children if item.kind is not ItemKind.CODE} - dropped
        if left := [each for each in lines if each.span in under]:
            raise LineNotClear(f'"{truncate(parent.text, 80)}" has lines under it. Drop those with it:', left)
    return settled


def _line_of(lines: Sequence[ReviewLine], decision: Decision) -> ReviewLine:
    """Find a decision's line. Of several with the words, only those count that it could be about."""
    meant, given = lines_meant(lines, decision.line), truncate(decision.line, 80)
    if not meant:
        open_lines = [each for each in lines if each.needs_review]
        raise LineNotClear(
            f'No line has the id or the words "{given}".{" These are open or in doubt:" * bool(open_lines)}',
            open_lines,
            in_editor="That line is no longer in the note, or its words have changed.",
        )
    in_editor = ""
    if decision.ruling is Ruling.DONE:
        possible = [each for each in meant if each.line.is_open] or [
            each for each in meant if is_ticked(each.line.item)
        ]
        refusal = "Only a step, a blocker or a question can be done. Replace or drop this line instead:"
    elif decision.ruling is Ruling.OPEN:
        possible = [each for each in meant if each.doubts or not is_ticked(each.line.item)]
        refusal = (
            "This line is marked as finished. To reopen it, edit the file, or give the step again with `save --update`:"
        )
        in_editor = "This line is marked as finished. To reopen it, edit the note."
    else:
        possible, refusal = meant, ""
    if not possible:
        raise LineNotClear(refusal, meant, in_editor)
    if len(possible) > 1:
        several = f'Several lines have the words "{given}".'
        raise LineNotClear(f"{several} Give one of these ids:", possible, in_editor=several)
    return possible[0]
