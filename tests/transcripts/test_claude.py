"""The traps in Claude Code's transcripts."""

import pytest

from checkpoint_lsp.hosts.claude import transcripts
from tests.transcripts.writer import found, read_back, recorded, texts
from tests.transcripts.writers.claude import Claude

REQUEST = "Make vouchers lapse after thirty days"


@pytest.fixture
def claude(tmp_path):
    return Claude(tmp_path).user(REQUEST)


def queued(writer, prompt, **more):
    attachment = {"type": "queued_command", "prompt": prompt, **more}
    writer.records.append({"type": "attachment", "attachment": attachment, "timestamp": writer.iso()})
    return writer


def command(name, arguments=""):
    return f"<command-name>{name}</command-name>\n<command-args>{arguments}</command-args>"


def test_what_no_person_wrote_is_left_out(claude):
    claude.user("The skill's body", isMeta=True).user("Stop hook feedback:\nRun the linter")
    claude.user("Idle now", origin={"kind": "peer"}).user("<task-notification>Done</task-notification>")
    claude.user(command("/model")).user("<local-command-stdout>Set</local-command-stdout>").agent("Fine")
    queued(claude, "A report", commandMode="task-notification")
    claude.records.append({"type": "progress", "data": {"type": "user", "message": {"content": "A subagent's"}}})
    claude.user("Another subagent's", isSidechain=True)
    discussing = "The user doesn't want to answer, and the user said:\nThe user wants to clarify them."
    entries = read_back(claude.use("AskUserQuestion", {}, discussing, is_error=True))
    assert (texts(entries, "request"), texts(entries, "answer")) == ([REQUEST], [])


def test_what_a_person_wrote_in_other_forms_is_kept(claude):
    blocks = [{"type": "text", "text": each} for each in ("<ide_selection>x = 1</ide_selection>", "Rename this")]
    claude.user(blocks).user(command("/review", "the lapse branch")).user("Its body", isMeta=True).agent("Reviewing")
    queued(claude, "Skip the docs", commandMode="prompt")
    claude.user("Implement this plan:\n\n# Lapse\n1. Store it", planContent="# Lapse\n1. Store it")
    entries = read_back(claude)
    assert texts(entries, "request")[1:] == [
        "Rename this", "/review the lapse branch", "Skip the docs", "Implement this plan: Lapse"
    ]  # fmt: skip
    assert texts(entries, "plan") == ["# Lapse\n1. Store it"]


def test_a_rewound_message_is_gone_and_its_edit_stays(claude):
    fork = claude.reply("Stored.").records[-1]["uuid"]
    claude.user("Drop the table").edit("drop.sql").reply("Dropped.").user("Keep the table", parentUuid=fork)
    entries = read_back(claude)
    assert (texts(entries, "request"), texts(entries, "message")) == ([REQUEST, "Keep the table"], ["Stored."])
    assert len(texts(entries, "edit")) == 1


def test_a_background_run_ends_with_its_notice(claude):
    claude.use("Bash", {"command": "pytest"}, "It runs", {"backgroundTaskId": "b7"})
    assert read_back(claude)[-1].state == "started"
    claude.user(
        "<task-notification><task-id>b7</task-id><summary>It failed (exit code 1)</summary></task-notification>"
    )
    assert [each.state for each in read_back(claude) if each.kind == "run"] == ["failed"]


def test_an_interrupt_ends_the_turn_and_another_error_does_not(claude):
    claude.start("pytest").user("[Request interrupted by user for tool use]")
    assert [each.kind for each in read_back(claude)] == ["request", "reply"]
    claude.user("Go on").record("assistant", "API Error: 500", "stop_sequence", isApiErrorMessage=True)
    assert read_back(claude)[-1].kind == "request"


def test_far_from_the_end_only_commands_are_skipped(claude, monkeypatch):
    refusal = "The user doesn't want to go on, and the user said:\nNever drop a table"
    claude.run("pytest", 1).edit("early.py").use("Bash", {"command": "dropdb shop"}, refusal, is_error=True)
    claude.answer("Which clock?", "Ours").agent("A long remark. " * 200).run("make test", 1)
    monkeypatch.setattr(transcripts, "_READ_WHOLE", 2000)
    entries = read_back(claude)
    assert (texts(entries, "run"), texts(entries, "answer")) == (["make test"], ["Never drop a table", "Ours"])
    assert len(texts(entries, "edit")) == 1


def test_a_torn_line_a_byte_order_mark_and_crlf_lose_nothing_else(claude):
    del claude.records[0]
    claude.agent("It is stored").store()
    claude.file.write_bytes(
        b"\xef\xbb\xbf" + claude.file.read_bytes().replace(b"\n", b"\r\n") + b'{"type":"user","mess'
    )
    (transcript,) = found(claude.reader, claude.folder)
    assert [each.text for each in recorded(claude.reader, transcript).entries()] == [REQUEST, "It is stored"]


def test_a_folder_with_a_long_name_is_found_by_the_start_of_its_slug(tmp_path):
    writer = Claude(tmp_path / ("a" * 210)).user(REQUEST)
    file = writer.write_lines(writer.home / "one.jsonl", writer.records)
    slug = "".join(each if each.isalnum() else "-" for each in str(writer.folder))[:200] + "-1x2y3z"
    (folder := writer.home / ".claude/projects" / slug).mkdir(parents=True)
    file.rename(folder / file.name)
    assert [each.id for each in found(writer.reader, writer.folder)] == ["one"]
