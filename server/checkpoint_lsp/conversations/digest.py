"""What was said and planned in a conversation. It goes by order and length, and never by what the words mean."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from .entries import Entry, EntryKind, EntryState, of_kind, todo_list
from .plans import first_open_step

_SHORT = 25
"""A message of fewer bytes, such as "yes, go on", says little without what came before it."""
_BRIEF, _BRIEF_AFTER_QUESTION = 60, 150
"""One of fewer bytes may refer to the reply before it."""
_END_OF_REPLY = 400
_WORDS_OF_AGENT = (EntryKind.MESSAGE, EntryKind.REPLY)
_COMMANDS = (EntryKind.RUN, EntryKind.COMMAND)
_MOST_RUNNING = _LAST_COMMANDS = _LAST_ENDINGS = 3


class UserMessage(NamedTuple):
    """A message or an answer of the user's."""

    text: str
    question: str
    """What it answers, if a tool asked."""
    follows: str
    """The agent's reply before it, if it is brief enough to refer to that."""
    starts_turn: bool
    is_unsure: bool
    """Whether a hook may have written it."""
    time: float
    position: int
    """Among the conversation's entries."""

    @property
    def is_short(self) -> bool:
        return _size(self.text) < _SHORT


class AgentMessage(NamedTuple):
    text: str
    ends_turn: bool
    position: int


class StepSource(Enum):
    """Where a next action comes from."""

    TODO = auto()
    PLAN = auto()
    REMARK = auto()
    NOTE = auto()


class Step(NamedTuple):
    text: str
    source: StepSource


class Plan(NamedTuple):
    text: str
    file: str
    is_approved: bool
    is_current: bool
    """Whether the user has asked for nothing new since."""
    is_begun: bool
    time: float


class Digest(NamedTuple):
    """The parts of a conversation that the next agent needs."""

    messages: tuple[UserMessage, ...]
    """Oldest first."""
    task: tuple[UserMessage, ...]
    """The last request, after the one that it accepts or adds to."""
    replies: tuple[AgentMessage, ...]
    """Newest first."""
    next_step: Step | None
    plan: Plan | None
    todos: tuple[Entry, ...]
    """The open ones, and first those that were started."""
    are_todos_current: bool
    """Whether the list was changed after the request in hand."""
    done: tuple[Entry, ...]
    running: tuple[Entry, ...]
    """The commands and subagents of its last turn that gave no result."""
    failed_command: Entry | None
    """One of its last commands that failed, and is no failing test or build."""
    reports: tuple[Entry, ...]
    """Of its subagents, newest first."""
    summary: str
    limit: str


def digest(entries: list[Entry], *, is_mid_turn: bool) -> Digest:
    """Return the digest of a conversation's entries."""
    replies = list(_agent_messages(entries))
    messages = list(_user_messages(entries, replies))
    task, todos = _task(messages), todo_list(entries)
    asked_at = task[0].position if task else -1
    open_todos = [each for each in todos if each.state is not EntryState.DONE]
    are_current = bool(of_kind(entries[asked_at + 1 :], EntryKind.TODO))
    last_turn = entries[max((each.position for each in messages if each.starts_turn), default=0) :]
    commands = of_kind(last_turn, *_COMMANDS)
    running = [each for each in of_kind(last_turn, *_COMMANDS, EntryKind.SUBAGENT) if each.state is EntryState.STARTED]
    result = Digest(
        messages=tuple(messages),
        task=task,
        replies=tuple(reversed(replies)),
        next_step=None,
        plan=_plan(entries, asked_at),
        todos=tuple(sorted(open_todos, key=lambda each: each.state is not EntryState.STARTED)),
        are_todos_current=are_current,
        done=tuple(each for each in todos if each.state is EntryState.DONE),
        running=tuple(running[-_MOST_RUNNING:]),
        failed_command=_failed_command(commands[-_LAST_COMMANDS if is_mid_turn else -1 :]),
        reports=tuple(each for each in reversed(of_kind(entries, EntryKind.SUBAGENT)) if each.detail),
        summary=_last_text(entries, EntryKind.SUMMARY),
        limit=_last_text(entries, EntryKind.LIMIT),
    )
    return result._replace(next_step=_next_step(result, entries, is_mid_turn=is_mid_turn))


def _agent_messages(entries: list[Entry]) -> Iterator[AgentMessage]:
    """Yield each message once. One ends its turn if the agent did nothing more before the user spoke."""
    last: AgentMessage | None = None
    for at, entry in enumerate(entries):
        if entry.kind in _WORDS_OF_AGENT and entry.text.strip() not in ("", last and last.text):
            yield from [last] if last else []
            last = AgentMessage(entry.text.strip(), False, at)
        if last and entry.kind in (EntryKind.REPLY, EntryKind.REQUEST):
            last = last._replace(ends_turn=last.ends_turn or not _has_acted(entries[last.position : at]))
    yield from [last] if last else []


