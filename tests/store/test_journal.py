import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from checkpoint_lsp.conversations import journal
from checkpoint_lsp.conversations.append import drop_old_journals, record
from checkpoint_lsp.conversations.entries import Entry, EntryKind, EntryState, todo_list
from checkpoint_lsp.conversations.journal import Journals
from checkpoint_lsp.store.store import key_of
from tests.project import posix_only, validate


@pytest.fixture
def store(repo):
    repo.ok("init", "--capture", "words")
    return repo.workspace.store


def hook(project, conversation, event="UserPromptSubmit", **fields):
    payload = {"hook_event_name": event, "session_id": conversation, **fields}
    result = project.spawn("hook", "--host", "claude", stdin=json.dumps(payload).encode())
    assert (result.code, result.out, result.err) == (0, "", "")


def texts(store, conversation):
    return [entry.text for entry in Journals(store).read(key_of(conversation))]


def test_eight_conversations_at_once_lose_nothing_and_stay_apart(repo, store):
    wanted = {name: [f"{name} asks for {number}" for number in range(4)] for name in "abcdefgh"}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: [hook(repo, name, prompt=text) for text in wanted[name]], wanted))
    assert {name: texts(store, name) for name in wanted} == wanted


def test_parallel_tools_of_one_conversation_lose_nothing(store):
    paths = [f"src/{number}.py" for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda path: record(store, key_of("a"), "claude", [Entry(EntryKind.EDIT, path)]), paths))
    assert sorted(texts(store, "a")) == sorted(paths)


@pytest.mark.parametrize(
    "damage", [b'{"format":1,"kind":"request","text":"to\xc3', b"\0" * 99, b"[]\n7\n", b'{"format":9}']
)
def test_a_torn_entry_spoils_no_other(repo, store, damage):
    hook(repo, "a", prompt="before")
    (file,) = Journals(store).folder.iterdir()
    file.write_bytes(file.read_bytes() + damage)
    hook(repo, "a", prompt="after")
    assert texts(store, "a") == ["before", "after"]


def test_a_huge_payload_or_an_unknown_event_loses_nothing_else(repo, store):
    hook(repo, "a", prompt="before")
    hook(repo, "a", prompt="word " * 2_000_000)
    hook(repo, "a", "PostToolUse", tool_name="Write", tool_input={"file_path": "big.txt", "content": "x" * 10**7})
    hook(repo, "a", "NextYearsEvent", prompt="unknown")
    hook(repo, "a", prompt="after")
    assert [text[:7] for text in texts(store, "a")] == ["before", "word wo", "big.txt", "after"]


def test_a_long_one_stays_bounded_and_keeps_what_a_briefing_needs(store):
    first = [
        Entry(EntryKind.REQUEST, "The task"),
        Entry(EntryKind.TODO, "Still open", EntryState.OPEN, "1"),
        Entry(EntryKind.EDIT, "first.py"),
    ]
    record(store, key_of("a"), "claude", [*first, Entry(EntryKind.RUN, "pytest", EntryState.FAILED)])
    for number in range(600):
        record(
            store,
            key_of("a"),
            "claude",
            [Entry(EntryKind.REQUEST, f"{number} " * 200), Entry(EntryKind.EDIT, "again.py")],
        )
    assert sum(file.stat().st_size for file in Journals(store).folder.iterdir()) <= journal.MAX_SIZE
    assert {"The task", "first.py", "pytest", ("599 " * 200).strip()} <= set(texts(store, "a"))
    assert [todo.text for todo in todo_list(Journals(store).read(key_of("a")))] == ["Still open"]


def test_old_and_surplus_journals_go(store, days_ago):
    with days_ago(31):
        record(store, key_of("old"), "claude", [Entry(EntryKind.REQUEST, "Long ago")])
        then = time.time()
    assert texts(store, "old") == []
    os.utime(next(Journals(store).folder.iterdir()), (then, then))
    drop_old_journals()
    assert list(Journals(store).folder.iterdir()) == []
    for number in range(journal.MOST_CONVERSATIONS + 3):
        record(store, key_of(str(number)), "claude", [Entry(EntryKind.EDIT, "a.py")])
    drop_old_journals()
    assert len(Journals(store).read_all()) == journal.MOST_CONVERSATIONS


@posix_only
def test_it_is_private_and_follows_its_schema(store):
    record(
        store,
        key_of("a"),
        "claude",
        [Entry(kind, "text", state, "1", 2) for kind in EntryKind for state in EntryState],
    )
    (file,) = Journals(store).folder.iterdir()
    assert len([validate("state#journal", json.loads(line)) for line in file.read_bytes().split()]) == len(
        EntryKind
    ) * len(EntryState)
    assert [each for each in store.folder.parent.rglob("*") if each.stat().st_mode & 0o077] == []


def test_of_very_many_entries_the_newest_journals_are_read(store, monkeypatch):
    monkeypatch.setattr(journal, "_MOST_ENTRIES_READ", 3)
    for age, name in enumerate("cba"):
        Journals(store).append(name, [Entry(EntryKind.EDIT, path, time=time.time()) for path in "xy"])
        os.utime(Journals(store).folder / f"{name}.jsonl", (time.time() - age,) * 2)
    assert list(Journals(store).read_all()) == ["c", "b"]
