"""What the page says of a note before the note itself: the task, the next action, cautions, doubts and open steps."""

from collections.abc import Collection, Iterator, Sequence

from ...analysis.findings import Finding
from ...note.lines import LineKind
from ...note.model import Item, ItemKind
from ...rules.contradictions import maybe_done
from ...rules.staleness import branch_merged
from ...rules.wording import subject_of
from ...text.source import Span
from ..causes import Cause, Effect, Kind, causes_of
from ..own_cautions import own_cautions, warning_clause, warning_sections
from ..parts import FindingList, Quote, Tone
from .lines import NoteLines, with_commit_links
from .markdown import plain_words
from .nodes import MAX_ITEMS, Element, Node, badge, commit_link, element, folded_list, inline_text, with_tone

_UNFOLDED_DETAILS, _UNFOLDED_CAUTIONS, _UNFOLDED_QUOTES, _UNFOLDED_STEPS = 2, 3, 1, 6
_MOST_CAUSES, _MOST_QUOTES, _MOST_HEADINGS = 200, 50, 6
_SHORT_CAUTION = 150
_HEADINGS = (Kind.OTHER_BRANCH, Kind.BRANCH_MERGED)
"""Causes that are about the whole note, so that there is no line to quote."""


def quoted_items(note: NoteLines, quote: Quote) -> Element:
    """Return the quotation of the note's items: those that introduce a step, the step, and indented those under it."""
    items = quote.items
    at = next((number for number, each in enumerate(items) if each.kind is not ItemKind.LEAD), len(items) - 1)
    rows = [*(note.row(each, with_buttons=False) for each in items[:at]), note.row(items[at])]
    under = folded_list([note.row(each) for each in items[at + 1 :]], _UNFOLDED_DETAILS, layout="indented")
    return with_tone(element("blockquote", element("ul", *rows, layout="rows"), *under), quote.tone)


def criteria(note: NoteLines, quotes: Sequence[Quote]) -> list[Element]:
    """Return the lines that follow a ledger's goal."""
    rows = [note.row(item) for each in quotes for item in each.items]
    return folded_list(rows, _UNFOLDED_DETAILS, layout="indented")


def task_doubts(note: NoteLines, items: Sequence[Item]) -> list[Finding]:
    """Return the findings that contradict the task's own words."""
    findings = (each for each in note.checked.findings if each.mark)
    return [each for each in findings if any(item.span.covers(each.span.start) for item in items)]


def about_task(note: NoteLines, doubts: Sequence[Finding]) -> Iterator[Element]:
    """Yield why the task is in doubt: its words are contradicted, or all of its work seems to be over."""
    for message, commit in {each.message: each.commit for each in doubts}.items():
        yield element("p", *with_commit_links(message, [commit] if commit else []))
    checkpoint, findings = note.checked.checkpoint, note.checked.findings
    steps = [each.span for each in checkpoint.steps if each.kind not in (ItemKind.LEAD, ItemKind.CODE)]
    done = {each.span for each in findings if each.rule == maybe_done.name}
    if checkpoint.is_done or doubts:
        return
    if any(each.rule == branch_merged.name for each in findings):
        yield element("p", badge("may be done", "warning"), " Its branch has been merged.")
    elif steps and done.issuperset(steps):
        yield element("p", badge("may be done", "warning"), " No step of the note looks open.")


def cautions(note: NoteLines, quoted: Collection[Span]) -> list[Node]:
    """Return the note's own cautions but those that are `quoted` already, and links to its sections of warnings."""
    checkpoint = note.checked.checkpoint
    lines = own_cautions(checkpoint, (each.line for each in note.lines if each.span not in quoted))
    rows = [_caution(note, each.item) for each in lines[:MAX_ITEMS]]
    shown = {*quoted, *(each.item.span for each in lines)}
    others = [each for each in warning_sections(checkpoint) if any(item.span not in shown for item in each.items)]
    links = [note.link(each.label_span, plain_words(each.label)[:60]) for each in others[:_MOST_HEADINGS]]
    listed = [node for link in links for node in (" · ", link)][1:]
    also = [element("p", "See also in the note: " if rows else "See in the note: ", *listed, tone="quiet")]
    return [*folded_list(rows, _UNFOLDED_CAUTIONS, len(lines), layout="rows"), *(also if links else [])]


