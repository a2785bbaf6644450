"""A note can lie uncommitted while its steps are done."""

import pytest

from tests.project import HANDOFF, handoff


@pytest.mark.parametrize(("stated", "is_given"), [("2025-03-01", True), ("2025-03-05", False)])
def test_a_commit_before_the_notes_own_counts_only_if_the_notes_date_is_earlier(folder, stated, is_given):
    folder.git("init", "-q", "-b", "main")
    folder.commit(date="2025-02-01T10:00:00Z")
    folder.work("Make vouchers lapse", date="2025-03-03T10:00:00Z")
    folder.write(HANDOFF, f"Updated: {stated}\n\n" + handoff("Make vouchers lapse"))
    folder.commit("Hand over", "2025-03-06T10:00:00Z")
    (item,) = folder.json("review")["items"]
    assert [each["subject"] for each in item["commits"]] == ["Make vouchers lapse"] * is_given
