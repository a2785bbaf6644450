import re
import textwrap

import pytest

from checkpoint_lsp.analysis.findings import Finding
from checkpoint_lsp.note.commit import Commit
from checkpoint_lsp.rules.engine import RULES
from checkpoint_lsp.rules.explanations import explanation
from checkpoint_lsp.rules.wording import evidence_paragraphs
from checkpoint_lsp.text.source import Span, apply_edits
from tests.project import NOTE, TOKEN, note
from tests.samples import TEAM

EXAMPLES = [
    (name, kind, textwrap.dedent(text))
    for name in RULES
    for kind, text in re.findall(r"(Bad|Good):\n\n((?:    .*\n?)+)", explanation(name))
]


@pytest.mark.parametrize(("name", "kind", "text"), EXAMPLES, ids=[f"{name}-{kind}" for name, kind, _ in EXAMPLES])
def test_the_examples_of_each_rule(folder, name, kind, text):
    assert bool(folder.marked(text, name)) == (kind == "Bad")


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        *((name, ["forbidden-name"]) for name in ("task", "WORK", "Save", "untitled_3", "backup", "task-2")),
        *((name, ["name-style"]) for name in ("Refund_Rounding", "refundRounding", "a--b")),
        *((name, []) for name in ("backup-rotation", "task-queue", "release-1.2", "退款-舍入")),
    ],
)
def test_names(folder, name, rules):
    assert [finding.rule for finding in folder.report(note(), f"memory/checkpoints/{name}.md").findings] == rules
    assert folder.report(note(), f".claude/handoffs/{name}.md").findings == ()


def test_the_name_fix_comes_from_the_task(folder):
    (finding,) = folder.report(note(), "memory/checkpoints/task.md").findings
    assert finding.fixes[0].rename_to == "memory/checkpoints/round-refunds-per-line-item.md"


@pytest.mark.parametrize(
    "line",
    [
        "Worked on auth",
        "Tinkered with `src/billing.py` for a bit",
        "Fixed several problems",
        "Everything is going well",
        "Continue testing",
        "Update `src/billing.py`",
        "`src/billing.py`",
        "优化了一下相关代码",
        "bug查漏补缺",
    ],
)
def test_vague_lines(folder, line):
    assert folder.marked(note(line), "vague-progress") == [line]
    assert folder.marked(note(next_action=line), "vague-next-action") == [line]


@pytest.mark.parametrize(
    "line",
    [
        "Fixed the login redirect loop",
        "Worked on invoices: the PDF footer now prints the VAT number",
        "Raise the upload limit to 50 MB",
        "make release",
        "Run `pytest`",
        "Create `src/billing.py`",
        "把退款金额改为按行舍入",
        "Quelques améliorations diverses",
        "Continuar con el trabajo",
        "いろいろ作業した",
        "Продолжить работу",
    ],
)
def test_specific_lines_and_other_languages_pass(folder, line):
    assert folder.report(note(line, line)).findings == ()


def test_a_vague_line_with_details_under_it_passes(folder):
    assert (
        folder.report(note("Various fixes\n  - Totals round per line", "- Continue:\n  - Run `make seed`")).findings
        == ()
    )


def test_the_missing_section_is_added_in_its_place(folder):
    text = note(extra="\n## Blockers\n").replace("## Progress\n- Refunds round per line item\n\n", "")
    (finding,) = folder.report(text).findings
    assert "## Progress\n\n\n## Next Action" in apply_edits(text, [finding.fixes[0].change])
    assert folder.report("# Notes\nNext: tag v2.1 on main").findings == ()


@pytest.mark.parametrize(
    "secret",
    [
        TOKEN,
        "AKIA" + "Q7" * 8,
        "sk-ant-" + "x1Yz" * 8,
        "-----BEGIN RSA PRIVATE KEY-----\n" + "Ab1+" * 16,
        "https://bot:" + "s3cr3tpw@example.com",
    ],
)
def test_secrets_are_found_and_never_echoed(folder, secret):
    folder.write(NOTE, note(next_action=f"Deploy `src/gone.py` with {secret}"))
    assert "secret" in folder.rules()
    hidden = secret.removesuffix("@example.com")[-8:]
    for command in (["check"], ["check", "--format", "json"], ["check", "--format", "github"], ["restore"], ["list"]):
        assert hidden not in folder.run(*command).out


def test_lookalikes_are_no_secrets(folder):
    assert (
        folder.marked(note("ghp_" + "x" * 36 + ", task-" + "a-b-" * 9 + ", redis://u:${PW}@host, sk-learn"), "secret")
        == []
    )


@pytest.mark.parametrize(("count", "ending"), [(6, "5.py."), (9, "5.py and 3 more.")])
def test_a_hover_names_the_first_files_of_a_commit(count, ending):
    commit = Commit("a" * 40, 0, 0, (), "Add them", "".join(f"A\0{number}.py\0" for number in range(count)))
    paragraphs = evidence_paragraphs(Finding(Span(0, 1), "", commit=commit), commit.time)
    assert paragraphs[1:] == ["Add them", f"It changed 0.py, 1.py, 2.py, 3.py, 4.py, {ending}"]


def test_merge_conflict(folder):
    conflict = "\n".join(["<" * 7 + " HEAD", "a", "=" * 7, "b", ">" * 7 + " other\n"])
    assert folder.marked(note(extra=conflict), "merge-conflict") == ["<<<<<<< HEAD"]
    assert folder.marked(note(extra=f"```\n{conflict}```"), "merge-conflict") == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("| Frontend | PAY-2 |", "| Frontend | PAY-9 |", "PAY-9"),
        ("| Frontend | PAY-2 |", "| Frontend | PAY-3 |", "depend on each other"),
        ("Frontend: web/", "Frontend: web/, src/ui/", "src/ui overlaps src of Backend"),
        ("2 delegations", "3 delegations", "the log has 2"),
        ("~40K tokens", "~90K tokens", "adds up to 40K"),
    ],
)
def test_plan_conflicts(folder, old, new, message):
    findings = folder.report(TEAM.replace(old, new), "docs/SESSION-CHECKPOINT.md").findings
    assert [message in finding.message for finding in findings if finding.rule == "plan-conflict"] == [True]


def test_silencing_in_place(folder):
    lines = (
        "src/a1.py <!-- checkpoint-ignore: dead-link -->\n<!-- checkpoint-ignore -->\n- src/a2.py\n- "
        "src/a3.py <!-- checkpoint-ignore: secret -->"
    )
    assert folder.marked(note(lines), "dead-link") == ["src/a3.py"]
    assert folder.marked(note(lines, extra="<!-- checkpoint-ignore-file: secret, dead-link -->"), "dead-link") == []


def test_one_failing_rule_leaves_the_others(folder, monkeypatch):
    monkeypatch.setattr("checkpoint_lsp.analysis.rules.structure.is_placeholder", lambda _: 1 / 0)
    folder.write(NOTE, note("See src/gone.py"))
    result = folder.run("check")
    assert "dead-link" in result.out
    assert "The rule placeholder failed" in result.err


def test_a_done_file_keeps_only_dead_links(repo):
    repo.write(NOTE, "Status: done\n\nSee `src/gone.py`, `src/billing.py` and `src/orders.py:900`\n")
    repo.commit()
    repo.write("src/billing.py", "changed")
    assert (repo.checked()["status"], repo.rules()) == ("done", ["dead-link"])
