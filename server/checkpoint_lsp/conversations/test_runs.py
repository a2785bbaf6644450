"""Tests, builds and tasks: which a line runs, how they ended, and which failure a later pass settles."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from .check_runs import CheckRun, names_tests, runs_of
from .entries import Entry, EntryKind, EntryState
from .remote_commands import remote_command
from .shell import Call, calls_in, git_subcommand, in_place_of, only_reads, word_set
from .shell_syntax import DEEPEST, SUBSTITUTED

_CODES_WITHOUT_OUTCOME = (126, 127, 130, 137, 143)
"""The exit codes of a command that was not found, or was stopped."""
_KEEP_THE_END = word_set("tail tee cat out-string tee-object")
_REPORT_FAILURE = word_set("make just task mise pnpm turbo")
"""These end with an error line of their own whenever a task fails."""
_RUN_MANY = word_set("turbo nx lerna -r --recursive --workspaces")
_COMMITTING = word_set("commit merge cherry-pick revert am")
_NO_COMMIT = word_set(
    "--dry-run --abort --quit --no-commit --squash --ff-only --help -h --short --porcelain --show-current-patch"
)

_Step = tuple[Call, list[CheckRun]]
"""A program of a line, with what it runs."""


def checks_in(command: str) -> tuple[CheckRun, ...]:
    """Return the test runs and builds of a shell line."""
    return tuple(run for run in _runs_in(command) if run.is_check)


def only_checks(command: str) -> bool:
    """Whether a line only runs checks and reads, so that what it leaves behind is no edit."""
    return all(all(run.is_check for run in runs) if runs else only_reads(call) for call, runs in _steps_in(command))


def is_run(command: str) -> bool:
    """Whether a line ran tests, a build or a task such as `make lint`.

    A task counts whatever its output is, since only its pass can settle its failure.
    """
    return bool(_runs_in(command))


def makes_commit(command: str) -> bool:
    """Whether a line runs a git command that makes commits."""
    calls = calls_in(command) if "git" in command else ()
    return any(_commits(git_subcommand(each)) for call in calls for each in (call, *remote_command(call).calls))


def is_test(command: str) -> bool:
    """Whether a line runs tests, and not only a build."""
    return any(run.is_test for run in _runs_in(command))


def outcome(command: str, code: int | None, output: str) -> EntryState:
    """Return how a run ended: by the exit code where that is the run's own, and else by the runner's summary."""
    steps, main = _steps_in(command), _main_runs(command)
    places = [at for at, (_, runs) in enumerate(steps) if any(run in main for run in runs)]
    if code is not None and (code < 0 or code in _CODES_WITHOUT_OUTCOME):
        return EntryState.UNKNOWN
    if code and len(steps) - 1 in places:  # or a step before it has failed, and the whole line is what is reported
        return EntryState.FAILED
    from .run_summaries import Ending  # which the hook before a tool does without

    ending, calls = Ending(output), [call for call, _ in steps]
    if code == 0 and _would_fail_with(calls, places):
        has_other_task = len(_runs_in(command)) > len(main)
        is_swallowed = ending.ends_with_failure() or (has_other_task and ending.shows_failed_task())
        return EntryState.FAILED if is_swallowed else EntryState.PASSED
    is_only_pytest = [run.runner for run in _runs_in(command)] == [("pytest",)]
    if ending.shows_failure() and not (is_only_pytest and ending.shows_only_pytest_passes()):
        return EntryState.FAILED
    if code:
        return EntryState.UNKNOWN
    if ending.is_truncated() or any(_may_lose_its_end(calls[at:]) for at in places):
        of_many = any(not _RUN_MANY.isdisjoint(run.runner) for run in main)
        has_passed = ending.count_final_passes(of_many=of_many) >= max(1, sum(run.is_test for run in main))
    else:
        would_say = code == 0 and "/dev/null" not in command and all(_would_report_failure(steps[at]) for at in places)
        has_passed = ending.shows_pass() or (would_say and bool(places) and not ending.shows_no_start())
    return EntryState.PASSED if has_passed else EntryState.UNKNOWN


def still_failing(entries: Iterable[Entry], *, root: str = "") -> list[Entry]:
    """Return the failed runs that no later ones have settled or repeated. All are oldest first, and start in `root`."""
    failing: dict[tuple[CheckRun, ...], tuple[Entry, Sequence[CheckRun]]] = {}
    for entry in entries:
        if entry.kind is EntryKind.RUN and entry.state is EntryState.PASSED:
            left = {runs: (failed, _not_run_by(entry.text, rest, root)) for runs, (failed, rest) in failing.items()}
            failing = {runs: (failed, rest) for runs, (failed, rest) in left.items() if rest or not runs}
        elif entry.kind is EntryKind.RUN and entry.state is EntryState.FAILED:
            runs = _from_root(_main_runs(entry.text), root)
            failing.pop(runs, None)
            failing[runs] = entry, runs
    return [failed for failed, _ in failing.values()]


@lru_cache(maxsize=8)
def _steps_in(command: str) -> tuple[_Step, ...]:
    return tuple(_steps(calls_in(command), "", 0))


@lru_cache(maxsize=512)
def _runs_in(command: str) -> tuple[CheckRun, ...]:
    return tuple(run for _, runs in _steps_in(command) for run in runs)


def _main_runs(command: str) -> tuple[CheckRun, ...]:
    """Return a line's checks, or else its tasks. Beside a check, a task such as `make clean` only prepares."""
    return checks_in(command) or _runs_in(command)


