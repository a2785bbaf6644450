"""One task as each real host reported it. `make payloads` records them."""

import json
from pathlib import Path

import pytest

from checkpoint_lsp.conversations.journal import Journals
from tests.agents.hooks import Host

pytestmark = pytest.mark.usefixtures("hooks_in_shell")

REQUEST = "Make vouchers lapse after thirty days"
RECORDINGS = sorted(Path(__file__).with_name("recorded").glob("*.json"))


def host_of(file):
    return file.stem.removesuffix("-2")


def replay(file, repo):
    text = file.read_text("utf-8").replace("{root}", repo.root.as_posix()).replace("{home}", Path.home().as_posix())
    recording, host = json.loads(text), Host(host_of(file), repo)
    repo.commit()
    lines = "".join(json.dumps(line) + "\n" for line in recording["transcript"])
    (Path.home() / "transcript.jsonl").write_text(lines, "utf-8")
    for payload in recording["payloads"]:
        assert host.send(payload) == ""
        if "LIFE = 30" in json.dumps(payload) and not repo.exists("src/vouchers.py"):
            repo.write("src/vouchers.py", "LIFE = 30\n")


def test_each_host_that_can_be_run_has_one():
    assert {file.stem for file in RECORDINGS} == {"claude", "codex", "copilot", "gemini", "opencode", "opencode-2"}


@pytest.mark.parametrize("file", RECORDINGS, ids=lambda file: file.stem)
def test_the_task_is_known_afterwards(file, repo):
    replay(file, repo)
    restored = repo.json("restore")
    assert restored["unsaved"] | {"id": None, "time": None} == {
        "id": None,
        "host": host_of(file),
        "state": "ended",
        "unfinished": True,
        "time": None,
        "task": REQUEST,
        "requests": [REQUEST],
        "todos": [] if file.stem in ("codex", "opencode-2") else ["Reject the expired voucher"],
        "files": ["src/vouchers.py"],
        "failed": ["make test -s 2>&1 | tail -3"],
    }
    assert repo.json("restore", "--conversation", restored["unsaved"]["id"])["unsaved"] == restored["unsaved"]
    assert "> The expiry test still fails." in restored["briefing"]
    (entries,) = Journals(repo.workspace.store).read_all().values()
    assert [entry.state for entry in entries if entry.kind == "run"] == ["failed", "failed", "passed"]
