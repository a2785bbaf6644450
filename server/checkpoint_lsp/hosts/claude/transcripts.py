"""Claude Code's transcripts: a file of JSON lines for each conversation, in a folder named after where it started."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...conversations.entries import Entry, EntryKind, EntryState
from ...errors import Unreadable
from ..base import CommandResult
from ..payload import Payload, as_int, as_object, as_objects, as_text, first_text
from ..reading.files import file_transcript, first_bytes, is_alive, json_file, json_lines, names_in, parse_record
from ..reading.model import Folders, Reader, Transcript, UnknownFormat
from ..reading.recorder import Recorder
from ..reading.times import seconds_of
from . import Claude, job_in_notice

_LONGEST_SLUG = 200
"""A longer one is cut there, and gets a hash."""
_BULK = re.compile(rb'"type": ?"(?:progress|api-request|file-history|queue-operation|last-prompt|call-started)')
"""Records that repeat others. They are most of a file, and name their type early."""
_MARKERS = (b'"user"', b'"assistant"', b'"queued_command"', b'"turn_duration"', b'"stop_hook_summary"')
_HEAD, _READ_WHOLE = 1000, 16 * 1024**2
_PASSING_TOOL = re.compile(rb'"content":\[\{"type":"tool_use","id":"[\w-]+","name":"(?:Bash|Read|Grep|Glob)"')
_RESULT = re.compile(rb'"tool_use_id":"([\w-]+)"')
_KNOWN_TYPES = re.compile(rb'"type": ?"(?:summary|system|attachment|mode|permission-mode|[\w-]+-title)"')
_INTERRUPTED = "[Request interrupted by user"
_BY_THE_USER = ("The user doesn't want", "[Request interrupted")
_REFUSAL = re.compile(r"(?s)The user doesn't want to .{0,400}?the user said:\s*(.*?)(?:\n\nNote: The user's next.*)?")
_CLARIFYING = "The user wants to clarify"
"""Claude Code writes this in the user's place when they choose to discuss a question."""
_LIMITS = re.compile(r"(?i)\b429\b|(?:usage|rate|hour|weekly|session) limit|hit your .{0,20}limit")
_STARTUP_SECONDS = 300


class ClaudeReader(Reader):
    host = Claude()
    title, launcher = host.title, host.launcher
    tells_if_running = True

    def locations(self) -> list[Path]:
        return [Path(self.host.user_file(".claude/projects"))]

    def find(self, folders: Folders) -> Iterator[Transcript]:
        (projects,) = self.locations()
        names = names_in(projects)
        by_slug = {name: name[:_LONGEST_SLUG] for name in names if len(name) > _LONGEST_SLUG}
        wanted = {slug for slug, _ in folders.by_slug(_slug, [*names, *by_slug.values()])}
        for name in (name for name in names if name in wanted or by_slug.get(name) in wanted):
            for file in names_in(projects / name):
                if file.endswith(".jsonl") and not file.startswith("agent-"):
                    path = projects / name / file
                    yield from file_transcript(path.stem, "", path, partial(_read, path))

    def is_running(self, transcript: Transcript) -> bool:
        folder = Path(self.host.user_file(".claude/sessions"))
        for name in names_in(folder):
            with suppress(Unreadable, OSError):
                record = json_file(folder / name) if name.endswith(".json") else {}
                started = seconds_of(record.get("startedAt")) - _STARTUP_SECONDS
                is_its = record.get("sessionId") == transcript.id
                if is_its and is_alive(name.partition(".")[0], (folder / name).stat().st_mtime, started):
                    return True
        return False


def _slug(folder: str) -> str:
    """Return a folder's name under `projects`. Like JavaScript, it counts a character beyond U+FFFF as two."""
    slug = re.sub("[^A-Za-z0-9]", lambda each: "--" if each[0] > "\uffff" else "-", folder)
    return slug[:_LONGEST_SLUG]


def _read(file: Path, recorder: Recorder) -> None:
    count = _Replay(recorder).read(file)
    if not (count or _BULK.search(start := first_bytes(file)) or _KNOWN_TYPES.search(start)):
        raise UnknownFormat
    for each in sorted(file.with_suffix("").glob("subagents/**/agent-*.jsonl")):
        with recorder.subagent(is_apart=True):
            _Replay(recorder).read(each)


