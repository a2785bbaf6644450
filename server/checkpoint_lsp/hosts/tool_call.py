"""One call of an agent's tool, from a hook's payload or a transcript. Hooks load this on every call."""

import os
import re
import shlex
from functools import cached_property
from typing import TYPE_CHECKING

from ..conversations.shell import SHELLS, may_write
from .our_calls import OurCall, in_command, in_tool
from .payload import as_object, first_text, first_value, texts_at

if TYPE_CHECKING:
    from .base import Host

EDITING_WORDS = ("write", "edit", "create", "replace", "patch", "insert")
"""A tool that edits files has one of these in its name."""

_PATCH = "*** Begin Patch"
_FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")
"""The arguments by which the hosts' shell tools take a folder."""
_OTHER_PATH_KEYS = ("filePath", "filepath", "relative_path", "target_file", "target_notebook", "pathInProject")
"""The arguments by which MCP servers, and tools of only some hosts, take a file."""


class ToolCall:
    """A tool's name and arguments, and what they mean.

    It is a plain class, because importing dataclasses would double the cost of a hook that has no work.
    """

    def __init__(self, host: "Host", tool: str, arguments: object, folder: str = "") -> None:
        self.host, self.tool, self._arguments, self._folder = host, tool, arguments, folder
        self.input = as_object(arguments)

    @property
    def folder(self) -> str:
        """The folder that the tool's relative paths start from."""
        return self._folder

    @property
    def command_folder(self) -> str:
        """The folder in which its shell command starts."""
        return self.place_of(first_text(self.input, _FOLDER_KEYS))

    def place_of(self, path: str) -> str:
        """Return the absolute path for one in the tool's input."""
        return os.path.normpath(os.path.join(self.folder, os.path.expanduser(path.replace("\0", ""))))

    @cached_property
    def command(self) -> str:
        """The shell command, if the tool runs one."""
        command = first_value(self.input, ("command", "cmd")) if self.tool.lower() in self.host.shell_tools else None
        if not isinstance(command, list):
            return command if isinstance(command, str) else ""
        words = list(map(str, command))
        is_script = len(words) == 3 and os.path.basename(words[0]) in SHELLS and words[1] in ("-c", "-lc")
        return words[2] if is_script else shlex.join(words)

    @cached_property
    def command_may_write(self) -> bool:
        return bool(self.command) and may_write(self.command)

    @cached_property
    def our_calls(self) -> list[OurCall]:
        """The saves, notes and restores that the tool makes, by MCP or in the shell."""
        return in_command(self.command) if self.command else in_tool(self.tool, self.input)

    @property
    def starts_subagent(self) -> bool:
        return self.tool.lower() in self.host.subagent_tools

    @property
    def is_mcp(self) -> bool:
        """Whether the tool is an MCP server's. The file that it names may then be on another machine."""
        return self.tool.lower().startswith("mcp")

    @cached_property
    def edited_paths(self) -> list[str]:
        """The files that a tool other than the shell writes."""
        if self.patch:
            return re.findall(r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+?)\r?$", self.patch)
        return self._paths() if self._tool_name_has(*EDITING_WORDS) else []

    @cached_property
    def deleted_paths(self) -> list[str]:
        """The files that a tool other than the shell deletes."""
        if self.patch:
            return re.findall(r"(?m)^\*\*\* Delete File: (.+?)\r?$", self.patch)
        return self._paths() if self._tool_name_has("delete") else []

    @cached_property
    def patch(self) -> str:
        """The patch that is applied. Copilot CLI calls its tool "Edit", and gives the patch as the whole input."""
        if isinstance(self._arguments, str) and self._arguments.lstrip().startswith(_PATCH):
            return self._arguments
        return first_text(self.input, ("input", "command", "patchText")) if self._tool_name_has("patch") else ""

    def in_edits(self, keys: tuple[str, ...]) -> list[str]:
        """Return the texts under these keys, in the input and in each edit that it lists."""
        edits = [self.input]
        for key in self.host.edit_list_keys:
            if isinstance(listed := self.input.get(key), list):
                edits += map(as_object, listed)
        return [text for edit in edits for text in texts_at(edit, keys)]

    def _paths(self) -> list[str]:
        return self.in_edits(self.host.path_keys) or self.in_edits(_OTHER_PATH_KEYS)

    def _tool_name_has(self, *words: str) -> bool:
        return any(word in self.tool.lower() for word in words)
