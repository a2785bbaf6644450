"""Every section is kept, known or not, with the text that it spans."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.note.parser.parse import parse
from tests.samples import LEDGER, TEAM, TIMELINE


def spans(text, path="HANDOFF.md"):
    return {each.label: (each.role, text[slice(*each.span)].rstrip()) for each in parse(text, path).sections}


@pytest.mark.parametrize(
    "section",
    [
        "## Quirks\nThe sandbox resets at noon.\n\n- Twice on Fridays",
        "Quirks\n------\nThe sandbox resets at noon.",
        "## Quirks\n```sh\n## not a heading\n```",
        "## Quirks\n### Sandbox\nIt resets at noon.",
        "## Quirks",
        "**Quirks:**\n- The sandbox resets at noon.",
        "<quirks>\nThe sandbox resets at noon.\n</quirks>",
    ],
)
def test_an_unknown_section_is_kept_whole(section):
    found = {label.lower(): value for label, value in spans(f"# T\n\n{section}\n\n## Next\n- Tag v2\n").items()}
    assert found["quirks"] == (None, section)
    assert found["next"] == ("next", "## Next\n- Tag v2")


def test_an_unknown_yaml_key_is_kept():
    text = "current_task: Export\nquirks:\n  - resets at noon\nnext_steps:\n  - Tag v2\n"
    assert spans("timestamp: 2026-01-02\n" + text, ".session/cp-1.md")["quirks"] == (
        None,
        "quirks:\n  - resets at noon",
    )


def test_text_under_no_label_is_a_section():
    assert spans("Read this first.\n\n## Next\n- Tag v2\n")[""] == (None, "Read this first.")


def test_text_above_front_matter_is_a_section():
    assert spans("Read this first.\n---\nowner: qa\n---\n## Next\n- Tag v2\n")[""] == (None, "Read this first.")


@pytest.mark.parametrize("front", ["owner: qa\nask first", "# Ask first"])
def test_front_matter_with_no_keys_to_read_is_a_section(front):
    assert spans(f"---\n{front}\n---\n## Next\n- Tag v2\n")[""] == (None, front)


def test_an_unknown_subsection_knows_what_it_is_inside():
    _, inner = parse("## Blockers\n### Gateway\n- Times out\n", "HANDOFF.md").sections
    assert (inner.label, inner.role, inner.inside, inner.depth) == ("Gateway", None, "blockers", 1)


def uncovered(text, path="HANDOFF.md"):
    covered = {at for section in parse(text, path).sections for at in range(*section.span)}
    return "".join(character for at, character in enumerate(text) if at not in covered and character.isalpha())


@pytest.mark.parametrize("text", [TEAM, LEDGER, TIMELINE], ids=range(3))
def test_no_word_of_a_template_is_outside_every_section(text):
    assert uncovered(text).replace("yaml", "") == ""


LINES = [
    "# Title", "## Next steps", "### Odd heading", "## Quirks", "**Task:** Export", "**Mood:** fine", "Next: tag it",
    "- item", "  - nested", "- Done: parser", "1. first", "plain words", "> quoted", "", "---", "```", "<notes>",
    "</notes>", "| a | b |", "|---|---|", "| Next action | ship |", "    indented",
]  # fmt: skip


@given(st.lists(st.sampled_from(LINES), max_size=14), st.sampled_from(["\n", "\r\n"]))
def test_no_word_is_outside_every_section(lines, newline):
    text = newline * 4 + newline.join(lines)  # too far down for front matter, whose comments are in no section
    assert uncovered(text).replace("notes", "") == ""  # a stray closing tag says nothing
    starts = [section.span.start for section in parse(text, "HANDOFF.md").sections]
    assert starts == sorted(starts)
