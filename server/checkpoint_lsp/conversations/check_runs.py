"""Which tests, builds and other tasks one program runs. Hooks load this on most tool calls."""

from collections.abc import Sequence
from typing import NamedTuple

from .shell import INTERPRETERS, Call, calls_of, word_set

_TEST_PROGRAMS = word_set("pytest py.test unittest jest vitest mocha rspec phpunit pest ctest tox nox bats")
_BUILD_PROGRAMS = word_set("tsc mypy pyright ninja msbuild xcodebuild")
_PACKAGE_MANAGERS = word_set("npm pnpm yarn bun composer")
_TASK_RUNNERS = word_set("just task mise poe nx lerna moon")
_TOOLS = word_set(
    "go cargo mix dotnet swift flutter dart deno rails rake mvn mvnw gradle gradlew sbt bazel zig playwright cypress "
    "docker cmake vite next node php python manage.py hatch invoke mage rush ng sail lando meson stack cabal lein"
).union(_PACKAGE_MANAGERS, _TASK_RUNNERS)
"""These take the name of a task as an argument."""
_WITH_TARGETS = {"make": "make", "gmake": "make", "mingw32-make": "make", "turbo": "turbo"}
"""These take any number of tasks."""
_TEST_TASKS = word_set("test tests check nextest verify e2e spec jest vitest mocha pytest")
_CHECK_TASKS = _TEST_TASKS | word_set("build compile typecheck tsc assemble package")
_OTHER_TASKS = word_set("add remove install i uninstall get new init view info why help run exec rm logs stop kill")
_OWN_COMMANDS = word_set(
    "audit bin cache config create dlx env g generate graph link list login ls outdated pack patch prune publish "
    "rebuild reset root set show store tasks unlink up update upgrade use version where which workspaces"
)
"""What package managers and the like do themselves."""
_SERVERS = word_set("dev start serve server watch preview storybook")
_NOT_A_RUN = word_set("--version --help -h --collect-only --co --list --listTests --dry-run")
_PRESENTATION = ("-q", "-v", "-x", "-s", "--tb", "--quiet", "--verbose", "--silent", "--color", "--no-header", "-ra")
_SCHEDULING = ("-j", "--jobs", "-k", "--keep-going", "-B", "--no-print", "--force", "--continue", "--output-logs")
_FLAGS_WITH_VALUE = word_set("-C -f -F -w --directory --file --filter --dir --cwd --prefix --workspace workspace")


class CheckRun(NamedTuple):
    """One test run, build or other task, without what only changes how it is shown."""

    runner: tuple[str, ...]
    """The program and its task."""
    selection: tuple[str, ...]
    is_test: bool
    is_check: bool = True
    """Not so for any other task, such as `make docs`, which may do anything."""
    folder: str = ""
    """The one that the line changes to."""
    target: str = ""
    """The container or host that it runs in."""


def is_check(call: Call) -> bool:
    """Whether a call runs tests or a build, and no other task."""
    runs = runs_of(call)
    return bool(runs) and all(run.is_check for run in runs)


def runs_of(call: Call) -> list[CheckRun]:
    """Return the tests, builds and tasks that a call runs."""
    program = call.words[0]
    is_program = program in _TEST_PROGRAMS or program in _BUILD_PROGRAMS
    is_known = is_program or program in _TOOLS or program in _WITH_TARGETS
    if not (is_known or "run" in call.wrappers) or not _NOT_A_RUN.isdisjoint(call.words):
        return []
    words = [word for word in call.words[1:] if not word.startswith(_PRESENTATION) and word not in ("--", "./...", ".")]
    if is_program:
        return [CheckRun((program,), tuple(words), program in _TEST_PROGRAMS)]
    if program in _WITH_TARGETS:
        return _targets(_WITH_TARGETS[program], words)
    if program in _TOOLS:
        return _of_tool(program, words)
    return [_task(("run", program), words)] if program.partition(":")[0] in _CHECK_TASKS else []  # `pdm run test`


