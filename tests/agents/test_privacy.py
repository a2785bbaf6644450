"""What is said of capture, `forget` and `purge` is true of every byte in the store and the work tree."""

import contextlib
import zlib

import pytest

from checkpoint_lsp.store.user import user_folder
from tests.agents.hooks import Host
from tests.project import HANDOFF, NOTE, Project, handoff

SECRET = "tulip-harbour-ferry"
"""No redaction can tell it from other words."""


def copies_of(words, *projects):
    """The files that hold the words, compressed or not."""
    found = []
    for folder in (user_folder(), *(project.root for project in projects)):
        for file in filter(lambda file: file.is_file(), folder.rglob("*")):
            content = file.read_bytes()
            with contextlib.suppress(zlib.error):
                content = zlib.decompress(content)
            found += [file] * (words.encode() in content)
    return found


def converse(host):
    host.ask(f"Make {SECRET} lapse")
    host.write("src/orders.py", "edited\n")
    host.plan(**{f"Reject_{SECRET}": "pending"})
    host.run_test(f"pytest -k {SECRET}", 1)
    host.fire("PreCompact")
    host.project.run("restore")


def test_with_capture_off_nothing_of_a_conversation_is_stored(claude):
    claude.project.ok("init", "--agent", "claude", "--capture", "off")
    converse(claude)
    assert claude.project.exists("memory/checkpoints/autosave.md")
    assert copies_of(SECRET, claude.project) == []


def test_forget_leaves_no_copy_and_keeps_the_work_files(claude):
    project = claude.project
    converse(claude)
    assert project.root / "memory/checkpoints/autosave.md" in copies_of(SECRET, project)
    project.ok("forget")
    assert copies_of(SECRET, project) == []
    assert ("src/orders.py", b"edited\n") in project.kept()


def test_forget_all_reaches_the_autosaves_of_other_work_trees(claude, tmp_path):
    converse(claude)
    Project.create(tmp_path / "elsewhere").ok("forget", "--all")
    assert copies_of(SECRET, claude.project) == []


def test_every_init_says_who_gets_the_requests(repo):
    for _ in range(2):
        assert "model of the next conversation in the project, in any agent" in repo.ok("init", "--agent", "openclaw")
    assert "next conversation" not in repo.ok("init", "--agent", "openclaw", "--capture", "off")


@pytest.fixture
def leaked(repo):
    """It was in a note, a work file and a request, and has been taken out of the first two."""
    Host("claude", repo).ask(f"Log in with {SECRET}")
    repo.write("src/orders.py", f"LOGIN = {SECRET!r}\n")
    repo.save(progress=f"Staging takes {SECRET}, in `src/orders.py`")
    repo.write(HANDOFF, handoff(state=f"Staging takes {SECRET}, in `src/orders.py`"))
    repo.ok("check")
    repo.ok("delete", HANDOFF)
    repo.write("src/orders.py", "LOGIN = None\n")
    repo.save("refund-rounding", "--force")
    return repo


def test_purge_removes_every_copy_of_a_text_and_nothing_else(leaked):
    newest = leaked.versions()[0]
    assert copies_of(SECRET, leaked)
    leaked.ok("purge", "--containing", "--yes", stdin=f"{SECRET}\n")
    assert (copies_of(SECRET, leaked), copies_of(SECRET.replace("-", ""), leaked)) == ([], [])
    assert [version["id"] for version in leaked.versions() if version["event"] != "turn"] == [newest["id"]]
    assert ("src/orders.py", b"LOGIN = None\n") in leaked.kept()


def test_purge_by_id_removes_that_versions_text_and_files(leaked):
    leaked.ok("purge", leaked.versions("refund-rounding")[-1]["id"], "--yes")
    assert {path for path, content in leaked.kept() if SECRET.encode() in content} <= {HANDOFF, "src/orders.py"}
    assert leaked.events("refund-rounding") == ["save"]


def test_purge_asks_first_and_names_the_notes_that_it_leaves(leaked):
    leaked.ok("note", f"Staging still takes {SECRET}")
    before = leaked.versions()
    assert leaked.run("purge", "--containing", stdin=f"{SECRET}\nn\n").code == 1
    assert leaked.versions() == before
    assert f"{NOTE} still holds the text" in leaked.ok("purge", "--containing", stdin=f"{SECRET}\ny\n")


@pytest.mark.parametrize("arguments", [[], ["--containing"], ["abcdef12", "--containing"]])
def test_purge_with_nothing_to_go_by_is_refused(leaked, arguments):
    before = leaked.versions()
    assert (leaked.run("purge", "--yes", *arguments, stdin="\n").code, leaked.versions()) == (2, before)
