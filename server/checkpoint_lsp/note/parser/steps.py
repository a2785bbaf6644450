"""The work that a checkpoint leaves to do."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import TypeVar

from ...text.source import Source, Span
from ..language.dates import date_in_title
from ..language.done_markers import is_struck_out, is_ticked, states_finished
from ..language.headings import role_of
from ..language.phrases import mentions
from ..language.statuses import is_finished_status, is_open_status
from ..model import LONGEST_STEP, Item, ItemKind
from ..roles import STEP_ROLES, Role, Synonyms
from .markdown_lines import parse_line
from .outline import OpenSection, Outline
from .prompts import opening_prompt

_Spanned = TypeVar("_Spanned", Item, OpenSection)

_LABEL_IN_SENTENCE = re.compile(r"[.。;；!] ?\**([^\W\d][^.。;:：]{1,24}?)\** ?[:：]\** *(?=\S)")
_OPEN_CELL = re.compile(r"(?i)\|[^\w|]{0,8}(?:not started|in progress|pending|to ?do|blocked)\b")
_PHASE = re.compile(r"\W*[^\W\d]+[ #]*\d{1,3}(?!\d)")
_FOLD_TAG = re.compile(r"(?i)</?(?:details|summary)\b")
_REPORT = re.compile(
    r"(?:The|This|All|Everything)\b[\w ]{0,40}? (?:(?:is|are) (?:now|done|complete|finished|ready)|(?:has|have) been)"
    r"\b(?:(?!\b(?:but|so|must|needs?|should)\b)[\w ]){0,60}[.!]?"
)
_OPTIONAL_BOX = "[ ]*"
_OPEN_WORK = (*STEP_ROLES, Role.BLOCKERS)
_NOT_STARTED = re.compile(
    r"(?i)(?:^|[|:(—–-])\W{0,8}(?:not (?:yet )?(?:started|implemented)|pending|未开始|未着手)\W{0,4}(?:$|[|(—–-])"
)
_NESTED_DEPTH = 3
"""The depth from which a step section is only about the part of the note that it is in."""


def current_steps(present: Sequence[Outline], older: Sequence[Outline], synonyms: Synonyms) -> tuple[Item, ...]:
    """Return the steps of the most recent part that says what comes next.

    An older entry must not revive finished work.
    """
    for part in present:
        if steps := _named_steps(part, synonyms):
            return steps
    for part in present:
        if steps := _implied_steps(part):
            return steps
    if any(_step_sections(part) or says_finished(part) for part in present):
        return ()
    for part in older:
        steps = _named_steps(part, synonyms) or _implied_steps(part)
        if steps or _step_sections(part):
            return steps
    return ()


def unlabelled_steps(source: Source, items: Sequence[Item], synonyms: Synonyms) -> tuple[Item, ...]:
    """Return the open steps among items that stand under no label. A block of code counts only if it is a prompt."""
    steps = tuple(open_items(items))
    if any(step.is_listed for step in steps[:2]):
        return steps
    return from_prompt(source, steps, synonyms) if opening_prompt(source, steps, synonyms) else ()


def from_prompt(source: Source, steps: tuple[Item, ...], synonyms: Synonyms) -> tuple[Item, ...]:
    """Return the steps with those of an opening prompt in its place, and without the line that introduces it."""
    if not (prompt := opening_prompt(source, steps, synonyms)):
        return steps
    items = sorted((item for section in prompt.outline.sections for item in section.items), key=_start)
    inner = current_steps([prompt.outline], [], synonyms) or _with_introduction(tuple(open_items(items)))
    return (*steps[: prompt.start], *inner, *steps[prompt.end :]) if inner else steps


def open_work(present: Sequence[Outline], steps: Sequence[Item]) -> tuple[Item, ...]:
    """Return the open steps, blockers, empty boxes and items that are "not started", in the author's order.

    Of a log's older entries, only what is among `steps` counts.
    """
    items = list(steps)
    for part in present:
        for section in part.sections:
            if section.role in _OPEN_WORK and not (is_struck_out(section.label) or _is_aside(section)):
                items += open_items(section.items)
            else:
                items += [
                    item for item in section.items if _says_not_started(item.text, item.cells) and not is_ticked(item)
                ]
        items += [item for item in part.unticked if item.is_filled]
    by_start = {item.span.start: item for item in items if item.kind is not ItemKind.CODE}
    return tuple(by_start[start] for start in sorted(by_start))


def names_a_step(outline: Outline) -> bool:
    """Whether it has a section of steps, or a sentence that gives the next one."""
    return bool(_step_sections(outline) or _step_in_sentence(outline, ()))


def says_finished(outline: Outline) -> bool:
    """Whether its own status is a finished one, or else that of every phase, and no table row says otherwise."""
    phases, statuses = _phases(outline), _statuses(outline)
    of_phases = [_within(phase.span, statuses) for phase in phases]
    taken = {status for each in of_phases for status in each}
    own = [status for status in outline.fields(Role.STATUS) if status not in taken]
    if stated := own[:1] + outline.fields(Role.STATE)[:1]:
        is_finished = any(is_finished_status(status.text) for status in stated)
    else:
        is_finished = bool(statuses) and all(map(_is_finished_phase, phases, of_phases))
    if not is_finished or any(is_open_status(status.text) for status in statuses):
        return False
    return not any(_OPEN_CELL.search(passage.text) for passage in outline.passages)


def _named_steps(outline: Outline, synonyms: Synonyms) -> tuple[Item, ...]:
    """Return the open items of the best section that has any."""
    sections = _step_sections(outline)
    in_order = sorted(sections, key=_start)
    for section in sections:
        items = _under_title(outline, section) if outline.is_title(section) else _own_and_inner(section, in_order)
        if not is_struck_out(section.label) and (steps := tuple(open_items(items))):
            return steps[1:] if _only_reports(steps) else _with_introduction(steps)
    step = None if sections else _step_in_sentence(outline, synonyms)
    return (step,) if step and not is_ticked(step) else ()


def _own_and_inner(section: OpenSection, in_order: list[OpenSection]) -> list[Item]:
    """Return a section's items, after those of any subheading such as "Priorities" that stands above them."""
    first = section.items[0].span.start if section.items else section.end
    inner = [each for each in _within(Span(section.label_span.end, first), in_order) if not is_struck_out(each.label)]
    return [item for each in inner for item in each.items] + section.items


