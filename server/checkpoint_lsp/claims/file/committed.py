"""A baseline from the commit that wrote a line, and the reasons why it may not be what the author saw."""

from functools import cache, cached_property

from ...fs.content import normalise, share_of_lines
from ...fs.read import modified
from ...git.blame import Origin
from ...git.earlier_changes import EarlierChanges, earlier_changes
from ...git.status import PASSED_THROUGH
from ...note.header_records import Baseline
from ...note.reference import Reference
from ...text.digest import digest
from ..context import CheckContext
from .compare import baseline_of
from .evidence import Basis, Cause, Doubt, Provenance

_CONVERSIONS = ("filter", "ident", "working-tree-encoding")
_MOST_VERSIONS = 10


class Committed:
    """The cited files of one note, as the commits that wrote its lines have them."""

    def __init__(self, context: CheckContext) -> None:
        self._workspace, self._checkpoint = context.workspace, context.checkpoint
        self._git = context.workspace.git
        self._paths: dict[str, None] = {}
        self._baseline_of = cache(baseline_of)
        self._changes: dict[tuple[str, str | None], EarlierChanges] = {}

    def prepare(self, wanted: list[tuple[Origin, str]]) -> None:
        """Ask git about all of these files at once."""
        self._paths = dict.fromkeys(path for _, path in wanted)
        self._git.prefetch_blobs(
            (name, path) for origin, path in wanted for name in (origin.commit, *self._earlier(origin))
        )

    def content(self, commit: str | None, path: str) -> bytes | None:
        """Return a committed file, normalised."""
        raw = self._git.content(commit, path) if commit else None
        return None if raw is None else normalise(raw)

    def basis(self, origin: Origin, path: str, reference: Reference, present: bytes | None) -> Basis:
        """Return the baseline that the line's commit gives, with any doubt about it."""
        old = self.content(origin.commit, path)
        if old is None and not (self._git.is_partial and self._git.blob_name(origin.commit, path)):
            lack = Doubt(Cause.GIT_FAILED, self._git.problem) if self._git.problem else Doubt(Cause.NOT_IN_COMMIT)
            return Basis(doubt=lack, commit=origin.commit)
        if old is None or (
            old != present and self._is_converted(path) and not self._shows_edit(origin, path, old, present)
        ):
            return self._by_name(origin, path, reference, present)
        baseline = self._baseline_of(path, old, reference.lines)
        earlier = [self.content(name, path) for name in self._earlier(origin)]
        was_so_before = all(
            each is not None and self._baseline_of(path, each, reference.lines) == baseline for each in earlier
        )
        return Basis(baseline, Provenance.COMMIT, self._doubt(origin, baseline, was_so_before), origin.commit)

    @cached_property
    def _converted(self) -> set[str]:
        return self._git.with_attribute(list(self._paths), *_CONVERSIONS)

    def _is_converted(self, path: str) -> bool:
        return path in (self._converted if path in self._paths else self._git.with_attribute([path], *_CONVERSIONS))

    def _shows_edit(self, origin: Origin, path: str, old: bytes, present: bytes | None) -> bool:
        """Whether a converted file has changed, and is near enough to its blob to be compared with it."""
        return share_of_lines(old, present or b"") > PASSED_THROUGH and not self._has_same_blob(origin, path)

    def _has_same_blob(self, origin: Origin, path: str) -> bool:
        then, now = (self._git.blob_name(commit, path) for commit in (origin.commit, self._git.head or "HEAD"))
        return then == now and path not in self._workspace.uncommitted.paths

    def _earlier(self, origin: Origin) -> list[str]:
        """Return the commits after which the line was written."""
        return list(filter(None, [f"{origin.commit}^", self._stated_commit(origin)]))

    def _stated_commit(self, origin: Origin) -> str | None:
        """Return the commit that the note names, if git has it and the line came with the note's first text."""
        stated = self._checkpoint.stated_commit
        return stated if stated and origin.previous is None and self._workspace.history.resolve(stated) else None

    def _by_name(self, origin: Origin, path: str, reference: Reference, present: bytes | None) -> Basis:
        """Compare the ids of a file's blobs, where its old content in a checkout is not known."""
        git = self._git
        then = git.blob_name(origin.commit, path)
        if present is None or not self._has_same_blob(origin, path):
            if reference.lines:
                return Basis(doubt=Doubt(Cause.CONTENT_LACKING), commit=origin.commit)
            return Basis(Baseline(path, digest(f"blob {then}")), Provenance.COMMIT, None, origin.commit)
        was_so_before = all(git.blob_name(name, path) == then for name in self._earlier(origin))
        doubt = self._doubt(origin, Baseline(path), was_so_before)
        if path in self._workspace.uncommitted.doubtful:
            doubt = Doubt(Cause.CONTENT_LACKING)
        return Basis(baseline_of(path, present, reference.lines), Provenance.COMMIT, doubt, origin.commit)

    def _doubt(self, origin: Origin, baseline: Baseline, was_so_before: bool) -> Doubt | None:
        if origin.commit in self._git.shallow_commits:
            return Doubt(Cause.SHALLOW)
        if origin.why_unsure:
            return Doubt(Cause(origin.why_unsure))
        if not was_so_before:
            return Doubt(Cause.CHANGED_ALONG)
        if self._was_edited_between(origin, baseline.path):
            return Doubt(Cause.CHANGED_BEFORE_COMMIT)
        return None if self._stood_still(origin, baseline) else Doubt(Cause.CHANGED_EARLIER)

    def _stood_still(self, origin: Origin, baseline: Baseline) -> bool:
        """Whether the cited text was the same for as long as the line can have existed."""
        path = baseline.path
        changes = self._earlier_changes(origin, path)
        commits = changes.commits.get(path, [])
        if not changes.is_complete or len(commits) > _MOST_VERSIONS:
            return False
        before = [self.content(f"{commit}^", path) for commit in commits]
        if None in before and not self._is_older_than_note(origin, path):  # one of those commits added it
            return False
        return all(self._baseline_of(path, each, baseline.lines) == baseline for each in before if each is not None)

    def _earlier_changes(self, origin: Origin, path: str) -> EarlierChanges:
        """Return the changes to a file before the line's commit. Git is asked once for all the prepared files."""
        key = (origin.commit, None if path in self._paths else path)
        if key not in self._changes:
            stated = self._stated_commit(origin)
            changes = earlier_changes(self._git, origin, stated, [path] if key[1] else list(self._paths))
            few = {file: commits for file, commits in changes.commits.items() if len(commits) <= _MOST_VERSIONS}
            self._git.prefetch_blobs((f"{commit}^", file) for file in few for commit in few[file])
            self._changes[key] = changes
        return self._changes[key]

    def _is_older_than_note(self, origin: Origin, path: str) -> bool:
        """Whether the file is, in the work tree in which the note was written. A checkout's times show nothing."""
        root = self._workspace.root
        committed = self._workspace.history.exact_time(origin.commit, origin.time)
        return modified(root, path) <= modified(root, self._checkpoint.path) <= committed

    def _was_edited_between(self, origin: Origin, path: str) -> bool:
        """Whether the file was modified after the note, and before the note was committed."""
        root, history = self._workspace.root, self._workspace.history
        edited = modified(root, path)
        return modified(root, self._checkpoint.path) < edited <= history.exact_time(origin.commit, origin.time)
