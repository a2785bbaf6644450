"""Gathering the evidence on a note's open and doubted lines, for a reader to judge."""

from collections.abc import Iterator, Sequence

from ...briefing.review import Review, ReviewItem
from ...claims.context import CheckContext
from ...claims.evidence import RankedCommit
from ...claims.step.ranking import Query, ranked_commits
from ...errors import CheckpointError
from ...git.log import NEWEST_READ, OLDEST_READ
from ...rules.model import Checked
from ...rules.review_lines import ReviewLine, review_lines
from ...text.display import plural
from ...workspace.instructions import as_named
from ...workspace.workspace import Workspace
from ..lines_of_work.by_name import named_or_latest_anywhere
from ..select.catalog import Catalog
from .record_baselines import check_and_record

MOST_ITEMS = 200
MOST_COMMITS = 5


def review_named(catalog: Catalog, name: str | None) -> Review:
    """Review the named file, which may be in another work tree, or else the latest note."""
    workspace, checkpoint = named_or_latest_anywhere(catalog, name)
    return review(workspace, check_and_record(workspace, as_named(workspace, checkpoint)))


def review(workspace: Workspace, checked: Checked) -> Review:
    """List a checked note's open steps, blockers and questions and its lines in doubt, each with its later commits."""
    checkpoint = checked.checkpoint
    if checkpoint.unreadable:
        raise CheckpointError(f"{checkpoint.path} cannot be read: {checkpoint.unreadable}.")
    context, wanted = CheckContext(workspace, checkpoint), [each for each in review_lines(checked) if each.needs_review]
    lines = wanted[:MOST_ITEMS]
    rankings = ranked_commits(context, [_query(context, checked, line) for line in lines])
    items = [ReviewItem(line, _best(line, ranked)) for line, ranked in zip(lines, rankings, strict=True)]
    return Review(checked, items, list(_limits(context, lines, any(rankings), len(wanted) - len(lines))))


def _query(context: CheckContext, checked: Checked, line: ReviewLine) -> Query:
    children = line.line.children
    start, end = line.span.start, [line.line.item, *children][-1].span.end
    cited = [each.evidence for each in checked.files if start <= each.claim.span.start < end]
    paths = [path for each in cited for path in (each.path, each.renamed_to) if path]
    unseen = frozenset(commit.id for commit in context.past.since_review(line.span).commits)
    details = [child.text for child in children] + [value for _, value in line.line.item.cells if value != line.text]
    commits = (*context.past.since(line.span).commits, *context.past.maybe_since(line.span))
    return Query(line.text, details, list(dict.fromkeys(paths)), commits, unseen)


def _best(line: ReviewLine, ranked: Sequence[RankedCommit]) -> list[RankedCommit]:
    """Return the first commits. One that a finding names as its evidence is always among them, and leads."""
    named = {finding.commit.id: finding.commit for finding in line.doubts if finding.commit}
    first = [each._replace(score=each.score or 1) for each in ranked if each.commit.id in named]
    others = [each for each in ranked[:MOST_COMMITS] if each.commit.id not in named]
    unranked = named.keys() - {each.commit.id for each in first}  # such as a merge
    first += [RankedCommit(commit, 1, tuple(commit.paths)) for commit in named.values() if commit.id in unranked]
    return [*first, *others][:MOST_COMMITS]


def _limits(context: CheckContext, lines: Sequence[ReviewLine], has_commits: bool, left_out: int) -> Iterator[str]:
    git = context.workspace.git
    intervals = [context.past.since(line.span) for line in lines]
    if git.top is None or git.problem:
        yield f"The commits could not be read: {git.problem or 'there is no git repository here'}."
    elif any(each.is_cut_off for each in intervals):
        yield "This shallow clone may lack some of the commits. `git fetch --unshallow` gets them."
    elif lines and not has_commits:
        yield "No work has been committed since these lines were written."
    if not all(each.is_whole for each in intervals):
        most = max(each.commit_count for each in intervals)
        yield f"Of {most:,} commits, only the first {OLDEST_READ} and the last {NEWEST_READ} were searched."
    if left_out:
        yield f"Left out: {plural(left_out, 'later line')}. Settle these, and review again."
