"""Not written yet."""

from collections.abc import Iterator
from pathlib import Path

from ..reading.model import Folders, Reader, Transcript


class CodexReader(Reader):
    title = ""

    def locations(self) -> list[Path]:
        return []

    def find(self, folders: Folders) -> Iterator[Transcript]:
        return iter(())
