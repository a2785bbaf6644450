"""What the end of a run's output says about the whole run: the runners' summaries and error lines."""

from ..text.lazy_regex import lazy_pattern

FAILED_TASK = (
    r"(?:g|mingw32-)?make(?:\.exe)?(?:\[\d+\])?: \*\*\* (?!Waiting)|npm (?:ERR!|error) (?!A complete log)|"
    r"error: (?:[Rr]ecipe `|script \")|task: Failed to run task|(?:mise )?ERROR +(?:task failed|run failed)|"
    r"ELIFECYCLE\b|ERR_PNPM_|error Command failed|lerna ERR!|NX .{0,80} failed|ninja: build stopped|"
    r"Failed: +[\w@/.-]+#|Error: Sequence aborted"
)
"""How the error lines of make and other task runners start."""

_TAIL = 8000
_ESCAPES = lazy_pattern(r"\x1b(?:\[[\d;?]{0,40}[A-Za-z]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|\(B)")
_PREFIX = lazy_pattern(
    r"\n(?:[\w@/.-]{1,80}+(?::[a-z][\w:-]{0,40}:|(?<=[-_]\d) {1,40}\|| (?:test|build|lint|typecheck)[\w:-]{0,30}:)"
    r"|\[(?!error)[a-z/][\w:@/.-]{0,60}\]|#\d{1,3} \d{1,5}\.\d{1,3})(?: |(?=\n))"
)
"""What turbo, docker compose, pnpm, mise and docker build put before each line."""
_PROJECT_PREFIX = lazy_pattern(r"\n(?!error|warning|make|panic)[a-z@][\w@/-]{0,80}:(?: |(?=\n))")
"""That of nx and lerna. Other lines start so too, so it only counts in their output."""

_FAILURE_WORDS = ("fail", "err", "not ok", "***", ".go:", "aborted")
"""Each report has one of these. Without one, a hook need not compile the pattern."""
_FAILED_TASK = lazy_pattern(rf"(?m)^[^\S\n]{{0,4}}(?:{FAILED_TASK})")
_FAILURE = lazy_pattern(
    r"(?m)\b[1-9]\d{0,9} (?:(?:tests? )?failed\b(?! (?!in |out |and )[a-z])|failing\b(?! [a-z])|failures?\b|fail$|"
    r"errors?(?:[,.]| in \d| occurred| generated|\)|$))|\b(?:Failed|Failures|Errors): +[1-9]|test result: FAILED|"
    r"BUILD FAIL|\berror (?:TS|CS)\d|:\d{1,9}: (?:fatal )?error: |"
    rf"^(?:[^\w\n]{{0,4}}(?:FAIL\b|FAILED\b|FAILURES!|ERRORS!|not ok\b(?!.*# TODO)|fail [1-9]|{FAILED_TASK})|"
    r"error: could not compile|error\[E\d|ERROR:? (?:\S+\.py|[a-z])|ERROR: |[^\s:]{1,200}\.go:\d+:\d+: )"
)
_FINAL_PASS = lazy_pattern(
    r"(?m)^[= ]*[1-9]\d* passed(?:, \d+ \w+)* in \d|^ *Tests:? +(?:\d+ \w+, )*[1-9]\d* passed|"
    r"\b\d{1,9} (?:examples?|tests?|assertions?), 0 failures\b|^OK(?: \(|$)|BUILD SUCCESS|^[^\w\n]{1,4}fail 0|"
    r"^ 0 fail$|^Success: no issues|^100% tests passed|\btests? run: [1-9]\d* passed"
)
"""A line that a runner prints once, at its end, and that counts the failures too."""
_PYTEST_SUMMARY = lazy_pattern(r"(?m)^[= ]*(\d+ \w+(?:, \d+ \w+)*) in \d|^(FAIL Required|ERROR: )")
_FINAL_PASS_OF_MANY = lazy_pattern(r"Tasks: +(\d+) successful, \1 total|Successfully ran target|lerna success")
_PASS = lazy_pattern(
    r"(?m)\b[1-9]\d{0,9} (?:passed|passing)\b|\b0 failures\b|^ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\))|^PASS$|"
    r"^1\.\.[1-9]|test result: ok|^Passed!|^Done in \d|^All checks passed|^Build succeeded"
)
"""A line that only speaks for the whole run if the run's end is seen as well."""
_TRUNCATION = lazy_pattern(
    r"(?i)(?:lines|characters|chars|tokens|bytes|output|content) (?:was |were )?(?:truncated|omitted)|[\[<(]truncated|"
    r"truncated output|output too large|\[…\]|command timed out"
)
_NO_START = lazy_pattern(
    r"(?:command|:) not found|not recognized|No such file|^(?:error:|mise ERROR)|Killed|Terminated"
)


def plain_output(output: str) -> str:
    """Return output as a terminal shows it in the end, without colours or a task runner's prefixes."""
    text = _ESCAPES.sub("", output) if "\x1b" in output else output
    if "\r" in text:
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    text = _PREFIX.sub("\n", f"\n{text}\n")
    return (_PROJECT_PREFIX.sub("\n", text) if " NX " in text or "\nlerna " in text else text)[1:-1]


class Ending:
    """The last part of a run's output."""

    def __init__(self, output: str) -> None:
        self._text = plain_output(output[-_TAIL:]).rstrip()

    def shows_failure(self) -> bool:
        return _has_failure(self._text)

    def shows_failed_task(self) -> bool:
        return _FAILED_TASK.search(self._text) is not None

    def ends_with_failure(self) -> bool:
        """Whether the last line reports a failure, as when a script swallows the exit code."""
        return _has_failure(self._text.rpartition("\n")[2])

    def shows_pass(self) -> bool:
        return any(pattern.search(self._text) for pattern in (_PASS, _FINAL_PASS, _FINAL_PASS_OF_MANY))

    def shows_only_pytest_passes(self) -> bool:
        """Whether pytest's summaries all tell of a pass. Any error beside them is then another program's."""
        found = [counts or error for counts, error in _PYTEST_SUMMARY.findall(self._text)]
        return bool(found) and all("passed" in each and "failed" not in each and "error" not in each for each in found)

    def count_final_passes(self, *, of_many: bool) -> int:
        """Count the final summaries of passed runs. Of a run over many packages, one package's is not final."""
        return len((_FINAL_PASS_OF_MANY if of_many else _FINAL_PASS).findall(self._text))

    def is_truncated(self) -> bool:
        """Whether a host says that it has left out a part."""
        return _TRUNCATION.search(self._text) is not None

    def shows_no_start(self) -> bool:
        """Whether the last lines suggest that the runner never started, or was stopped."""
        return any(_NO_START.search(line) for line in self._text.rsplit("\n", 2)[-2:])


def _has_failure(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in _FAILURE_WORDS) and _FAILURE.search(text) is not None