def _under_title(outline: Outline, title: OpenSection) -> list[Item]:
    """Return the items under a title such as "Next steps: refunds". In a whole document, its boxes say the most."""
    items, boxes = title.items[title.inline :], set(outline.unticked)
    if not any(item.depth < 0 for item in items):  # no subheading
        return title.items
    return [item for item in items if item in boxes] or items


def _only_reports(steps: Sequence[Item]) -> bool:
    """Whether the first item says how things are, as in "The parser is finished.", and a step follows it."""
    first, *later = steps
    is_report = first.checked is None and _REPORT.fullmatch(first.text) is not None
    return is_report and bool(later) and later[0].depth <= first.depth and later[0].is_listed


def _with_introduction(steps: tuple[Item, ...]) -> tuple[Item, ...]:
    """Mark the text above a list as its lead, so that it is taken with the first item.

    A paragraph may be the step, or only introduce the list. A long listing between the two is left out.
    """
    at = next((number for number, step in enumerate(steps) if step.kind is not ItemKind.LEAD), len(steps))
    if at + 1 >= len(steps) or steps[at].is_listed or steps[at].kind is not ItemKind.TEXT:
        return steps
    listing = len(list(takewhile(lambda step: step.kind is ItemKind.CODE, steps[at + 1 :])))
    rest = steps[at + 1 + listing :] if listing >= LONGEST_STEP else steps[at + 1 :]
    labels = list(takewhile(_is_label, rest[:1]))
    rest = rest[len(labels) :]
    if rest and rest[0].is_listed and rest[0].depth >= steps[at].depth:
        return (*steps[:at], *(each._replace(kind=ItemKind.LEAD) for each in (steps[at], *labels)), *rest)
    return steps


def _is_label(item: Item) -> bool:
    """Whether it is a line such as "To do:" or "Phase: testing", and neither in a list nor a heading."""
    is_plain = not item.is_listed and item.depth >= 0 and item.kind is not ItemKind.CODE and "\n" not in item.text
    return is_plain and (item.kind is ItemKind.LEAD or bool(parse_line(item.text).label))


def _implied_steps(outline: Outline) -> tuple[Item, ...]:
    """Return the unticked boxes, or else the items of the first open phase, if no section holds steps."""
    if _step_sections(outline):
        return ()
    if boxes := tuple(item for item in outline.unticked if item.is_filled):
        return boxes
    statuses = [status for status in _statuses(outline) if is_open_status(status.text)]
    for phase in _phases(outline) if statuses else ():
        if _within(phase.span, statuses):
            return tuple(open_items(phase.items)) or (Item(phase.label, phase.label_span),)
    return ()


