"""The traps of Cursor's plain log and of its editor's database."""

import json
import sqlite3
from contextlib import closing

import pytest

from checkpoint_lsp.conversations.entries import of_kind, todo_list
from checkpoint_lsp.hosts.cursor import editor_replay, log_replay
from checkpoint_lsp.hosts.reading.model import UnknownFormat
from tests.transcripts.writer import found, read_back, recorded, texts
from tests.transcripts.writers.cursor import Cursor, CursorEditor, CursorFlat

START = 1_790_000_040
"""The start of a minute."""
REQUEST = "Make vouchers lapse"
HOOK = "The linter has not been run since the last change. " * 5
BUILD = "Implement the plan as specified, it is attached for your reference. Leave its file alone."


@pytest.fixture
def shop(tmp_path):
    (folder := tmp_path.resolve() / "a/b-c").mkdir(parents=True)
    return folder


def folder_seen_from(root, writer):
    writer.store()
    (transcript,) = (each for each in found(writer.reader, root) if each.id == writer.id)
    return recorded(writer.reader, transcript).first_folder


def test_paths_tell_folders_with_one_slug_apart(shop):
    twin = shop.parents[1] / "a-b/c"
    assert folder_seen_from(shop, Cursor(shop).user(REQUEST).edit("x.py")) == str(shop)
    assert folder_seen_from(shop, Cursor(twin).user(REQUEST).edit("x.py")) == str(twin)
    assert folder_seen_from(shop, Cursor(twin).user(REQUEST).start(f'cd "{twin}" && make')) == str(twin)


def test_a_log_without_paths_is_here_only_if_no_other_folder_has_the_slug(shop):
    talk = Cursor(shop).user(REQUEST).reply("Which ones?")
    assert folder_seen_from(shop, talk) == str(shop)
    (shop.parents[1] / "a-b/c").mkdir(parents=True)
    assert folder_seen_from(shop, talk) == ""


@pytest.mark.parametrize("name", [".workspace-trusted", "worker.log"])
def test_cursors_own_files_name_the_folder(shop, name):
    twin = shop.parents[1] / "a-b/c"
    talk = Cursor(twin).user(REQUEST).store()
    content = (
        f"[info] Ready workspacePath={twin}\n" if name == "worker.log" else json.dumps({"workspacePath": str(twin)})
    )
    (talk.project / name).write_text(content, "utf-8")
    assert folder_seen_from(shop, talk) == str(twin)


def test_work_elsewhere_under_this_slug_is_not_here(shop):
    assert folder_seen_from(shop, Cursor(shop).user(REQUEST).edit(shop.parent / "blog/x.py")) == ""


def test_work_here_under_another_folders_slug_is_found(shop):
    assert folder_seen_from(shop, Cursor(shop.parent / "blog").user(REQUEST).edit(shop / "x.py")) == str(shop)


def test_a_slug_that_only_starts_alike_is_not_found(shop):
    Cursor(shop.with_name("b-club")).user(REQUEST).store()
    assert found(Cursor.reader, shop) == []


def test_entries_have_the_latest_time_and_reach_back_to_the_earliest(shop):
    writer = Cursor(shop, start=START).user(REQUEST).edit("a.py").reply("Done")
    writer.time = START + 600
    writer.user("And the other").edit("b.py").agent("Done too").time = START + 900
    spans = [(each.time - each.seconds - START, each.time - START) for each in of_kind(read_back(writer), "edit")]
    assert spans == [(0, 659), (600, 900)]


def test_only_the_last_records_calls_are_still_running(shop):
    entries = read_back(Cursor(shop).user(REQUEST).start("pytest").start("make test"))
    assert [(each.text, each.state) for each in of_kind(entries, "run")] == [
        ("pytest", "unknown"),
        ("make test", "started"),
    ]


def test_cursors_own_messages_and_attachments_are_not_the_users(shop):
    writer = Cursor(shop).raw_user(
        f"<attached_files>\n<user_query>\nA file's text\n</attached_files>\n<user_query>\n{REQUEST}\n</user_query>"
    )
    writer.reply("Done").raw_user("<user_query>Say how the job went.</user_query>").reply("Well")
    writer.raw_user("Some tools are missing.").user("Briefly inform the user about the task result.")
    assert texts(read_back(writer), "request") == [REQUEST]


def test_a_log_without_tags_has_the_users_words_bare(shop):
    writer = CursorFlat(shop).raw_user(f"<attached_files>\nA file's text\n</attached_files>\n{REQUEST}")
    assert texts(read_back(writer), "request") == [REQUEST]


@pytest.mark.parametrize("kind", [Cursor, CursorEditor])
def test_a_long_message_that_recurs_may_be_a_hooks(shop, kind):
    first = "Vouchers should lapse after thirty days. " * 6
    writer = kind(shop).user(first).reply("Done").user(f"{HOOK}a.py").reply("Run").user(f"{HOOK}b.py").reply("Run")
    states = [each.state for each in of_kind(read_back(writer.user(first)), "request")]
    assert states == [None, "unknown", "unknown", "unknown"]


def test_a_message_that_is_sent_again_counts_once(shop):
    writer = Cursor(shop).user(REQUEST).reply("All?").user(HOOK).user(HOOK).reply("Now?").user("yes").reply("Too?")
    requests = of_kind(read_back(writer.user("yes")), "request")
    assert [(each.text, each.state) for each in requests] == [
        (text, None) for text in (REQUEST, HOOK.strip(), "yes", "yes")
    ]


