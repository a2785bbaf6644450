"""Recognising an agent's calls of our own tools and commands."""

from collections.abc import Iterable
from typing import NamedTuple

from ..conversations.shell import OUR_PROGRAM, calls_in, operands
from .payload import Payload

SWITCHES = ("--force", "--files", "--full", "--yes", "--undo", "--update")
"""The flags of `save` and `restore` that take no value. The command line's parser is too slow to load here."""

_ACTIONS = {
    "save": "save",
    "note": "note",
    "settle": "settle",
    "restore": "restore",
    "resume": "restore",
    "rollback": "restore",
}


class OurCall(NamedTuple):
    """A call that saves, adds a line to, settles or restores a checkpoint."""

    action: str
    """`save`, `note`, `settle` or `restore`."""
    arguments: tuple[str, ...]
    """All its words, by which the called process finds its conversation."""
    name: str | None
    """The checkpoint that a save or restore names."""


def in_tool(tool: str, arguments: Payload) -> list[OurCall]:
    """Return the call, if the tool is one of our MCP server's."""
    _, found, action = tool.rpartition("checkpoint_")
    if not found or action not in _ACTIONS.values():
        return []
    name = arguments.get("name")
    return [OurCall(action, texts_in(arguments.values()), str(name) if name else None)]


def texts_in(values: Iterable[object]) -> tuple[str, ...]:
    """Return the texts among a tool's arguments, and in those that are lists."""
    flat = (each for value in values for each in (value if isinstance(value, list) else [value]))
    return tuple(each for each in flat if isinstance(each, str))


def in_command(line: str) -> list[OurCall]:
    """Return a shell line's calls. One that asks for help, or restores a version of the history, does not count."""
    found = []
    for program, *words in (call.words for call in calls_in(line)):
        flags = {word.partition("=")[0] for word in words}
        if program == OUR_PROGRAM and words and words[0] in _ACTIONS and flags.isdisjoint(("-h", "--help", "--from")):
            name = next((words[at] for at in operands(words, SWITCHES) if at), None)
            found.append(OurCall(_ACTIONS[words[0]], tuple(words), name))
    return found
