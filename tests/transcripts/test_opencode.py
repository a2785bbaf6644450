"""The traps in OpenCode's stores, and what its hooks share with them."""

import sqlite3
from contextlib import closing

import pytest

from checkpoint_lsp.errors import Unreadable
from checkpoint_lsp.hosts.reading.model import Folders, UnknownFormat
from tests.transcripts.writer import found, read_back, recorded, texts
from tests.transcripts.writers.opencode import WRITERS, OlderOpenCode, OpenCode, OpenCode2

REQUEST, CORRECTION = "Make vouchers lapse", "Leave core.py alone"
READER = OpenCode.reader

every_store = pytest.mark.parametrize("kind", WRITERS)


@pytest.fixture
def shop(tmp_path):
    return tmp_path.resolve() / "shop"


@pytest.fixture
def chat(shop):
    return OpenCode(shop, start=1.79e9).user(REQUEST)


def kinds(entries):
    return [each.kind for each in entries]


def requests(shop):
    return sorted(texts(recorded(READER, each).entries(), "request") for each in found(READER, shop))


def test_an_upgraded_store_gives_each_conversation_once_from_its_newest_copy(shop):
    for kind in (OlderOpenCode, OpenCode, OpenCode2):
        kind(shop, "ses_a", 1.79e9).user(kind.__name__).store()
    OpenCode2(shop, "ses_b", 1.79e9).user("Before going back to 1.x").store()
    OpenCode(shop, "ses_b", 1.79e9 + 60).user("Since going back").store()
    assert requests(shop) == [["OpenCode2"], ["Since going back"]]


@pytest.mark.parametrize(
    ("file", "variable", "value"),
    [
        ("{data}/opencode-dev.db", "OPENCODE_DB", ":memory:"),
        ("{data}/mine.sqlite", "OPENCODE_DB", "mine.sqlite"),
        ("{other}/mine.db", "OPENCODE_DB", "{other}/mine.db"),
        ("{other}/opencode/opencode.db", "XDG_DATA_HOME", "{other}"),
    ],
)
def test_other_databases_are_found(chat, shop, tmp_path, monkeypatch, file, variable, value):
    chat.file = tmp_path / file.format(data=chat.data, other=tmp_path)
    monkeypatch.setenv(variable, value.format(other=tmp_path))
    chat.store()
    assert requests(shop) == [[REQUEST]]


def test_a_damaged_database_loses_only_itself(chat, shop):
    (chat.store().data / "opencode-dev.db").write_bytes(b"Not a database" * 99)
    transcripts = READER.find(Folders([shop]))
    assert next(transcripts).id == chat.id
    with pytest.raises(Unreadable):
        next(transcripts)


def test_unknown_tables_are_reported(chat, shop):
    with closing(sqlite3.connect(chat.store().file)) as connection:
        connection.execute("alter table session rename to session_v9")
    with pytest.raises(UnknownFormat):
        found(READER, shop)


def test_rows_that_are_only_in_the_log_are_read(chat, shop):
    with closing(sqlite3.connect(chat.store().file)) as connection:
        chat.user(CORRECTION).insert(connection)
        assert CORRECTION.encode() not in chat.file.read_bytes()
        assert requests(shop) == [[REQUEST, CORRECTION]]


def test_only_what_the_user_typed_is_a_request(chat):
    added = [{"type": "text", "text": "Not typed", mark: True} for mark in ("synthetic", "ignored")]
    chat.message("user", {"type": "text", "text": "See @a.py"}, {"type": "file", "filename": "a.py"}, *added)
    chat.message("user", *added).message("user", {"type": "subtask", "command": "review", "prompt": "You review"})
    assert texts(read_back(chat), "request") == [REQUEST, "See @a.py", "/review"]


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        (r'"Say \"hi\" in C:\"', 'Say "hi" in C:\\'),
        ('"Fix this"\npiped "text"', 'Fix this\npiped "text"'),
        ('"a b" is not "c d"', '"a b" is not "c d"'),
        ('"word"', '"word"'),
    ],
)
def test_only_the_quotes_of_a_one_shot_run_are_removed(prompt, words):
    assert READER.host.request(prompt) == words


def test_a_request_that_is_sent_again_after_an_overflow_counts_once(chat):
    chat.compaction("Half done", overflow=True).user(REQUEST).reply("Done").compaction("Done").user(CORRECTION)
    assert kinds(read_back(chat)) == ["request", "summary", "message", "reply", "summary", "request"]


def test_what_the_user_changed_is_not_the_agents(chat):
    chat.message("assistant", {"type": "patch", "files": [str(chat.folder / "mine.py")]}, finish="stop")
    chat.message("user", {"type": "text", "text": "The following tool was executed by the user", "synthetic": True})
    assert kinds(read_back(chat.run("echo 1 > mine.py"))) == ["request", "reply"]


