"""Replaying Gemini CLI's log as what happened, and not as what its model still knows.

A message is written again under its id as it grows. The log also removes, shortens and copies messages to fit the
model's context, which changes nothing of what was said.
"""

import re
from collections.abc import Iterable

from ...conversations.entries import Entry, EntryKind, EntryState
from ...conversations.users_words import BRIEFING_TITLE
from ..base import CommandResult
from ..payload import Payload, as_object, as_objects, first_text
from ..reading.plan_drafts import PlanDrafts
from ..reading.recorder import Recorder
from . import STEERING, shell_result

_ENDED = ("success", "error", "cancelled")
_LIMITS = re.compile(r"(?i)\b429\b|quota|RESOURCE_EXHAUSTED|(?:rate|usage) limit|exhausted your capacity")
_JOB_NOTICE = re.compile(r"\[Background command completed (with error)?.{0,2000}?background-(\d+)\.log\]")
_HOOKS_TEXT = re.compile(r"<hook_context>[^<]*</hook_context>")
"""The host escapes the brackets in it."""


class GeminiReplay:
    """Gives the records of one conversation, or of one subagent, to a recorder."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._drafts = recorder, PlanDrafts()
        self._seen: set[int] = set()
        """The hashes of the messages' ids, of the calls that have ended, and of the user's texts."""
        self._prompts: dict[str, tuple[int, int]] = {}
        """For each prompt's id, its position and the number of replies before it."""
        self._repeated: list[tuple[Payload, str]] = []
        """Prompts that were seen before. What follows tells whether they were typed again or only copied."""
        self._last_prompt, self._replies = "", 0
        self._has_replied = self._is_stopped = False

    def read(self, records: Iterable[Payload]) -> int:
        """Return the number of messages."""
        count = 0
        for record in records:
            if "$rewindTo" in record:
                self._rewind(first_text(record, ("$rewindTo",)))
            elif "$patch" in record:
                self._drop_copies(as_object(record["$patch"]).get("removeIds"))
            elif "type" in record:
                count += self._message(record)
            elif (header := as_object(record.get("$set", record))).keys() & {"sessionId", "messages"}:
                self._send_repeated()  # a resume or a compaction begins, and copies come only after this
                count += sum(map(self._message, as_objects(header.get("messages"))))
                self._drop_copies([])
        self._send_repeated()
        self._end_turn()
        return count

    def _is_new(self, *key: str) -> bool:
        count = len(self._seen)
        self._seen.add(hash(key))
        return len(self._seen) > count

    def _message(self, message: Payload) -> bool:
        name, kind = message.get("id"), message.get("type")
        if not isinstance(name, str) or "content" not in message:
            return False
        is_new = self._is_new("message", name)
        if kind == "gemini" and (isinstance(message["content"], str) or "model" in message):  # else it is a copy
            self._agent(name, message, is_new=is_new)
        elif kind == "user" and is_new:
            self._user(message)
        elif kind in ("info", "error") and is_new:
            self._notice(message)
        return kind in ("gemini", "user", "info", "error")

    def _user(self, message: Payload) -> None:
        recorder, content = self._recorder, message["content"]
        texts = _texts(content)
        if any("functionResponse" in part for part in as_objects(content)):
            texts = [text for text in texts if text.startswith(STEERING)]
        prompt = _prompt_of(texts)
        if prompt.endswith("</state_snapshot>"):
            if self._is_new("text", prompt):
                self._end_turn()
                recorder.at(message.get("timestamp"))
                recorder.compacted(prompt.rpartition("<state_snapshot>")[2].removesuffix("</state_snapshot>"))
        elif prompt.startswith(("Background execution", "[Background")) and (job := _JOB_NOTICE.search(prompt[:3000])):
            output = prompt[job.end() :].partition("</background_output>")[0]
            recorder.job_reported(CommandResult(1 if job[1] else None, output, job[2]))
        elif (words := recorder.host.request(prompt)) or BRIEFING_TITLE in prompt:
            typed = _prompt_of(_texts(message.get("displayContent"))) or prompt
            if typed == self._last_prompt and words != recorder.host.request(typed):
                return  # a hook has made the turn go on, and its text is shown as the turn's prompt
            self._repeated.append((message, typed))
            if self._is_new("text", words or prompt):
                self._send_repeated()

    def _send_repeated(self) -> None:
        for message, prompt in self._repeated:
            self._end_turn()
            self._recorder.at(message.get("timestamp"))
            self._prompts[first_text(message, ("id",))] = self._recorder.position, self._replies
            self._recorder.user(prompt)
            self._last_prompt = prompt
        self._repeated.clear()

    def _drop_copies(self, removed: object) -> None:
        """Drop the copies that have just taken the place of these messages."""
        if isinstance(removed, list):
            self._repeated = [each for each in self._repeated if each[0]["id"] in removed]
            self._send_repeated()

    def _rewind(self, name: str) -> None:
        """Drop what the user has taken back. The host also rewinds a turn that fails or is stopped: that one stays."""
        self._send_repeated()
        position, replies = self._prompts.get(name, (None, 0))
        if position is not None and self._replies + self._has_replied > replies:
            self._end_turn()
            self._recorder.rewind(position)

    def _end_turn(self) -> None:
        """Record the end of the turn, if it came. No record marks it: a reply is a message that never gets a call."""
        if self._has_replied or self._is_stopped:
            self._recorder.turn_ended()
        self._replies += self._has_replied
        self._has_replied = self._is_stopped = False

    def _notice(self, message: Payload) -> None:
        self._send_repeated()
        text = "".join(_texts(message["content"]))
        if text == "Request cancelled.":
            self._recorder.at(message.get("timestamp"))
            self._is_stopped = True
        elif message["type"] == "error" and _LIMITS.search(text[:2000]):
            self._end_turn()
            self._recorder.at(message.get("timestamp"))
            self._recorder.limit(text)

    def _agent(self, name: str, message: Payload, *, is_new: bool) -> None:
        self._send_repeated()
        recorder, calls = self._recorder, as_objects(message.get("toolCalls"))
        if is_new:
            text = "".join(_texts(message["content"]))
            recorder.at(message.get("timestamp"))
            recorder.agent(text)
            self._has_replied = bool(text.strip())
            self._is_stopped &= bool(calls)
        calls = [each for each in calls if hash(("call", name, str(each.get("id")))) not in self._seen]
        for call in calls:
            self._has_replied = False
            if recorder.pending(call.get("id")) is None:
                self._start(call)
        for call in calls:
            if call.get("status") in _ENDED and self._is_new("call", name, str(call.get("id"))):
                recorder.at(call.get("timestamp"))
                self._finish(call)
        if calls and all(each.get("status") == "cancelled" for each in calls):
            self._is_stopped = True

    def _start(self, record: Payload) -> None:
        tool, arguments = first_text(record, ("name",)), as_object(record.get("args"))
        if tool == "exit_plan_mode":
            plan = self._drafts.text_of(first_text(arguments, ("plan_filename", "plan_path")))
            arguments = arguments | {"plan": plan}
            if plan:
                self._recorder.add(Entry(EntryKind.PLAN, plan, EntryState.OPEN))
        self._recorder.call(record.get("id"), tool, arguments)

    def _finish(self, record: Payload) -> None:
        recorder, name, output = self._recorder, record.get("id"), _output_of(record)
        call, has_run = recorder.pending(name), record["status"] == "success"
        if call and call.command:
            result = shell_result(output)
            if has_run or result.code is not None or "before it was cancelled" in output[:400]:
                recorder.result(name, result)
        elif call and has_run:
            if call.tool == "read_background_output":
                recorder.job_reported(CommandResult(None, output, str(call.input.get("pid"))))
            self._drafts.follow(call)
            report = output.partition("\nResult:\n")[2] if call.starts_subagent else ""
            recorder.result(name, CommandResult(0, first_text(as_object(report), ("response",)) or report or output))
        elif record["status"] == "error":
            recorder.failed(name, output)
        recorder.refused(name)


def _texts(content: object) -> list[str]:
    """Return the texts of a message's parts, without the model's thoughts."""
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) and not part.get("thought") else part for part in parts)
    return [text for text in texts if isinstance(text, str)]


def _prompt_of(texts: list[str]) -> str:
    return _HOOKS_TEXT.sub("", "\n".join(text for text in texts if not text.startswith("[System: "))).strip()


def _output_of(call: Payload) -> str:
    for part in as_objects(call.get("result")):
        if response := as_object(as_object(part.get("functionResponse")).get("response")):
            return first_text(response, ("output", "error"))
    return ""