def test_the_mark_for_hidden_reasoning_is_dropped(shop):
    writer = Cursor(shop).user(REQUEST).agent("[REDACTED]").reply("The key shows as [REDACTED] now\n\n[REDACTED]")
    assert texts(read_back(writer), "message") == ["The key shows as [REDACTED] now"]


@pytest.mark.parametrize(("error", "last"), [("User aborted request", "reply"), ("[unavailable] No route", "message")])
def test_an_error_ends_the_turn_only_if_the_user_stopped_it(shop, error, last):
    assert read_back(Cursor(shop).user(REQUEST).agent("Looking").end(error=error))[-1].kind == last


def test_the_build_button_approves_the_plan(shop):
    plan = {"plan": "# Lapse\nStore the date", "todos": [{"id": "date", "content": "Store the date"}]}
    writer = Cursor(shop).user(REQUEST).call("CreatePlan", plan).user(f"Lapse\n\n{BUILD}").edit("a.py").user(BUILD)
    entries = read_back(writer)
    assert texts(entries, "request") == [REQUEST, "Implement the plan as specified: Lapse"]
    assert [each.state for each in of_kind(entries, "plan")] == ["open", "started"]
    assert [(each.text, each.state) for each in todo_list(entries)] == [("Store the date", "open")]


def test_a_restore_by_mcp_is_recognised(shop):
    call = {"server": "user-checkpoint", "toolName": "checkpoint_restore", "arguments": {}}
    assert read_back(Cursor(shop).user(REQUEST).call("CallMcpTool", call))[-1].kind == "restoring"


def test_the_start_of_a_huge_log_keeps_its_words_and_edits(shop, monkeypatch):
    monkeypatch.setattr(log_replay, "_RECENT_BYTES", 100)
    entries = read_back(Cursor(shop).user(REQUEST).start("pytest").edit("a.py").reply("Done").user("x" * 200))
    assert [each.kind for each in entries] == ["request", "edit", "message", "reply", "request"]


def test_the_start_of_a_huge_conversation_in_the_editor_keeps_the_messages(shop, monkeypatch):
    monkeypatch.setattr(editor_replay, "_RECENT_BUBBLES", 1)
    entries = read_back(CursorEditor(shop).user(REQUEST).run("pytest").reply("All?").user("yes").edit("a.py"))
    assert [each.kind for each in entries] == ["request", "message", "reply", "request", "edit"]


def test_a_message_that_is_sent_again_after_an_error_counts_once(shop):
    writer = Cursor(shop).user(REQUEST).agent("Looking").edit("a.py").end(error="No route").user(REQUEST)
    assert texts(read_back(writer), "request") == [REQUEST]


def test_a_log_of_another_format_is_reported(shop):
    writer = Cursor(shop)
    writer.records = [{"speaker": "human", "says": REQUEST}]
    with pytest.raises(UnknownFormat):
        read_back(writer)


def test_the_editor_gives_way_to_the_plain_log_if_its_bubbles_are_elsewhere(shop):
    writer = CursorEditor(shop).user(REQUEST).reply("Done").store()
    with closing(sqlite3.connect(writer.file)) as connection, connection:
        connection.execute("delete from cursorDiskKV where key like 'bubbleId:%' and key not like '%:b0'")
    with pytest.raises(UnknownFormat):
        recorded(writer.reader, *found(writer.reader, shop))


def test_the_editors_refused_calls_and_own_messages_are_left_out(shop):
    writer = CursorEditor(shop).user(REQUEST).use("run_terminal_command_v2", {"command": "pytest"}, {"rejected": True})
    writer.use("edit_file_v2", {"relativeWorkspacePath": "a.py"}, status="cancelled").run("make test")
    entries = read_back(writer.user("A job has ended", isSimulatedMsg=True))
    assert [(each.text, each.state) for each in of_kind(entries, "request", "edit", "run")] == [
        (REQUEST, None),
        ("make test", "passed"),
    ]


def test_the_editor_follows_a_conversation_into_its_work_tree(shop):
    writer = CursorEditor(shop).user(REQUEST).use("search_replace", {"relativeWorkspacePath": "a.py"})
    writer.data["gitWorktree"] = {"worktreePath": str(shop.parent / "tree"), "branchName": "lapse"}
    recorder = recorded(writer.store().reader, *found(writer.reader, shop))
    assert (recorder.branch, texts(recorder.entries(), "edit")) == ("lapse", [str(shop.parent / "tree/a.py")])


def test_the_editors_index_is_enough_without_the_workspaces_storage(shop):
    writer = CursorEditor(shop).user(REQUEST).store()
    (writer.storage / "workspace.json").unlink()
    assert [(each.id, each.folder) for each in found(writer.reader, shop)] == [(writer.id, str(shop))]


def test_the_editor_reads_no_row_but_by_its_key(shop, monkeypatch):
    writer, connect, statements = CursorEditor(shop).user(REQUEST).reply("Done").store(), sqlite3.connect, []

    def traced(*arguments, **named):
        (connection := connect(*arguments, **named)).set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    recorded(writer.reader, *found(writer.reader, shop))
    keyed = [each for each in statements if "composerHeaders" not in each]
    assert keyed
    assert all("where key = 'composerData:" in each or "where key = 'bubbleId:" in each for each in keyed)
