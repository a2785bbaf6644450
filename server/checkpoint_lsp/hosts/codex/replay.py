"""Giving the records of a Codex thread to a recorder. Older versions log events, and newer ones completed items."""

import math
import re
from pathlib import Path

from ...conversations.entries import Entry, EntryKind, EntryState
from ...errors import Unreadable
from ..payload import Payload, as_int, as_object, as_text, first_text
from ..reading.files import json_lines, parse_record
from ..reading.model import UnknownFormat
from ..reading.recorder import OutOfTime, Recorder
from ..reading.starting_folder import plain_folder
from . import plan_in_prompt, without_markup
from .calls import Calls
from .rollouts import RolloutHeader, bases_of

_BULK = re.compile(
    rb'"type": ?"(?:world_state|token_usage|(?:event_msg|response_item)", ?"payload": ?\{"type": ?"'
    rb"(token_count|message|reasoning|agent_reasoning|tool_search|web_search|thread_settings|ghost_snapshot))"
)
"""Records that repeat others, or that tell nothing. A line's first `type` is the record's own."""
_NOTICE_WITHIN = 500
_NOTICE = "<subagent_notification>"
_KNOWN = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_OTHER_FORM = {
    "user_message": "UserMessage", "UserMessage": "user_message",
    "agent_message": "AgentMessage", "AgentMessage": "agent_message",
}  # fmt: skip
_APPROVAL = "Implement the plan."
"""What Codex sends when the user accepts a proposed plan."""
_SUMMARY_PREAMBLE = "Another language model"
_LIMITS = re.compile(r"(?i)usage.?limit|rate.?limit|quota|\b429\b")


