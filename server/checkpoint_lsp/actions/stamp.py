"""Recording the present state of the code in a header and in the store."""

import os
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from ..document.model import Baseline, Checkpoint, Header
from ..workspace.content import baseline_of
from ..workspace.evidence import Baselines
from ..workspace.resolve import Resolver
from ..workspace.snapshots import collect_garbage, is_secret_like, take_snapshot
from ..workspace.store import digest
from ..workspace.view import Workspace


def stamped(
    workspace: Workspace,
    checkpoint: Checkpoint,
    header: Header,
    changed: list[str],
    only: Collection[str] | None = None,
) -> Header:
    """The header with the branch, the commit, a snapshot and new baselines.

    With `only`, just the references written so are renewed, and the header's other baselines stay.
    """
    reader, resolver = Baselines(workspace, checkpoint), Resolver(workspace, replace(checkpoint, header=None))
    old = {(baseline.path, baseline.lines): baseline for baseline in header.files}
    new: dict[object, Baseline] = {}
    for reference in checkpoint.references:
        fact = resolver.resolve(reference)
        if fact.path and only is not None and reference.path not in only:
            if kept := old.get((fact.path, reference.lines)):
                new.setdefault((kept.path, kept.lines), kept)
        elif (
            fact.state == "file"
            and fact.path
            and fact.path != checkpoint.path
            and not workspace.is_bookkeeping(fact.path)
        ):
            content = None if is_secret_like(fact.path) else reader.content(fact.path)
            baseline = Baseline(fact.path) if content is None else baseline_of(fact.path, content, reference.lines)
            new[baseline.path, baseline.lines] = baseline
    files = tuple(new.values())
    snapshot = take_snapshot(workspace, [*(baseline.path for baseline in files), *changed])
    return replace(header, branch=workspace.git.branch, commit=workspace.git.head, snapshot=snapshot, files=files)


def work_digest(workspace: Workspace, changed: list[str]) -> str:
    """Changes whenever the commit, the branch or an uncommitted file does."""
    parts: list[object] = [workspace.git.head, workspace.git.branch]
    for path in workspace.without_bookkeeping(changed):
        parts.append(path)
        with suppress(OSError):
            status = os.lstat(workspace.root / path)
            parts += [status.st_size, status.st_mtime_ns]
    return digest(repr(parts))


def note_work(workspace: Workspace, changed: list[str]) -> None:
    """A save opts the workspace in to autosave, which then waits for further work."""
    workspace.store.update("workspace", "state", opted_in=True, work=work_digest(workspace, changed))


def tidy(workspace: Workspace) -> None:
    """Drop from the store what no checkpoint needs. The caller holds the lock."""
    every = workspace.load_with_archive()
    collect_garbage(workspace, {c.header.snapshot for c in every if c.header and c.header.snapshot})
    workspace.store.update("workspace", "state", tidied=time.time())


def tidy_daily(workspace: Workspace) -> None:
    """For workspaces whose checkpoints are all written by hand, so that no save tidies."""
    if (workspace.store.read("workspace", "state") or {}).get("tidied", 0) < time.time() - 86400:
        with workspace.store.lock():
            tidy(workspace)
