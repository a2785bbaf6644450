"""Copilot CLI, and Copilot in VS Code. It also runs the hooks in Claude Code's settings."""

import os
import re
from collections.abc import Callable
from contextlib import closing

from ...conversations.entries import Entry, EntryKind, EntryState
from .. import hook_commands
from ..base import POWERSHELL, CommandResult, Comments, EventKind, HookRunner, Host, HostFiles, Launcher, McpFile, Todos
from ..claude import Claude
from ..payload import Payload, as_object, first_text, first_value, transcript_backwards
from ..tool_call import ToolCall

_EVENTS = (
    "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PreCompact", "Stop",
    "SessionEnd", "SubagentStart",
)  # fmt: skip
_TABLES = """
create table todos (id text primary key, title text, description, status default 'pending', created_at, updated_at);
create table todo_deps (todo_id, depends_on);
"""
_MOST_SQL_STEPS = 1_000_000
_PLAN_FEEDBACK = r"(?s)Plan not approved\. User feedback:\s(.+?)(?:\sPlease update the plan based on this feedback.*)?"

VS_CODE = Launcher("Copilot Chat in VS Code", ("code",), "put VS Code's `code` on PATH", ("chat", "-m", "agent"))


class Copilot(Host):
    name, title = "copilot", "Copilot"
    markers = (
        ".github/copilot-instructions.md", ".github/hooks", ".github/instructions", ".github/prompts",
        ".github/mcp.json", ".vscode/mcp.json",
    )  # fmt: skip
    in_project = HostFiles(
        ".github/hooks/checkpoint.json",
        (McpFile(".vscode/mcp.json", "servers", comments=Comments.WITH_TRAILING_COMMAS), McpFile(".github/mcp.json")),
        ((".github/skills/checkpoint/SKILL.md", "skill.md"),),
    )
    for_user = HostFiles(
        ".copilot/hooks/checkpoint.json",
        (McpFile(".copilot/mcp-config.json"),),
        ((".copilot/skills/checkpoint/SKILL.md", "skill.md"),),
    )
    home, home_variable = ".copilot", "COPILOT_HOME"
    hooks_version = 1
    plugins_file = ".copilot/settings.json"

    launcher = Launcher("Copilot CLI", ("copilot",), "npm install -g @github/copilot", ("-i",), ("--resume={}",))
    newest_tested = 1
    conversation_variable = "COPILOT_AGENT_SESSION_ID"
    starts_after_compaction = False
    ends_with_reply = True  # VS Code's local harness has no SessionEnd
    mcp_client = "copilot-cli"

    own_events = (("subagentstart", EventKind.SUBAGENT_START),)
    event_keys = (*Host.event_keys, "hookEventName")
    conversation_keys = (*Host.conversation_keys, "sessionId")
    tool_keys = (*Host.tool_keys, "toolName")
    input_keys = (*Host.input_keys, "toolArgs")
    result_keys = (*Host.result_keys, "tool_result")
    output_keys = (*Host.output_keys, "text_result_for_llm")
    shell_tools = (*Host.shell_tools, "run_in_terminal")
    read_tools = ("view", "copilot_readfile")
    todo_tools = (*Host.todo_tools, "manage_todo_list")
    subagent_tools = (*Host.subagent_tools, "runsubagent")
    path_keys = (*Host.path_keys, "filePath")
    edit_list_keys = (*Host.edit_list_keys, "replacements")
    old_text_keys = (*Host.old_text_keys, "oldString", "old_str")
    new_text_keys = (*Host.new_text_keys, "newString", "new_str", "code")

    def hook_entries(self, line: str) -> Payload:
        """Return entries with `command` for VS Code's local harness, and a line for each shell for the others."""
        handler = {
            "type": "command",
            "command": hook_commands.in_any_shell(line),
            "bash": hook_commands.in_posix_shell(line),
            "powershell": hook_commands.in_powershell(line),
            "timeout": hook_commands.TIMEOUT,
        }
        return dict.fromkeys(_EVENTS, handler)

    def hook_runners(self) -> list[HookRunner]:
        own = HookRunner(POWERSHELL, "powershell") if os.name == "nt" else HookRunner(("bash",), "bash")
        return [
            own._replace(place="Copilot CLI"),
            HookRunner(POWERSHELL if os.name == "nt" else ("sh",), place="VS Code"),
        ]

    def has_sent(self, payload: Payload, configured: Host) -> bool:
        return isinstance(configured, Claude) and "timestamp" in payload

    def conversation(self, payload: Payload) -> str:
        """Return the conversation's id. Copilot CLI gives a subagent an id of its own, beside its parent's."""
        return first_text(payload, ("parent_agent_id",)) or super().conversation(payload)

    def message(self, payload: Payload) -> str:
        """Return the agent's last message, from the log if the payload lacks it."""
        entries = transcript_backwards(payload, '"assistant.message"')
        last = next((entry for entry in entries if entry.get("type") == "assistant.message"), {})
        return super().message(payload) or first_text(as_object(last.get("data")), ("content",))

    def decisions(self, call: ToolCall, result: object) -> list[Entry]:
        """Return an answer, or a verdict on a plan. What Copilot answers for an absent user is worded otherwise."""
        text = result if isinstance(result, str) else first_text(as_object(result), self.output_keys)
        if call.tool == "exit_plan_mode":
            if text.startswith("Plan approved"):
                return [Entry(EntryKind.PLAN, first_text(call.input, ("summary",)), EntryState.STARTED)]
            feedback = re.fullmatch(_PLAN_FEEDBACK, text)
            return [Entry(EntryKind.ANSWER, feedback[1].strip())] if feedback else []
        answer = re.fullmatch(r"(?s)User (?:responded|selected):\s(.+)", text) if call.tool == "ask_user" else None
        question = first_text(call.input, ("question", "message"))
        return [Entry(EntryKind.ANSWER, answer[1], detail=question)] if answer else []

    def todos(self, call: ToolCall, result: object, known: Callable[[], Todos]) -> Todos | None:
        query = first_text(call.input, ("query",))
        if call.tool == "sql" and re.search(r"(?i)\b(?:into|update|delete\s+from)\W+todos\b", query):
            return _after_query(known(), query)
        if call.tool == "update_todo":
            boxes = re.findall(r"(?m)^[ \t]*[-*] \[([ xX])\] +(\S.*)", first_text(call.input, ("todos",)))
            states = {" ": "pending"}
            return Todos([(str(at), text.strip(), states.get(box, "done")) for at, (box, text) in enumerate(boxes)])
        return super().todos(call, result, known)

    def command_result(self, payload: Payload) -> CommandResult:
        return result_in(self.output(payload)) or super().command_result(payload)

    def finished_job(self, payload: Payload) -> CommandResult | None:
        if self.tool(payload) not in ("read_bash", "read_powershell"):
            return None
        result, job = self.command_result(payload), as_object(first_value(payload, self.input_keys)).get("shellId")
        return None if result.code is None else result._replace(job=str(job))

    def reply(self, event_name: str, text: str) -> Payload | None:
        """Return the answer in two forms, since each harness reads one of them."""
        nested = super().reply(event_name, text)
        return nested and {"additionalContext": text, **nested}


