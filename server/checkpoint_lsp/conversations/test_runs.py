"""Tests and builds: which a command runs, how they ended, and which failure a later pass settles."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .entries import Entry, EntryKind, EntryState
from .shell import INTERPRETERS, Call, calls_in, git_subcommand, only_reads, word_set
from .shell_syntax import SUBSTITUTED

_TEST_PROGRAMS = word_set("pytest py.test unittest jest vitest mocha rspec phpunit pest ctest tox nox bats")
_BUILD_PROGRAMS = word_set("tsc mypy pyright ninja msbuild xcodebuild")
_TOOLS = word_set(
    "go cargo mix dotnet swift flutter dart deno bun rails rake mvn mvnw gradle gradlew sbt make just task npm pnpm "
    "yarn bazel zig playwright cypress docker cmake vite next node php composer python manage.py"
)
"""These take the name of a task as an argument."""
_TEST_TASKS = ("test", "tests", "check", "nextest", "verify", "e2e", "spec", "jest", "vitest", "mocha")
_BUILD_TASKS = ("build", "compile", "typecheck", "tsc", "assemble", "package")
_OTHER_TASKS = word_set("add remove install i uninstall get new init view info why help run exec rm logs stop kill")
_NOT_A_RUN = word_set("--version --help -h --collect-only --co --list --listTests --dry-run")
_PRESENTATION = ("-q", "-v", "-x", "-s", "--tb", "--quiet", "--verbose", "--silent", "--color", "--no-header", "-ra")
_CODES_WITHOUT_OUTCOME = (126, 127, 130, 137, 143)
"""The exit codes of a command that was not found, or was stopped."""

_TAIL = 8000
_FAILURE_WORDS = ("fail", "err", "not ok", "***")
"""Each report has one of these. Without one, a hook need not compile the pattern."""
_FAILURE = (
    r"(?m)\b[1-9]\d* (?:failed|failing|failures?\b|errors? in \d)|^\W{0,4}(?:FAIL|FAILED|FAILURES!|not ok)\b|"
    r"test result: FAILED|BUILD FAIL|^g?make\S*: \*\*\*|^npm (?:ERR!|error)|\bFailed: +[1-9]|^\W+fail [1-9]|"
    r"^Found [1-9]\d* errors?|\berror TS\d|^error: could not compile|^ERROR: "
)
_SUCCESS = (
    r"(?m)\b[1-9]\d* (?:passed|passing)\b|\b0 failures\b|^(?:OK|PASS|ok)\b|test result: ok|BUILD SUCCESS|"
    r"^Passed!|^\W+fail 0|^Success: |% tests passed"
)


class CheckRun(NamedTuple):
    """One test run or build, without what only changes how it is shown."""

    runner: tuple[str, ...]
    """The folder that the command changes to, the program and its task."""
    selection: tuple[str, ...]
    is_test: bool


@lru_cache(maxsize=512)
def checks_in(command: str) -> tuple[CheckRun, ...]:
    """Return the test runs and builds of a shell line."""
    checks, folder = [], ""
    for call in calls_in(command):
        if call.words[0] == "cd":
            folder = "".join(call.words[1:])
        elif check := _check(call, folder):
            checks.append(check)
    return tuple(checks)


def only_checks(command: str) -> bool:
    """Whether a line only runs checks and reads, so that what it leaves behind is no edit."""
    return all(is_check(call) or only_reads(call) for call in calls_in(command))


def is_check(call: Call) -> bool:
    """Whether a call runs tests or a build."""
    return _check(call) is not None


def is_run(command: str, output: str) -> bool:
    """Whether a line ran tests or a build."""
    return bool(checks_in(command))


def makes_commit(command: str) -> bool:
    """Whether a line runs a git command that makes commits."""
    return any(git_subcommand(call)[:1] == ("commit",) for call in calls_in(command))


def is_test(command: str) -> bool:
    """Whether a line runs tests, and not only a build."""
    return any(check.is_test for check in checks_in(command))


def outcome(command: str, code: int | None, output: str) -> EntryState:
    """Return how a run ended: by the exit code where that is the run's own, and else by the runner's summary."""
    calls, tail = calls_in(command), re.sub(r"\x1b\[[\d;]*m", "", output[-_TAIL:])
    if code is not None and (code < 0 or code in _CODES_WITHOUT_OUTCOME):
        return EntryState.UNKNOWN
    if code and _check(calls[-1]):  # or a step before it has failed, and the whole line is what is reported
        return EntryState.FAILED
    may_report_one = any(word in tail.lower() for word in _FAILURE_WORDS)
    failures = [each.end() for each in re.finditer(_FAILURE, tail)] if may_report_one else []
    if code == 0 and _would_fail_with_its_checks(calls):
        return EntryState.FAILED if failures and _ends_with_report(tail, failures[-1]) else EntryState.PASSED
    if failures:
        return EntryState.FAILED
    return EntryState.PASSED if not code and re.search(_SUCCESS, tail) else EntryState.UNKNOWN


def settles(passed: str, failed: str) -> bool:
    """Whether the command that passed ran all that the failed one did."""
    wide, narrow = checks_in(passed), checks_in(failed)
    return bool(narrow) and all(any(_includes(one, other) for one in wide) for other in narrow)


def still_failing(entries: Iterable[Entry]) -> list[Entry]:
    """Return the failed runs that no later one has settled or repeated. The entries and the result are oldest first."""
    failing: list[Entry] = []
    for run in entries:
        if run.kind is EntryKind.RUN and run.state is EntryState.PASSED:
            failing = [each for each in failing if not settles(run.text, each.text)]
        elif run.kind is EntryKind.RUN and run.state is EntryState.FAILED:
            failing = [*(each for each in failing if checks_in(each.text) != checks_in(run.text)), run]
    return failing


def _ends_with_report(output: str, end: int) -> bool:
    """Whether nothing that matters follows a failure's report, as when a script swallows the exit code."""
    later_lines = output[end:].partition("\n")[2]
    return len(output[end:].strip().splitlines()) <= 1 and not re.search(_SUCCESS, later_lines)


