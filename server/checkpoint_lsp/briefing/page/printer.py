"""Printing a briefing as the editor's page."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import assert_never

from ...analysis.findings import Finding
from ...note.model import Item
from ...rules.condition import Standing, standing_of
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
from ..verdicts import urgent_findings
from . import first_screen
from .lines import NoteLines, with_commit_links
from .markdown import inline_markdown
from .nodes import (
    MAX_ITEMS,
    Element,
    Node,
    badge,
    commit_link,
    element,
    file_link,
    folded_list,
    inline_text,
    section,
    with_tone,
)
from .note import note_nodes

_UNFOLDED, _UNFOLDED_CAUSES = 8, 4
_LONGEST_QUOTE = 8000
_STANDINGS: dict[Standing, Tone] = {Standing.VERIFIED: "good", Standing.STALE: "warning", Standing.INCOMPLETE: "error"}


def briefing_page(briefing: Briefing) -> list[Node]:
    """Return the page's elements. It has no budget: a long list is folded, and only a very long message is cut."""
    lines = NoteLines(briefing.note) if briefing.note else None
    return list(_Printer(briefing, lines).page())


class _Printer:
    def __init__(self, briefing: Briefing, lines: NoteLines | None) -> None:
        self._briefing, self._lines = briefing, lines
        self._said: list[Finding] = []
        """The findings that stand under the task, and so not among the other doubts."""

    def page(self) -> Iterator[Node]:
        briefing, note = self._briefing, self._briefing.note
        heading, opening = _heading(note) if note else [], self._nodes(briefing.opening)
        if briefing.conversation:
            yield from [element("h1", briefing.title.capitalize()), *opening]
            yield from [*self._sections(briefing.conversation), *heading]
        else:
            yield from [*heading, *opening]
        yield from self._about_note(self._lines) if self._lines else self._sections(briefing.before_note)
        if note:
            yield from section("The note", [element("article", *note_nodes(note.checked))], layout="wide")
            for each in note.related:
                yield from section(each.title, [element("p", file_link(each.checkpoint.path, None))])
        yield from self._sections(briefing.after_note)

    def _about_note(self, lines: NoteLines) -> Iterator[Node]:
        """Yield what to do, what the note warns of and what is in doubt, and then the other steps and sections."""
        briefing, leading, quoted = self._briefing, self._briefing.task_and_action, list[Item]()
        if not briefing.conversation:
            quoted = _items_in([*leading.task, *leading.action, *leading.doubts])
            self._said = first_screen.task_doubts(lines, _items_in(leading.task))
            about = list(first_screen.about_task(lines, self._said))
            quotes = [each for each in leading.task if isinstance(each, Quote)]
            task = self._nodes([each._replace(tone="warning" if about else None) for each in quotes[:1]])
            yield from section("Task", [*task, *first_screen.criteria(lines, quotes[1:]), *about] if task else [])
            yield from section("Next action", self._nodes([*leading.action, *leading.doubts]))
        spans = {each.span for each in quoted}
        yield from section("Keep in mind", first_screen.cautions(lines, spans))
        warnings = [each for each in briefing.before_note if any(isinstance(part, FindingList) for part in each.parts)]
        yield from section(
            "In doubt", self._nodes([part for each in warnings for part in each.parts], _UNFOLDED_CAUSES)
        )
        yield from section("Open steps", first_screen.open_steps(lines, spans))
        yield from self._sections(each for each in briefing.before_note if each not in warnings)

    def _sections(self, sections: Iterable[BriefingSection]) -> Iterator[Node]:
        for title, parts, _, if_empty in sections:
            yield from section(title, self._nodes([Sentence(if_empty, "quiet")] if if_empty and not parts else parts))

    def _nodes(self, parts: Sequence[Part], unfolded: int = _UNFOLDED) -> list[Node]:
        """Return the parts' elements, with neighbouring list items joined into one list."""
        nodes: list[Node] = []
        elements = (each for part in parts for each in self._elements(part))
        for is_item, run in groupby(elements, key=lambda each: each["tag"] == "li"):
            items = list(run)
            nodes += folded_list(items, unfolded) if is_item else items
        return nodes

    def _elements(self, part: Part) -> Iterator[Element]:
        match part:
            case Group(_, members):
                yield from (each for member in members for each in self._elements(member))
            case LongQuote():
                yield from [element("h3", sanitize(part.label)), _long_quote(part)]
            case FileList(label, paths, _, work_tree):
                files = [element("li", file_link(path, None, work_tree=work_tree)) for path in paths[:MAX_ITEMS]]
                yield from [element("h3", sanitize(label)), *folded_list(files, _UNFOLDED, len(paths))]
            case CommitList():
                yield from self._commits(part)
            case FindingList():
                yield from first_screen.doubts(self._lines, part, self._said) if self._lines else ()
            case Sentence(text=""):
                pass
            case _:
                yield self._element(part)

    def _element(self, part: SimplePart) -> Element:
        match part:
            case Sentence(text, tone):
                return with_tone(element("p", *with_commit_links(text, self._briefing.task_and_action.commits)), tone)
            case Caution(text, on_page):
                return element("blockquote", *inline_text(on_page or text), tone="warning")
            case ListItem(text, on_page):
                return element("li", *inline_text(on_page or text))
            case Label(text):
                return element("h3", sanitize(text))
            case Quote() if part.items and self._lines:
                return first_screen.quoted_items(self._lines, part)
            case Quote():
                return _quotation(inline_markdown(part.text), part.tone)
            case QuotedTodo(text, is_done):
                return element("li", "☑ " if is_done else "☐ ", *inline_markdown(text))
            case _:
                assert_never(part)

    def _commits(self, part: CommitList) -> Iterator[Element]:
        """Yield the most relevant commits first, so that the others are the ones to be folded away."""
        unfolded = {commit.id for commit in part.by_relevance[:_UNFOLDED]}
        yield element("h3", sanitize(part.label))
        for commit in sorted(part.commits, key=lambda commit: commit.id not in unfolded):
            when = element("span", age(commit.time, self._briefing.now), tone="quiet")
            yield element("li", commit_link(commit), f" {subject_of(commit)} ", when)


