"""Judging cited files. They are read and hashed anew every time: sizes and times can lie."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from ...analysis.claims.model import Claim
from ...errors import Unreadable
from ...fs.content import count_lines
from ...fs.read import read_bytes
from ...note.header_records import Baseline
from ...note.reference import Certainty, Reference
from ...note.target import Presence, Target
from ...workspace.resolve import Resolver
from ...workspace.workspace import Workspace, memoized
from ..context import CheckContext
from ..model import Outcome, Verdict
from ..past.interval import changes_since
from .baselines import Baselines
from .change_size import are_removed, measured
from .compare import Comparison, compare
from .copies import Copies
from .evidence import Basis, Cause, Change, Doubt, FileEvidence, FileVerdict, Provenance
from .renames import find_rename, similar_paths
from .unshared import with_unshared

_OLDER_ENTRIES_COMPARED = 3

_Judgement = tuple[Outcome, FileEvidence]
_cites = attrgetter("path", "lines", "certainty")
"""What a reference asserts, wherever it stands."""


def cited_targets(context: CheckContext, references: Iterable[Reference]) -> list[tuple[Reference, Target]]:
    """Resolve the references. Checkpoints and working notes are marked as unchecked."""
    workspace, checkpoint = context.workspace, context.checkpoint
    cited = []
    for reference, target in Resolver(workspace, checkpoint).resolve_all(references):
        if target.presence is Presence.FILE:
            if target.path == checkpoint.path or workspace.is_bookkeeping(target.path):
                target = target._replace(presence=Presence.UNCHECKED)
        cited.append((reference, target))
    return cited


def needs_baseline(target: Target) -> bool:
    """Whether a target is a file, present or missing, that is to be compared."""
    return target.presence in (Presence.FILE, Presence.MISSING)


def judge_files(context: CheckContext, references: Iterable[Reference]) -> list[FileVerdict]:
    """Compare each cited file with its baseline.

    Looking through other notes and commits is slow, so it is done only before verifying or renumbering.
    """
    baselines = Baselines(context)
    verdicts = with_unshared(baselines, list(_verdicts(context, baselines, references)))
    is_verified = not any(each.outcome in (Outcome.CHANGED, Outcome.GONE) or each.evidence.doubt for each in verdicts)
    copies = Copies(context)
    for number, (claim, outcome, evidence) in enumerate(verdicts):
        if not is_verified and outcome is not Outcome.MOVED:
            continue
        is_by_line = evidence.basis.provenance in (Provenance.COMMIT, Provenance.WITNESSED)
        if is_by_line and evidence.is_file and (cause := copies.doubt_about(claim.asserts, evidence)):
            verdicts[number] = _doubted(verdicts[number], cause)
    return verdicts


def _doubted(verdict: FileVerdict, cause: Cause) -> FileVerdict:
    claim, outcome, evidence = verdict
    evidence = evidence._replace(basis=evidence.basis._replace(doubt=Doubt(cause)), doubt=Doubt(cause))
    return Verdict(claim, Outcome.UNKNOWN if outcome is Outcome.HOLDS else outcome, evidence)


def _verdicts(context: CheckContext, baselines: Baselines, references: Iterable[Reference]) -> Iterator[FileVerdict]:
    cited = cited_targets(context, references)
    reason_to_skip = _skipping(context)
    baselines.prepare(pair for pair in cited if needs_baseline(pair[1]) and not reason_to_skip(pair[0]))
    judged: dict[object, _Judgement] = {}
    for reference, target in cited:
        claim = Claim(reference.span, reference)
        if not needs_baseline(target):
            yield Verdict(claim, *_without_reading(reference, target))
            continue
        if cause := reason_to_skip(reference):
            outcome, evidence = _without_reading(reference, target)
            yield Verdict(claim, outcome, evidence._replace(doubt=Doubt(cause)) if evidence.is_file else evidence)
            continue
        basis, first_seen = baselines.choose(reference, target)
        if first_seen:
            context.first_seen.append(first_seen)
        key = (target, reference.key, reference.certainty, basis)
        if key not in judged:
            judge = _judge_present if target.presence is Presence.FILE else _judge_missing
            judged[key] = judge(baselines, reference, target, basis)
        verdict = Verdict(claim, *judged[key])
        yield _doubted(verdict, Cause.NAMESAKE_GONE) if _may_mean_another(baselines, verdict) else verdict


def _may_mean_another(baselines: Baselines, verdict: FileVerdict) -> bool:
    """Whether a name that is not a full path may have meant a file that has gone since its commit."""
    claim, outcome, evidence = verdict
    written, commit = claim.asserts.path, evidence.basis.commit
    if outcome in (Outcome.CHANGED, Outcome.GONE) or claim.asserts.certainty is Certainty.EXCUSED:
        return False
    if evidence.basis.provenance not in (None, Provenance.COMMIT) or not (commit and baselines.git.head):
        return False
    if evidence.is_file and evidence.path == written:
        return False
    workspace = baselines.workspace
    gone = [change.path for change in changes_since(workspace, commit) if change.status == "D"]
    gone += [path for path in workspace.index.ending_with(written) if not (workspace.root / path).exists()]
    return any(f"/{path}".endswith(f"/{written}") for path in gone)


def _skipping(context: CheckContext) -> Callable[[Reference], Cause | None]:
    """Return a test for references that are only looked up. Tracing all of a long log would take minutes."""
    workspace, checkpoint = context.workspace, context.checkpoint
    long_ago = () if checkpoint.has_header else checkpoint.older_entries[_OLDER_ENTRIES_COMPARED:]
    old = checkpoint.source.lines_in(entry.span for entry in long_ago)

    def reason(reference: Reference) -> Cause | None:
        if old and checkpoint.source.position(reference.span.start)[0] in old:
            return Cause.OLD_ENTRY
        return Cause.OUT_OF_TIME if workspace.seconds_left <= 0 else None

    return reason


def reuse_file_verdicts(context: CheckContext, earlier: Sequence[FileVerdict]) -> Iterator[FileVerdict]:
    """Give each reference the earlier verdict on the same file and lines. A new reference is only looked up."""
    known: dict[object, dict[str, FileVerdict]] = {}
    for verdict in earlier:
        known.setdefault(_cites(verdict.claim.asserts), {})[verdict.claim.asserts.context] = verdict
    resolver, last = Resolver(context.workspace, context.checkpoint), None
    for reference in context.checkpoint.references:
        if reference.whole and _cites(reference.whole) in known:
            reference = reference.whole
        claim = Claim(reference.span, reference)
        if claim == last:
            continue  # another piece of the same name
        last = claim
        if by_context := known.get(_cites(reference)):
            verdict = by_context.get(reference.context) or next(iter(by_context.values()))
            yield Verdict(claim, verdict.outcome, verdict.evidence)
        else:
            yield Verdict(claim, *_without_reading(reference, resolver.resolve(reference)))


def _without_reading(reference: Reference, target: Target) -> _Judgement:
    """Judge a reference only by whether its file exists."""
    evidence = FileEvidence(target, doubt=Doubt(Cause(target.unseen)) if target.unseen else None)
    if target.presence is Presence.FOLDER:
        return Outcome.HOLDS, evidence
    return Outcome.GONE if _is_dead(reference, target) else Outcome.UNKNOWN, evidence


def _is_dead(reference: Reference, target: Target) -> bool:
    if target.presence is not Presence.MISSING:
        return False
    is_anchored = reference.certainty is Certainty.ANCHORED and target.anchored
    return reference.certainty is Certainty.FILE or is_anchored or target.existed


def _judge_present(baselines: Baselines, reference: Reference, target: Target, basis: Basis) -> _Judgement:
    content = baselines.content(target.path)
    if content is None:
        return Outcome.UNKNOWN, FileEvidence(target, doubt=_why_unread(baselines, target.path))
    line_count = _line_count(baselines.workspace, content)
    outcome, evidence = _compare(baselines, FileEvidence(target, basis, line_count=line_count), content)
    if reference.lines and reference.lines.last > line_count and outcome is not Outcome.MOVED:
        return Outcome.CHANGED, evidence._replace(is_past_end=True)
    return outcome, evidence


def _compare(baselines: Baselines, evidence: FileEvidence, content: bytes) -> _Judgement:
    basis, baseline = evidence.basis, evidence.baseline
    if baseline is None:
        if basis.provenance is Provenance.TIMES:  # it was modified after the checkpoint, and no older text is known
            return Outcome.CHANGED, evidence._replace(change=Change())
        return Outcome.UNKNOWN, evidence._replace(doubt=basis.doubt)
    outcome, place = _compared(baselines.workspace, baseline, content)
    if outcome is Outcome.UNKNOWN or baseline.copies > 1:  # only a diff tells equal passages apart
        outcome, place = compare(baseline, content, baselines.old_content(basis))
    if outcome is Outcome.UNKNOWN:
        return outcome, evidence._replace(doubt=Doubt(Cause.REPEATED_LINES))
    if outcome is Outcome.HOLDS and basis.doubt:
        return Outcome.UNKNOWN, evidence._replace(doubt=basis.doubt)
    if outcome is Outcome.CHANGED:
        return outcome, measured(baselines, evidence, content)
    return outcome, evidence._replace(place=place, doubt=basis.doubt)


@memoized
def _line_count(_: Workspace, content: bytes) -> int:
    return count_lines(content)


@memoized
def _compared(_: Workspace, baseline: Baseline, content: bytes) -> Comparison:
    """Compare with no old text. Many notes cite the same file with the same baseline."""
    return compare(baseline, content, None)


def _judge_missing(baselines: Baselines, reference: Reference, target: Target, basis: Basis) -> _Judgement:
    """Say where a dead reference's file has gone."""
    if reference.certainty is not Certainty.EXCUSED and basis.baseline and not _is_dead(reference, target):
        target = target._replace(existed=True)
    if not _is_dead(reference, target):
        return Outcome.UNKNOWN, FileEvidence(target, Basis(commit=basis.commit))
    if basis.baseline:
        target = target._replace(path=basis.baseline.path)
    evidence = FileEvidence(target, basis)
    if renamed := find_rename(baselines, target.path, reference.path, basis):
        evidence = _in_renamed_file(baselines, reference, evidence._replace(renamed_to=renamed))
    elif not reference.is_in_braces:
        evidence = evidence._replace(similar=similar_paths(baselines.workspace, target.path, reference.path))
    return Outcome.GONE, evidence


def _in_renamed_file(baselines: Baselines, reference: Reference, evidence: FileEvidence) -> FileEvidence:
    """Add whether a renamed file has also changed, and where the cited lines are in it."""
    if evidence.baseline is None:
        return evidence
    content, old = baselines.content(evidence.renamed_to or "") or b"", baselines.old_content(evidence.basis)
    outcome, place = compare(evidence.baseline, content, old)
    if outcome is Outcome.MOVED:
        return evidence._replace(change=Change(), place=place)
    if outcome is not Outcome.CHANGED:
        return evidence
    is_past_end = bool(reference.lines and reference.lines.last > count_lines(content))
    return evidence._replace(
        change=Change(removes_all=is_past_end or are_removed(evidence.baseline.lines, old, content))
    )


def _why_unread(baselines: Baselines, path: str) -> Doubt:
    try:
        read_bytes(baselines.workspace.root, path)
    except Unreadable as error:
        return Doubt(Cause.UNREADABLE, str(error))
    return Doubt(Cause.UNREADABLE)
