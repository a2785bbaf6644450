"""What a failed command's output says: the failing tests by name, and their errors."""

from collections.abc import Iterator
from itertools import islice

from ..text.display import printable, within_bytes
from ..text.lazy_regex import lazy_pattern
from ..text.redaction import redact
from .failure_lines import Failure, FailureLines, is_noise
from .run_summaries import FAILED_TASK, plain_output

MAX_BYTES = 900

_LINE_BYTES = 220
_COUNT_BYTES = 24
_FIRST_ERRORS_BYTES = 400
"""What the errors of the first failures may take before the other failures are named."""
_LONGEST_LINE = 2000
_LAST_LINES = 6
_MOST_LINES = 200
"""Of those that are tried for their fit."""

_TAIL = 2000
_LAST_ERROR = lazy_pattern(
    rf"\s?(?:{FAILED_TASK})|npm (?:ERR!|error) |error: (?:could not compile|aborting due to)|collect2: error|"
    r"\d+ errors? generated\.$|compilation terminated\.$|note: run with `RUST_BACKTRACE|"
    r"For more information about (?:this|an) error, try `rustc|"
    r"[^\s:]+(?::\d+:\d+: (?:fatal )?error: |\(\d+,\d+\): error [A-Z]+\d)|"
    r"(?:\S*sh|\(eval\)):(?: line \d+:| ?\d+:)? (?:\S+: (?:command )?not found$|command not found: )"
)
_LAST_OF_TRACE = (
    (lazy_pattern(r"[\w.]+(?:Error|Exception|Exists?|NotFound|Expired)(?:: |$)"), '\n  File "'),
    (lazy_pattern(r"Node\.js v\d+\.\d+\.\d+$"), "\n    at "),
    (lazy_pattern(r"exit status \d+$|\t\S+\.go:\d+"), "\ngoroutine "),
    (lazy_pattern(r"\tat \S+\(|\t\.\.\. \d+ more$"), "\nException in thread "),
    (lazy_pattern(r"[^\s:]+\.go:\d+:\d+: "), "\n# "),
    (lazy_pattern(r" +\| +[~^]"), ": error: "),
)
"""The last line of a stack trace or a compiler's message, and what must stand above it."""


def failure_report(output: str) -> str:
    """Return the lines of the output that name what failed and why, redacted."""
    text = plain_output(output)
    lines = (redact(text) if "PRIVATE KEY" in text else text).split("\n")  # a key is only known by its first line
    found = FailureLines(lines)
    failures = found.failures
    wanted = _fitting({at: _shown(lines[at]) for at in islice(_by_worth(found, lines), _MOST_LINES)})
    chosen = _fitting(_redacted(lines, list(wanted)))
    quoted = set(chosen.values())
    left_out = {_shown(lines[at]) for each in failures for at in each.names if at not in chosen} - quoted
    left_out -= {wanted[at] for at in chosen}
    count = [f"[and {len(left_out)} more]"] if left_out else []
    return "\n".join([*(chosen[at] for at in sorted(chosen)), *count])


def shows_error(output: str) -> bool:
    """Whether a command's output ends in an error, for when a pipe has hidden its exit code."""
    tail = output[-_TAIL:].rstrip()
    if "\x1b" in tail or "\r" in tail or "] ERROR" in tail:
        tail = plain_output(tail).rstrip()
    above, _, last = f"\n{tail}".rpartition("\n")
    while last.startswith("Shell cwd was reset") or ": Leaving directory " in last:
        above, _, last = above.rstrip().rpartition("\n")
    return bool(_LAST_ERROR.match(last)) or any(mark in above and end.match(last) for end, mark in _LAST_OF_TRACE)


def _by_worth(found: FailureLines, lines: list[str]) -> Iterator[int]:
    """Yield the numbers of the lines to quote, the most useful first. Some come twice."""
    failures, loose = found.failures, found.loose
    errors = [_errors(failure, lines) for failure in failures[:_MOST_LINES]]
    yield from found.summaries[-1:]
    room = _FIRST_ERRORS_BYTES
    for failure, own in zip(failures[:3], errors, strict=False):
        yield failure.names[0]
        for at in [*own[:3], *_place(failure, lines)]:
            if (room := room - len(_shown(lines[at]))) > 0:
                yield at
    if not any(failure.errors for failure in failures):
        yield from [*reversed(loose.errors[-3:]), *loose.errors[:1], *(_place(loose, lines) if loose.errors else [])]
    yield from found.task_errors[:1]
    for failure in failures:
        yield from (at for at in failure.places[:1] if at < failure.names[0] and not failure.errors)
        yield from failure.names
    for depth in range(6):
        yield from (at for own in errors for at in own[depth : depth + 1])
    yield from (at for failure in failures for at in _place(failure, lines))
    yield from found.task_errors[-1:]
    if not failures:
        last = (at for at in reversed(range(len(lines))) if not is_noise(lines[at].strip()))
        yield from islice(last, 2 if loose.errors else _LAST_LINES)


def _errors(failure: Failure, lines: list[str]) -> list[int]:
    """Return the lines with its error, but for one that the line with its name repeats, as pytest's does."""
    name = _shown(lines[failure.names[0]])
    return [at for at in failure.errors if not name.endswith(f" - {lines[at].removeprefix('E').strip()}")]


def _place(failure: Failure, lines: list[str]) -> list[int]:
    """Return the line that says where it failed. A Python traceback has that last, and others first."""
    frames = [at for at in failure.places if lines[at].lstrip().startswith('File "')]
    own = [at for at in frames if "site-packages" not in lines[at] and "/lib/python" not in lines[at]]
    return (own or frames)[-1:] or failure.places[:1]


def _fitting(lines: dict[int, str]) -> dict[int, str]:
    """Return the first lines that fit, without repeats."""
    chosen, room = dict[int, str](), MAX_BYTES - _COUNT_BYTES
    for at, line in lines.items():
        if (size := len(line.encode()) + 1) <= room and line and line not in chosen.values():
            chosen[at], room = line, room - size
    return chosen


def _redacted(lines: list[str], places: list[int]) -> dict[int, str]:
    """Return these lines fit to be shown. Each is redacted uncut, and below its label if the line above may be one."""
    labels = [at - 1 for at in places if at and lines[at - 1].rstrip().endswith((":", "=", "|", ">", "\\"))]
    read = sorted({*places, *labels})
    texts = redact("".join(f"{_whole_words(lines[at])}\n" for at in read)).split("\n")[:-1]
    hidden = dict(zip(read, texts, strict=True))
    return {at: _shown(hidden[at]) for at in places}


def _whole_words(line: str) -> str:
    """Return the start of a very long line. It ends between words if it can, since half a secret has no shape."""
    start = line[:_LONGEST_LINE]
    return line if line == start else f"{start.rpartition(' ')[0].rstrip() or start} …"


def _shown(line: str) -> str:
    return within_bytes(printable(line[:_LONGEST_LINE].strip().strip("=─⎯ ")[: _LINE_BYTES + 1]), _LINE_BYTES)
