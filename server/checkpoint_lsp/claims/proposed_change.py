"""The changes since a ref, as in a pull request, and which of a note's findings they have caused."""

import posixpath
from functools import cached_property

from ..analysis.claims.commands import task_runners
from ..analysis.claims.model import CitedCommand, ClaimedState
from ..errors import UsageError
from ..fs.content import count_lines, normalise
from ..git.branches import merge_base
from ..git.grep import find_words
from ..git.log import paths_between
from ..note.commit import Commit
from ..note.names import name_of
from ..text.redaction import truncate
from ..workspace.task_files import tasks_in
from ..workspace.workspace import Workspace
from .evidence import Verdicts
from .file.compare import compare
from .file.evidence import FileVerdict
from .model import Outcome
from .past.names import is_code


class ProposedChange:
    """All that differs from the commit at which HEAD and a ref parted, committed or not."""

    def __init__(self, workspace: Workspace, ref: str) -> None:
        """Raises UsageError if git cannot compare with the ref."""
        self._workspace, git, name = workspace, workspace.git, truncate(ref, 100)
        if git.top is None or git.head is None:
            raise UsageError(
                f"--since needs a git repository with a commit{f' ({git.problem})' if git.problem else ''}."
            )
        tip = workspace.history.resolve(ref)
        base = merge_base(git, tip, git.head) if tip else None
        shallow = " This clone is shallow: `git fetch --unshallow` gets the rest." if git.shallow_commits else ""
        if tip is None:
            raise UsageError(
                f'--since: "{name}" is no commit or branch here. In CI, it may have to be fetched.{shallow}'
            )
        if base is None:
            raise UsageError(f'--since: "{name}" and HEAD have no commit in common.{shallow}')
        committed = paths_between(git, base, git.head)
        if problem := workspace.uncommitted.problem or (committed is None and (git.problem or "git diff failed")):
            raise UsageError(f"--since: the changes could not be listed: {problem}.")
        self._base, self._head, self.paths = base, git.head, {*(committed or ()), *workspace.uncommitted.paths}

    def effect_on(self, verdicts: Verdicts) -> Verdicts:
        """Return the verdicts on the claims that held before the change and do not now."""
        had = self._names_before({each.claim.asserts.name for each in verdicts.symbols if each.evidence})
        states = [each for each in verdicts.git_states if each.claim.asserts.state is not ClaimedState.HEAD_AT]
        return Verdicts(
            files=tuple(filter(self._broke, verdicts.files)),
            parent=tuple(each for each in verdicts.parent if each.evidence.missing in self._names),
            steps=tuple(
                each for each in verdicts.steps if (sign := each.evidence) and self._brought(sign.commit, sign.name)
            ),
            git_states=tuple(each for each in states if each.evidence and self._brought(each.evidence.commit)),
            commands=tuple(
                each
                for each in verdicts.commands
                if each.evidence and self._had(each.claim.asserts, each.evidence.path)
            ),
            symbols=tuple(each for each in verdicts.symbols if each.evidence and each.claim.asserts.name in had),
        )

    def _brought(self, commit: Commit | None, path: str = "") -> bool:
        """Whether the commit, or where there is none the file, is part of the change."""
        return commit.id in self._commits if commit else path in self.paths

    def _had(self, command: CitedCommand, path: str) -> bool:
        """Whether a file that the change touches defined the task before."""
        content = self._content(path) if path in self.paths else None
        return command.name in (tasks_in(content or b"", task_runners()[command.runner]["syntax"]) or ())

    def _broke(self, verdict: FileVerdict) -> bool:
        """Whether the change made a cited file missing, different or moved. One that was so before does not count."""
        claim, outcome, evidence = verdict
        if outcome is Outcome.GONE:
            endings = {f"/{evidence.path}/", f"/{posixpath.normpath(claim.asserts.path).strip('/')}/"}
            meant = [path for path in self.paths if any(ending in f"/{path}/" for ending in endings)]
            return any(self._workspace.git.blob_name(self._base, path) for path in meant if self._is_gone(path))
        if outcome not in (Outcome.CHANGED, Outcome.MOVED) or evidence.path not in self.paths:
            return False
        before, lines = self._content(evidence.path), claim.asserts.lines
        if before is None or evidence.baseline is None:
            return before is not None
        if evidence.is_past_end and lines:
            return lines.last <= count_lines(normalise(before))
        return compare(evidence.baseline, normalise(before), None).outcome not in (outcome, Outcome.CHANGED)

    def _is_gone(self, path: str) -> bool:
        return not (self._workspace.root / path).exists()

    def _content(self, path: str) -> bytes | None:
        return self._workspace.git.content(self._base, path)

    def _names_before(self, names: set[str]) -> set[str]:
        """Return those that a changed file of code had before."""
        code = sorted(path for path in self.paths if is_code(path))
        return {name for _, name in find_words(self._workspace.git, names, self._base, code, ()) or ()}

    @cached_property
    def _commits(self) -> set[str]:
        return set(self._workspace.history.sides(self._base, self._head).right)

    @cached_property
    def _names(self) -> set[str]:
        """The names of the notes that it may have removed."""
        return {name_of(path) for path in self.paths if self._is_gone(path)}
