"""Printing a briefing as the editor's page."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import assert_never

from ...analysis.findings import Finding, Severity
from ...note.commit import Commit
from ...rules.condition import Standing, standing_of
from ...rules.model import Checked
from ...rules.wording import subject_of
from ...text.format_time import age
from ...text.redaction import sanitize
from ...text.shortening import redacted_ends
from ..parts import (
    Briefing,
    BriefingSection,
    Caution,
    CommitList,
    FileList,
    FindingList,
    Group,
    Label,
    ListItem,
    LongQuote,
    MainNote,
    Part,
    Quote,
    QuotedTodo,
    Sentence,
    SimplePart,
    Tone,
)
from .nodes import Element, Node, badge, element, file_link, inline_text, section
from .note import note_nodes

_MAX_UNFOLDED = 12
_MAX_ITEMS = 500
_LONGEST_QUOTE = 8000
_STANDINGS: dict[Standing, Tone] = {Standing.VERIFIED: "good", Standing.STALE: "warning", Standing.INCOMPLETE: "error"}
_SEVERITIES: dict[Severity, Tone] = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "info"}


def briefing_page(briefing: Briefing) -> list[Node]:
    """Return the page's elements. It has no budget: a long list is folded, and only a very long message is cut."""
    note, now = briefing.note, briefing.now
    heading = _heading(note) if note else []
    opening = _nodes(briefing.opening, now)
    if briefing.conversation:
        top = [element("h1", briefing.title.capitalize()), *opening, *_sections(briefing.conversation, now), *heading]
    else:
        top = [*heading, *opening, *_sections(briefing.task_and_action.sections, now)]
    return [
        *top,
        *_sections(briefing.before_note, now),
        *(_note(note) if note else []),
        *_sections(briefing.after_note, now),
    ]


def _heading(note: MainNote) -> list[Node]:
    checkpoint, (standing, why) = note.checked.checkpoint, standing_of(note.checked)
    branch: list[Node] = [" on ", element("code", sanitize(checkpoint.branch))] if checkpoint.branch else []
    reasons = sanitize(" ".join(filter(None, [why, note.why_found, note.why_chosen if note.is_from_history else ""])))
    return [
        element("h1", sanitize(checkpoint.name), badge(standing, _STANDINGS.get(standing, "quiet"))),
        element("p", note.saved, *branch, ", in ", file_link(checkpoint.path, None), f". {reasons}", tone="quiet"),
    ]


def _note(note: MainNote) -> Iterator[Node]:
    yield from section("The note", [element("article", *note_nodes(note.checked))])
    for each in note.related:
        yield from section(each.title, [element("p", file_link(each.checkpoint.path, None))])


def _sections(sections: Iterable[BriefingSection], now: datetime) -> Iterator[Node]:
    for title, parts, _, if_empty in sections:
        yield from section(title, _nodes([Sentence(if_empty, "quiet")] if if_empty and not parts else parts, now))


def _nodes(parts: Sequence[Part], now: datetime) -> list[Node]:
    """Return the parts' elements, with neighbouring list items joined into one list."""
    nodes: list[Node] = []
    elements = (each for part in parts for each in _elements(part, now))
    for is_item, run in groupby(elements, key=lambda each: each["tag"] == "li"):
        items = list(run)
        nodes += _folded_list(items, len(items)) if is_item else items
    return nodes


def _elements(part: Part, now: datetime) -> Iterator[Element]:
    match part:
        case Group(_, members):
            yield from (each for member in members for each in _elements(member, now))
        case LongQuote():
            yield element("h3", sanitize(part.label))
            yield _with_tone(element("blockquote", *inline_text(redacted_ends(part.text, _LONGEST_QUOTE))), part.tone)
        case FileList(label, paths):
            yield element("h3", sanitize(label))
            yield from _folded_list([element("li", file_link(path, None)) for path in paths[:_MAX_ITEMS]], len(paths))
        case CommitList():
            yield from _commits(part, now)
        case FindingList(checked, findings):
            yield from (_finding(checked, finding) for finding in findings)
        case _:
            yield _element(part)


def _element(part: SimplePart) -> Element:
    match part:
        case Sentence(text, tone):
            return _with_tone(element("p", *inline_text(text)), tone)
        case Caution(text):
            return element("blockquote", *inline_text(text), tone="warning")
        case ListItem(text):
            return element("li", *inline_text(text))
        case Label(text):
            return element("h3", sanitize(text))
        case Quote():
            return _with_tone(element("blockquote", *inline_text(part.text)), part.tone)
        case QuotedTodo(text, is_done):
            return element("li", *inline_text(f"{'☑' if is_done else '☐'} {text}"))
        case _:
            assert_never(part)


def _commits(part: CommitList, now: datetime) -> Iterator[Element]:
    """Yield the most relevant commits first, so that the others are the ones to be folded away."""
    unfolded = {commit.id for commit in part.by_relevance[:_MAX_UNFOLDED]}
    yield element("h3", sanitize(part.label))
    for commit in sorted(part.commits, key=lambda commit: commit.id not in unfolded):
        when = element("span", age(commit.time, now), tone="quiet")
        yield element("li", _commit_link(commit), f" {subject_of(commit)} ", when)


def _finding(checked: Checked, finding: Finding) -> Element:
    line = checked.checkpoint.source.line_number(finding.span.start)
    place = file_link(checked.checkpoint.path, line, f"Line {line}")
    commit: list[Node] = [" ", _commit_link(finding.commit)] if finding.commit else []
    return element(
        "li", place, badge(finding.rule, _SEVERITIES[finding.severity]), " ", *inline_text(finding.message), *commit
    )


def _folded_list(items: list[Element], total: int) -> list[Element]:
    """Return a list of the first items, with the rest folded away under their count."""
    first, rest = element("ul", *items[:_MAX_UNFOLDED]), items[_MAX_UNFOLDED:_MAX_ITEMS]
    folded = element("details", element("summary", f"{total - _MAX_UNFOLDED} more"), element("ul", *rest))
    return [first, folded] if rest else [first]


def _commit_link(commit: Commit) -> Element:
    return element("a", element("code", commit.id[:7]), link={"commit": commit.id})


def _with_tone(node: Element, tone: Tone | None) -> Element:
    return node | {"tone": tone} if tone else node
