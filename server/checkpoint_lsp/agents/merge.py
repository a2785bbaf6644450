"""Putting our entries into a host's files, and taking them out, with everything else left as it is."""

import json
import re
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import tomlkit

from .hosts.base import Host

_NAME = "checkpoint"
_OUR_HOOK = re.compile(r"checkpoint(?:\.exe|\.cmd)?\"? hook --host \w+$")
_OUR_MARK = "Written by `checkpoint init`"


class Unparsable(Exception):
    pass


def hooks(host: Host, text: str | None, command: str | None) -> str | None:
    def change(settings: dict[str, Any]) -> None:
        events = _table(settings, "hooks")
        wanted = host.hook_entries(command) if command else {}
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


def mcp_json(host: Host, text: str | None, command: str | None) -> str | None:
    def change(settings: dict[str, Any]) -> None:
        ours = {"type": "stdio", "command": command, "args": ["mcp", *host.mcp_arguments]} if command else None
        _set_server(_table(settings, host.mcp_key), ours)
        if not settings[host.mcp_key]:
            del settings[host.mcp_key]

    return _edit_json(text, change, {})


def mcp_toml(text: str | None, command: str | None) -> str | None:
    try:
        settings = tomlkit.parse(text or "")
    except tomlkit.exceptions.TOMLKitError as error:
        raise Unparsable(f"it is not valid TOML ({error})") from None
    before = settings.unwrap()
    settings.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
    _set_server(_table(settings, "mcp_servers"), {"command": command, "args": ["mcp"]} if command else None)
    if not settings["mcp_servers"]:
        del settings["mcp_servers"]
    if settings.unwrap() == before:
        return text
    new = tomlkit.dumps(settings).rstrip()
    return new + "\n" if new else None


def own_file(template: Path, text: str | None, command: str | None) -> str | None:
    """A file without our mark is the user's."""
    if text is not None and _OUR_MARK not in text:
        return text
    return template.read_text("utf-8") if command else None


def _with_entry(entries: list[Any], wanted: object) -> list[Any]:
    """One event's entries with the wanted one in its place or last, and no other of ours."""
    kept = []
    for entry in entries:
        if (rest := entry if entry == wanted else _without_ours(entry)) is not None:
            kept.append(rest)
    return kept if wanted is None or wanted in kept else [*kept, wanted]


def _without_ours(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    if _OUR_HOOK.search(str(entry.get("command"))):
        return None
    if not isinstance(entry.get("hooks"), list) or not entry["hooks"]:
        return entry
    kept = [handler for handler in entry["hooks"] if _without_ours(handler) is not None]
    return entry | {"hooks": kept} if kept else None


def _set_server(servers: Any, ours: Any) -> None:
    old = servers.get(_NAME)
    is_ours = isinstance(old, dict) and "checkpoint" in str(old.get("command")) and "mcp" in old.get("args", ())
    if old is not None and not is_ours:
        if ours:
            raise Unparsable(f'it already has another MCP server called "{_NAME}"')
    elif not ours:
        servers.pop(_NAME, None)
    elif old is None:
        servers[_NAME] = ours
    else:
        old.update(ours)


def _table(settings: Any, key: str) -> Any:
    if not isinstance(settings.setdefault(key, {}), dict):
        raise Unparsable(f"`{key}` is not an object")
    return settings[key]


def _edit_json(text: str | None, change: Callable[[dict[str, Any]], None], required: dict[str, object]) -> str | None:
    try:
        before = json.loads((text or "").strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise Unparsable(f"it is not plain JSON, or has comments that would be lost ({error})") from None
    if not isinstance(before, dict):
        raise Unparsable("it is not a JSON object")
    settings = deepcopy(before)
    change(settings)
    if settings == {key: value for key, value in before.items() if value != {} or key in settings}:
        return text
    if settings in ({}, required):
        return None
    indent = re.search(r"(?m)^[ \t]+(?=\")", text or "")
    complete = {key: value for key, value in required.items() if key not in settings} | settings
    return json.dumps(complete, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