def _caution(note: NoteLines, item: Item) -> Element:
    """Return a caution's row. A long line is quoted from shortly before the clause that warns."""
    row, clause = note.row(item, with_kind=True), warning_clause(item.text)
    words = row["children"][0]
    if clause and item.text.find(clause) + len(clause) > _SHORT_CAUTION:
        words["children"] = [*note.excerpt(item, clause), *note.badges(item)]
    number = note.checked.checkpoint.source.line_number(item.span.start)
    row["children"].insert(1, note.link(item.span, f"line {number}") | {"tone": "quiet"})
    return row | {"tone": "warning"}


def open_steps(note: NoteLines, quoted: Collection[Span]) -> list[Node]:
    """Return the open steps and questions but those that are `quoted` already."""
    if note.checked.checkpoint.is_done:
        return []
    lines = [each for each in note.lines if each.line.is_open and not each.line.is_introduction]
    nested = {child.span for each in lines if each.span not in quoted for child in each.line.children}
    items = [each.line.item for each in lines if each.span not in quoted and each.line.kind is not LineKind.BLOCKER]
    rows = [note.row(each, with_kind=True) for each in items[:MAX_ITEMS]]
    for row, item in zip(rows, items, strict=False):
        if item.span in nested:
            row["children"][0] = element("div", row["children"][0], layout="indented")
    return [*folded_list(rows, _UNFOLDED_STEPS, len(items), layout="rows")]


def doubts(note: NoteLines, part: FindingList, said: Collection[Finding]) -> list[Element]:
    """Return a list item for each cause of the findings that have not been `said`."""
    findings = [each for each in part.findings if each not in said]
    return [_cause(note, each) for each in causes_of(part.checked, findings, part.since)[:_MOST_CAUSES]]


def _cause(note: NoteLines, cause: Cause) -> Element:
    commit = cause.commit
    summary = element("p", element("span", *_summary(cause)), layout="summary")
    if commit:
        subject = subject_of(commit)
        evidence = element(
            "span", " See ", commit_link(commit), f" {subject}", tone="quiet", title=subject, layout="line"
        )
        summary["children"].append(evidence)
    by_item: dict[Item, Effect] = {}
    for effect in (each for each in cause.effects if each.kind not in _HEADINGS):
        if item := note.item_at(effect.finding.span):
            by_item.setdefault(item, effect)
    telling = sorted(by_item, key=lambda item: (by_item[item].kind, len(item.text.split()) < 3))
    quotes = [_doubted_words(note, item, by_item[item]) for item in telling[:_MOST_QUOTES]]
    folded = folded_list(quotes, _UNFOLDED_QUOTES, len(telling), "lines", layout="rows")
    return element("li", summary, *folded, tone=_tone_of(cause))


def _summary(cause: Cause) -> Iterator[Node]:
    """Yield the summary, in which each file that exists is a link."""
    files = [each.file for each in cause.effects if each.file]
    places = {each.path: each.place.first if each.place else None for each in files if each.is_file}
    places |= {each.renamed_to: None for each in files if each.renamed_to}
    for node in inline_text(cause.summary):
        path = None if isinstance(node, str) else node["children"][0]
        yield element("a", node, link={"path": path, "line": places[path]}) if path in places else node


def _doubted_words(note: NoteLines, item: Item, effect: Effect) -> Element:
    span = effect.finding.span
    quote = note.link(span, element("q", *note.excerpt(item, note.checked.checkpoint.source[span])))
    buttons = note.buttons(note.line_at(span)) if effect.kind is Kind.MAYBE_DONE else []
    return element("li", element("div", quote, layout="line"), *buttons, layout="row")


def _tone_of(cause: Cause) -> Tone:
    if cause.kind is Kind.ERROR:
        return "error"
    return "info" if cause.kind in (Kind.MAYBE_DONE, Kind.MOVED) else "warning"
