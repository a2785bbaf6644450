"""What the page says before the note: the task, the next action, the note's cautions, and the doubts by cause."""

import json

import pytest

from checkpoint_lsp.actions.resume.restore import restore
from checkpoint_lsp.actions.select.catalog import Catalog
from checkpoint_lsp.briefing.page.markdown import plain_words
from checkpoint_lsp.briefing.page.printer import briefing_page
from tests.briefing.test_page import elements, text
from tests.project import HANDOFF, NEXT, TOKEN


def write_note(repo, body, steps=(NEXT,), task="Round refunds per line"):
    listed = "".join(f"- {step}\n" for step in steps)
    repo.write(HANDOFF, f"# Handoff\n\n## Task\n{task}\n\n## Next steps\n{listed}\n{body}\n")
    repo.commit("Hand over")


def sections(repo):
    nodes = briefing_page(restore(Catalog(repo.workspace), HANDOFF).parts)
    found = elements({"tag": "main", "children": nodes}, "section")
    return {text(each["children"][0]): each["children"][1] for each in found}


def causes(repo):
    """Each cause's sentence, with the lines that it quotes."""
    items = [each for each in elements(sections(repo)["In doubt"], "li") if "tone" in each]
    return [(text(each["children"][0]["children"][0]), [*map(text, elements(each, "q"))]) for each in items]


def cautions(repo):
    return [text(each["children"][0]) for each in elements(sections(repo)["Keep in mind"], "li")]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_deleted_folder_is_one_cause_with_the_names_that_were_in_it(repo, is_committed):
    repo.write("src/export/csv.py", "def write_rows():\n    pass\n")
    repo.write("src/export/formats/xml.py", "XML = 1\n")
    repo.commit()
    lines = [
        "Rows go out by `src/export/csv.py`",
        "Trees go out by `src/export/formats/xml.py`",
        "`write_rows` counts the rows",
    ]
    write_note(repo, "## State\n" + "".join(f"- {each}\n" for each in lines))
    repo.git("rm", "-rq", "src/export")
    if is_committed:
        repo.commit("Drop the exporters")
    ((summary, quoted),) = causes(repo)
    assert summary.startswith("2 cited paths in src/export/ have been deleted.")
    assert quoted == [each.replace("`", "") for each in lines]
    assert ("Drop the exporters" in text(sections(repo)["In doubt"])) == is_committed


def test_a_changed_file_is_one_cause_and_so_is_a_commit_and_the_worst_is_first(repo):
    for name in ("a", "b", "gone"):
        repo.write(f"src/{name}.py", f"{name} = 1\n")
    repo.commit()
    cited = ["orders", "a", "orders", "b", "gone"]
    write_note(repo, "## State\n" + "".join(f"- Part {n} is in `src/{each}.py`\n" for n, each in enumerate(cited)))
    repo.work("One", "src/orders.py")
    repo.work("Two", "src/orders.py")
    repo.write("src/a.py", "a = 2\n")
    repo.write("src/b.py", "b = 2\n")
    repo.commit("Count from two")
    (repo.root / "src/gone.py").unlink()
    assert [(summary, len(quoted)) for summary, quoted in causes(repo)] == [
        ("src/gone.py has been deleted.", 1),
        ("src/orders.py has changed (+1 −2).", 2),
        ("src/a.py and src/b.py have changed.", 2),
    ]


def test_a_long_tail_is_folded_and_each_quote_leads_to_its_line_and_shows_the_doubted_words(repo):
    lines = [f"- {'So much comes first. ' * 20}It is in `part{n}/gone.py` for now\n" for n in range(9)]
    write_note(repo, "## State\n" + "".join(lines))
    shown, folded = sections(repo)["In doubt"]["children"]
    assert (len(shown["children"]), text(folded["children"][0])) == (4, "5 more")
    (link,) = elements(shown["children"][0], "a")
    assert repo.read(HANDOFF).splitlines(keepends=True)[link["link"]["line"] - 1] == lines[0]
    assert (text(link)[0], text(link).index("part0") < 60) == ("…", True)
    assert text(elements(link, "strong")[0]) == "part0/gone.py"


def test_the_notes_own_cautions_come_before_its_doubts_and_prohibitions_first(repo):
    write_note(
        repo,
        "## Constraints\n- Amounts stay integers\n\n## Blockers\n- The bank has not sent the keys\n\n"
        "## Done\n- [x] Never-ending loop fixed in `src/gone.py`\n- We do not use floats any more\n\n"
        "## Pitfalls\n- The sandbox must be reset first\n- It is slow on Mondays\n\n"
        "## Other\nThe script is ready. **Do not deploy** before Friday.",
    )
    assert list(sections(repo))[:4] == ["Task", "Next action", "Keep in mind", "In doubt"]
    assert cautions(repo) == [
        "The script is ready. Do not deploy before Friday.",
        "[blocker]The bank has not sent the keys",
        "Amounts stay integers",
        "The sandbox must be reset first",
    ]
    assert text(sections(repo)["Keep in mind"]).endswith("See also in the note: Pitfalls")


def test_a_prohibition_at_the_end_of_a_long_paragraph_is_what_is_quoted(repo):
    write_note(repo, f"## Other\n{'The script has been tried. ' * 30}Do not run it twice.")
    (caution,) = cautions(repo)
    assert (len(caution) < 100, caution.endswith("Do not run it twice.")) == (True, True)


def test_the_task_is_marked_when_its_words_are_contradicted(repo):
    write_note(repo, "", task="Finish `src/orders.py`, whose changes are uncommitted")
    repo.work("Place orders", "src/orders.py")
    task = sections(repo)["Task"]
    assert elements(task, "blockquote")[0]["tone"] == "warning"
    assert "[committed since]" in text(task)
    assert {"commit": repo.git("rev-parse", "HEAD").strip()} in [each["link"] for each in elements(task, "a")]


def test_the_task_is_marked_when_every_step_may_be_done(repo):
    write_note(repo, "", steps=["Round each refund to whole cents"])
    assert "may be done" not in text(sections(repo)["Task"])
    repo.work("Round refunds to cents")
    assert "[may be done]" in text(sections(repo)["Task"])


def test_markdown_is_rendered_in_the_task_and_the_next_action_and_html_is_not(repo):
    step = f"Fix **`src/billing.py`** and __init__ <b>now</b>, see [the PR](https://example.invalid/1) {TOKEN}"
    write_note(repo, "", steps=[step], task="Round *every* refund")
    found = sections(repo)
    assert text(elements(found["Task"], "em")[0]) == "every"
    assert text(found["Next action"]).startswith("Fix src/billing.py and __init__ <b>now</b>, see the PR •••")
    assert [each["link"] for each in elements(found["Next action"], "a")] == [
        {"path": "src/billing.py", "line": None},
        {"url": "https://example.invalid/1"},
    ]
    assert TOKEN not in json.dumps(found)


@pytest.mark.parametrize(("written", "plain"), [("**a** `b`\nc", "a b c"), ("[x]: y", "[x]: y"), ("- a\n- b", "a b")])
def test_plain_words_lose_only_their_markup(written, plain):
    assert plain_words(written) == plain
