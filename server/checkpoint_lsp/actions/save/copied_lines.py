"""Lines that a save copies from another note. Nobody has confirmed them now, so they keep their old baselines."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from ...claims.context import CheckContext
from ...claims.file.evidence import FileVerdict
from ...claims.file.judge import cited_targets
from ...claims.model import Outcome
from ...errors import CheckpointError
from ...note.header_records import Baseline, Header
from ...note.model import Checkpoint
from ...note.reference import Reference
from ...note.target import Presence
from ...text.redaction import redact
from ...workspace.workspace import Workspace
from ..check.record_baselines import WasWritten, check_and_record
from .headers import start_update
from .noted_lines import NotedLines


def with_noted_lines(workspace: Workspace, checkpoint: Checkpoint, noted: list[NotedLines]) -> Checkpoint:
    """Add the lines that were noted into autosaves. If the text has no place for them, return it as it is."""
    if lines := [line for each in noted for line in each.lines]:
        with suppress(CheckpointError):
            return start_update(workspace, checkpoint).with_dated_lines(lines).checkpoint
    return checkpoint


def keep_copied_baselines(
    workspace: Workspace,
    checkpoint: Checkpoint,
    header: Header,
    is_written: WasWritten,
    sources: Sequence[Checkpoint],
    given: Collection[str],
) -> tuple[Header, WasWritten]:
    """Return the header with the copied lines' old baselines, and `is_written` without those lines.

    A new line counts as copied if one of the sources has it and it is not among the `given` texts.
    """
    texts = {redact(text) for source in sources for text in _texts(source)} - set(given)
    spans = [item.span for section in checkpoint.sections for item in section.items if item.text in texts]

    def is_copied(reference: Reference) -> bool:
        return any(span.covers(reference.span.start) for span in spans)

    references = [each for each in checkpoint.references if is_copied(each) and is_written(each)]
    verdicts = [each for source in sources for each in check_and_record(workspace, source).files] if references else []
    for reference, target in cited_targets(CheckContext(workspace, checkpoint), references):
        if target.presence is Presence.FILE:
            header = replace(header, files=(*header.files, _baseline(target.path, reference, verdicts)))
    for source in sources:
        if header.updated is None and checkpoint.next_action in texts and source.next_action == checkpoint.next_action:
            header = replace(header, base=CheckContext(workspace, source).past.since(source.steps[0].span).base)
    return header, lambda each: is_written(each) and not is_copied(each)


def _texts(source: Checkpoint) -> list[str]:
    return [source.next_action or "", *(item.text for section in source.sections for item in section.items)]


def _baseline(path: str, reference: Reference, verdicts: list[FileVerdict]) -> Baseline:
    """Return the source's baseline if it is certain or shows a change, else one without a hash (`unknown`)."""
    same = [each for each in verdicts if (each.evidence.path, each.claim.asserts.lines) == (path, reference.lines)]
    for _, outcome, evidence in sorted(same, key=lambda each: each.outcome is Outcome.HOLDS)[:1]:
        if evidence.baseline and evidence.baseline.hash and (outcome is Outcome.CHANGED or not evidence.doubt):
            return evidence.baseline._replace(claim=None)
    return Baseline(path)
