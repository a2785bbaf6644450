"""What could not be kept is said at once, and what can be had back is offered."""

import re

import pytest

import checkpoint_lsp
from checkpoint_lsp.actions.history import snapshot
from tests.project import HANDOFF, NEXT, NOTE, handoff

SAVE = ("save", "second-part", "--task", "Round refunds", "--next", NEXT)
WRITES = [SAVE, ("note", "Cents are integers"), ("refresh", "refund-rounding"), ("autosave",)]


@pytest.fixture
def blocked(repo, monkeypatch):
    """As in a sandbox."""
    repo.save()
    repo.write("src/billing.py", "an hour of work")
    monkeypatch.setenv("CHECKPOINT_STATE_DIR", str(repo.root / "src/orders.py/state"))
    return repo


@pytest.mark.parametrize("command", WRITES, ids=lambda command: command[0])
def test_each_write_says_that_the_store_cannot_be_written(blocked, command):
    result = blocked.run(*command)
    assert (result.code, "the private store cannot be written (Not a directory" in result.err) == (0, True)


def test_a_hook_and_the_python_api_say_so_too(blocked):
    assert "the private store cannot be written" in blocked.turn()
    saved = checkpoint_lsp.save({"name": "second-part", "task": "Round", "next_action": NEXT}, blocked.root)
    assert "the private store cannot be written" in saved["warnings"][0]


def test_a_save_that_keeps_everything_says_nothing_more(repo):
    repo.write("src/new.py", "new")
    (repo.root / "src/orders.py").unlink()
    assert repo.run(*SAVE).err == ""


def test_a_save_names_the_files_that_it_leaves_out(repo):
    repo.write("huge.dat", "x" * 3_000_000)
    repo.write(".env", "KEY=1")
    assert sorted(repo.run(*SAVE).err.splitlines()) == [
        "checkpoint: The snapshot leaves out 1 file (may hold secrets, which are never copied): .env.",
        "checkpoint: The snapshot leaves out 1 file (too large to keep): huge.dat.",
    ]


def test_a_hook_tells_each_conversation_once_of_a_file_that_it_leaves_out(repo):
    repo.write("huge.dat", "x" * 3_000_000)
    assert ["huge.dat" in repo.turn(conversation=each) for each in ("one", "one", "two")] == [True, False, True]


@pytest.mark.parametrize(
    ("data", "size"),
    [
        ("data/{}.txt", 1),
        ("assets/{}/meta.json", 1),
        ("{}.json", 1),
        ("generated/m{}.py", 1),
        ("a/{}.png", 900),
        ("a/{}.raw", 900),
    ],
)
def test_source_files_go_into_a_snapshot_before_data(repo, monkeypatch, data, size):
    monkeypatch.setattr(snapshot, "MAX_FILES", 10)
    monkeypatch.setattr(snapshot, "MAX_SNAPSHOT", 4000)
    for number in range(12 if size == 1 else 5):
        repo.write(data.format(number), "x" * size)
    sources = {"src/billing.py", "src/new.py", "web/page.tsx", "zz/Makefile"}
    for path in sources:
        repo.write(path, "an hour of work\n" * 10)
    assert "beyond the limit" in repo.run(*SAVE).err
    assert sources <= {path for path, _ in repo.kept()}


@pytest.mark.parametrize(
    "command", [("history",), ("history", "gone"), ("undelete", "gone"), ("rewind",), SAVE], ids=str
)
def test_a_history_of_a_newer_format_is_named(repo, command):
    repo.save()
    log = repo.workspace.store.log.file
    log.write_bytes(re.sub(rb'"format":\d+', b'"format":99', log.read_bytes()))
    result = repo.run(*command)
    assert ("A newer release" in result.err, "no versions yet" in result.out) == (True, False)
    assert (repo.json("history")["has_newer_format"], b'"format":99' in log.read_bytes()) == (True, True)


@pytest.mark.parametrize("removal", ["git clean", "rm", "rm of a committed one"])
def test_restore_and_list_offer_a_checkpoint_that_something_else_removed(repo, removal):
    repo.save()
    if "committed" in removal:
        repo.commit()
    if removal == "git clean":
        repo.ok("autosave")
        repo.git("clean", "-fdq")
    else:
        (repo.root / NOTE).unlink()
    for command in (["list"], ["restore"], ["restore", "refund-rounding"]):
        result = repo.run(*command)
        assert "`checkpoint undelete refund-rounding` brings it back." in result.out + result.err
    assert [repo.json(command)["recoverable"][0]["path"] for command in ("list", "restore")] == [NOTE, NOTE]
    repo.ok("undelete", "refund-rounding")
    assert "undelete" not in repo.ok("list")


def test_a_note_that_an_agent_removed_is_offered_beside_an_older_checkpoint(repo):
    repo.save()
    repo.write(HANDOFF, handoff())
    repo.hook("PreToolUse", tool_name="Bash", tool_input={"command": "rm HANDOFF.md"})
    (repo.root / HANDOFF).unlink()
    assert "undelete HANDOFF" in repo.ok("restore")


@pytest.mark.parametrize("fate", ["delete", "done", "renamed", "on another branch", "an autosave"])
def test_a_checkpoint_that_went_on_purpose_is_not_offered(repo, fate):
    repo.git("checkout", "-qb", "refunds")
    repo.save()
    if fate == "renamed":
        (repo.root / NOTE).rename(repo.root / "memory/checkpoints/half-cents.md")
    elif fate == "on another branch":
        repo.commit()
        repo.git("checkout", "-q", "main")
    elif fate == "an autosave":
        repo.ok("autosave")
        repo.hook("PreToolUse", tool_name="Bash", tool_input={"command": "cp x memory/checkpoints/autosave.md"})
        (repo.root / "memory/checkpoints/autosave.md").unlink()
    else:
        repo.ok(fate, "refund-rounding")
    assert "recoverable" not in repo.json("list")
