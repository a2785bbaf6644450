import os

import pytest

from checkpoint_lsp.actions.save.buffers import check_buffer
from tests.project import HANDOFF, NOTE, handoff

STEP, OTHER = "Round each refund to whole cents", "Send the receipt by mail"


def written(repo, *steps, **fields):
    repo.write(HANDOFF, handoff(*steps, **fields))
    repo.commit("Write the note")


@pytest.mark.parametrize(
    ("step", "subject"),
    [
        (STEP, "Round refunds to cents"),
        (STEP, "fix(billing): refunds are rounded to whole cents (#41)"),
        ("**Coupon stacking**: two codes on one order must not both apply", "Stop coupons from stacking"),
        ("Add tests for the VAT lookup", "test: cover the VAT lookup"),
        ("Remove the legacy invoice printer", "Drop the invoice printer"),
        ("Start phase 3 (mail)", "Phase 3: queue and templates"),
        ("#31 gift cards", "Redeem vouchers, for #31"),
        ("退款金额按行舍入", "feat: 实现退款金额舍入"),
        ("Calcular el impuesto del reembolso", "Calcula impuestos en reembolsos"),
    ],
)
def test_a_subject_that_describes_the_step(repo, step, subject):
    written(repo, step, OTHER)
    repo.work(subject)
    assert repo.lines_with("maybe-done") == [step]


@pytest.mark.parametrize(
    ("step", "subject"),
    [
        (STEP, "Log the refund"),
        ("Set up GitHub Actions", "Link to GitHub from the footer"),
        ("Add tests for the VAT lookup", "Add the VAT lookup"),
        ("Add the VAT lookup", "Add tests for the VAT lookup"),
        ("Remove the invoice printer", "Speed up the invoice printer"),
        ("Deploy the invoice printer", "Add the invoice printer"),
        ("Phase 3: invoice printer", "Phase 2: invoice printer layout"),
        (STEP, "WIP: round refunds to cents"),
        ("Update the code and fix the remaining issues", "Update code, fix issues"),
        ("更新代码并修复问题", "修复代码问题"),
    ],
)
def test_a_subject_that_only_resembles_it(repo, step, subject):
    written(repo, step)
    repo.work(subject)
    assert repo.lines_with("maybe-done") == []


def test_a_commit_that_only_plans_it_or_was_reverted_or_came_before(repo):
    repo.work("Round refunds to cents")
    written(repo, STEP)
    repo.work("Round refunds to whole cents", "docs/design.md")
    assert repo.lines_with("maybe-done") == []
    repo.work("Round each refund to cents")
    repo.git("revert", "--no-edit", "HEAD")
    assert repo.lines_with("maybe-done") == []


def test_a_commit_that_finishes_a_phase_does_the_steps_under_it(repo):
    repo.write(HANDOFF, "## Next\n### Sprint 7\n- [ ] Logging\n### Sprint 8\n- [ ] Billing\n")
    repo.commit()
    repo.work("Complete sprint 7")
    assert repo.lines_with("maybe-done") == ["### Sprint 7", "[ ] Logging"]


def test_a_blocker_needs_a_commit_that_resolves_something(repo):
    blocker = "The gateway rejects partial refunds"
    written(repo, blocker=blocker)
    repo.work("Log when the gateway rejects partial refunds")
    assert repo.lines_with("maybe-done") == []
    repo.work("Fix partial refunds at the gateway")
    assert repo.findings("maybe-done")[0]["message"].startswith("This may be resolved")


@pytest.mark.parametrize("how", ["saved", "committed", "untracked"])
@pytest.mark.parametrize("commits", [True, False])
def test_a_file_or_a_name_that_the_step_would_create(repo, how, commits):
    steps = [
        "Create `src/mail.py` for the receipts",
        "Add `round_half_even` beside the other helpers",
        "Create a second total in `src/orders.py`",
        "Add `value_3` to the export",
        "Create `src/pdf.py`",
    ]
    repo.write(HANDOFF, handoff(*steps))
    if how == "saved":
        repo.ok("save", "refunds", "--task", "Refunds", "--next", "Ask", "--dialect", "team")
        header = repo.read("docs/SESSION-CHECKPOINT.md").split("---\n")[1]
        repo.write(HANDOFF, f"---\n{header}---\n{handoff(*steps)}")
        repo.ok("refresh", HANDOFF)
    elif how == "committed":
        repo.commit()
    repo.write("src/mail.py", "QUEUE = []\n")
    repo.write("src/orders.py", "def round_half_even(amount):\n    return amount\n")
    if commits:
        repo.git("add", "src")
        repo.git("commit", "-qm", "More")
    assert repo.lines_with("maybe-done") == steps[:2]


