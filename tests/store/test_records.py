import json

import pytest

from checkpoint_lsp.store.drafts import Drafts
from checkpoint_lsp.store.store import Store
from tests.project import TOP

FROZEN = TOP / "tests/frozen"
TABLES = {
    "conversations": lambda store: store.conversations,
    "set-ups": lambda store: store.set_ups,
    "notes": lambda store: store.note_records,
    "drafts": lambda store: Drafts(store)._records,
}


@pytest.mark.parametrize(
    ("sample", "name"),
    [("doubts-1", "conversations"), ("doubts-1", "notes"), ("journal-1", "set-ups"), ("draft-1", "drafts")],
)
def test_a_record_is_written_as_it_was_stored_and_an_unknown_key_is_ignored(tmp_path, sample, name):
    table, files = TABLES[name](Store.in_folder(tmp_path)), list((FROZEN / sample / "store" / name).glob("*.json"))
    table.folder.mkdir()
    assert files
    for file in files:
        (table.folder / file.name).write_text(json.dumps(json.loads(file.read_bytes()) | {"later": 1}), "utf-8")
        table.put(file.stem, table.get(file.stem))
        assert (table.folder / file.name).read_bytes() == file.read_bytes()
