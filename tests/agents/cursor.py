"""A stand-in for Cursor, which cannot be run in tests. It follows Cursor's documentation and others' reports of it.

It finds hooks where Cursor does, starts them as the editor or the command line would, and keeps what the model is sent.
"""

import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checkpoint_lsp.text import jsonc
from tests.agents.mcp_client import call_tool, listing

IMPORTED_EVENTS = {
    "SessionStart": "sessionStart",
    "UserPromptSubmit": "beforeSubmitPrompt",
    "PreToolUse": "preToolUse",
    "PostToolUse": "postToolUse",
    "PreCompact": "preCompact",
    "Stop": "stop",
    "SessionEnd": "sessionEnd",
}
"""Claude Code's other events are dropped."""
IMPORTED_TOOLS = {"Bash": "Shell", "Edit": "Write"}


class Cursor:
    """One conversation. `part` is `editor` or `command line`, and `plugins` are those that an extension registers."""

    def __init__(self, project, part="editor", shell="sh", conversation="one", plugins=()):
        self.project, self.part, self.conversation, self.plugins = project, part, conversation, plugins
        self.shell = shutil.which(shell) or pytest.skip(f"needs {shell}")
        self.own_folder = Path.home() / ".cursor"
        self.start_text = ""
        self.calls = 0

    def open(self):
        """Its text is sent with every later request. The first prompt does not wait for it."""
        self.start_text = self.fire("sessionStart", session_id=self.conversation)
        return self

    def ask(self, prompt):
        """Gives what the model is sent beside the prompt."""
        return f"{self.start_text}\n{self.fire('beforeSubmitPrompt', prompt=prompt, attachments=[])}".strip()

    def write(self, path, text):
        call = self.announce("Write", file_path=str(self.project.root / path), content=text)
        self.project.write(path, text)
        return self.fire("postToolUse", **call, tool_output=json.dumps({"success": True}))

    def delete(self, path):
        call = self.announce("Delete", file_path=str(self.project.root / path))
        (self.project.root / path).unlink()
        self.fire("postToolUse", **call, tool_output="{}")

    def run(self, command, code=0, output="", **failure):
        """Reports a command that ended so. A failure has no exit code, unless the command printed nothing."""
        call = self.announce("Shell", command=command, cwd="")
        if not (code or failure):
            return self.fire("postToolUse", **call, tool_output=json.dumps({"output": output, "exitCode": 0}))
        message = output or f"Command failed with exit code {code}"
        usual = {"error_message": message, "failure_type": "error", "is_interrupt": False}
        return self.fire("postToolUseFailure", **call, **usual | failure)

    def compact(self):
        self.fire("preCompact", trigger="auto")

    def reply(self, text):
        self.fire("afterAgentResponse", text=text)
        self.fire("stop", status="completed", loop_count=0)

    def call(self, tool, **arguments):
        """The editor starts a server at home, and lists bare paths. The command line expands no variable."""
        entry, root = self.servers()["checkpoint"], self.project.root
        announced = self.announce(f"MCP:{tool}", **arguments)
        command = [shutil.which(entry["command"]), *entry["args"]]
        if self.part == "editor":
            if (root / ".cursor/mcp.json").exists():
                command = [word.replace("${workspaceFolder}", str(root)) for word in command]
            result = call_tool(command, Path.home(), tool, arguments, roots=listing(root), name="cursor-vscode")
        else:
            result = call_tool(command, root, tool, arguments, name="Cursor")
        self.fire("postToolUse", **announced, tool_output=json.dumps(result))
        return result

    def announce(self, tool, **arguments):
        self.calls += 1
        call = {
            "tool_name": tool,
            "tool_input": arguments,
            "tool_use_id": f"{self.conversation}-{self.calls}",
            "cwd": "",
        }
        self.fire("preToolUse", **call)
        return call

    def servers(self):
        files = [folder / manifest_of(folder).get("mcpServers", "mcp.json") for folder in self.plugin_folders()]
        files += [self.own_folder / "mcp.json", self.project.root / ".cursor/mcp.json"]
        return {name: entry for file in files for name, entry in read(file).get("mcpServers", {}).items()}

    def plugin_folders(self):
        return [each for source in (self.own_folder / "plugins/local", *self.plugins) for each in source.glob("*")]

    def hooks(self, event):
        """Yields each entry with the folder that it runs in."""
        root = self.project.root
        own = [(root / ".cursor/hooks.json", root), (self.own_folder / "hooks.json", self.own_folder)]
        own += [(each / manifest_of(each).get("hooks", "hooks/hooks.json"), each) for each in self.plugin_folders()]
        for file, folder in own:
            assert read(file).get("version") == (1 if file.exists() else None)
            yield from ((entry, folder) for entry in read(file).get("hooks", {}).get(event, []))
        for base, name in ((root, "settings.json"), (root, "settings.local.json"), (Path.home(), "settings.json")):
            for theirs, groups in read(base / ".claude" / name).get("hooks", {}).items():
                for group in groups if IMPORTED_EVENTS.get(theirs) == event else ():
                    matcher = "|".join(map(imported_tool, group.get("matcher", "").split("|")))
                    yield from ((entry | {"matcher": matcher}, base) for entry in group["hooks"])

    def fire(self, event, **fields):
        """Runs the hooks that match, all at once, and gives their text for the model."""
        common = {"conversation_id": self.conversation, "cursor_version": "3.20.17", "transcript_path": None}
        payload = {**common, "hook_event_name": event, "workspace_roots": [str(self.project.root)], **fields}
        matching = [
            each for each in self.hooks(event) if re.search(each[0].get("matcher", ""), fields.get("tool_name", ""))
        ]
        with ThreadPoolExecutor() as pool:
            answers = list(
                pool.map(lambda each: self.start(each[0]["command"], each[1], json.dumps(payload)), matching)
            )
        assert all(answer.get("continue", True) and "permission" not in answer for answer in answers)
        return "".join(answer.get("additional_context", "") for answer in answers)

    def start(self, line, folder, payload):
        sent = ""
        if Path(self.shell).stem != "pwsh":
            line, sent = (line, payload) if self.part == "editor" else (f"{line} <<'END'\n{payload}\nEND", "")
        elif self.part == "editor":
            file = Path.home() / f"payload-{os.urandom(4).hex()}.json"
            file.write_text(payload, "utf-8-sig")
            line = f"Get-Content -LiteralPath '{file}' -Raw | & {{ $input | {line} }}"
        else:
            line = f"@'\n{payload}\n'@ | & {line}"
        root = str(self.project.root)
        variables = os.environ | {"CURSOR_PROJECT_DIR": root, "CLAUDE_PROJECT_DIR": root, "CURSOR_VERSION": "3.20.17"}
        options = {"input": sent, "cwd": folder, "env": variables, "capture_output": True, "encoding": "utf-8"}
        done = subprocess.run([self.shell, "-c", line], check=True, **options)
        assert "Unknown command" not in done.stderr  # for which fish would search the system's packages
        assert Path(self.shell).stem == "fish" or not done.stderr, done.stderr
        return json.loads(done.stdout)


def imported_tool(name):
    _, *rest = name.split("__", 2)
    return f"MCP:{rest[1]}" if name.startswith("mcp__") and len(rest) == 2 else IMPORTED_TOOLS.get(name, name)


def manifest_of(plugin):
    return read(plugin / ".cursor-plugin/plugin.json")


def read(file):
    return jsonc.loads(file.read_text("utf-8")) if file.exists() else {}
