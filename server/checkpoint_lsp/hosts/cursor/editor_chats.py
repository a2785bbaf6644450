"""The conversations in the database of Cursor's editor. It also holds credentials, so rows are selected by key."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import Unreadable
from ..editor_data import UserData, is_wanted, user_data
from ..payload import Payload, as_object, as_objects, first_text
from ..reading.files import database, parse_record
from ..reading.model import Folders, Reader, Transcript
from ..reading.times import seconds_of
from . import Cursor
from .editor_replay import read_conversation, stored

if TYPE_CHECKING:
    from sqlite3 import Connection

_DATABASE = "globalStorage/state.vscdb"
_TIMES = ("createdAt", "lastUpdatedAt", "checkpointAt", "conversationCheckpointLastUpdatedAt")
_Header = tuple[Payload, list[str]]
"""What an index says of a conversation, with the folders of its workspace."""


class CursorEditorReader(Reader):
    host = Cursor()
    title = "Cursor's editor"

    def locations(self) -> list[Path]:
        return [data.folder / _DATABASE for data in _installations()]

    def find(self, folders: Folders) -> Iterator[Transcript]:
        for data in _installations():
            if os.path.isfile(file := data.folder / _DATABASE):
                seen = {""}
                for header, workspace in _headers(data, folders):
                    if (name := first_text(header, ("composerId",))) not in seen and _is_conversation(header):
                        modified = max(seconds_of(header.get(key)) for key in _TIMES)
                        read = partial(read_conversation, file, name, workspace, modified)
                        yield Transcript(name, workspace[0] if len(workspace) == 1 else "", modified, 0, file, read)
                    seen.add(name)


def _installations() -> list[UserData]:
    return user_data(("Cursor", "Cursor Nightly"), (".cursor-server",))


def _is_conversation(header: Payload) -> bool:
    """Whether it is neither a subagent's nor a tab in which nothing was sent."""
    is_other = any(header.get(key) for key in ("isSubagent", "subagentInfo", "isDraft"))
    return not is_other and bool(header.get("lastUpdatedAt") or header.get("name"))


def _headers(data: UserData, folders: Folders) -> Iterator[_Header]:
    """Yield from the present index or that of 3.0, and then from the older list of each workspace."""
    workspaces = dict(data.workspaces())
    with database(data.folder / _DATABASE) as connection:
        has_table = connection.execute("pragma table_info(composerHeaders)").fetchall()
        headers = list((_in_table if has_table else _in_one_list)(connection, data, workspaces, folders))
    yield from headers
    for name, workspace in workspaces.items():
        if is_wanted(workspace, folders) and os.path.isfile(file := data.storage_of(name) / "state.vscdb"):
            listed = []
            with suppress(Unreadable), database(file) as connection:
                listed = as_objects(stored(connection, "composer.composerData", "ItemTable").get("allComposers"))
            yield from ((header, workspace) for header in listed)


def _in_table(
    connection: "Connection", data: UserData, workspaces: dict[str, list[str]], folders: Folders
) -> Iterator[_Header]:
    for name, number in connection.execute("select workspaceId, max(rowid) from composerHeaders group by 1").fetchall():
        workspace = workspaces.get(name) or _folders_in(next(_rows(connection, "rowid", number), {}), data)
        if is_wanted(workspace, folders):
            for header in _rows(connection, "workspaceId", name):
                own = workspaces.get(name) or _folders_in(header, data)
                yield from [(header, own)] if is_wanted(own, folders) else []


def _rows(connection: "Connection", column: str, value: object) -> Iterator[Payload]:
    """Yield rows of the index, each merged with its JSON. Versions differ in their columns."""
    rows = connection.execute(f"select * from composerHeaders where {column} is ?", (value,))
    for values in rows:
        row = {each[0]: cell for each, cell in zip(rows.description, values, strict=True) if cell is not None}
        details = parse_record(text) if isinstance(text := row.pop("value", None), str | bytes) else None
        yield (details or {}) | row


def _in_one_list(
    connection: "Connection", data: UserData, workspaces: dict[str, list[str]], folders: Folders
) -> Iterator[_Header]:
    for header in as_objects(stored(connection, "composer.composerHeaders", "ItemTable").get("allComposers")):
        name = first_text(as_object(header.get("workspaceIdentifier")), ("id",))
        if is_wanted(workspace := workspaces.get(name) or _folders_in(header, data), folders):
            yield header, workspace


def _folders_in(header: Payload, data: UserData) -> list[str]:
    identifier = as_object(header.get("workspaceIdentifier"))
    return data.folders_of(identifier.get("uri"), identifier.get("configPath"))
