import json
import os

import pytest

from checkpoint_lsp.actions.save import autosave_files, save_text
from checkpoint_lsp.conversations import append
from tests.project import NEXT, NOTE, automatic, note, posix_only

AUTOSAVE, LOG = "memory/checkpoints/autosave.md", "memory/checkpoints/autosave-log.md"


def test_it_records_facts_in_silence_and_stays_out_of_git(repo):
    repo.save()
    repo.commit()
    named = repo.read(NOTE)
    repo.write("src/orders.py", "changed")
    append.remember_terminal_run(repo.workspace.store, "pytest --user a@example.com", 1)
    assert repo.ok("autosave", "--reason", "before lunch") == ""
    text = repo.read(AUTOSAVE)
    for part in (
        f"Carried forward from refund-rounding: {NEXT}",
        "Changed `src/orders.py`",
        "on branch main",
        "`pytest --user [redacted]`",
    ):
        assert part in text
    assert (repo.git("status", "--porcelain"), repo.read(NOTE), repo.rules(AUTOSAVE)) == (
        " M src/orders.py\n",
        named,
        [],
    )
    result = repo.json("restore")
    assert result["checkpoint"]["path"] == NOTE
    assert "src/orders.py" in result["briefing"].split("From a newer autosave")[1]


def test_no_next_action_is_invented(folder):
    folder.ok("autosave")
    found = folder.json("restore")["checkpoint"]
    assert (found["next_action"], found["status"]) == (None, "valid")


def test_it_saves_only_when_something_changed_and_the_log_is_bounded(repo, monkeypatch):
    monkeypatch.setattr(autosave_files, "LOG_ENTRIES", 3)
    repo.save()
    repo.ok("autosave", "--reason", "interval")
    assert not repo.exists(AUTOSAVE)
    for size in range(5):
        repo.write("src/orders.py", "x" * size)
        repo.ok("autosave", "--reason", f"round {size}")
        repo.ok("autosave", "--reason", "again")
    assert [line.split(": ")[1][:7] for line in repo.read(LOG).splitlines()[2:]] == ["round 2", "round 3", "round 4"]


@posix_only
def test_a_change_that_keeps_the_size_and_the_modification_time_is_autosaved(repo):
    for content in ("first", "other"):
        os.utime(repo.write("src/orders.py", content), (1e9, 1e9))
        repo.ok("autosave")
    assert ("src/orders.py", b"other") in repo.kept()


def test_an_edit_during_a_save_is_autosaved(repo, monkeypatch):
    write_text = save_text.write_text

    def edit_and_write(*arguments, **options):
        repo.write("src/orders.py", "after the snapshot")
        write_text(*arguments, **options)

    repo.write("src/orders.py", "saved")
    monkeypatch.setattr(save_text, "write_text", edit_and_write)
    repo.save()
    repo.ok("autosave", "--reason", "interval")
    assert ("src/orders.py", b"after the snapshot") in repo.kept()


def test_an_autosave_written_by_hand_is_not_lost(folder):
    folder.write(AUTOSAVE, note())
    folder.ok("autosave")
    assert NEXT in folder.read(AUTOSAVE)
    folder.ok("undelete", "autosave")
    assert folder.read(AUTOSAVE) == note()


def test_timeline_rotation_triggers_and_prune(repo):
    config = {"autoCheckpoint": True, "intervalMinutes": 5, "maxCheckpoints": 3, "triggers": ["before_refactor"]}
    repo.write(".session/config.json", json.dumps(config))
    repo.write(".session/checkpoints/cp-20260101-0000.md", note())
    repo.save("by-hand", "--dialect", "timeline")

    def count():
        return sum(found["autosave"] for found in repo.json("list")["checkpoints"])

    repo.ok("autosave", "--reason", "on_test_failure")
    assert count() == 0
    for size in range(5):
        repo.write("src/orders.py", "x" * size)
        repo.ok("autosave", "--reason", "before_refactor")
    assert (count(), repo.exists(AUTOSAVE), "-auto" in repo.git("status", "--porcelain", "-uall")) == (3, False, False)
    assert repo.ok("prune", "--keep", "1", "--dry-run").count("Would delete") == 2
    assert count() == 3
    repo.ok("prune", "--keep", "0")
    repo.write(".session/config.json", json.dumps(config | {"autoCheckpoint": False}))
    repo.ok("autosave")
    assert (count(), len(repo.json("list")["checkpoints"])) == (0, 2)


def test_finished_work_does_not_come_back_through_its_autosave(repo):
    repo.save()
    repo.ok("autosave")
    repo.ok("done", "refund-rounding")
    assert repo.json("restore")["checkpoint"] is None


def test_newer_working_notes_are_carried_into_the_briefing(repo):
    repo.save()
    repo.write("SESSION-STATE.md", "Next: Tag v2.1 on main")
    repo.touch("SESSION-STATE.md", 5)
    repo.ok("autosave")
    assert "Carried forward from the working notes: Tag v2.1 on main" in repo.ok("restore")


def test_an_autosave_that_was_given_a_name_is_never_pruned(folder):
    folder.ok("autosave")
    (folder.root / AUTOSAVE).rename(folder.root / NOTE)
    folder.ok("prune", "--keep", "0")
    assert folder.exists(NOTE)


def test_worktrees_keep_their_own(repo):
    from tests.project import Project

    repo.write(".agents.yml", "session: {ledger: true}")
    repo.commit()
    other = Project(repo.root.with_name("second"))
    repo.git("worktree", "add", "-q", str(other.root))
    repo.save("in-main", "--dialect", "ledger")
    other.save("in-second", "--dialect", "ledger")
    other.ok("autosave")
    assert [project.json("restore")["checkpoint"]["name"] for project in (repo, other)] == ["in-main", "in-second"]
    assert "autosave" not in other.git("status", "--porcelain", "-uall")


@pytest.mark.parametrize(
    ("file", "text"), [(".checkpoint.toml", "[autosave]\nkeep = 3"), (".session/config.json", '{"maxCheckpoints": 3}')]
)
def test_prune_keeps_the_configured_number_unless_told(folder, file, text):
    folder.write(file, text)
    for day in range(1, 6):
        folder.write(f".session/checkpoints/cp-2026030{day}-1200-auto.md", automatic(day))
    assert folder.ok("prune", "--dry-run").count("-auto.md") == 2
    for flags, days in (([], [3, 4, 5]), (["--keep", "1"], [5]), (["--keep", "0"], [])):
        folder.ok("prune", *flags)
        assert [int(each["created"][8:10]) for each in folder.json("list")["checkpoints"]] == days


def test_an_autosave_of_the_first_release_still_ends_with_its_source(repo):
    repo.save()
    repo.write("src/orders.py", "changed\n")
    repo.ok("autosave")
    repo.replace("memory/checkpoints/autosave.md", '  carried_from: "refund-rounding"\n', "")
    repo.ok("done", "refund-rounding")
    assert repo.run("restore").code == 1
