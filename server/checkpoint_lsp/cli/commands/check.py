"""`checkpoint check`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ... import output
from ...actions.check.instructions import check_instructions
from ...actions.check.record_baselines import check_and_record
from ...actions.check.since_ref import within_change
from ...actions.save import edit
from ...actions.select.used_notes import found_by_use
from ...analysis.findings import Severity
from ...claims.proposed_change import ProposedChange
from ...errors import UsageError
from ...note.model import Checkpoint
from ...rules.model import Checked
from ...workspace.instructions import instruction_files, is_instruction_file
from ...workspace.locations import root_for
from ...workspace.notes import found_notes, located_paths
from ...workspace.workspace import Workspace
from ..github import annotations
from ..progress import with_progress
from ..streams import print_json, say, warn


class _NoteToCheck(NamedTuple):
    workspace: Workspace
    path: str
    found: Checkpoint | None = None
    """Set for a found note, which is neither fixed nor counted in the exit code."""


def check(here: Workspace, paths: list[str], format: str, strict: bool, fix: bool, since: str | None) -> int:
    targets = _targets(here, paths)
    workspaces = {here.root: here} if not targets else {target.workspace.root: target.workspace for target in targets}
    changes = {} if since is None else {root: ProposedChange(each, since) for root, each in workspaces.items()}
    if len(targets) > 1 and not fix:
        cached = here.for_checking(target.path for target in targets if target.workspace is here)
        targets = [target._replace(workspace=cached) if target.workspace is here else target for target in targets]
    results, fixed = list[tuple[Workspace, Checked]](), 0
    for target in with_progress(targets, len(targets)):
        checked, count = _check_one(target, changes.get(target.workspace.root), fix=fix)
        results += [(target.workspace, checked)] if checked else []
        fixed += count
    _print(results, format, fixed, since)
    checks = [checked for _, checked in results if not checked.checkpoint.found]
    counted = [
        each for checked in checks if strict or not checked.checkpoint.is_instructions for each in checked.findings
    ]
    failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
    return int(any(finding.severity in failing for finding in counted))


def _check_one(target: _NoteToCheck, change: ProposedChange | None, *, fix: bool) -> tuple[Checked | None, int]:
    """Return a file's check, or None if the change has no bearing on it, and the number of findings that were fixed."""
    workspace, path, found = target

    def limited(checked: Checked) -> Checked | None:
        return within_change(checked, change) if change else checked

    if is_instruction_file(workspace, path):
        return limited(check_instructions(workspace, path)), 0
    checked = limited(check_and_record(workspace, found or workspace.load(path)))
    if checked is None or found or not fix:
        return checked, 0
    checked, count = edit.fix(workspace, checked)
    return limited(checked) or replace(checked, findings=()), count


def _print(results: list[tuple[Workspace, Checked]], format: str, fixed: int, since: str | None) -> None:
    checks = [checked for _, checked in results]
    for checked in checks:
        for failure in checked.failures:
            warn(f"checkpoint: {failure}")
        if checked.checkpoint.is_instructions and checked.gap:
            warn(f"checkpoint: {checked.checkpoint.path} was not fully checked: {checked.gap}.")
    if format == "json":
        print_json(output.checks(checks))
    elif format == "github":
        for line in (line for workspace, checked in results for line in annotations(checked, workspace.git.prefix)):
            say(line)
    else:
        from ..terminal import print_findings, summary  # rich, which the other formats do without

        for workspace, checked in results:
            print_findings(workspace, checked)
        say(summary(checks, fixed) if checks or since is None else f"The changes since {since} affect no note.")


def _targets(here: Workspace, paths: list[str]) -> list[_NoteToCheck]:
    """Return the files to check. A named file is always checked, in the workspace that holds it."""
    workspaces, targets = {here.root: here}, dict[tuple[Path, str], _NoteToCheck]()
    for given in paths or [str(here.root)]:
        path = Path(os.path.abspath(given))
        if not os.path.lexists(path):
            raise UsageError(f"{given} does not exist.")
        root = root_for(path, here.root)
        if root not in workspaces:
            workspaces[root] = Workspace.at(root).with_valid_config()
        for target in _checkpoints_at(workspaces[root], path):
            if not (target.found and (root, target.path) in targets):
                targets[root, target.path] = target
    return list(targets.values())


def _checkpoints_at(workspace: Workspace, path: Path) -> list[_NoteToCheck]:
    within = workspace.relative(path) or "."
    if not path.is_dir():
        return [_NoteToCheck(workspace, within)]
    every = [_NoteToCheck(workspace, located) for located in located_paths(workspace)]
    every += [_NoteToCheck(workspace, note.path, note) for note in (*found_notes(workspace), *found_by_use(workspace))]
    every += [_NoteToCheck(workspace, each) for each in instruction_files(workspace)]
    return [target for target in every if within == "." or target.path.startswith(f"{within}/")]
