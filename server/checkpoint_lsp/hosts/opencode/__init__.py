"""OpenCode. It has no hooks, so a script (`agents/setup/opencode.js`) passes its events on, and adds the MCP server."""

import os
import re

from ...conversations.entries import Entry, EntryKind
from ..base import CommandResult, Host, HostFiles, Launcher
from ..payload import Payload, as_object, as_objects, first_text
from ..tool_call import ToolCall

_BE_ONLINE = "With any plugin, OpenCode 1 fetches a package of its own at its next start. Offline, that takes a minute."
_OWN_TOOLS = ("apply_patch", "plan_enter", "plan_exit")
"""Any other tool with an underscore is taken for an MCP server's, which is named SERVER_TOOL."""


class OpenCode(Host):
    name, title = "opencode", "OpenCode"
    markers = (".opencode", "opencode.json", "opencode.jsonc")
    in_project = HostFiles(
        ".opencode/plugins/checkpoint.js",
        texts=((".opencode/skills/checkpoint/SKILL.md", "skill.md"),),
        afterwards=_BE_ONLINE,
    )
    for_user = HostFiles(
        ".config/opencode/plugins/checkpoint.js",
        texts=((".config/opencode/skills/checkpoint/SKILL.md", "skill.md"),),
        afterwards=_BE_ONLINE,
    )
    home = ".config/opencode"
    script = "opencode.js"

    launcher = Launcher(title, ("opencode",), "npm install -g opencode-ai", ("--prompt",), ("--session", "{}"))
    conversation_variable = "OPENCODE_SESSION_ID"
    newest_tested = 2
    ends_with_reply = True
    mcp_client = "opencode"

    subagent_tools = ("task", "subagent")
    path_keys = ("filePath", "path", "file_path")
    old_text_keys = ("oldString",)
    new_text_keys = ("newString",)

    def user_file(self, path: str) -> str:
        settings = os.environ.get("XDG_CONFIG_HOME")
        return os.path.join(settings, path.removeprefix(".config/")) if settings else super().user_file(path)

    def loads_script(self, text: str, major_version: int) -> bool:
        return major_version < 2 or "\nexport default " in text

    def project(self) -> None:
        """Return None: its working folder never changes."""

    def tool(self, payload: Payload) -> str:
        return tool_name(super().tool(payload))

    def request(self, prompt: str) -> str:
        return super().request(_unquoted(_without_files(prompt)))

    def decisions(self, call: ToolCall, result: object) -> list[Entry]:
        answers = as_object(result).get("answers") if call.tool == "question" else None
        if not isinstance(answers, list):
            return []
        return [
            Entry(EntryKind.ANSWER, ", ".join(map(str, chosen)), detail=first_text(question, ("question",)))
            for question, chosen in zip(as_objects(call.input.get("questions")), answers, strict=False)
            if isinstance(chosen, list) and chosen
        ]

    def command_result(self, payload: Payload) -> CommandResult:
        response = as_object(payload.get("tool_response"))
        code = response.get("exit")
        return CommandResult(
            code if isinstance(code, int) else None, self.output(payload), first_text(response, ("job",))
        )

    def finished_job(self, payload: Payload) -> CommandResult | None:
        """Return the result in 2.x's notice of a background command, which the script sends as that of a tool `job`."""
        result = self.command_result(payload) if self.tool(payload) == "job" else None
        return (
            result._replace(output=without_element(result.output, "shell"))
            if result and result.code is not None
            else None
        )


def tool_name(name: str) -> str:
    """Return a tool's name, with the prefix that other hosts give it if it is an MCP server's."""
    return f"mcp_{name}" if "_" in name and name not in _OWN_TOOLS else name


def without_element(text: str, name: str) -> str:
    """Return the output of a command or a subagent, without the element that 2.x puts round it."""
    if not text.startswith(f"<{name} "):
        return text
    return text.partition('">\n')[2].removesuffix(f"\n</{name}>")


def _without_files(prompt: str) -> str:
    """Remove the text of the files that 2.x puts after a prompt, for `opencode run --file`."""
    first = re.search(r'(?:\A|\n\n)<file name="[^\n]{1,500}">\n', prompt) if prompt.endswith("\n</file>") else None
    return prompt[: first.start()] if first else prompt


def _unquoted(prompt: str) -> str:
    """Remove the quotes that `opencode run` puts round a prompt with a space. What was piped in follows them."""
    closing = re.compile(r'(?<!\\)"|"\Z').search(prompt, 1) if prompt.startswith('"') else None
    if not closing:
        return prompt
    quoted, piped = prompt[1 : closing.start()], prompt[closing.end() :]
    return quoted.replace('\\"', '"') + piped if " " in quoted and piped[:1] in ("", "\n") else prompt
