"""The shell lines that call us. A committed one must be harmless where we are not installed, in any host's shell."""

import re

from .payload import Payload

PORTABLE = "checkpoint"
TIMEOUT = 10

_NOWHERE = "${NUL-/dev/null}"
"""To sh this is a default value, and to PowerShell an empty variable. Both discard what is sent there."""
_QUOTED = r"""(?P<opening>[\w./:-]?)(?:"(?P<escaped>(?:\\.|[^"\\])*)"|'(?P<literal>[^']*)')"""
_OURS = (
    rf"(?P<program>{_QUOTED}|[\w./:-]+) hook --host (?P<host>\w+)(?: --via \w+)?"
    r"(?P<guard> 2>\$\{NUL-/dev/null\}; exit 0| >\$\{NUL-/dev/null\} 2>&1; echo '\{\}'|(?: 2>/dev/null)? \|\| true)?$"
)


def call(command: str, host: str, via: str | None) -> str:
    return f"{_as_word(command)} hook --host {host}" + (f" --via {via}" if via else "")


def _as_word(command: str) -> str:
    """To PowerShell, a line that opens with a quote is a string and no call. So the first character stays outside."""
    plain = re.match(r"[\w./:-]*", command)
    if plain and plain[0] == command:
        return command
    opening = command[:1] if plain and plain[0] else ""
    rest = command.removeprefix(opening)
    return f"{opening}'{rest}'" if re.search('["$`]', rest) and "'" not in rest else opening + _in_quotes(rest)


def _in_quotes(text: str) -> str:
    return '"' + re.sub(r'(["$`])', r"\\\1", text) + '"'


def in_any_shell(line: str) -> str:
    """Windows PowerShell knows no `||`."""
    return f"{line} 2>{_NOWHERE}; exit 0"


def before_tool(line: str) -> str:
    """We have nothing to say then, and Cursor may block the tool unless it gets an object."""
    return f"{line} >{_NOWHERE} 2>&1; echo '{{}}'"


def in_posix_shell(line: str) -> str:
    return f"{line} 2>/dev/null || true"


def in_powershell(line: str) -> str:
    return f"try {{ & {line} }} catch {{}}; exit 0"


def is_ours(line: str) -> bool:
    """Also with words of the user's before it, such as `uv run`."""
    match = re.search(_OURS, line)
    return bool(match and (match["guard"] or PORTABLE in match["program"]))


def program_in(line: str) -> str | None:
    """The command that a line calls, if `init` could have written all of it."""
    match = re.fullmatch(_OURS, line)
    if match is None:
        return None
    command = match["program"]
    if match["opening"] is not None:
        command = match["opening"] + (match["literal"] or re.sub(r'\\(["$`])', r"\1", match["escaped"] or ""))
    return command if match["program"] in (_as_word(command), _in_quotes(command)) else None  # the second is 0.1.0's


def grouped(handler: Payload, matcher: str | None) -> Payload:
    """An entry in which a matcher has a list of hooks."""
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}