def _heading(note: MainNote) -> list[Node]:
    """Return the name, the standing and the place. The reason for the standing is left out if a finding gives it."""
    checkpoint, (standing, why) = note.checked.checkpoint, standing_of(note.checked)
    branch: list[Node] = [" on ", element("code", sanitize(checkpoint.branch))] if checkpoint.branch else []
    findings = urgent_findings(note.checked)
    is_said_below = any(
        each.message == why or (standing is Standing.STALE and each.about_staleness) for each in findings
    )
    reasons = [why * (not is_said_below), note.why_chosen * note.is_from_history]
    file = file_link(checkpoint.path, None) | {"title": sanitize(note.why_found)}
    file = file if note.is_from_file else element("code", sanitize(checkpoint.path))
    return [
        element("h1", sanitize(checkpoint.name), badge(standing, _STANDINGS.get(standing, "quiet"), why)),
        element(
            "p", note.saved, *branch, ", in ", file, sanitize(" ".join([".", *filter(None, reasons)])), tone="quiet"
        ),
    ]


def _items_in(parts: Sequence[Part]) -> list[Item]:
    return [item for part in parts if isinstance(part, Quote) for item in part.items]


def _long_quote(part: LongQuote) -> Element:
    text = redacted_ends(part.text, _LONGEST_QUOTE)
    return _quotation([element("pre", sanitize(text))] if part.is_verbatim else inline_markdown(text), part.tone)


def _quotation(children: Sequence[Node], tone: Tone | None) -> Element:
    return with_tone(element("blockquote", element("div", *children, layout="clamped")), tone)
