"""The data files and JSON Schemas of `schemas/`."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

_PACKAGE = Path(__file__).resolve().parent.parent
_FOLDER = _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent.parent / "schemas"


class Violation(NamedTuple):
    keys: tuple[str, ...]
    problem: str

    def __str__(self) -> str:
        return f"`{'.'.join(self.keys)}` {self.problem}" if self.keys else f"the content {self.problem}"


@cache
def load(name: str) -> Any:
    return json.loads((_FOLDER / f"{name}.json").read_bytes())


def violation(schema: str, value: object) -> Violation | None:
    """The first way in which `value` breaks the schema. `state#notes` names one definition."""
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

    name, _, definition = schema.partition("#")
    whole = load(f"{name}.schema")
    validator: Callable[[object], object] = fastjsonschema.compile(
        whole["definitions"][definition] if definition else whole
    )
    return validator
