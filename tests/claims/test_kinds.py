import subprocess

from checkpoint_lsp.actions.check.check import check, check_while_typing
from checkpoint_lsp.claims import kinds
from checkpoint_lsp.claims.branch import BRANCH
from checkpoint_lsp.claims.model import Claim, ClaimKind, Outcome, Verdict
from checkpoint_lsp.text.source import Span
from tests.project import BILLING, HANDOFF, NOTE, handoff, note


def test_each_outcome_of_a_cited_file(repo):
    repo.write("src/tax.py", "rate = 21\n")
    repo.write("src/old.py", "x = 1\n")
    repo.write(".env", "A=1\n")
    repo.save(progress="See `src/orders.py`, `src/billing.py:5-6`, `src/tax.py`, `src/old.py` and `.env`")
    repo.write("src/billing.py", "\n" + BILLING)
    repo.write("src/tax.py", "rate = 9\n")
    (repo.root / "src/old.py").unlink()
    checked = check(repo.workspace, repo.workspace.load(NOTE))
    assert {checked.checkpoint.source[claim.span]: outcome for claim, outcome, _ in checked.files} == {
        "src/orders.py": Outcome.HOLDS,
        "src/billing.py:5-6": Outcome.MOVED,
        "src/tax.py": Outcome.CHANGED,
        "src/old.py": Outcome.GONE,
        ".env": Outcome.UNKNOWN,
    }
    assert [verdict.outcome for verdict in BRANCH.among(checked.verdicts)] == [Outcome.HOLDS]


def test_a_new_kind_is_judged_and_follows_its_text_through_typing(folder, monkeypatch):
    def spot(checkpoint):
        at = checkpoint.source.text.index("port 80")
        return [Claim(port, Span(at, at + 7), 80)]

    def judge(subject, claims):
        judged.extend(claims)
        return [Verdict(claim, Outcome.CHANGED, 8080) for claim in claims]

    port, judged, workspace = ClaimKind(spot, judge), [], folder.workspace
    monkeypatch.setattr(kinds, "KINDS", (*kinds.KINDS, port))
    first = check(workspace, workspace.parse(NOTE, note("Listens on port 80")))
    typed = check_while_typing(workspace, workspace.parse(NOTE, note("It now listens on port 80")), first)
    ((claim, outcome, evidence),) = port.among(typed.verdicts)
    assert (typed.checkpoint.source[claim.span], outcome, evidence) == ("port 80", Outcome.CHANGED, 8080)
    assert len(judged) == 1


def test_a_keystroke_keeps_every_verdict_and_runs_no_git(repo, monkeypatch):
    repo.write("Makefile", "seed:\n")
    text = handoff("Round each refund to whole cents", "Run `make seed` for `value_3`", state="All is uncommitted")
    repo.write(HANDOFF, text)
    repo.commit()
    repo.write("Makefile", "")
    repo.write("src/billing.py", "")
    repo.commit("Round refunds to cents")
    workspace = repo.workspace
    first = check(workspace, workspace.load(HANDOFF))
    workspace.index.warm()
    monkeypatch.delattr(subprocess, "run")
    typed = check_while_typing(workspace, workspace.parse(HANDOFF, "See `lib/new.py`\n" + text), first)
    rules = ["dead-link", "stale-git-state", "maybe-done", "dead-command", "dead-symbol"]
    assert [finding.rule for finding in typed.findings] == rules
