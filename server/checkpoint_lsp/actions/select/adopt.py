"""Saying in `.checkpoint.toml` that a file is a checkpoint, or that it is none."""

import tomlkit

from ...errors import CheckpointError, UsageError
from ...fs.root import CONFIG
from ...text.display import well_formed
from ...text.encoding import Decoded, Encoding
from ...workspace import globs
from ...workspace.config import Config
from ...workspace.config_files import parse_config
from ...workspace.locations import locate
from ...workspace.workspace import Workspace
from ...workspace.writing import write_file
from ..save.work_state import is_opted_in


def adopt(workspace: Workspace, path: str) -> str:
    """Make a file, or a folder's Markdown files, checkpoints, and return a message. `path` is from the root."""
    is_folder = _require(workspace, path)
    if not is_folder and workspace.is_checkpoint(path):
        return f"{path} is a checkpoint already."
    if not is_folder and (reason := workspace.load(path).unreadable):
        raise CheckpointError(f"{path} cannot be a checkpoint: {reason}.")
    with workspace.store.lock():
        content = _moved(workspace, _pattern(path, is_folder), to="locations", out_of="exclude")
        config = parse_config({CONFIG: content})
        if not is_folder and locate(workspace.root, config, path) is None:
            raise CheckpointError(f"{path} matches a wider pattern under `exclude` in {CONFIG}. Narrow that first.")
        return f"Added {path} to `locations` in {CONFIG}.{_write(workspace, content, config)}"


def ignore(workspace: Workspace, path: str) -> str:
    """Exclude a file or a folder, and return a message."""
    is_folder = _require(workspace, path)
    with workspace.store.lock():
        content = _moved(workspace, _pattern(path, is_folder), to="exclude", out_of="locations")
        return f"Added {path} to `exclude` in {CONFIG}.{_write(workspace, content, parse_config({CONFIG: content}))}"


def _require(workspace: Workspace, path: str) -> bool:
    """Refuse a path that the config cannot name, and say whether it is a folder."""
    if path == ".":
        raise UsageError("That is the whole workspace. Name a file or a folder in it.")
    if not (workspace.root / path).exists():
        raise UsageError(f"{path} does not exist.")
    if well_formed(path) != path or "\\" in path:
        raise CheckpointError(f"The name of {path} cannot be written in {CONFIG}. Rename it first.")
    return (workspace.root / path).is_dir()


def _pattern(path: str, is_folder: bool) -> str:
    return globs.literal(path) + ("/" if is_folder else "")


def _moved(workspace: Workspace, pattern: str, *, to: str, out_of: str) -> bytes:
    """Return the config with the pattern in one list and not in the other. Its comments and layout stay."""
    text, encoding = workspace.read(CONFIG) if (workspace.root / CONFIG).exists() else Decoded("", Encoding())
    config = tomlkit.parse(text.replace("\r\n", "\n"))
    if pattern in config.get(out_of, ()):
        config.get(out_of, []).remove(pattern)
    if to not in config:
        config[to] = [pattern]
    elif pattern not in config.get(to, []):
        config.get(to, []).append(pattern)
    return encoding.encode(config.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n"))


def _write(workspace: Workspace, content: bytes, config: Config) -> str:
    """Write the config. Return a remark if it is the workspace's first, since that switches autosave on."""
    starts_autosave = config.autosave.enabled and not is_opted_in(workspace)
    write_file(workspace.root, CONFIG, content)
    return " That file also switches autosave on, unless it sets `autosave.enabled = false`." if starts_autosave else ""
