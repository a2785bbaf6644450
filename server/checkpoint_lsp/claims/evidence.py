"""The evidence for each kind of verdict, and all of a note's verdicts. That for files is in `file/evidence.py`."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from ..analysis.claims.model import CitedCommand, GitState, OpenStep, Symbol
from ..note.commit import Commit
from ..note.model import Checkpoint
from .file.evidence import FileVerdict
from .model import Verdict


class Merge(NamedTuple):
    branch: str
    into: str
    commit: Commit | None = None
    """There is none for a fast-forward."""


class BranchEvidence(NamedTuple):
    current: str | None
    """None on a detached HEAD, or without git."""
    merge: Merge | None = None


class Chain(NamedTuple):
    """A checkpoint's chain of parents, as far as it can be followed."""

    parents: tuple[Checkpoint, ...] = ()
    """The parent, its parent and so on."""
    missing: str | None = None
    """The name at which the chain breaks off."""
    repeated: str | None = None
    """The name at which it meets itself."""


class DoneSign(StrEnum):
    """What suggests that a step has been done."""

    COMMIT = auto()
    NEW_FILE = auto()
    REMOVED_FILE = auto()
    NEW_SYMBOL = auto()
    LATER_NOTE = auto()
    MERGE = auto()
    CHANGED_FILE = auto()
    """A commit has changed a file that the step cites. That is too little for `maybe-done`."""


class StepEvidence(NamedTuple):
    sign: DoneSign
    commit: Commit | None = None
    name: str = ""
    """The file, symbol, note or branch."""


class RankedCommit(NamedTuple):
    """A commit that may bear on a line."""

    commit: Commit
    score: float
    """0 if it has nothing of the line's."""
    paths: tuple[str, ...]
    """Its files, with the cited ones first, and then those whose names have words of the line."""


class GitEvidence(NamedTuple):
    commit: Commit | None = None
    """The one that committed the files that are named, that merged the work, or that HEAD is at."""
    where: str = ""
    """The branch that has the work."""
    commits_later: int = 0


class CommandEvidence(NamedTuple):
    path: str
    """The file that defined it."""
    renamed_to: str | None


class SymbolEvidence(NamedTuple):
    path: str
    """A file that had it."""
    renamed_to: str | None


class ChangeElsewhere(NamedTuple):
    """A change that another work tree has made to a file since it parted from this one."""

    path: str
    root: str
    label: str
    """That work tree's branch, or the name of its folder."""
    is_changed_here: bool = False


class Verdicts(NamedTuple):
    """A note's verdicts, by the kinds in `Claims`."""

    files: tuple[FileVerdict, ...] = ()
    branch: tuple[Verdict[str, BranchEvidence], ...] = ()
    parent: tuple[Verdict[str, Chain], ...] = ()
    steps: tuple[Verdict[OpenStep, StepEvidence | None], ...] = ()
    git_states: tuple[Verdict[GitState, GitEvidence | None], ...] = ()
    commands: tuple[Verdict[CitedCommand, CommandEvidence | None], ...] = ()
    symbols: tuple[Verdict[Symbol, SymbolEvidence | None], ...] = ()
    elsewhere: tuple[Verdict[str, tuple[ChangeElsewhere, ...]], ...] = ()
    """The cited files that are `changed`, and the names that are `gone`, in other work trees."""

    @property
    def about_history(self) -> list[Verdict[Any, Any]]:
        """The verdicts that rest on what has happened since their line was written."""
        return [*self.steps, *self.git_states, *self.commands, *self.symbols]


NO_VERDICTS = Verdicts()
