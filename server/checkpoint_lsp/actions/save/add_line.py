"""Adding one dated line to a checkpoint."""

from dataclasses import replace

from ...clock import now
from ...errors import CheckpointError, UnsavedChanges, UsageError
from ...note.model import Checkpoint
from ...note.parser.dated_lines import with_timestamp
from ...notices import notify
from ...rules.model import Checked
from ...store.versions import VersionEvent
from ...text.redaction import redact
from ...text.secrets import find_secrets
from ...workspace.workspace import Workspace
from ..check.record_baselines import WasWritten, added_to, record_before_write, record_written
from ..history.transaction import transaction
from ..history.write import write_text
from ..lines_of_work.by_name import find_in_a_work_tree
from ..select.catalog import Catalog
from ..select.conversations import own_paths
from ..select.write_target import only_target
from .autosave import AutosaveRequest, autosave_in_transaction
from .headers import editable_header, start_update, with_baselines, with_header
from .uncommitted_files import uncommitted_remark

MAX_LENGTH = 2000


def add_line(
    workspace: Workspace,
    text: str,
    name: str | None = None,
    unsaved: frozenset[str] = frozenset(),
    conversation: str | None = None,
) -> Checked:
    """Add the line to the named checkpoint, else to the only possible one, else to an autosave."""
    _validate(text)
    line = with_timestamp(redact(text), now())
    workspace, named = find_in_a_work_tree(Catalog(workspace), name) if name else (workspace, None)
    with transaction(workspace):
        old = workspace.load(named.path) if named else only_target(workspace, own_paths(workspace, conversation))
        if old is None:
            path = autosave_in_transaction(workspace, AutosaveRequest("note", lines=(line,)))
            assert path
            return record_written(workspace, workspace.load(path), lambda _: True)
        if old.path in unsaved:
            raise UnsavedChanges(old.path)
        is_written = _add(workspace, old, line)
        checked = record_written(workspace, workspace.load(old.path), is_written)
        if remark := uncommitted_remark(workspace, checked.checkpoint, is_written):
            notify(remark)
        return checked


def _validate(text: str) -> None:
    if not text.strip():
        raise UsageError("A note needs some text.")
    if len(text) > MAX_LENGTH:
        raise UsageError(f"A note is one line of at most {MAX_LENGTH:,} characters.", "`save --update` takes more.")
    for _, kind in find_secrets(text):
        raise CheckpointError(f"Not noted. This holds {kind}. Remove it.")


def _add(workspace: Workspace, old: Checkpoint, line: str) -> WasWritten:
    """Write the line into the checkpoint, and return which references are new.

    This is not a save: the header gains only the line's baselines, and a note without a header gets none.
    """
    header = editable_header(old)
    record_before_write(workspace, old)
    new = start_update(workspace, old).with_dated_lines([line]).checkpoint
    is_written = added_to(old)
    renewed = with_baselines(workspace, new, header, workspace.uncommitted, lambda each: not is_written(each))
    text = with_header(new, replace(header, files=renewed.files)) if old.has_header else new.source.text
    content = new.encoding.encode(text)
    write_text(
        workspace, old.path, content, VersionEvent.NOTE, loses_words=False, summary=line, snapshot=renewed.snapshot
    )
    return is_written
