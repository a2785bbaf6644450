"""`.checkpoint.toml`, and the two files by which other conventions are configured."""

import json
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from ..document import data
from ..document.encoding import decode
from ..document.text import Source
from ..document.vocabulary import Synonyms
from ..errors import UsageError
from .files import Unreadable, read_bytes

CONFIG = ".checkpoint.toml"
SESSION_CONFIG = ".session/config.json"
AGENTS_CONFIG = ".agents.yml"
CONFIG_FILES = (CONFIG, SESSION_CONFIG, AGENTS_CONFIG)

TRIGGERS: tuple[str, ...] = tuple(
    data.load("config.schema")["properties"]["autosave"]["properties"]["triggers"]["items"]["enum"]
)
_SESSION_TRIGGERS = {"before_refactor", "after_bug_found", "before_risky_change", "on_test_failure"}


class Template(NamedTuple):
    locations: tuple[str, ...]
    required: tuple[str, ...]
    synonyms: Synonyms


class Autosave(NamedTuple):
    enabled: bool = True
    interval_minutes: float = 30
    idle_minutes: float = 10
    keep: int = 10
    triggers: frozenset[str] = frozenset(TRIGGERS)
    timeline: bool = False


class Config(NamedTuple):
    dialect: str = "named"
    locations: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    ignore_references: tuple[str, ...] = ()
    grades: Mapping[str, str] = MappingProxyType({})
    synonyms: Synonyms = ()
    templates: tuple[Template, ...] = ()
    autosave: Autosave = Autosave()
    ledger_enabled: bool = False
    ledger_path: str = ".agents/session_ledger.md"
    is_present: bool = False
    """Whether the workspace has configured checkpoints at all."""


def load_config(root: Path) -> Config:
    """Raises UsageError, which names the file, line and key."""
    config = Config()
    for name, read in ((CONFIG, _with_ours), (SESSION_CONFIG, _with_session), (AGENTS_CONFIG, _with_agents)):
        if (root / name).exists():
            try:
                decoded = decode(read_bytes(root, name))
            except Unreadable as error:
                raise UsageError(f"{name} cannot be read: {error}.") from error
            if decoded is None:
                raise UsageError(f"{name} is not a text file.")
            config = read(config, decoded[0])
    return config


def _with_ours(config: Config, text: str) -> Config:
    import tomllib

    from ..rules.engine import RULES

    try:
        values = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise UsageError(f"{CONFIG}:{line[1] if line else len(text.splitlines())}: not valid TOML: {error}") from None
    _validate(CONFIG, "config", text, values)
    if unknown := next((name for name in values.get("rules", ()) if name not in RULES), None):
        raise _error(CONFIG, text, data.Violation(("rules", unknown), "is not a rule; `checkpoint rule` lists them"))
    autosave = values.get("autosave", {})
    return config._replace(
        dialect=values.get("dialect", config.dialect),
        locations=_globs(values.get("locations", ())),
        exclude=_globs(values.get("exclude", ())),
        ignore_references=_globs(values.get("ignore_references", ())),
        grades=values.get("rules", {}),
        synonyms=_synonyms(values),
        templates=tuple(
            Template(_globs(template["locations"]), tuple(template.get("required", ())), _synonyms(template))
            for template in values.get("templates", {}).values()
        ),
        autosave=Autosave(**autosave | {"triggers": frozenset(autosave.get("triggers", TRIGGERS))}),
        is_present=True,
    )


def _with_session(config: Config, text: str) -> Config:
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{SESSION_CONFIG}:{getattr(error, 'lineno', 1)}: not valid JSON: {error}") from None
    _validate(SESSION_CONFIG, "session-config", text, values)
    old = config.autosave
    autosave = old._replace(
        enabled=old.enabled and values.get("autoCheckpoint", True),
        interval_minutes=values.get("intervalMinutes", old.interval_minutes),
        keep=int(values.get("maxCheckpoints", old.keep)),
        triggers=old.triggers - (_SESSION_TRIGGERS - set(values.get("triggers", _SESSION_TRIGGERS))),
        timeline=True,
    )
    return config._replace(autosave=autosave, is_present=True)


def _with_agents(config: Config, text: str) -> Config:
    """The file belongs to another tool, so only its two keys are judged."""
    import yaml

    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise UsageError(
            f"{AGENTS_CONFIG}:{line}: not valid YAML: {getattr(error, 'problem', 'nested too deep')}"
        ) from None

    def child(node: object, name: str) -> Any:
        return (
            next((value for key, value in node.value if key.value == name), None)
            if isinstance(node, yaml.MappingNode)
            else None
        )

    enabled, where = (child(child(root, "session"), name) for name in ("ledger", "ledger_path"))
    path = config.ledger_path
    if where and where.value:
        path = posixpath.normpath(where.value.replace("\\", "/")) if isinstance(where.value, str) else ".."
        if re.match(r"\.\.(?:/|$)|/|~|[A-Za-z]:", path):
            raise _error(
                AGENTS_CONFIG, text, data.Violation(("session", "ledger_path"), "must be a path inside the workspace")
            )
    is_on = isinstance(enabled, yaml.ScalarNode) and enabled.value.lower() in ("true", "yes", "on")
    return config._replace(ledger_enabled=is_on, ledger_path=path)


def _globs(patterns: list[str]) -> tuple[str, ...]:
    tidy = (pattern.replace("\\", "/").removeprefix("./").lstrip("/") for pattern in patterns)
    return tuple(pattern + "**" if pattern.endswith("/") else pattern for pattern in tidy)


def _synonyms(values: dict[str, Any]) -> Synonyms:
    return tuple((name, role) for role, names in values.get("sections", {}).items() for name in names)


def _validate(file: str, schema: str, text: str, values: object) -> None:
    if wrong := data.violation(schema, values):
        raise _error(file, text, wrong)


def _error(file: str, text: str, wrong: data.Violation) -> UsageError:
    uncommented, at = re.sub(r"(?m)^\s*#.*", lambda match: " " * len(match[0]), text), 0
    for key in wrong.keys:
        if match := re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?\s*[=:.\]]").search(uncommented, at):
            at = match.start()
    return UsageError(f"{file}:{Source(text).position(at)[0] + 1}: {wrong}")
