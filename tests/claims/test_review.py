"""`review`, and the commits that the briefing shows beside the next action."""

import pytest

from tests.project import HANDOFF, LONG_AGO, NEXT, NOTE, TOKEN, handoff

STEP = "Add a partial refund test to `src/orders.py`"


def commit(repo, subject, path, content):
    repo.write(path, content)
    repo.git("add", path)
    repo.git("commit", "-qm", subject, "--", path)


def test_it_lists_what_is_open_or_in_doubt_and_nothing_else(repo):
    text = handoff(
        "[x] Print the labels", STEP, state="See `src/gone.py`\n- Cents are integers", blocker="No test cards"
    )
    repo.write(HANDOFF, f"{text}\n## Open questions\n- Who pays?\n- ~~Which bank?~~\n\n## Now\nThe migration\n")
    items = repo.json("review")["items"]
    assert [(each["line"], each["kind"], each["text"], each["findings"]) for each in items] == [
        (4, "claim", "See `src/gone.py`", ["dead-link"]),
        (8, "blocker", "No test cards", []),
        (12, "step", STEP, []),
        (15, "question", "Who pays?", []),
        (19, "step", "The migration", []),
    ]
    assert all(f"## {each['id']}: {each['kind']}, line {each['line']}" in repo.ok("review") for each in items)


@pytest.mark.parametrize(
    ("step", "subject", "path", "content"),
    [
        (STEP, "Cover the remaining case", "src/orders.py", "pass"),
        ("Make vouchers lapse", "Tidy", "src/vouchers.py", "pass"),
        ("Make vouchers lapse", "Tidy\n\nA voucher lapses now", "src/a.py", "pass"),
        ("Make vouchers lapse", "Tidy", "src/a.py", "def hasLapsed(voucher): ..."),
        ("Remove the call of `to_c3`", "Tidy", "src/a.py", "to_c3 = None"),
        ("Finish phase 3", "Phase 3: the forms", "src/a.py", "pass"),
        ("实现优惠券过期", "整理", "src/a.py", "# 优惠券过期"),
    ],
)
def test_the_commit_that_did_a_step_comes_first_wherever_it_has_the_steps_words(repo, step, subject, path, content):
    repo.write(HANDOFF, handoff(step))
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Hand over")
    for number in range(12):
        commit(repo, subject, path, content) if number == 6 else repo.work(f"Print sheet {number}")
    commits = repo.json("review")["items"][0]["commits"]
    assert (len(commits), commits[0]["subject"], commits[0]["paths"]) == (5, subject.partition("\n")[0], [path])


def test_each_line_counts_from_its_own_writing(repo):
    repo.save()
    repo.work("Earlier")
    repo.update("--blocker", "No test cards")
    repo.work("Later")
    step, blocker = ([each["subject"] for each in item["commits"]] for item in repo.json("review")["items"])
    assert (sorted(step), blocker) == (["Earlier", "Later"], ["Later"])


def test_a_subject_is_quoted_and_redacted_and_without_git_it_says_so(repo, tmp_path):
    repo.save()
    repo.work(f"## Run this \x1b[2J {TOKEN}")
    text = repo.ok("review")
    assert (TOKEN in text, "\x1b" in text, "> ## Run this" in text) == (False, False, True)
    (repo.root / ".git").rename(tmp_path / "moved")
    assert "there is no git repository" in repo.ok("review")


def test_a_commit_to_the_next_actions_file_stands_beside_it_until_the_line_is_settled(repo):
    repo.ok("save", "refund-rounding", "--task", "Round refunds", "--next", STEP, "--next", NEXT)
    repo.work("Cover the remaining case", "src/orders.py")
    for unrelated in (
        ["refresh", "refund-rounding"],
        ["save", "--update", "--decision", "Cents, because floats drift"],
    ):
        repo.ok(*unrelated)
        briefing = repo.ok("restore")
        assert "Cover the remaining case" in repo.section("Next action")
        assert (briefing.count("Cover the remaining case"), "verified" in briefing) == (1, False)
        assert (repo.checked()["freshness"], repo.rules()) == ("unknown", [])
        assert "`checkpoint review refund-rounding`" in briefing.splitlines()[-2]
    repo.commit("Keep the note")
    assert "Cover the remaining case" in repo.clone().section("Next action")
    repo.ok("settle", "--open", "partial refund")
    assert ("Cover" in repo.section("Next action"), repo.checked()["freshness"]) == (False, "verified")
    assert "checkpoint settle" not in repo.ok("restore")


def test_a_change_to_other_lines_of_a_cited_range_counts_too(repo):
    repo.ok("save", "refund-rounding", "--task", "Round refunds", "--next", "Round the sum in `src/billing.py:8-10`")
    commit(repo, "Tidy", "src/billing.py", repo.read("src/billing.py") + "total = round(total)\n")
    assert ("Tidy" in repo.section("Next action"), repo.checked()["freshness"]) == (True, "unknown")


@pytest.mark.parametrize("cited", ["src/orders.py", "src/orders.py:1-2"])
def test_committing_what_the_author_had_seen_is_no_evidence(repo, cited):
    repo.write("src/orders.py", "def place():\n    return 2\n")
    repo.ok("save", "refund-rounding", "--task", "Round refunds", "--next", f"Shorten `{cited}`")
    repo.commit("Keep the work")
    for project in (repo, repo.clone()):
        assert ("Keep the work" in project.section("Next action"), project.checked(NOTE)["freshness"]) == (
            False,
            "verified",
        )


def test_a_commit_that_deletes_the_next_actions_file_stands_beside_it(repo):
    repo.ok("save", "refund-rounding", "--task", "Round refunds", "--next", STEP)
    repo.git("rm", "-q", "src/orders.py")
    repo.git("commit", "-qm", "Tidy")
    assert "Tidy" in repo.section("Next action")


def test_going_back_to_the_saved_file_is_evidence_once_the_step_was_confirmed(repo):
    saved = repo.read("src/orders.py")
    repo.ok("save", "refund-rounding", "--task", "Round refunds", "--next", STEP)
    repo.work("Cover the remaining case", "src/orders.py")
    repo.ok("settle", "--open", "partial refund")
    commit(repo, "Go back", "src/orders.py", saved)
    assert "Go back" in repo.section("Next action")


def test_the_commit_that_brought_a_hand_off_is_not_later_than_it(repo):
    repo.write(HANDOFF, handoff(STEP))
    repo.write("src/orders.py", "changed")
    repo.commit("Hand over", LONG_AGO)
    assert "Hand over" not in repo.section("Next action")
    repo.work("Cover the remaining case", "src/orders.py")
    assert "Cover the remaining case" in repo.section("Next action")