def test_a_file_that_came_with_the_note_is_not_the_steps_work(repo):
    repo.write("src/mail.py", "QUEUE = []\n")
    written(repo, "Add a retry to `src/mail.py`")
    assert repo.lines_with("maybe-done") == []


def test_a_file_that_the_step_would_delete(repo):
    written(repo, "Delete `src/orders.py`")
    repo.git("rm", "-q", "src/orders.py")
    repo.commit("Tidy")
    assert "src/orders.py has been removed" in repo.findings("maybe-done")[0]["message"]


@pytest.mark.parametrize("commits", [True, False])
def test_a_later_note_that_ticks_it(repo, commits):
    repo.write("memory/checkpoints/earlier.md", f"## Done\n- {OTHER}\n")
    repo.touch("memory/checkpoints/earlier.md", -60)
    repo.commit()
    written(repo, STEP, OTHER)
    repo.write(NOTE, f"## Next\n- [x] {STEP}\n- [ ] {OTHER}\n")
    repo.touch(NOTE, 5)
    if commits:
        repo.commit()
    assert repo.lines_with("maybe-done") == [STEP]


@pytest.mark.parametrize("commits", [True, False])
def test_each_line_counts_from_when_it_was_written(repo, commits):
    def write(text):
        old = repo.read(HANDOFF) if repo.exists(HANDOFF) else ""
        repo.write(HANDOFF, text)
        repo.commit("Note") if commits else check_buffer(repo.workspace, HANDOFF, text, old)

    write(handoff(STEP))
    repo.work("Round refunds to whole cents")
    repo.work("Send receipts by mail")
    write(handoff(STEP.replace(" to ", "\n  to "), OTHER))
    assert repo.lines_with("maybe-done") == ["Round each refund"]


def test_a_step_that_is_added_to_a_saved_checkpoint_is_newer_than_its_header(repo):
    repo.ok("save", "refund-rounding", "--task", "Refunds", "--next", STEP)
    repo.work("Round refunds to whole cents")
    repo.work("Send receipts by mail")
    repo.replace(NOTE, STEP, f"- {STEP}\n- {OTHER}")
    assert repo.lines_with("maybe-done", NOTE) == [STEP]


@pytest.mark.parametrize("saved", [True, False])
def test_neither_a_refresh_nor_an_autosave_hides_it(repo, saved):
    repo.ok("save", "refund-rounding", "--task", "Refunds", "--next", STEP) if saved else repo.write(
        NOTE, handoff(STEP)
    )
    repo.work("Round refunds to whole cents")
    for _ in range(2):
        repo.ok("refresh", "refund-rounding")
        repo.commit()
        assert repo.lines_with("maybe-done", NOTE) == [STEP]
    repo.ok("autosave")
    assert bool(repo.findings("maybe-done", "memory/checkpoints/autosave.md")) == saved


@pytest.mark.parametrize(("stored", "marked"), [(0.2, []), (0.8, [STEP]), (1.01, [STEP]), (3600, [])])
def test_a_commit_from_the_notes_own_second_counts_from_when_git_stored_it(repo, stored, marked):
    """Git may store it in the next second. A file from much later is a fetched copy, and tells nothing."""
    second = int(repo.git("log", "-1", "--format=%ct")) + 10
    repo.work("Round refunds to whole cents", date=f"{second} +0000")
    name = repo.git("rev-parse", "HEAD").strip()
    os.utime(repo.root / ".git/objects" / name[:2] / name[2:], (second + stored,) * 2)
    os.utime(repo.write(HANDOFF, handoff(STEP)), (second + 0.5,) * 2)
    assert repo.lines_with("maybe-done") == marked


@pytest.mark.parametrize(
    ("line", "ticked"),
    [("- [ ] {}", "- [x] {}"), ("1. {}", "1. [x] {}"), ("{}", "✅ {}"), ("### {}", "### ✅ {}")],
)
def test_the_fix_ticks_it_and_is_never_applied_unasked(repo, line, ticked):
    text = f"## Next\n{line.format(STEP)}\n\n{line.format(OTHER)}\n"
    repo.write(HANDOFF, text)
    repo.commit()
    repo.work("Round refunds to whole cents")
    assert repo.run("check", "--fix", "--strict").code == 0
    assert repo.read(HANDOFF) == text
    repo.write(HANDOFF, repo.fixed(text, "maybe-done", HANDOFF))
    assert ticked.format(STEP) in repo.read(HANDOFF)
    assert (repo.checked(HANDOFF)["next_action"], repo.findings("maybe-done")) == (OTHER, [])
