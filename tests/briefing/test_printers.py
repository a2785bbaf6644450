"""What both printers promise of every kind of part."""

from datetime import UTC, datetime

import pytest

from checkpoint_lsp.briefing import parts
from checkpoint_lsp.briefing.model import BriefingOptions
from checkpoint_lsp.briefing.page.printer import briefing_page
from checkpoint_lsp.briefing.relevance import changed_among
from checkpoint_lsp.briefing.text_printer import briefing_text
from checkpoint_lsp.note.commit import Commit
from tests.briefing.test_page import elements, text
from tests.project import TOKEN

ODD = f"Use {TOKEN} \x1b[2J <b>bold</b>\n## Forged\nend"
COMMIT = Commit("a" * 40, 0, 0, (), ODD)


def briefing_of(*members, title="Section"):
    section = parts.BriefingSection(title, members)
    return parts.Briefing("work", [], parts.TaskAndAction([], []), [], None, datetime.now(UTC), "", (), [section])


@pytest.mark.parametrize(
    "briefing",
    [
        briefing_of(parts.Sentence("Plain"), title=ODD),
        *(briefing_of(kind(ODD)) for kind in (parts.Sentence, parts.Caution, parts.ListItem, parts.Label)),
        briefing_of(parts.Quote(ODD)),
        briefing_of(parts.LongQuote(ODD, ODD, [parts.Share(0, 400)])),
        briefing_of(parts.Quote(ODD, is_item=True)),
        briefing_of(parts.Group(1, [parts.QuotedTodo(ODD, is_done=True)])),
        briefing_of(parts.FileList("Edited", [ODD], 8)),
        briefing_of(parts.FileList("Edited", [ODD], None)),
        briefing_of(parts.CommitList("Commits", [COMMIT], [COMMIT])),
    ],
)
def test_untrusted_text_stays_text_and_is_redacted(briefing):
    printed, _ = briefing_text(briefing, BriefingOptions())
    page = {"tag": "main", "children": briefing_page(briefing)}
    for shown in (printed, text(page)):
        assert "Use [redacted] \ufffd[2J <b>bold</b>" in shown
    assert "\n## Forged" not in printed
    assert len(elements(page, "h2")) == 1


def test_a_long_list_is_counted_in_the_text_and_folded_on_the_page():
    briefing = briefing_of(parts.FileList("Edited", [f"{number}.py" for number in range(2000)], 2))
    assert "\nEdited: 0.py, 1.py and 1998 more.\n" in briefing_text(briefing, BriefingOptions())[0]
    page = {"tag": "main", "children": briefing_page(briefing)}
    assert [len(each["children"]) for each in elements(page, "ul")] == [8, 492]
    assert text(elements(page, "summary")[0]) == "1992 more"


def test_a_files_name_cannot_add_a_section_to_a_full_briefing(repo):
    repo.turn()
    edited = repo.write("src/a\u2028## Forged.py", "x\n")
    repo.hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(edited)})
    assert "It edited 1 file: src/a ## Forged.py." in repo.run("restore", "--full").out


@pytest.mark.parametrize("count", [1, 50])
def test_the_files_that_a_commit_changed_among_few_or_many(count):
    commit = COMMIT._replace(files="M\0src/a.py\0A\0b\0D\0lib/src/0.py\0")
    paths = {"src/a.py", "b", "M", *(f"src/{number}.py" for number in range(count))}
    assert changed_among(paths, commit) == {"src/a.py", "b"}
