import pytest

from tests.agents.hooks import Host


@pytest.fixture
def hooks_in_shell(monkeypatch):
    monkeypatch.setattr(Host, "uses_shell", True)


@pytest.fixture(params=["claude", "cursor", "copilot", "codex"])
def host(request, repo):
    return Host(request.param, repo)


@pytest.fixture
def claude(repo):
    host = Host("claude", repo)
    repo.commit("Set up")
    return host
