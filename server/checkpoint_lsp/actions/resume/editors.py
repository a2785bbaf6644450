"""Where a note's saved cursors and cited lines are now, after lines have moved and files have been renamed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...claims.context import CheckContext
from ...claims.file.baselines import Baselines
from ...claims.file.compare import baseline_of
from ...claims.file.evidence import Basis, FileVerdict, Provenance
from ...claims.file.positions import LineMap
from ...claims.file.renames import find_rename
from ...claims.model import Outcome
from ...fs.content import normalise, split_lines
from ...fs.read import inside
from ...note.header_records import Editor, Header
from ...note.model import Checkpoint
from ...rules.model import Checked
from ...store.snapshots import get_snapshot
from ...workspace.workspace import Workspace

MOST_EDITORS = 30

_MOST_WITHOUT_SAVED_EDITORS = 5


class _SavedFiles:
    """The work files as they were when a checkpoint's header was written."""

    def __init__(self, workspace: Workspace, checkpoint: Checkpoint, paths: Sequence[str]) -> None:
        self.baselines = Baselines(CheckContext(workspace, checkpoint))
        self._workspace, self._header = workspace, checkpoint.header
        self._snapshot = get_snapshot(workspace.store, self._header.snapshot)
        stated = (self._snapshot and self._snapshot.commit) or self._header.commit
        self._commit = (stated and workspace.history.resolve(stated)) or self.baselines.origins.header_commit
        self._committed = workspace.git.prefetch_blobs((self._commit, path) for path in paths) if self._commit else {}

    def content(self, path: str) -> bytes | None:
        """Return a file from the snapshot, else by its baseline, else from the commit. None if it is not known."""
        if self._snapshot and path in self._snapshot.skipped:
            return None
        if self._snapshot and path in self._snapshot.files:
            raw = self._workspace.store.blob(self._snapshot.files[path].blob)
        elif not self._snapshot and (cited := [each for each in self._header.files if each.path == path]):
            return self.baselines.old_content(Basis(cited[0], Provenance.SAVED, commit=self._commit))
        else:
            raw = self._committed.get((self._commit or "", path))
        return None if raw is None else normalise(raw)

    def present_path(self, path: str) -> str | None:
        """Return the path that a file has now, or None if it is gone."""
        if (self._workspace.root / path).is_file():
            return path
        old = self.content(path)
        baseline = None if old is None else baseline_of(path, old, None)
        return find_rename(self.baselines, path, path, Basis(baseline, Provenance.SAVED, commit=self._commit))


def present_editors(workspace: Workspace, checkpoint: Checkpoint) -> list[Editor]:
    """Return the header's editors with their present paths and positions, without those whose file is gone."""
    editors = _within(workspace, checkpoint.header.editors)
    if not editors:
        return []
    saved = _SavedFiles(workspace, checkpoint, [each.path for each in editors])
    found: dict[tuple[str, int | None], Editor] = {}
    for editor in editors:
        if (path := saved.present_path(editor.path)) and inside(workspace.root, path):
            moved = _followed(editor, saved.content(editor.path), saved.baselines.content(path))
            found.setdefault((path, editor.group), moved._replace(path=path))
    return list(found.values())


def with_editors_carried(workspace: Workspace, old: Checkpoint, new: Header) -> Header:
    """Return a new header for a checkpoint, with the old one's editors moved to fit the new snapshot.

    A header's positions count in the files of its own snapshot, so whatever replaces that must move them too.
    """
    editors = _within(workspace, old.header.editors)
    if not editors:
        return new
    before = _SavedFiles(workspace, old, [each.path for each in editors])
    paths = {each.path: before.present_path(each.path) or each.path for each in editors}
    after = _SavedFiles(workspace, replace(old, header=new), list(paths.values()))

    def carried(editor: Editor) -> Editor:
        content = after.content(paths[editor.path])
        if content is None:
            return editor
        return _followed(editor, before.content(editor.path), content)._replace(path=paths[editor.path])

    return replace(new, editors=tuple(carried(each) if each in editors else each for each in old.header.editors))


def places_to_open(workspace: Workspace, checked: Checked | None, edited: Sequence[str]) -> list[Editor]:
    """Return what to open for a note with no saved editors: the `edited` files, the cited ones, or else itself."""
    cited: dict[str, FileVerdict] = {}
    for verdict in checked.files if checked else ():
        path = verdict.evidence.renamed_to or verdict.evidence.path
        has_lines = path in cited and cited[path].claim.asserts.lines
        if (verdict.evidence.is_file or verdict.evidence.renamed_to) and not has_lines:
            cited[path] = verdict
    paths = [path for path in dict.fromkeys([*edited, *cited]) if (workspace.root / path).is_file()]
    paths = paths[:_MOST_WITHOUT_SAVED_EDITORS]
    if checked is None:
        return [Editor(path, 1, 1) for path in paths]
    baselines = Baselines(CheckContext(workspace, checked.checkpoint))
    places = [Editor(path, _present_line(baselines, cited[path]) if path in cited else 1, 1) for path in paths]
    return places or [Editor(checked.checkpoint.path, 1, 1)]


def _present_line(baselines: Baselines, verdict: FileVerdict) -> int:
    """Return where the first of the cited lines is now, even if they have changed."""
    claim, outcome, evidence = verdict
    if claim.asserts.lines is None:
        return 1
    if evidence.place and (outcome is Outcome.MOVED or evidence.renamed_to):
        return evidence.place.first
    place = Editor(evidence.renamed_to or evidence.path, claim.asserts.lines.first, 1)
    if evidence.change is None:
        return place.line
    return _position(_line_map(baselines.old_content(evidence.basis), baselines.content(place.path)), place.line, 1)[0]


def _within(workspace: Workspace, editors: Sequence[Editor]) -> list[Editor]:
    """Return the editors whose paths are in the workspace. A header is untrusted."""
    return [each for each in editors[:MOST_EDITORS] if inside(workspace.root, each.path)]


def _line_map(old: bytes | None, new: bytes | None) -> LineMap | None:
    if old is None or new is None or old == new or b"\0" in old + new:
        return None
    return LineMap(split_lines(old), split_lines(new))


def _followed(editor: Editor, old: bytes | None, new: bytes | None) -> Editor:
    """Move an editor's cursor and selections. A cursor at the very start means that none was known, so it stays."""
    if (editor.line, editor.column, editor.selections) == (1, 1, None) or (lines := _line_map(old, new)) is None:
        return editor
    line, column = _position(lines, editor.line, editor.column)
    selections = editor.selections and " ".join(_selection(lines, each) for each in editor.selections.split())
    return editor._replace(line=line, column=column, selections=selections)


def _selection(lines: LineMap, written: str) -> str:
    """Move one selection. If its ends have changed places, it would cover other code, so only its cursor is kept."""
    numbers = [int(each) for each in re.split("[:-]", written)]
    anchor, cursor = _position(lines, *numbers[:2]), _position(lines, *numbers[2:])
    if (anchor < cursor) != (numbers[:2] < numbers[2:]):
        anchor = cursor
    return f"{anchor[0]}:{anchor[1]}-{cursor[0]}:{cursor[1]}"


def _position(lines: LineMap | None, line: int, column: int) -> tuple[int, int]:
    """Move a position with its line and that line's indentation."""
    if lines is None:
        return line, column
    new_line = max(lines.follow(line), 1)
    if line > len(lines.old) or new_line > len(lines.new):
        return new_line, column
    before, after = (len(text) - len(text.lstrip()) for text in (lines.old[line - 1], lines.new[new_line - 1]))
    return new_line, column + after - before if column > max(before, 1) else min(column, after + 1)
