"""Seeded runs of every command that writes. Whatever one of them replaced can be had back through `history`."""

import os
import random

import pytest

from tests.project import NEXT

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
def test_whatever_a_command_replaces_can_be_had_back(repo, days_ago, seed):
    chance, replaced = random.Random(seed), set()
    repo.git("branch", "other")
    for step in range(STEPS):
        word = f"word{step}"
        if chance.random() < 0.5:
            by_hand(repo, chance, word)
        command, before = a_command(repo, chance, word), contents(repo)
        with days_ago(29 * (1 - step / STEPS)):  # so that the daily collection runs too
            result = repo.run(*command)
        assert result.code in (0, 1) and "Error" not in result.err, (command, result)
        assert result.code == 0 or contents(repo) == before, (command, result)
        replaced |= before - contents(repo)
        assert replaced <= repo.kept(), command
    assert len(replaced) > 10 and replaced <= everything_in_history(repo)
