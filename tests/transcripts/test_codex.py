"""What is peculiar to Codex's transcripts."""

import json
import sqlite3
from contextlib import closing

import pytest

from checkpoint_lsp.errors import Unreadable
from checkpoint_lsp.hosts.codex.scripts import calls_in
from checkpoint_lsp.hosts.reading.model import UnknownFormat
from checkpoint_lsp.hosts.reading.starting_folder import plain_folder
from tests.transcripts.writer import found, read_back, recorded, texts
from tests.transcripts.writers.codex import Codex, CodexWithEvents, CodexWithScripts, patch
from tests.transcripts.writers.sqlite_index import put_row

FAILURE = "FAILED tests/test_tax.py::test_rounding - assert 1 == 2\n1 failed in 0.1s"


@pytest.fixture
def shop(tmp_path):
    return tmp_path.resolve() / "shop"


def runs(writer):
    return [(each.text, each.state, "test_rounding" in each.detail) for each in read_back(writer) if each.kind == "run"]


def ids(shop):
    return [each.id for each in found(Codex.reader, shop)]


def test_a_message_in_both_forms_counts_once_and_one_typed_twice_counts_twice(shop):
    writer = Codex(shop)
    for _ in range(2):
        writer.user("again").event("user_message", message="again")
    entries = read_back(writer.agent("again").event("agent_message", message="again"))
    assert (texts(entries, "request"), texts(entries, "message")) == (["again", "again"], ["again"])


def test_markup_for_the_app_is_left_out_of_a_reply(shop):
    text = "Use this:\n::before{color:red}\nIt is pushed."
    markup = '\n\n::git-push{cwd="/a"}\n<oai-mem-citation>\nMEMORY.md:1\n</oai-mem-citation>'
    assert texts(read_back(Codex(shop).user("Go").reply(text + markup)), "message") == [text]


def test_a_plan_is_approved_only_by_codexs_own_words(shop):
    def plans(prompt):
        entries = read_back(Codex(shop).user("Plan it").item("Plan", text="# Tax\nRound up").end().user(prompt))
        return [(each.text, each.state) for each in entries if each.kind == "plan"][1:], texts(entries, "request")[1]

    assert plans("Make it shorter") == ([], "Make it shorter")
    assert plans("Implement the plan.") == ([("# Tax\nRound up", "started")], "Implement the plan.")
    whole = plans("PLEASE IMPLEMENT THIS PLAN:\n# Tax\nRound down")
    assert whole == ([("# Tax\nRound down", "started")], "Implement the plan: Tax")


def test_turns_that_were_rolled_back_lose_their_words(shop):
    writer = CodexWithEvents(shop).user("one").reply("1").user("two").edit("a.py").reply("2").user("three").reply("3")
    entries = read_back(writer.event("thread_rolled_back", num_turns=2).user("four"))
    assert (texts(entries, "request"), texts(entries, "edit")) == (["one", "four"], [str(shop / "a.py")])


def test_how_a_turn_stops(shop):
    def last(writer):
        return read_back(writer)[-1].kind

    assert last(Codex(shop).user("Go").start("make test").event("turn_aborted")) == "reply"
    assert last(Codex(shop).user("Go").end(error={"message": "The stream broke"})) == "request"
    busy = {"response_too_many_failed_attempts": {"http_status_code": 429}}
    assert last(Codex(shop).user("Go").event("error", codex_error_info=busy).end()) == "limit"
    assert last(Codex(shop).user("Go").event("agent_message", message="Looking", phase="commentary")) == "message"
    assert last(Codex(shop).user("Go").event("agent_message", message="Done", phase="final_answer")) == "reply"
    assert last(CodexWithEvents(shop).message("user", "Go").message("agent", "Done")) == "reply"


@pytest.mark.parametrize("is_polled", [True, False])
def test_a_command_that_was_left_running_gets_its_end(shop, is_polled):
    writer = Codex(shop).user("Go").start("pytest").printed("running with session ID 7")
    assert runs(writer) == [("pytest", "started", False)]
    if is_polled:
        writer.call("write_stdin", {"session_id": 7}).printed("exited with code 1", FAILURE)
    writer.event("exec_command_end", call_id=writer.last_call, process_id="7", exit_code=1, aggregated_output=FAILURE)
    assert runs(writer) == [("pytest", "failed", True)]