def result_in(output: str) -> CommandResult | None:
    """Return how a command ended, or that it goes on, from the last line that Copilot adds to its output."""
    before, _, last = output.rstrip().rpartition("\n")
    if code := re.fullmatch(r"<.*exit code (-?\d{1,10})>|Command exited with code (-?\d{1,10})", last):
        return CommandResult(int(code[1] or code[2]), before)
    running = re.match(r"<(?:detached )?command .{0,60}?\b(?:shellId|sessionId|id): ([\w-]+)", last)
    return CommandResult(None, job=running[1]) if running else None


def _after_query(known: Todos, query: str) -> Todos | None:
    """Return the to-dos after a query of their table. It runs on a copy in memory, from which it can reach no file."""
    import sqlite3

    with closing(sqlite3.connect(":memory:")) as table:
        table.executescript(_TABLES)
        table.executemany("insert into todos (id, title, status) values (?, ?, ?)", known.items)
        forbidden = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_PRAGMA)
        table.set_authorizer(lambda action, *_: sqlite3.SQLITE_DENY if action in forbidden else sqlite3.SQLITE_OK)
        table.set_progress_handler(lambda: 1, _MOST_SQL_STEPS)
        try:
            table.executescript(query)
            rows = table.execute("select id, title, status from todos order by rowid").fetchall()
        except (sqlite3.Error, ValueError):
            return None
    return Todos([(str(name), str(title or ""), str(status)) for name, title, status in rows])
