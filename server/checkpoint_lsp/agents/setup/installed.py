"""Finding what is set up: each file's hooks and MCP server of ours, as they stand in it."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from ...actions.host_files import SettingsFile
from ...errors import CheckpointError
from ...hosts import HOSTS, hook_commands
from ...hosts.base import Comments, Host, McpFile
from ...hosts.payload import as_object, as_objects
from ...text import jsonc
from ...text.encoding import decode
from . import host_config
from .scopes import Scope

PARTS = {"hooks": "hooks", "mcp": "MCP server"}

_LINE_KEYS = ("command", "bash", "powershell", "commandWindows")
_NOT_JSON = "the file is not valid JSON"
_PLUGIN_IS_ON = r'"checkpoint@[\w.-]+"(?:\s*:\s*true|\]\s*enabled\s*=\s*true)'


class HookLine(NamedTuple):
    """A line of ours in a hooks file."""

    event: str
    key: str
    """Its key in the entry, which says for which shell it is."""
    text: str


class Installed(NamedTuple):
    """Our hooks or our MCP server, as one of a host's files has them."""

    host: Host
    scope: str
    """`project`, `user`, `extension` or `plugin`."""
    part: Literal["hooks", "mcp"]
    file: SettingsFile
    words: tuple[str, ...] = ()
    """The program and its arguments. Empty if `init` did not write them, since a repository may name anything."""
    lines: tuple[HookLine, ...] = ()
    """The lines that call it, for the host's shells."""
    fault: str | None = None
    """What is wrong with the file itself. `init` corrects that only if it is also outdated."""
    is_outdated: bool = False
    is_of_main_checkout: bool = False

    @property
    def path(self) -> str:
        """The file as the user is shown it."""
        return str(self.file.named) if self.is_of_main_checkout else self.file.label

    @property
    def text(self) -> str:
        return _text_of(self.file)


def installed(scope: Scope, host: Host) -> Iterator[Installed]:
    """Yield what is set up in a host's files in this scope."""
    for via, file in scope.hooks_as_read(host).items():
        if " hook --host " in (text := _text_of(file)) or host_config.SCRIPT_CALL.search(text):
            found = Installed(host, scope.name, "hooks", file, is_of_main_checkout=file.base != scope.base)
            yield from _in_script(found, via, text) if host.script else _in_hooks_file(found, via, text)
    for servers in scope.files(host).mcp:
        file = scope.file(host, servers.path)
        yield from _in_mcp_file(Installed(host, scope.name, "mcp", file), servers, _text_of(file))


def installed_plugin(host: Host) -> Iterator[Installed]:
    """Yield the plugin's hooks and server, if the host has it switched on. Only Cursor has hooks of its own in it."""
    user = Scope.of_user()
    listed = user.file(host, host.plugins_file) if host.plugins_file else None
    folders = [folder for pattern in host.plugin_folders for folder in sorted(user.base.glob(pattern))]
    if folders:
        file, form = SettingsFile(user.base, folders[0], in_project=False), host
    elif listed and re.search(_PLUGIN_IS_ON, _text_of(listed)):
        file, form = listed, HOSTS["claude"]
    else:
        return
    lines = _lines_as_written(form, "plugin", hook_commands.PORTABLE)
    yield Installed(host, "plugin", "hooks", file, (hook_commands.PORTABLE, "hook", "--host", form.name), lines)
    yield Installed(host, "plugin", "mcp", file, (hook_commands.PORTABLE, "mcp"))


def has_skill_alone(scope: Scope, host: Host) -> bool:
    """Whether it is set up for a host that takes no hooks and no server, so that there is nothing to try."""
    files = scope.files(host)
    return not (files.hooks or files.mcp) and any(_text_of(scope.file(host, path)) for path, _ in files.texts)


def _text_of(file: SettingsFile) -> str:
    with suppress(CheckpointError):
        return decode(file.read() or b"").text
    return ""


def _in_script(found: Installed, via: str | None, text: str) -> Iterator[Installed]:
    call = host_config.SCRIPT_CALL.search(text)
    program = str(as_object(f'{{"program": {call[1][1:].partition(", ")[0]}}}').get("program", "")) if call else ""
    found = found._replace(is_outdated=bool(program) and _would_change(found.host, via, text, program))
    yield found._replace(words=_if_trusted(found.file, program, "hook", "--host", found.host.name))
    yield found._replace(part="mcp", words=_if_trusted(found.file, program, "mcp"))


