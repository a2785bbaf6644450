"""What the judges ask about the time since a line was written."""

from functools import cached_property

from ...analysis.line_identity import digest_of_lines, lines_at
from ...fs.read import modified, read_if_possible
from ...note.commit import Commit
from ...note.header_records import DoubtedLine
from ...note.model import Checkpoint
from ...store.baselines import NoteRecord
from ...store.snapshots import get_snapshot
from ...text.digest import digest
from ...text.source import Span
from ...workspace.resolve import Resolver
from ...workspace.workspace import Workspace
from .interval import Interval, Start, changes_since, interval_since, is_about_work
from .line_origin import LineOrigins


class NoteHistory:
    """What has happened since one note's lines were written. Git is asked only when needed, and only once."""

    def __init__(self, workspace: Workspace, checkpoint: Checkpoint) -> None:
        self._workspace, self._checkpoint = workspace, checkpoint
        self.origins = LineOrigins(workspace, checkpoint)
        self.search_gap: str | None = None
        """Why a search for names in the code was not complete, if one was not."""
        self._starts: dict[range, Start] = {}
        self._intervals: dict[Start, Interval] = {}

    @property
    def has_history(self) -> bool:
        """Whether the whole history is there, with time to read it. A finished note is not held against it."""
        git = self._workspace.git
        if self._checkpoint.is_done or self._workspace.seconds_left <= 0:
            return False
        return git.head is not None and not git.problem and not git.shallow_commits

    @cached_property
    def since_note(self) -> Interval:
        return self._since(self.origins.of_note)

    def start_of(self, span: Span) -> Start:
        """Return when the lines that a span touches were written."""
        lines = self._checkpoint.source.lines_of(span)
        if lines not in self._starts:
            if doubted := self.earlier_doubt(span):
                time = None if doubted.introducing_commit else float(doubted.time)
                self._starts[lines] = Start(doubted.base, doubted.introducing_commit, time)
            else:
                self._starts[lines] = self.origins.of_text(lines_at(self._checkpoint, span))
        return self._starts[lines]

    def earlier_doubt(self, span: Span) -> DoubtedLine | None:
        """Return the record of these lines, if they were in doubt before the note last changed, or were confirmed."""
        return self._doubted.get(digest_of_lines(self._checkpoint, span)) if self._doubted else None

    def is_confirmed(self, span: Span) -> bool:
        """Whether someone has said with `settle` that these lines hold."""
        return bool(self._confirmed) and digest_of_lines(self._checkpoint, span) in self._confirmed

    def as_doubted(self, span: Span) -> DoubtedLine:
        """Return the record that keeps these lines as old as they are, whatever else is written into the note."""
        if doubted := self.earlier_doubt(span):
            return doubted
        start = self.start_of(span)
        base = start.base or (None if start.introducing_commit else self.since(span).base)
        time = f"{start.time or self.reviewed_at(span):.6f}"
        return DoubtedLine(
            digest_of_lines(self._checkpoint, span), time, base, start.introducing_commit, self._snapshot_name
        )

    def since_review(self, span: Span) -> Interval:
        """Return the commits that the author has not seen beside these lines. Changing other lines settles no doubt."""
        return self.since(span) if self.earlier_doubt(span) else self.since_note

    def reviewed_at(self, span: Span) -> float:
        """Return when the author last saw these lines, in the sense of `since_review`."""
        doubted = self.earlier_doubt(span)
        return float(doubted.time) if doubted else modified(self._workspace.root, self._checkpoint.path)

    def since(self, span: Span) -> Interval:
        """Return the commits since the lines that a span touches were written."""
        return self._since(self.start_of(span))

    def maybe_since(self, span: Span) -> tuple[Commit, ...]:
        """Return the commits between the note's stated date and the commit that brought these lines, newest first.

        The note may have lain uncommitted all that time.
        """
        start, stated = self.start_of(span), self._checkpoint.created
        if start.introducing_commit is None or stated is None or self._checkpoint.header.created:
            return ()
        later = {commit.id for commit in self.since(span).commits}
        return tuple(each for each in self._since(Start(time=stated.timestamp())).commits if each.id not in later)

    def paths_changed_since(self, commit: str) -> list[str]:
        """List the files of that commit that may be different now, in the work tree."""
        committed = [change.path for change in changes_since(self._workspace, commit) if change.status != "A"]
        edited = self._workspace.status.changed()
        saved = [path for path, blob in self._snapshot.items() if blob != self._digest(path)]
        return list(dict.fromkeys([*edited, *saved, *committed]))

    def commit_at(self, span: Span) -> str | None:
        """Return the commit that best shows the repository as the line's author saw it."""
        start = self.start_of(span)
        is_stated = start.base and self._workspace.history.resolve(start.base)
        return start.introducing_commit if start.introducing_commit and not is_stated else self._since(start).base

    def saved_content(self, path: str) -> bytes | None:
        """Return a file as the checkpoint's snapshot has it."""
        return self._workspace.store.blob(self._snapshot.get(path))

    def content_at(self, commit: str, path: str) -> bytes:
        """Return a file as the author saw it: the snapshot has what was not yet in the commit."""
        return self.saved_content(path) or self._workspace.git.content(commit, path) or b""

    def is_work(self, path: str) -> bool:
        """Whether a change to the path is more than the keeping of notes."""
        return is_about_work(self._workspace, path, self._checkpoint.path)

    def _digest(self, path: str) -> str:
        return digest(read_if_possible(self._workspace.root, path) or b"")

    @cached_property
    def _doubted(self) -> dict[str, DoubtedLine]:
        header, stored = self._checkpoint.header, self._record
        seen_here = stored.doubted if stored.doubted_in == self._checkpoint.last_save else ()
        return {line.words: line for line in (*seen_here, *header.doubted)} | self._confirmed

    @cached_property
    def _confirmed(self) -> dict[str, DoubtedLine]:
        lines = sorted([*self._record.confirmed, *self._checkpoint.header.confirmed], key=lambda each: float(each.time))
        return {line.words: line for line in lines}

    @cached_property
    def _record(self) -> NoteRecord:
        return self._workspace.store.note_record(self._checkpoint.path)

    @property
    def _snapshot_name(self) -> str | None:
        """The snapshot that shows what the author saw. That of a refresh or an update is too late."""
        header = self._checkpoint.header
        if header.refreshed or header.updated or header.base:
            return next((line.snapshot for line in self._doubted.values() if line.snapshot), None)
        return header.snapshot

    @cached_property
    def _snapshot(self) -> dict[str, str | None]:
        snapshot = get_snapshot(self._workspace.store, self._snapshot_name)
        return {path: kept.blob for path, kept in snapshot.files.items()} if snapshot else {}

    def _since(self, start: Start) -> Interval:
        if start not in self._intervals:
            interval = interval_since(self._workspace, start, self._checkpoint.path)
            self._intervals[start] = interval._replace(commits=tuple(map(self._with_cited_files, interval.commits)))
        return self._intervals[start]

    def _with_cited_files(self, commit: Commit) -> Commit:
        """Look up the note and the files that it cites in a first commit whose files were too many to read."""
        if commit.parents or commit.files:
            return commit
        cited = Resolver(self._workspace, self._checkpoint).resolve_all(self._checkpoint.references)
        paths = [self._checkpoint.path, *(target.path for _, target in cited if target.path)]
        return self._workspace.history.with_files_among(commit, list(dict.fromkeys(paths)))
