"""The texts of the files that a restore or a rewind would change, to be shown."""

from itertools import islice

from ...fs.read import read_if_possible
from ...workspace.secret_files import is_secret_like
from ...workspace.workspace import Workspace
from ..check.changed_files import as_text
from .restore_plan import RestorePlan
from .show_commit import MOST_FILES, FileVersions


def planned_texts(workspace: Workspace, planned: RestorePlan) -> list[FileVersions]:
    """Return the first files as they are now, and as they would become. A file that is not there is empty."""

    def text(path: str, content: bytes | None) -> str | None:
        return None if is_secret_like(path) else as_text(content)

    def present(path: str) -> bytes | None:
        return read_if_possible(workspace.root, path) if (workspace.root / path).is_file() else b""

    return [
        FileVersions(path, text(path, present(path)), text(path, new.content if new else b""))
        for path, new in islice(planned.files.items(), MOST_FILES)
    ]
