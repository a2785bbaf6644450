"""Finding the make targets, npm scripts and the like that a note names."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from ...note.model import Checkpoint, ItemKind
from ...text import resources
from ...text.source import Span
from .model import CitedCommand, Claim
from .patterns import in_lines

MOST_COMMANDS = 100
TASK_NAME = r"([A-Za-z_](?:[\w:./-]*\w)?)(?![\w=*<{$]|[:/-][\w*<{$])"


def command_claims(checkpoint: Checkpoint) -> Iterator[Claim[CitedCommand]]:
    """Yield each task that a line runs. In prose, "make sure" and "just test" are no commands."""
    for line, text, (span, runner, is_plain) in in_lines(checkpoint, _calls_in, MOST_COMMANDS):
        if is_plain or _is_code(checkpoint, line):
            yield Claim(span.shifted(line.start), CitedCommand(runner, text[span.start : span.end], text))


def task_runners() -> dict[str, dict[str, str]]:
    """Return the programs that run tasks, by their keys in schemas/claims.json."""
    runners: dict[str, dict[str, str]] = resources.load("claims")["runners"]
    return runners


@cache
def _runner_words() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(runner['program'] for runner in task_runners().values())}) ")


@lru_cache(maxsize=2048)
def _calls_in(line: str) -> tuple[tuple[Span, str, bool], ...]:
    """Return each task's span and runner, and whether it is plainly a command even outside a code block."""
    if not _runner_words().search(line):
        return ()
    calls = []
    for key, runner in task_runners().items():
        call = rf"(?<![\w./-])(?:{runner['program']}) +(?:{runner['before']}){TASK_NAME}"
        for match in re.finditer(call, line):
            is_plain = line.count("`", 0, match.start()) % 2 == 1 or " run " in match[0]
            calls.append((Span(*match.span(1)), key, is_plain or re.search("[-:_]", match[1]) is not None))
    return tuple(calls)


def _is_code(checkpoint: Checkpoint, line: Span) -> bool:
    items = (item for section in checkpoint.sections for item in section.items)
    return any(item.kind is ItemKind.CODE and line.covers(item.span.start) for item in items)
