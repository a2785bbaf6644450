import json
import re
import shutil
import subprocess
import sys
from datetime import datetime

import pytest

from tests.agents.hooks import FILES, Host
from tests.project import COMMAND, NEXT, NOTE, Project, need_sh, note

pytestmark = pytest.mark.usefixtures("hooks_in_shell")

AUTOSAVE = "memory/checkpoints/autosave.md"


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
    host.project.ok("init", "--capture", "facts")
    failure = (
        ("PostToolUse", {"tool_response": "Exit code: 1\n2 failed"})
        if host.name == "codex"
        else ("PostToolUseFailure", {"error": "Exit code 1"})
    )
    steps = [
        (None, lambda: host.fire("UserPromptSubmit", prompt="make the goodnight banner blue")),
        (None, lambda: host.shell("PreToolUse", "ls")),
        (None, lambda: host.shell("PostToolUse", "pytest", tool_response="3 passed, 0 failed")),
        ("closing_phrase", lambda: host.fire("UserPromptSubmit", prompt="private words，晚安")),
        ("before_risky_change", lambda: host.shell("PreToolUse", "git reset --hard")),
        ("long_command", lambda: host.shell("PreToolUse", "docker build .")),
        ("on_test_failure", lambda: host.shell(failure[0], "pytest -k refund", **failure[1])),
        ("before_compaction", lambda: host.fire("PreCompact", trigger="auto")),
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

    claude.project.write("src/orders.py", "changed")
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
    assert repo.spawn("hook", "--host", "claude", stdin=payload).out == "{}\n"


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
        (["--host", "claude"], b'{"hook_event_name": "SessionEnd"}'),
    ],
)
def test_it_always_exits_0(folder, arguments, stdin):
    folder.write(".checkpoint.toml", "broken")
    result = folder.spawn("hook", *arguments, stdin=stdin)
    assert (result.code, result.out, "Traceback" in result.err) == (0, "", False)


def test_it_gives_up_on_input_that_never_ends(folder, monkeypatch):
    monkeypatch.delenv("CHECKPOINT_HOOK_SECONDS")
    with subprocess.Popen([COMMAND, "hook", "--host", "claude"], stdin=subprocess.PIPE, cwd=folder.root) as hook:
        assert hook.wait(60) == 0


def test_an_irrelevant_event_imports_nothing_heavy(folder):
    payload = json.dumps({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}})
    command = [sys.executable, "-X", "importtime", "-m", "checkpoint_lsp", "hook", "--host", "claude"]
    imported = subprocess.run(command, input=payload, capture_output=True, encoding="utf-8", check=True).stderr
    assert "checkpoint_lsp.agents.hooks.main" in imported
    assert not re.findall(r"\b(?:yaml|argparse|dataclasses|subprocess|checkpoint_lsp\.workspace)\b", imported)


def test_a_found_note_is_given_at_the_start_and_only_its_claims_are_reported(host):
    answer = host.write("HANDOVER.md", "## Done\n- Worked on it, in `src/gone.py`\n## Next\nContinue\n")
    assert ("dead-link" in answer, "vague" in answer) == (True, False)
    assert "`src/gone.py` [missing]" in host.fire("SessionStart", source="startup")


@pytest.mark.parametrize(
    "command", ["cp ../draft.txt ../{note}", "sed -i.bak s/billing/gone/ ../{note}", "sh ../rewrite.sh"]
)
def test_a_note_that_a_shell_command_writes_gets_its_findings(claude, command):
    claude.project.write(NOTE, today("Rounding is in `src/billing.py`"))
    claude.project.write("draft.txt", today("Rounding is in `src/gone.py`"))
    claude.project.write("rewrite.sh", f"cat ../draft.txt > ../{NOTE}\n")
    assert "src/gone.py does not exist" in claude.execute(command.format(note=NOTE))


def test_a_submodules_work_belongs_to_the_project(claude, monkeypatch):
    project = claude.project
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", project.clone().root.as_uri(), "lib")
    project.save()
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    assert NEXT in claude.fire("SessionStart", cwd=str(project.root / "lib"))


def test_of_cursors_roots_the_one_with_the_work_is_used(repo, tmp_path):
    cursor, other = Host("cursor", repo), Project.create(tmp_path / "other")
    other.git("init", "-q")
    other.save()
    roots = [str(repo.root), str(other.root)]
    assert NEXT in cursor.fire("SessionStart", workspace_roots=roots)
    edit = {"file_path": str(other.write("src/new.py"))}
    cursor.fire("PostToolUse", workspace_roots=roots, tool_name="Write", tool_input=edit)
    assert (other.json("restore")["unsaved"]["files"], repo.json("restore")["unsaved"]) == (["src/new.py"], None)


def test_every_committed_line_is_harmless_without_the_command(host, tmp_path):
    need_sh()
    lines = set(re.findall(r'"(?:command|bash)": (".*")', host.project.read(FILES[host.name])))
    assert lines
    for line in lines:
        shell = [shutil.which("sh"), "-c", json.loads(line)]
        done = subprocess.run(shell, env={"PATH": str(tmp_path)}, capture_output=True, check=True)
        assert (done.stdout.strip() in (b"", b"{}"), done.stderr) == (True, b"")
