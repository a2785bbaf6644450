"""Seeded runs of commands, turns, moves and removed work trees. Whatever was replaced can be had back by `history`."""

import os
import random

import pytest

from tests.project import NEXT, Project

NAMES = ("first-part", "second-part")
CODE = ("src/billing.py", "src/orders.py", "src/new.py")
AUTOSAVE = "memory/checkpoints/autosave.md"
SEEDS = int(os.environ.get("SEEDS", "4"))
STEPS = 60


def contents(project):
    """Of the checkpoints and the code."""
    notes = [file.relative_to(project.root).as_posix() for file in project.root.glob("memory/checkpoints/**/*.md")]
    paths = [path for path in (*CODE, *notes) if project.exists(path) and not path.endswith("-log.md")]
    return {(path, (project.root / path).read_bytes()) for path in paths}


def a_command(project, chance, word):
    name, cited = chance.choice(NAMES), f"{word} is in `{chance.choice(CODE[:2])}`"
    version = chance.choice(project.versions() or [{"id": "", "path": None}])
    return chance.choice(
        [
            ["save", name, "--force", "--task", word, "--next", NEXT, "--progress", cited],
            ["save", name, "--task", word, "--next", f"Run `make {word}`", "--progress", cited],
            ["save", name, "--update", "--next", f"Run `make {word}`", "--progress", cited],
            ["note", cited],
            ["restore", name, "--files", "--yes"],
            ["restore", "--from", version["id"], "--files", "--yes"],
            ["restore", "--undo"],
            ["rewind", "--yes"],
            ["rewind", version["id"], "--yes"],
            ["undelete", version["path"] or name, "--from", version["id"]],
            ["undelete", name],
            ["refresh", name],
            ["delete", name],
            ["done", name],
            ["prune", "--keep", "0"],
            ["prune"],
            ["autosave"],
        ]
    )


def by_hand(project, chance, word):
    """What the user does replaces things too, but that is no command's doing."""
    path = chance.choice([*CODE, *CODE, AUTOSAVE, *(f"memory/checkpoints/{name}.md" for name in NAMES), None])
    if path is None:
        project.commit()
        project.git("checkout", "-q", "other" if project.workspace.git.branch == "main" else "main")
    elif path in CODE:
        project.write(path, f"{word} = 1\n")
    elif project.exists(path):
        project.write(path, project.read(path) + f"\n## Scratch {word}\nBy hand.\n")


def a_turn(project, chance, word):
    """An agent edits, and may run a command that discards work. Gives the files at the request, and what it lost."""
    project.turn()
    at_request = code_of(project)
    project.write(chance.choice(CODE), f"{word} = 2\n")
    if chance.random() < 0.5:
        project.hook("PreToolUse", tool_name="Bash", tool_input={"command": "git checkout src"})
        edited = uncommitted_code(project)
        project.git("checkout", "src")
        return at_request, edited
    project.hook("Stop")
    return at_request, set()


def in_a_removed_work_tree(project, word):
    """Gives the checkpoint and the code that went with it."""
    tree = project.add_work_tree(word)
    tree.write(CODE[2], f"{word} = 3\n")
    tree.save(f"{word}-part")
    tree.write(CODE[0], f"{word} = 4\n")
    command = f"git worktree remove --force ../{word}"
    project.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
    held = {each for each in contents(tree) if word.encode() in each[1]}
    project.git(*command.split()[1:])
    return held


def code_of(project):
    return {each for each in contents(project) if each[0] in CODE}


def uncommitted_code(project):
    listed = project.git("status", "--porcelain", "-uall")
    return {each for each in code_of(project) if each[0] in listed}


def everything_in_history(project):
    """Had back with the commands alone."""
    seen = set()
    for version in project.versions():
        if version["path"]:
            project.ok("undelete", version["path"], "--from", version["id"])
        if version["files"]:
            project.ok("restore", "--from", version["id"], "--files", "--yes")
        seen |= contents(project)
    return seen


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whatever_a_command_or_an_agent_replaces_can_be_had_back(repo, days_ago, seed):
    chance, replaced, turns = random.Random(seed), set(), {}
    repo.git("branch", "other")
    for step in range(STEPS):
        word = f"word{step}"
        with days_ago(29 * (1 - step / STEPS)):  # so that the daily collection runs too
            if chance.random() < 0.5:
                by_hand(repo, chance, word)
            if chance.random() < 0.3:
                at_request, discarded = a_turn(repo, chance, word)
                turns[next(each["id"] for each in repo.versions() if each["event"] == "turn")] = at_request
                replaced |= discarded
            if step % 20 == seed % 20:
                replaced |= in_a_removed_work_tree(repo, word)
            if step % 20 == (seed + 10) % 20:
                repo = Project(repo.root.rename(repo.root.with_name(f"shop-{step}")))
            command, before = a_command(repo, chance, word), contents(repo)
            result = repo.run(*command)
            assert result.code in (0, 1) and "Error" not in result.err, (command, result)
            assert result.code == 0 or contents(repo) == before, (command, result)
            replaced |= before - contents(repo)
            assert replaced <= repo.kept(), command
    assert len(turns) > 5
    for turn, at_request in turns.items():
        repo.ok("rewind", turn, "--yes")
        assert code_of(repo) == at_request
    assert len(replaced) > 10 and replaced <= everything_in_history(repo)
