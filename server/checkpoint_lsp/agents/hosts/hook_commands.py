"""The shell lines that call us. A committed one must be harmless where we are not installed, in any host's shell."""

import re

from .payload import Payload

PORTABLE = "checkpoint"
TIMEOUT = 10

_NOWHERE = "${NUL-/dev/null}"
"""To sh this is a default value, and to PowerShell an empty variable. Both discard what is sent there."""
_QUOTED = r"""(?P<opening>[\w./:-]?)(?:"(?P<escaped>(?:\\.|[^"\\])*)"|'(?P<literal>[^']*)')"""
_CALL = rf"(?P<call>(?P<program>{_QUOTED}|[\w./:-]+) hook --host (?P<host>\w+)(?: --via \w+)?)"
_ONLY_POWERSHELL = "3>${NUL-/}"
"""To PowerShell this discards warnings. sh cannot write to `/`, and so skips the command."""
_EARLIER_GUARDS = ("", " || true", f" >{_NOWHERE} 2>&1; echo '{{}}'")
"""The endings of lines that `init` once wrote, and now replaces."""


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


def for_cursor_too(line: str, *, before_tool: bool = False) -> str:
    """The line in a form that gets the payload however Cursor passes it, and that is silent without the command.

    On Windows, Cursor pipes the payload into the line's first command. Its command line elsewhere appends it as a
    here-document, which only the last command gets. So the call stands twice: PowerShell runs the first and leaves
    at `Exit`, which sh does not know, and sh runs the second. Before a tool we have nothing to say, and Cursor may
    block the tool unless it gets an object.
    """
    first, second = (f">{_NOWHERE} 2>&1", ">/dev/null 2>&1") if before_tool else (f"2>{_NOWHERE}", "2>/dev/null")
    answer = "echo '{}'; " if before_tool else ""
    return f"{line} {first} {_ONLY_POWERSHELL}; {answer}Exit 0 2>{_NOWHERE}; \\trap 'exit 0' EXIT; {line} {second}"


def in_posix_shell(line: str) -> str:
    return f"{line} 2>/dev/null || true"


def in_powershell(line: str) -> str:
    return f"try {{ & {line} }} catch {{}}; exit 0"


def is_ours(line: str) -> bool:
    """Whether it calls our hook, also with words of the user's before it, such as `uv run`."""
    return any(
        (match := re.search(_CALL + re.escape(ending) + "$", line)) and (ending or PORTABLE in match["program"])
        for ending in (*_EARLIER_GUARDS, in_any_shell(""), in_posix_shell(""), " 2>/dev/null", " >/dev/null 2>&1")
        if line.endswith(ending)
    )


def program_in(line: str) -> str | None:
    """The command that a line calls, if `init` could have written all of it."""
    match = re.match(_CALL, line)
    if match is None or line not in _forms(match["call"]):
        return None
    command = match["program"]
    if match["opening"] is not None:
        command = match["opening"] + (match["literal"] or re.sub(r'\\(["$`])', r"\1", match["escaped"] or ""))
    return command if match["program"] in (_as_word(command), _in_quotes(command)) else None


def _forms(line: str) -> list[str]:
    present = [in_any_shell(line), in_posix_shell(line), for_cursor_too(line), for_cursor_too(line, before_tool=True)]
    return present + [line + ending for ending in _EARLIER_GUARDS]


def grouped(handler: Payload, matcher: str | None) -> Payload:
    """An entry in which a matcher has a list of hooks."""
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}
