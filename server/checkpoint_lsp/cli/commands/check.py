"""`checkpoint check`."""

import os
from pathlib import Path

from ... import output
from ...actions import edit
from ...actions.record import check_and_record
from ...errors import UsageError
from ...rules.model import Checked, Severity
from ...workspace.locations import root_for
from ...workspace.view import Workspace
from ..github import annotations
from ..progress import with_progress
from ..streams import print_json, say, warn


def check(here: Workspace, paths: list[str], format: str, strict: bool, fix: bool) -> int:
    targets = _targets(here, paths)
    checks, fixed = [], 0
    for workspace, path in with_progress(targets, len(targets)):
        checked = check_and_record(workspace, workspace.load(path))
        if fix:
            checked, count = edit.fix(workspace, checked)
            fixed += count
        checks.append(checked)
    for failure in (failure for checked in checks for failure in checked.failures):
        warn(f"checkpoint: {failure}")
    if format == "json":
        print_json(output.listing(map(output.checkpoint, checks)))
    elif format == "github":
        for (workspace, _), checked in zip(targets, checks, strict=True):
            for line in annotations(checked, workspace.git.prefix):
                say(line)
    else:
        _print_text(checks, fixed)
    failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
    return int(any(finding.severity in failing for checked in checks for finding in checked.findings))


def _print_text(checks: list[Checked], fixed: int) -> None:
    from ..terminal import print_findings, summary  # rich, which the other formats do without

    print_findings(*checks)
    say(summary(checks, fixed))


def _targets(here: Workspace, paths: list[str]) -> list[tuple[Workspace, str]]:
    """A named file is always read as a checkpoint, in the workspace that holds it."""
    workspaces, targets = {here.root: here}, list[tuple[Path, str]]()
    for given in paths or [str(here.root)]:
        path = Path(os.path.abspath(given))
        if not os.path.lexists(path):
            raise UsageError(f"{given} does not exist.")
        root = root_for(path, here.root)
        if root not in workspaces:
            workspaces[root] = Workspace.at(root)
        targets += [(root, found) for found in _checkpoints_at(workspaces[root], path)]
    return [(workspaces[root], found) for root, found in dict.fromkeys(targets)]


def _checkpoints_at(workspace: Workspace, path: Path) -> list[str]:
    within = workspace.relative(path) or "."
    if not path.is_dir():
        return [within]
    return [found for found in workspace.paths() if within == "." or found.startswith(f"{within}/")]
