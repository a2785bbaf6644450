import json
import re
import subprocess
import sys
from datetime import datetime

import pytest

from tests.project import COMMAND, NEXT, NOTE, note

AUTOSAVE = "memory/checkpoints/autosave.md"
FILES = {
    "claude": ".claude/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/checkpoint.json",
    "codex": ".codex/hooks.json",
}
CURSOR_EVENTS = {"UserPromptSubmit": "beforeSubmitPrompt"}


class Host:
    """Fires the commands that `init` wrote, through a shell, with the host's payloads."""

    def __init__(self, name, project):
        self.name, self.project = name, project
        assert project.spawn("init", "--agent", name).code == 0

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
        (entry,) = json.loads(self.project.read(FILES[self.name]))["hooks"][event]
        assert re.search(entry.get("matcher", ""), fields.get("tool_name", ""))
        payload = json.dumps({"hook_event_name": event, **common, **fields}, ensure_ascii=False).encode("utf-8-sig")
        done = subprocess.run(
            entry.get("hooks", [entry])[0]["command"],
            shell=True,
            input=payload,
            capture_output=True,
            cwd=self.project.root,
            check=True,
        )
        assert done.stderr == b""
        if not done.stdout:
            return ""
        answer = json.loads(done.stdout.decode("ascii"))
        text = answer.get("additional_context") or answer["hookSpecificOutput"]["additionalContext"]
        nested = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
        assert answer == {"cursor": {"additional_context": text}, "copilot": nested | {"additionalContext": text}}.get(
            self.name, nested
        )
        return text

    def shell(self, event, command, conversation="one", **fields):
        tool = {"cursor": "Shell", "copilot": "run_in_terminal"}.get(self.name, "Bash")
        return self.fire(event, conversation, tool_name=tool, tool_input={"command": command}, **fields)

    def write(self, path, text, conversation="one"):
        file = str(self.project.root / path)
        patch = f"*** Begin Patch\n*** Add File: {file}\n" + "".join(f"+{line}\n" for line in text.splitlines())
        calls = {"codex": ("apply_patch", {"command": patch}), "copilot": ("create_file", {"filePath": file})}
        tool, arguments = calls.get(self.name, ("Write", {"file_path": file}))
        assert self.fire("PreToolUse", conversation, tool_name=tool, tool_input=arguments) == ""
        self.project.write(path, text)
        return self.fire("PostToolUse", conversation, tool_name=tool, tool_input=arguments)


@pytest.fixture(params=FILES)
def host(request, repo):
    return Host(request.param, repo)


@pytest.fixture
def claude(repo):
    return Host("claude", repo)


def today(progress="Refunds round per line item", next_action=NEXT):
    return note(progress, next_action, created=datetime.now().isoformat())


def test_the_start_briefs_every_time_and_is_silent_without_a_checkpoint(host):
    assert host.fire("SessionStart", source="startup") == ""
    host.project.save(progress="Emoji 😀 survive")
    first = host.fire("SessionStart", source="startup")
    assert (NEXT in first, "😀" in first) == (True, True)
    *same, closing = host.fire("SessionStart", source="compact").splitlines()
    assert same == first.splitlines()[:-1]
    assert ("go-ahead" in first, "go-ahead" in closing, "Carry on" in closing) == (True, False, True)


def test_a_written_checkpoint_gets_its_findings_and_baselines(host):
    assert host.write("README.md", "src/gone.py") == ""
    assert "missing-next-action" in host.write(NOTE, today(next_action="TBD"))
    assert host.write(NOTE, today("Rounding is in `src/billing.py`")) == ""
    assert host.project.checked()["freshness"] == "verified"
    host.project.write("src/billing.py", "changed")
    assert "stale-file" in host.write(NOTE, today("Rounding is now in `src/billing.py`"))


def test_autosave_triggers(host):
    failure = (
        ("PostToolUse", {"tool_response": "Exit code: 1\n2 failed"})
        if host.name == "codex"
        else ("PostToolUseFailure", {"error": "Exit code 1"})
    )
    steps = [
        (None, lambda: host.fire("UserPromptSubmit", prompt="make the goodnight banner blue")),
        (None, lambda: host.shell("PreToolUse", "ls")),
        (None, lambda: host.shell("PostToolUse", "pytest", tool_response="3 passed, 0 failed")),
        ("before_compaction", lambda: host.fire("PreCompact", trigger="auto")),
        ("closing_phrase", lambda: host.fire("UserPromptSubmit", prompt="private words，晚安")),
        ("before_risky_change", lambda: host.shell("PreToolUse", "git reset --hard")),
        ("long_command", lambda: host.shell("PreToolUse", "docker build .")),
        ("on_test_failure", lambda: host.shell(failure[0], "pytest -k refund", **failure[1])),
        ("session_end", lambda: host.fire("SessionEnd") + host.fire("SessionEnd")),
    ]
    for size, (_, fire) in enumerate(steps):
        host.project.write("src/orders.py", "x" * size)
        assert fire() == ""
    log = host.project.read("memory/checkpoints/autosave-log.md")
    assert re.findall(r": (\w+),", log) == [reason for reason, _ in steps if reason]
    assert "`pytest -k refund`" in host.project.read(AUTOSAVE)
    stored = b"".join(
        path.read_bytes()
        for top in (host.project.root, host.project.workspace.store.folder)
        for path in top.rglob("*")
        if path.is_file()
    )
    assert (b"private words" in stored, b"a@example.com" in stored) == (False, False)


