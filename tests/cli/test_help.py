"""`checkpoint --help`, and the help of each command."""

import re

import pytest

from checkpoint_lsp.cli.arguments import COMMANDS
from tests.project import TOP


def groups_in(text):
    """The commands under each heading of the help."""
    found = re.findall(r"(?m)^(\S.*):\n((?:  \S.*\n)+)", text)
    return {title: [row.split()[0] for row in rows.splitlines()] for title, rows in found}


def test_every_command_is_listed_once_with_the_daily_ones_first_and_the_plumbing_last(folder):
    first, *middle, last = groups_in(folder.ok("--help")).values()
    assert {"status", "restore", "continue", "save", "note", "done"} <= set(first)
    assert {"hook", "lsp", "mcp"} <= set(last)
    assert sorted(name for group in (first, *middle, last) for name in group) == sorted(COMMANDS)


def test_the_help_fits_80_columns(folder):
    assert [line for line in folder.ok("--help").splitlines() if len(line) > 80] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_a_help_of_its_own(folder, name):
    text = folder.ok(name, "--help")
    assert text.startswith(f"usage: checkpoint {name} ")
    assert "Daily work" not in text


def test_the_reference_in_the_manual_has_the_same_groups(folder):
    reference = (TOP / "docs/commands.md").read_text("utf-8").partition("\n## Reference\n")[2]
    groups = [(part.partition("\n")[0], re.findall(r"(?m)^#### (.+)", part)) for part in reference.split("\n### ")[1:]]
    assert groups
    assert groups == list(groups_in(folder.ok("--help")).items())
