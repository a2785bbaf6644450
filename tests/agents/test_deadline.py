"""A hook answers whatever is slow, says what it left out, and leaves no process behind."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from checkpoint_lsp.actions.resume.restore import restore
from checkpoint_lsp.actions.select.catalog import Catalog
from tests.project import COMMAND, HANDOFF, NEXT, NOTE, TOKEN, handoff, note, posix_only

START = json.dumps({"hook_event_name": "SessionStart", "session_id": "a"}).encode()
STUCK = """
import sys, time
from checkpoint_lsp.__main__ import main
import checkpoint_lsp.{module} as module
def spin(*_, **__):
    while True: pass
module.{function} = spin
sys.argv[1:] = ["hook", "--host", "claude"]
main()
"""


@pytest.fixture(autouse=True)
def _usual_limit(_isolated, monkeypatch):
    monkeypatch.delenv("CHECKPOINT_HOOK_SECONDS")


def context_of(output):
    return json.loads(output)["hookSpecificOutput"]["additionalContext"]


LEFT_OUT = {
    "history": "no time to read the history",
    "status": "no time to list all uncommitted files",
    "notes": "no time to read every note",
    "everything": "was not checked against the code",
}


@pytest.mark.parametrize(
    ("hanging", "left_out"),
    [
        ("no-such-command", []),
        ("blame", ["history"]),
        ("status", ["status"]),
        ("ls-files", ["status", "notes"]),
        ("", ["history", "notes"]),
    ],
)
def test_a_git_that_hangs_costs_only_its_own_answers(repo, hanging, left_out):
    repo.write(HANDOFF, handoff(state="Rounding is in `src/billing.py`"))
    repo.commit()
    command = [sys.executable, Path(__file__).with_name("simulated_time.py"), hanging]
    text = context_of(subprocess.run(command, cwd=repo.root, input=START, capture_output=True, check=True).stdout)
    assert (NEXT in text, [part for part, words in LEFT_OUT.items() if words in text]) == (True, left_out)


@posix_only
def test_a_git_that_hangs_is_not_left_behind(repo, monkeypatch):
    repo.write(HANDOFF, handoff())
    waiting = repo.write("../waiting")
    repo.write("../bin/git", f'#!/bin/sh\nsleep 60 & echo $! >>"{waiting}"; wait\n').chmod(0o755)
    monkeypatch.setenv("PATH", f"{repo.root.with_name('bin')}{os.pathsep}{os.environ['PATH']}")
    assert NEXT in context_of(repo.spawn("hook", "--host", "claude", stdin=START).out)
    assert waiting.read_text("ascii")
    left = [each for each in psutil.process_iter(["status"]) if str(each.pid) in waiting.read_text("ascii").split()]
    assert [each for each in psutil.wait_procs(left, 1)[1] if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize(
    ("module", "function"), [("note.parser.parse", "parse"), ("claims.file.judge", "cited_targets")]
)
def test_a_step_that_never_ends_gives_the_note_as_it_stands(repo, module, function):
    repo.write("memory/checkpoints/older.md", note(next_action="TBD", created="2026-02-01 10:00"))
    repo.write(NOTE, note(progress=f"Logged in with {TOKEN}", created="just now"))
    script = STUCK.format(module=module, function=function)
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.root, input=START, capture_output=True, check=True)
    text = context_of(done.stdout)
    assert ("was not checked against the code" in text, f"> {NEXT}" in text, TOKEN in text) == (True, True, False)


def test_with_no_time_the_likeliest_of_many_is_read_and_the_rest_is_said_to_be_left_out(repo):
    for day in (3, 9, 1, 5):
        repo.write(f"memory/checkpoints/part-{10 - day}.md", note(f"Day {day}", created=f"2026-03-0{day} 10:00"))
    catalog = Catalog(replace(repo.workspace, deadline=0), stop_at_deadline=True)
    text = restore(catalog).briefing
    assert ([each.name for each in catalog.checkpoints], "may not be the latest" in text) == (["part-1"], True)
    assert "may not be the latest" not in repo.ok("restore")


REQUEST = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "a", "prompt": "Tidy"}).encode()


@pytest.mark.parametrize(
    "stuck", [*(pytest.param(each, marks=posix_only) for each in ("status", "rev-parse")), "reading", "lock"]
)
def test_a_request_that_runs_out_of_time_says_so_and_is_listed_without_a_snapshot(repo, monkeypatch, stuck):
    repo.write("src/billing.py", "an hour of work")
    command = [COMMAND, "hook", "--host", "claude"]
    if stuck == "reading":
        command = [sys.executable, "-c", STUCK.format(module="actions.history.snapshot", function="read_keepable")]
    with monkeypatch.context() as patch, repo.workspace.store.lock() if stuck == "lock" else nullcontext():
        if stuck in ("status", "rev-parse"):
            script = f'#!/bin/sh\n[ "$2" = {stuck} ] && exec sleep 60\nexec "{shutil.which("git")}" "$@"\n'
            repo.write("../bin/git", script).chmod(0o755)
            patch.setenv("PATH", f"{repo.root.with_name('bin')}{os.pathsep}{os.environ['PATH']}")
        done = subprocess.run(command, cwd=repo.root, input=REQUEST, capture_output=True, check=True)
    assert "took no snapshot" in context_of(done.stdout)
    assert [(each["event"], "problem" in each) for each in repo.versions()] == [("turn", True)]
    assert ("no snapshot: " in repo.ok("history"), "no snapshot" in repo.run("rewind").err) == (True, True)
