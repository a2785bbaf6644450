"""Lines that another note has too. Copying a line renews nothing."""

from functools import lru_cache

from ...document.model import Checkpoint, Reference
from ...workspace.finding import found_notes
from ...workspace.view import Workspace
from ..model import Subject
from .baselines import Baselines
from .evidence import FileEvidence

_MOST_COMPARED = 3


class Copies:
    def __init__(self, subject: Subject) -> None:
        self._workspace, self._path = subject.workspace, subject.checkpoint.path
        self._baselines: dict[str, Baselines] = {}

    def cast_doubt(self, reference: Reference, evidence: FileEvidence) -> bool:
        """Whether the same line has another baseline elsewhere, or a weaker one."""
        twins = _lines_of_all_notes(self._workspace).get((reference.key, reference.context), [])
        for note, twin in [pair for pair in twins if pair[0].path != self._path][:_MOST_COMPARED]:
            if note.path not in self._baselines:
                self._baselines[note.path] = Baselines(Subject(self._workspace, note))
            basis, _ = self._baselines[note.path].choose(twin, evidence.target)
            if basis.doubt or basis.baseline != evidence.baseline:
                return True
        return False


@lru_cache(maxsize=1)
def _lines_of_all_notes(workspace: Workspace) -> dict[tuple[str, str], list[tuple[Checkpoint, Reference]]]:
    lines: dict[tuple[str, str], list[tuple[Checkpoint, Reference]]] = {}
    for note in (*workspace.load_with_archive(), *found_notes(workspace)):
        for reference in () if note.is_autosave else note.references:
            lines.setdefault((reference.key, reference.context), []).append((note, reference))
    return lines