class _Replay:
    """Gives the records of one file to a recorder."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._prompts: dict[str, tuple[object, int]] = {}
        """The id and the position of each prompt, by the record that it follows."""
        self._command = ""
        """A slash command that was just typed. It is a request only if the model gets it."""
        self._old_bytes = 0
        """How many of the bytes to come are too far from the end for their commands to matter."""

    def read(self, file: Path) -> int:
        """Return the number of messages."""
        count, self._old_bytes = 0, file.stat().st_size - _READ_WHOLE
        for record in json_lines(file, self._is_wanted):
            if record.get("isSidechain"):
                with self._recorder.subagent():
                    count += self._take(record)
            else:
                count += self._take(record)
        self._send_command()
        return count

    def _is_wanted(self, line: bytes) -> bool:
        """Whether a line is worth parsing. Far from the end, a command, a read and their results are not."""
        self._old_bytes -= len(line)
        if _BULK.match(line, max(line.find(b'"type":', 0, _HEAD), 0)):
            return False
        if self._old_bytes > 0:
            if _PASSING_TOOL.search(line, 0, _HEAD) and b"checkpoint" not in line:
                self._skip_calls(line)
                return False
            result = _RESULT.search(line, 0, _HEAD)
            if result and not self._recorder.pending(result[1].decode()) and b"the user said" not in line:
                return False
        return any(marker in line for marker in _MARKERS)

    def _skip_calls(self, line: bytes) -> None:
        """Keep only what the calls on a line read, and only at the conversation's start."""
        record = parse_record(line) if self._recorder.reads.is_at_start else None
        if record and not record.get("isSidechain"):
            for block in as_objects(as_object(record.get("message")).get("content")):
                self._recorder.call_for_reads(first_text(block, ("name",)), block.get("input"))

    def _take(self, record: Payload) -> bool:
        kind, recorder = record.get("type"), self._recorder
        message, attachment = as_object(record.get("message")), as_object(record.get("attachment"))
        if kind in ("user", "assistant") and "content" in message:
            recorder.at(record.get("timestamp"))
            recorder.move_to(record.get("cwd"), record.get("gitBranch"))
            (self._user if kind == "user" else self._assistant)(record, message)
            return True
        if attachment.get("type") == "queued_command":
            recorder.at(record.get("timestamp"))
            self._prompt(attachment, as_text(attachment.get("prompt")))
        elif record.get("subtype") in ("turn_duration", "stop_hook_summary"):
            recorder.turn_ended()
        return False

    def _user(self, record: Payload, message: Payload) -> None:
        recorder, content = self._recorder, message["content"]
        results = [block for block in as_objects(content) if block.get("type") == "tool_result"]
        for block in results:
            self._result(block, record.get("toolUseResult"))
        text = as_text(content)
        if record.get("isCompactSummary"):
            recorder.compacted(text.partition("Summary:")[2] or text)
        elif text.startswith(_INTERRUPTED):
            recorder.turn_ended()
        elif plan := first_text(record, ("planContent",)):
            recorder.user(f"{text.partition(chr(10))[0]} {plan.strip().partition(chr(10))[0].lstrip('# ')}")
            recorder.add(Entry(EntryKind.PLAN, plan, EntryState.STARTED))
        elif text and not (record.get("isMeta") or record.get("sourceToolUseID")):
            self._take_back_if_replaced(record, text)
            self._prompt(record, text)

    def _take_back_if_replaced(self, record: Payload, text: str) -> None:
        """Drop what the user has rewound. A prompt then follows the same record as the one that it replaces."""
        parent = first_text(record, ("parentUuid",))
        if parent and not text.startswith("<"):
            name, position = self._prompts.get(parent, (record.get("uuid"), 0))
            if name != record.get("uuid"):  # a record that is written twice replaces nothing
                self._recorder.rewind(position)
            self._prompts[parent] = record.get("uuid"), self._recorder.position

    def _prompt(self, record: Payload, text: str) -> None:
        self._recorder.job_reported(job_in_notice(text))
        origin, mode = as_object(record.get("origin")).get("kind", "human"), record.get("commandMode", "prompt")
        if origin != "human" or mode != "prompt":
            return
        if text.startswith(("<command-name>", "<command-message>")):
            parts = (text.partition(f"<command-{key}>")[2].partition("</command-")[0] for key in ("name", "args"))
            self._command = " ".join(parts).strip()
        else:
            self._command = ""
            self._recorder.user(text)

    def _send_command(self) -> None:
        self._recorder.user(self._command)
        self._command = ""

    def _assistant(self, record: Payload, message: Payload) -> None:
        recorder, text = self._recorder, as_text(message["content"])
        if self._command:
            self._send_command()
        if record.get("isApiErrorMessage"):
            if record.get("error") in ("rate_limit", "billing_error") or _LIMITS.search(text[:300]):
                recorder.limit(text)
            return
        if message.get("model") == "<synthetic>":
            return
        recorder.agent(text)
        for block in as_objects(message["content"]):
            if block.get("type") == "tool_use":
                call = recorder.call(block.get("id"), first_text(block, ("name",)), block.get("input"))
                if call.tool == "ExitPlanMode" and (plan := first_text(call.input, ("plan",))):
                    recorder.add(Entry(EntryKind.PLAN, plan, EntryState.OPEN))
        if text and message.get("stop_reason") == "end_turn":
            recorder.turn_ended()

    def _result(self, block: Payload, data: object) -> None:
        recorder, name = self._recorder, block.get("tool_use_id")
        call = recorder.pending(name)
        output, details = as_text(block.get("content")), data if isinstance(data, dict) else {}
        if call is None or block.get("is_error"):
            if call and call.command and (code := re.match(r"(?:Error: )?Exit code (-?\d{1,10})\s*", output)):
                recorder.result(name, CommandResult(int(code[1]), output[code.end() :]))
            elif (refusal := _REFUSAL.fullmatch(output)) or output.startswith(_BY_THE_USER):
                recorder.refused(name, refusal[1] if refusal and not refusal[1].startswith(_CLARIFYING) else "")
            else:
                recorder.failed(name, output)
            return
        job, task = first_text(details, ("backgroundTaskId",)), as_object(details.get("task"))
        if call.tool == "TaskOutput":
            printed, code_of_task = first_text(task, ("output",)), as_int(task.get("exitCode"))
            recorder.job_reported(CommandResult(code_of_task, printed, first_text(call.input, ("task_id",))))
        if call.starts_subagent:
            figures = recorder.host.subagent_run(details)
            report = as_text(details.get("content")) or ("" if figures is None else output)
            recorder.result(name, CommandResult(0, report, str(name) if figures is None else ""), figures)
        else:
            is_unfinished = job or details.get("interrupted")
            recorder.result(name, CommandResult(None if is_unfinished else 0, "" if job else output, job), data)
