"""A note's Markdown as elements, with its cited files linked and the verdicts beside their lines."""

from ...claims.file.evidence import FileVerdict, present_lines
from ...note.endings import is_data_file
from ...note.model import Checkpoint
from ...rules.condition import file_state_of
from ...rules.model import Checked
from ...text.redaction import redact, sanitize
from ..parts import Tone
from ..verdicts import Mark, marks_by_line
from .markdown import CitedFile, TreeBuilder, parsable
from .nodes import Element, Node, badge, file_link

_TONES: dict[str, Tone] = {"unchanged": "good", "moved": "info", "changed": "warning", "unverified": "quiet"}


def note_nodes(checked: Checked) -> list[Node]:
    """Return the elements of the whole note."""
    cited = [CitedFile(each.claim.span, link_to(each)) for each in checked.files if each.evidence.is_file]
    text, builder = visible_text(checked.checkpoint), TreeBuilder(checked.checkpoint.source, cited)
    if is_data_file(checked.checkpoint.path):
        builder.add_verbatim(text)
    else:
        builder.add_markdown(text, has_front_matter=True)
    return builder.finished(_badges(checked))


def visible_text(checkpoint: Checkpoint) -> str:
    """Return the text with secrets as dots and our own header as blank lines. Every character keeps its offset."""
    text = checkpoint.source.text
    hidden = redact(text, keep_length=True)
    if hidden != text:
        text = "".join(old if old == new else "•" for old, new in zip(text, hidden, strict=True))
    if header := checkpoint.header_span:
        text = text[: header.start] + "\n" * (header.end - header.start) + text[header.end :]
    return parsable(text)


def link_to(verdict: FileVerdict) -> Element:
    """Return a link to where the cited lines are now, with the file's state as its title."""
    lines = present_lines(verdict)
    link = file_link(verdict.evidence.path, lines.first if lines else None)
    return link | {"title": sanitize(file_state_of(verdict)[1])}


def mark_badge(mark: Mark) -> Element:
    return badge(mark.text, "warning" if mark.is_warning else "info", mark.explanation)


def _badges(checked: Checked) -> dict[int, list[Node]]:
    """Return each line's badges: its marks in the text, or else whether its files were compared."""
    source = checked.checkpoint.source
    badges: dict[int, list[Node]] = {line: [*map(mark_badge, marks)] for line, marks in marks_by_line(checked).items()}
    states: dict[int, dict[str, str]] = {}
    for verdict in checked.files:
        line, (state, detail) = source.position(verdict.claim.span.start)[0], file_state_of(verdict)
        if verdict.evidence.is_file and line not in badges:
            states.setdefault(line, {})[state] = detail
    for line, details in states.items():
        worst = [state for state in details if state != "unchanged"] or ["unchanged"]
        badges[line] = [badge(state, _TONES[state], details[state]) for state in worst]
    return badges
