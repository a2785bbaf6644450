"""What makes an autosave due. Shell commands are only ever read, never run. Hooks load this on most tool calls."""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from itertools import dropwhile, takewhile

from .remote_commands import remote_command
from .risky_commands import may_discard, may_drop_commits
from .shell import INTERPRETERS, SHELLS, Call, calls_in, calls_of, edits_in_place, git_subcommand, operands, word_set


class Trigger(StrEnum):
    """Why an autosave is made. The values are those of the config."""

    INTERVAL = auto()
    IDLE = auto()
    SHUTDOWN = auto()
    BEFORE_COMPACTION = auto()
    SESSION_END = auto()
    CLOSING_PHRASE = auto()
    CONTEXT = auto()
    LONG_COMMAND = auto()
    BEFORE_RISKY_CHANGE = auto()
    BEFORE_REFACTOR = auto()
    AFTER_BUG_FOUND = auto()
    ON_TEST_FAILURE = auto()


TIMED = (Trigger.INTERVAL, Trigger.IDLE, Trigger.SHUTDOWN)
LONG_SECONDS = 30
FILES_IN_A_REFACTOR = 5

_DELETERS = word_set("rm rmdir unlink del shred remove-item dropdb")
_RISKY_TASKS = {
    "alembic": ("upgrade", "downgrade"),
    "dbmate": ("up", "down"),
    "goose": ("up", "down"),
    "liquibase": ("update",),
    "drizzle-kit": ("push",),
    "terraform": ("apply", "destroy"),
    "kubectl": ("delete",),
}
_TASK_RUNNERS = word_set(
    "make just task npm pnpm yarn bun deno composer cargo dotnet mix mvn mvnw gradle gradlew rake rails artisan ace "
    "console django-admin flask airflow prisma knex sequelize sequelize-cli typeorm drizzle-kit flyway diesel sqlx "
    "atlas supabase hasura"
)
"""These take the name of a task, which may be a migration. So does a project's own script."""
_MIGRATION = (
    r"[ :-](?:migrate|migration[: ](?:run|redo|revert|up|down)|db[: ](?:rollback|reset|drop|push|schema:load|upgrade|"
    r"downgrade)|database update|alembic (?:up|down)grade|drizzle-kit push)[ :-]"
)
_BEFORE_NAMES = word_set("install i add remove uninstall info view why search new generate test")
"""After these come the names of packages, files or tests, and no more tasks."""
_SQL_CLIENTS = word_set("psql mysql mariadb sqlite3 duckdb sqlcmd invoke-sqlcmd clickhouse-client cockroach wrangler")
_SCHEMA_CHANGE = r"(?i)\b(?:drop|truncate|alter)\s+(?:table|database|schema)"

_CODEMODS = word_set("jscodeshift codemod ast-grep comby fastmod pyupgrade rector")
_LINTERS = word_set("ruff eslint biome rubocop")

_LONG_PROGRAMS = word_set("bazel xcodebuild gradle gradlew mvn mvnw")
_LONG_TASKS = {
    **dict.fromkeys(("docker", "docker-compose"), ("build", "up")),
    **dict.fromkeys(("npm", "pnpm", "yarn"), ("build", "install", "ci")),
    **dict.fromkeys(("pip", "pip3", "poetry", "bundle", "apt-get", "brew"), ("install",)),
    "cargo": ("build", "install"),
    "uv": ("sync", "install"),
}
_TASK_GROUPS = ("run", "compose", "pip")
_SECONDS_IN = {"s": 1, "m": 60, "h": 3600}

_SWITCHES = word_set("-q -s -v -y -g -d --silent --quiet --verbose --force --trace --yes")

_FAREWELLS = (
    "goodnight", "good night", "see you tomorrow", "signing off", "done for today", "done for the day", "call it a day",
    "call it a night", "goodbye", "bye", "晚安", "明天见", "下班了",
)  # fmt: skip


def is_trigger(reason: str) -> bool:
    """Whether an autosave's reason is a trigger's name, and not a user's own words."""
    return reason in list(Trigger)


def trigger_before(command: str) -> Trigger | None:
    """Return the trigger that running this shell line would pull."""
    direct = calls_in(command)
    calls = [*direct, *(inner for call in direct for inner in _started_by(call))]
    if any(map(_is_risky, calls)) or _changes_schema(calls):
        return Trigger.BEFORE_RISKY_CHANGE
    if any(map(_is_refactor, calls)):
        return Trigger.BEFORE_REFACTOR
    return Trigger.LONG_COMMAND if any(map(_is_long, calls)) else None