def test_the_oldest_shell_tools(shop):
    def result(code, output=""):
        return json.dumps({"output": output, "metadata": {"exit_code": code}})

    writer = CodexWithEvents(shop).user("Go")
    writer.call("shell", {"command": ["apply_patch", patch("a.py")], "workdir": str(shop / "src")}).output(result(0))
    writer.response("local_shell_call", call_id="c", action={"command": ["bash", "-lc", "pytest"]})
    writer.response("function_call_output", call_id="c", output=result(1, FAILURE))
    assert runs(writer) == [("pytest", "failed", True)]
    assert texts(read_back(writer), "edit") == [str(shop / "src/a.py")]


def test_what_did_not_run_is_not_recorded(shop):
    writer = CodexWithScripts(shop).user("Go").call("apply_patch", patch("a.py")).output("verification failed")
    writer.call("exec_command", {"cmd": "pytest"}).output("rejected by user")
    writer.call("exec", f"await tools.apply_patch({json.dumps(patch('b.py'))})").script_printed(status="failed")
    writer.call("mcp__files__write_file", {"path": "c.py"})
    writer.event("mcp_tool_call_end", call_id=writer.last_call, result={"Err": "denied"}).output("denied")
    assert [each.kind for each in read_back(writer)] == ["request"]


@pytest.mark.parametrize(("tool", "more"), [("write_file", {"namespace": "mcp__files"}), ("files__write_file", {})])
def test_an_mcp_servers_edit_is_unsure(shop, tool, more):
    last = read_back(Codex(shop).user("Go").call(tool, {"path": "a.py"}, **more).output("Written"))[-1]
    assert (last.text, last.state) == (str(shop / "a.py"), "unknown")


def test_our_own_tools_are_recognised(shop):
    writer = Codex(shop).user("Go").call("checkpoint_save", {}, namespace="mcp__checkpoint")
    writer.item("McpToolCall", id=writer.last_call, result={"content": [{"text": "Saved notes/tax.md."}]})
    entries = read_back(writer.call("exec", "text(await tools.mcp__checkpoint__checkpoint_restore({}))"))
    assert [(each.kind, each.text) for each in entries[1:]] == [("saved", "notes/tax.md"), ("restoring", "")]


def test_only_a_scripts_literals_are_read():
    script = """// tools.no({})
    const cmd = 'echo \\'tools.no()\\'', other = 1;
    await Promise.all([tools.a({cmd, n: f(1, [2]), "to": ["x", {y: `z`}]}), tools.b({cmd: "a" + b}), tools.c("a" + b)"""
    first = {"cmd": "echo 'tools.no()'", "n": None, "to": ["x", {"y": "z"}]}
    assert calls_in(script) == [("a", first), ("b", {"cmd": None}), ("c", None)]
    assert len(calls_in("tools.a(" + "[{" * 5000)) == 1


def test_a_script_that_outlasts_its_call_is_followed_through_polls(shop):
    writer = CodexWithScripts(shop).user("Go").start("pytest").script_printed("collecting", "SESSION_ID=7")
    writer.call(
        "exec", "const r = await tools.write_stdin({session_id:7}); text(r.output); text(`exit=${r.exit_code}`)"
    )
    writer.script_printed(status="running with cell ID 3")
    assert runs(writer) == [("pytest", "started", False)]
    writer.call("wait", {"cell_id": "3"}).script_printed(FAILURE, "exit=1")
    assert runs(writer) == [("pytest", "failed", True)]


def test_a_scripts_output_is_never_given_to_the_wrong_command(shop):
    def printing(*blocks):
        script = "await Promise.all([tools.exec_command({cmd:'mypy .'}), tools.exec_command({cmd:'pytest'})])"
        return runs(CodexWithScripts(shop).user("Go").call("exec", script).script_printed(*blocks))

    assert printing("", "exit=0", FAILURE, "exit=1") == [("mypy .", "passed", False), ("pytest", "failed", True)]
    assert printing(FAILURE) == [("mypy .\npytest", "failed", True)]


def test_a_scripts_command_that_is_also_logged_as_an_item_counts_once(shop):
    writer = CodexWithScripts(shop).user("Go").start("pytest")
    writer.item("CommandExecution", id="exec-1", command=["sh", "-c", "pytest"], exit_code=1, aggregated_output=FAILURE)
    assert runs(writer.script_printed("")) == [("pytest", "failed", True)]