def names_tests(name: str) -> bool:
    """Whether a task's or a service's name says that it runs tests."""
    return not _parts(name).isdisjoint(_TEST_TASKS)


def _parts(name: str) -> set[str]:
    if "." in name or " " in name:
        return set()
    return set(name.replace("_", "-").replace(":", "-").replace("#", "-").split("-"))


def _task(runner: tuple[str, ...], selection: Sequence[str]) -> CheckRun:
    return CheckRun(runner, tuple(selection), names_tests(runner[-1]), not _parts(runner[-1]).isdisjoint(_CHECK_TASKS))


def _names(words: list[str]) -> list[int]:
    """Return the places of the words that may name a task."""
    pairs = enumerate(zip(["", *words], words, strict=False))
    return [at for at, (last, word) in pairs if last not in _FLAGS_WITH_VALUE and _may_be_name(word)]


def _may_be_name(word: str) -> bool:
    return word[:1] not in "-" and "=" not in word and not word.isdigit() and word not in _FLAGS_WITH_VALUE


def _targets(program: str, words: list[str]) -> list[CheckRun]:
    """Return a run for each target. Make's options say which makefile is meant, and turbo's choose among packages."""
    words = [word for word in words if not (word.startswith(_SCHEDULING) or word.isdigit() or word == "$")]
    if program == "turbo":
        words = [word for word in words if word != "run"]
    places = _names(words)
    names, others = [words[at] for at in places], [word for at, word in enumerate(words) if at not in places]
    if program == "turbo":
        is_own = not _OWN_COMMANDS.isdisjoint(names[:1])
        return [] if is_own else [_task((program, name), others) for name in names if name not in _SERVERS]
    if "-n" in others or names == ["help"]:
        return []
    runner = (program, *(word for word in others if "=" not in word or word[0] == "-"))
    variables = [word for word in others if word not in runner]
    return [_task((*runner, name), variables) for name in names] or [CheckRun(runner, tuple(variables), False)]


def _of_tool(program: str, words: list[str]) -> list[CheckRun]:
    has_scripts = program in _PACKAGE_MANAGERS or program in _TASK_RUNNERS
    verbs = ("run", "run-script", "r") if program in ("npm", "mise") else ("run",)
    says_run = has_scripts and any(word in verbs for word in words)
    if says_run:
        words = [word for word in words if word not in verbs]
    if program == "nx":
        words = [word.rpartition("=")[2] if word.startswith(("--target", "-t=")) else word for word in words]
        words = [part for word in words if word not in ("-t", "--target", "--targets") for part in word.split(",")]
    for at, word in enumerate(words[:5]):
        if word == "exec" and has_scripts:
            inner = [run for call in calls_of(words[at + 1 :])[:1] if call.words[0] != program for run in runs_of(call)]
            return [run._replace(runner=(program, *words[:at], *run.runner)) for run in inner]
        if word in _OTHER_TASKS or word == "-c" or (has_scripts and not (says_run or at) and word in _OWN_COMMANDS):
            return []
        if program in INTERPRETERS and word.startswith("-") and any("." in each for each in words[:at]):
            return []  # a script's own flags follow, as in `train.py --split test`
        if not _parts(word).isdisjoint(_CHECK_TASKS):
            return [_task((program, *words[: at + 1]), words[at + 1 :])]
    return _other_task(program, words, says_run=says_run) if has_scripts else []


def _other_task(program: str, words: list[str], *, says_run: bool) -> list[CheckRun]:
    """Return the run of a project's own task that is no test or build, unless it starts a server."""
    at = next(iter(_names(words)), None)
    if at is None or not (says_run or program in ("just", "task", "poe", "nx", "pnpm", "yarn") or words[at] == "lint"):
        return []
    parts = _parts(words[at])
    is_task = parts and parts.isdisjoint(_SERVERS) and (says_run or words[at] not in _OWN_COMMANDS)
    return [_task((program, *words[: at + 1]), words[at + 1 :])] if is_task else []
