"""The tasks that a Makefile, a package.json or the like defines. Nothing is run."""

import json
import re
from collections.abc import Callable
from typing import Any

Tasks = dict[str, str]
"""What each task does, by its name."""

_BODY = r"[^\n]*\n?((?:[ \t][^\n]*\n?)*)"
_MAKE_RULE = re.compile(rf"(?m)^([^\s#:=][^#:=\n]*)::?(?![:=]){_BODY}")
_JUST_RECIPE = re.compile(rf"(?m)^(?:alias +([\w-]+) *:=|@?([\w-]+)(?: [^:\n]*)?:(?!=)){_BODY}")


def tasks_in(content: bytes, syntax: str) -> Tasks | None:
    """Return a file's tasks. None if it cannot be read, or may define tasks that it does not name."""
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    try:
        return _READERS[syntax](text) if text.strip() else {}
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None


def _of_makefile(text: str) -> Tasks | None:
    rules = _MAKE_RULE.findall(text.replace("\\\n", " "))
    names = {name: body.strip() for targets, body in rules for name in targets.split()}
    is_computed = any(re.fullmatch(r"[\w-]*%[\w-]*", name) for name in names)
    phony = " ".join(re.findall(r"(?m)^[\w-]+ *[:+?]?=(.*)", text)) if any("$" in name for name in names) else ""
    return None if is_computed else dict.fromkeys(phony.split(), "") | names


def _of_justfile(text: str) -> Tasks:
    return {alias or name: body.strip() for alias, name, body in _JUST_RECIPE.findall(text)}


def _of_json(text: str) -> Tasks:
    whole = json.loads(text)
    return _named(whole.get("scripts") or whole.get("tasks"))


def _of_yaml(text: str) -> Tasks | None:
    from ..note.parser.yaml_text import YamlError, compose, span_of

    try:
        whole = compose(text, allow_aliases=True)
    except YamlError:
        return None
    tasks = [task for key, value in (whole.value if whole else ()) if key.value == "tasks" for task in value.value]
    return {name.value: text[slice(*span_of(body))].strip() for name, body in tasks}


def _of_pyproject(text: str) -> Tasks:
    import tomllib

    tools = tomllib.loads(text).get("tool", {})
    return _named(tools.get("poe", {}).get("tasks")) | _named(tools.get("pdm", {}).get("scripts"))


def _named(table: Any) -> Tasks:
    return {name: str(body) for name, body in (table or {}).items()}


_READERS: dict[str, Callable[[str], Tasks | None]] = {
    "make": _of_makefile,
    "just": _of_justfile,
    "json": _of_json,
    "yaml": _of_yaml,
    "pyproject": _of_pyproject,
}
