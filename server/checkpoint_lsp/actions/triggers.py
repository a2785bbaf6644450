"""What makes an autosave due. Shell commands are only ever read, never run. Hooks load this on most tool calls."""

import re
from enum import StrEnum, auto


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

_TESTS = (
    r"\b(?:pytest|jest|vitest|mocha|rspec|phpunit|ctest|tox|nox|unittest|playwright test|"
    r"(?:go|cargo|mix|dotnet|swift|flutter|deno|bun|rails|mvnw?|gradlew?|make|npm|pnpm|"
    r"yarn)(?: run)?(?: -\S+)* (?:test|check|nextest))\b"
)
_RISKY = (
    r"\brm +(?:-\w+ +)*-\w*[rRf]|\bRemove-Item\b|\bgit +(?:reset +--hard|clean|rebase|restore|filter-\w+|"
    r"stash +(?:drop|clear)|"
    r"checkout +(?:-f|\.|(?:\S+ +)?-- )|push\b[^;&|]{0,80}(?:--force|-f\b)|branch +-D)|(?i:\b(?:drop|"
    r"truncate) +(?:table|database))|"
    r"\b(?:migrate|alembic +(?:up|down)grade|terraform +(?:apply|destroy)|kubectl +delete)\b"
)
_REFACTOR = r"\bgit +mv\b|\b(?:sed|perl) +(?:-\w+ +)*-\w*i|\b(?:jscodeshift|codemod|ast-grep|comby)\b"
_LONG = (
    r"\b(?:docker(?: compose)? build|cargo build|bazel|xcodebuild|gradlew?|mvnw?|(?:npm|pnpm|"
    r"yarn)(?: run)? (?:build|install|ci))\b|\bsleep +(?:[3-9]\d|\d{3})"
)
_FAREWELL = (
    r"\b(?:good ?night|see you tomorrow|signing off|done for (?:today|the day)|call it a (?:day|night)|(?:good)?bye)\b|"
    r"晚安|明天见|下班了"
)
_BEFORE = ((Trigger.BEFORE_RISKY_CHANGE, _RISKY), (Trigger.BEFORE_REFACTOR, _REFACTOR), (Trigger.LONG_COMMAND, _LONG))
_LONGEST = 4000


def is_trigger(reason: str) -> bool:
    return reason in list(Trigger)


def is_test(command: str) -> bool:
    return re.search(_TESTS, command[:_LONGEST]) is not None


def trigger_before(command: str) -> Trigger | None:
    """The trigger that running this command would pull."""
    return next((trigger for trigger, pattern in _BEFORE if re.search(pattern, command[:_LONGEST])), None)


def is_closing(prompt: str) -> bool:
    """Whether the user's words end the day's work."""
    prompt = prompt.strip().lower()
    if prompt.strip(" ./!") in ("exit", "logout", "log out", "quit"):
        return True
    opens_or_ends = rf"^\W*(?:{_FAREWELL})[^\w ]|(?:{_FAREWELL})\W*(?:all|everyone|claude)?\W*$"
    return re.search(opens_or_ends, prompt[-200:]) is not None
