"""Journals of a given size, and the events that only add to one."""

from checkpoint_lsp.conversations.append import record
from checkpoint_lsp.conversations.entries import Entry, EntryKind, EntryState
from checkpoint_lsp.store.store import Store, key_of
from checkpoint_lsp.store.user import Capture, choose_capture

APPENDING = {
    "an edit": {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "src/export.py"}},
    "a test run": {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "pytest -q"},
        "tool_response": {"stdout": "." * 70 + "\n70 passed in 1.2s"},
    },
}


def add_journal(root, conversation, turns):
    """Each turn has eight entries."""
    choose_capture(Capture.WORDS)
    for turn in range(turns):
        edits = [Entry(EntryKind.EDIT, f"src/part_{(turn + number) % 60}.py") for number in range(4)]
        runs = [
            Entry(EntryKind.SHELL, seconds=1),
            Entry(EntryKind.RUN, f"pytest -k case_{turn % 9}", EntryState.FAILED),
        ]
        entries = [
            Entry(EntryKind.REQUEST, f"Mend case {turn} of the export"),
            *edits,
            *runs,
            Entry(EntryKind.REPLY, "Done. " * 30),
        ]
        record(Store(root), key_of(conversation), "claude", entries)