def test_a_subagents_report_is_kept_and_its_copy_of_the_parents_turns_is_not(shop):
    writer = Codex(shop, start=1.79e9).user("Go").run("pytest", 1, FAILURE)
    copied, inner = list(writer.records), writer.spawn()
    inner.records += copied
    inner.user("Look").edit("a.py").spawn().user("Look closer").edit("b.py")
    assert [each.state for each in read_back(writer) if each.kind == "subagent"] == ["started"]
    writer.call("wait_agent", {}).output(json.dumps({"status": {inner.id: {"completed": "Two callers"}}}))
    entries = read_back(writer)
    assert [(each.text, each.detail) for each in entries if each.kind == "subagent"] == [("explorer", "Two callers")]
    assert (texts(entries, "run"), texts(entries, "edit")) == (["pytest"], [str(shop / "a.py"), str(shop / "b.py")])


def test_a_fork_has_its_parents_history_up_to_where_it_left(shop):
    parent = Codex(shop).user("one").reply("1")
    base = {"thread_id": parent.id, "end_ordinal_exclusive": len(parent.records)}
    parent.file = parent.home / ".codex/archived_sessions" / parent.file.name
    parent.user("two").store()
    fork = Codex(shop, meta={"history_base": base}).user("three")
    assert (texts(read_back(fork), "request"), ids(shop)) == (["one", "three"], [fork.id])
    parent.file.unlink()
    assert texts(read_back(fork), "request") == ["three"]


def test_a_fork_that_copies_its_parent_keeps_its_own_id_and_branch(shop):
    fork = Codex(shop, branch="tax")
    fork.records += Codex(shop).user("one").records
    fork.store()
    (transcript,) = found(Codex.reader, shop)
    assert (transcript.id, recorded(Codex.reader, transcript).branch) == (fork.id, "tax")


def test_a_thread_that_was_rewound_into_a_new_file_is_offered_once(shop):
    old = Codex(shop).user("one").reply("1")
    new = Codex(shop, old.id, meta={"history_base": {"thread_id": old.id, "end_ordinal_exclusive": len(old.records)}})
    old.user("two").store()
    new.file = new.file.with_stem(f"{new.file.stem}_0001")
    assert texts(read_back(new.user("three")), "request") == ["one", "three"]


def test_archived_threads_and_codexs_own_are_not_offered(shop):
    archived = Codex(shop).user("Go").store()
    put_row(archived.home / ".codex/state_5.sqlite", "threads", id=archived.id, cwd=str(shop), archived=1)
    Codex(shop, meta={"source": {"subagent": "review"}}).user("Review it").store()
    assert ids(shop) == []


def test_a_thread_is_found_when_the_index_lacks_it_or_is_locked(shop):
    writer = Codex(shop).user("Go").store()
    with closing(sqlite3.connect(writer.home / ".codex/state_5.sqlite", isolation_level=None)) as index:
        index.execute("delete from threads")
        assert ids(shop) == [writer.id]
        index.execute("begin exclusive")
        assert ids(shop) == [writer.id]


def test_a_compressed_thread_is_reported_from_the_newest_index_wherever_it_is(shop, tmp_path, monkeypatch):
    writer = Codex(shop).user("Go").store()
    writer.file.unlink()
    writer.file.with_suffix(".jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd")
    monkeypatch.setenv("CODEX_HOME", str((writer.home / ".codex").rename(tmp_path / "moved")))
    monkeypatch.setenv("CODEX_SQLITE_HOME", str(tmp_path))
    (tmp_path / "moved/state_5.sqlite").rename(tmp_path / "state_10.sqlite")
    put_row(tmp_path / "state_9.sqlite", "threads", id=writer.id, cwd="/elsewhere", archived=0)
    (transcript,) = found(Codex.reader, shop)
    with pytest.raises(Unreadable, match="compressed"):
        recorded(Codex.reader, transcript)


def test_an_unknown_format_is_reported(shop):
    Codex(shop).store().file.write_text('{"entry": "Go"}\n', "utf-8")
    with pytest.raises(UnknownFormat):
        recorded(Codex.reader, *found(Codex.reader, shop))


def test_windows_prefix_for_long_paths_is_dropped():
    assert [plain_folder(each) for each in (r"\\?\C:\shop", r"\\?\UNC\nas\shop")] == [r"C:\shop", r"\\nas\shop"]
