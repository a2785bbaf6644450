"""Judging what a note says of git: that work is uncommitted, unpushed or unmerged, and where HEAD is."""

import re
from collections.abc import Iterator, Sequence

from ..analysis.claims.model import Claim, ClaimedState, GitState
from ..analysis.claims.patterns import pattern
from ..fs.read import modified
from ..note.reference import Certainty
from ..text.lazy_regex import lazy_pattern
from ..text.source import Span
from .branch import merge_of_note
from .context import CheckContext
from .evidence import GitEvidence
from .merges import is_unmerged, merge_of, merge_of_commit, merge_of_request, tips_of, trunks
from .model import Outcome, Verdict
from .past.interval import Start, interval_since

_COMMIT_ID = lazy_pattern(r"\b(?=[a-f]*\d)[0-9a-f]{7,40}\b")
_CODE_SPAN = lazy_pattern(r"`([\w./-]+)`")
_BRANCH_NAME = lazy_pattern(
    r"`([\w./-]+)`|\b(\w+(?:[/-][\w.]*\w)+)|\b(\w+)(?= ?(?:branch|分支))|(?<=[Bb]ranch )(\w+)", re.ASCII
)


def judge_git_states(
    context: CheckContext, claims: Sequence[Claim[GitState]]
) -> Iterator[Verdict[GitState, GitEvidence | None]]:
    """Look for what git shows against each stated state."""
    facts = _Facts(context)
    for claim in claims:
        evidence = facts.against(claim) if context.past.has_history else None
        yield Verdict(claim, Outcome.CHANGED if evidence else Outcome.UNKNOWN, evidence)


class _Facts:
    def __init__(self, context: CheckContext) -> None:
        self._context, self._workspace, self._past = context, context.workspace, context.past

    def against(self, claim: Claim[GitState]) -> GitEvidence | None:
        """Return the evidence that contradicts a claim, if there is any."""
        ways = {
            ClaimedState.UNCOMMITTED: self._committed,
            ClaimedState.UNPUSHED: self._pushed,
            ClaimedState.UNMERGED: self._merged,
            ClaimedState.HEAD_AT: self._moved_on,
        }
        return ways[claim.asserts.state](claim)

    def _committed(self, claim: Claim[GitState]) -> GitEvidence | None:
        """Look for a commit of the files that the line names, which must be clean. With no names, all work must be."""
        commits, names = self._past.since(claim.span).commits, self._files_meant(claim.span)
        if names:
            commits = tuple(commit for commit in commits if _any_is_among(names, commit.paths))
        if not commits:
            return None
        is_dirty = _any_is_among(names, self._workspace.uncommitted.paths) if names else self._has_uncommitted_work()
        return None if is_dirty or self._workspace.uncommitted.problem else GitEvidence(commits[-1] if names else None)

    def _pushed(self, claim: Claim[GitState]) -> GitEvidence | None:
        """Look for a remote that has the commit that the line was written on, and the work that came with the line."""
        git, start = self._workspace.git, self._past.start_of(claim.span)
        if not any(name.startswith("refs/remotes/") for name in git.refs):
            return None
        if pattern("uncommitted").search(claim.asserts.line) and not self._committed(claim):
            return None
        interval = self._past.since(claim.span)
        is_own = [commit.id for commit in interval.commits if commit.id == start.introducing_commit]
        branch = self._branch_named(claim)
        work = tips_of(self._workspace, branch).get(branch) if branch else None
        work = work or next(iter(is_own), interval.base)
        remotes = (
            [name for name in git.branches_with(work, "refs/remotes") if not name.endswith("/HEAD")] if work else []
        )
        if not remotes or self._may_mean_later_work(remotes[0]):
            return None
        return GitEvidence(where=remotes[0])

    def _may_mean_later_work(self, remote: str) -> bool:
        """Whether the remote last moved before the note was written, and there is work that it lacks."""
        workspace, git = self._workspace, self._workspace.git
        moved = modified(git.common_folder or git.root, f"logs/refs/remotes/{remote}")
        if moved > modified(workspace.root, self._context.checkpoint.path):
            return False
        unpushed = interval_since(workspace, Start(git.refs[f"refs/remotes/{remote}"]), self._context.checkpoint.path)
        return unpushed.commit_count > 0 or self._has_uncommitted_work()

    def _has_uncommitted_work(self) -> bool:
        return any(map(self._past.is_work, self._workspace.uncommitted.paths))

    def _merged(self, claim: Claim[GitState]) -> GitEvidence | None:
        """Look for the merge of the pull request or branch that the line names, or else of the note's own branch."""
        workspace, line, own = self._workspace, claim.asserts.line, self._context.checkpoint.branch
        if pattern("others_work").search(line):
            return None
        if request := pattern("request").search(line):
            commit = merge_of_request(workspace, request[request.lastindex or 0])
            return GitEvidence(commit, workspace.git.branch or "HEAD") if commit else None
        branch = self._branch_named(claim) or own
        if branch:
            merge = merge_of_note(self._context) if branch == own else merge_of(workspace, branch)
        elif deleted := _CODE_SPAN.search(line):
            merge = merge_of(workspace, deleted[1])
        else:
            merge = None
        introducing_commit = self._past.start_of(claim.span).introducing_commit
        if branch is None and merge is None and introducing_commit and pattern("own_work").search(line):
            merge = merge_of_commit(workspace, introducing_commit)
        return GitEvidence(merge.commit, merge.into) if merge else None

    def _moved_on(self, claim: Claim[GitState]) -> GitEvidence | None:
        """Count the commits since the stated HEAD, but not the note's own, and not if another branch is checked out."""
        workspace, checkpoint = self._workspace, self._context.checkpoint
        named = _COMMIT_ID.search(claim.asserts.words)
        stated = workspace.history.resolve(named[0]) if named else None
        if workspace.git.head is None or is_unmerged(workspace, checkpoint.branch or ""):
            return None
        if stated:
            later = interval_since(workspace, Start(stated), checkpoint.path).commit_count
        else:  # it has been rewritten, or is another repository's
            is_field = claim.asserts.line.lstrip("-*> ").startswith(claim.asserts.words)
            later = self._past.since(claim.span).commit_count if is_field and ":" in claim.asserts.words else 0
        return GitEvidence(workspace.history.commit(workspace.git.head), commits_later=later) if later else None

    def _files_meant(self, span: Span) -> list[str]:
        """Return the files on the claim's line, or else those under it if it is a label."""
        checkpoint = self._context.checkpoint
        line = checkpoint.source.line_span(checkpoint.source.position(span.start)[0])
        under = [section.span for section in checkpoint.sections if section.label_span.covers(span.start)]
        for scope in (line, *under):
            cited = [each for each in checkpoint.references if scope.covers(each.span.start)]
            if names := [each.path for each in cited if each.certainty is not Certainty.TENTATIVE]:
                return names
        return []

    def _branch_named(self, claim: Claim[GitState]) -> str | None:
        """Return a branch that the line names and git knows, other than a main one."""
        names = (match[match.lastindex or 0] for match in _BRANCH_NAME.finditer(claim.asserts.line))
        known = (name for name in names if tips_of(self._workspace, name))
        return next((name for name in known if name not in trunks(self._workspace)), None)


def _any_is_among(names: list[str], paths: list[str]) -> bool:
    """Whether a name is one of the paths, the end of one, or one of their folders."""
    return any(f"/{name.removeprefix('./').strip('/')}/" in f"/{path}/" for name in names for path in paths)
