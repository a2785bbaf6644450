"""The text of a briefing's parts, quoted and redacted."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from typing import assert_never

from ..rules.wording import subject_of
from ..text.display import join_first
from ..text.redaction import truncate
from .budget import RankedLine, one_line_redacted, quote
from .parts import (
    Caution,
    CommitList,
    FileList,
    FindingList,
    Group,
    Label,
    ListItem,
    LongQuote,
    Part,
    Quote,
    QuotedTodo,
    Sentence,
    Share,
    SimplePart,
)
from .sharing import Demand, demand_of
from .verdicts import warnings

_LONGEST_TODO = 300


def demands_of(parts: Sequence[Part], *, is_whole: bool) -> list[Demand]:
    """Return what each part asks of a shared budget. Only a long quote can be longer or shorter."""
    demands = []
    for part in parts:
        if isinstance(part, LongQuote):
            demands.append(demand_of(part, is_whole=is_whole))
        else:
            demands += [Demand([Share(rank, 0)], partial(_fixed, text)) for rank, text in ranked_lines([part])]
    return demands


def _fixed(text: str, limit: int) -> str:
    return text


def lines_of(parts: Sequence[Part]) -> list[str]:
    return [line.text for line in ranked_lines(parts)]


def ranked_lines(parts: Sequence[Part], *, is_whole: bool = False) -> list[RankedLine]:
    """Return the parts' lines with their ranks. A long quote has its first share, unless it is to be whole."""
    lines = []
    for part in parts:
        match part:
            case Group(rank, members):
                lines.append(RankedLine(rank, "\n".join(lines_of(members))))
            case LongQuote():
                rank, limit = part.shares[0]
                lines.append(RankedLine(rank, demand_of(part, is_whole=is_whole).text(limit)))
            case FileList(label, paths, max_named):
                line = f"{label}: {join_first(paths, max_named or len(paths))}."
                lines.append(RankedLine(0, one_line_redacted(line) if max_named else truncate(line, sys.maxsize)))
            case CommitList():
                lines += _commits(part)
            case FindingList(checked, findings):
                lines += [RankedLine(0, f"- {line}") for line in warnings(checked, findings)]
            case _:
                lines.append(RankedLine(0, _text(part)))
    return lines


def _text(part: SimplePart) -> str:
    match part:
        case Sentence(text, _, advice):
            return one_line_redacted(f"{text} {advice}".strip())
        case Caution(text):
            return one_line_redacted(text)
        case ListItem(text):
            return f"- {one_line_redacted(text)}"
        case Label(text):
            return f"{one_line_redacted(text)}:"
        case Quote():
            return quote(f"- {part.text}" if part.is_item else part.text)
        case QuotedTodo(text, is_done):
            return quote(f"- [{'x' if is_done else ' '}] {truncate(text, _LONGEST_TODO)}")
        case _:
            assert_never(part)


def _commits(part: CommitList) -> Iterator[RankedLine]:
    ranks = {commit.id: rank for rank, commit in enumerate(part.by_relevance)}
    rest = part.total - part.named_above
    label = f"{part.label}, {part.named_above} of them named above" if part.named_above else part.label
    which = ", of which these bear most on the note" if len(ranks) < rest else ", newest first"
    yield RankedLine(
        0, f"{label}{'' if rest == 1 else which}:" if ranks or not part.named_above else f"{part.label}, named above."
    )
    for commit in part.commits:
        if commit.id in ranks:
            yield RankedLine(ranks[commit.id], quote(f"{commit.id[:7]} {subject_of(commit)}"))
