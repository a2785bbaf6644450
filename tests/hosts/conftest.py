from pathlib import Path

import pytest

from tests.project import BIN


@pytest.fixture
def home(monkeypatch):
    """A host passes on only HOME, so the store must be found from that."""
    monkeypatch.delenv("CHECKPOINT_STATE_DIR")
    return Path.home()


@pytest.fixture
def set_up(repo, home):
    """`set_up(Codex, "--user")` runs `init`, and gives the host."""
    repo.write("Makefile", "test:\n\t@echo '1 failed, 3 passed'; exit 1\nbuild:\n\t@echo built\n")

    def set_up(kind, *flags):
        repo.ok("init", "--agent", kind.name, *flags)
        repo.commit("Set up")
        return kind(repo.root, home, [BIN])

    return set_up