def is_closing(prompt: str) -> bool:
    """Whether the user's words end the day's work."""
    prompt = prompt.strip().lower()
    if prompt.strip(" ./!") in ("exit", "logout", "log out", "quit"):
        return True
    said = "|".join(rf"\b{each}\b" if each.isascii() else each for each in _FAREWELLS if each in prompt)
    opens_or_ends = rf"^\W*(?:{said})[^\w ]|(?:{said})\W*(?:all|everyone|claude)?\W*$"
    return bool(said) and re.search(opens_or_ends, prompt[-200:]) is not None


def _started_by(call: Call) -> list[Call]:
    """Return what a call runs in a container or on another machine, and the scripts that it or those run."""
    remote = remote_command(call).calls
    return [*remote, *(script for each in (call, *remote) for script in _script_calls(each))]


def _script_calls(call: Call) -> list[Call]:
    program, *arguments = call.words
    if program in ("go", "deno") and arguments[:1] == ["run"]:
        arguments = arguments[1:]
    elif program not in INTERPRETERS | SHELLS or {"-c", "-e"}.intersection(arguments[:1]):
        return []
    return calls_of(arguments[next((at for at, word in enumerate(arguments) if word[:1] != "-"), len(arguments)) :])


def _tasks(call: Call) -> list[str]:
    """Return the arguments that may name a task: no flag's value, no path and no sentence."""
    arguments = call.words[1:]
    words = dropwhile(_TASK_GROUPS.__contains__, (arguments[at] for at in operands(arguments, _SWITCHES)))
    return [word for word in words if set(word).isdisjoint(" ./\\=+")]


def _is_risky(call: Call) -> bool:
    program = call.words[0]
    if program == "git":
        is_move = git_subcommand(call)[:1] == ("mv",)
        return may_drop_commits(call) or (may_discard(call._replace(outputs=())) and not is_move)
    if (
        program in _DELETERS
        or program.partition(".")[0] == "migrate"
        or (program == "find" and "-delete" in call.words)
    ):
        return True
    tasks = list(takewhile(lambda task: task not in _BEFORE_NAMES, _tasks(call)))
    if any(task in _RISKY_TASKS.get(program, ()) for task in tasks[: None if program == "goose" else 1]):
        return True
    runs_tasks = program in _TASK_RUNNERS or "." in program or call.path.startswith((".", "bin/", "scripts/"))
    return runs_tasks and bool(tasks) and re.search(_MIGRATION, f" {' '.join(tasks)} ") is not None


def _changes_schema(calls: list[Call]) -> bool:
    """Whether a database's client gets such SQL: as an argument, in a here-document or through a pipe."""
    if not any(call.words[0] in _SQL_CLIENTS for call in calls):
        return False
    sources = [call for call in calls if call.words[0] in _SQL_CLIENTS or _is_piped_text(call)]
    return any(re.search(_SCHEMA_CHANGE, " ".join([*call.words, call.stdin])) for call in sources)


def _is_piped_text(call: Call) -> bool:
    return call.then == "|" and call.words[0] in ("echo", "printf", "cat")


def _is_refactor(call: Call) -> bool:
    program, *arguments = call.words
    if program in ("pnpm", "yarn", "bun"):  # these also run any installed program
        program = "".join(_tasks(call)[:1])
    if program in _LINTERS:
        return any(word.startswith(("--fix", "--write")) or word == "-A" for word in arguments)
    is_cargo_fix = program == "cargo" and _tasks(call)[:1] == ["fix"]
    return program in _CODEMODS or is_cargo_fix or edits_in_place(call) or git_subcommand(call)[:1] == ("mv",)


def _is_long(call: Call) -> bool:
    program = call.words[0]
    if program in _LONG_PROGRAMS or call.words[:2] == ("cmake", "--build"):
        return True
    task = "".join(_tasks(call)[:1]).replace(":", "-").partition("-")[0]
    is_container_run = program.startswith("docker") and "run" in call.words[1:3]
    is_known = task in _LONG_TASKS.get(program, ()) and not is_container_run
    return is_known or any(seconds >= LONG_SECONDS for seconds in _waits(call))


def _waits(call: Call) -> Iterator[int]:
    """Yield the seconds that `sleep` or `timeout` are given."""
    if call.words[0] == "sleep" or "timeout" in call.wrappers:
        for word in call.words[1:] if call.words[0] == "sleep" else call.wrappers:
            if (number := word.rstrip("smh").partition(".")[0]).isdecimal():
                yield int(number) * _SECONDS_IN.get(word[-1], 1)
