"""A new draft's hints, which are comments that a save takes out, and the place of its cursor."""

import re

from ...note.dialects import Dialect
from ...note.model import Checkpoint, Section
from ...note.roles import Role
from ...text.source import apply_edits

_HINTS = {
    Role.TASK: "What the work is for, in one line. Required.",
    Role.PHASE: "The stage that the work is in.",
    Role.PROGRESS: "What is done so far, and in which files.",
    Role.NOW: "What is begun and not finished.",
    Role.NEXT: "The very next step: a command to run or a change to make. Required.",
    Role.RESUME: "The steps to take on resuming, the very next one first. Required.",
    Role.REMAINING: "The steps that come later.",
    Role.BLOCKERS: "What stops the work, if anything does.",
    Role.CONSTRAINTS: "What the next reader must do, or must not.",
    Role.QUESTIONS: "What someone still has to answer.",
    Role.DECISIONS: "What was chosen, and why.",
    Role.TRIED: "What did not work, and why.",
    Role.FILES: "The files to read first.",
}
_WORDS = "|".join(map(re.escape, _HINTS.values()))
_COMMENT = rf"(?:<!-- (?:{_WORDS}) -->|# (?:{_WORDS})$)"
_HINT = re.compile(rf"(?m)^[ \t]*{_COMMENT}[ \t]*(?:\n|\Z)|[ \t]*{_COMMENT}[ \t]*$| ?{_COMMENT}")


def with_hints(draft: Checkpoint) -> str:
    """Return the draft's text with a hint in each empty section."""
    source, edits = draft.source, []
    for section in draft.of_role(*_HINTS):
        if section.role and not any(item.text for item in section.items):
            end, hint = source.line_end(section.label_span.start), _HINTS[section.role]
            comment = f"# {hint}" if draft.dialect is Dialect.TIMELINE else f"<!-- {hint} -->"
            edits.append(source.edit(end, end, ("\n" if _is_heading(draft, section) else " ") + comment))
    return apply_edits(source.text, edits)


def without_hints(text: str) -> str:
    """Return a draft's text without its hints, wherever they stand now. A comment in other words stays."""
    return _HINT.sub("", text)


def cursor_offset(draft: Checkpoint) -> int:
    """Return where the user is to write: at the task if there is none yet, and else after the progress."""
    source, lacks_task = draft.source, draft.of_role(Role.TASK) and not draft.texts(Role.TASK)
    for section in draft.of_role(Role.TASK if lacks_task else Role.PROGRESS):
        if any(item.text for item in section.items):
            return source.line_end(section.span.end)
        start = source.starts[source.position(section.label_span.start)[0]]
        end = source.line_end(start)
        if _is_heading(draft, section):
            hint = _HINT.match(source.text, end + 1)
            return hint.end() if hint else min(end + 1, len(source.text))
        label = re.sub(f" {_COMMENT}", "", source.text[start:end])
        return start + len(label) - label.endswith(('""', "[]"))
    return source.line_end(draft.title.end)


def _is_heading(draft: Checkpoint, section: Section) -> bool:
    return draft.source[section.label_span].startswith("#")
