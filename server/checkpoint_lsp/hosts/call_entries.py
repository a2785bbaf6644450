"""What a tool call or a compaction did, as entries of a conversation. Hooks and transcript readers share this."""

from ..conversations.entries import Entry, EntryKind, EntryState, SubagentUsage, todo_list
from ..conversations.shell_files import written_files
from ..conversations.test_runs import is_run, makes_commit, only_checks, outcome
from .base import CommandResult, Todos
from .payload import Payload, as_int, first_text, first_value
from .tool_call import ToolCall

_ANNOUNCED = {"save": EntryKind.SAVING, "restore": EntryKind.RESTORING}
_STATES = {
    EntryState.OPEN: ("pending", "not-started", "blocked"),
    EntryState.STARTED: ("in_progress", "in-progress"),
    EntryState.DONE: ("done", "completed"),
    EntryState.DROPPED: ("cancelled", "deleted"),
}
"""The hosts' words for a to-do's state."""
_FIGURES = (("totalTokens",), ("totalDurationMs", "durationMs"))
_LONGEST_NAME, _MOST = 80, 10**10


def edit_entries(call: ToolCall) -> list[Entry]:
    """Return an entry with the absolute path of each file that a tool wrote or deleted."""
    files = dict.fromkeys(map(call.place_of, call.edited_paths + call.deleted_paths))
    return [Entry(EntryKind.EDIT, file, EntryState.UNKNOWN if call.is_mcp else None) for file in files]


def command_entries(call: ToolCall, result: CommandResult) -> list[Entry]:
    """Return the facts about a shell command: that it committed, what it may have written, and its test run."""
    entries = [Entry(EntryKind.COMMIT)] if makes_commit(call.command) else []
    if not call.command_may_write:
        return entries
    if not only_checks(call.command):
        files = dict.fromkeys(map(call.place_of, written_files(call.command)))
        entries += [Entry(EntryKind.SHELL), *(Entry(EntryKind.EDIT, file, EntryState.UNKNOWN) for file in files)]
    return [*entries, run_entry(call.command, result)] if is_run(call.command) else entries


def run_entry(command: str, result: CommandResult) -> Entry:
    """Return the entry of a test run or a build, with the failing tests and their errors."""
    state = outcome(command, result.code, result.output)
    if state is not EntryState.FAILED:
        return Entry(EntryKind.RUN, command, state, result.job)
    from ..conversations.failure_reports import failure_report  # which most hooks do without

    return Entry(EntryKind.RUN, command, state, result.job, detail=failure_report(result.output))


def subagent_entry(call: ToolCall, state: EntryState, report: str = "", figures: Payload | None = None) -> Entry:
    """Return the entry of a subagent. `figures` is the host's record of its end. Its prompt is never quoted."""
    task = first_text(call.input, ("description", "agent_name", "subagent_type", "agent_type"))
    if figures is None:
        return Entry(EntryKind.SUBAGENT, task, state, detail=report)
    agent = first_text(call.input | figures, ("subagent_type", "agent_type", "agent_name", "agentType", "agentName"))
    model = first_text(call.input | figures, ("resolvedModel", "model"))
    tokens, milliseconds = (max(as_int(first_value(figures, keys)) or 0, 0) for keys in _FIGURES)
    usage = SubagentUsage(agent[:_LONGEST_NAME], model[:_LONGEST_NAME], min(tokens, _MOST))
    return Entry(EntryKind.SUBAGENT, task, state, seconds=min(milliseconds, _MOST) / 1000, detail=report, usage=usage)


def announcing_entries(call: ToolCall) -> list[Entry]:
    """Return the entries that say that a call is about to save or restore."""
    actions = {each.action for each in call.our_calls}
    return [Entry(kind) for action, kind in _ANNOUNCED.items() if action in actions]


def summary_entry(text: str) -> Entry:
    """Return a compaction's summary, without the model's reasoning before it."""
    return Entry(EntryKind.SUMMARY, text.rpartition("<summary>")[2].partition("</summary>")[0].strip())


def todo_entries(todos: Todos | None) -> list[Entry]:
    """Return the entries that bring a to-do list to this state."""
    if todos is None:
        return []
    states = {word: state for state, words in _STATES.items() for word in words}
    entries = [Entry(EntryKind.TODO, text, states.get(status), name) for name, text, status in todos.items]
    return [Entry(EntryKind.NEW_LIST), *entries] if todos.is_whole else entries


def known_todos(entries: list[Entry]) -> Todos:
    """Return the to-do list after these entries, in the hosts' words."""
    return Todos([(todo.id, todo.text, _STATES[todo.state or EntryState.OPEN][0]) for todo in todo_list(entries)])
