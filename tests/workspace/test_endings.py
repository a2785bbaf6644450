"""Every command takes the same endings for a note's file."""

import pytest

from tests.project import NEXT, handoff


@pytest.mark.parametrize("name", ["HANDOFF.markdown", "HANDOFF.mdx", "HANDOFF.Md", "HANDOFF.MARKDOWN", "HANDOFF.TXT"])
def test_a_note_is_found_restored_and_refreshed_whatever_its_ending(repo, name):
    repo.write(name, handoff(state="Rounding is in `src/billing.py`"))
    assert [each["path"] for each in repo.json("list")["checkpoints"]] == [name]
    assert NEXT in repo.ok("restore", name)
    repo.ok("refresh", name)
    assert repo.checked(name)["freshness"] == "verified"


@pytest.mark.parametrize("ending", [".mdx", ".MD", ".markdown"])
def test_a_rule_file_may_point_to_any_of_them(repo, ending):
    repo.write("AGENTS.md", f"Read `docs/a/b/refunds{ending}` first.\n")
    repo.write(f"docs/a/b/refunds{ending}", handoff())
    assert repo.latest() == f"docs/a/b/refunds{ending}"
