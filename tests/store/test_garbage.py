import json
import random

import pytest

from checkpoint_lsp.store import garbage
from tests.project import HANDOFF, NOTE, handoff


def holds(project, text):
    return ("src/billing.py", text.encode()) in project.kept()


def size(project):
    return sum(file.stat().st_size for file in project.workspace.store.folder.rglob("*") if file.is_file())


def noise(seed, length):
    return random.Random(seed).randbytes(length)


def test_a_version_lives_30_days_from_when_it_was_replaced(folder, days_ago):
    for days, text in ((90, "replaced long ago"), (31, "replaced lately"), (29, "in use")):
        with days_ago(days):
            folder.write("src/billing.py", text)
            folder.save("refund-rounding", "--force")
    folder.ok("prune")
    assert [holds(folder, text) for text in ("replaced long ago", "replaced lately", "in use")] == [False, True, True]
    assert folder.json("history")["dropped"] is None


@pytest.mark.parametrize("place", ["here", "archive", "branch", "remote", "stash", "nowhere"])
def test_a_version_lives_as_long_as_any_checkpoint_needs_it(repo, days_ago, place):
    repo.add_remote()
    repo.git("checkout", "-qb", "feature")
    with days_ago(400):
        repo.write("src/billing.py", "as saved")
        repo.save()
        if place == "archive":
            repo.ok("done", "refund-rounding")
    if place == "stash":
        repo.git("stash", "-u")
        repo.write("other.txt", "a later stash")
        repo.git("stash", "-u")
    elif place in ("branch", "remote", "nowhere"):
        repo.commit()
        repo.git("push", "-q", "origin", "feature" if place == "remote" else "main")
        repo.git("checkout", "-q", "main")
        if place != "branch":
            repo.git("branch", "-qD", "feature")
    repo.write("src/billing.py", "later")
    repo.save("other-work")
    repo.ok("prune")
    assert holds(repo, "as saved") == (place != "nowhere")


def test_nothing_expires_while_git_cannot_say_what_is_needed(repo, days_ago, monkeypatch):
    with days_ago(40):
        repo.write("src/billing.py", "as saved")
        repo.save()
    (repo.root / NOTE).unlink()
    repo.write("src/billing.py", "later")
    monkeypatch.setenv("PATH", "")
    repo.save("other-work")
    assert holds(repo, "as saved")


def test_the_size_limit_removes_the_oldest_and_history_says_so(folder, monkeypatch):
    monkeypatch.setattr(garbage, "MAX_STORE", 500_000)
    folder.write("src/billing.py", noise("needed", 100_000))
    folder.save("still-needed")
    for number in range(8):
        folder.write("src/billing.py", noise(number, 100_000))
        folder.save("refund-rounding", "--force")
    kept = [("src/billing.py", noise(seed, 100_000)) in folder.kept() for seed in ("needed", *range(8))]
    assert kept == [True, False, False, False, False, False, True, True, True]
    assert (size(folder) < 500_000, folder.json("history")["dropped"]["versions"]) == (True, 5)
    assert "size limit has removed 5 versions" in folder.ok("history")
    folder.write("src/billing.py", noise("more", 200_000))
    assert "The store is full" in folder.run("save", "refund-rounding", "--update", "--progress", "Wrote `more`").err


def test_an_autosave_costs_about_the_file_that_changed(repo):
    for number in range(40):
        repo.write(f"data/{number}.bin", noise(number, 20_000))
    repo.ok("autosave")
    before = size(repo)
    for number in range(20):
        repo.write(f"data/{number}.bin", noise(-number - 1, 20_000))
        repo.ok("autosave")
    assert (len(repo.versions()), (size(repo) - before) / 20 < 23_000) == (21, True)


def test_nothing_is_collected_from_the_store_of_a_later_release(folder):
    folder.save()
    store = folder.workspace.store
    blob = store.put_blob(b"only a later format names this")
    with open(store.folder / "history.jsonl", "ab") as log:
        log.write(json.dumps({"format": 4, "stuff": blob}).encode() + b"\n")
    folder.ok("prune")
    assert (folder.events(), store.blob(blob)) == (["save"], b"only a later format names this")


@pytest.mark.parametrize("damage", [b"\0\0\0", b"[]", b'{"format":2}', b'{"format":2,"id":"a","time":"x"}', b"\xff{"])
def test_a_damaged_line_costs_no_other(folder, damage):
    folder.save()
    with open(folder.workspace.store.folder / "history.jsonl", "ab") as log:
        log.write(damage)
    folder.ok("delete", "refund-rounding")
    assert folder.events() == ["delete", "save"]


@pytest.mark.parametrize("automatic", ["autosave", "turn"])
def test_at_the_size_limit_automatic_snapshots_go_before_what_a_user_saved_or_deleted(repo, monkeypatch, automatic):
    monkeypatch.setattr(garbage, "MAX_STORE", 700_000)
    for name in ("deleted-part", "replaced-part"):
        repo.write("src/billing.py", noise(name, 100_000))
        repo.save(name)
    repo.ok("delete", "deleted-part")
    repo.save("replaced-part", "--force", progress="Rounding is per line item")
    for number in range(12):
        repo.write("src/billing.py", noise(number, 100_000))
        repo.turn() if automatic == "turn" else repo.ok("autosave")
    kept = [
        ("src/billing.py", noise(seed, 100_000)) in repo.kept() for seed in ("deleted-part", "replaced-part", 0, 10, 11)
    ]
    assert (kept, size(repo) < 800_000) == ([True, True, False, True, True], True)
    repo.ok("undelete", "deleted-part")


def test_a_deleted_note_outlasts_saves_of_large_files(folder, monkeypatch):
    monkeypatch.setattr(garbage, "MAX_STORE", 300_000)
    folder.write(HANDOFF, handoff())
    folder.ok("delete", HANDOFF)
    for number in range(6):
        folder.write("src/billing.py", noise(number, 100_000))
        folder.save("refund-rounding", "--force")
    folder.ok("undelete", HANDOFF)
    assert folder.read(HANDOFF) == handoff()


def test_turns_expire_where_only_hooks_ever_write(repo, days_ago):
    for days, text in ((40, "old"), (0, "new")):
        with days_ago(days):
            repo.write("src/billing.py", text)
            repo.turn()
            repo.hook("Stop")
    assert (holds(repo, "old"), holds(repo, "new")) == (False, True)
