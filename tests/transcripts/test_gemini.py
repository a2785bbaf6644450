"""The traps in Gemini CLI's transcripts, and what its hooks share with them."""

import json
import shutil

import pytest

from checkpoint_lsp.hosts.base import CommandResult
from checkpoint_lsp.hosts.gemini import shell_result
from checkpoint_lsp.hosts.reading.model import UnknownFormat
from checkpoint_lsp.hosts.tool_call import ToolCall
from tests.transcripts.writer import found, read_back, recorded, texts
from tests.transcripts.writers.gemini import Gemini, OlderGemini

REQUEST, CORRECTION = "Make vouchers lapse", "Leave core.py alone"


@pytest.fixture
def shop(tmp_path):
    return tmp_path.resolve() / "shop"


@pytest.fixture
def chat(shop):
    return Gemini(shop, start=1.79e9).user(REQUEST)


def kinds(entries):
    return [each.kind for each in entries]


def only(shop):
    (transcript,) = found(Gemini.reader, shop)
    return recorded(Gemini.reader, transcript).entries()


def test_a_message_that_is_written_again_counts_once_and_is_no_reply(chat):
    chat.call("write_file", {"file_path": "a.py"}, "I will write it").finish()
    assert kinds(read_back(chat.line(chat.records[-3]))) == ["request", "message", "edit"]


def test_compaction_neither_loses_nor_repeats_the_users_messages(chat):
    chat.reply("Shall I?").user("yes").reply("And this?").user("yes").reply("Done").compaction("Half done")
    entries = read_back(chat.user("yes"))
    assert texts(entries, "request") == [REQUEST, "yes", "yes", "yes"]
    assert (texts(entries, "summary"), texts(entries, "message")) == (["Half done"], ["Shall I?", "And this?", "Done"])


def test_a_new_list_of_messages_adds_only_its_summary(chat):
    listed = [("user", "<state_snapshot>Half done</state_snapshot>"), ("gemini", "Got it."), ("user", REQUEST)]
    messages = [{"id": text, "type": kind, "content": [{"text": text}]} for kind, text in listed]
    assert kinds(read_back(chat.line({"$set": {"messages": messages}}))) == ["request", "summary"]


def test_a_repeated_prompt_before_a_crash_survives_the_resume(chat):
    chat.reply("No").user(REQUEST).line({"$set": {"sessionId": chat.id}}).line({"$patch": {"removeIds": ["m2"]}})
    assert texts(read_back(chat), "request") == [REQUEST, REQUEST]


def test_a_rewind_takes_back_a_finished_turn(chat):
    taken_back = chat.reply("Done").user("Delete the tests").last["id"]
    entries = read_back(chat.reply("Deleted").line({"$rewindTo": taken_back}).user(CORRECTION))
    assert (texts(entries, "request"), texts(entries, "message")) == ([REQUEST, CORRECTION], ["Done"])


def test_a_request_that_the_host_rolls_back_after_an_error_is_kept(chat):
    failed = chat.reply("Done").user(CORRECTION).last["id"]
    entries = read_back(chat.line({"$rewindTo": failed}).limit())
    assert (texts(entries, "request"), entries[-1].kind) == ([REQUEST, CORRECTION], "limit")


def test_only_what_the_user_typed_is_a_request(chat):
    attached = [{"text": "See @a.py"}, {"text": "\n--- Content from referenced files ---"}, {"text": "A = 1"}]
    chat.message("user", attached).user("The command's long template", displayContent=[{"text": "/review now"}])
    chat.user("A hook wants more tests", displayContent=[{"text": "/review now"}])
    for text in ("Please continue.", "System: Potential loop detected.", "I ran the following shell command:\nls"):
        chat.user(text)
    chat.user(f"<hook_context>From a hook</hook_context>\n\n{CORRECTION}").message("info", "An update is ready")
    steering = "User steering update:\n<user_input>\nSkip the docs\n</user_input>\nPlan again."
    chat.message("user", [{"text": steering}, {"functionResponse": {}}, {"text": "A tool's further output"}])
    assert texts(read_back(chat), "request") == [REQUEST, "See @a.py", "/review now", CORRECTION, "Skip the docs"]


