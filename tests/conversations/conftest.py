import time

import pytest

from tests.project import LONG_AGO


@pytest.fixture
def repo(folder):
    """A repository that is older than any conversation."""
    folder.git("init", "-q", "-b", "main")
    folder.commit("Start", LONG_AGO)
    return folder


@pytest.fixture
def an_hour_ago():
    return time.time() - 3600
