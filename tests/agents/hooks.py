"""Firing the hooks that `init` wrote, as each host does."""

import contextlib
import json
import math
import re
import shutil
import subprocess

from checkpoint_lsp.actions.save.work_state import set_opted_in
from checkpoint_lsp.agents.hooks.dispatch import respond
from checkpoint_lsp.agents.hooks.events import HookEvent
from checkpoint_lsp.agents.hooks.work import work_for
from checkpoint_lsp.agents.setup.init import apply, plan
from checkpoint_lsp.agents.setup.scopes import Scope
from checkpoint_lsp.hosts import HOSTS, caller
from checkpoint_lsp.store.user import Capture, choose_capture
from tests.project import COMMAND, need_sh

FILES = {
    "claude": ".claude/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/checkpoint.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}
CURSOR_EVENTS = {"UserPromptSubmit": "beforeSubmitPrompt"}
SILENCE = ({}, {"continue": True})


class Host:
    """With payloads as the host's documentation gives them. test_recorded.py has those that were seen."""

    uses_shell = False
    """Whether a hook's line runs in a shell. That takes ten times as long as answering in this process."""

    def __init__(self, name, project):
        """What `init` does, without the seconds that its smoke test takes."""
        self.name, self.project = name, project
        list(apply(plan(Scope(project.root, is_users=False), [HOSTS[name]], "checkpoint"), dry_run=False))
        set_opted_in(project.workspace, True)
        choose_capture(Capture.WORDS)

    def send(self, payload):
        """Gives the text for the model."""
        event = payload["hook_event_name"]
        line = f"checkpoint hook --host {self.name}"
        if self.name in FILES:
            (entry,) = json.loads(self.project.read(FILES[self.name]))["hooks"][event]
            assert re.search(entry.get("matcher", ""), payload.get("tool_name", ""))
            line = entry.get("hooks", [entry])[0]["command"]
        answer = self._answer_in_shell(line, payload) if self.uses_shell else self._answer_here(payload)
        if answer in SILENCE:
            return ""
        text = answer.get("additional_context") or answer["hookSpecificOutput"]["additionalContext"]
        nested = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
        shapes = {"cursor": {"additional_context": text}, "copilot": nested | {"additionalContext": text}}
        assert answer == shapes.get(self.name, nested)
        return text

    def _answer_in_shell(self, line, payload):
        sent = json.dumps(payload, ensure_ascii=False).encode("utf-8-sig")
        command = ["sh", "-c", line] if shutil.which("sh") else [COMMAND, "hook", "--host", self.name]
        done = subprocess.run(command, input=sent, capture_output=True, cwd=self.project.root, check=True)
        assert done.stderr == b"", done.stderr
        assert done.stdout or self.name != "cursor"
        return json.loads(done.stdout.decode("ascii") or "{}")

    def _answer_here(self, payload):
        configured, payload = HOSTS[self.name], json.loads(json.dumps(payload))
        with contextlib.chdir(self.project.root):
            event = HookEvent(caller(configured, payload), payload)
            work = work_for(event)
            text = respond(event, configured, None, math.inf, lambda _: None, work) if any(work) else ""
        return event.host.reply(event.name, text) or {}

    def fire(self, event, conversation="one", **fields):
        common = {"session_id": conversation, "cwd": str(self.project.root / "src")}
        if self.name == "cursor":
            event = CURSOR_EVENTS.get(event, event[0].lower() + event[1:])
            common = {
                "conversation_id": conversation,
                "cursor_version": "3",
                "workspace_roots": [str(self.project.root)],
                "user_email": "a@example.com",
            }
        if self.name == "copilot":
            common["timestamp"], event = "2026-03-01T00:00:00Z", event.replace("SessionEnd", "Stop")
        return self.send({"hook_event_name": event, **common, **fields})

    def shell(self, event, command, conversation="one", **fields):
        tool = {"cursor": "Shell", "copilot": "run_in_terminal"}.get(self.name, "Bash")
        return self.fire(event, conversation, tool_name=tool, tool_input={"command": command}, **fields)

    def execute(self, command, conversation="one"):
        """Really runs it, in `src`."""
        need_sh()
        self.shell("PreToolUse", command, conversation)
        done = subprocess.run(["sh", "-c", command], cwd=self.project.root / "src", capture_output=True, check=True)
        return self.shell("PostToolUse", command, conversation, tool_response={"stdout": done.stdout.decode()})

    def write(self, path, text, conversation="one"):
        file = str(self.project.root / path)
        patch = f"*** Begin Patch\n*** Add File: {file}\n" + "".join(f"+{line}\n" for line in text.splitlines())
        calls = {"codex": ("apply_patch", {"command": patch}), "copilot": ("create_file", {"filePath": file})}
        tool, arguments = calls.get(self.name, ("Write", {"file_path": file}))
        assert self.fire("PreToolUse", conversation, tool_name=tool, tool_input=arguments) == ""
        self.project.write(path, text)
        return self.fire("PostToolUse", conversation, tool_name=tool, tool_input=arguments)

    def ask(self, prompt, conversation="one"):
        return self.fire("UserPromptSubmit", conversation, prompt=prompt)

    def plan(self, conversation="one", **states):
        """`plan(Round="pending")`, in Claude Code."""
        todos = [{"content": text.replace("_", " "), "status": state} for text, state in states.items()]
        self.fire("PostToolUse", conversation, tool_name="TodoWrite", tool_input={"todos": todos})

    def run_test(self, command, code, conversation="one"):
        """In Claude Code."""
        if code:
            return self.shell("PostToolUseFailure", command, conversation, error=f"Exit code {code}")
        return self.shell("PostToolUse", command, conversation, tool_response={"stdout": ""})

    def start(self, conversation="next", source="startup"):
        return self.fire("SessionStart", conversation, source=source)
