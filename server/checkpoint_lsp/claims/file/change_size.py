"""How much a cited file or range has changed, where, and by how many commits."""

from ...fs.content import normalise, split_lines
from ...git.line_diff import differences
from ...note.header_records import Baseline
from ...note.reference import LineRange
from ...text.source import Hunk
from ..model import Outcome
from ..past.interval import Start, interval_since
from .baselines import Baselines
from .compare import compare
from .evidence import Change, FileEvidence

_MOST_VERSIONS = 20
"""The number of a file's commits that are read to count those that changed the cited text."""


def measured(baselines: Baselines, evidence: FileEvidence, content: bytes) -> FileEvidence:
    """Return the evidence about a changed file, with the size and the place of the change."""
    assert evidence.baseline
    old, cited = baselines.old_content(evidence.basis), evidence.baseline.lines
    hunks = _hunks(cited, old, content)
    change = Change(
        added=sum(hunk.new_end - hunk.new_start for hunk in hunks),
        removed=sum(hunk.old_end - hunk.old_start for hunk in hunks),
        commits=_count_commits(baselines, evidence.basis.commit, evidence.baseline, old),
        removes_all=_removes_all(hunks, cited),
    )
    if not hunks:
        return evidence._replace(change=change, place=cited)
    first = hunks[0].new_start + 1
    return evidence._replace(change=change, place=LineRange(first, max(hunks[0].new_end, first)))


def are_removed(cited: LineRange | None, old: bytes | None, new: bytes) -> bool:
    """Whether all of the cited lines were taken out, with nothing in their place."""
    return cited is not None and _removes_all(_hunks(cited, old, new), cited)


def _hunks(cited: LineRange | None, old: bytes | None, new: bytes) -> list[Hunk]:
    """Return the differences that touch the cited lines. There are none if either side is not known as text."""
    if old is None or b"\0" in old + new:
        return []
    return [each for each in differences(split_lines(old), split_lines(new)) if _touches(each, cited)]


def _touches(hunk: Hunk, cited: LineRange | None) -> bool:
    return cited is None or (hunk.old_start < cited.last and hunk.old_end >= cited.first)


def _removes_all(hunks: list[Hunk], cited: LineRange | None) -> bool:
    return cited is not None and any(
        hunk.new_start == hunk.new_end and hunk.old_start < cited.first and cited.last <= hunk.old_end for hunk in hunks
    )


def _count_commits(baselines: Baselines, since: str | None, baseline: Baseline, old: bytes | None) -> int:
    """Count the commits that changed the cited text after its baseline. It is 0 if that cannot be told.

    A commit does not count if it only recorded the work that the baseline already has, or changed other lines.
    """
    workspace, path = baselines.workspace, baseline.path
    if since is None or since == workspace.git.head or workspace.history.resolve(since) is None:
        return 0
    interval = interval_since(workspace, Start(since), baselines.checkpoint.path)
    commits = [each.id for each in interval.commits if each.status_of(path)] if interval.is_whole else []
    if len(commits) > _MOST_VERSIONS:
        return 0 if baseline.lines or baseline.committed else len(commits)
    blobs = workspace.git.prefetch_blobs((commit, path) for commit in commits)
    versions: list[bytes] = []
    for commit in commits:
        version = normalise(blobs.get((commit, path), b""))
        if compare(baseline, version, old).outcome is not Outcome.CHANGED:
            break
        versions.insert(0, version)
    if baseline.lines is None:
        return len(versions)
    if old is None:
        return len(versions) if len(versions) == 1 else 0
    return _count_touching(baseline.lines, old, versions)


def _count_touching(cited: LineRange, old: bytes, versions: list[bytes]) -> int:
    """Count the versions that change a range, following the range from each version to the next."""
    count = 0
    for version in versions:
        hunks = _hunks(None, old, version)
        count += any(_touches(hunk, cited) for hunk in hunks)
        above = sum(_growth(hunk) for hunk in hunks if hunk.old_end < cited.first)
        within = sum(_growth(hunk) for hunk in hunks if _touches(hunk, cited))
        cited, old = LineRange(cited.first + above, max(cited.last + within, cited.first) + above), version
    return count


def _growth(hunk: Hunk) -> int:
    return (hunk.new_end - hunk.new_start) - (hunk.old_end - hunk.old_start)
