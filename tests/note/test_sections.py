import pytest

from checkpoint_lsp.note.parser.parse import parse
from tests.project import note
from tests.samples import LEDGER, TEAM, TIMELINE

STEP = "Run the export job"


@pytest.mark.parametrize(
    "template",
    [
        "# T\n## Plan\n### Immediate Next Steps\n1. {}\n2. Later",
        "###### 🎯 3. NEXT SESSION TODO:\n- [x] Old\n- [ ] {}",
        "## Nxet Steps\n{}",
        "## Next Acton\n{}",
        "Next steps\n----------\n{}",
        "**Next step:** {}",
        "**Next step**: {}",
        "**What's next**\n\n- {}",
        "Next: {}",
        "- Done: the parser\n- Next: {}\n- Open questions: none",
        "- State:\n  - Next (after review):\n    - {}\n  - Now: reading",
        "<next_action>\n{}\n</next_action>\nafter",
        "<next_action>{}</next_action>",
        "| Field | Value |\n|---|---|\n| Next action | {} |",
        "| Area | Owner | Next step |\n|---|---|---|\n| Export | api | {} |",
        "---\nnext_action: {}\n---\n# T",
        "## Next Action: {}",
        "> **Next:** {}",
        "The parser is done. Next step: {}",
        "```\nNow: reading\nNext: {}\n```",
        "```markdown\n## Next\n{}\n```",
        "## Tasks\n- [x] Old\n- [ ] {}",
        "## TODO\n- Later\n## Next\n- {}",
        "## üîú Next\n{}",
        "## ðŸŽ¯ Next\n{}",
        *(
            f"## {name}\n{{}}"
            for name in (
                "下一步",
                "三、下一步计划（明天）",
                "次のステップ",
                "다음 단계",
                "Следующие шаги",
                "Próximos pasos",
                "Prochaines etapes",
                "Nächste Schritte",
                "Próximos passos",
            )
        ),
        "下一步：{}",
    ],
)
def test_next_action_is_found(template):
    checkpoint = parse(template.format(STEP), "HANDOFF.md")
    assert checkpoint.next_action == STEP
    assert checkpoint.source[checkpoint.steps[0].span] == STEP


@pytest.mark.parametrize(
    "text",
    [
        "## Next.js upgrade\n- Moved to the app router",
        "## TODO-12 summary\n- Added the filter",
        "## Next\n<!-- the very next step -->\n## Blockers\n- CI is down",
        "## Next\n- None.",
        "## Next\n- [x] Shipped",
        "## Next\n<planned next step>",
        "```js\nnext: handler,\n```",
        "## Now\nReading the code",
    ],
)
def test_no_next_action_is_invented(text):
    assert parse(text, "HANDOFF.md").next_action is None


@pytest.mark.parametrize(
    ("text", "is_done"),
    [
        ("---\nstatus: complete\n---\n# T", True),
        ("**Status:** ✅ Done (merged)\n## Next\nNone", True),
        ("---\nstatus: complete\n---\n## Next\n- Tag the release", False),
        ("Status: complete\n\n| Task | State |\n|---|---|\n| Form | ❌ Not started |", False),
        ("Status: not complete", False),
    ],
)
def test_done(text, is_done):
    assert parse(text, "HANDOFF.md").is_done is is_done


@pytest.mark.parametrize(
    ("path", "text", "dialect"),
    [
        ("docs/SESSION-CHECKPOINT.md", TEAM, "team"),
        ("CONTINUITY.md", LEDGER, "ledger"),
        ("HANDOFF.md", LEDGER, "ledger"),
        (".session/cp-1.md", TIMELINE, "timeline"),
        (".session/cp-1.md", f"# Saved\n\n```yaml\n{TIMELINE}```\n", "timeline"),
        (".session/cp-1.md", f"---\n{TIMELINE}---\n", "timeline"),
    ],
)
def test_dialects_read_into_one_model(folder, path, text, dialect):
    report = folder.report(text, path)
    checkpoint = report.checkpoint
    assert (checkpoint.dialect, checkpoint.task) == (dialect, "Partial refunds")
    assert checkpoint.next_action == "Run `pytest -k refund` on the endpoint"
    assert checkpoint.created.strftime("%F %R") == "2026-03-01 14:30"
    assert "src/billing.py" in {verdict.evidence.path for verdict in report.files}
    assert [finding.rule for finding in report.findings if finding.severity != "info"] == []


def test_content_picks_the_dialect(folder):
    assert folder.report(note()).checkpoint.dialect == "named"
    assert folder.report("# Notes\nNext: tag v2", "docs/SESSION-CHECKPOINT.md").checkpoint.dialect == "handoff"


def test_loose_yaml_still_reads(folder):
    broken = TIMELINE.replace('"Refund table done"', "Refund: table: done")
    checkpoint = folder.report(broken, ".session/cp-1.md").checkpoint
    assert (checkpoint.task, checkpoint.next_action) == ("Partial refunds", "Run `pytest -k refund` on the endpoint")
