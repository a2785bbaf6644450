"""The things that happen in a conversation. Transcripts are read into these, and journals store them."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple


class EntryKind(StrEnum):
    """What an entry records."""

    REQUEST = auto()
    """A message of the user's. Its state is `unknown` if a hook may have written it."""
    ANSWER = auto()
    """The user's answer to the question in `detail`, or their words on refusing a tool."""
    MESSAGE = auto()
    """Words of the agent's."""
    REPLY = auto()
    """The end of a turn, with the agent's last message if no other entry has it."""
    LIMIT = auto()
    """The provider refused a request for a usage limit."""
    PLAN = auto()
    """A plan that is `open` when proposed and `started` when approved. `detail` is its file."""
    TODO = auto()
    NEW_LIST = auto()
    """The to-dos before it no longer count."""
    EDIT = auto()
    """A file that a tool wrote. With the state `unknown`, that is so only if the file changed at that time."""
    SHELL = auto()
    """A command that may have changed files. Only its time is kept."""
    RUN = auto()
    """A test or a build, or a command that failed in the editor's terminal. `detail` says what failed."""
    COMMAND = auto()
    """Any other command that does more than read. Only transcripts have these."""
    COMMIT = auto()
    """A command that makes a commit. Only its time is kept."""
    SUBAGENT = auto()
    """A task that was given to a subagent. `detail` is its report, or its error if it `failed`."""
    SUMMARY = auto()
    """A compaction, with its summary where the host keeps one."""
    SAVING = auto()
    """The agent is about to save a checkpoint."""
    SAVED = auto()
    """It has saved one, at this path if that is known."""
    RESTORING = auto()
    """The agent is about to ask for a briefing."""
    BRIEFED = auto()
    """It was given the briefing of the conversation whose id starts with `id`: as its prompt, if `started`."""


class EntryState(StrEnum):
    """The state of a run, a to-do or a plan. A command that is `started` has no result yet."""

    PASSED = auto()
    FAILED = auto()
    UNKNOWN = auto()
    OPEN = auto()
    STARTED = auto()
    DONE = auto()
    DROPPED = auto()


class SubagentUsage(NamedTuple):
    """What a host recorded of a subagent's run. The rest is empty."""

    agent: str = ""
    model: str = ""
    tokens: int = 0


class Entry(NamedTuple):
    """One thing that happened in a conversation."""

    kind: EntryKind
    text: str = ""
    """Words, a path or a command. It is empty for words that the user does not want kept."""
    state: EntryState | None = None
    id: str = ""
    """The host's id for a to-do or for a run in the background, and in a request for the conversation."""
    seconds: float = 0
    """How long before `time` it may have begun."""
    time: float = 0
    host: str = ""
    detail: str = ""
    usage: SubagentUsage | None = None
    """Set for a subagent that is known to have ended."""


_ONLY_WORDS = (
    EntryKind.ANSWER, EntryKind.MESSAGE, EntryKind.PLAN, EntryKind.TODO, EntryKind.NEW_LIST, EntryKind.COMMAND,
    EntryKind.SUBAGENT,
)  # fmt: skip
_FACTS_WITH_WORDS = (EntryKind.REQUEST, EntryKind.REPLY, EntryKind.SUMMARY, EntryKind.LIMIT)


def without_words(entries: Iterable[Entry]) -> list[Entry]:
    """Return the entries as facts alone. That a turn began or ended is a fact."""
    facts = (entry for entry in entries if entry.kind not in _ONLY_WORDS)
    return [entry._replace(text="") if entry.kind in _FACTS_WITH_WORDS else entry for entry in facts]


def of_kind(entries: Iterable[Entry], *kinds: EntryKind) -> list[Entry]:
    return [entry for entry in entries if entry.kind in kinds]


def todo_list(entries: Iterable[Entry]) -> list[Entry]:
    """Return the final to-do list. An entry that only changes a to-do's state has no text."""
    todos: dict[str, Entry] = {}
    for entry in entries:
        if entry.kind is EntryKind.NEW_LIST:
            todos.clear()
        elif entry.kind is EntryKind.TODO:
            old = todos.get(entry.id, entry)
            todos[entry.id] = entry._replace(text=entry.text or old.text, state=entry.state or old.state)
    return [todo for todo in todos.values() if todo.text and todo.state is not EntryState.DROPPED]
