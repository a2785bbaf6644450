import subprocess

from checkpoint_lsp.actions.check.check import check, check_while_typing
from checkpoint_lsp.claims.model import Outcome
from tests.project import BILLING, HANDOFF, NOTE, handoff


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
    assert [verdict.outcome for verdict in checked.verdicts.branch] == [Outcome.HOLDS]


def test_a_verdict_follows_its_text_through_typing(repo):
    repo.write(HANDOFF, handoff(state="The rate is `value_3`"))
    repo.commit()
    repo.write("src/billing.py", "")
    workspace = repo.workspace
    first = check(workspace, workspace.load(HANDOFF))
    typed = check_while_typing(workspace, workspace.parse(HANDOFF, "A new line\n" + repo.read(HANDOFF)), first)
    ((claim, outcome, evidence),) = typed.verdicts.symbols
    assert (typed.checkpoint.source[claim.span], outcome, evidence.path) == ("value_3", Outcome.GONE, "src/billing.py")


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
    workspace = workspace.refreshed(relist=False)
    monkeypatch.delattr(subprocess, "Popen")
    typed = check_while_typing(workspace, workspace.parse(HANDOFF, "See `lib/new.py`\n" + text), first)
    rules = ["dead-link", "stale-git-state", "maybe-done", "dead-command", "dead-symbol"]
    assert [finding.rule for finding in typed.findings] == rules
