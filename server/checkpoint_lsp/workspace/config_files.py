"""Reading `.checkpoint.toml`, and the two files by which other conventions are configured."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from ..errors import Unreadable, UsageError
from ..fs.root import CONFIG
from ..note.dialects import Dialect
from ..note.roles import synonyms_in
from ..text import resources
from ..text.encoding import decode
from ..text.source import Source
from .config import AGENTS_CONFIG, SESSION_CONFIG, Autosave, Config, OwnTemplate

_SESSION_TRIGGERS = {"before_refactor", "after_bug_found", "before_risky_change", "on_test_failure"}


def parse_config(contents: Mapping[str, bytes | str]) -> Config:
    """Parse the config files that exist, given by name with their bytes or with why they cannot be read."""
    config = Config()
    for name, read in ((CONFIG, _with_ours), (SESSION_CONFIG, _with_session), (AGENTS_CONFIG, _with_agents)):
        if name in contents:
            try:
                config = read(config, _text(contents[name]))
            except (Unreadable, UsageError) as error:
                problem = f"{name} cannot be read: {error}." if isinstance(error, Unreadable) else str(error)
                config = config._replace(problem=config.problem or problem)
    return config


def _text(content: bytes | str) -> str:
    if isinstance(content, str):
        raise Unreadable(content)
    return decode(content).text


def _with_ours(config: Config, text: str) -> Config:
    try:
        values = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise UsageError(f"{CONFIG}:{line[1] if line else len(text.splitlines())}: not valid TOML: {error}") from None
    problem = _drop_mistakes(CONFIG, "config", text, values)
    templates = [
        OwnTemplate(_globs(template["locations"]), tuple(template.get("required", ())), synonyms_in(template))
        for template in values.get("templates", {}).values()
    ]
    return config._replace(
        dialect=Dialect(values.get("dialect", config.dialect)),
        locations=_globs(values.get("locations", ())),
        exclude=_globs(values.get("exclude", ())),
        discover=values.get("discover", True),
        ask_after_commit=values.get("ask_after_commit", True),
        ignore_references=_globs(values.get("ignore_references", ())),
        severity_overrides=tuple(values.get("rules", {}).items()),
        synonyms=synonyms_in(values),
        templates=tuple(templates),
        autosave=_autosave(values.get("autosave", {})),
        is_present=True,
        problem=problem,
    )


def _autosave(values: dict[str, Any]) -> Autosave:
    every = resources.load("config.schema")["properties"]["autosave"]["properties"]["triggers"]["items"]["enum"]
    others = {key: value for key, value in values.items() if key != "triggers"}
    return Autosave(**others, triggers_off=frozenset(every) - set(values.get("triggers", every)))


def _with_session(config: Config, text: str) -> Config:
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{SESSION_CONFIG}:{getattr(error, 'lineno', 1)}: not valid JSON: {error}") from None
    problem = _drop_mistakes(SESSION_CONFIG, "session-config", text, values)
    old = config.autosave
    autosave = old._replace(
        enabled=old.enabled and values.get("autoCheckpoint", True),
        interval_minutes=values.get("intervalMinutes", old.interval_minutes),
        keep=int(values.get("maxCheckpoints", old.keep)),
        triggers_off=old.triggers_off | (_SESSION_TRIGGERS - set(values.get("triggers", _SESSION_TRIGGERS))),
        timeline=True,
    )
    return config._replace(autosave=autosave, is_present=True, problem=config.problem or problem)


def _with_agents(config: Config, text: str) -> Config:
    """Add our two keys of `.agents.yml`, from any of its documents. The rest belongs to another tool."""
    try:
        documents = list(yaml.compose_all(text, yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        problem = getattr(error, "problem", "nested too deep")
        raise UsageError(f"{AGENTS_CONFIG}:{line}: not valid YAML: {problem}") from None
    sessions = _values_under("session", documents)
    for enabled in _values_under("ledger", sessions)[:1]:
        config = config._replace(ledger_enabled=str(enabled.value).lower() in ("true", "yes", "on"))
    for where in _values_under("ledger_path", sessions)[:1]:
        if where.value:
            config = config._replace(ledger_path=_ledger_path(where.value, text))
    return config


def _values_under(name: str, nodes: Iterable[yaml.Node]) -> list[yaml.Node]:
    mappings = [node for node in nodes if isinstance(node, yaml.MappingNode)]
    return [value for mapping in mappings for key, value in mapping.value if key.value == name]


def _ledger_path(value: object, text: str) -> str:
    if isinstance(value, str):
        path = posixpath.normpath(value.replace("\\", "/"))
        if not re.match(r"\.\.(?:/|$)|/|~|[A-Za-z]:", path):
            return path
    raise _error(
        AGENTS_CONFIG, text, resources.Violation(("session", "ledger_path"), "must be a path inside the workspace")
    )


def _globs(patterns: Iterable[str]) -> tuple[str, ...]:
    """Read patterns as people write them: `./docs/` is all in that folder, and `**` spans folders even in a name."""
    found = []
    for pattern in patterns:
        pattern = pattern.replace("\\", "/").removeprefix("./").lstrip("/")
        if pattern.endswith("/"):
            pattern += "**"
        if re.search(r"[^/]\*\*|\*\*[^/]", pattern):
            found.append(re.sub(r"(?<=[^/])\*\*|\*\*(?=[^/])", "*", pattern))
            pattern = re.sub(r"\*\*(?=[^/])", "**/*", re.sub(r"(?<=[^/])\*\*", "*/**", pattern))
        found.append(pattern)
    return tuple(found)


def _drop_mistakes(file: str, schema: str, text: str, values: Any) -> str | None:
    """Remove each wrong key from `values`, so that the others still apply. Gives the first mistake."""
    first = None
    while wrong := resources.violation(schema, values):
        if wrong.keys[:1] == ("rules",) and wrong.problem.startswith("is not a known key"):
            wrong = wrong._replace(problem="is not the name of a rule")
        first = first or _error(file, text, wrong)
        if not _drop(values, wrong.keys):
            raise first
    return str(first) if first else None


def _drop(values: Any, keys: tuple[str, ...]) -> bool:
    """Remove the innermost table's key on that path. Says whether there was one."""
    if not (keys and isinstance(values, dict) and keys[0] in values):
        return False
    if not _drop(values[keys[0]], keys[1:]):
        del values[keys[0]]
    return True


def _error(file: str, text: str, wrong: resources.Violation) -> UsageError:
    """Return the message for a wrong key, with its line. The parsers give no positions, so it is searched for."""
    uncommented, at = re.sub(r"(?m)^\s*#.*", lambda match: " " * len(match[0]), text), 0
    for key in wrong.keys:
        if match := re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?\s*[=:.\]]").search(uncommented, at):
            at = match.start()
    return UsageError(f"{file}:{Source(text).position(at)[0] + 1}: {wrong}")
