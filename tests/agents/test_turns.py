"""The snapshots that hooks take, and what `history` says of them."""

import random
from pathlib import Path

import pytest

from checkpoint_lsp.actions.history import snapshot
from checkpoint_lsp.conversations.risky_commands import risky_program
from checkpoint_lsp.workspace import work_files
from checkpoint_lsp.workspace.workspace import Workspace
from tests.project import TOKEN, Project

WORK = ("src/billing.py", b"an hour of work\n")


def before_command(project, command, **more):
    return project.hook("PreToolUse", tool_name="Bash", tool_input={"command": command, **more})


def test_every_host_takes_a_snapshot_and_history_tells_of_the_turn(host):
    repo = host.project
    repo.commit()
    repo.write(*WORK)
    assert host.ask(f"Tidy the sources, with {TOKEN}") == ""
    host.write("src/orders.py", "tidied\n")
    (turn,) = repo.versions()
    facts = (turn["event"], turn["host"], turn["branch"], turn["summary"], turn["changed"])
    assert facts == ("turn", host.name, "main", "Tidy the sources, with [redacted]", ["src/orders.py"])
    assert WORK in repo.kept()
    row, detail = repo.ok("history").splitlines()[1:3]
    assert (host.name in row, '"Tidy the sources' in row, detail.strip()) == (True, True, "changed src/orders.py")


def test_it_needs_no_set_up_in_the_project_and_leaves_no_file(repo):
    repo.write(*WORK)
    before = repo.tree()
    repo.turn()
    repo.hook("Stop")
    assert (repo.tree(), WORK in repo.kept()) == (before, True)


def test_an_unchanged_work_tree_adds_no_version_and_the_turn_that_changes_it_is_named(repo):
    repo.ok("init", "--capture", "words")
    repo.write(*WORK)
    for request in ("What does this do?", "Commit it", "Round half up"):
        repo.turn(request)
        if request == "Commit it":
            repo.commit()
        repo.ok("autosave")
    repo.write("src/orders.py", "rounded")
    turns = [(each["summary"], each["changed"]) for each in repo.versions() if each["event"] == "turn"]
    assert turns == [("Round half up", ["src/orders.py"])]


def test_a_turn_has_the_files_that_it_changed_whether_or_not_they_were_committed(repo):
    repo.write("untouched.py", "uncommitted before")
    repo.write("reverted.py", "uncommitted before")
    repo.turn()
    (repo.root / "reverted.py").unlink()
    (repo.root / "src/orders.py").unlink()
    repo.write("src/new.py", "new")
    repo.commit()
    repo.write("src/billing.py", "edited")
    repo.turn()
    assert repo.versions()[1]["changed"] == ["reverted.py", "src/billing.py", "src/new.py", "src/orders.py"]


@pytest.mark.parametrize("how", ["facts", "off", "forget"])
def test_the_request_is_shown_only_while_words_are_kept(repo, how):
    repo.ok("init", "--capture", "words" if how == "forget" else how)
    repo.turn("Make vouchers lapse")
    if how == "forget":
        repo.ok("forget")
    assert [(each["event"], each["summary"]) for each in repo.versions()] == [("turn", "")]


def test_a_hosts_own_notice_is_no_turn_and_a_request_without_words_is(repo):
    repo.turn("<task-notification>done</task-notification>")
    assert repo.events() == []
    repo.turn("")
    assert repo.events() == ["turn"]


@pytest.mark.parametrize(
    ("command", "program"),
    [
        ("git checkout src/a.py", "git checkout"),
        ("git -C . -c core.pager=cat --no-pager reset -q --hard", "git reset"),
        ("git --git-dir .git switch -f main", "git switch"),
        ("cd src && GIT_TRACE=1 /usr/bin/git stash", "git stash"),
        ("git status; git pull --rebase", "git pull"),
        ("bash -lc 'git read-tree --reset -u HEAD'", "git read-tree"),
        ("git diff --name-only | xargs git checkout --", "git checkout"),
        ("git nuke", "git nuke"),
        ("git checkout -f -b new", "git checkout"),
        ("git worktree remove -f ../x", "git worktree"),
        ("git show HEAD:a.py > a.py", "git"),
        ("gh pr checkout 7 --force", "gh"),
        ("echo > src/a.py", "echo"),
        ("mv a.py b.py", "mv"),
        ("python rewrite.py", "python"),
        ("Remove-Item -Recurse src", "remove-item"),
        ("git status && git log -p | head", None),
        ("git add -A && git commit -m 'git reset --hard' && git push", None),
        ("git checkout -b new", None),
        ("git stash list", None),
        ("echo git reset --hard", None),
        ("mkdir -p out && pytest -q 2>&1 | tail", None),
    ],
)
def test_what_is_not_known_to_be_harmless_is_risky(command, program):
    assert risky_program(command) == program


