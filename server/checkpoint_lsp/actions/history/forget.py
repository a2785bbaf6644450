"""Removing all that is stored of the agents' conversations, and no longer offering their transcripts."""

import re
import time
from pathlib import Path

from ...conversations.journal import Journals
from ...fs.read import read_bytes
from ...store.drafts import Drafts
from ...store.erasing import erase_derived, rewrite_texts
from ...store.location import is_gone
from ...store.owner import Owner
from ...store.store import Store
from ...store.user import forget_everywhere
from ...workspace.workspace import Workspace
from ...workspace.writing import write_file
from ..save.fields import FAILED_COMMAND
from ..select.catalog import Catalog
from .migration import migrate

_FAILURE_LINE = re.compile(rb'(?m)^ *- "?' + FAILED_COMMAND.encode() + rb".*\n")


def forget(workspace: Workspace, *, everywhere: bool) -> int:
    """Forget the conversations of this work tree and of removed ones, or of all. Return the number of journals."""
    count = _forget_in(workspace.store, workspace)
    if everywhere:
        forget_everywhere(time.time())
    others = Store.every() if everywhere else workspace.store.orphans
    for store in [each for each in others if each.folder != workspace.store.folder]:
        owner = Owner.of_store(store.folder)
        count += _forget_in(store, Workspace.at(Path(owner.root)) if owner and not is_gone(owner) else None)
    return count


def _forget_in(store: Store, workspace: Workspace | None) -> int:
    """Remove a store's journals, and the copies of the last failed command in autosaves and their versions."""
    with store.lock():
        keys = list(Journals(store).last_written())
        for key in keys:
            Journals(store).remove(key)
        for key in store.conversations.all():
            store.conversations.remove(key)
        # This also drops the failed command that an earlier release stored there.
        store.set_state(store.state()._replace(autosaved=None, forgotten=time.time()))
        Drafts(store).remove_unedited()
        paths = _clear_autosaves(workspace) if workspace else set()
        erase_derived(store, paths | rewrite_texts(store, _without_failure))
    return len(keys)


def _clear_autosaves(workspace: Workspace) -> set[str]:
    """Remove the failed command from the autosaves, and return the paths of those that had one."""
    migrate(workspace)
    paths = set()
    for autosave in Catalog(workspace, with_found=False).autosaves:
        if autosave.header.autosave and _FAILURE_LINE.search(content := read_bytes(workspace.root, autosave.path)):
            write_file(workspace.root, autosave.path, _without_failure(content))
            paths.add(autosave.path)
    return paths


def _without_failure(content: bytes) -> bytes:
    """Return an autosave's text without its failed command. A checkpoint that someone saved is left as it is."""
    return _FAILURE_LINE.sub(b"", content) if b"\n  autosave: " in content else content
