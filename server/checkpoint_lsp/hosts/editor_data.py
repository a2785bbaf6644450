"""Where VS Code and the editors made from it keep their user's data, and which folders their workspaces hold."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ..text import jsonc
from .payload import as_objects, first_text
from .reading.files import first_bytes, names_in, parse_record
from .reading.model import Folders

_URI = r"(?s)(file|vscode-remote)://([^/]*)(/.*)"
_LONGEST_WORKSPACE_FILE = 256 * 1024


class UserData(NamedTuple):
    """One installation's `User` folder."""

    folder: Path
    is_servers: bool = False
    """Whether it is a remote server's, to which this machine's folders are the remote ones."""

    def workspaces(self) -> Iterator[tuple[str, list[str]]]:
        """Yield the id of each workspace that has been open, with its folders on this machine."""
        storage = os.path.join(self.folder, "workspaceStorage")
        for name in names_in(storage):
            if record := parse_record(first_bytes(f"{storage}{os.sep}{name}{os.sep}workspace.json")):
                yield name, self.folders_of(record.get("folder"), record.get("workspace"))

    def storage_of(self, workspace: str) -> Path:
        return self.folder / "workspaceStorage" / workspace

    def folders_of(self, folder_uri: object, workspace_uri: object) -> list[str]:
        """Return a workspace's one folder, or those that its file lists."""
        if not (file := self._local(workspace_uri)):
            return [folder] if (folder := self._local(folder_uri)) else []
        text = first_bytes(file, _LONGEST_WORKSPACE_FILE).decode("utf-8-sig", "replace")
        listed = as_objects((parse_record(jsonc.as_plain_json(text)) or {}).get("folders"))
        paths = (first_text(each, ("path",)) or self._local(each.get("uri")) for each in listed)
        return [os.path.normpath(os.path.join(os.path.dirname(file), path)) for path in paths if path]

    def _local(self, uri: object) -> str:
        """Return a URI's path, unless it is on another machine, where the same path is another folder."""
        scheme, authority, _ = _parts(uri)
        is_this_wsl = authority.lower() == f"wsl+{os.environ.get('WSL_DISTRO_NAME')}".lower()
        return path_of(uri) if scheme == "file" or self.is_servers or is_this_wsl else ""


def user_data(products: Iterable[str], servers: Iterable[str]) -> list[UserData]:
    """Return where these products keep their data. `servers` are their remote servers' folders in the home folder."""
    home = Path.home()
    if sys.platform == "win32":
        usual = Path(os.environ.get("APPDATA") or home / "AppData/Roaming")
    elif sys.platform == "darwin":
        usual = home / "Library/Application Support"
    else:
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
    parents = [usual, *_folder_in("VSCODE_APPDATA")]
    desktop = [parent / product for product in products for parent in parents]
    desktop += (folder / "user-data" for folder in _folder_in("VSCODE_PORTABLE"))
    remote = [folder / "data" for folder in (*(home / each for each in servers), *_folder_in("VSCODE_AGENT_FOLDER"))]
    return [UserData(folder / "User", folder in remote) for folder in dict.fromkeys(desktop + remote)]


def path_of(uri: object) -> str:
    """Return the path of a file's URI, which is a string or an object of its parts. Anything else gives none."""
    scheme, authority, path = _parts(uri)
    if scheme not in ("file", "vscode-remote") or not path or "\0" in path:
        return ""
    if scheme == "file" and authority:
        path = f"//{authority}{path}"
    elif path[2:3] == ":" and path[1].isalpha():
        path = path[1].upper() + path[2:]
    return os.path.normpath(path)


def folder_worked_in(folders: list[str], paths: Iterable[str]) -> str:
    """Return a workspace's only folder, or the one that holds most of these paths, or none."""
    if len(folders) == 1:
        return folders[0]
    deepest_first = sorted(folders, key=len, reverse=True)
    holders = (next((each for each in deepest_first if is_inside(path, each)), "") for path in paths)
    return next((folder for folder, _ in Counter(holders).most_common() if folder), "")


def is_inside(path: str, folder: str) -> bool:
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def is_wanted(workspace: list[str], folders: Folders) -> bool:
    return any(map(folders.admits, workspace))


def _folder_in(variable: str) -> list[Path]:
    return [Path(value)] if (value := os.environ.get(variable)) else []


def _parts(uri: object) -> tuple[str, str, str]:
    """Return a URI's scheme, authority and path."""
    if isinstance(uri, dict):
        scheme = first_text(uri, ("scheme",)) or "file"
        return scheme, first_text(uri, ("authority",)), first_text(uri, ("path", "fsPath"))
    found = re.fullmatch(_URI, uri) if isinstance(uri, str) else None
    return (found[1], unquote(found[2]), unquote(found[3])) if found else ("", "", "")
