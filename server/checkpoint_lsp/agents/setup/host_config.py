"""Putting our entries into a host's files, and taking them out, with everything else left as it is.

Each function takes a file's text and the command to call, or None to remove our entries. A text of None is no file.
"""

import json
import re
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import tomlkit

from ...hosts import hook_commands
from ...hosts.base import Host, McpFile
from ...text import jsonc
from .json_edit import rewritten

SERVER = "checkpoint"
SCRIPT_CALL = re.compile(r"(?m)^const HOOK = (\[.*\]);\r?$")

_OUR_MARK = "Written by `checkpoint init`"


class Unparsable(Exception):
    """A settings file cannot be changed safely."""


def hooks(host: Host, via: str | None, text: str | None, command: str | None) -> str | None:
    """Return the text of a hooks file with our hooks set or removed."""
    if host.script:
        return _script(host, host.script, via, text, command)

    def change(settings: dict[str, Any]) -> None:
        events = _table(settings, "hooks")
        wanted = host.hook_entries(hook_commands.call(command, host.name, via)) if command else {}
        for event in dict.fromkeys([*events, *wanted]):
            old = events.get(event, [])
            if not isinstance(old, list):
                raise Unparsable(f"`hooks.{event}` is not a list")
            events[event] = _with_entry(old, wanted.get(event))
            if old and not events[event]:
                del events[event]
        if not events:
            del settings["hooks"]

    return _edit_json(text, change, {"version": host.hooks_version} if host.hooks_version else {})


def mcp(file: McpFile, text: str | None, command: str | None) -> str | None:
    """Return the text of an MCP file with our server set or removed."""
    if file.path.endswith(".toml"):
        return _mcp_toml(file, text, command)

    def change(settings: dict[str, Any]) -> None:
        ours = {"type": "stdio", "command": command, "args": ["mcp", *file.arguments]} if command else None
        _set_server(_table(settings, file.key), ours)
        if not settings[file.key]:
            del settings[file.key]

    return _edit_json(text, change, {})


def own_file(name: str, text: str | None, command: str | None) -> str | None:
    """Return the text of a file that is wholly ours. One without our mark is the user's, and stays."""
    if text is not None and _OUR_MARK not in text:
        return text
    return Path(__file__).with_name(name).read_text("utf-8") if command else None


def is_our_server(entry: Any) -> bool:
    """Whether an entry of an MCP file starts our server."""
    if not isinstance(entry, dict) or not isinstance(entry.get("args"), list):
        return False
    return hook_commands.PORTABLE in str(entry.get("command")) and "mcp" in entry["args"]


def _script(host: Host, name: str, via: str | None, text: str | None, command: str | None) -> str | None:
    new = own_file(name, text, command)
    if new is None or _OUR_MARK not in new:
        return new
    words = [command, "hook", "--host", host.name, *(["--via", via] if via else [])]
    return SCRIPT_CALL.sub(lambda _: f"const HOOK = {json.dumps(words)};", new)


def _mcp_toml(file: McpFile, text: str | None, command: str | None) -> str | None:
    try:
        settings = tomlkit.parse(text or "")
    except tomlkit.exceptions.TOMLKitError as error:
        raise Unparsable(f"it is not valid TOML ({error})") from None
    before = settings.unwrap()
    settings.setdefault(file.key, tomlkit.table(is_super_table=True))
    _set_server(_table(settings, file.key), {"command": command, "args": ["mcp"]} if command else None)
    if not settings[file.key] and before.get(file.key) != {}:
        del settings[file.key]
    if settings.unwrap() == before:
        return text
    new = tomlkit.dumps(settings).rstrip()
    return new + "\n" if new else None


def _with_entry(entries: list[Any], wanted: object) -> list[Any]:
    """Return one event's entries with the wanted one in its place or last, and no other of ours."""
    kept = []
    for entry in entries:
        if (rest := entry if entry == wanted else _without_ours(entry)) is not None:
            kept.append(rest)
    return kept if wanted is None or wanted in kept else [*kept, wanted]


def _without_ours(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    if hook_commands.is_ours(str(entry.get("command"))):
        return None
    if not isinstance(entry.get("hooks"), list) or not entry["hooks"]:
        return entry
    kept = [handler for handler in entry["hooks"] if _without_ours(handler) is not None]
    return entry | {"hooks": kept} if kept else None


def _set_server(servers: Any, ours: Any) -> None:
    old = servers.get(SERVER)
    if old is not None and not is_our_server(old):
        if ours:
            raise Unparsable(f'it already has another MCP server called "{SERVER}"')
    elif not ours:
        servers.pop(SERVER, None)
    elif old is None:
        servers[SERVER] = ours
    else:
        old.update(ours)


def _table(settings: Any, key: str) -> Any:
    if not isinstance(settings.setdefault(key, {}), dict):
        raise Unparsable(f"`{key}` is not an object")
    return settings[key]


def _edit_json(text: str | None, change: Callable[[dict[str, Any]], None], required: dict[str, object]) -> str | None:
    source = text or ""
    if not jsonc.without_comments(source).strip():
        source = f"{source.rstrip()}\n{{}}\n".lstrip()
    try:
        before = jsonc.loads(source)
    except (ValueError, RecursionError) as error:
        raise Unparsable(f"it is not valid JSON ({error})") from None
    if not isinstance(before, dict):
        raise Unparsable("it is not a JSON object")
    settings = deepcopy(before)
    change(settings)
    if settings == {key: value for key, value in before.items() if value != {} or key in settings}:
        return text
    if settings in ({}, required) and not jsonc.comments_in(source):
        return None
    return rewritten(source, {key: value for key, value in required.items() if key not in settings} | settings)