def _step_sections(outline: Outline) -> list[OpenSection]:
    """Return the sections of steps, the best first. "Notes for the next agent", or a title, comes last."""

    def rank(section: OpenSection) -> tuple[bool, int, bool]:
        assert section.role
        is_last_resort = _is_aside(section) or section.depth >= _NESTED_DEPTH or outline.is_title(section)
        is_under_a_topic = section.depth > 1 and section.inside not in (*STEP_ROLES, Role.NOW, Role.STATUS, Role.STATE)
        return is_last_resort, STEP_ROLES.index(section.role), is_under_a_topic

    sections = [section for section in outline.sections if section.role in STEP_ROLES]
    return sorted(_newest_first(sections), key=rank)


@lru_cache(maxsize=2048)
def _says_not_started(text: str, cells: tuple[tuple[str, str], ...]) -> bool:
    return _NOT_STARTED.search("|".join([text[:300], *(value for _, value in cells)])) is not None


def _is_aside(section: OpenSection) -> bool:
    return mentions(section.label, "aside") and role_of(section.label) is None


def _newest_first(sections: list[OpenSection]) -> list[OpenSection]:
    """Sort the sections by the dates in their labels, if each has one."""
    if len(sections) < 2 or not all("20" in section.label for section in sections):
        return sections
    dated = [(time, section) for section in sections if (time := date_in_title(section.label))]
    if len(dated) < len(sections):
        return sections
    return [section for _, section in sorted(dated, key=lambda pair: pair[0], reverse=True)]


def open_items(items: Sequence[Item], *, under_ticked: bool = False) -> Iterator[Item]:
    """Yield the items that are not finished. Under a ticked item, only what has an empty box of its own is open."""
    for item, under in _with_children(items):
        is_done = is_ticked(item) or any(map(states_finished, under[:8]))
        if is_done or (under_ticked and item.checked is None) or item.text.startswith(_OPTIONAL_BOX):
            yield from open_items(under, under_ticked=True)
            continue
        open_under = list(open_items(under))
        leads_nowhere = item.kind is ItemKind.LEAD and under and not open_under
        if item.is_filled and not leads_nowhere and not _FOLD_TAG.match(item.text):
            yield item
        yield from open_under


def items_under(items: Sequence[Item], parent: Item) -> tuple[Item, ...]:
    """Return those of a section's items that stand under one of them."""
    return tuple(next(_with_children(items[items.index(parent) :]))[1])


def _with_children(items: Sequence[Item]) -> Iterator[tuple[Item, Sequence[Item]]]:
    """Yield each outermost item with those under it. A label on a line of its own also has the list below it."""
    start = 0
    while start < len(items):
        head, end = items[start], start + 1
        has_siblings = head.kind is ItemKind.LEAD and not head.is_listed
        while end < len(items) and (
            items[end].depth > head.depth or (has_siblings and items[end].depth == head.depth and items[end].is_listed)
        ):
            end += 1
        yield head, items[start + 1 : end]
        start = end


def _phases(outline: Outline) -> list[OpenSection]:
    """Return sections such as "Phase 2" or "Task 3: Load"."""
    return [
        section
        for section in outline.sections
        if section.role in (None, Role.PHASE, Role.TASK)
        and _PHASE.match(section.label)
        and not (outline.is_title(section) or mentions(section.label, "entry"))
    ]


def _statuses(outline: Outline) -> list[Item]:
    """Return the note's own statuses, and its phases'."""
    sections = [each for each in outline.sections if each.role is Role.STATUS and each.inside is Role.PHASE]
    return sorted(
        outline.fields(Role.STATUS) + [item for section in sections for item in section.items[:1]], key=_start
    )


def _is_finished_phase(phase: OpenSection, statuses: list[Item]) -> bool:
    return is_finished_status(statuses[0].text) if statuses else is_ticked(Item(phase.label, phase.label_span))


def _within(span: Span, in_order: list[_Spanned]) -> list[_Spanned]:
    first, end = (bisect_left(in_order, offset, key=_start) for offset in span)
    return in_order[first:end]


def _start(spanned: Item | OpenSection) -> int:
    return spanned.span.start


def _step_in_sentence(outline: Outline, synonyms: Synonyms) -> Item | None:
    """Return a step that is labelled inside a line, as in "The parser is done. Next step: ..."."""
    for passage in outline.passages:
        if passage.code:
            continue
        for match in _LABEL_IN_SENTENCE.finditer(passage.text):
            if role_of(match[1], synonyms) is Role.NEXT:
                span = Span(match.end(), len(passage.text)).shifted(passage.offset)
                return Item(passage.text[match.end() :], span)
    return None
