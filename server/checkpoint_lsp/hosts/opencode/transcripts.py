"""Where OpenCode keeps its conversations: in a database for each release channel, and before 1.2 in JSON files."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...errors import Unreadable
from ..reading.files import names_in
from ..reading.model import Folders, Reader, Transcript
from . import OpenCode
from .json_files import in_files
from .tables import in_database


class OpenCodeReader(Reader):
    host = OpenCode()
    title, launcher = host.title, host.launcher

    def locations(self) -> list[Path]:
        """Return its data folder, which is the same on every system, and any database that is put elsewhere."""
        data = Path(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"), "opencode")
        chosen = os.environ.get("OPENCODE_DB")
        return [data, data / chosen] if chosen and chosen != ":memory:" else [data]

    def find(self, folders: Folders) -> Iterator[Transcript]:
        """Yield each conversation once. An upgrade leaves the older copy behind."""
        data, *chosen = self.locations()
        named = (data / name for name in sorted(names_in(data)) if name.startswith("opencode") and name.endswith(".db"))
        found, errors = [], []
        for file in filter(os.path.isfile, dict.fromkeys([*chosen, *named])):
            try:
                found += in_database(file, folders)
            except Unreadable as error:
                errors.append(error)
        newest: dict[str, Transcript] = {}
        for each in (*found, *in_files(data / "storage", folders, {each.id for each in found})):
            if each.id not in newest or each.modified > newest[each.id].modified:
                newest[each.id] = each
        yield from newest.values()
        if errors:
            raise errors[0]
