import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.actions.check.check import check
from checkpoint_lsp.actions.resume.restore import restore
from checkpoint_lsp.actions.select.catalog import Catalog
from checkpoint_lsp.briefing.page.note import note_nodes
from checkpoint_lsp.briefing.page.printer import briefing_page
from tests.project import BILLING, HANDOFF, TOKEN, handoff


def page(project, name=None):
    return {"tag": "main", "children": briefing_page(restore(Catalog(project.workspace), name).parts)}


def elements(node, tag=None):
    if isinstance(node, str):
        return []
    below = [found for child in node["children"] for found in elements(child, tag)]
    return [node, *below] if tag in (None, node["tag"]) else below


def text(node):
    if isinstance(node, str):
        return node
    inner = "".join(map(text, node["children"]))
    return {"mark": f"[{inner}]", "br": "\n"}.get(node["tag"], inner)


def article(project, name=None):
    return elements(page(project, name), "article")[0]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_verdict_stands_beside_its_line_and_each_file_is_a_link(repo, newline):
    lines = [
        "# 退款 😀",
        "",
        "é **`src/billing.py:3-4`** first",
        "then src/orders.py, plainly",
        "",
        "| File |",
        "|---|",
        "| [gone](src/gone.py) |",
        "",
        "## Next",
        "1. Run `pytest`",
    ]
    repo.write(HANDOFF, newline.join(lines))
    repo.commit()
    repo.write("src/billing.py", "new\n" + BILLING)
    note = article(repo)
    assert text(elements(note, "p")[0]) == (
        "é src/billing.py:3-4 first[moved to lines 4-5]\nthen src/orders.py, plainly[unchanged]"
    )
    assert text(elements(note, "td")[1]) == "gone[missing]"
    assert [(text(each), each["link"]) for each in elements(note, "a")] == [
        ("src/billing.py:3-4", {"path": "src/billing.py", "line": 4}),
        ("src/orders.py", {"path": "src/orders.py", "line": None}),
    ]


def test_nothing_in_a_note_is_live_but_a_link_to_the_web(repo):
    odd = "Saw <script>x</script> ![pic](https://example.invalid/a.png) [run](command:quit) [up](../../etc/passwd)"
    repo.write(
        HANDOFF, handoff(state=f"{odd} [PR](https://example.invalid/1) {TOKEN}\n\n<div onclick=x>\nblock\n</div>")
    )
    whole, note = page(repo), article(repo)
    assert [each["link"] for each in elements(note, "a")] == [{"url": "https://example.invalid/1"}]
    assert "<script>x</script> pic run up PR ••••" in text(note)
    assert "<div onclick=x>\nblock\n</div>" in text(note)
    assert TOKEN not in json.dumps(whole)


def test_our_header_is_left_out_and_commits_and_warnings_lead_somewhere(repo):
    repo.save()
    repo.work("Rewrite the rounding", "src/billing.py")
    whole = page(repo)
    links = [each["link"] for each in elements(whole, "a")]
    line = repo.checked()["findings"][0]["line"]
    assert ("checkpoint_lsp" in text(whole), text(elements(whole, "h1")[0])) == (False, "refund-rounding[stale]")
    assert {"commit": repo.git("rev-parse", "HEAD").strip()} in links
    assert {"path": "memory/checkpoints/refund-rounding.md", "line": line} in links


@pytest.mark.parametrize("has_note", [True, False])
def test_the_page_has_the_sections_of_the_text(repo, has_note):
    if has_note:
        repo.save("earlier")
        repo.save()
        repo.write("SESSION-STATE.md", "The user now wants half-even rounding.\n")
        repo.touch("SESSION-STATE.md", 5)
    repo.turn()
    repo.hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(repo.write("src/billing.py", "x\n"))})
    titles = re.findall(r"(?m)^## (.*)", repo.run("restore").out)
    assert "Unsaved work" in titles
    assert ("Other live checkpoints" in titles) == has_note
    on_page = [text(each) for each in elements(page(repo), "h2")]
    assert on_page == [{"Warnings": "In doubt"}.get(title, title) for title in titles]


def test_a_yaml_note_is_shown_as_it_is(repo):
    repo.write("handoff.yaml", content := "goal: Round *refunds*\nfiles:\n  - src/gone.py\nnext:\n  - Run pytest\n")
    assert text(elements(article(repo, "handoff.yaml"), "pre")[0]) == content.replace("gone.py", "gone.py[missing]")


def test_any_text_gives_a_tree_that_keeps_its_words(repo):
    pieces = [
        "`src/billing.py`",
        "src/gone.py",
        "*",
        "[",
        "](",
        ")",
        "> ",
        "- ",
        "\n",
        "\r",
        "|",
        "```",
        "é",
        "\udce9",
        "<a>",
    ]
    workspace = repo.workspace

    @given(st.lists(st.sampled_from([*pieces, "\ufeff", "---\n", "*a " * 60, "b* " * 60, "\0", "&#27;"]), max_size=25))
    def holds(parts):
        nodes = note_nodes(check(workspace, workspace.parse(HANDOFF, "Opening\n\n" + "".join(parts)), on_disk=False))
        assert text(nodes[0]) == "Opening"
        assert "\\u001b" not in json.dumps(nodes, ensure_ascii=False).encode().decode()

    holds()