class CodexReplay:
    """Gives the records of one thread to a recorder."""

    def __init__(self, recorder: Recorder, thread: str, turns: set[str]) -> None:
        """`turns` has the ids of the turns read so far, and is added to. A subagent's file may repeat its parent's."""
        self._recorder, self._thread, self._turns = recorder, thread, turns
        self._calls = Calls(recorder)
        self._prompts: list[int] = []
        """The position of each of the user's messages."""
        self._last_message = ("", "")
        """Its text, and the type of its record."""
        self._plan = ""
        self._usage = b""
        """The turn's last line on the account's limits."""
        self._is_repeated = self._has_replied = self._has_failed = False

    def read_base(self, header: RolloutHeader, sessions: Path) -> None:
        """Read the history that the thread's own file only refers to. If a file is unreadable, no more is lost."""
        for file, end in bases_of(header, sessions):
            try:
                self.read(file, end)
            except OutOfTime:
                raise
            except (Unreadable, OSError):
                continue

    def read(self, file: Path, end: float = math.inf) -> None:
        """Read the records before an ordinal. Raises Unreadable or OSError."""
        is_known = False
        for record in json_lines(file, self._is_wanted):
            kind, payload = record.get("type"), record.get("payload")
            if (as_int(record.get("ordinal")) or 0) >= end:
                return
            if kind in _KNOWN and isinstance(payload, dict):
                is_known = True
                self._take(kind, payload, record.get("timestamp"))
        if not is_known:
            raise UnknownFormat

    def finish(self) -> None:
        """End the turn if its reply is the last record. Older versions log no end, and newer ones after Stop hooks."""
        if self._has_replied:
            self._end_turn()

    def _end_turn(self) -> None:
        self._has_replied = False
        self._recorder.turn_ended()

    def _is_wanted(self, line: bytes) -> bool:
        bulk = _BULK.match(line, max(line.find(b'"type"'), 0))
        if bulk and bulk[1] == b"token_count":
            self._usage = line
        return not bulk or (bulk[1] == b"message" and line.find(_NOTICE.encode(), 0, _NOTICE_WITHIN) >= 0)

    def _take(self, kind: object, payload: Payload, stamp: object) -> None:
        recorder = self._recorder
        if payload.get("type") in ("task_started", "turn_started"):
            turn = first_text(payload, ("turn_id",))
            self._is_repeated, self._has_failed, self._usage = bool(turn) and turn in self._turns, False, b""
            self._turns.add(turn)
        if self._is_repeated:
            return
        recorder.at(stamp)
        if kind == "response_item":
            self._response_item(payload)
        elif kind == "event_msg":
            self._event(as_object(payload.get("item")) if payload.get("type") == "item_completed" else payload)
        elif kind == "turn_context":
            recorder.move_to(plain_folder(payload.get("cwd")))
        elif kind == "compacted":
            summary = first_text(payload, ("message",))
            recorder.compacted(summary.partition("\n")[2] if summary.startswith(_SUMMARY_PREAMBLE) else summary)
        elif payload.get("id") == self._thread:
            recorder.move_to(plain_folder(payload.get("cwd")), as_object(payload.get("git")).get("branch"))

    def _response_item(self, item: Payload) -> None:
        kind = item.get("type")
        if kind in ("function_call", "custom_tool_call", "local_shell_call"):
            self._has_replied = False
            self._calls.start(item)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            self._calls.output(item)
        elif kind == "message":
            notice = as_object(as_text(item.get("content")).partition(_NOTICE)[2].rpartition("</")[0])
            self._calls.subagent_reported(first_text(notice, ("agent_path", "agent_id")), notice.get("status"))
        elif kind == "agent_message" and (text := as_text(item.get("content"))).startswith("Message Type: FINAL"):
            self._calls.subagent_reported(first_text(item, ("author",)), {"completed": text.partition("Payload:\n")[2]})

    def _event(self, event: Payload) -> None:
        match event.get("type"):
            case "user_message" | "UserMessage":
                self._user(event)
            case "agent_message" | "AgentMessage":
                self._recorder.agent(without_markup(self._new_text(event)))
                self._has_replied = event.get("phase") == "final_answer" or not self._turns
            case "Plan":
                self._plan = first_text(event, ("text",)).strip()
                self._recorder.add(Entry(EntryKind.PLAN, self._plan, EntryState.OPEN))
            case "task_complete" | "turn_complete":
                self._turn_complete(event)
            case "turn_aborted":
                self._end_turn()
            case "error":
                self._error(event)
            case "thread_rolled_back":
                self._roll_back(as_int(event.get("num_turns")) or 0)
            case _:
                self._calls.ended(event)

    def _new_text(self, event: Payload) -> str:
        """Return a message's text, or nothing if it was just logged in the other form."""
        text, form = first_text(event, ("message",)) or as_text(event.get("content")), first_text(event, ("type",))
        is_copy = self._last_message == (text, _OTHER_FORM[form])
        self._last_message = ("", "") if is_copy else (text, form)
        return "" if is_copy else text

    def _user(self, event: Payload) -> None:
        text = self._new_text(event)
        if not text or event.get("kind") in ("user_instructions", "environment_context"):
            return
        self.finish()
        self._prompts.append(self._recorder.position)
        self._recorder.user(text)
        if plan := self._plan if text.strip() == _APPROVAL else plan_in_prompt(text):
            self._recorder.add(Entry(EntryKind.PLAN, plan, EntryState.STARTED))

    def _roll_back(self, count: int) -> None:
        if count > 0 and self._prompts:
            self._recorder.rewind(self._prompts[-count:][0])
            del self._prompts[-count:]

    def _turn_complete(self, event: Payload) -> None:
        """Record a turn's end, unless an error cut it off. Older versions log no error, only that a limit is full."""
        if error := as_object(event.get("error")):
            self._error(error)
        elif event.get("last_agent_message"):
            self._end_turn()
        elif not self._has_failed:
            (self._recorder.limit if _is_used_up(self._usage) else self._end_turn)()

    def _error(self, error: Payload) -> None:
        self._has_failed, self._has_replied, message = True, False, first_text(error, ("message",))
        if _LIMITS.search(f"{error.get('codex_error_info')} {message[:300]}"):
            self._recorder.limit(message)


def _is_used_up(usage: bytes) -> bool:
    limits = as_object(as_object((parse_record(usage) or {}).get("payload")).get("rate_limits"))
    used = (as_object(limits.get(window)).get("used_percent") for window in ("primary", "secondary"))
    return any(isinstance(percent, int | float) and percent >= 100 for percent in used)
