"""Closing the server, as a window reload does, autosaves only work that no save has."""

import pytest

from tests.lsp.editor import editor_for

AUTOSAVE = "memory/checkpoints/autosave.md"


@pytest.mark.parametrize(
    ("since_the_save", "is_work"),
    [
        pytest.param(lambda repo: repo.commit(), False, id="all is committed"),
        pytest.param(lambda repo: repo.git("checkout", "-q", "."), False, id="all is reverted"),
        pytest.param(lambda repo: repo.git("checkout", "-qb", "other"), False, id="a new branch"),
        pytest.param(lambda repo: repo.write("src/orders.py", "saved\n"), False, id="the same text again"),
        pytest.param(
            lambda repo: (repo.git("add", "memory"), repo.git("commit", "-qm", "Hand over")),
            False,
            id="the checkpoint is committed",
        ),
        pytest.param(lambda repo: repo.write("src/orders.py", "later\n"), True, id="an edit"),
        pytest.param(lambda repo: (repo.root / "src/billing.py").unlink(), True, id="a deletion"),
    ],
)
async def test_a_reload_autosaves_only_new_work(repo, since_the_save, is_work):
    repo.write("src/orders.py", "saved\n")
    repo.save()
    since_the_save(repo)
    async with editor_for(repo):
        pass
    assert repo.exists(AUTOSAVE) == is_work
