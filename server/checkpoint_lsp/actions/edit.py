"""Changes to an existing checkpoint. Each is given as edits, for a file or for an editor's buffer."""

from collections.abc import Sequence
from dataclasses import replace

from ..document.header import write_header
from ..document.model import Checkpoint, Header, Reference
from ..document.text import Edit, apply_edits, edit_between
from ..errors import CheckpointError
from ..rules.engine import safe_edits
from ..rules.repoint import shift_edits
from ..workspace.claims import find_claim
from ..workspace.evidence import Witness
from ..workspace.files import write_file
from ..workspace.view import Workspace
from .check import Report, check, now
from .stamp import stamped, tidy_daily


def write_edits(workspace: Workspace, checkpoint: Checkpoint, edits: Sequence[Edit]) -> Checkpoint:
    """Apply edits to the file, in its own encoding, unless it has changed since it was read."""
    stored = workspace.read(checkpoint.path)
    if stored.text != checkpoint.source.text:
        raise CheckpointError(f"{checkpoint.path} changed while it was being edited. Try again.")
    if edits:
        write_file(workspace.root, checkpoint.path, stored.encoding.encode(apply_edits(stored.text, edits)))
    return workspace.load(checkpoint.path)


def fix(workspace: Workspace, report: Report) -> tuple[Report, int]:
    """Apply the safe fixes to the file. Gives the new report and how many findings were mended."""
    edits = safe_edits(report.findings)
    if not edits:
        return report, 0
    proven = {(fact.path, fact.place) for fact in report.facts.files if fact.verdict == "moved" and not fact.weak}
    numbers = {
        f"{ref.path}:{fact.place}"
        for ref, fact in report.facts.of(report.checkpoint)
        if (fact.path, fact.place) in proven
    }
    fixed = check(
        workspace, write_edits(workspace, report.checkpoint, edits), witness=lambda reference: reference.key in numbers
    )
    return fixed, sum(any(each.safe for each in finding.fixes) for finding in report.findings)


def refresh_edits(workspace: Workspace, report: Report) -> list[Edit]:
    """Accept the present state of the cited files. Ranges that have moved are renumbered first."""
    old = report.checkpoint
    moved = {fact for fact in report.facts.files if fact.verdict == "moved"}
    renumbered = {edit for fact in moved for edit in shift_edits(old, report.facts, fact)}
    checkpoint = workspace.parse(old.path, apply_edits(old.source.text, renumbered))
    header = replace(editable_header(checkpoint), refreshed=now().isoformat(timespec="seconds"))
    header = stamped(workspace, checkpoint, header, workspace.git.changed_files())
    return edit_between(old.source.text, apply_edits(checkpoint.source.text, [write_header(checkpoint.source, header)]))


def record_edits(workspace: Workspace, report: Report) -> list[Edit]:
    """Save a hand-written checkpoint in place: give it a header. Whatever is stale stays so."""
    checkpoint = report.checkpoint
    if errors := [finding.message for finding in report.findings if finding.severity == "error"]:
        raise CheckpointError("Not saved. " + " ".join(errors))
    pairs = list(report.facts.of(checkpoint))
    stale = {ref.path for ref, fact in pairs if fact.verdict in ("changed", "moved") or fact.state == "missing"}
    header = editable_header(checkpoint)
    pinned = tuple(fact.baseline for ref, fact in pairs if ref.path in stale and fact.baseline)
    created = header.created or (None if checkpoint.created else now().isoformat(timespec="seconds"))
    header = replace(header, created=created, files=pinned + header.files)
    new = stamped(
        workspace, checkpoint, header, workspace.git.changed_files(), only={ref.path for ref, _ in pairs} - stale
    )
    if stale and checkpoint.header:  # the old snapshot and commit are what the stale files are compared with
        new = replace(new, snapshot=header.snapshot, commit=header.commit)
    return [write_header(checkpoint.source, replace(new, branch=checkpoint.branch or new.branch))]


def editable_header(checkpoint: Checkpoint) -> Header:
    if not checkpoint.path.lower().endswith((".md", ".markdown", ".mdx", ".txt")):
        raise CheckpointError(f"{checkpoint.path} is not a Markdown file, so it gets no header.")
    if checkpoint.unreadable:
        raise CheckpointError(f"{checkpoint.path} cannot be read: {checkpoint.unreadable}.")
    if checkpoint.header_problem:
        raise CheckpointError(
            f"{checkpoint.path} has a header that cannot be used: {checkpoint.header_problem.message}."
        )
    return checkpoint.header or Header()


def new_since(checkpoint: Checkpoint, previous_lines: Sequence[str]) -> Witness:
    """The references that a version of the text did not have."""

    def is_new(reference: Reference) -> bool:
        return find_claim(checkpoint, reference, previous_lines) is None

    return is_new


def note_written(workspace: Workspace, checkpoint: Checkpoint, witness: Witness) -> Report:
    """An editor or an agent has just written the file: note what its new lines cite, and check it."""
    report = check(workspace, checkpoint, witness=witness)
    tidy_daily(workspace)
    return report
