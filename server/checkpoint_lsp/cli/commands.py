"""What each command does. Each imports only the actions that it needs, to start quickly."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import CheckpointError, UsageError, describe
from ..workspace.locations import root_for
from ..workspace.opening import open_workspace

if TYPE_CHECKING:
    from ..actions.catalog import Catalog
    from ..workspace.view import Workspace


def check(paths: list[str], format: str, strict: bool, fix: bool) -> int:
    from ..actions import output
    from ..actions.check import check as check_one
    from . import terminal

    reports, fixed, texts = [], 0, []
    for workspace, path in terminal.with_progress(_targets(paths)):
        report = check_one(workspace, workspace.load(path))
        if fix:
            from ..actions.edit import fix as fix_one

            report, count = fix_one(workspace, report)
            fixed += count
        reports.append(report)
        texts.append(terminal.annotations(report, workspace.git.prefix) if format == "github" else "")
        for failure in report.failures:
            print(f"checkpoint: {failure}", file=sys.stderr)
    if format == "json":
        _print_json(output.listing(reports))
    elif format == "github":
        print("".join(texts), end="")
    else:
        print("".join(map(terminal.findings, reports)) + terminal.summary(reports, fixed))
    failing = ("error", "warning") if strict else ("error",)
    return int(any(finding.severity in failing for report in reports for finding in report.findings))


def save(from_json: str | None, dialect: str | None, force: bool, **flags: Any) -> None:
    from ..actions.drafts import draft_from_json
    from ..actions.save import save as save_one
    from . import terminal

    workspace = _workspace()
    if flags["files"]:
        flags["files"] = [_from_root(workspace, path) for path in flags["files"]]
    fields = (_read_json(from_json) if from_json else {}) | {
        key: value for key, value in flags.items() if value is not None
    }
    if "name" not in fields:
        raise UsageError("save needs a NAME, like build-login-page.")
    report = save_one(workspace, draft_from_json(fields), dialect=dialect, force=force)
    print(f"{terminal.findings(report)}Saved {report.checkpoint.path}.")


def restore(name: str | None, format: str, files: bool, undo: bool, yes: bool) -> int:
    if undo and name:
        raise UsageError("--undo takes no name: it reverses the last file restore.")
    catalog = _catalog()
    if files or undo:
        _restore_files(catalog, name, undo, yes)
        if undo:
            return 0
    from ..actions import output
    from ..actions.restore import NOTHING
    from ..actions.restore import restore as restore_one

    try:
        result = restore_one(catalog, name)
    except CheckpointError as error:
        if format == "json":
            _print_json(output.restored(None) | {"reason": str(error)})
        raise
    if format == "json":
        _print_json(output.restored(result))
    elif result is None:
        raise CheckpointError(f"{NOTHING} `checkpoint save` makes one.")
    else:
        print(result.briefing)
    return int(result is None)


def list_checkpoints(format: str, with_archive: bool) -> None:
    from ..actions import output
    from . import terminal

    rows = [row for _, row in output.numbered(_catalog(), with_archive=with_archive)]
    if format == "json":
        _print_json({"version": 1, "checkpoints": rows})
    else:
        print(terminal.table(rows))


def diff(name: str | None) -> None:
    from ..actions.changes import changes, diff_text
    from ..actions.check import check as check_one
    from ..actions.restore import named_or_latest
    from . import terminal

    catalog = _catalog()
    report = check_one(catalog.workspace, named_or_latest(catalog, name))
    print(terminal.diff(diff_text(report, changes(catalog.workspace, report))))


def refresh(name: str) -> None:
    from ..actions.changes import changes, diff_text
    from ..actions.check import check as check_one
    from ..actions.edit import refresh_edits, write_edits
    from . import terminal

    catalog = _catalog()
    workspace = catalog.workspace
    with workspace.store.lock():
        report = check_one(workspace, catalog.find(name))
        print(terminal.diff(diff_text(report, changes(workspace, report))), end="\n\n")
        report = check_one(workspace, write_edits(workspace, report.checkpoint, refresh_edits(workspace, report)))
    print(f"{terminal.findings(report)}Refreshed {report.checkpoint.path}. It is {report.status}.")


def done(name: str) -> None:
    from ..actions import lifecycle

    catalog = _catalog()
    print(lifecycle.done(catalog.workspace, catalog.find(name)))


def delete(name: str) -> None:
    from ..actions import lifecycle

    catalog = _catalog()
    print(lifecycle.delete(catalog.workspace, catalog.find(name)))


def undelete(name: str) -> None:
    from ..actions import lifecycle

    print(lifecycle.undelete(_workspace(), name))


def prune(keep: int, dry_run: bool) -> None:
    from ..actions import lifecycle

    catalog = _catalog()
    pruned = lifecycle.surplus(catalog, keep) if dry_run else lifecycle.prune(catalog.workspace, keep)
    lines = [f"{'Would delete' if dry_run else 'Deleted'} {checkpoint.path}" for checkpoint in pruned]
    print("\n".join(lines) or "Nothing to prune.")


def replay(name: str | None) -> None:
    from ..actions.check import check as check_one
    from ..actions.replay import replay as build_prompt
    from ..actions.restore import named_or_latest

    catalog = _catalog()
    logged = [] if name else [checkpoint for checkpoint in catalog.checkpoints if checkpoint.of_role("steps")]
    print(build_prompt(check_one(catalog.workspace, logged[-1] if logged else named_or_latest(catalog, name))))


def autosave(reason: str) -> None:
    from ..actions.autosave import Occasion, is_allowed
    from ..actions.autosave import autosave as save_facts

    workspace = _workspace()
    if is_allowed(workspace, reason):
        save_facts(workspace, Occasion(reason))


def rule(name: str | None) -> None:
    from ..rules.engine import RULES
    from ..rules.reference import explanation, summary

    if name is None:
        print("\n".join(f"{each.name:24} {each.severity:8} {summary(each.name)}" for each in RULES.values()))
    elif name in RULES:
        print(f"{name} ({RULES[name].severity})\n\n{explanation(name)}")
    else:
        raise UsageError(f'There is no rule "{name}". `checkpoint rule` lists them.')


COMMANDS: dict[str, Callable[..., int | None]] = {"list": list_checkpoints} | {
    command.__name__: command
    for command in (check, save, restore, diff, refresh, done, delete, undelete, prune, replay, autosave, rule)
}


def _workspace() -> "Workspace":
    return open_workspace(Path.cwd(), list_now=True)


def _catalog() -> "Catalog":
    workspace = _workspace()
    from ..actions.catalog import Catalog

    return Catalog(workspace)


def _targets(paths: list[str]) -> list[tuple["Workspace", str]]:
    """A named file is always read as a checkpoint, in the workspace that holds it."""
    here = _workspace()
    from ..workspace.view import Workspace

    known, targets = {here.root: here}, dict[tuple[Path, str], tuple[Workspace, str]]()
    for given in paths or [str(here.root)]:
        path = Path(os.path.abspath(given))
        if not os.path.lexists(path):
            raise UsageError(f"{given} does not exist.")
        root = root_for(path, here.root)
        workspace = known[root] = known.get(root) or Workspace.at(root)
        within = workspace.relative(path) or "."
        found = (
            [p for p in workspace.paths() if within == "." or p.startswith(f"{within}/")] if path.is_dir() else [within]
        )
        targets |= {(root, each): (workspace, each) for each in found}
    return list(targets.values())


def _restore_files(catalog: "Catalog", name: str | None, undo: bool, yes: bool) -> None:
    from ..actions.restore import named_or_latest
    from ..actions.restore_files import carry_out, plan_restore, plan_undo
    from ..document.text import plural, printable

    workspace = catalog.workspace
    plan = plan_undo(workspace) if undo else plan_restore(workspace, named_or_latest(catalog, name))
    if not plan.paths:
        print("The files are already in that state.", file=sys.stderr)
        return
    print(
        "These files will be overwritten:", *(f"  {printable(path)}" for path in plan.paths), sep="\n", file=sys.stderr
    )
    if not (yes or undo):
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise CheckpointError("Nothing was changed. Answer y, or pass --yes.")
    carry_out(workspace, plan)
    print(f"Wrote {plural(len(plan.paths), 'file')}. `checkpoint restore --undo` reverses this.", file=sys.stderr)


def _from_root(workspace: "Workspace", path: str) -> str:
    """A path typed in a subfolder, as seen from the root."""
    return (
        workspace.relative(path) if os.path.exists(path.partition(":")[0] or path) or os.path.isabs(path) else None
    ) or path


def _read_json(file: str) -> dict[str, Any]:
    try:
        fields = json.loads(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(
            f"--from-json {file}: {describe(error) if isinstance(error, OSError) else f'not valid JSON: {error}'}"
        ) from None
    if not isinstance(fields, dict):
        raise UsageError(f"--from-json {file}: the content must be a JSON object.")
    return fields


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))
