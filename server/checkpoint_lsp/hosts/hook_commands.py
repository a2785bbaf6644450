"""The shell lines that call us. A committed one must be harmless where we are not installed, in any host's shell."""

import re
from collections.abc import Iterator

from ..conversations.shell import calls_in, only_reads
from .payload import Payload

PORTABLE = "checkpoint"
TIMEOUT = 10

_NOWHERE = "${NUL-/dev/null}"
"""To sh this is a default value, and to PowerShell an empty variable. Both discard what is sent there."""
_ONLY_POWERSHELL = "3>${NUL-/}"
"""To PowerShell this discards warnings. sh cannot write to `/`, nor fish to no file, so they skip the command."""
_POWERSHELL_EXITS = rf"echo >{_NOWHERE} \; exit 0"
"""To sh and fish the `exit` is a word to print. PowerShell does not escape with a backslash."""
_THEN_EXIT_0 = r"eval trap 'exit\ 0' EXIT"
"""A bare `trap` is a keyword to PowerShell, which would refuse the whole line."""
_EARLIER_GUARDS = ("", " || true", f" >{_NOWHERE} 2>&1; echo '{{}}'")
"""The endings of lines that `init` once wrote, and now replaces."""


def call(command: str, host: str, via: str | None) -> str:
    """Return the bare call of the hook, which the functions below guard for each shell."""
    return f"{_as_word(command)} hook --host {host}" + (f" --via {via}" if via else "")


def _as_word(command: str) -> str:
    """Quote a path from its second character: to PowerShell, a line that opens with a quote is only a string."""
    plain = re.match(r"[\w./:-]*", command)
    if plain and plain[0] == command:
        return command
    opening = command[:1] if plain and plain[0] else ""
    rest = command.removeprefix(opening)
    return f"{opening}'{rest}'" if re.search('["$`]', rest) and "'" not in rest else opening + _in_quotes(rest)


def _in_quotes(text: str) -> str:
    return '"' + re.sub(r'(["$`])', r"\\\1", text) + '"'


def in_any_shell(line: str) -> str:
    """Guard a call so that it is silent and exits 0, in sh and in Windows PowerShell, which knows no `||`."""
    return f"{line} 2>{_NOWHERE}; exit 0"


def for_cursor_too(line: str, *, before_tool: bool = False) -> str:
    """Guard a call so that it gets the payload however Cursor passes it, and is silent without the command.

    On Windows, Cursor pipes the payload into the line's first command. Its command line elsewhere appends it as a
    here-document, which only the last command gets. So the call stands twice: PowerShell runs the first and exits,
    and sh and fish run the second. Every other command is one that those two know, since fish would search the
    system's packages for any other. Before a tool we have nothing to say, and Cursor may block the tool unless it
    gets an object.
    """
    first, second = (f">{_NOWHERE} 2>&1", ">/dev/null 2>&1") if before_tool else (f"2>{_NOWHERE}", "2>/dev/null")
    answer = "echo '{}'; " if before_tool else ""
    return f"{line} {first} {_ONLY_POWERSHELL}; {answer}{_POWERSHELL_EXITS}; {_THEN_EXIT_0}; {line} {second}"


def in_posix_shell(line: str) -> str:
    """Guard a call for sh alone."""
    return f"{line} 2>/dev/null || true"


def in_powershell(line: str) -> str:
    """Guard a call for PowerShell alone."""
    return f"try {{ & {line} }} catch {{}}; exit 0"


def is_ours(line: str) -> bool:
    """Whether a line ends in a call of our hook, also with words of the user's before it, such as `uv run`."""
    endings = (*_EARLIER_GUARDS, in_any_shell(""), in_posix_shell(""), " 2>/dev/null", " >/dev/null 2>&1")
    return any(
        line.endswith(arguments + ending) and (ending or PORTABLE in program)
        for program, arguments in _hook_calls(line)
        for ending in endings
    )


def program_in(line: str) -> str | None:
    """Return the program that a line calls, if `init` could have written all of it."""
    for program, arguments in _hook_calls(line):
        if any(line in _forms(word + arguments) for word in (_as_word(program), _in_quotes(program))):
            return program
    return None


def _hook_calls(line: str) -> Iterator[tuple[str, str]]:
    """Yield the program and the arguments of each call that ends as `call` writes it."""
    for each in calls_in(line):
        words = (each.path, *each.words[1:])
        count = 5 if words[-2:-1] == ("--via",) else 3
        is_only_named = len(words) > count + 1 and only_reads(each._replace(outputs=()))
        is_plain = all(word.lstrip("-").isalpha() for word in words[-count:])
        if words[-count:][:2] == ("hook", "--host") and len(words) > count and is_plain and not is_only_named:
            yield words[-count - 1], " " + " ".join(words[-count:])


def _forms(line: str) -> list[str]:
    present = [in_any_shell(line), in_posix_shell(line), for_cursor_too(line), for_cursor_too(line, before_tool=True)]
    return present + [line + ending for ending in _EARLIER_GUARDS]


def grouped(handler: Payload, matcher: str | None) -> Payload:
    """Return an entry in which a matcher has a list of hooks."""
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}
