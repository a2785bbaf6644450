"""The claim that a checkpoint continues another. It is gone if the chain of parents breaks off or forms a cycle."""

import posixpath
from collections.abc import Iterator, Sequence

from ..analysis.claims.model import Claim
from ..note.model import Checkpoint
from ..workspace.locations import ARCHIVE
from ..workspace.notes import located_and_archived
from ..workspace.workspace import Workspace
from .context import CheckContext
from .evidence import Chain
from .model import Outcome, Verdict


def chain_of(workspace: Workspace, checkpoint: Checkpoint) -> Chain:
    """Follow a checkpoint's parents until they end, break off or repeat."""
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
    return next((checkpoint for checkpoint in located_and_archived(workspace) if checkpoint.name == name), None)


def judge_parent(context: CheckContext, claims: Sequence[Claim[str]]) -> Iterator[Verdict[str, Chain]]:
    """Follow the chain of parents."""
    for claim in claims:
        chain = chain_of(context.workspace, context.checkpoint)
        yield Verdict(claim, Outcome.GONE if chain.missing or chain.repeated else Outcome.HOLDS, chain)
