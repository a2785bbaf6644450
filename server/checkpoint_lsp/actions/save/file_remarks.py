"""What a save says beside each file: the remark in `PATH # REMARK`, or in a timeline the file's state."""

import os
import re
from dataclasses import replace

from ...note.model import Checkpoint
from ...note.parser.yaml_text import quote
from ...note.roles import Role
from ...note.writer.render import Draft
from ...text.redaction import truncate
from ...text.source import Edit, Span
from ...workspace.workspace import Workspace
from .headers import start_update

SEPARATOR = " # "

_LONGEST_REMARK = 300


def with_remarks_apart(workspace: Workspace, draft: Draft) -> Draft:
    """Return the draft with bare paths as its files. A file that has the separator in its name is taken whole."""
    pairs = [
        each.partition(SEPARATOR)[::2] if not os.path.lexists(workspace.root / each) else (each, "")
        for each in draft.files
    ]
    remarks = tuple((path.strip(), remark.strip()) for path, remark in pairs if remark.strip())
    return replace(draft, files=tuple(path.strip() for path, _ in pairs), remarks=remarks)


def with_comments(workspace: Workspace, checkpoint: Checkpoint, draft: Draft) -> Checkpoint:
    """Put a comment beside each of the draft's files in a timeline. Only a remark replaces an earlier comment."""
    source, remarks, edits = checkpoint.source, dict(draft.remarks), []
    for item in checkpoint.items(Role.FILES):
        path, rest = item.text.strip("`"), source.text[item.span.end : source.line_end(item.span.end)]
        if path in draft.files and re.fullmatch(r"\s*|\s+#.*" if path in remarks else r"\s*", rest):
            comment = quote(truncate(remarks.get(path) or _state_of(workspace, path), _LONGEST_REMARK))
            edits.append(Edit(Span(item.span.end, item.span.end + len(rest)), f"  # {comment}"))
    texts = checkpoint.texts(Role.FILES)
    commented = start_update(workspace, checkpoint).with_first([edits], lambda new: new.texts(Role.FILES) == texts)
    return commented.checkpoint if commented else checkpoint


def _state_of(workspace: Workspace, cited: str) -> str:
    path, changed = re.sub(r":[\d,-]+$", "", cited), workspace.uncommitted
    if not os.path.lexists(workspace.root / path):
        return "missing when saved"
    if path in changed.paths:
        return "new when saved" if path in changed.untracked else "modified when saved"
    return "unmodified when saved" if changed.is_complete and workspace.git.tracks(path) else "present when saved"
