"""Recording the present state of the code in a header."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache, partial

from ..claims.file.compare import baseline_of
from ..claims.file.judge import cited_targets
from ..claims.model import Subject
from ..document.header import write_header
from ..document.model import NO_HEADER, Baseline, Checkpoint, Header
from ..document.text import apply_edits
from ..errors import CheckpointError
from ..workspace.content import read_content
from ..workspace.resolve import Presence
from ..workspace.secret_files import is_secret_like
from ..workspace.view import Workspace
from .snapshot import take_snapshot


def stamped(
    workspace: Workspace, checkpoint: Checkpoint, header: Header, changed: list[str], keep: Collection[str] = ()
) -> Header:
    """The header with the branch, the commit, new baselines, and a snapshot of the cited and the `changed` files.

    A reference whose path, as written, is in `keep` is not renewed: it keeps what baseline the header has for it.
    """
    files = _baselines(workspace, checkpoint, header, keep)
    snapshot = take_snapshot(workspace, [*(baseline.path for baseline in files), *changed])
    return replace(header, branch=workspace.git.branch, commit=workspace.git.head, snapshot=snapshot, files=files)


def with_header(checkpoint: Checkpoint, header: Header) -> str:
    return apply_edits(checkpoint.source.text, [write_header(checkpoint.source, header)])


def editable_header(checkpoint: Checkpoint) -> Header:
    path = checkpoint.path
    if not path.lower().endswith((".md", ".markdown", ".mdx", ".txt")):
        raise CheckpointError(f"{path} is not a Markdown file, so it gets no header.")
    if checkpoint.unreadable:
        raise CheckpointError(f"{path} cannot be read: {checkpoint.unreadable}.")
    if checkpoint.header_problem:
        raise CheckpointError(f"{path} has a header that cannot be used: {checkpoint.header_problem.message}.")
    return checkpoint.header


def _baselines(
    workspace: Workspace, checkpoint: Checkpoint, header: Header, keep: Collection[str]
) -> tuple[Baseline, ...]:
    old = {(baseline.path, baseline.lines): baseline for baseline in header.files}
    new: dict[object, Baseline] = {}
    content_of = cache(partial(read_content, workspace.root))
    afresh = Subject(workspace, replace(checkpoint, header=NO_HEADER))  # so that old baselines do not pick the files
    for reference, target in cited_targets(afresh, checkpoint.references):
        if reference.path in keep:
            if kept := old.get((target.path, reference.lines)):
                new.setdefault((kept.path, kept.lines), kept)
        elif target.presence is Presence.FILE:
            content = None if is_secret_like(target.path) else content_of(target.path)
            baseline = Baseline(target.path) if content is None else baseline_of(target.path, content, reference.lines)
            new[baseline.path, baseline.lines] = baseline
    return tuple(new.values())
