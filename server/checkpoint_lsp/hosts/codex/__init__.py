"""Codex. It refuses a reply with any key that it does not know."""

import os
import re

from ...conversations.entries import Entry, EntryKind
from .. import hook_commands
from ..base import POWERSHELL, CommandResult, HookRunner, Host, HostFiles, Launcher, McpFile
from ..claude import Claude
from ..payload import Payload, as_object, as_objects, first_text, transcript_backwards
from ..tool_call import EDITING_WORDS, ToolCall

_SHELL_AND_EDITS = f"Bash|apply_patch|mcp__.*({'|'.join(EDITING_WORDS)}).*"
_REQUEST_HEADING = "## My request for Codex:"
"""The editor and the desktop app put open and attached files before it."""
_PLAN_OPENINGS = ("PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below")
"""When the user accepts a plan, Codex may send all of it as their prompt, after a line that starts so."""
_MATCHERS = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": f"{_SHELL_AND_EDITS}|.*checkpoint_(save|note|settle)",
    "PostToolUse": f"{_SHELL_AND_EDITS}|update_plan|request_user_input|spawn_agent|checkpoint_(save|restore)",
    "Stop": None,
    "PreCompact": None,
    "SessionEnd": None,
}


class Codex(Host):
    name, title = "codex", "Codex"
    markers = (".codex",)
    in_project = for_user = HostFiles(
        ".codex/hooks.json",
        (McpFile(".codex/config.toml", "mcp_servers"),),
        ((".agents/skills/checkpoint/SKILL.md", "skill.md"),),
        afterwards="Codex skips new hooks until you approve them in /hooks.",
    )
    home, home_variable = ".codex", "CODEX_HOME"
    plugins_file = ".codex/config.toml"
    hooks_of_main_checkout = True

    launcher = Launcher(title, ("codex",), "npm install -g @openai/codex", resume=("resume", "{}"))
    newest_tested = 0
    conversation_variable = "CODEX_THREAD_ID"
    mcp_client, hides_mcp_text = "codex-mcp-client", True

    shell_tools = (*Host.shell_tools, "exec_command", "shell_command")
    todo_tools = ("update_plan",)
    subagent_tools = ("spawn_agent",)

    def hook_entries(self, line: str) -> Payload:
        handler = {
            "type": "command",
            "command": hook_commands.in_posix_shell(line),
            "commandWindows": hook_commands.in_powershell(line),
        }
        return {
            event: hook_commands.grouped(
                {**handler, "timeout": 3 if event == "SessionEnd" else hook_commands.TIMEOUT}, matcher
            )
            for event, matcher in _MATCHERS.items()
        }

    def hook_runners(self) -> list[HookRunner]:
        return [HookRunner(POWERSHELL, "commandWindows")] if os.name == "nt" else super().hook_runners()

    def has_sent(self, payload: Payload, configured: Host) -> bool:
        """Whether Codex is running the plugin's hooks, which are Claude Code's. It sets one more variable for them."""
        is_its_log = os.path.basename(first_text(payload, ("transcript_path",))).startswith("rollout-")
        is_its_plugin = "PLUGIN_ROOT" in os.environ and "CLAUDE_PROJECT_DIR" not in os.environ
        return isinstance(configured, Claude) and (is_its_log or is_its_plugin)

    def project(self) -> None:
        """Return None: its working folder never changes."""

    def request(self, prompt: str) -> str:
        """Return the user's words, followed by the files that they attached, which may hold the whole task."""
        if plan := plan_in_prompt(prompt):
            return "Implement the plan: " + plan.partition("\n")[0].lstrip("# ").strip()
        context, found, words = prompt.partition(_REQUEST_HEADING)
        if not found:
            return super().request(prompt)
        attached = context.partition("# Files mentioned by the user:")[2].partition("\n# ")[0].splitlines()
        files = [f"[attached: {line.removeprefix('## ')}]" for line in attached if line.startswith("## ")]
        return "\n".join([super().request(words), *files]).strip()

    def attached_files(self, words: str) -> list[str]:
        return [*super().attached_files(words), *re.findall(r"(?m)^\[attached: .*: (.+)\]$", words)]

    def decisions(self, call: ToolCall, result: object) -> list[Entry]:
        answers = as_object(as_object(result).get("answers")) if call.tool == "request_user_input" else {}
        entries = []
        for question in as_objects(call.input.get("questions")):
            chosen = as_object(answers.get(first_text(question, ("id",)))).get("answers")
            if isinstance(chosen, list) and chosen:
                asked = first_text(question, ("question",))
                entries.append(Entry(EntryKind.ANSWER, "\n".join(map(str, chosen)), detail=asked))
        return entries

    def message(self, payload: Payload) -> str:
        return without_markup(super().message(payload))

    def command_result(self, payload: Payload) -> CommandResult:
        """Return how a command ended. The exit code is in its log, and not in the payload."""
        call = first_text(payload, ("tool_use_id",))
        for entry in transcript_backwards(payload, call) if call else ():
            item = as_object(as_object(entry.get("payload")).get("item"))
            if item.get("id") == call and isinstance(code := item.get("exit_code"), int):
                return CommandResult(code, self.output(payload))
        return super().command_result(payload)


def plan_in_prompt(prompt: str) -> str:
    """Return the agent's plan, if the prompt is Codex's own order to carry it out."""
    return prompt.partition("\n")[2].strip() if prompt.startswith(_PLAN_OPENINGS) else ""


def without_markup(reply: str) -> str:
    """Return a reply without the citations and the `::directive{}` lines that it ends with, which are for the app."""
    before, found, after = reply.rpartition("<oai-mem-citation>")
    if found and "</oai-mem-citation>" in after:
        reply = before + after.partition("</oai-mem-citation>")[2]
    lines = reply.split("\n")
    while lines and re.fullmatch(r"(?:::[\w-]+\{.*\})?", lines[-1].strip()):
        lines.pop()
    return "\n".join(lines)
