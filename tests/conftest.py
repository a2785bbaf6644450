import gc
import os
import shutil
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from checkpoint_lsp.agents.setup import doctor
from checkpoint_lsp.hosts import HOSTS
from tests.project import BIN, Project
from tests.smoke_tests import RememberingSmokeTest

HOSTS_VARIABLES = ("CLAUDE", "CODEX", "COPILOT", "CURSOR", "GEMINI", "OPENCLAW", "OPENCODE", "VSCODE")
"""`init --user` and the transcript readers follow some of these out of the home folder."""
MARKING_VARIABLES = ("PLAN_ID", "PWF_", "SPECIFY_", "GSD_")
"""These mark a note as active."""

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", "150")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Keep the garbage collector from walking through all modules and tests again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def _each_smoke_test_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(doctor, "SmokeTest", RememberingSmokeTest)
        yield


@pytest.fixture(scope="session")
def path_without_hosts(tmp_path_factory):
    """PATH with none of the developer's own agents, which `doctor` would ask for their versions."""
    programs = {
        name for host in HOSTS.values() if host.launcher for name in (*host.launcher.programs, *host.version_programs)
    }
    folders = []
    for folder in map(Path, os.get_exec_path()):
        if any(shutil.which(name, path=folder) for name in programs):
            others, folder = (
                [each for each in folder.iterdir() if each.stem not in programs],
                tmp_path_factory.mktemp("bin"),
            )
            with suppress(OSError):  # Windows may allow no links
                for each in others:
                    (folder / each.name).symlink_to(each.absolute())
        folders.append(str(folder))
    return os.pathsep.join(folders)


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """One folder for all, since pytest lists the whole parent for each folder that it makes."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def _isolated(homes, monkeypatch, path_without_hosts):
    """No test sees the user's home, git config, shell, agents or store."""
    home = Path(tempfile.mkdtemp(prefix="home", dir=homes))
    for name in [
        name for name in os.environ if name.startswith(("GIT_", "XDG_", *HOSTS_VARIABLES, *MARKING_VARIABLES))
    ]:
        monkeypatch.delenv(name)
    for name in (
        "FORCE_COLOR",
        "NO_COLOR",
        "PYTHONDONTWRITEBYTECODE",
        "CHECKPOINT_DISABLE",
        "SHELL",
        "WORKSPACE_FOLDER_PATHS",
    ):
        monkeypatch.delenv(name, raising=False)
    settings = {"HOME": home, "USERPROFILE": home, "CHECKPOINT_STATE_DIR": home / "state", "GIT_CONFIG_NOSYSTEM": 1}
    settings |= {"APPDATA": home / "AppData/Roaming"}
    settings["CHECKPOINT_HOOK_SECONDS"] = 60  # so that a slow machine changes no answer
    settings |= {
        f"GIT_{who}_{what}": value
        for who in ("AUTHOR", "COMMITTER")
        for what, value in (("NAME", "test"), ("EMAIL", "test@example.invalid"))
    }
    for name, value in (settings | {"PATH": f"{BIN}{os.pathsep}{path_without_hosts}"}).items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture
def folder(tmp_path):
    """A workspace without git."""
    return Project.create(tmp_path / "shop")


@pytest.fixture
def repo(folder):
    """The same, committed on `main`."""
    folder.git("init", "-q", "-b", "main")
    folder.commit()
    return folder


@pytest.fixture
def days_ago(monkeypatch):
    """`with days_ago(40):` sets back the clock that the history goes by."""

    @contextmanager
    def then(days):
        real = time.time
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: real() - days * 86400)
            yield

    return then
