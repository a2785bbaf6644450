"""The section on what conversations did and never saved."""

import sys
from collections.abc import Iterator, Sequence
from datetime import datetime

from ..text.display import plural
from ..text.format_time import age
from .model import BriefingOptions, Unsaved
from .parts import BriefingSection, FileList, Group, Label, Part, Quote, QuotedCommand, QuotedTodo, Sentence

SHORT_QUOTE = 450
LONG_QUOTE = 1500
"""The bytes that a quotation gets. The long ones are for the first conversation of a briefing with no note."""

_MAX_FILES = 12
_TODOS_PER_RANK = 5
_CUT_OFF = " Its turn was not seen to end: it was cut off, or is still at work."


def may_continue(work: Unsaved, options: BriefingOptions) -> bool:
    """Whether the reader may continue this work: a new conversation anyone's, and a compacted one only its own."""
    return work.is_own or not options.after_compaction


def unsaved_work(
    unsaved: Sequence[Unsaved], now: datetime, options: BriefingOptions, *, has_note: bool, has_task: bool
) -> BriefingSection:
    """Build the section. Where room is short, each conversation's main facts go before any one's details.

    `has_task` says that the first request is already given as the task.
    """
    groups = []
    for number, work in enumerate(unsaved):
        is_first = number == 0
        if may_continue(work, options):
            max_bytes = LONG_QUOTE if is_first and not has_note else SHORT_QUOTE
            found = _groups(work, now, options, max_bytes, first_request=1 if has_task and is_first else 0)
            groups += [Group(2 * rank + (not is_first), parts) for rank, parts in found]
        else:
            groups.append(
                Group(1, [Sentence(f"{_whose(work, now)}, has unsaved work too. It is not this conversation's.")])
            )
    return BriefingSection("Unsaved work", groups, lines_per_turn=8)


def _groups(
    work: Unsaved, now: datetime, options: BriefingOptions, max_bytes: int, first_request: int
) -> Iterator[Group]:
    """Yield one conversation's parts. The summary that a compaction has just left in its context is not repeated."""

    def quoted(rank: int, label: str, text: str, limit: int = max_bytes) -> Group:
        return Group(rank, [Label(label), Quote(text, max_bytes=sys.maxsize if options.full else limit)])

    yield Group(
        0, [Sentence(f"{_whose(work, now)}.{_CUT_OFF if work.is_mid_turn and not work.is_own else ''}", "quiet")]
    )
    for number, request in list(enumerate(work.requests))[first_request:]:
        if number == 0:
            yield quoted(0, "The user asked", request)
        else:
            yield quoted(0 if number == len(work.requests) - 1 else 2, "Then the user said", request, SHORT_QUOTE)
    if work.files:
        label = f"It edited {plural(len(work.files), 'file')}"
        yield Group(0, [FileList(label, work.files, None if options.full else _MAX_FILES)])
    for number, command in enumerate(work.failed):
        yield Group(min(number, 1), [Label("Failed, and not seen to pass since"), QuotedCommand(command)])
    yield from _todos(0, "Open to-dos", [QuotedTodo(text, is_done=False) for text in work.todos])
    if work.message:
        yield quoted(1, "The agent's last message", work.message)
    yield from _todos(2, "Finished to-dos", [QuotedTodo(text, is_done=True) for text in work.done])
    if work.summary and not (work.is_own and options.after_compaction):
        yield quoted(3, "Its summary at the last compaction", work.summary)


def _todos(rank: int, label: str, todos: Sequence[Part]) -> Iterator[Group]:
    """Yield the first to-do together with the label. Later ones get room later."""
    for number, todo in enumerate(todos):
        yield Group(rank + 1 + number // _TODOS_PER_RANK, [todo]) if number else Group(rank, [Label(label), todo])


def _whose(work: Unsaved, now: datetime) -> str:
    if work.is_own:
        return "From this conversation's own journal"
    return f"Another conversation, in {work.host.capitalize()}, last active {age(work.time, now)}"
