"""Copilot Chat's conversations in VS Code: a file for each, in the storage of its workspace."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..editor_data import UserData, is_wanted, user_data
from ..reading.files import file_transcript, names_in
from ..reading.model import Folders, Reader, Transcript
from . import Copilot
from .vscode_replay import read_chat

_PRODUCTS = ("Code", "Code - Insiders", "VSCodium", "Code - OSS")
_SERVERS = (".vscode-server", ".vscode-server-insiders", ".vscodium-server")


class VsCodeReader(Reader):
    host = Copilot()
    title = "Copilot Chat in VS Code"

    def locations(self) -> list[Path]:
        return [data.storage_of("") for data in user_data(_PRODUCTS, _SERVERS)]

    def find(self, folders: Folders) -> Iterator[Transcript]:
        for data in user_data(_PRODUCTS, _SERVERS):
            for name, workspace in data.workspaces():
                if is_wanted(workspace, folders):
                    yield from _chats(data, name, workspace)


def _chats(data: UserData, storage: str, workspace: list[str]) -> Iterator[Transcript]:
    """Yield a workspace's chats. One that was continued after an update has both forms, of which the log is newer."""
    chats, folder = data.storage_of(storage) / "chatSessions", workspace[0] if len(workspace) == 1 else ""
    names = set(names_in(chats))
    for name in sorted(names):
        if name.endswith(".jsonl") or (name.endswith(".json") and f"{name}l" not in names):
            file = chats / name
            yield from file_transcript(file.stem, folder, file, partial(read_chat, file, workspace))
