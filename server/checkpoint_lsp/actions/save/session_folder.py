"""The `.session` folder: naming its checkpoints, and its summary of the latest."""

import re
from datetime import datetime

from ...note.model import Checkpoint
from ...note.parser.escape import code_span, escape_inline
from ...text.encoding import Decoded, Encoding
from ...text.redaction import redact
from ...workspace.workspace import Workspace
from ...workspace.writing import exclude, hide_from_git, unused_path, write_file

CURRENT = ".session/current.md"

_CURRENT_START, _CURRENT_END = "<!-- checkpoint: current -->", "<!-- checkpoint: end -->"
_STAMP = "[0-9]" * 8 + "-" + "[0-9]" * 4
_AUTOSAVE_PATTERNS = [f"cp-{_STAMP}-auto{number}.md" for number in ("", "-[0-9]", "-[0-9][0-9]")]
_TOO_WIDE = [".session/checkpoints/cp-*[0-9]-auto.md", ".session/checkpoints/cp-*[0-9]-auto-[0-9]*.md"]
"""Patterns that the first release put into `.git/info/exclude`. They also hide a checkpoint named like `v2-auto`."""


def autosave_path(workspace: Workspace, time: datetime) -> str:
    """Return an unused path for an autosave."""
    return _path(workspace, time, "auto")


def named_path(workspace: Workspace, time: datetime, name: str) -> str:
    """Return an unused path for a named checkpoint, never one that looks like an autosave's.

    The header holds the name.
    """
    return _path(workspace, time, f"{name}-saved" if re.fullmatch(r"(?i)auto(?:-\d+)?", name) else name)


def hide_autosaves(workspace: Workspace) -> None:
    """Keep the autosaves out of git."""
    exclude(workspace.git, remove=_TOO_WIDE)
    hide_from_git(workspace.git, ".session/checkpoints", _AUTOSAVE_PATTERNS)


def unhide_named(workspace: Workspace) -> None:
    """Replace the first release's patterns, which may hide a named checkpoint from git."""
    if exclude(workspace.git, remove=_TOO_WIDE):
        hide_autosaves(workspace)


def write_current(workspace: Workspace, checkpoint: Checkpoint) -> None:
    """Keep our summary in `.session/current.md` up to date, and the rest of that file as it is."""
    summary = [
        _CURRENT_START,
        f"- Latest checkpoint: {escape_inline(code_span(checkpoint.path))}",
        f"- Task: {escape_inline(redact(checkpoint.task))}",
        f"- Next: {escape_inline(redact(checkpoint.next_action or 'not recorded'))}",
        _CURRENT_END,
    ]
    exists = (workspace.root / CURRENT).exists()
    text, encoding = workspace.read(CURRENT) if exists else Decoded("# Current session\n", Encoding())
    newline = "\r\n" if "\r\n" in text else "\n"
    before, found, rest = text.partition(_CURRENT_START)
    if not found:
        before += newline
    after = rest.partition(_CURRENT_END)[2] if _CURRENT_END in rest else rest or newline
    write_file(workspace.root, CURRENT, encoding.encode(before + newline.join(summary) + after))


def _path(workspace: Workspace, time: datetime, name: str) -> str:
    return unused_path(workspace.root, f".session/checkpoints/cp-{time:%Y%m%d-%H%M}-{name}")
