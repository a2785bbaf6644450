"""Checking instruction files. They have no baselines, so nothing is stored."""

from ...rules.model import Checked
from ...workspace.instructions import as_instructions, instruction_files
from ...workspace.workspace import Workspace
from .check import check


def check_instructions(workspace: Workspace, path: str, text: str | None = None) -> Checked:
    """Check a file such as `AGENTS.md`, or a buffer's text of it."""
    stored = workspace.load(path)
    is_saved = text in (None, stored.source.text)
    return check(
        workspace, as_instructions(stored if is_saved else workspace.parse(path, text or "")), on_disk=is_saved
    )


def check_all_instructions(workspace: Workspace) -> list[Checked]:
    """Check the workspace's instruction files."""
    return [check_instructions(workspace, path) for path in instruction_files(workspace)]
