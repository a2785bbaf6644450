"""Giving a conversation in the database of Cursor's editor to a recorder. Cursor calls each step a bubble."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from ...conversations.entries import Entry, EntryKind
from ..base import CommandResult
from ..editor_data import folder_worked_in
from ..payload import Payload, as_int, as_object, as_objects, first_text, first_value, texts_at
from ..reading.files import LONGEST_RECORD, database, parse_record
from ..reading.model import UnknownFormat
from ..reading.recorder import Recorder
from ..tool_call import ToolCall
from .steps import BUILD_BUTTON, Steps, absolute_paths, listed_todos, recurring_openings

if TYPE_CHECKING:
    from sqlite3 import Connection

_USER, _AGENT = 1, 2
_FINISHED = ("completed", "error", "cancelled", "rejected", "skipped")
_SAMPLED_BUBBLES = 300
_RECENT_BUBBLES = 10_000
_MOST_SUBAGENTS = 200


def stored(connection: "Connection", key: str, table: str = "cursorDiskKV") -> Payload:
    """Return the object under a key, or an empty one."""
    query = f"select cast(value as blob) from {table} where key = ? and length(value) <= {LONGEST_RECORD}"
    row = connection.execute(query, (key.encode("utf-8", "replace").decode(),)).fetchone()
    return (parse_record(row[0]) if row and row[0] else None) or {}


def read_conversation(file: Path, name: str, workspace: list[str], modified: float, recorder: Recorder) -> None:
    """Record a conversation and its subagents. Raises UnknownFormat if most of it is not where it is expected."""
    with database(file) as connection:
        conversation = _Conversation(connection, name, recorder)
        conversation.move_to_its_folder(workspace)
        conversation.replay(modified)
        names = list(dict.fromkeys([name, *conversation.subagents]))
        for each in islice(names, 1, _MOST_SUBAGENTS):
            with recorder.subagent(is_apart=True):
                inner = _Conversation(connection, each, recorder)
                names += (new for new in inner.subagents if new not in names)
                inner.replay(0)


class _Conversation:
    def __init__(self, connection: "Connection", name: str, recorder: Recorder) -> None:
        self._connection, self._name, self._recorder = connection, name, recorder
        self._data = data = stored(connection, f"composerData:{name}")
        self._order = _worth_reading(data.pop("fullConversationHeadersOnly", None) or data.pop("conversation", None))
        """The oldest versions have the whole bubbles here."""
        listed = data.get("subagentComposerIds")
        self.subagents = [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else []
        self._steps = Steps(recorder, recurring_openings(self._users_messages()))
        self._tool: Payload = {}
        """The last bubble's call. It has ended by the time of the next bubble."""
        self._has_replied = False

    def move_to_its_folder(self, workspace: list[str]) -> None:
        tools = (as_object(self._bubble(each).get("toolFormerData")) for each in self._order[:_SAMPLED_BUBBLES])
        calls = (ToolCall(self._recorder.host, first_text(tool, ("name",)), _arguments(tool)) for tool in tools)
        folder = folder_worked_in(workspace, (path for call in calls for path in absolute_paths(call)))
        work_tree = as_object(self._data.get("gitWorktree"))
        self._recorder.move_to(folder, self._data.get("createdOnBranch"))
        self._recorder.move_to(work_tree.get("worktreePath"), work_tree.get("branchName"))

    def replay(self, modified: float) -> None:
        recorder, known = self._recorder, 0
        summary = as_object(as_object(self._data.get("latestConversationSummary")).get("summary"))
        ids = [(each.get("bubbleId"), each.get("serverBubbleId", "")) for each in self._order]
        covered = summary.get("truncationLastBubbleIdInclusive")
        summary_at = min(next((at + 1 for at, each in enumerate(ids) if covered in each), 0), len(ids) - 1)
        last_turn = max((at for at, each in enumerate(self._order) if each.get("type") == _USER), default=0)
        recorder.at(self._data.get("createdAt") or modified)
        for at, bubble in enumerate(map(self._bubble, self._order)):
            recorder.at(bubble.get("createdAt") or (modified if at >= last_turn else None))
            self._finish_call(at - 1)
            if at == summary_at and summary:
                recorder.compacted(first_text(summary, ("summary",)))
            if at == len(ids) - 1:
                recorder.todos(listed_todos(self._data.get("todos")))
            known += self._take(at, bubble)
        if 2 * known <= len(ids):
            raise UnknownFormat
        recorder.at(modified)
        self._finish_call(len(ids) - 1)
        is_unfinished = self._data.get("unfinishedRunAt") or self._data.get("status") in ("generating", "aborted")
        if self._has_replied and not is_unfinished:
            self._steps.turn_ended()

    def _bubble(self, header: Payload) -> Payload:
        if "text" in header:
            return header
        return stored(self._connection, f"bubbleId:{self._name}:{first_text(header, ('bubbleId',))}")

    def _users_messages(self) -> Iterator[str | None]:
        for header in self._order:
            self._recorder.at(None)
            yield first_text(self._bubble(header), ("text",)).strip() if header.get("type") == _USER else None

    def _take(self, number: int, bubble: Payload) -> bool:
        """Record a bubble, and return whether its form is known."""
        text, tool = first_text(bubble, ("text",)).strip(), as_object(bubble.get("toolFormerData"))
        if bubble.get("type") == _USER:
            if self._has_replied:
                self._steps.turn_ended()
            self._has_replied = False
            if not bubble.get("isSimulatedMsg") or BUILD_BUTTON in text:
                self._steps.user(text)
            return "text" in bubble
        if bubble.get("type") != _AGENT:
            return False
        if text and not bubble.get("isThought"):
            self._recorder.agent(text)
            self._has_replied = True
        if name := first_text(tool, ("name",)):
            self._tool, self._has_replied = tool, False
            self._steps.call(number, name, _arguments(tool))
        if error := as_object(bubble.get("errorDetails")):
            self._has_replied = False
            self._steps.failed(" ".join(texts_at(error, ("title", "message", "error"))))
        return any(key in bubble for key in ("text", "toolFormerData", "thinking", "errorDetails"))

    def _finish_call(self, number: int) -> None:
        recorder, tool, self._tool = self._recorder, self._tool, {}
        if tool.get("status") not in _FINISHED or not (call := recorder.pending(number)):
            return
        result, outcome = as_object(tool.get("result")), as_object(tool.get("additionalData")).get("status")
        output = first_text(result, ("output", "result"))
        is_rejected = result.get("rejected") or "rejected" in (outcome, tool.get("userDecision"))
        if is_rejected or (tool["status"] != "completed" and not (call.command and output)):
            recorder.refused(number)
            return
        code = as_int(first_value(result, ("exitCodeV2", "exitCode")))
        if code is None and tool["status"] == "completed" and not result.get("isRunningInBackground"):
            code = 0 if outcome == "success" else 1 if outcome == "error" else None  # a code of 0 is left out
        recorder.result(number, CommandResult(code, output))
        if call.tool == "ask_question":
            recorder.add(*_answers(call.input, result))


