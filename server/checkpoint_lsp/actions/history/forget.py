"""Removing all that is stored of the agents' conversations."""

import re
from pathlib import Path

from ...fs.read import read_bytes
from ...store.drafts import Drafts
from ...store.erasing import erase_derived, rewrite_texts
from ...store.location import is_gone
from ...store.owner import Owner
from ...store.store import Store
from ...workspace.workspace import Workspace
from ...workspace.writing import write_file
from ..save.fields import FAILED_COMMAND
from ..select.catalog import Catalog
from .migration import migrate

_FAILURE_LINE = re.compile(rb'(?m)^ *- "?' + FAILED_COMMAND.encode() + rb".*\n")


def forget(workspace: Workspace, *, everywhere: bool) -> int:
    """Forget the conversations of this work tree and of removed ones, or of all. Gives the number of journals."""
    count = _forget_in(workspace.store, workspace)
    others = Store.every() if everywhere else workspace.store.orphans
    for store in [each for each in others if each.folder != workspace.store.folder]:
        owner = Owner.of_store(store.folder)
        count += _forget_in(store, Workspace.at(Path(owner.root)) if owner and not is_gone(owner) else None)
    return count


def _forget_in(store: Store, workspace: Workspace | None) -> int:
    """Besides the journals, the last failed command has copies: in the state, in autosaves and in their versions."""
    with store.lock():
        keys = list(store.journals.last_written())
        for key in keys:
            store.journals.remove(key)
        for key in store.conversations.all():
            store.conversations.remove(key)
        if (state := store.state()).failed_command:
            store.set_state(state._replace(failed_command=None, failed_at=0, autosaved=None))
        Drafts(store).remove_unedited()
        paths = _clear_autosaves(workspace) if workspace else set()
        erase_derived(store, paths | rewrite_texts(store, _without_failure))
    return len(keys)


def _clear_autosaves(workspace: Workspace) -> set[str]:
    """Gives the paths of those that named a failed command."""
    migrate(workspace)
    paths = set()
    for autosave in Catalog(workspace, with_found=False).autosaves:
        if autosave.header.autosave and _FAILURE_LINE.search(content := read_bytes(workspace.root, autosave.path)):
            write_file(workspace.root, autosave.path, _without_failure(content))
            paths.add(autosave.path)
    return paths


def _without_failure(content: bytes) -> bytes:
    """An autosave's text without its failed command. A checkpoint that someone saved stays as it is."""
    return _FAILURE_LINE.sub(b"", content) if b"\n  autosave: " in content else content