def _check(call: Call, folder: str = "") -> CheckRun | None:
    program, *arguments = call.words
    if not _NOT_A_RUN.isdisjoint(arguments):
        return None
    selection = [word for word in arguments if not word.startswith(_PRESENTATION) and word not in ("--", "./...", ".")]
    if program in _TEST_PROGRAMS or program in _BUILD_PROGRAMS:
        return CheckRun((folder, program), tuple(selection), program in _TEST_PROGRAMS)
    if program not in _TOOLS:
        return None
    if program in ("npm", "pnpm", "yarn", "bun", "composer"):
        selection = [word for word in selection if word != "run"]
    for at, word in enumerate(selection[:5]):
        if word in _OTHER_TASKS or word == "-c":
            return None
        parts = set(word.replace("_", "-").replace(":", "-").split("-"))
        if program in INTERPRETERS and word.startswith("-") and any("." in each for each in selection[:at]):
            return None  # a script's own flags follow, as in `train.py --split test`
        if "." not in word and " " not in word and not parts.isdisjoint(_TEST_TASKS + _BUILD_TASKS):
            runner = (folder, program, *selection[: at + 1])
            return CheckRun(runner, tuple(selection[at + 1 :]), not parts.isdisjoint(_TEST_TASKS))
    return CheckRun((folder, program), (), False) if program == "make" and not selection else None


def _would_fail_with_its_checks(calls: tuple[Call, ...]) -> bool:
    """Whether the line fails if one of its checks does. Not so if a pipe, `;`, `||` or `&` follows one of them."""
    first = next((at for at, call in enumerate(calls) if _check(call)), 0)
    deciding = [call for call in calls[first:-1] if call.then != SUBSTITUTED or _check(call)]
    return all(call.then == "&&" for call in deciding) and all(call.then != "&" for call in calls[-1:])


def _includes(wide: CheckRun, narrow: CheckRun) -> bool:
    if wide.runner != narrow.runner:
        return False
    if wide.selection in ((), narrow.selection):
        return True
    paths = [word for word in narrow.selection if "/" in word or "::" in word]
    places = tuple(word.rstrip("/") + separator for word in wide.selection for separator in ("/", "::"))
    is_unfiltered = not any(word.startswith("-") for word in wide.selection)
    return is_unfiltered and bool(paths) and all(f"{path}/".startswith(places) for path in paths)
