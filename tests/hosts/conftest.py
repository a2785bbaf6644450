from pathlib import Path

import pytest

from tests.hosts.copilot import Copilot
from tests.project import BIN


@pytest.fixture(scope="session", autouse=True)
def _copilots_caches(tmp_path_factory):
    """Copilot CLI would unpack 235 MB into each new home folder."""
    for name in ("COPILOT_PKG_CACHE_HOME", "NODE_COMPILE_CACHE"):
        Copilot.caches[name] = str(tmp_path_factory.mktemp("cache"))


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
