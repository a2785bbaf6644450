"""The `<!-- checkpoint-ignore -->` comments."""

import re

from ..text.source import Source, Span

_COMMENT = re.compile(r"<!-- ?checkpoint-ignore(-file)?(?![\w-]):? ?((?:[a-z]+(?:-[a-z]+)*[, ]*){0,30})")
_EVERY_RULE = ""
_EVERY_LINE = None


class Silences:
    """The rules that a note's comments turn off, and on which lines."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._silenced: set[tuple[int | None, str]] = set()
        for match in _COMMENT.finditer(source.text):
            line = _EVERY_LINE if match[1] else _target_line(source, match.start())
            for rule in match[2].replace(",", " ").split() or [_EVERY_RULE]:
                self._silenced.add((line, rule))

    def cover(self, rule: str, span: Span) -> bool:
        """Whether a comment silences this rule's finding at that span."""
        if not self._silenced:
            return False
        line = self._source.position(span.start)[0]
        ways = [(line, rule), (line, _EVERY_RULE), (_EVERY_LINE, rule), (_EVERY_LINE, _EVERY_RULE)]
        return not self._silenced.isdisjoint(ways)


def _target_line(source: Source, offset: int) -> int:
    """Return the line that a comment applies to: its own, or the next one with text if it stands alone."""
    line, column = source.position(offset)
    if source.lines[line][:column].strip(" \t#"):
        return line
    return next((number for number in range(line + 1, len(source.lines)) if source.lines[number].strip()), line)
