"""Finding a line's stored baseline among those that the store holds."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ...analysis.line_identity import is_same_context, is_same_paragraph, paragraph_of
from ...note.model import Checkpoint
from ...note.reference import Reference
from ...store.baselines import NoteRecord, StoredBaseline
from ...text.redaction import redact

_Table = dict[str, dict[str, StoredBaseline]]


class StoredBaselineIndex:
    """The stored baselines of one note, by their references and the words around those."""

    def __init__(self, record: NoteRecord, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._current, self._dropped = _by_key(record.current), _by_key(record.dropped)

    def find(self, reference: Reference) -> StoredBaseline | None:
        """Return a line's baseline, even if the line was dropped once."""
        return self.find_current(reference) or self._find(self._dropped, reference)

    def find_current(self, reference: Reference) -> StoredBaseline | None:
        """Return a line's baseline, unless the line was dropped."""
        return self._find(self._current, reference)

    def of_same_words(self, reference: Reference) -> Iterator[StoredBaseline]:
        """Yield the current baselines of lines that differ from this one only in the path or numbers that they cite."""
        words = redact(reference.context).replace(reference.path, "")
        for key in self._keys_cited_no_more:
            path = re.sub(r":\d+-\d+$", "", key)
            for stored in self._current[key].values():
                if is_same_context(words, stored.context.replace(path, "")):
                    yield stored

    @cached_property
    def _keys_cited_no_more(self) -> list[str]:
        in_use = {self.find_current(reference) for reference in self._checkpoint.references}
        return [key for key, by_context in self._current.items() if not in_use.issuperset(by_context.values())]

    def _find(self, table: _Table, reference: Reference) -> StoredBaseline | None:
        by_context = table.get(reference.key)
        if not by_context:
            return None
        context = redact(reference.context)
        if context in by_context:
            return by_context[context]
        paragraph = redact(paragraph_of(self._checkpoint, reference))
        for stored in by_context.values():
            if is_same_context(context, stored.context) or is_same_paragraph(paragraph, stored.paragraph or ""):
                return stored
        return None


def _by_key(record: Iterable[StoredBaseline]) -> _Table:
    """Index baselines by reference, then by context. Of two for one line, the later counts."""
    table: _Table = {}
    for stored in record:
        table.setdefault(stored.key, {})[stored.context] = stored
    return table
