"""OpenCode. It has no hooks, so a script (`agents/setup/opencode.js`) passes its events on, and adds the MCP server."""

import os

from ..base import CommandResult, Host, HostFiles, Launcher
from ..payload import Payload, as_object

_BE_ONLINE = "With any plugin, OpenCode fetches a package of its own at its next start. Offline, it waits for a minute."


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
    ends_with_reply = True
    mcp_client = "opencode"

    path_keys = ("filePath",)
    old_text_keys = ("oldString",)
    new_text_keys = ("newString",)

    def user_file(self, path: str) -> str:
        settings = os.environ.get("XDG_CONFIG_HOME")
        return os.path.join(settings, path.removeprefix(".config/")) if settings else super().user_file(path)

    def project(self) -> None:
        """Return None: its working folder never changes."""

    def command_result(self, payload: Payload) -> CommandResult:
        code = as_object(payload.get("tool_response")).get("exit")
        return CommandResult(code if isinstance(code, int) else None, self.output(payload))
