"""What a checkpoint says of each range of code that it cites, for showing beside that code."""

from typing import NamedTuple

from ..claims.file.evidence import present_lines
from ..note.parser.escape import escape_markup
from ..rules.condition import file_state_of
from ..rules.model import Checked
from ..text.redaction import truncate

_MAX_CITATIONS = 500


class Citation(NamedTuple):
    """A cited range, and the line of the note that cites it."""

    path: str
    first: int
    last: int
    state: str
    note_line: int
    said: str
    """The text of that line."""
    hover: str
    """Markdown, in which nothing of the note is live."""


def citations(checked: Checked) -> list[Citation]:
    """Return the cited ranges, where they are now. A file that is cited whole has no line to mark."""
    checkpoint, found = checked.checkpoint, []
    older = checkpoint.source.lines_in(entry.span for entry in checkpoint.older_entries)
    for verdict in checked.files:
        lines, at = present_lines(verdict), checkpoint.source.position(verdict.claim.span.start)[0]
        if lines and verdict.evidence.is_file and not verdict.evidence.is_past_end and at not in older:
            said, (state, detail) = truncate(checkpoint.source.lines[at].lstrip("-*+> \t"), 400), file_state_of(verdict)
            name = escape_markup(truncate(checkpoint.name))
            hover = f"**Checkpoint {name}**\n\n> {_escaped(said)}\n\n{escape_markup(detail)}"
            found.append(Citation(verdict.evidence.path, lines.first, lines.last, state, at + 1, said, hover))
    return found[:_MAX_CITATIONS]


def _escaped(text: str) -> str:
    """Escape text for Markdown, without its backticks, which would only be noise."""
    return escape_markup(text.replace("`", ""))
