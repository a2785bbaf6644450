import pytest

from checkpoint_lsp.conversations.triggers import is_closing


@pytest.mark.parametrize(
    ("prompt", "closes"),
    [
        ("Goodbye all!", True),
        ("Good night. Finish the form tomorrow", True),
        ("Let's call it a day", True),
        ("好，明天见", True),
        ("/exit", True),
        ("Make the goodnight banner blue", False),
        ("Rename it to lullabye", False),
        ("Round half up.", False),
    ],
)
def test_a_farewell_counts_at_either_end_of_a_request(prompt, closes):
    assert is_closing(prompt) == closes
