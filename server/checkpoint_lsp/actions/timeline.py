"""The `.session` folder: naming its checkpoints, and its summary of the latest."""

from datetime import datetime

from ..document.encoding import Encoding
from ..document.escape import code_span, escape_inline
from ..document.model import Checkpoint
from ..workspace.files import unused_path, write_file
from ..workspace.view import Stored, Workspace

CURRENT = ".session/current.md"

_CURRENT_START, _CURRENT_END = "<!-- checkpoint: current -->", "<!-- checkpoint: end -->"


def timeline_path(workspace: Workspace, moment: datetime, name: str) -> str:
    return unused_path(workspace.root, f".session/checkpoints/cp-{moment:%Y%m%d-%H%M}-{name}")


def write_current(workspace: Workspace, checkpoint: Checkpoint) -> None:
    """Keep our summary in `.session/current.md` up to date, and the rest of that file as it is."""
    summary = [
        _CURRENT_START,
        f"- Latest checkpoint: {escape_inline(code_span(checkpoint.path))}",
        f"- Task: {escape_inline(checkpoint.task)}",
        f"- Next: {escape_inline(checkpoint.next_action or 'not recorded')}",
        _CURRENT_END,
    ]
    old = workspace.read(CURRENT) if (workspace.root / CURRENT).exists() else Stored("# Current session\n", Encoding())
    newline = "\r\n" if "\r\n" in old.text else "\n"
    before, found, rest = old.text.partition(_CURRENT_START)
    after = rest.partition(_CURRENT_END)[2] if _CURRENT_END in rest else rest or newline
    text = before + ("" if found else newline) + newline.join(summary) + after
    write_file(workspace.root, CURRENT, old.encoding.encode(text))
