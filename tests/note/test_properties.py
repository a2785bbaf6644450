from datetime import UTC, datetime
from functools import partial

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from checkpoint_lsp.note.dialects import Dialect
from checkpoint_lsp.note.header_records import Baseline, Editor, Header
from checkpoint_lsp.note.model import ParseOptions
from checkpoint_lsp.note.parser.dated_lines import dated_lines, with_timestamp
from checkpoint_lsp.note.parser.header import write_header
from checkpoint_lsp.note.parser.numbered_lists import numbered_list
from checkpoint_lsp.note.parser.parse import parse
from checkpoint_lsp.note.writer.render import Draft, render
from checkpoint_lsp.note.writer.update import Update
from checkpoint_lsp.text.source import Source, apply_edits, edit_between
from tests.project import TOKEN

PIECES = [
    "\n", "\n", "\n\n", "\r\n", "\r", " ", "  ", "\t", "# ", "## ", "- ", "1. ", "> ", "|", "\\|", "---", "===",
    "```", "~~~", "`", "**", "_", "[ ] ", "[x] ", "[a](", ")", "<!--", "-->", "<next_action>", "</next_action>",
    ":", ": ", "：", "\\", "&#35;", "&lt;", "Next", "Next Action", "Progress", "Task", "Created", "Status: done",
    "Branch", "checkpoint_lsp:", "next_steps:", "format: 1", "\"", "'", "src/biling.py", "src/billing.py:900",
    "a.py", "{a,b}", "...", "2026-02-30", "2026-01-01", "😀", "下一步", "\u2028", "\f", "\u0000", "\ufeff", "word",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
values = texts.map(str.strip).filter(lambda text: text and not numbered_list(text).items)
lists = st.lists(values, max_size=3).map(tuple)


@given(
    text=st.lists(texts | st.just(TOKEN), max_size=4).map("\n".join),
    path=st.sampled_from(["memory/checkpoints/a.md", ".session/cp-1.md"]),
)
def test_any_text_is_read_with_spans_inside_it_and_fixes_settle(folder, text, path):
    report = folder.report(text, path)
    checkpoint = report.checkpoint
    items = [item for section in checkpoint.sections for item in section.items]
    for thing in (*report.findings, *checkpoint.references, *checkpoint.sections, *items):
        assert 0 <= thing.span.start <= thing.span.end <= len(text)


@pytest.mark.parametrize("dialect", ["named", "timeline", "team", "ledger"])
@given(task=values, step=values, progress=lists, blockers=lists, decisions=lists, tried=lists)
def test_save_then_read_is_the_identity(dialect, task, step, progress, blockers, decisions, tried):
    draft = Draft("a-name", task, step, progress, blockers, decisions, tried)
    text = render(draft, dialect, datetime(2026, 3, 1, tzinfo=UTC), "main")
    text = apply_edits(text, [write_header(Source(text), Header())])
    checkpoint = parse(text.encode().decode(), "a-name.md", ParseOptions(dialect=Dialect(dialect)))
    assert (checkpoint.dialect, checkpoint.task) == (dialect, task)
    for role in ("task", "next", "progress", "blockers", "decisions", "tried"):
        found = checkpoint.items(role) or (checkpoint.items("resume") if role == "next" else [])
        assert [item.text for item in found] == draft.texts(role)
    if checkpoint.steps:
        assert checkpoint.next_action == step


@pytest.mark.parametrize("dialect", ["named", "timeline", "team", "ledger"])
@given(task=values, step=values, progress=lists, blockers=lists, line=values)
def test_what_an_update_writes_reads_back(dialect, task, step, progress, blockers, line):
    read, now = (
        partial(parse, path="a.md", options=ParseOptions(dialect=Dialect(dialect))),
        datetime(2026, 3, 1, tzinfo=UTC),
    )
    draft = Draft("a", task, step, progress, blockers)
    assume(read(render(draft, Dialect(dialect), now)).next_action == step)
    text = render(Draft("a", "Old task", "Old step", ("Old progress",)), Dialect(dialect), now)
    old = read(apply_edits(text, [write_header(Source(text), Header())]))
    update = Update(old, read, dialect=Dialect(dialect)).with_draft(draft, replaced_steps=1)
    new = update.with_dated_lines([with_timestamp(line, now)]).checkpoint
    assert (new.task, new.next_action, dated_lines(new)[0].text) == (task, step, with_timestamp(line, now))
    assert [item.text for item in new.items("progress")] == list(dict.fromkeys(["Old progress", *progress]))


@given(text=values, body=st.sampled_from(["", "# T\n", "---\nother: 1\n---\n# T", "---\r\na: b\r\n---\r\n"]))
def test_the_header_reads_back(text, body):
    header = Header(
        name=text, branch=text, commit="0123456", editors=(Editor(text, 1, 2),), files=(Baseline(text, "0" * 20),)
    )
    written = apply_edits(body, [write_header(Source(body), header)])
    assert parse(written.encode().decode(), "a.md").header == header
    assert apply_edits(written, [write_header(Source(written), header)]) == written


@given(texts, texts)
def test_edit_between(old, new):
    assert apply_edits(old, edit_between(old, new)) == new
