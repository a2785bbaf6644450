"""Lines that a save copies from another note. The save does not vouch for them, so they keep their baselines."""

from collections.abc import Collection
from dataclasses import replace

from ...claims.context import CheckContext
from ...claims.file.evidence import FileVerdict
from ...claims.file.judge import cited_targets
from ...claims.model import Outcome
from ...note.model import Baseline, Checkpoint, Reference
from ...note.target import Presence
from ...text.redaction import redact
from ...workspace.workspace import Workspace
from ..check.record_baselines import check_and_record
from .write_checkpoint import Written


def with_copied_lines(
    workspace: Workspace, written: Written, sources: list[Checkpoint], given: Collection[str] = ()
) -> Written:
    """Keep the age of the new lines that one of the sources has, unless they are among the `given` texts."""
    checkpoint = written.checkpoint
    texts = {redact(text) for source in sources for text in _texts(source)} - set(given)
    spans = [item.span for section in checkpoint.sections for item in section.items if item.text in texts]

    def is_copied(reference: Reference) -> bool:
        return any(span.covers(reference.span.start) for span in spans)

    header = written.header
    references = [each for each in checkpoint.references if is_copied(each) and written.is_written(each)]
    verdicts = [each for source in sources for each in check_and_record(workspace, source).files] if references else []
    for reference, target in cited_targets(CheckContext(workspace, checkpoint), references):
        if target.presence is Presence.FILE:
            header = replace(header, files=(*header.files, _baseline(target.path, reference, verdicts)))
    for source in sources:
        if header.updated is None and checkpoint.next_action in texts and source.next_action == checkpoint.next_action:
            header = replace(header, base=CheckContext(workspace, source).past.since(source.steps[0].span).base)
    return written._replace(header=header, is_written=lambda each: written.is_written(each) and not is_copied(each))


def _texts(source: Checkpoint) -> list[str]:
    return [source.next_action or "", *(item.text for section in source.sections for item in section.items)]


def _baseline(path: str, reference: Reference, verdicts: list[FileVerdict]) -> Baseline:
    """The source's own, if it is sure or shows a change. Otherwise one with no hash, which gives `unknown`."""
    same = [each for each in verdicts if (each.evidence.path, each.claim.asserts.lines) == (path, reference.lines)]
    for _, outcome, evidence in sorted(same, key=lambda each: each.outcome is Outcome.HOLDS)[:1]:
        if evidence.baseline and evidence.baseline.hash and (outcome is Outcome.CHANGED or not evidence.doubt):
            return evidence.baseline._replace(claim=None)
    return Baseline(path)