def _worth_reading(listed: object) -> list[Payload]:
    """Return the recent bubbles, and of the earlier ones the user's messages, each with the reply before it."""
    order = as_objects(listed)
    recent = len(order) - _RECENT_BUBBLES
    return [
        each for at, each in enumerate(order) if at >= recent or _USER in (each.get("type"), order[at + 1].get("type"))
    ]


def _arguments(tool: Payload) -> object:
    """Return what the model gave, with what Cursor made of it. Either may be missing."""
    raw = tool.get("rawArgs")
    return as_object(tool.get("params")) | as_object(raw) or raw


def _answers(arguments: Payload, result: Payload) -> Iterator[Entry]:
    for question in as_objects(arguments.get("questions")):
        for answer in as_objects(result.get("answers")):
            chosen = (
                ids if isinstance(ids := answer.get("selectedOptionIds"), list) else [answer.get("selectedOptionId")]
            )
            options = (each for each in as_objects(question.get("options")) if each.get("id", "") in chosen)
            words = [*(first_text(each, ("label",)) for each in options), first_text(answer, ("freeformText",))]
            if answer.get("questionId") == question.get("id") and any(words):
                yield Entry(EntryKind.ANSWER, "; ".join(filter(None, words)), detail=first_text(question, ("prompt",)))