def _steps(calls: Sequence[Call], target: str, depth: int) -> Iterator[_Step]:
    """Yield the programs with their runs. One that runs checks elsewhere gives way to the programs there."""
    folder = ""
    for at, call in enumerate(calls):
        if call.words[0] in ("cd", "pushd", "set-location"):
            is_root = call.words[-1] == SUBSTITUTED and "--show-toplevel" in calls[at - 1].words
            folder = "" if is_root else _joined(folder, call.words[-1] if call.words[1:] else "~")
        remote = remote_command(call)
        if remote.calls and depth < DEEPEST:
            inner = in_place_of(call._replace(then="&") if remote.is_detached else call, remote.calls)
            steps = list(_steps(inner, f"{target} {remote.target}".lstrip(), depth + 1))
            yield from steps if any(runs for _, runs in steps) else [(call, [])]
        else:
            is_service = names_tests(remote.target) and "run" in call.words and not remote.is_detached
            runs = [CheckRun(("run", remote.target), (), True)] if is_service else runs_of(call)
            yield call, [run._replace(folder=folder, target=target) for run in runs]


def _commits(words: tuple[str, ...]) -> bool:
    """Whether a subcommand of git, with its arguments, makes a commit."""
    flags = {word for before, word in pairwise(words) if before not in ("-m", "-am", "--message")}
    if not words or not flags.isdisjoint(_NO_COMMIT) or (words[0] in ("cherry-pick", "revert") and "-n" in flags):
        return False
    return words[0] in _COMMITTING or (words[0] == "rebase" and "--continue" in flags)


def _would_fail_with(calls: list[Call], places: list[int]) -> bool:
    """Whether the line fails if a call at these places does. Not so if a pipe, `;`, `||` or `&` follows one."""
    first = min(places, default=0)
    has_pipefail = any(call.words[0] == "set" and "pipefail" in call.words and "+o" not in call.words for call in calls)
    deciding = [call for at, call in enumerate(calls[first:-1], first) if call.then != SUBSTITUTED or at in places]
    passing_on = ("&&", "|", "|&") if has_pipefail else ("&&",)
    return all(call.then in passing_on for call in deciding) and all(call.then != "&" for call in calls[-1:])


def _may_lose_its_end(calls: list[Call]) -> bool:
    """Whether the last lines of the first call's output may be missing, as after `| head` or `| grep`."""
    if calls[0].outputs:
        return any(call.words[0] in ("head", "grep", "rg", "sed") for call in calls)
    for call, following in pairwise(calls):
        if call.then not in ("|", "|&"):
            return call.then == "&"
        if following.words[0] not in _KEEP_THE_END and "-last" not in map(str.lower, following.words):
            return True
    return calls[-1].then == "&"


def _would_report_failure(step: _Step) -> bool:
    """Whether a failure of the step would show in the output, by its runner's own error line."""
    call, runs = step
    is_hidden = call.outputs or call.then == SUBSTITUTED or "timeout" in call.wrappers
    is_silenced = runs[0].runner[0] != "make" and not {"-s", "--silent", "-q", "--quiet"}.isdisjoint(call.words)
    return runs[0].runner[0] in _REPORT_FAILURE and not (is_hidden or is_silenced)


def _not_run_by(passed: str, runs: Sequence[CheckRun], root: str) -> list[CheckRun]:
    wide = _from_root(_runs_in(passed), root)
    return [run for run in runs if not any(_includes(each, run) for each in wide)]


@lru_cache(maxsize=512)
def _from_root(runs: tuple[CheckRun, ...], root: str) -> tuple[CheckRun, ...]:
    """Return the runs with one spelling for each folder, and with paths that start from the folder."""
    found = []
    for run in runs:
        folder = _joined("" if run.target else _joined("", root), run.folder)
        selection = tuple(word.removeprefix(f"{folder}/").removeprefix("./") for word in run.selection)
        found.append(run._replace(folder=folder, selection=selection))
    return tuple(found)


def _joined(folder: str, path: str) -> str:
    r"""Return the folder after a `cd`. Windows' `C:\a` is spelt `/c/a`, as Git Bash does."""
    path = os.path.expanduser("~") + path[1:] if path == "~" or path.startswith("~/") else path
    path = path.replace("\\", "/").replace("${PWD}", ".").replace("$PWD", ".")
    if path[1:2] == ":":
        path = f"/{path[0].lower()}/{path[2:]}"
    return posixpath.normpath(posixpath.join(folder, path))


def _includes(wide: CheckRun, narrow: CheckRun) -> bool:
    if (wide.runner, wide.folder, wide.target) != (narrow.runner, narrow.folder, narrow.target):
        return False
    if wide.selection in ((), narrow.selection):
        return True
    paths = [word for word in narrow.selection if "/" in word or "::" in word]
    places = tuple(word.rstrip("/") + separator for word in wide.selection for separator in ("/", "::"))
    is_unfiltered = not any(word.startswith("-") for word in wide.selection)
    return is_unfiltered and bool(paths) and all(f"{path}/".startswith(places) for path in paths)
