"""Git's answers about fixed commits, which never go out of date."""

_KEPT_BYTES = 8 * 1024 * 1024
"""From one workspace snapshot to the next, in a process that lives on."""
_MOST_BYTES = 96 * 1024 * 1024
"""Within one snapshot."""
_BYTES_PER_KEY = 300

Key = tuple[str, ...]


class QueryCache:
    """Outputs by their queries. When it is full it starts again, so any entry may be missing."""

    def __init__(self) -> None:
        self._entries: dict[Key, bytes] = {}
        self._size = 0

    def get(self, key: Key) -> bytes | None:
        return self._entries.get(key)

    def add(self, entries: dict[Key, bytes]) -> None:
        self._empty_above(_MOST_BYTES)
        self._entries.update(entries)
        self._size += len(entries) * _BYTES_PER_KEY + sum(map(len, entries.values()))

    def trim(self) -> None:
        """Give up the memory that a large check has taken."""
        self._empty_above(_KEPT_BYTES)

    def _empty_above(self, limit: int) -> None:
        if self._size > limit:
            self._entries, self._size = {}, 0
