"""The digests of lines are stored in users' headers, so what counts as a list's marker in them must not change."""

import pytest

from checkpoint_lsp.analysis.line_identity import paragraph_of, wording_of
from checkpoint_lsp.note.parser.parse import parse


@pytest.mark.parametrize(
    ("marker", "wording", "starts_a_paragraph"),
    [
        *((marker, "tagv2", True) for marker in ("- ", "* ", "+ ", "• ", "7. ", "120) ", "> - [x] ")),
        ("7、", "7tagv2", False),
        ("7、 ", "7tagv2", False),
        ("2026. ", "2026tagv2", False),
        ("7.", "7tagv2", False),
    ],
)
def test_the_markers_that_a_digest_knows(marker, wording, starts_a_paragraph):
    assert wording_of(f"{marker}Tag v2") == wording
    checkpoint = parse(f"Above\n{marker}Edit `src/billing.py`\n", "HANDOFF.md")
    assert paragraph_of(checkpoint, checkpoint.references[0]).startswith("Above") is not starts_a_paragraph
