"""Edits that point references at another path or other lines, without losing their baselines."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace

from ..claims.file.evidence import has_drifted
from ..note.header_records import Baseline
from ..note.model import Checkpoint
from ..note.parser.header import range_edits, write_header
from ..note.reference import LineRange, Reference
from ..text.source import Edit
from .model import Checked


def path_edit(checkpoint: Checkpoint, reference: Reference, path: str) -> Edit:
    """Return the edit that points a reference at `path`. A link's target is made relative to the checkpoint."""
    if reference.is_link:
        rooted = reference.path.startswith("/")
        path = f"/{path}" if rooted else posixpath.relpath(f"/{path}", f"/{posixpath.dirname(checkpoint.path)}")
        path = re.sub(r"[ ()<>%#]", lambda match: f"%{ord(match[0]):02X}", path)
    return Edit(reference.path_span, f"{path}/" if reference.path.endswith("/") else path)


def path_edits(checked: Checked, renames: Mapping[str, str]) -> list[Edit]:
    """Return the edits that follow renamed files and folders, in the text alone."""
    edits = {}
    for claim, _, evidence in checked.files:
        reference, new_path = claim.asserts, _renamed(evidence.path, renames)
        if new_path != evidence.path and not reference.is_in_braces and reference.path != posixpath.basename(new_path):
            edits[reference.path_span] = path_edit(checked.checkpoint, reference, new_path)
    return list(edits.values())


def rename_edits(checked: Checked, renames: Mapping[str, str]) -> list[Edit]:
    """Return the edits that follow renames, in the header too. A file that has also changed keeps its old baseline."""
    checkpoint = checked.checkpoint
    edits, baselines = path_edits(checked, renames), list(checkpoint.header.files)
    for verdict in checked.files:
        path, baseline = verdict.evidence.path, verdict.evidence.baseline
        if _renamed(path, renames) == path or baseline is None or baseline in baselines:
            continue
        if has_drifted(verdict) and baseline.hash:
            baselines.append(baseline)
    header = replace(
        checkpoint.header,
        files=tuple(baseline._replace(path=_renamed(baseline.path, renames)) for baseline in baselines),
        editors=tuple(editor._replace(path=_renamed(editor.path, renames)) for editor in checkpoint.header.editors),
    )
    if header == checkpoint.header or checkpoint.header_problem:
        return edits
    return [*edits, write_header(checkpoint.source, header)]


def shift_edits(checked: Checked, baseline: Baseline, place: LineRange) -> list[Edit]:
    """Return the edits that renumber every mention of a range that has moved, and its entry in the header."""
    source = checked.checkpoint.source
    edits = range_edits(source, baseline, place)
    for claim, _, evidence in checked.files:
        span = claim.asserts.lines_span
        if span and evidence.baseline == baseline:
            written = re.sub(r"^\d+", str(place.first), source[span])
            edits.append(Edit(span, re.sub(r"(?<=\D)\d+$", str(place.last), written)))
    return edits


def _renamed(path: str, renames: Mapping[str, str]) -> str:
    for old, new in renames.items():
        if path == old or path.startswith(old + "/"):
            return new + path.removeprefix(old)
    return path
