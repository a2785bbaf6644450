"""What has happened since the note was written, in words."""

from collections.abc import Iterator
from datetime import datetime

from ..claims.step.terms import terms_of
from ..note.commit import Commit
from ..rules.model import Checked
from ..rules.wording import subject_of
from ..text.format_time import age
from ..text.source import join_first, plural
from .budget import Part, one_line_redacted, quote
from .model import Gap, Since

MOST_COMMITS = 15

_MOST_FILES = 8
_MOST_CHANGED = 2
"""The warnings name more."""
_QUIET = "so steps, git state, commands and names were not checked against it."
_GAPS = {
    Gap.NO_GIT: f"There is no git history here, {_QUIET}",
    Gap.SHALLOW: f"This shallow clone lacks part of the history, {_QUIET} `git fetch --unshallow` gets it.",
    Gap.GIT_FAILED: f"The history could not be read ({{problem}}), {_QUIET}",
    Gap.OUT_OF_TIME: f"There was no time to read the history, {_QUIET} `checkpoint restore` does.",
    Gap.STATUS_LATE: "There was no time to list all uncommitted files. `git status` does.",
}


def since_then(checked: Checked, since: Since, *, full: bool) -> Part:
    """Where room is short, the commits that bear least on the note are the first to go."""
    facts = [*_gap(since), *_changed(checked), *_uncommitted(since), *_remote(since), *_last_test(since, checked.now)]
    commits = by_relevance(checked, since.commits)[: None if full else MOST_COMMITS]
    if not commits:
        return Part("Since then", list(map(one_line_redacted, facts)))
    count = since.commit_count or 0
    which = ", of which these bear most on the note" if len(commits) < count else ", newest first"
    opening = [*map(one_line_redacted, facts), f"{plural(count, 'commit')}{which if count > 1 else ''}:"]
    lines = [quote(f"{commit.id[:7]} {subject_of(commit)}") for commit in commits]
    order = [*range(-len(opening), 0), *map(since.commits.index, commits)]
    return Part("Since then", opening + lines, lines_per_turn=4, order=order)


def in_the_repository(since: Since, now: datetime) -> Part:
    """For a briefing with no note."""
    facts = [*_uncommitted(since), *_remote(since), *_last_test(since, now)]
    commits = [quote(f"{commit.id[:7]} {subject_of(commit)}") for commit in since.commits[:MOST_COMMITS]]
    opening = ["The last commits, newest first:"] if commits else []
    return Part("In the repository", [*map(one_line_redacted, facts), *opening, *commits], lines_per_turn=3)


def state_of_repository(since: Since, now: datetime) -> list[str]:
    """The facts that are no list of commits or files."""
    return [*_gap(since), *_remote(since), *_last_test(since, now)]


def by_relevance(checked: Checked, commits: tuple[Commit, ...]) -> list[Commit]:
    """Evidence first, then by the cited files that they touch and the words that they share with the open work."""
    if len(commits) < 2:
        return list(commits)
    evidence = {finding.commit.id for finding in checked.findings if finding.commit}
    cited = {verdict.evidence.path for verdict in checked.files}
    texts = [checked.checkpoint.task, *(item.text for item in checked.checkpoint.steps[:20])]
    words = {word for text in texts for word in terms_of(text).distinctive}

    def bearing(commit: Commit) -> tuple[bool, int]:
        shared = len(words & terms_of(commit.subject).distinctive)
        return commit.id in evidence, 2 * min(len(cited.intersection(commit.paths)), 2) + min(shared, 3)

    return sorted(commits, key=bearing, reverse=True)


def _gap(since: Since) -> list[str]:
    return [_GAPS[since.gap].format(problem=since.problem)] if since.gap else []


def _changed(checked: Checked) -> Iterator[str]:
    changed = list(dict.fromkeys(each.evidence.path for each in checked.files if each.evidence.change))
    if changed:
        names = join_first(changed, _MOST_CHANGED)
        yield f"{plural(len(changed), 'cited file')} changed: {names}. `checkpoint diff` shows how."


def _uncommitted(since: Since) -> Iterator[str]:
    if since.uncommitted:
        yield f"{plural(len(since.uncommitted), 'file')} uncommitted: {join_first(since.uncommitted, _MOST_FILES)}."


def _remote(since: Since) -> Iterator[str]:
    if since.upstream and (since.upstream.ahead or since.upstream.behind):
        name, ahead, behind = since.upstream
        yield f"This branch is {ahead} ahead of {name} and {behind} behind, as of the last fetch."


def _last_test(since: Since, now: datetime) -> Iterator[str]:
    if test := since.last_test:
        outcome = "had an unknown outcome" if test.outcome == "unknown" else test.outcome
        yield f"The last test run {outcome}, {age(test.time, now)}: {test.command}"
