"""The lines that `checkpoint note` adds. The date stands last, since at the start it would open an entry of a log."""

import re
from datetime import datetime

from ...text.format_time import timestamp
from ..language.keywords import normalize_label
from ..model import Checkpoint, Item, Section

LABEL = "Notes"

_DATED = re.compile(r" \(\d{4}-\d\d-\d\d \d\d:\d\d GMT[+-][\d:]+\)$")


def with_timestamp(text: str, now: datetime) -> str:
    """Return the text on one line, with the time after it."""
    return f"{' '.join(filter(None, map(str.strip, text.splitlines())))} ({timestamp(now)})"


def holds_dated_lines(section: Section) -> bool:
    """Whether it is the "Notes" section."""
    return normalize_label(section.label) == normalize_label(LABEL)


def dated_lines(checkpoint: Checkpoint) -> list[Item]:
    """Return the lines that `checkpoint note` added."""
    sections = filter(holds_dated_lines, checkpoint.sections)
    return [item for section in sections for item in section.items if _DATED.search(item.text[-40:])]
