"""What is peculiar to Copilot CLI's transcripts."""

import os

import pytest

from checkpoint_lsp.hosts.reading.model import UnknownFormat
from tests.transcripts.writer import found, read_back, recorded
from tests.transcripts.writers.copilot import Copilot

FAILURE = "FAILED tests/test_tax.py::test_rounding - assert 1 == 2\n1 failed in 0.1s"


@pytest.fixture
def shop(tmp_path):
    return tmp_path.resolve() / "the shop's till"


def runs(writer):
    return [(each.state, "test_rounding" in each.detail) for each in read_back(writer) if each.kind == "run"]


def test_only_a_persons_words_are_the_users(shop):
    writer = Copilot(shop).user("Go").user("Use the skill", source="skill-pdf").user("On", isAutopilotContinuation=True)
    writer.call("ask_user", {"question": "Which?"}).done("The user is not available to respond.")
    writer.call("ask_user", {"question": "Which?"})
    writer.event("human_response.recorded", toolCallId=writer.last_call, actor="host_automation").done(
        "User selected: A"
    )
    writer.start("rm -r old").done(success=False, error={"message": "Denied by a hook"})
    writer.start("rm -r old").done(
        success=False, error={"message": "The user rejected this tool call. User feedback: No"}
    )
    assert [(each.kind, each.text) for each in read_back(writer)] == [("request", "Go"), ("answer", "No")]


def test_a_plan_is_its_file_unless_that_has_changed_since(shop):
    writer = Copilot(shop, start=1.79e9).user("Plan it").call("exit_plan_mode", {"summary": "Round up"})
    writer.done(
        "Plan not approved. User feedback:\nDown\n\nPlease update the plan based on this feedback and try again."
    )
    plan = writer.store().file.with_name("plan.md")
    plan.write_text("# Tax\nRound down\n", "utf-8")
    os.utime(plan, (writer.time + 1,) * 2)
    entries = read_back(writer.call("exit_plan_mode", {"summary": "Down"}).done("Plan approved! Exited plan mode."))
    assert [(each.text, each.state) for each in entries[1:]] == [
        ("Round up", "open"),
        ("Down", None),
        ("# Tax\nRound down", "open"),
        ("# Tax\nRound down", "started"),
    ]


def test_a_background_command_ends_with_its_notice_and_its_output(shop):
    writer = Copilot(shop).user("Go").start("pytest").done("<command started in background with shellId: t>")
    assert runs(writer) == [("started", False)]
    writer.event("system.notification", kind={"type": "shell_completed", "shellId": "t", "exitCode": 1})
    assert runs(writer) == [("failed", False)]
    writer.call("read_bash", {"shellId": "t"}).done(f"{FAILURE}\n<shellId: t completed with exit code 1>")
    assert runs(writer) == [("failed", True)]


def test_a_command_that_was_stopped_has_not_passed(shop):
    writer = (
        Copilot(shop).user("Go").start("pytest").done("<command with shellId: 3 is still running after 30 seconds.>")
    )
    writer.call("stop_bash", {"shellId": "3"}).done("<command with id: 3 stopped>")
    writer.event("system.notification", kind={"type": "shell_completed", "shellId": "3", "exitCode": 0})
    ((state, _),) = runs(writer)
    assert state not in ("passed", "failed")


def test_a_subagent_in_the_background_reports_when_it_ends(shop):
    def subagents():
        return [(each.state, each.detail) for each in read_back(writer) if each.kind == "subagent"]

    writer = Copilot(shop).user("Go").call("task", {"description": "Look", "mode": "background"}).done("It has started")
    writer.event("assistant.message", content="Two callers", parentToolCallId=writer.last_call)
    assert subagents() == [("started", "")]
    writer.event("subagent.completed", toolCallId=writer.last_call)
    assert subagents() == [("done", "Two callers")]


def test_how_a_turn_stops(shop):
    def last(writer):
        return read_back(writer)[-1].kind

    assert last(Copilot(shop).user("Go").agent("Looking").event("session.shutdown")) == "message"
    assert last(Copilot(shop).user("Go").start("make test").event("abort")) == "reply"
    assert last(Copilot(shop).user("Go").event("session.task_complete", summary="Done")) == "reply"
    assert (
        last(Copilot(shop).user("Go").event("session.error", errorType="quota").event("assistant.turn_end")) == "limit"
    )
    assert last(Copilot(shop).user("Go").event("session.error", errorType="query")) == "request"


def test_mcp_tools_and_a_change_of_folder(shop):
    writer = Copilot(shop).user("Go").event("session.context_changed", cwd=str(shop / "tree"), branch="tax")
    writer.call("fs-write_file", {"path": "a.py"}, mcpServerName="fs", mcpToolName="write_file").done().store()
    recorder = recorded(Copilot.reader, *found(Copilot.reader, shop))
    edit = recorder.entries()[-1]
    assert (edit.text, edit.state, recorder.branch) == (str(shop / "tree/a.py"), "unknown", "tax")


@pytest.mark.parametrize("style", ["plain", "quoted", "folded"])
def test_without_an_index_or_a_context_the_folder_is_in_workspace_yaml(shop, style):
    writer = Copilot(shop).user("Go")
    del writer.records[0]["data"]["context"]
    writer.store()
    (writer.home / ".copilot/session-store.db").unlink()
    quoted, folded = str(shop).replace("'", "''"), str(shop).replace(" till", "\n  till")
    value = {"plain": shop, "quoted": f"'{quoted}'", "folded": f">-\n  {folded}"}[style]
    writer.file.with_name("workspace.yaml").write_text(f"id: 1\ncwd: {value}\nbranch: main\n", "utf-8")
    assert [each.folder for each in found(Copilot.reader, shop)] == [str(shop)]


def test_it_is_running_while_the_process_of_its_lock_lives(shop, tmp_path, monkeypatch):
    writer = Copilot(shop).user("Go").store()
    monkeypatch.setenv("COPILOT_HOME", str((writer.home / ".copilot").rename(tmp_path / "moved")))
    (transcript,) = found(Copilot.reader, shop)
    lock = transcript.file.with_name(f"inuse.{os.getppid()}.lock")
    lock.touch()
    assert Copilot.reader.is_running(transcript)
    os.utime(lock, (1e9, 1e9))
    assert not Copilot.reader.is_running(transcript)


def test_an_unknown_format_is_reported(shop):
    Copilot(shop).store().file.write_text('{"entry": "Go"}\n', "utf-8")
    with pytest.raises(UnknownFormat):
        recorded(Copilot.reader, *found(Copilot.reader, shop))


def test_a_subagents_hook_event_belongs_to_its_parent():
    host, event = Copilot.reader.host, {"session_id": "inner", "agent_id": "inner", "parent_agent_id": "outer"}
    assert (host.conversation(event), host.is_subagents(event)) == ("outer", True)
    assert host.conversation({"session_id": "outer"}) == "outer"