def test_triggers_follow_the_config(claude):
    claude.project.write(".checkpoint.toml", '[autosave]\ntriggers = ["session_end"]')
    claude.fire("PreCompact")
    assert not claude.project.exists(AUTOSAVE)


def test_parallel_conversations_keep_their_own(claude):
    project = claude.project
    project.save("first-work")
    claude.shell("PostToolUse", "checkpoint save --task 'a b' first-work", "one")
    assert "first-work" in claude.fire("SessionStart", "onlooker").splitlines()[0]
    project.save("second-work")
    claude.fire("PostToolUse", "two", tool_name="mcp__checkpoint__checkpoint_save", tool_input={"name": "second-work"})
    claude.write("memory/checkpoints/third-work.md", today(), "three")
    for name in ("one", "two", "three"):
        project.write(f"src/{name}.py")
        claude.fire("PreCompact", name)
    for name, own in (("one", "first"), ("two", "second"), ("three", "third"), ("onlooker", "first"), ("new", "third")):
        text = claude.fire("SessionStart", name, source="compact")
        assert text.startswith(f"# Checkpoint: {own}-work")
        autosaved = ("`src/three.py`" in text, "`src/one.py`" in text)
        assert autosaved == (name == "three", name in ("one", "two", "three"))
    assert "first-work" in claude.shell("PostToolUse", "checkpoint restore", "one")


def test_a_full_context_is_mentioned_once_for_each_threshold(claude, tmp_path):
    def fire(tokens):
        usage = {
            "type": "assistant",
            "message": {"usage": {"input_tokens": 1000, "cache_read_input_tokens": tokens - 1000}},
        }
        (tmp_path / "t.jsonl").write_text(json.dumps(usage) + "\n", "utf-8")
        return claude.shell(
            "PostToolUse",
            "ls",
            transcript_path=str(tmp_path / "t.jsonl"),
            context_window={"context_window_size": 200_000},
        )

    assert [fire(tokens * 1000)[:18] for tokens in (100, 144, 150, 172, 180)] == [
        "",
        "The context is 72%",
        "",
        "The context is 86%",
        "",
    ]
    assert claude.project.exists(AUTOSAVE)


def test_an_old_checkpoint_gets_one_line(claude):
    claude.project.write(NOTE, note(created="2020-01-01"))
    (line,) = claude.fire("SessionStart").splitlines()
    assert (NOTE in line, NEXT in line) == (True, False)


def test_cursor_running_claudes_hook_gets_its_own_shape_once(repo):
    repo.save()
    payload = json.dumps({"hook_event_name": "sessionStart", "cursor_version": "3"}).encode()
    assert list(json.loads(repo.spawn("hook", "--host", "claude", stdin=payload).out)) == ["additional_context"]
    Host("cursor", repo)
    assert repo.spawn("hook", "--host", "claude", stdin=payload).out == ""


def test_no_file_appears_unasked(repo, tmp_path):
    before = repo.tree()
    for event in ("SessionStart", "PreCompact", "SessionEnd"):
        assert (
            repo.spawn(
                "hook", "--host", "claude", stdin=json.dumps({"hook_event_name": event, "session_id": "a"}).encode()
            ).out
            == ""
        )
    assert (repo.tree(), repo.workspace.store.folder.exists()) == (before, False)


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ([], b"{}"),
        (["--bad"], b""),
        (["--host=claude"], b"\xff["),
        (["--host", "codex"], b"[]"),
        (["--host", "claude"], b'{"hook_event_name": "SessionStart"}'),
    ],
)
def test_it_always_exits_0(folder, arguments, stdin):
    folder.write(".checkpoint.toml", "broken")
    result = folder.spawn("hook", *arguments, stdin=stdin)
    assert (result.code, result.out, "Traceback" in result.err) == (0, "", False)


def test_it_gives_up_on_input_that_never_ends(folder):
    with subprocess.Popen([COMMAND, "hook", "--host", "claude"], stdin=subprocess.PIPE, cwd=folder.root) as hook:
        assert hook.wait(60) == 0


def test_an_irrelevant_event_imports_nothing_heavy(folder):
    payload = json.dumps({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}})
    command = [sys.executable, "-X", "importtime", "-m", "checkpoint_lsp", "hook", "--host", "claude"]
    imported = subprocess.run(command, input=payload, capture_output=True, encoding="utf-8", check=True).stderr
    assert "checkpoint_lsp.agents.hook" in imported
    assert not re.findall(r"\b(?:yaml|argparse|dataclasses|subprocess|checkpoint_lsp\.workspace)\b", imported)


def test_a_found_note_is_given_at_the_start_and_only_its_claims_are_reported(host):
    answer = host.write("HANDOVER.md", "## Done\n- Worked on it, in `src/gone.py`\n## Next\nContinue\n")
    assert ("dead-link" in answer, "vague" in answer) == (True, False)
    assert "`src/gone.py` [missing]" in host.fire("SessionStart", source="startup")