def test_a_plan_has_the_text_that_was_written_to_its_file(chat):
    chat.use("write_file", {"file_path": "/plans/p.md", "content": "1. Store it\n2. Drop the table"})
    rejected = "Plan rejected. User feedback: Keep the table\n\nThe plan is stored at: /plans/p.md\nRevise it."
    chat.use("exit_plan_mode", {"plan_filename": "p.md"}, rejected)
    chat.use("replace", {"file_path": "/plans/p.md", "old_string": "Drop", "new_string": "Keep"})
    chat.use("exit_plan_mode", {"plan_filename": "p.md"}, "Plan approved.\n\nIt is stored at: /plans/p.md\nFollow it.")
    entries = read_back(chat)
    assert texts(entries, "answer") == ["Keep the table"]
    plans = [(each.state, each.text[12:], each.detail) for each in entries if each.kind == "plan"]
    assert plans == [
        ("open", "2. Drop the table", ""),
        ("open", "2. Keep the table", ""),
        ("started", "2. Keep the table", "/plans/p.md"),
    ]


def test_a_call_that_failed_or_was_denied_did_nothing_and_a_denial_ends_the_turn(chat):
    chat.use("write_file", {"file_path": "a.py"}, "No such folder", "error")
    chat.use("run_shell_command", {"command": "git commit -am x"}, "[Operation Cancelled] User denied", "cancelled")
    assert kinds(read_back(chat)) == ["request", "reply"]


def test_stopping_the_agent_ends_the_turn(chat):
    assert kinds(read_back(chat.start("make test").message("info", "Request cancelled."))) == ["request", "reply"]


def test_a_background_run_fails_once_its_output_is_read(chat):
    chat.start("pytest").finish("Command moved to background (PID: 41). Output hidden.")
    assert read_back(chat)[-1].state == "started"
    chat.use("read_background_output", {"pid": 41}, "FAILED tests/test_a.py::test_b\n1 failed in 0.1s")
    assert read_back(chat)[-1].state == "failed"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Output: ok\nProcess Group PGID: 8", (0, "ok")),
        ("Output: no\nExit Code: 2", (2, "no")),
        ("Output: a\nExit Code: 3\nb\nProcess Group PGID: 8", (0, "a\nExit Code: 3\nb")),
        ("Output: a\nSignal: 9\nProcess Group PGID: 8", (None, "a\nSignal: 9")),
        ("Command: x\nOutput: a\nError: (none)\nExit Code: 0\nSignal: (none)\nProcess Group PGID: 8", (0, "a")),
    ],
)
def test_a_commands_result(text, result):
    assert shell_result(text) == CommandResult(*result)


def test_a_hook_gives_the_answers_that_were_given():
    host = Gemini.reader.host
    call = ToolCall(host, "ask_user", {"questions": [{"question": "Which clock?"}, {"question": "Which day?"}]})
    entries = host.decisions(call, {"llmContent": json.dumps({"answers": {"1": "Monday"}})})
    assert [(each.detail, each.text) for each in entries] == [("Which day?", "Monday")]


def test_the_marker_in_a_project_outranks_the_index(chat, shop):
    (chat.store().home / ".gemini/projects.json").rename(chat.home / "index")
    assert texts(only(shop), "request") == [REQUEST]
    (chat.home / "index").rename(chat.home / ".gemini/projects.json")
    (chat.file.parent.parent / ".project_root").write_text(str(shop.with_name("blog")), "utf-8")
    assert not found(Gemini.reader, shop)


def test_the_store_moves_with_its_variable(chat, shop, tmp_path, monkeypatch):
    chat.home = tmp_path / "elsewhere"
    assert not found(chat.store().reader, shop)
    monkeypatch.setenv("GEMINI_CLI_HOME", str(chat.home))
    assert texts(only(shop), "request") == [REQUEST]


def test_the_files_of_one_id_are_one_conversation(shop):
    older = OlderGemini(shop, start=1.79e9).user(REQUEST).store()
    later = Gemini(shop, older.id, 1.79e9 + 60)
    later.count = 50
    shutil.copy(older.file, later.user(CORRECTION).store().file.parent)
    assert texts(only(shop), "request") == [REQUEST, CORRECTION]


def test_a_large_file_of_the_older_format_is_read_as_far_as_it_is_whole(shop):
    older = OlderGemini(shop).user(REQUEST).run("cat log", 0, "é" * 500_000).user(CORRECTION).user("Torn off").store()
    older.file.write_bytes(older.file.read_bytes().rpartition(b" off")[0])
    assert texts(only(shop), "request") == [REQUEST, CORRECTION]


def test_an_unknown_format_is_reported(chat, shop):
    chat.write_lines(chat.store().file, [{"version": 9, "turns": []}])
    with pytest.raises(UnknownFormat):
        only(shop)
