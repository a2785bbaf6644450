"""What makes an autosave due. Shell commands are only ever read, never run. Hooks load this on most tool calls."""

import re
from enum import StrEnum, auto

from .risky_commands import git_call
from .shell import calls_in


class Trigger(StrEnum):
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

_DELETION = (
    r"(?:^|[;&|(\n]|\b(?:sudo|xargs|git|-exec) ) *(?:rm|rmdir|unlink|del|shred) |\bRemove-Item\b|"
    r"\bfind\b[^;&|]{0,200} -delete\b|\brm +(?:-\w+ +)*-\w*[rRf]"
)
_MIGRATION = (
    r"(?i:\b(?:drop|truncate|alter) +(?:table|database|schema))|\b(?:migrate|migration:(?:run|revert|up|down)|"
    r"db:(?:rollback|reset|drop|push|schema:load)|(?:alembic|db) +(?:(?:up|down)grade|push|reset)|"
    r"(?:database|liquibase) +update|(?:dbmate|goose)\b[^;&|]{0,120} (?:up|down)|migration +(?:run|redo|revert|up)|"
    r"drizzle-kit +push|dropdb|terraform +(?:apply|destroy)|kubectl +delete)\b"
)
_REFACTOR = (
    r"\bgit +mv\b|\b(?:sed|perl) +(?:-\w+ +)*(?:-\w*i|--in-place)|\b(?:jscodeshift|codemod|ast-grep|comby|fastmod|"
    r"pyupgrade|rector|cargo +fix)\b|\b(?:ruff|eslint|biome|rubocop)\b[^;&|]{0,120} (?:--fix|--write|-A)\b"
)
_LONG = (
    r"\b(?:docker(?:[ -]compose)? (?:build|up)|cargo (?:build|install)|cmake --build|bazel|xcodebuild|gradlew?|mvnw?|"
    r"(?:npm|pnpm|yarn)(?: run)? (?:build|install|ci)|(?:pip3?|poetry|bundle|apt-get|brew) install|uv sync)\b|"
    r"\b(?:sleep|timeout) +(?:[3-9]\d|\d{3}|\d+[mh]\b)"
)
_FAREWELL = (
    r"\b(?:good ?night|see you tomorrow|signing off|done for (?:today|the day)|call it a (?:day|night)|(?:good)?bye)\b|"
    r"晚安|明天见|下班了"
)
_BEFORE = (
    (Trigger.BEFORE_RISKY_CHANGE, f"{_DELETION}|{_MIGRATION}"),
    (Trigger.BEFORE_REFACTOR, _REFACTOR),
    (Trigger.LONG_COMMAND, _LONG),
)
_LONGEST = 4000


def is_trigger(reason: str) -> bool:
    return reason in list(Trigger)


def trigger_before(command: str) -> Trigger | None:
    """The trigger that running this command would pull."""
    gits = filter(None, map(git_call, calls_in(command)))
    if any(git.may_drop_commits or (git.may_discard and git.subcommand != "mv") for git in gits):
        return Trigger.BEFORE_RISKY_CHANGE
    return next((trigger for trigger, pattern in _BEFORE if re.search(pattern, command[:_LONGEST])), None)


def is_closing(prompt: str) -> bool:
    """Whether the user's words end the day's work."""
    prompt = prompt.strip().lower()
    if prompt.strip(" ./!") in ("exit", "logout", "log out", "quit"):
        return True
    opens_or_ends = rf"^\W*(?:{_FAREWELL})[^\w ]|(?:{_FAREWELL})\W*(?:all|everyone|claude)?\W*$"
    return re.search(opens_or_ends, prompt[-200:]) is not None