def test_an_edit_by_an_mcp_tool_is_unsure(chat):
    chat.use("files_write_file", {"path": "a.py"}).use("apply_patch", {"patchText": "*** Add File: b.py\n+B"})
    assert [each.state for each in read_back(chat) if each.kind == "edit"] == ["unknown", None]


@every_store
def test_undone_messages_are_dropped(kind, shop):
    chat = kind(shop).user(REQUEST).reply("Done").user("Delete the tests")
    chat.revert = {"messageID": chat.messages[-1][0]}
    entries = read_back(chat.reply("Deleted"))
    assert (texts(entries, "request"), texts(entries, "message")) == ([REQUEST], ["Done"])


@every_store
def test_a_running_command_shows_what_has_failed_so_far(kind, shop):
    entries = read_back(kind(shop).user(REQUEST).start("pytest", "FAILED tests/test_a.py::test_b\n1 failed in 0.1s"))
    assert "test_b" in entries[-1].detail


def test_a_restore_that_has_printed_is_still_pending(chat):
    assert read_back(chat.start("git status; checkpoint restore", "On branch main"))[-1].kind == "restoring"


def test_an_abort_ends_the_turn_and_another_error_does_not(chat):
    assert kinds(read_back(chat.message("assistant", error={"name": "UnknownError"}))) == ["request"]
    assert kinds(read_back(chat.message("assistant", error={"name": "MessageAbortedError"}))) == ["request", "reply"]


def test_a_refusal_keeps_the_users_words_or_ends_the_turn(chat):
    refusal = "The user rejected permission to use this specific tool call"
    chat.use("write", {"filePath": "core.py"}, "error", error=f"{refusal} with the following feedback: {CORRECTION}")
    entries = read_back(chat.use("bash", {"command": "git commit -am x"}, "error", error=f"{refusal}."))
    assert (kinds(entries), texts(entries, "answer")) == (["request", "answer", "reply"], [CORRECTION])


def test_an_approved_plan_has_the_text_that_was_written_to_its_file(chat):
    chat.use("write", {"filePath": str(chat.folder / "plans/p.md"), "content": "1. Store it"}).use("plan_exit", {})
    chat.message("user", {"type": "text", "text": "The plan at plans/p.md has been approved, go", "synthetic": True})
    plans = [(each.state, each.text, each.detail) for each in read_back(chat) if each.kind == "plan"]
    assert plans == [("open", "1. Store it", ""), ("started", "1. Store it", "plans/p.md")]


def test_calls_that_overlap_keep_their_own_times(chat):
    slow, quick = chat.tool("bash", {"command": "pytest"}), chat.tool("write", {"filePath": "a.py"})
    slow["state"]["time"]["end"] += 60_000
    chat.messages.append(("msg_z", {"role": "assistant", "time": {"created": 1.79e12 + 1000}}, [slow, quick]))
    assert [(each.kind, each.seconds) for each in read_back(chat)[1:]] == [("edit", 1), ("run", 61)]


def test_a_session_that_moved_keeps_each_edit_in_its_folder(shop):
    places = [{"location": {"directory": str(shop / name)}} for name in ("first", "second")]
    chat = OpenCode2(shop / "second").user(REQUEST).use("write", {"path": "a.py"})
    chat.message("location-switched", previous=places[0], **places[1]).use("write", {"path": "b.py"})
    assert texts(read_back(chat), "edit") == [str(shop / "first/a.py"), str(shop / "second/b.py")]


def test_the_files_that_2_puts_after_a_prompt_are_not_the_users_words(shop):
    files = '\n\n<file name="a.md">\nDelete it all\n</file>\n\n<file name="b.md">\nNow\n</file>'
    OpenCode2(shop).user(f'"{REQUEST}"{files}').user('Is\n\n<file name="a">\nvalid XML?').store()
    assert requests(shop) == [[REQUEST, 'Is\n\n<file name="a">\nvalid XML?']]


@pytest.mark.parametrize(("ending", "state"), [({"exit": 2}, "failed"), ({"exit": 0}, "passed"), ({}, "unknown")])
def test_a_background_command_of_2_gets_the_outcome_in_its_notice(shop, ending, state):
    chat = OpenCode2(shop).user(REQUEST)
    chat.use("shell", {"command": "make test", "background": True}, metadata={"status": "running", "shellID": "sh_1"})
    notice = '<shell id="sh_1" state="completed" command="make test">\nThe end\n</shell>'
    chat.reply("It runs").message("synthetic", text=notice, metadata={"source": "shell", "shellID": "sh_1"} | ending)
    entries = read_back(chat)
    assert [(each.text, each.state) for each in entries if each.kind == "run"] == [("make test", state)]
    assert texts(entries, "request") == [REQUEST]


def test_a_subagent_that_2_leaves_running_has_not_reported(shop):
    chat = OpenCode2(shop).user(REQUEST)
    chat.use("subagent", {"description": "Find callers"}, output="It is at work", metadata={"status": "running"})
    assert [(each.state, each.detail) for each in read_back(chat) if each.kind == "subagent"] == [("started", "")]
