"""Claude Code."""

import os
import re
from collections.abc import Callable

from ...conversations.entries import Entry, EntryKind, EntryState
from .. import hook_commands
from ..base import POWERSHELL, CommandResult, EventKind, HookRunner, Host, HostFiles, Launcher, McpFile, Todos
from ..payload import Payload, as_object, first_text, transcript_backwards
from ..tool_call import EDITING_WORDS, ToolCall

_PLANNING = ("TodoWrite", "TaskCreate", "TaskUpdate", "AskUserQuestion", "ExitPlanMode", "Task", "Agent")


def _matcher(tools: tuple[str, ...], our_tools: tuple[str, ...]) -> str:
    """Return the pattern for the shell, edits and these tools, in a form that Cursor can import.

    Cursor splits it at `|` and translates whole names. So it has no inner group, and its brackets touch only tools
    that Cursor lacks. `Delete` is Cursor's alone.
    """
    of_servers = [*(f".*{word}.*" for word in EDITING_WORDS), *(f"checkpoint_{tool}" for tool in our_tools)]
    names = ["Bash", "Write", "Edit", "MultiEdit", "Delete", *tools, *(f"mcp__.*__{tool}" for tool in of_servers)]
    return f"^(PowerShell|{'|'.join(names)}|NotebookEdit)$"


_MATCHERS = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": _matcher((), ("save", "note", "settle")),
    "PostToolUse": _matcher(_PLANNING, ("save", "restore")),
    "PostToolUseFailure": "Bash|PowerShell",
    "Stop": None,
    "PreCompact": None,
    "PostCompact": None,
    "SessionEnd": None,
}
_SKILL = ((".claude/skills/checkpoint/SKILL.md", "skill.md"),)
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_NOTICE = "<task-notification>"
"""The end of a background command comes as a prompt."""
_HOSTS_PROMPTS = ("Stop hook feedback:", "Another Claude session sent", "Base directory for this skill:")
"""How the prompts start that Claude Code writes itself, and that have no tag."""


class Claude(Host):
    name, title = "claude", "Claude Code"
    markers = (".claude", "CLAUDE.md")
    in_project = HostFiles(
        ".claude/settings.json",
        (McpFile(".mcp.json"),),
        _SKILL,
        ".claude/settings.local.json",
        "Claude Code asks you to approve the MCP server at its next start.",
    )
    for_user = HostFiles(".claude/settings.json", (McpFile(".claude.json"),), _SKILL)
    home, home_variable = ".claude", "CLAUDE_CONFIG_DIR"
    plugins_file = ".claude/settings.json"
    local_hooks_of_main_checkout = in_project.local_hooks
    skips_git_hooks = True

    launcher = Launcher(title, ("claude",), "npm install -g @anthropic-ai/claude-code", resume=("--resume", "{}"))
    newest_tested = 2
    conversation_variable = "CLAUDE_CODE_SESSION_ID"
    mcp_client, hides_mcp_text = "claude-code", True

    def user_file(self, path: str) -> str:
        is_moved_too = path == ".claude.json" and os.environ.get(self.home_variable)
        return super().user_file(f"{self.home}/{path}" if is_moved_too else path)

    def hook_entries(self, line: str) -> Payload:
        """Return entries that also work in Cursor and Copilot, which run them too."""
        entries: Payload = {}
        for event, matcher in _MATCHERS.items():
            guarded = hook_commands.for_cursor_too(line, before_tool=event == "PreToolUse")
            timeout = 3 if event == "SessionEnd" else hook_commands.TIMEOUT
            entries[event] = hook_commands.grouped({"type": "command", "command": guarded, "timeout": timeout}, matcher)
        return entries

    def hook_runners(self) -> list[HookRunner]:
        """Return sh, which on Windows is Git's, and else PowerShell."""
        return [HookRunner(("sh", *POWERSHELL))]

    def context_percent(self, payload: Payload) -> float:
        """Return the stated share, or count it from the transcript. The window's size is never guessed."""
        window = as_object(payload.get("context_window"))
        stated, size = window.get("used_percentage"), window.get("context_window_size")
        if isinstance(stated, int | float):
            return stated
        if not isinstance(size, int) or size <= 0 or self.is_subagents(payload):
            return 0
        return 100 * _tokens_used(payload) / size

    def request(self, prompt: str) -> str:
        return "" if prompt.startswith((_NOTICE, *_HOSTS_PROMPTS)) else super().request(prompt)

    def decisions(self, call: ToolCall, result: object) -> list[Entry]:
        if call.tool == "ExitPlanMode":
            given = call.input | as_object(result)
            plan, file = first_text(given, ("plan",)), first_text(given, ("filePath", "planFilePath"))
            return [Entry(EntryKind.PLAN, plan, EntryState.STARTED, detail=file)] if plan or file else []
        if call.tool != "AskUserQuestion":
            return []
        answers, remarks = (as_object(as_object(result).get(key)) for key in ("answers", "annotations"))
        notes = {question: first_text(as_object(remarks.get(question)), ("notes",)) for question in answers}
        return [
            Entry(EntryKind.ANSWER, "\n".join(dict.fromkeys([str(answer), notes[question]])).strip(), detail=question)
            for question, answer in answers.items()
        ]

    def todos(self, call: ToolCall, result: object, known: Callable[[], Todos]) -> Todos | None:
        if call.tool not in ("TaskCreate", "TaskUpdate"):
            return super().todos(call, result, known)
        arguments, created = call.input, as_object(result).get("task")
        subject, status = (first_text(arguments, (key,)) for key in ("subject", "status"))
        name = arguments.get("taskId") or as_object(created).get("id") or subject
        return Todos([(str(name), subject, status)], is_whole=False)

    def command_result(self, payload: Payload) -> CommandResult:
        """Return how a command ended. One that failed has an event of its own."""
        if self.kind_of(payload) is EventKind.TOOL_FAILED:
            return super().command_result(payload)
        result = as_object(payload.get("tool_response"))
        job = first_text(result, ("backgroundTaskId",))
        return CommandResult(None if job or result.get("interrupted") else 0, self.output(payload), job)

    def subagent_run(self, result: object) -> Payload | None:
        figures = as_object(result)
        return None if figures.get("isAsync") or figures.get("status", "completed") != "completed" else figures

    def finished_job(self, payload: Payload) -> CommandResult | None:
        return job_in_notice(first_text(payload, ("prompt",)))


def job_in_notice(prompt: str) -> CommandResult | None:
    """Return how a background command ended, if the prompt is the notice of that."""
    notice = prompt[:4000]
    if not notice.startswith(_NOTICE):
        return None
    job, code = re.search(r"<task-id>(\w+)<", notice), re.search(r"exit code (\d{1,10})\)?</summary>", notice)
    return CommandResult(int(code[1]), job=job[1]) if job and code else None


def _tokens_used(payload: Payload) -> int:
    """Return the last reply's input tokens. Nothing else of the transcript is read."""
    for entry in transcript_backwards(payload, '"usage"', "compact_boundary"):
        if entry.get("subtype") == "compact_boundary":
            return 0
        if entry.get("type") == "assistant" and not entry.get("isSidechain"):
            usage = as_object(as_object(entry.get("message")).get("usage"))
            return sum(count for key in _INPUT_COUNTS if isinstance(count := usage.get(key), int))
    return 0
