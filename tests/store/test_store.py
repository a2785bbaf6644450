import json
import os
import sys
import time
from pathlib import Path

import pytest

from checkpoint_lsp.store.store import Store
from tests.project import NOTE, note


@pytest.mark.skipif(sys.platform != "linux", reason="the other systems' folders are their own")
@pytest.mark.parametrize("configured", [False, True])
def test_the_store_is_where_the_first_release_put_it(folder, monkeypatch, configured):
    monkeypatch.delenv("CHECKPOINT_STATE_DIR")
    expected = Path.home() / (".elsewhere" if configured else ".local/state")
    if configured:
        monkeypatch.setenv("XDG_STATE_HOME", str(expected))
    assert Store(folder.root).folder.parent == expected / "checkpoint-lsp"


def test_on_macos_a_shells_xdg_setting_does_not_move_it(folder, monkeypatch):
    monkeypatch.delenv("CHECKPOINT_STATE_DIR")
    monkeypatch.setenv("XDG_STATE_HOME", os.fspath(folder.root))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert Store(folder.root).folder.parent == Path.home() / "Library/Application Support/checkpoint-lsp"


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1}', '{"format": 1, "path": 3, "notes": [7]}', "null"])
def test_a_damaged_record_counts_as_absent(folder, damage):
    folder.write(NOTE, note("Rounding moved into `src/billing.py`"))
    folder.ok("check")
    (record,) = folder.workspace.store.note_records.folder.iterdir()
    record.write_bytes(damage.encode())
    assert folder.rules() == []


@pytest.mark.parametrize("command", [["forget"], ["purge", "--containing", "--yes"]], ids=["forget", "purge"])
def test_the_failed_command_that_an_earlier_release_stored_is_erased(folder, command):
    state = {"format": 1, "opted_in": True, "tidied": time.time(), "failed_command": "deploy --key hunter22"}
    file = folder.workspace.store.write_file("workspace/state.json", json.dumps(state).encode())
    folder.ok(*command, stdin="hunter22\n")
    assert (b"hunter22" in file.read_bytes(), folder.workspace.store.state().opted_in) == (False, True)
