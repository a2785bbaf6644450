"""The claim that a make target, an npm script or the like exists. It is gone if it did when the line was written."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from ..analysis.claims.commands import TASK_NAME, task_runners
from ..analysis.claims.model import CitedCommand, Claim
from ..fs.read import read_if_possible
from ..note.language.absence_phrases import is_said_to_be_gone
from ..workspace.task_files import tasks_in
from .context import CheckContext
from .evidence import CommandEvidence
from .model import Outcome, Verdict

_MOST_FILES = 20
_ALIKE = 70


def judge_commands(
    context: CheckContext, claims: Sequence[Claim[CitedCommand]]
) -> Iterator[Verdict[CitedCommand, CommandEvidence | None]]:
    """Look for each task that was defined when its line was written, and is not now."""

    @cache
    def lost_since(runner: str, commit: str) -> dict[str, CommandEvidence]:
        return _lost_tasks(context, runner, commit)

    for claim in claims:
        runner, name, _ = claim.asserts
        commit = context.past.commit_at(claim.span) if context.past.has_history else None
        evidence = lost_since(runner, commit).get(name) if commit else None
        if evidence and not is_said_to_be_gone(context.checkpoint, claim.span):
            yield Verdict(claim, Outcome.GONE, evidence)
        else:
            yield Verdict(claim, Outcome.UNKNOWN, None)


def _lost_tasks(context: CheckContext, runner: str, commit: str) -> dict[str, CommandEvidence]:
    """Return the tasks that a runner's files defined at the commit, and that none of them defines now."""
    workspace = context.workspace
    names, syntax = task_runners()[runner]["files"].split(), task_runners()[runner]["syntax"]
    changed = [path for path in context.past.paths_changed_since(commit) if _is_called(path, names)][:_MOST_FILES]
    lost: dict[str, CommandEvidence] = {}
    for path in changed:
        then = tasks_in(context.past.content_at(commit, path), syntax)
        now = tasks_in(read_if_possible(workspace.root, path) or b"", syntax)
        if then and now is not None:
            new = {name: body for name, body in now.items() if name not in then and re.fullmatch(TASK_NAME, name)}
            lost |= {name: CommandEvidence(path, _successor(name, then[name], new)) for name in then.keys() - now}
    for path in _files_called(context, names) if lost else ():
        for name in tasks_in(read_if_possible(workspace.root, path) or b"", syntax) or ():
            lost.pop(name, None)
    return lost


def _is_called(path: str, names: list[str]) -> bool:
    return any(fnmatchcase(posixpath.basename(path), name) for name in names)


def _files_called(context: CheckContext, names: list[str]) -> Iterator[str]:
    index = context.workspace.index
    for name in names:
        yield from (index.with_extension(name[1:]) if name.startswith("*") else index.ending_with(name))[:_MOST_FILES]


def _successor(name: str, body: str, new: dict[str, str]) -> str | None:
    """Return the new task that does the same, or else has nearly the same name."""
    if not new:
        return None
    from rapidfuzz import fuzz

    same = [other for other in new if body and new[other] == body]
    best = max(same or new, key=lambda other: fuzz.ratio(name, other))
    return best if same or fuzz.ratio(name, best) >= _ALIKE else None
