"""Looking for signs that open work has been done. A sign is a suspicion: the outcome is `changed` or `unknown`."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from pathlib import PurePosixPath

from ...analysis.claims.model import Claim, OpenStep
from ...analysis.claims.patterns import pattern
from ...analysis.claims.symbols import symbols_in
from ...fs.read import modified
from ...note.commit import Commit
from ...note.language.absence_phrases import label_plans
from ...note.reference import Certainty, Reference
from ...note.target import Presence
from ...text.source import Span
from ...workspace.resolve import Resolver
from ..branch import merge_of_note
from ..context import CheckContext
from ..evidence import DoneSign, StepEvidence
from ..file.evidence import FileVerdict
from ..merges import merge_of_request
from ..model import Outcome, Verdict
from ..past.names import appeared
from .cited_files import change_to_cited_file
from .later_notes import FinishedItems, finished_later
from .subjects import Timing, closeness, names_to_build


def judge_steps(
    context: CheckContext, claims: Sequence[Claim[OpenStep]], files: Sequence[FileVerdict]
) -> Iterator[Verdict[OpenStep, StepEvidence | None]]:
    """Look for a sign that each step has been done."""
    search = _Search(context, claims)
    for claim in claims:
        evidence = None
        if context.past.has_history:
            evidence = search.sign_of(claim) or change_to_cited_file(context, claim.span, files)
        yield Verdict(claim, Outcome.CHANGED if evidence else Outcome.UNKNOWN, evidence)


class _Search:
    def __init__(self, context: CheckContext, claims: Sequence[Claim[OpenStep]]) -> None:
        self._context, self._claims = context, claims
        self._workspace, self._checkpoint, self._past = context.workspace, context.checkpoint, context.past
        self._resolver = Resolver(context.workspace, context.checkpoint)

    def sign_of(self, claim: Claim[OpenStep]) -> StepEvidence | None:
        """Return the first sign that a step has been done."""
        ways = (
            self._by_merge,
            self._by_subject,
            self._by_file,
            self._by_name_of_file,
            self._by_symbol,
            self._by_later_note,
        )
        return next(filter(None, (way(claim) for way in ways)), None)

    def _by_subject(self, claim: Claim[OpenStep]) -> StepEvidence | None:
        commits = self._past.since(claim.span).commits
        unseen = {commit.id for commit in self._past.since_review(claim.span).commits}

        def score(commit: Commit) -> float:
            timing = Timing.WITH_NOTE if commit.status_of(self._checkpoint.path) else Timing.LATER
            return closeness(claim.asserts, commit, timing if commit.id in unseen else Timing.BEFORE_LAST_CHANGE)

        best = max(commits, key=score, default=None)
        if best is None or not score(best) or _is_reverted(best, commits):
            return None
        return StepEvidence(DoneSign.COMMIT, best)

    def _by_file(self, claim: Claim[OpenStep]) -> StepEvidence | None:
        """Look whether every file that the step would create is there, or every one that it would remove is gone."""
        planned = [each for each in self._checkpoint.references if claim.span.covers(each.span.start)]
        if not planned:
            return None
        if claim.asserts.is_blocker and not self._says("lacking", claim.span):
            return None
        is_removal = pattern("removing").match(claim.asserts.text.lstrip("*_ ")) is not None
        excused = [each for each in planned if each.certainty is Certainty.EXCUSED]
        find = self._removal if is_removal else self._creation
        signs = [find(claim.span, each) for each in excused or planned]
        return signs[0] if all(signs) else None

    def _by_name_of_file(self, claim: Claim[OpenStep]) -> StepEvidence | None:
        """Look for a later commit that adds a file named after what the step is to build, such as `RefundForm`."""
        names = names_to_build(claim.asserts)
        for commit in self._past.since(claim.span).commits if names else ():
            changes = () if commit.status_of(self._checkpoint.path) else commit.changes
            for path in (change.path for change in changes if change.status == "A"):
                if PurePosixPath(path).stem in names and commit in self._past.since_review(claim.span).commits:
                    return StepEvidence(DoneSign.NEW_FILE, commit, path)
        return None

    def _creation(self, span: Span, reference: Reference) -> StepEvidence | None:
        """Look whether a file was created since. The line must call it new, since its author may have just made it."""
        target, start = self._resolver.resolve(reference), self._past.start_of(span)
        header, is_planned = self._checkpoint.header, self._is_planned(span, reference)
        was_there_at_save = not (header.base or header.updated or header.refreshed) and any(
            each.path == target.path for each in header.files
        )
        if target.presence is not Presence.FILE or was_there_at_save:
            return None
        commit = self._commit_that("A", target.path, span)
        is_surely_later = (
            commit and commit.id != start.introducing_commit and (start.introducing_commit or header.created)
        )
        if is_surely_later:
            is_new = is_planned or self._says("making", span)
        else:
            is_new = is_planned and (commit is not None or self._is_new_and_untracked(span, target.path))
        return StepEvidence(DoneSign.NEW_FILE, commit, target.path) if is_new else None

    def _is_planned(self, span: Span, reference: Reference) -> bool:
        if reference.certainty is Certainty.EXCUSED:
            return self._says("making", span) or self._says("lacking", span)
        labels = [section.label for section in self._checkpoint.sections if section.span.covers(span.start)]
        return reference.certainty is Certainty.TENTATIVE and any(map(label_plans, labels))

    def _is_new_and_untracked(self, span: Span, path: str) -> bool:
        is_newer = modified(self._workspace.root, path) >= self._past.reviewed_at(span)
        return is_newer and path in self._workspace.index.untracked

    def _removal(self, span: Span, reference: Reference) -> StepEvidence | None:
        target = self._resolver.resolve(reference)
        commit = self._commit_that("D", target.path, span) if target.presence is Presence.MISSING else None
        return StepEvidence(DoneSign.REMOVED_FILE, commit, target.path) if commit else None

    def _by_symbol(self, claim: Claim[OpenStep]) -> StepEvidence | None:
        planned = _planned_symbols(claim.asserts)
        commit = self._past.commit_at(claim.span) if planned else None
        if commit and set(planned) <= self._appeared_since(commit):
            return StepEvidence(DoneSign.NEW_SYMBOL, name=planned[0])
        return None

    def _by_later_note(self, claim: Claim[OpenStep]) -> StepEvidence | None:
        is_doubted = self._past.earlier_doubt(claim.span)
        for note in finished_later(self._context, claim.span) if is_doubted else self._finished_later:
            if note.includes(claim.asserts.text):
                return StepEvidence(DoneSign.LATER_NOTE, name=note.path)
        return None

    def _by_merge(self, claim: Claim[OpenStep]) -> StepEvidence | None:
        """Look for the merge that a step about merging asks for."""
        text = claim.asserts.text[:400]
        if not pattern("landing").search(text):
            return None
        if request := pattern("request").search(text):
            commit = merge_of_request(self._workspace, request[request.lastindex or 0])
            return StepEvidence(DoneSign.COMMIT, commit) if commit else None
        merge = merge_of_note(self._context)
        return StepEvidence(DoneSign.MERGE, merge.commit, merge.branch) if merge else None

    def _says(self, name: str, span: Span) -> bool:
        return pattern(name).search(self._checkpoint.source[span][:400]) is not None

    def _commit_that(self, status: str, path: str, span: Span) -> Commit | None:
        for commit in self._past.since(span).commits:
            if commit.status_of(path) == status:
                return commit
        return None

    @cached_property
    def _appeared_since(self) -> Callable[[str], set[str]]:
        names = {name for claim in self._claims for name in _planned_symbols(claim.asserts)}
        return cache(partial(appeared, self._context, names))

    @cached_property
    def _finished_later(self) -> list[FinishedItems]:
        return finished_later(self._context, self._checkpoint.title)


def _planned_symbols(step: OpenStep) -> list[str]:
    """Return the names that stand right after a word such as "add"."""
    found = () if step.is_blocker else symbols_in(step.text[:400])
    return [name for span, name in found if pattern("making_next").search(step.text, 0, span.start)]


def _is_reverted(commit: Commit, commits: Sequence[Commit]) -> bool:
    return any(other.subject.startswith(f'Revert "{commit.subject}') for other in commits)
