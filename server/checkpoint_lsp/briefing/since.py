"""The sections on what has happened in the repository."""

from collections.abc import Collection, Iterator
from datetime import datetime

from ..note.commit import Commit
from ..rules.model import Checked
from ..text.display import join_first, plural
from ..text.format_time import age
from .model import HistoryGap, Since
from .parts import BriefingSection, CommitList, FileList, Group, Part, Sentence
from .relevance import by_relevance
from .verdicts import warned_paths

_MAX_COMMITS = 15
_MAX_UNCOMMITTED = 8
_MAX_CHANGED = 5
_UNCHECKED = "so steps, git state, commands and names were not checked against it."
_GAPS = {
    HistoryGap.NO_GIT: f"There is no git history here, {_UNCHECKED}",
    HistoryGap.SHALLOW: f"This shallow clone lacks part of the history, {_UNCHECKED} `git fetch --unshallow` gets it.",
    HistoryGap.GIT_FAILED: f"The history could not be read ({{problem}}), {_UNCHECKED}",
    HistoryGap.OUT_OF_TIME: f"There was no time to read the history, {_UNCHECKED} `checkpoint restore` does.",
    HistoryGap.STATUS_LATE: "There was no time to list all uncommitted files. `git status` does.",
}
_NOTHING = "Nothing has been committed since, and nothing is uncommitted."


def since_then(checked: Checked, since: Since, named: Collection[Commit], *, full: bool) -> BriefingSection:
    """Build the section on what happened after the note. The least relevant commits are the first to be left out.

    It does not repeat the files that the warnings name, nor in the text the `named` commits.
    """
    warned = warned_paths(checked)
    parts: list[Part] = [Sentence(_GAPS[since.gap].format(problem=since.problem))] if since.gap else []
    parts += _changed(checked, warned.union(since.uncommitted))
    others = tuple(path for path in since.uncommitted if path not in warned)
    if count := len(since.uncommitted) - len(others):
        uncommitted = f"The changes to {plural(count, 'cited file')} are uncommitted."
        parts.append(Sentence(uncommitted, advice="`checkpoint diff` shows them."))
    parts += _present_state(since._replace(uncommitted=others, are_others=since.are_others or bool(count)), checked.now)
    if since.commits:
        total, ids = since.commit_count or 0, {commit.id for commit in named}
        relevant = [commit for commit in by_relevance(checked, since.commits) if commit.id not in ids]
        shown = relevant if full else relevant[:_MAX_COMMITS]
        parts.append(
            CommitList(plural(total, "commit"), since.commits, shown, total, len(since.commits) - len(relevant))
        )
    return BriefingSection("Since then", parts, lines_per_turn=4 if since.commits else 1, if_empty=_NOTHING)


def in_the_repository(since: Since, now: datetime) -> BriefingSection:
    """Build the section for a briefing with no note to count from."""
    return BriefingSection("In the repository", [Group(3, [each]) for each in _present_state(since, now)])


def _changed(checked: Checked, named: Collection[str]) -> Iterator[Sentence]:
    """Name the changed files that nothing else does, as in a finished note or where the rule is switched off."""
    paths = (each.path for _, _, each in checked.files if each.change and not each.unshared)
    if changed := [path for path in dict.fromkeys(paths) if path not in named]:
        names = join_first(changed, _MAX_CHANGED)
        yield Sentence(f"{plural(len(changed), 'cited file')} changed: {names}.", advice="`checkpoint diff` shows how.")


def _present_state(since: Since, now: datetime) -> Iterator[Part]:
    if since.uncommitted:
        files = plural(len(since.uncommitted), "other file" if since.are_others else "file")
        yield FileList(f"{files} uncommitted", since.uncommitted, _MAX_UNCOMMITTED)
    if since.upstream and (since.upstream.ahead or since.upstream.behind):
        name, ahead, behind = since.upstream
        yield Sentence(f"This branch is {ahead} ahead of {name} and {behind} behind, as of the last fetch.")
    if test := since.last_test:
        outcome = "had an unknown outcome" if test.outcome == "unknown" else test.outcome
        yield Sentence(f"The last test run {outcome}, {age(test.time, now)}: {test.command}")
