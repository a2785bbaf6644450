"""A kill at any point, a full disk and racing commands leave the history readable, and lose nothing."""

import itertools
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from checkpoint_lsp.store.location import store_folders
from tests.actions.killed import interrupted
from tests.project import NEXT, NOTE, TOP, Project, posix_only

FILES = ("src/billing.py", "src/orders.py")


@pytest.mark.parametrize(
    ("fate", "command"),
    [
        ("kill", ["save", "refund-rounding", "--force", "--task", "New", "--next", NEXT, "--file", "src/billing.py"]),
        ("fill", ["save", "refund-rounding", "--update", "--next", "Run `make lint`"]),
        ("kill", ["done", "refund-rounding"]),
        ("fill", ["done", "refund-rounding"]),
    ],
)
def test_a_text_outlives_its_replacement(tmp_path, fate, command):
    for step in itertools.count():
        project = Project.create(tmp_path / str(step))
        project.save()
        old = project.read(NOTE) + "\n## Scratch\nWritten by hand.\n"
        project.write(NOTE, old)
        project.write("src/billing.py", "new")
        reached = interrupted(project, fate, step, *command)
        project.save("afterwards")
        project.ok("prune")
        if not project.exists(NOTE) or project.read(NOTE) != old:
            assert (NOTE, old.encode()) in project.kept()
            project.ok("undelete", "refund-rounding")
        assert project.read(NOTE) == old
        if not reached:
            break
    assert step > 4


@pytest.mark.parametrize("fate", ["kill", "fill"])
@pytest.mark.parametrize("victim", ["--files", "--undo"])
def test_a_file_restore_can_be_finished_or_undone(tmp_path, fate, victim):
    later = [f"later {path}" for path in FILES]
    for step in itertools.count():
        project = Project.create(tmp_path / str(step))
        project.save("refund-rounding", "--file", "src/orders.py")
        saved = list(map(project.read, FILES))
        for path, text in zip(FILES, later, strict=True):
            project.write(path, text)
        if victim == "--undo":
            project.ok("restore", "--files", "--yes")
        reached = interrupted(project, fate, step, "restore", victim, "--yes")
        now = list(map(project.read, FILES))
        assert now in (saved, later) or (fate == "kill" and now in ([saved[0], later[1]], [later[0], saved[1]]))
        if step % 2 and victim == "--files":
            project.ok("restore", "--files", "--yes")
        if list(map(project.read, FILES)) != later:
            project.ok("restore", "--undo")
            assert sorted(os.listdir(project.root / "src")) == ["billing.py", "orders.py"]
        assert list(map(project.read, FILES)) == later
        if not reached:
            break
    assert step > 8


@pytest.mark.parametrize("command", [["rewind", "--yes"], ["save", "refund-rounding", "--task", "New", "--next", NEXT]])
def test_a_kill_leaves_nothing_for_git_add_and_a_rewind_can_be_finished(tmp_path, command):
    for step in itertools.count():
        project = Project.create(tmp_path / str(step))
        project.git("init", "-q")
        project.commit()
        project.turn()
        before = project.code()
        project.write("src/billing.py", "wrecked")
        project.write("lib/extra.py", "new")
        project.turn("Undo that")
        reached = interrupted(project, "kill", step, *command)
        project.git("add", "-A")
        assert set(project.git("ls-files").split()) <= {*FILES, "lib/extra.py", NOTE}
        project.run("rewind", "--yes")
        assert project.code() == before
        if not reached:
            break
    assert step > 8


def test_a_migration_killed_at_any_point_is_run_again(tmp_path):
    outcomes = []
    for step in itertools.count(0, 5):
        project = Project(shutil.copytree(TOP / "tests/frozen/format-1/workspace", tmp_path.resolve() / str(step)))
        shutil.copytree(TOP / "tests/frozen/format-1/store", project.workspace.store.folder, dirs_exist_ok=True)
        reached = interrupted(project, "kill", step, "history")
        outcomes.append((project.versions(), project.kept()))
        if not reached:
            break
    assert len(outcomes) > 5 and all(outcome == outcomes[-1] for outcome in outcomes)


def test_a_collection_killed_at_any_point_lists_nothing_that_is_gone(tmp_path, days_ago):
    for step in itertools.count():
        project = Project.create(tmp_path / str(step))
        for days, text in ((50, "expired"), (40, "old"), (0, "recent")):
            with days_ago(days):
                project.write("src/billing.py", text)
                project.save("refund-rounding", "--force")
                project.workspace.store.set_state(project.workspace.store.state()._replace(tidied=2**40))
        reached = interrupted(project, "kill", step, "prune")
        assert {("src/billing.py", b"old"), ("src/billing.py", b"recent")} <= project.kept()
        if not reached:
            break
    assert ("src/billing.py", b"expired") not in project.kept()


@posix_only
def test_a_line_that_a_full_disk_has_torn_costs_no_other(folder):
    import resource

    for number in range(12):
        folder.save(f"part-{number}")
    log, before = folder.workspace.store.folder / "history.jsonl", folder.versions()
    limit = log.stat().st_size + 40
    result = folder.spawn(
        "delete", "part-0", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert (result.code, log.stat().st_size, folder.exists("memory/checkpoints/part-0.md")) == (1, limit, True)
    assert folder.versions() == before
    folder.ok("delete", "part-0")
    assert folder.versions()[1:] == before


def race(project, commands):
    with ThreadPoolExecutor(len(commands)) as pool:
        results = list(pool.map(lambda command: project.spawn(*command), commands))
    assert [result for result in results if result.code] == []


@pytest.mark.parametrize("has_checkpoint", [True, False])
def test_eight_racing_additions_all_arrive(repo, has_checkpoint):
    commands = [["note", f"Racer {number} was here"] for number in range(8)]
    if has_checkpoint:
        repo.save()
        commands[4:] = [["save", "--update", "--progress", text] for _, text in commands[4:]]
    race(repo, commands)
    text = repo.read(NOTE if has_checkpoint else "memory/checkpoints/autosave.md")
    assert [text.count(f"Racer {number} was here") for number in range(8)] == [1] * 8


def test_racing_hooks_in_a_new_project_make_one_store_and_keep_the_work_once(repo):
    repo.write("src/billing.py", "an hour of work")
    payloads = [
        {"hook_event_name": "UserPromptSubmit", "session_id": str(number), "prompt": "Tidy"} for number in range(6)
    ]
    with ThreadPoolExecutor(len(payloads)) as pool:
        results = list(
            pool.map(lambda each: repo.spawn("hook", "--host", "claude", stdin=json.dumps(each).encode()), payloads)
        )
    assert {(each.out, each.err) for each in results} == {("", "")}
    assert (repo.events(), len(store_folders()), repo.kept()) == (["turn"], 1, {("src/billing.py", b"an hour of work")})


def test_eight_racing_overwrites_are_all_kept(repo):
    saves = [["save", "refund-rounding", "--force", "--task", f"Racer {n}", "--next", NEXT] for n in range(6)]
    race(repo, [*saves, ["prune"], ["autosave"]])
    texts = b"".join(content for path, content in repo.kept() if path == NOTE)
    assert [texts.count(b"Racer %d" % number) for number in range(6)] == [1] * 6
