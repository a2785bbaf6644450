"""The shell lines that call us. A committed one must be harmless where we are not installed, in any host's shell."""

import re

from .payload import Payload

PORTABLE = "checkpoint"
TIMEOUT = 10

_NOWHERE = "${NUL-/dev/null}"
"""To sh this is a default value, and to PowerShell an empty variable. Both discard what is sent there."""
_OURS = (
    r'(?P<program>"(?:\\.|[^"])*"|[\w./:-]+) hook --host (?P<host>\w+)(?: --via \w+)?'
    r"(?P<guard> 2>\$\{NUL-/dev/null\}; exit 0| >\$\{NUL-/dev/null\} 2>&1; echo '\{\}'|(?: 2>/dev/null)? \|\| true)?$"
)


def call(command: str, host: str, via: str | None) -> str:
    is_plain = re.fullmatch(r"[\w./:-]+", command)
    program = command if is_plain else '"' + re.sub(r'(["$`])', r"\\\1", command) + '"'
    return f"{program} hook --host {host}" + (f" --via {via}" if via else "")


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
    command = re.sub(r'\\(["$`])', r"\1", match["program"].strip('"'))
    return command if line.startswith(call(command, match["host"], None)) else None


def grouped(handler: Payload, matcher: str | None) -> Payload:
    """An entry in which a matcher has a list of hooks."""
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}
