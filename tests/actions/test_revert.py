"""Every way back to a checkpoint's text has the same guards."""

import pytest

from checkpoint_lsp.actions.history.undo import unarchive
from checkpoint_lsp.errors import CheckpointError, UnsavedChanges
from checkpoint_lsp.store.store import Store
from tests.project import NOTE, posix_only

ARCHIVED = "memory/checkpoints/archive/refund-rounding.md"


@pytest.fixture
def archived(folder):
    folder.save()
    (folder.root / NOTE).chmod(0o600)
    folder.ok("done", "refund-rounding")
    return folder


@posix_only
def test_a_private_checkpoint_is_still_private_out_of_the_archive(archived):
    unarchive(archived.workspace, ARCHIVED)
    assert (archived.mode(NOTE), archived.exists(ARCHIVED)) == (0o600, False)


def test_unarchive_refuses_over_an_unsaved_buffer(archived):
    with pytest.raises(UnsavedChanges):
        unarchive(archived.workspace, ARCHIVED, [NOTE])
    assert (archived.exists(NOTE), archived.exists(ARCHIVED)) == (False, True)


def test_unarchive_changes_nothing_if_the_store_cannot_be_written(archived, monkeypatch):
    def fail(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(Store, "put_blob", fail)
    with pytest.raises(CheckpointError, match="could not be kept"):
        unarchive(archived.workspace, ARCHIVED)
    assert (archived.exists(NOTE), archived.exists(ARCHIVED)) == (False, True)
