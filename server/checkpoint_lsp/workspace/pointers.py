"""The files that `AGENTS.md` and an editor's rule files tell an agent to read."""

import posixpath
import re
from collections.abc import Iterator

from ..errors import Unreadable
from ..note.detect.by_path import has_keyword
from ..note.endings import PROSE_ENDINGS
from ..text.encoding import decode

_ENDING = f"(?i:{'|'.join(map(re.escape, PROSE_ENDINGS))})"
_PATH = rf"(?<![\w./-])([@/]?)((?:[\w.-]+/)*[\w.-]+{_ENDING})(?![A-Za-z])|`([^`]+{_ENDING})`"
_ANY_PATH, _ASCII_PATH = re.compile(_PATH), re.compile(_PATH, re.ASCII)
"""Chinese and Japanese set no space before a path, so both readings are tried."""
_LONGEST_LINE = 1000


def pointed_to(rule_file: str, content: bytes) -> list[str]:
    """Return the paths that a rule file may point to, from the root. They need not exist."""
    try:
        written = list(_to_be_read(decode(content).text))
    except Unreadable:
        return []
    folders = dict.fromkeys(["", posixpath.dirname(rule_file)])
    paths = [posixpath.normpath(posixpath.join(folder, path)) for path in written for folder in folders]
    return [path for path in dict.fromkeys(paths) if not path.startswith(("../", "/"))]


def _to_be_read(text: str) -> Iterator[str]:
    """Yield each path that is imported with `@`, or whose line, heading or lead says that it is to be read."""
    lead = ""
    for whole in text.replace("\\", "/").splitlines():
        line = whole[:_LONGEST_LINE].strip()
        for mark, path, quoted in _ANY_PATH.findall(line) + _ASCII_PATH.findall(line):
            if mark == "@" or has_keyword(_ASCII_PATH.sub(" ", line), "read_first") or has_keyword(lead, "read_first"):
                yield path or quoted.lstrip("/@")
        if line.startswith("#") or line.rstrip("*").endswith((":", "：")):
            lead = line
