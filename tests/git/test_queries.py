"""How often git is run, and what is read of its answers."""

import subprocess

import pytest

from checkpoint_lsp.fs import subprocesses
from checkpoint_lsp.git import renames
from checkpoint_lsp.workspace import index
from tests.project import BILLING, HANDOFF, handoff, note, posix_only


@pytest.fixture
def calls(monkeypatch):
    """The arguments of each git that is started from now on, and its output."""
    made, run = [], subprocesses.run

    def recording(command, *rest):
        done = run(command, *rest)
        made.append((" ".join(command[2:]), done.stdout))
        return done

    monkeypatch.setattr(subprocesses, "run", recording)
    return made


def count(calls, words):
    return sum(words in command for command, _ in calls)


@pytest.mark.parametrize("command", [["restore"], ["save", "next", "--task", "Tax", "--next", "Run `pytest -k tax`"]])
def test_a_command_compares_the_work_tree_and_walks_it_once(repo, calls, command):
    repo.write(HANDOFF, handoff(state="All is uncommitted, such as `value_3`"))
    repo.commit()
    repo.work("Add tax")
    repo.write("src/new.py", "x = 1\n")
    repo.ok(*command)
    assert (count(calls, "status --porcelain"), count(calls, "--others") + count(calls, "files=all")) == (1, 1)


def test_work_is_not_called_committed_if_git_status_fails(repo, monkeypatch):
    repo.write(HANDOFF, handoff(state="All is uncommitted"))
    repo.commit()
    repo.work("Add tax")
    repo.write("src/billing.py", "an hour of work")
    run, failed = subprocesses.run, subprocess.CompletedProcess([], 128, b"", b"fatal: out of memory")
    monkeypatch.setattr(
        subprocesses, "run", lambda command, *rest: failed if "status" in command else run(command, *rest)
    )
    assert (repo.rules(HANDOFF), repo.checked(HANDOFF)["status"]) == ([], "unchecked")


def test_many_notes_share_one_search_for_renames(repo, calls):
    for number in range(4):
        repo.write(f"memory/checkpoints/part-{number}.md", note(f"Step {number} is in `src/billing.py`, `src/no.py`"))
        repo.commit()
    repo.git("mv", "src/billing.py", "src/money.py")
    repo.commit()
    messages = [each["findings"][0]["message"] for each in repo.json("list")["checkpoints"]]
    assert messages == ["src/billing.py was renamed to src/money.py. Update the path."] * 4
    assert count(calls, "--find-renames") == 1


def test_two_files_that_had_one_path_each_get_their_own_rename(repo):
    for name in ("money", "prices"):
        repo.write("src/billing.py", BILLING.replace("value", name))
        repo.write(f"memory/checkpoints/{name}.md", note(f"The {name} are in `src/billing.py`"))
        repo.commit()
        repo.git("mv", "src/billing.py", f"{name}.pyx")
        repo.commit()
    for each in repo.json("list")["checkpoints"]:
        assert f"renamed to {each['name']}.pyx" in each["findings"][0]["message"]


def test_a_rename_is_found_past_the_limit_of_gits_own_search(repo, monkeypatch):
    monkeypatch.setattr(renames, "_RENAME_LIMIT", 1)
    repo.write(HANDOFF, handoff(state="Rounding is in `src/billing.py`"))
    repo.commit()
    repo.git("rm", "-q", "src/billing.py", "src/orders.py")
    repo.write("src/money.py", BILLING + "more = 1\n")
    repo.write("src/tax.py", "rate = 21\n")
    repo.commit()
    assert "renamed to src/money.py" in repo.findings("dead-link")[0]["message"]


def test_many_names_are_searched_as_whole_words_and_not_in_prose(repo):
    names = [f"value_{number}" for number in range(1, 41)]
    repo.write(HANDOFF, handoff(state="\n- ".join(f"`{name}` is too low" for name in names)))
    repo.commit()
    repo.write("src/billing.py", "value_1 = value_20 = my_value_2 = value_30x = 0\n")
    repo.write("docs/OLD.MD", " ".join(names))
    repo.write("lib/moved.py", "value_40 = 0\n")
    kept = ("value_1", "value_20", "value_40")
    assert repo.lines_with("dead-symbol") == [f"`{name}` is too low" for name in names if name not in kept]


def test_of_a_large_first_commit_only_the_cited_files_are_read(folder, calls, monkeypatch):
    monkeypatch.setattr(index, "MANY_FILES", 2)
    folder.git("init", "-q")
    folder.write(HANDOFF, handoff(state="`billing.py` is uncommitted"))
    folder.commit("Start")
    restored = folder.json("restore")
    assert [commit["subject"] for commit in restored["since"]["commits"]] == ["Start"]
    assert [finding["rule"] for finding in restored["checkpoint"]["findings"]] == ["stale-git-state"]
    assert [command for command, output in calls if b"orders.py" in output and "ls-files" not in command] == []


@posix_only
def test_odd_names_in_a_commit_are_told_from_its_letters(repo):
    repo.write("A", "one")
    repo.write("D", "one")
    repo.commit()
    repo.commit("Nothing")
    for name in ("A", "D", "line\nbreak"):
        repo.write(name, "two")
    repo.commit("/ A, subject")
    odd, empty, _ = repo.workspace.history.latest(3)
    assert (odd.subject, odd.paths, empty.paths) == ("/ A, subject", ["A", "D", "line\nbreak"], [])
    assert [odd.status_of(name) for name in ("A", "D", "M", "line\nbreak", "break")] == ["M", "M", None, "A", None]
