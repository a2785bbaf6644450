"""Opening and discarding the draft: a checkpoint's text, filled with what is known, for a person to finish."""

import time
from collections.abc import Mapping
from contextlib import suppress

from ...briefing.conversation_model import ConversationWork
from ...errors import CheckpointError, NeedsConsent
from ...notices import notify
from ...store.drafts import DraftRecord, Drafts
from ...text.digest import digest
from ...text.encoding import decode
from ...workspace.workspace import Workspace
from ..conversations.overview import named_work
from ..select.catalog import Catalog
from .buffers import with_lf
from .hints import with_hints
from .prefill import DraftOptions, for_conversation, prefilled

Buffers = Mapping[str | None, str]
"""The texts of the drafts that are open in the editor, by branch."""


def open_draft(workspace: Workspace, options: DraftOptions, buffers: Buffers, *, force: bool = False) -> DraftRecord:
    """Return this branch's draft. An edited one that is asked for stays as it is, and any other is filled anew."""
    catalog = Catalog(workspace)
    named = None if options.conversation is None else named_work(catalog, options.conversation, for_agent=False)
    edited = edited_draft(workspace, buffers)
    if edited and _is_asked_for(edited, options, named):
        return edited
    if edited and not force:
        raise NeedsConsent("This branch has a draft that is not saved yet. Discard it?", "Discard")
    if not (options.is_new or options.is_chosen) and (left := unsaved_draft(workspace, buffers)):
        notify(f"{why_elsewhere(left)} Save it here, or discard it.")
        return left
    content, continued, work = (
        for_conversation(catalog, named, is_new=options.is_new) if named else prefilled(catalog, options)
    )
    path, base = (continued.path, with_lf(continued.body)) if continued else (None, "")
    text = content.source.text if base.strip() else with_hints(content)
    record = DraftRecord(str(workspace.root), workspace.git.branch, path, base, digest(text))
    record = record._replace(is_chosen=options.is_chosen, opened=time.time())
    if work:
        record = record._replace(conversation=work.conversation.key, conversation_time=work.conversation.time)
    if edited:
        discard_draft(workspace, edited, buffers)
    Drafts(workspace.store).put(record, text)
    return record


def edited_draft(workspace: Workspace, buffers: Buffers) -> DraftRecord | None:
    """Return this branch's draft if someone has edited it."""
    record = Drafts(workspace.store).get(workspace.git.branch)
    return record if record and _is_edited(workspace, record, buffers) else None


def unsaved_draft(workspace: Workspace, buffers: Buffers) -> DraftRecord | None:
    """Return this branch's edited draft, or else the newest edited one whose branch is gone."""
    edited = (each for each in Drafts(workspace.store).all() if _is_edited(workspace, each, buffers))
    return edited_draft(workspace, buffers) or next((each for each in edited if is_branch_gone(workspace, each)), None)


def is_branch_gone(workspace: Workspace, record: DraftRecord) -> bool:
    """Whether the draft's branch was deleted or renamed, or it was made on a detached HEAD that has been left."""
    git = workspace.git
    return record.branch != git.branch and (record.branch is None or f"refs/heads/{record.branch}" not in git.refs)


def why_elsewhere(record: DraftRecord) -> str:
    """Return the sentence that says where a draft whose branch is gone comes from."""
    where = f"{record.branch}, a branch that no longer exists" if record.branch else "a detached HEAD"
    return f"This draft was written on {where}."


def _is_asked_for(record: DraftRecord, options: DraftOptions, named: ConversationWork | None) -> bool:
    is_same = record.conversation == named.conversation.key if named else options.continues in (None, record.path)
    return is_same and not options.is_new


def _is_edited(workspace: Workspace, record: DraftRecord, buffers: Buffers) -> bool:
    with suppress(FileNotFoundError):  # it has just been saved or discarded
        return digest(text_of_draft(workspace, record, buffers)) != record.offered
    return False


def text_of_draft(workspace: Workspace, record: DraftRecord, buffers: Buffers) -> str:
    """Return the draft's text from its buffer, or else from its file, with LF line ends."""
    if record.branch in buffers:
        return with_lf(buffers[record.branch])
    return with_lf(decode(Drafts(workspace.store).file(record.branch).read_bytes()).text)


def discard_draft(workspace: Workspace, record: DraftRecord, buffers: Buffers) -> bool:
    """Discard the draft, and return whether it had been edited, in which case it can be brought back."""
    stored = Drafts(workspace.store)
    with workspace.store.lock():
        was_edited = stored.get(record.branch) is not None and _is_edited(workspace, record, buffers)
        if was_edited:
            branch = workspace.git.branch if is_branch_gone(workspace, record) else record.branch
            stored.keep_discarded(record, text_of_draft(workspace, record, buffers), branch)
        stored.remove(record.branch)
    return was_edited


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
