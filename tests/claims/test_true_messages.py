"""A message states only what git shows."""

import pytest

from tests.project import BILLING, HANDOFF, LONG_AGO, handoff


def sizes(project):
    (finding,) = project.checked()["findings"]
    return finding["message"].partition("(")[2].partition(")")[0]


@pytest.mark.parametrize("cited", ["src/billing.py", "src/billing.py:5-6"])
def test_the_commit_of_the_saved_work_is_not_counted(repo, cited):
    repo.replace("src/billing.py", "value_5 = 5\n", "value_5 = 50\n")
    repo.save(progress=f"Rounding is in `{cited}`")
    repo.commit()
    repo.replace("src/billing.py", "value_6 = 6\n", "value_6 = 60\n")
    assert sizes(repo) == "+1 -1"
    repo.commit()
    assert sizes(repo) == "+1 -1, 1 commit"


def test_commits_to_other_lines_are_not_counted(repo):
    repo.save(progress="Rounding is in `src/billing.py:5-6`")
    repo.write("src/billing.py", "import math\n" * 9 + BILLING)
    repo.commit()
    repo.replace("src/billing.py", "value_6 = 6\n", "value_6 = 60\n")
    assert sizes(repo) == "+1 -1"
    repo.commit()
    for old, new in (("import math\n", ""), ("value_7 = 7\n", "value_7 = 70\nmore\n"), ("value_5 = 5", "value_5 = 0")):
        repo.replace("src/billing.py", old, new)
        repo.commit()
    assert sizes(repo).endswith(", 2 commits")


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (("--author", "Ann <ann@example.invalid>"), "has a committer other than its author"),
        (("--date", LONG_AGO), "has a commit date other than its author date"),
        (("-m", "Hand over (#12)"), "has the subject of a squash or a merge"),
    ],
)
def test_a_commit_is_not_said_to_be_rewritten(repo, flags, reason):
    repo.write(HANDOFF, handoff(state="Rounding is in `src/billing.py`"))
    repo.git("add", "-A")
    repo.git("commit", "-q", *flags, "-m", "Hand over")
    checked = repo.checked(HANDOFF)
    assert checked["freshness"] == "unknown"
    assert checked["freshness_reason"] == f"src/billing.py: the line's commit {reason}, so the line may be older"


@pytest.mark.parametrize("cited", ["", ", as in `src/orders.py`"], ids=["whole", "in part"])
def test_a_refresh_does_not_hide_that_a_planned_file_has_been_created(repo, cited):
    repo.write(HANDOFF, handoff("Create new `src/vat.py`", state=f"Cents are integers{cited}"))
    repo.commit(date=LONG_AGO)
    repo.work("Rates", "src/vat.py")
    (repo.root / "src/orders.py").unlink()
    repo.ok("refresh", HANDOFF)
    assert repo.lines_with("maybe-done") == ["Create new `src/vat.py`"]
