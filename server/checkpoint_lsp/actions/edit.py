"""Changes to an existing checkpoint. Each is given as edits, for a file or for an editor's buffer."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..claims.file.evidence import has_drifted
from ..claims.model import Outcome
from ..document.header import write_header
from ..document.model import Checkpoint
from ..document.text import Edit, apply_edits, edit_between
from ..errors import ChangedMeanwhile, CheckpointError
from ..rules.engine import safe_edits
from ..rules.model import Checked
from ..rules.repoint import shift_edits
from ..workspace.view import Workspace
from ..workspace.writing import write_file
from .check import now
from .headers import editable_header, stamped, with_header
from .record import record_written

Change = Callable[[Workspace, Checked], list[Edit]]


def change_file(workspace: Workspace, checked: Checked, change: Change) -> Checkpoint:
    """The lock keeps other writers off the file, and a new snapshot from being collected before the file names it."""
    with workspace.store.lock():
        return _write(workspace, checked.checkpoint, change(workspace, checked))


def change_for_buffer(workspace: Workspace, checked: Checked, change: Change) -> list[Edit]:
    with workspace.store.lock():
        return change(workspace, checked)


def fix(workspace: Workspace, checked: Checked) -> tuple[Checked, int]:
    """Apply the safe fixes to the file. Gives the new check and how many findings were mended."""
    edits = safe_edits(checked.findings)
    if not edits:
        return checked, 0
    proven = {
        claim.asserts._replace(lines=evidence.place).key
        for claim, outcome, evidence in checked.files
        if outcome is Outcome.MOVED and evidence.basis.doubt is None
    }
    fixed = change_file(workspace, checked, lambda *_: edits)
    mended = [finding for finding in checked.findings if finding.has_safe_fix]
    return record_written(workspace, fixed, lambda reference: reference.key in proven), len(mended)


def refresh(workspace: Workspace, checked: Checked) -> list[Edit]:
    """Accept the present state of the cited files. Ranges that have moved are renumbered first."""
    old = checked.checkpoint
    moved = {evidence for _, outcome, evidence in checked.files if outcome is Outcome.MOVED}
    renumbering = {edit for evidence in moved for edit in shift_edits(checked, evidence)}
    checkpoint = workspace.parse(old.path, apply_edits(old.source.text, renumbering))
    header = replace(editable_header(checkpoint), refreshed=now().isoformat(timespec="seconds"))
    header = stamped(workspace, checkpoint, header, workspace.git.changed_files())
    return edit_between(old.source.text, with_header(checkpoint, header))


def save_in_place(workspace: Workspace, checked: Checked) -> list[Edit]:
    """Give a hand-written checkpoint a header. Whatever is stale stays so."""
    checkpoint = checked.checkpoint
    if checked.errors:
        raise CheckpointError("Not saved. " + " ".join(finding.message for finding in checked.errors))
    stale = {each.claim.asserts.path for each in checked.files if has_drifted(each) or each.evidence.is_missing}
    pinned = [
        evidence.baseline for claim, _, evidence in checked.files if claim.asserts.path in stale and evidence.baseline
    ]
    old = editable_header(checkpoint)
    header = replace(old, files=(*pinned, *old.files))
    if not (old.created or checkpoint.created):
        header = replace(header, created=now().isoformat(timespec="seconds"))
    header = stamped(workspace, checkpoint, header, workspace.git.changed_files(), keep=stale)
    if stale and checkpoint.has_header:  # the old snapshot and commit are what the stale files are compared with
        header = replace(header, snapshot=old.snapshot, commit=old.commit)
    return [write_header(checkpoint.source, replace(header, branch=checkpoint.branch or header.branch))]


def _write(workspace: Workspace, checkpoint: Checkpoint, edits: Sequence[Edit]) -> Checkpoint:
    """Apply edits to the file, in its own encoding, unless it has changed since it was read."""
    text, encoding = workspace.read(checkpoint.path)
    if text != checkpoint.source.text:
        raise ChangedMeanwhile(checkpoint.path)
    if edits:
        write_file(workspace.root, checkpoint.path, encoding.encode(apply_edits(text, edits)))
    return workspace.load(checkpoint.path)
