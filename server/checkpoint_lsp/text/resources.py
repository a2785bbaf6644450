"""The data files and JSON Schemas of `schemas/`."""

import json
import re
from collections.abc import Callable
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

_PACKAGE = Path(__file__).resolve().parent.parent
FOLDER = _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent.parent / "schemas"


class Violation(NamedTuple):
    """Where and how a value breaks a schema."""

    keys: tuple[str, ...]
    problem: str

    def __str__(self) -> str:
        return f"`{'.'.join(self.keys)}` {self.problem}" if self.keys else f"the content {self.problem}"


@cache
def load(name: str) -> Any:
    """Return the content of `schemas/NAME.json`."""
    return json.loads((FOLDER / f"{name}.json").read_bytes())


def entry(file: str, *keys: str) -> Any:
    """Return the value under a path of keys in a data file."""
    return reduce(getitem, keys, load(file))


@cache
def words(kind: str) -> frozenset[str]:
    """Return one of the word lists in paths.json."""
    return frozenset(load("paths")[kind].split())


@cache
def pattern(file: str, *keys: str) -> re.Pattern[str]:
    """Compile the regular expression under those keys of a data file, ignoring case.

    A list holds alternatives, as one for each language. `<end>` stands for the entry `end` beside it.
    """
    group, found = entry(file, *keys[:-1]), entry(file, *keys)
    expression = found if isinstance(found, str) else "|".join(found)
    return re.compile(expression.replace("<end>", group.get("end", "")), re.IGNORECASE)


def without_nulls(given: Any) -> Any:
    """Return an object without its null keys. Anything but an object is left for the schema to refuse."""
    return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


def violation(schema: str, value: object) -> Violation | None:
    """Return the first way in which `value` breaks the schema."""
    import fastjsonschema

    try:
        _validator(schema)(value)
    except fastjsonschema.JsonSchemaValueException as error:
        keys = tuple(error.path[1:])
        if error.rule in ("additionalProperties", "propertyNames"):
            known = error.definition.get("properties") or error.rule_definition["enum"]
            unknown = next(str(key) for key in error.value if key not in known)
            return Violation((*keys, unknown), f"is not a known key (known: {', '.join(known)})")
        return Violation(keys, error.message.removeprefix(error.name or "").strip())
    return None


@cache
def _validator(schema: str) -> Callable[[object], object]:
    import fastjsonschema

    validator: Callable[[object], object] = fastjsonschema.compile(load(f"{schema}.schema"))
    return validator