def _in_hooks_file(found: Installed, via: str | None, text: str) -> Iterator[Installed]:
    host, settings = found.host, _settings_in(text)
    if settings is None:
        yield found._replace(fault=_NOT_JSON)
        return
    ours = list(_our_lines(as_object(settings.get("hooks"))))
    main = [line for line in ours if line.key in ("command", "bash")]
    programs = {hook_commands.program_in(line.text) for line in main}
    starts = [line.text for line in main if line.event == host.start_event]
    if ours and (fault := _why_not_read(text, host, host.hooks_comments)):
        yield found._replace(fault=fault)
    elif ours and settings.get("disableAllHooks") is True:
        yield found._replace(fault="`disableAllHooks` switches them off")
    elif ours and not starts:
        yield found._replace(fault=f"the one for {host.start_event} is missing", is_outdated=True)
    elif starts:
        first = hook_commands.program_in(starts[-1]) or ""
        for program in [first, *sorted(filter(None, programs - {first}))]:
            words = _if_trusted(found.file, program, "hook", "--host", host.name)
            known = _lines_as_written(host, via, program)
            lines = tuple(each for each in ours if each in known or hook_commands.program_in(each.text) == program)
            is_outdated = bool(words) and program == first and _would_change(host, via, text, program)
            yield found._replace(words=words, lines=lines if words else (), is_outdated=is_outdated)


def _settings_in(text: str) -> dict[str, object] | None:
    with suppress(ValueError, RecursionError):
        return as_object(jsonc.loads(text)) or None
    return None


def _why_not_read(text: str, host: Host, accepted: Comments) -> str | None:
    """Say why the host ignores a file that an editor would read."""
    if accepted is Comments.NONE and jsonc.comments_in(text):
        return f"the file has a comment, and {host.title} reads none"
    if accepted is not Comments.WITH_TRAILING_COMMAS and jsonc.as_plain_json(text) != jsonc.without_comments(text):
        return f"the file has a comma before a closing bracket, which {host.title} refuses"
    return None


def _would_change(host: Host, via: str | None, text: str, program: str) -> bool:
    text = text.replace("\r\n", "\n")
    with suppress(host_config.Unparsable):
        return host_config.hooks(host, via, text, program) != text
    return False


def _lines_as_written(host: Host, via: str | None, program: str) -> tuple[HookLine, ...]:
    entries = host.hook_entries(hook_commands.call(program, host.name, via))
    return tuple(_our_lines({event: [entry] for event, entry in entries.items()}))


def _our_lines(events: dict[str, object]) -> Iterator[HookLine]:
    """Yield each shell's line of the entries that call us."""
    for event, entries in events.items():
        for entry in as_objects(entries):
            yield from _our_lines({event: entry.get("hooks")})
            if hook_commands.is_ours(str(entry.get("bash") or entry.get("command"))):
                yield from (HookLine(event, key, line) for key in _LINE_KEYS if isinstance(line := entry.get(key), str))


def _in_mcp_file(found: Installed, servers: McpFile, text: str) -> Iterator[Installed]:
    is_toml = servers.path.endswith(".toml")
    try:
        settings = tomllib.loads(text) if is_toml else jsonc.loads(text or "{}")
    except (ValueError, RecursionError):
        if re.search(rf'"{host_config.SERVER}"\s*:|\.{host_config.SERVER}\]', jsonc.without_comments(text)):
            yield found._replace(fault="the file is not valid TOML" if is_toml else _NOT_JSON)
        return
    entry = as_object(as_object(as_object(settings).get(servers.key)).get(host_config.SERVER))
    if host_config.is_our_server(entry):
        is_as_written = entry["args"] == ["mcp", *servers.arguments]
        yield found._replace(
            words=_if_trusted(found.file, str(entry["command"]), "mcp") if is_as_written else (),
            fault=None if is_toml else _why_not_read(text, found.host, servers.comments),
        )


def _if_trusted(file: SettingsFile, program: str, *arguments: str) -> tuple[str, ...]:
    """Return the words to run, or none: a file that came with a repository may only call the command on PATH."""
    is_users_own = os.path.isabs(program) and not (file.in_project and file.is_tracked())
    return (program, *arguments) if program == hook_commands.PORTABLE or is_users_own else ()
