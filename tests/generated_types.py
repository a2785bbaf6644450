"""The server commands' argument records and the extension's types, generated from the schemas.

In TypeScript, a schema with a `title` becomes a named type, and any other is written out where it is used.
"""

import json
import keyword
from functools import reduce

from checkpoint_lsp.text import resources
from tests.project import TOP

ARGUMENTS, RESULTS, OUTPUT = "command.schema.json", "command-result.schema.json", "output.schema.json"
PAGE = "page.schema.json"
OF_COMMANDS = ("DoctorReport", "SetUpReport")
"""What the extension gets from the command line."""
PYTHON_HEAD = '''\
"""A record for each command's arguments. `make docs` generates this from schemas/command.schema.json."""

from collections.abc import Sequence
from typing import NamedTuple

from ...output import Json
'''
PYTHON_TYPES = {"string": "str", "integer": "int", "boolean": "bool", "object": "Json"}


def type_files():
    return {
        TOP / "server/checkpoint_lsp/lsp/commands/arguments.py": python_records(),
        TOP / "client-vscode/src/types.ts": typescript_types(),
    }


def load(file):
    return resources.load(file.removesuffix(".json"))


def resolve(schema, file):
    """Follow a `$ref`. Returns the schema and the file that it is in."""
    if "$ref" not in schema:
        return schema, file
    other, _, pointer = schema["$ref"].partition("#/")
    steps = [int(step) if step.isdigit() else step for step in pointer.split("/")]
    return reduce(lambda value, step: value[step], steps, load(other or file)), other or file


def record_name(command):
    return f"{command[0].upper()}{command[1:]}Arguments"


def python_records():
    records = []
    for command, schema in load(ARGUMENTS)["properties"].items():
        required = schema.get("required", ())
        keys = sorted(schema["properties"], key=lambda key: key not in required)
        fields = [_field(key, schema["properties"][key], key in required) for key in keys]
        records.append(f"\n\nclass {record_name(command)}(NamedTuple):\n{''.join(fields)}")
    return PYTHON_HEAD + "".join(records)


def _field(key, schema, is_required):
    """A flag that is left out is false. A list that is left out is None, which a command can tell from an empty one."""
    kind = _python_type(schema)
    default = "" if is_required else " = False" if kind == "bool" else " | None = None"
    return f"    {key}{'_' * keyword.iskeyword(key)}: {kind}{default}\n"


def _python_type(schema):
    schema, _ = resolve(schema, ARGUMENTS)
    if isinstance(schema.get("type"), list):
        return " | ".join(_python_type(schema | {"type": each}) for each in schema["type"])
    if schema.get("type") == "array":
        return f"Sequence[{_python_type(schema['items'])}]"
    return "str" if "enum" in schema else PYTHON_TYPES[schema["type"]]


def typescript_types():
    writer = TypeScriptWriter()
    tables = [writer.table("Arguments", ARGUMENTS), writer.table("Results", RESULTS)]
    for number, schema in enumerate(load(OUTPUT)["oneOf"]):
        if schema.get("title") in OF_COMMANDS:
            writer.type_of({"$ref": f"{OUTPUT}#/oneOf/{number}"}, OUTPUT)
    return "\n".join(["// `make docs` generates this file from schemas/.\n", *tables, *writer.declarations.values()])


class TypeScriptWriter:
    def __init__(self):
        self.declarations, self._schemas = {}, {}

    def table(self, name, file):
        """Return the interface that has a member for each command."""
        schema = load(file)
        members = self._members(schema, file, required=schema["properties"])
        return f"/** {schema['title']}. */\nexport interface {name} {members}\n"

    def type_of(self, schema, file):
        schema, file = resolve(schema, file)
        title = schema.get("title")
        if title is None:
            return self._written_out(schema, file)
        assert self._schemas.setdefault(title, schema) is schema, f"two schemas have the title {title}"
        if title not in self.declarations:
            self.declarations[title] = ""  # it may refer to itself
            self.declarations[title] = f"{_comment(schema)}export type {title} = {self._written_out(schema, file)};\n"
        return title

    def _written_out(self, schema, file):
        if "allOf" in schema:
            return " & ".join(self.type_of(each, file) for each in schema["allOf"])
        if alternatives := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(self.type_of(each, file) for each in alternatives)
        if "enum" in schema or "const" in schema:
            return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
        kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        return " | ".join(self._of_kind(kind, schema, file) for kind in kinds)

    def _of_kind(self, kind, schema, file):
        if kind == "object":
            return self._members(schema, file, schema.get("required", ()))
        if kind == "array":
            return f"Array<{self.type_of(schema['items'], file)}>"
        return "number" if kind == "integer" else kind

    def _members(self, schema, file, required):
        lines = "".join(
            f"{_comment(each)}{key}{'' if key in required else '?'}: {self.type_of(each, file)};\n"
            for key, each in schema["properties"].items()
        )
        return "{\n" + "".join(f"  {line}\n" for line in lines.splitlines()) + "}"


def _comment(schema):
    return f"/** {schema['description']} */\n" if "description" in schema else ""
