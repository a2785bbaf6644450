"""Gemini CLI."""

import os
import re

from ...conversations.entries import Entry, EntryKind, EntryState
from .. import hook_commands
from ..base import CommandResult, Comments, EventKind, Host, HostFiles, Launcher, McpFile
from ..payload import Payload, as_object, as_objects, first_text
from ..tool_call import EDITING_WORDS, ToolCall

_TOOLS = f"run_shell_command|write_file|replace|invoke_agent|mcp_.*({'|'.join(EDITING_WORDS)}).*"
_MATCHERS = {
    "SessionStart": None,
    "BeforeAgent": None,
    "BeforeTool": f"^({_TOOLS}|.*checkpoint_(save|note|settle))$",
    "AfterTool": f"^({_TOOLS}|write_todos|ask_user|exit_plan_mode|.*checkpoint_(save|restore))$",
    "AfterAgent": None,
    "PreCompress": "manual",
    "SessionEnd": None,
}
_HOSTS_PROMPTS = (
    "System: ", "[System: ", "This is the Gemini CLI. We are setting up", "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context", "I ran the following shell command:",
    "User has manually exited Plan Mode.", "Background execution update:", "[Background command completed",
)  # fmt: skip
"""How the prompts start that Gemini CLI writes itself, and that have no tag."""
_NUDGE = "Please continue."
_ATTACHED_FILES = "--- Content from referenced files ---"
STEERING = ("User steering update:", "User hints:")
"""How the text starts that is put round what the user types during a turn."""


class Gemini(Host):
    name, title = "gemini", "Gemini CLI"
    markers = (".gemini", "GEMINI.md")
    in_project = for_user = HostFiles(
        ".gemini/settings.json",
        (McpFile(".gemini/settings.json", comments=Comments.ALLOWED),),
        ((".gemini/skills/checkpoint/SKILL.md", "skill.md"),),
        afterwards="Gemini CLI runs hooks and MCP servers only in a folder that you trust.",
    )
    home = ".gemini"
    hooks_comments = Comments.ALLOWED

    launcher = Launcher(title, ("gemini",), "npm install -g @google/gemini-cli", ("-i",), ("--resume", "{}"))
    newest_tested = 0
    starts_after_compaction = False
    mcp_client = "gemini-cli-mcp-client"

    own_events = (
        ("beforeagent", EventKind.PROMPT),
        ("beforetool", EventKind.BEFORE_TOOL),
        ("aftertool", EventKind.AFTER_TOOL),
        ("afteragent", EventKind.REPLY),
        ("precompress", EventKind.COMPACT),
    )
    output_keys = ("llmContent",)
    message_keys = ("prompt_response",)
    shell_tools = ("run_shell_command",)
    read_tools = ("read_file",)
    todo_tools = ("write_todos",)
    subagent_tools = ("invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist")

    def user_file(self, path: str) -> str:
        return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), path)

    def reply(self, event_name: str, text: str) -> Payload | None:
        """Return no answer before a tool, since Gemini CLI would not show its text to the model."""
        return None if event_name == "BeforeTool" else super().reply(event_name, text)

    def hook_entries(self, line: str) -> Payload:
        handler = {"name": "checkpoint", "type": "command", "command": hook_commands.in_any_shell(line)}
        timed: Payload = {**handler, "timeout": hook_commands.TIMEOUT * 1000}
        return {event: hook_commands.grouped(timed, matcher) for event, matcher in _MATCHERS.items()}

    def kind_of(self, payload: Payload) -> EventKind | None:
        """Return the event's kind. An automatic compaction has none, since one is announced before every request."""
        kind = super().kind_of(payload)
        return None if kind is EventKind.COMPACT and payload.get("trigger") != "manual" else kind

    def request(self, prompt: str) -> str:
        """Return the user's own words, without the files that an `@` has attached."""
        if prompt.startswith(_HOSTS_PROMPTS) or prompt == _NUDGE:
            return ""
        if prompt.startswith(STEERING):
            prompt = prompt.partition("<user_input>")[2].rpartition("</user_input>")[0]
        return super().request(prompt.partition(_ATTACHED_FILES)[0])

    def decisions(self, call: ToolCall, result: object) -> list[Entry]:
        output = result if isinstance(result, str) else first_text(as_object(result), self.output_keys)
        if call.tool == "exit_plan_mode":
            return _plan_decision(first_text(call.input, ("plan",)), output)
        if call.tool != "ask_user":
            return []
        answers = as_object(as_object(output[output.find("{") : output.rfind("}") + 1]).get("answers"))
        return [
            Entry(EntryKind.ANSWER, answer, detail=first_text(question, ("question",)))
            for number, question in enumerate(as_objects(call.input.get("questions")))
            if (answer := first_text(answers, (str(number),)))
        ]

    def command_result(self, payload: Payload) -> CommandResult:
        return shell_result(self.output(payload))


def shell_result(text: str) -> CommandResult:
    """Return how a command ended, from what the model was told. Newer versions give no exit code if it is 0."""
    if job := re.search(r"(?m)^Command (?:moved to|is running in) background\W+PID: (\d+)", text[:200]):
        return CommandResult(None, text.partition("Initial output:\n")[2], job[1])
    before, has_ended, _ = text.rpartition("\nProcess Group PGID:")
    output = before if has_ended else text.removesuffix("\n</untrusted_context>")
    last_lines = output[-400:]
    code = re.search(r"\nExit Code: (-?\d{1,10})(?:\n(?:Signal|Background PIDs): .*)*\Z", last_lines)
    if code:
        output = output.removesuffix(code[0]).removesuffix("\nError: (none)")
    if label := re.search(r"(?m)^(?:Output|Stdout): ", output[:4000]):
        output = output[label.end() :]
    has_ended_well = has_ended and not re.search(r"(?m)^(?:Signal|Error|Background PIDs):", last_lines)
    return CommandResult(int(code[1]) if code else 0 if has_ended_well else None, output)


def _plan_decision(plan: str, output: str) -> list[Entry]:
    """Return the plan if the user approved it, or else what they said against it."""
    if output.startswith("Plan approved"):
        file = output.partition(" is stored at: ")[2].partition("\n")[0]
        return [Entry(EntryKind.PLAN, plan, EntryState.STARTED, detail=file)]
    feedback = re.match(r"(?s)Plan rejected\. User feedback: (.+)\n\nThe plan is stored at: ", output)
    return [Entry(EntryKind.ANSWER, feedback[1])] if feedback else []
