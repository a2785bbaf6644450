"""Reading a command's exit code and output from the text that Codex gives its model."""

import re

from ..base import CommandResult
from ..payload import as_int, as_object, first_text
from .scripts import unescaped

_HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time): [^\n]*\n){0,2}"
    r"(?:(?:Exit code:|Process exited with code) (-?[0-9]{1,10})|Process running with session ID (\w+))\n"
    r"(?:[^\n]*\n){0,3}?Output:\n?"
)
_OBJECT = re.compile(
    r"(?:Warning: truncated output.*\n.*\n\n)?"
    r'\{\s*("(?:chunk_id|wall_time_seconds)"[^{}]{0,300}?)"output": ?"'
)
"""The start of a result that a script has printed whole. Codex may have cut it, so it is not parsed as JSON."""
_FIELD = re.compile(r'(?i)\b(exit(?:_code)?|session(?:_id)?)"?[=:] ?(-?[0-9]{1,10}|undefined|null)\b')
"""An exit code or a running command's id, as a field or as a script prints it."""


def result_of(output: str) -> CommandResult | None:
    """Return the result in a tool's output, or None if the tool did not run."""
    if header := _HEADER.match(output):
        return CommandResult(int(header[1]) if header[1] else None, output[header.end() :], header[2] or "")
    whole = as_object(output) if output.startswith("{") else {}
    code = as_int(as_object(whole.get("metadata")).get("exit_code"))
    return None if code is None else CommandResult(code, first_text(whole, ("output",)))


def printed_results(blocks: list[str], count: int) -> list[CommandResult]:
    """Return the results of a script's `count` commands, from what it printed. If they cannot be told apart, none."""
    objects = [found for block in blocks if (found := _OBJECT.match(block))]
    if len(objects) == count:
        outputs = (unescaped(each.string[each.end() :].rstrip("}\n ").removesuffix('"')) for each in objects)
        return [_with_fields(CommandResult(None, text), each[1]) for each, text in zip(objects, outputs, strict=True)]
    results: list[CommandResult] = []
    for block in blocks:
        if _FIELD.fullmatch(block.strip()):
            results.append(_with_fields(results.pop() if results else CommandResult(None), block))
        else:
            results.append(CommandResult(None, block))
    if count == 1:
        return [(results or [CommandResult(None)])[-1]._replace(output="\n".join(each.output for each in results))]
    return results if len(results) == count else []


def _with_fields(result: CommandResult, text: str) -> CommandResult:
    for name, value in _FIELD.findall(text):
        if value[-1].isdigit():
            result = result._replace(code=int(value)) if name[0] in "eE" else result._replace(job=value)
    return result
