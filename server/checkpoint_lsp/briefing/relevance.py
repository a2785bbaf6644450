"""Which commits matter to a note, and which of some files a commit changed."""

from collections.abc import Sequence

from ..claims.step.terms import terms_of
from ..note.commit import Commit
from ..rules.model import Checked

_MAX_SEARCHES = 12
"""Splitting a commit's list of files costs about as much as this many searches in it, whatever its length."""


def by_relevance(checked: Checked, commits: Sequence[Commit]) -> list[Commit]:
    """Sort commits: evidence first, then by the cited files they change and the words they share with the open work."""
    if len(commits) < 2:
        return list(commits)
    evidence = {finding.commit.id for finding in checked.findings if finding.commit}
    cited = {verdict.evidence.path for verdict in checked.files}
    texts = [checked.checkpoint.task, *(item.text for item in checked.checkpoint.steps[:20])]
    words = {word for text in texts for word in terms_of(text).distinctive}

    def relevance(commit: Commit) -> tuple[bool, int]:
        shared = len(words & terms_of(commit.subject).distinctive)
        return commit.id in evidence, 2 * min(len(changed_among(cited, commit)), 2) + min(shared, 3)

    return sorted(commits, key=relevance, reverse=True)


def changed_among(paths: set[str], commit: Commit) -> set[str]:
    """Return those of the paths that the commit changed. It may have changed 100,000 others."""
    return set(filter(commit.status_of, paths)) if len(paths) <= _MAX_SEARCHES else paths.intersection(commit.paths)
