"""The claim that a make target, an npm script or the like exists. It is gone if it did when the line was written."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import NamedTuple

from ..fs.read import read_if_possible
from ..note.language.absence_phrases import is_said_to_be_gone
from ..note.model import Checkpoint, ItemKind
from ..text import resources
from ..text.source import Span
from ..workspace.task_files import tasks_in
from .model import CheckContext, Claim, ClaimKind, Outcome, Verdict
from .patterns import in_lines

MOST_COMMANDS = 100

_MOST_FILES = 20
_ALIKE = 70
_NAME = r"([A-Za-z_](?:[\w:./-]*\w)?)(?![\w=*<{$]|[:/-][\w*<{$])"


class CitedCommand(NamedTuple):
    runner: str
    """Its key in schemas/claims.json."""
    name: str
    line: str


class CommandEvidence(NamedTuple):
    path: str
    """The file that defined it."""
    renamed_to: str | None


def _extract(checkpoint: Checkpoint) -> Iterator[Claim[CitedCommand]]:
    """In prose, "make sure" and "just test" are no commands."""
    for line, text, (span, runner, is_plain) in in_lines(checkpoint, _calls_in, MOST_COMMANDS):
        if is_plain or _is_code(checkpoint, line):
            yield Claim(COMMAND, span.shifted(line.start), CitedCommand(runner, text[span.start : span.end], text))


def _judge(
    context: CheckContext, claims: Sequence[Claim[CitedCommand]]
) -> Iterator[Verdict[CitedCommand, CommandEvidence | None]]:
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


COMMAND: ClaimKind[CitedCommand, CommandEvidence | None] = ClaimKind(_extract, _judge)


def _runners() -> dict[str, dict[str, str]]:
    runners: dict[str, dict[str, str]] = resources.load("claims")["runners"]
    return runners


@cache
def _runner_words() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(runner['program'] for runner in _runners().values())}) ")


@lru_cache(maxsize=2048)
def _calls_in(line: str) -> tuple[tuple[Span, str, bool], ...]:
    """Each task's span and runner, and whether it is plainly a command even outside a code block."""
    if not _runner_words().search(line):
        return ()
    calls = []
    for key, runner in _runners().items():
        call = rf"(?<![\w./-])(?:{runner['program']}) +(?:{runner['before']}){_NAME}"
        for match in re.finditer(call, line):
            is_plain = line.count("`", 0, match.start()) % 2 == 1 or " run " in match[0]
            calls.append((Span(*match.span(1)), key, is_plain or re.search("[-:_]", match[1]) is not None))
    return tuple(calls)


def _is_code(checkpoint: Checkpoint, line: Span) -> bool:
    items = (item for section in checkpoint.sections for item in section.items)
    return any(item.kind is ItemKind.CODE and line.covers(item.span.start) for item in items)


def _lost_tasks(context: CheckContext, runner: str, commit: str) -> dict[str, CommandEvidence]:
    """A task that any of the runner's files still has may have moved there."""
    workspace = context.workspace
    names, syntax = _runners()[runner]["files"].split(), _runners()[runner]["syntax"]
    changed = [path for path in context.past.paths_changed_since(commit) if _is_called(path, names)][:_MOST_FILES]
    lost: dict[str, CommandEvidence] = {}
    for path in changed:
        then = tasks_in(context.past.content_at(commit, path), syntax)
        now = tasks_in(read_if_possible(workspace.root, path) or b"", syntax)
        if then and now is not None:
            new = {name: body for name, body in now.items() if name not in then and re.fullmatch(_NAME, name)}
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
    """The new task that does the same, or else has nearly the same name."""
    if not new:
        return None
    from rapidfuzz import fuzz

    same = [other for other in new if body and new[other] == body]
    best = max(same or new, key=lambda other: fuzz.ratio(name, other))
    return best if same or fuzz.ratio(name, best) >= _ALIKE else None
