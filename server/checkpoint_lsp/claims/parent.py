"""The claim that a checkpoint continues another. It is gone if the chain of parents breaks off or forms a cycle."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..note.model import Checkpoint
from ..workspace.locations import ARCHIVE
from ..workspace.workspace import Workspace
from .model import CheckContext, Claim, ClaimKind, Outcome, Verdict


class Chain(NamedTuple):
    parents: tuple[Checkpoint, ...] = ()
    """The parent, its parent and so on."""
    missing: str | None = None
    """The name at which the chain breaks off."""
    repeated: str | None = None
    """The name at which it meets itself."""


def chain_of(workspace: Workspace, checkpoint: Checkpoint) -> Chain:
    parents: list[Checkpoint] = []
    child, seen = checkpoint, {checkpoint.path}
    while name := child.header.parent:
        parent = _named(workspace, name, posixpath.dirname(child.path))
        if parent is None:
            return Chain(tuple(parents), missing=name)
        if parent.path in seen:
            return Chain(tuple(parents), repeated=parent.name)
        parents.append(parent)
        seen.add(parent.path)
        child = parent
    return Chain(tuple(parents))


def _named(workspace: Workspace, name: str, folder: str) -> Checkpoint | None:
    for path in (posixpath.join(folder, f"{name}.md"), f"{ARCHIVE}/{name}.md"):
        if "/" not in name and (workspace.root / path).is_file():
            return workspace.load(path)
    return next((checkpoint for checkpoint in workspace.load_with_archive() if checkpoint.name == name), None)


def _extract(checkpoint: Checkpoint) -> Iterator[Claim[str]]:
    if checkpoint.header.parent:
        yield Claim(PARENT, checkpoint.title, checkpoint.header.parent)


def _judge(context: CheckContext, claims: Sequence[Claim[str]]) -> Iterator[Verdict[str, Chain]]:
    for claim in claims:
        chain = chain_of(context.workspace, context.checkpoint)
        yield Verdict(claim, Outcome.GONE if chain.missing or chain.repeated else Outcome.HOLDS, chain)


PARENT: ClaimKind[str, Chain] = ClaimKind(_extract, _judge)
