"""`checkpoint continue`, with a program that records how it was started. `make hosts` starts the real ones."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from checkpoint_lsp.cli.commands import continuing
from checkpoint_lsp.store.user import Capture, choose_capture
from tests.conversations.talk import REQUEST, RULE, VOUCHERS, at_work, leading
from tests.project import BIN, NEXT, posix_only
from tests.transcripts.writers.claude import Claude

ODD = 'Fix `$(touch pwned)`; it\'s "%PATH%" & ‘more’'
RECORDER = """
import json, os, re, sys
file = re.search(r"briefing in (.+) and continue", sys.argv[-1])
text = open(file[1], encoding="utf-8").read() if file else None
seen = {"arguments": sys.argv[1:], "folder": os.getcwd(), "file": text, "briefed": os.environ.get("CHECKPOINT_BRIEFED")}
json.dump(seen, open(os.environ["SEEN"], "w"))
sys.exit(7)
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install("codex")` puts a recorder of that name on a PATH that has no real agent, and gives what it saw."""
    folder, seen = tmp_path / "bin", tmp_path / "seen.json"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{BIN}")
    monkeypatch.setenv("SEEN", str(seen))

    def install(name):
        (folder / name).write_text(f"#!{sys.executable}{RECORDER}", "utf-8")
        (folder / name).chmod(0o755)
        return lambda: json.loads(seen.read_bytes())

    return install


@posix_only
@pytest.mark.parametrize(
    ("host", "program", "flags"),
    [
        ("codex", "codex", []), ("copilot", "copilot", ["-i"]), ("gemini", "gemini", ["-i"]),
        ("opencode", "opencode", ["--prompt"]), ("cursor", "agent", []), ("vscode", "code", ["chat", "-m", "agent"]),
    ],
)  # fmt: skip
def test_another_host_gets_the_briefing_as_one_argument(repo, install, host, program, flags):
    at_work(repo, ODD).store()
    seen = install(program)
    assert repo.run("continue", "--in", host, cwd="src").code == 7
    *before, briefing = seen()["arguments"]
    assert (before, seen()["folder"], seen()["briefed"], repo.exists("pwned")) == (flags, str(repo.root), host, False)
    assert (f"> {ODD}" in briefing, "asked you to continue" in briefing, "go-ahead" in briefing) == (True, True, False)


@posix_only
def test_the_printed_command_does_the_same(repo, install):
    at_work(repo, ODD).store()
    seen = install("codex")
    repo.run("continue", "--in", "codex")
    direct = seen()["arguments"]
    subprocess.run(["/bin/sh", "-c", repo.ok("continue", "--in", "codex", "--print")], cwd="/", check=False)
    assert (seen()["arguments"], seen()["folder"], seen()["briefed"]) == (direct, str(repo.root), None)


@posix_only
@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_the_printed_command_is_valid_in_powershell(repo, monkeypatch):
    at_work(repo, ODD).store()
    with monkeypatch.context() as patch:
        patch.setattr(continuing, "_IS_WINDOWS", True)
        line = repo.ok("continue", "--in", "codex", "--print")
    script = repo.write("../run.ps1", f"function codex {{ $args.Count; $args[0] }}\n{line}".encode("utf-8-sig"))
    printed = subprocess.run(["pwsh", "-NoProfile", "-File", script], capture_output=True, encoding="utf-8", check=True)
    assert (printed.stdout.startswith("1\n# Checkpoint"), f"> {ODD}" in printed.stdout) == (True, True)


@posix_only
def test_a_batch_file_gets_a_private_file_that_is_removed_afterwards(repo, install, monkeypatch):
    at_work(repo, ODD).store()
    seen, which = install("codex.cmd"), shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: which(f"{name}.cmd"))
    repo.run("continue", "--in", "codex")
    (prompt,) = seen()["arguments"]
    assert (ODD in seen()["file"], "pwned" in prompt, os.path.exists(prompt.split()[4])) == (True, False, False)


@posix_only
def test_the_host_that_held_it_resumes_it_where_it_began(repo, install):
    writer = Claude(repo.root / "src").user(REQUEST).store()
    seen = install("claude")
    repo.run("continue", "--in", "claude")
    assert (seen()["arguments"], seen()["folder"]) == (["--resume", writer.id], str(repo.root / "src"))
    repo.save()
    repo.run("continue", "refund-rounding", "--in", "claude")
    assert NEXT in seen()["arguments"][0]


def test_an_id_that_could_be_a_flag_is_never_passed(repo):
    at_work(repo, name="--dangerously-skip-permissions").store()
    assert "--dangerously" not in repo.ok("continue", "--in", "claude", "--print")


@posix_only
def test_it_says_what_is_missing(repo, install):
    nothing = repo.run("continue", "--in", "codex")
    assert (nothing.code, "no checkpoint to restore" in nothing.err) == (1, True)
    at_work(repo).store()
    missing = repo.run("continue", "--in", "codex")
    assert (missing.code, "npm install -g @openai/codex" in missing.err) == (1, True)


def test_if_the_second_agent_dies_too_the_third_gets_all_that_the_user_said(repo):
    at_work(repo).user(RULE).store()
    second = Claude(repo.root).user(repo.ok("restore")).agent("I will reject the expired voucher")
    second.user("Also log each rejection to the audit table").store()
    unsaved = repo.json("restore")["unsaved"]
    assert unsaved["requests"] == [REQUEST, RULE, "Also log each rejection to the audit table"]
    assert (unsaved["id"], unsaved["files"], "Other unfinished" in repo.ok("restore")) == (second.id, [VOUCHERS], False)
    repo.ok("done", "--conversation", second.id)
    assert repo.json("restore")["unsaved"] is None


@pytest.mark.parametrize(("path", "requests"), [(VOUCHERS, [REQUEST, "go on"]), ("src/pages.py", ["go on"])])
def test_one_that_a_hook_briefed_carries_it_on_if_it_edits_the_same_file(repo, path, requests):
    choose_capture(Capture.WORDS)
    at_work(repo).store()
    assert REQUEST in repo.hook("SessionStart", "two")
    at_work(repo, "go on", path, name="two").store()
    assert (leading(repo)["id"], repo.json("restore")["unsaved"]["requests"]) == ("two", requests)


def test_the_started_host_is_not_briefed_twice_and_its_prompt_is_not_the_users(repo, monkeypatch):
    choose_capture(Capture.WORDS)
    at_work(repo).store()
    briefing = repo.ok("restore")
    monkeypatch.setenv("CHECKPOINT_BRIEFED", "claude")
    assert repo.hook("SessionStart", "two", source="startup") == ""
    assert REQUEST in repo.hook("SessionStart", "three", source="clear")
    repo.turn(f"{briefing}\n{RULE}", "two")
    assert repo.json("restore")["unsaved"]["requests"] == [REQUEST, RULE]