def _has_acted(entries: list[Entry]) -> bool:
    return any(each.kind in (EntryKind.EDIT, *_COMMANDS) for each in entries)


def _user_messages(entries: list[Entry], replies: list[AgentMessage]) -> Iterator[UserMessage]:
    """Yield each message once. Its turn is new unless the agent was still at work on an earlier one."""
    by_position, since_last = {each.position: each for each in replies}, list[AgentMessage]()
    is_at_work, last_text = False, ""
    for at, entry in enumerate(entries):
        if reply := by_position.get(at):
            since_last.append(reply)
        if entry.kind not in (EntryKind.REQUEST, EntryKind.ANSWER):
            is_at_work &= not (entry.kind is EntryKind.REPLY or (reply and reply.ends_turn))
            continue
        text, is_unsure = entry.text.strip(), entry.state is EntryState.UNKNOWN
        if text and (text != last_text or since_last or entry.detail):
            is_request = entry.kind is EntryKind.REQUEST and not is_unsure
            follows = _referred_to(text, since_last) if is_request else ""
            yield UserMessage(text, entry.detail, follows, is_request and not is_at_work, is_unsure, entry.time, at)
        if not is_unsure:
            is_at_work, last_text, since_last = True, text, []


def _referred_to(text: str, replies: list[AgentMessage]) -> str:
    """Return the reply that a brief message may accept.

    A hook or a notice can make the agent end several turns in a row. Of those it is the last that asks, or the longest.
    """
    endings = [each.text for each in replies if each.ends_turn][-_LAST_ENDINGS:]
    asking = [each for each in endings if re.search("[?\uff1f]", each[-_END_OF_REPLY:])]
    is_brief = _size(text) < (_BRIEF_AFTER_QUESTION if asking else _BRIEF)
    return "" if not is_brief else asking[-1] if asking else max(endings, key=len, default="")


def _task(messages: list[UserMessage]) -> tuple[UserMessage, ...]:
    """Return the last message, after the last one that began a turn with more than a word or two."""
    own = [each for each in messages if not each.is_unsure and not each.question]
    full = [each for each in own if not each.is_short]
    opening = [each for each in full if each.starts_turn][-1:] or full[-1:] or own[:1]
    return tuple(dict.fromkeys([*opening, *own[-1:]]))


def _plan(entries: list[Entry], asked_at: int) -> Plan | None:
    """Return the last plan. One that was proposed counts as approved if the user then spoke, and edits followed."""
    at = next((at for at in reversed(range(len(entries))) if entries[at].kind is EntryKind.PLAN), None)
    if at is None:
        return None
    plan, later = entries[at], entries[at + 1 :]
    answered = next((n for n, each in enumerate(later) if each.kind is EntryKind.REQUEST), len(later))
    is_approved = plan.state is EntryState.STARTED or bool(of_kind(later[answered:], EntryKind.EDIT))
    is_current = asked_at <= at + (0 if plan.state is EntryState.STARTED else answered + 1)
    return Plan(plan.text, plan.detail, is_approved, is_current, bool(of_kind(later, EntryKind.EDIT)), plan.time)


def _next_step(known: Digest, entries: list[Entry], *, is_mid_turn: bool) -> Step | None:
    """Return an open to-do, else the approved plan's first open step, else what the agent said that it was doing."""
    if known.todos and known.are_todos_current:
        return Step(known.todos[0].text, StepSource.TODO)
    plan = known.plan
    if plan and plan.is_approved and plan.is_current and (is_mid_turn or not plan.is_begun):
        edited = [each.text for each in of_kind(entries, EntryKind.EDIT) if each.time >= plan.time]
        if step := first_open_step(plan.text, edited):
            return Step(step, StepSource.PLAN)
    last = known.replies[0] if known.replies and is_mid_turn else None
    is_of_last_turn = last and not last.ends_turn and last.position > (known.task[-1].position if known.task else -1)
    return Step(last.text, StepSource.REMARK) if last and is_of_last_turn else None


def _failed_command(commands: list[Entry]) -> Entry | None:
    """Return the last of these commands that failed, unless the same one ran again."""
    newest = {each.text: each for each in commands}
    failed = [each for each in newest.values() if each.kind is EntryKind.COMMAND and each.state is EntryState.FAILED]
    return max(failed, key=lambda each: each.time, default=None)


def _last_text(entries: list[Entry], kind: EntryKind) -> str:
    return next((each.text for each in reversed(entries) if each.kind is kind), "")


def _size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))