def test_work_of_the_running_turn_is_kept_before_a_command_and_only_once(host):
    repo = host.project
    repo.commit()
    host.ask("Tidy the sources")
    repo.write(*WORK)
    host.shell("PreToolUse", "python report.py")
    host.shell("PreToolUse", "git switch -f main")
    repo.git("switch", "-qf", "main")
    (kept,) = (each for each in repo.versions() if each["event"] == "command")
    repo.ok("rewind", kept["id"], "--yes")
    assert repo.read(WORK[0]).encode() == WORK[1]


@pytest.mark.parametrize(
    "arguments",
    [
        {"command": "git -C ../search checkout ."},
        {"command": "cd ../search/src && git stash drop"},
        {"command": "git worktree remove --force ../search"},
        {"command": "rm ../search/src/billing.py"},
        {"command": "git reset --hard", "workdir": "../search"},
    ],
    ids=str,
)
def test_a_command_that_reaches_another_work_tree_keeps_that_ones_work(repo, arguments):
    other = repo.add_work_tree("search")
    other.write(*WORK)
    before_command(repo, **arguments)
    assert WORK in other.kept()


def test_no_argument_of_a_command_is_stored(repo):
    before_command(repo, "git checkout tulip-harbour")
    assert [each["summary"] for each in repo.versions()] == ["git checkout"]


def test_many_commands_do_not_push_the_turns_out_of_the_table(repo):
    repo.turn()
    for number in range(42):
        repo.write("src/billing.py", str(number))
        before_command(repo, "python try.py")
    assert (" turn " in repo.ok("history"), repo.ok("history", "--all").count("before python")) == (True, 42)


def test_nothing_is_copied_from_the_home_folder(repo):
    home = Project(Path.home().resolve())
    home.write("taxes.txt", "private")
    home.turn()
    home.git("init", "-q")
    home.turn()
    assert (home.versions(), "home folder" in home.run("rewind").err) == ([], True)


def test_a_store_inside_the_work_tree_is_neither_copied_nor_rewound(repo, monkeypatch):
    monkeypatch.setenv("CHECKPOINT_STATE_DIR", str(repo.root / "state"))
    repo.turn()
    repo.write("src/billing.py", "wrecked")
    repo.turn()
    repo.ok("rewind", "--yes")
    assert (repo.events(), {path for path, _ in repo.kept()}) == (["rewind", "turn", "turn"], {"src/billing.py"})


def test_a_large_folder_without_git_is_said_once_to_have_no_snapshots(folder, monkeypatch):
    monkeypatch.setattr(work_files, "MAX_WITHOUT_GIT", 1)
    assert ["without git" in folder.turn() for _ in range(2)] == [True, False]
    assert folder.kept() == set()


def test_a_failed_git_status_is_never_taken_for_a_clean_work_tree(repo):
    repo.write(".git/index", "damaged")
    assert "took no snapshot" in repo.turn()
    (turn,) = repo.versions()
    assert ("git" in turn["problem"], "holds no work files" in repo.run("rewind", turn["id"]).err) == (True, True)


def test_a_snapshot_that_the_deadline_cuts_short_does_not_replace_a_whole_one(repo, monkeypatch):
    for name in "abc":
        repo.write(f"src/{name}.py", name)
    repo.turn()
    monkeypatch.setattr(snapshot, "_READ_IN_ANY_CASE", 1)
    monkeypatch.setattr(Workspace, "seconds_left", -1)
    assert "2 files (not reached before the hook's deadline)" in repo.turn()
    assert [each["files"] for each in repo.versions()] == [1, 3]


def test_a_turn_costs_about_the_file_that_it_changed(repo):
    def size():
        return sum(map(len, Project(repo.workspace.store.folder).tree().values()))

    chance = random.Random(0)
    repo.turn()
    before = size()
    for number in range(30):
        repo.write(f"src/part_{number}.py", chance.randbytes(20_000))
        repo.turn()
    assert (len(repo.versions()), (size() - before) / 30 < 22_000) == (31, True)
