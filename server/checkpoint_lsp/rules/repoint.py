"""Edits that point references at another path or other lines, without losing their baselines."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace

from ..document.header import range_edits, write_header
from ..document.model import Checkpoint, Header, Reference
from ..document.text import Edit
from .model import Facts, FileFact


def path_edit(checkpoint: Checkpoint, reference: Reference, path: str) -> Edit:
    """Write `path` as the reference's place demands: a link's target is relative to the checkpoint."""
    if reference.is_link:
        rooted = reference.path.startswith("/")
        path = f"/{path}" if rooted else posixpath.relpath(f"/{path}", f"/{posixpath.dirname(checkpoint.path)}")
        path = re.sub(r"[ ()<>%#]", lambda match: f"%{ord(match[0]):02X}", path)
    return Edit(reference.path_span, path + "/" * reference.path.endswith("/"))


def rename_edits(checkpoint: Checkpoint, facts: Facts, renames: Mapping[str, str]) -> list[Edit]:
    """Follow renamed files and folders. A file that has also changed keeps its old baseline, in the header."""

    def moved(path: str) -> str:
        old = next((old for old in renames if path == old or path.startswith(old + "/")), None)
        return path if old is None else renames[old] + path[len(old) :]

    old_header = checkpoint.header or Header()
    edits, baselines = {}, list(old_header.files)
    for reference, fact in facts.of(checkpoint):
        if not fact.path or moved(fact.path) == fact.path:
            continue
        is_bare = "/" not in reference.path and posixpath.basename(moved(fact.path)) == reference.path
        if "{" not in reference.path and not is_bare:
            edits[reference.path_span] = path_edit(checkpoint, reference, moved(fact.path))
        if (
            fact.baseline
            and fact.baseline.hash
            and fact.verdict in ("changed", "moved")
            and fact.baseline not in baselines
        ):
            baselines.append(fact.baseline)
    header = replace(
        old_header,
        files=tuple(baseline._replace(path=moved(baseline.path)) for baseline in baselines),
        editors=tuple(editor._replace(path=moved(editor.path)) for editor in old_header.editors),
    )
    can_write = header != old_header and not checkpoint.header_problem
    return [*edits.values(), *([write_header(checkpoint.source, header)] if can_write else [])]


def shift_edits(checkpoint: Checkpoint, facts: Facts, moved: FileFact) -> list[Edit]:
    """Renumber every mention of a range that has moved, and its entry in the header."""
    assert moved.baseline and moved.place
    edits = range_edits(checkpoint.source, moved.baseline, moved.place)
    for reference, fact in facts.of(checkpoint):
        if reference.lines_span and fact.baseline == moved.baseline:
            written = checkpoint.source[reference.lines_span]
            written = re.sub(r"(?<=\D)\d+$", str(moved.place.last), re.sub(r"^\d+", str(moved.place.first), written))
            edits.append(Edit(reference.lines_span, written))
    return edits
