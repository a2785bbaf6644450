"""A read may add a baseline to the store. Only a write that was witnessed lets one go."""

import pytest

from checkpoint_lsp.actions.check.check import check_in
from checkpoint_lsp.actions.check.record_baselines import new_since, record_written
from checkpoint_lsp.claims.context import CheckContext
from tests.project import NOTE, Project, note

CLAIM, OTHER = note("Rounding moved into `src/billing.py`"), note("Orders are placed in `src/orders.py`")


@pytest.fixture
def stale(repo):
    """An uncommitted note, checked once, whose file has changed since."""
    repo.write(NOTE, OTHER)
    repo.commit()
    repo.write(NOTE, CLAIM)
    assert repo.rules() == []
    repo.write("src/billing.py", "rewritten = True\n")
    assert repo.rules() == ["stale-file"]
    return repo


def stored(project):
    """What the store holds, apart from its cache."""
    return {
        path: each for path, each in Project(project.workspace.store.folder).tree().items() if "parsed/" not in path
    }


def witness(project, text):
    previous = project.read(NOTE).splitlines()
    project.write(NOTE, text)
    workspace = project.workspace
    checkpoint = workspace.load(NOTE)
    record_written(workspace, checkpoint, new_since(checkpoint, previous))


@pytest.mark.parametrize("command", ["check", "list", "restore", "diff"])
def test_a_read_during_a_stash_renews_nothing(stale, command):
    before = stored(stale)
    stale.git("stash")
    stale.ok(command)
    stale.git("stash", "pop")
    assert stored(stale).keys() >= before.keys()
    assert stale.rules() == ["stale-file"]
    assert "-value_80 = 80" in stale.ok("diff")


@pytest.mark.parametrize("meanwhile", [None, "", b"\0\1", OTHER], ids=["gone", "empty", "unreadable", "another"])
def test_a_read_while_the_note_is_away_renews_nothing(stale, meanwhile):
    (stale.root / NOTE).unlink()
    if meanwhile is not None:
        stale.write(NOTE, meanwhile)
    for command in ("check", "list", "restore", "diff"):
        stale.run(command)
    stale.write(NOTE, CLAIM)
    assert stale.rules() == ["stale-file"]


def test_judging_writes_nothing(repo):
    repo.write(NOTE, CLAIM)
    workspace = repo.workspace
    checkpoint, before = workspace.load(NOTE), stored(repo)
    context = CheckContext(workspace, checkpoint)
    check_in(context)
    assert [each.key for each in context.first_seen] == ["src/billing.py"]
    assert stored(repo) == before


def test_a_line_that_was_seen_to_go_and_to_be_written_again_is_new(stale):
    witness(stale, OTHER)
    witness(stale, CLAIM)
    assert (stale.rules(), stale.checked()["freshness"]) == ([], "verified")


def test_a_dropped_line_that_git_brings_back_keeps_its_baseline(stale):
    stale.git("stash", "push", NOTE)
    witness(stale, OTHER + "\n")
    stale.git("checkout", NOTE)
    stale.git("stash", "pop")
    assert stale.rules() == ["stale-file"]
