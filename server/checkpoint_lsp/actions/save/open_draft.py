"""Opening and discarding the draft: a checkpoint's text, filled with what is known, for a person to finish."""

from collections.abc import Mapping

from ...errors import CheckpointError, NeedsConsent
from ...store.drafts import DraftRecord, Drafts
from ...text.digest import digest
from ...text.encoding import decode
from ...workspace.workspace import Workspace
from ..conversations.overview import named_work
from ..select.catalog import Catalog
from .buffers import with_lf
from .prefill import DraftOptions, for_conversation, prefilled

Buffers = Mapping[str | None, str]
"""The texts of the drafts that are open in the editor, by branch."""


def open_draft(workspace: Workspace, options: DraftOptions, buffers: Buffers, *, force: bool = False) -> DraftRecord:
    """Return this branch's draft. An edited one that is asked for stays as it is, and any other is filled anew."""
    catalog = Catalog(workspace)
    named = None if options.conversation is None else named_work(catalog, options.conversation, for_agent=False)
    edited = edited_draft(workspace, buffers)
    if edited:
        is_same = edited.conversation == named.conversation.key if named else options.continues in (None, edited.path)
        if is_same and not options.is_new:
            return edited
        if not force:
            raise NeedsConsent("This branch has a draft that is not saved yet. Discard it?", "Discard")
    content, continued, work = (
        for_conversation(catalog, named, is_new=options.is_new) if named else prefilled(catalog, options)
    )
    path, base = (continued.path, with_lf(continued.body)) if continued else (None, "")
    text = content.source.text
    record = DraftRecord(
        str(workspace.root), workspace.git.branch, path, base, digest(text), is_chosen=options.is_chosen
    )
    if work:
        record = record._replace(conversation=work.conversation.key, conversation_time=work.conversation.time)
    if edited:
        discard_draft(workspace, edited, buffers)
    Drafts(workspace.store).put(record, text)
    return record


def edited_draft(workspace: Workspace, buffers: Buffers) -> DraftRecord | None:
    """Return this branch's draft if someone has edited it."""
    record = Drafts(workspace.store).get(workspace.git.branch)
    return record if record and digest(text_of_draft(workspace, record, buffers)) != record.offered else None


def text_of_draft(workspace: Workspace, record: DraftRecord, buffers: Buffers) -> str:
    """Return the draft's text from its buffer, or else from its file, with LF line ends."""
    if record.branch in buffers:
        return with_lf(buffers[record.branch])
    return with_lf(decode(Drafts(workspace.store).file(record.branch).read_bytes()).text)


def discard_draft(workspace: Workspace, record: DraftRecord, buffers: Buffers) -> bool:
    """Discard the draft, and return whether it had been edited, in which case it can be brought back."""
    text = text_of_draft(workspace, record, buffers)
    if digest(text) == record.offered:
        Drafts(workspace.store).remove(record.branch)
        return False
    Drafts(workspace.store).discard(record, text)
    return True


def bring_back_draft(workspace: Workspace, buffers: Buffers) -> DraftRecord:
    """Swap the branch's last discarded draft with its present one."""
    stored = Drafts(workspace.store)
    old = stored.discarded(workspace.git.branch)
    if old is None or old.discarded is None:
        raise CheckpointError("No draft has been discarded on this branch.")
    if present := edited_draft(workspace, buffers):
        discard_draft(workspace, present, buffers)
    record = old._replace(discarded=None)
    stored.put(record, old.discarded)
    return record
