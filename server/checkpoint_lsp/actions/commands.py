"""What a shell command is about. Commands are only ever read, never run."""

import re

_TESTS = re.compile(
    r"\b(?:pytest|jest|vitest|mocha|rspec|phpunit|ctest|tox|nox|unittest|playwright test|"
    r"(?:go|cargo|mix|dotnet|swift|flutter|deno|bun|rails|mvnw?|gradlew?|make|npm|pnpm|"
    r"yarn)(?: run)?(?: -\S+)* (?:test|check|nextest))\b"
)
_RISKY = re.compile(
    r"\brm +(?:-\w+ +)*-\w*[rRf]|\bRemove-Item\b|\bgit +(?:reset +--hard|clean|rebase|restore|filter-\w+|"
    r"stash +(?:drop|clear)|"
    r"checkout +(?:-f|\.|(?:\S+ +)?-- )|push\b[^;&|]{0,80}(?:--force|-f\b)|branch +-D)|(?i:\b(?:drop|"
    r"truncate) +(?:table|database))|"
    r"\b(?:migrate|alembic +(?:up|down)grade|terraform +(?:apply|destroy)|kubectl +delete)\b"
)
_REFACTOR = re.compile(r"\bgit +mv\b|\b(?:sed|perl) +(?:-\w+ +)*-\w*i|\b(?:jscodeshift|codemod|ast-grep|comby)\b")
_LONG = re.compile(
    r"\b(?:docker(?: compose)? build|cargo build|bazel|xcodebuild|gradlew?|mvnw?|(?:npm|pnpm|"
    r"yarn)(?: run)? (?:build|install|ci))\b|\bsleep +(?:[3-9]\d|\d{3})"
)
_LONGEST = 4000


def is_test(command: str) -> bool:
    return _TESTS.search(command[:_LONGEST]) is not None


def trigger_before(command: str) -> str | None:
    """The autosave trigger that running this command would pull."""
    kinds = (("before_risky_change", _RISKY), ("before_refactor", _REFACTOR), ("long_command", _LONG))
    return next((trigger for trigger, pattern in kinds if pattern.search(command[:_LONGEST])), None)
