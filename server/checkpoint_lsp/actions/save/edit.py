"""Changes to an existing checkpoint. Each is given as edits, for a file or for an editor's buffer."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...claims.context import CheckContext
from ...claims.file.evidence import Cause, FileVerdict, has_drifted
from ...claims.file.judge import cited_targets
from ...claims.model import Outcome
from ...clock import now
from ...errors import ChangedMeanwhile, CheckpointError
from ...note.model import Checkpoint
from ...note.parser.header import write_header
from ...note.reference import Reference
from ...notices import notify
from ...rules.fixes import safe_edits
from ...rules.model import Checked
from ...rules.reference_edits import path_edits, shift_edits
from ...rules.refreshing import changes_left_by_refresh
from ...store.snapshots import get_snapshot
from ...store.versions import VersionEvent
from ...text.digest import digest
from ...text.source import Edit, apply_edits, edit_between
from ...workspace.workspace import Workspace
from ..check.changed_files import pending_verdicts
from ..check.record_baselines import record_renumbered, standing_doubts
from ..history.transaction import transaction
from ..history.write import NotKept, keep_text, record_version, write_text
from ..resume.editors import with_editors_carried
from .headers import editable_header, snapshot_after_refresh, with_baselines, with_header
from .uncommitted_files import uncommitted_remark

Change = Callable[[Workspace, Checked], list[Edit]]

_MAY_HIDE_A_CHANGE = frozenset(Cause) - {Cause.NOT_SAVED, Cause.ONLY_TIMES, Cause.NOT_RECORDED, Cause.GIT_FAILED}


def change_file(
    workspace: Workspace, checked: Checked, change: Change, event: VersionEvent = VersionEvent.REFRESH
) -> Checkpoint:
    """Apply the edits to the file, in its own encoding, unless it has changed since it was read."""
    path = checked.checkpoint.path
    with transaction(workspace):
        edits = change(workspace, checked)
        text, encoding = workspace.read(path)
        if text != checked.checkpoint.source.text:
            raise ChangedMeanwhile(path)
        if edits:
            content = encoding.encode(apply_edits(text, edits))
            write_text(workspace, path, content, event, loses_words=event is VersionEvent.SETTLE)
        return workspace.load(path)


def change_for_buffer(workspace: Workspace, checked: Checked, change: Change, event: VersionEvent) -> list[Edit]:
    """Return the edits for an editor's buffer.

    The editor writes the file later, if at all, so both texts become versions now, with their snapshots.
    """
    checkpoint = checked.checkpoint
    with transaction(workspace):
        if not (edits := change(workspace, checked)):
            return []
        with suppress(NotKept):
            keep_text(workspace, checkpoint.path)
        old = checkpoint.encoding.encode(checkpoint.source.text)
        if workspace.store.blob(digest(old)) is None:  # the buffer has unsaved edits
            record_version(workspace, checkpoint, old, VersionEvent.EDIT)
        new = workspace.parse(checkpoint.path, apply_edits(checkpoint.source.text, edits))
        record_version(workspace, new, checkpoint.encoding.encode(new.source.text), event, previous=digest(old))
        return edits


def fix(workspace: Workspace, checked: Checked) -> tuple[Checked, int]:
    """Apply the safe fixes to the file. Return the new check and the number of findings that were fixed."""
    edits = safe_edits(checked)
    if not edits:
        return checked, 0
    fixed = change_file(workspace, checked, lambda *_: edits, VersionEvent.FIX)
    fixed_findings = [finding for finding in checked.findings if finding.has_safe_fix]
    return record_renumbered(workspace, fixed, checked), len(fixed_findings)


def refresh(workspace: Workspace, checked: Checked) -> list[Edit]:
    """Return the edits that accept the present state of the cited files. The header keeps its branch.

    What a refresh cannot clear, such as a deleted file, keeps its baseline and its saved copy.
    """
    if changes_left_by_refresh(checked):
        editable_header(checked.checkpoint)  # which says why, if the note can have no header
        paths = {each.evidence.renamed_to or each.evidence.path for each in pending_verdicts(checked)}
        return refresh_files(workspace, checked, paths) if paths else []
    old, checkpoint = checked.checkpoint, _with_moves_applied(workspace, checked, checked.files)
    header = replace(editable_header(checkpoint), refreshed=now().isoformat(timespec="seconds"))
    header = with_baselines(workspace, checkpoint, header, workspace.uncommitted)
    if get_snapshot(workspace.store, old.header.snapshot):
        accepted = {baseline.path for baseline in header.files} | _old_names(checked.files)
        header = replace(header, snapshot=snapshot_after_refresh(workspace, old.header, header, accepted))
    header = with_editors_carried(workspace, old, replace(header, base=old.first_commit, branch=old.header.branch))
    return edit_between(old.source.text, with_header(checkpoint, header))


def refresh_files(workspace: Workspace, checked: Checked, paths: Collection[str]) -> list[Edit]:
    """Return the edits that accept only these files, given by their present paths.

    The header keeps its time and commit, which the other files are compared with.
    """
    left = {each.claim.asserts.key for each in changes_left_by_refresh(checked)}
    accepted = [
        each
        for each in checked.files
        if (each.evidence.renamed_to or each.evidence.path) in paths and each.claim.asserts.key not in left
    ]
    checkpoint = _with_moves_applied(workspace, checked, accepted)
    cited = cited_targets(CheckContext(workspace, checkpoint), checkpoint.references)
    renewed = {each.path_span.start for each, target in cited if target.path in paths and each.key not in left}

    def keeps(reference: Reference) -> bool:
        return renewed.isdisjoint(each.path_span.start for each in (reference, reference.whole) if each)

    old = editable_header(checkpoint)
    new = with_baselines(workspace, checkpoint, old, workspace.uncommitted, keeps)
    snapshot = snapshot_after_refresh(workspace, old, new, {*paths, *_old_names(accepted)})
    header = replace(old, files=new.files, snapshot=snapshot, base=checkpoint.first_commit)
    if not checkpoint.has_header:
        header = replace(header, refreshed=now().isoformat(timespec="seconds"))
    header = with_editors_carried(workspace, checked.checkpoint, header)
    return edit_between(checked.checkpoint.source.text, with_header(checkpoint, header))


def save_in_place(workspace: Workspace, checked: Checked) -> list[Edit]:
    """Return the edit that gives a hand-written checkpoint a header. What is stale, or may be, stays so."""
    checkpoint = checked.checkpoint
    if checked.errors:
        raise CheckpointError("Not saved. " + " ".join(finding.message for finding in checked.errors))
    stale = [each for each in checked.files if has_drifted(each) or each.evidence.is_missing]
    unsure = [each for each in checked.files if each.evidence.doubt and each.evidence.doubt.cause in _MAY_HIDE_A_CHANGE]
    kept = {each.claim.asserts.path for each in (*stale, *unsure)}
    old = editable_header(checkpoint)
    pinned = [each.evidence.baseline for each in stale if each.evidence.baseline]
    header = replace(old, files=(*pinned, *old.files))
    if not (old.created or checkpoint.created):
        header = replace(header, created=now().isoformat(timespec="seconds"))
    header = with_baselines(workspace, checkpoint, header, workspace.uncommitted, partial(_is_among, kept))
    if stale and checkpoint.has_header:  # the old snapshot and commit are what the stale files are compared with
        header = replace(header, snapshot=old.snapshot, commit=old.commit)
    header = replace(header, base=checkpoint.first_commit, branch=checkpoint.branch or header.branch)
    header = replace(header, doubted=standing_doubts(workspace, checked, checkpoint))
    if remark := uncommitted_remark(workspace, checkpoint):
        notify(remark)
    return [write_header(checkpoint.source, with_editors_carried(workspace, checkpoint, header))]


def _with_moves_applied(workspace: Workspace, checked: Checked, verdicts: Sequence[FileVerdict]) -> Checkpoint:
    """Return the checkpoint with its references updated for renamed files and moved ranges."""
    moved = {
        (each.baseline, each.place) for _, outcome, each in verdicts if outcome is Outcome.MOVED or each.renamed_to
    }
    renamed = {each.evidence.path: each.evidence.renamed_to for each in verdicts if each.evidence.renamed_to}
    edits = {edit for old, new in moved if old and new for edit in shift_edits(checked, old, new)}
    edits.update(path_edits(checked, renamed))
    return workspace.parse(checked.checkpoint.path, apply_edits(checked.checkpoint.source.text, edits))


def _old_names(verdicts: Sequence[FileVerdict]) -> set[str]:
    return {each.evidence.path for each in verdicts if each.evidence.renamed_to}


def _is_among(paths: set[str], reference: Reference) -> bool:
    """Whether the reference names one of the paths, as parsed or as its whole code span."""
    return reference.path in paths or (reference.whole is not None and reference.whole.path in paths)
