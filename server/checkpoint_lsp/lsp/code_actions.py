"""What can be done to a checkpoint from where it is open: fixes, commands, lenses, and following a rename."""

import asyncio
import posixpath
from collections.abc import Iterator

from lsprotocol import types

from ..actions.check import Report, check
from ..document.dates import age
from ..document.text import Edit
from ..rules.engine import safe_edits
from ..rules.model import Finding, Fix
from ..rules.repoint import rename_edits
from .convert import path_of
from .folder import Folder
from .session import Session

_FIX_ALL = "source.fixAll.checkpoint"
_SOURCE = "source.checkpoint"
KINDS = [types.CodeActionKind.QuickFix.value, _FIX_ALL, _SOURCE]


async def report_at(session: Session, uri: str) -> tuple[Folder, Report] | None:
    """The settled report of an open checkpoint."""
    found = session.open_checkpoints.get(uri)
    report = await found[0].settled_report(found[1]) if found else None
    return (found[0], report) if found and report else None


async def code_actions(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    found = await report_at(ls, params.text_document.uri)
    if found is None:
        return []
    folder, report = found
    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]
    source = report.checkpoint.source
    start, end = (ls.client.offset(source, position) for position in (params.range.start, params.range.end))
    if start == end:  # a bare cursor stands for its line
        start, end = source.line_span(source.position(start)[0])
    here = [finding for finding in report.findings if finding.span.start <= end and start <= finding.span.end]
    actions = [action for finding in here[:50] for action in _fixes(folder, report, finding)]
    if any(fix.safe for finding in report.findings for fix in finding.fixes):
        edit = _text_edit(folder, report, safe_edits(report.findings))
        actions.append(types.CodeAction("Checkpoint: Fix all safe problems", _FIX_ALL, edit=edit))
    for title, name in (("Checkpoint: Save", "save"), ("Checkpoint: Restore", "restore")):
        # With no kind, these also show under the light bulb.
        actions.append(
            types.CodeAction(title, _SOURCE if only else None, command=_command(folder, report, title, name))
        )
    return [
        a
        for a in actions
        if not only or any(f"{getattr(a.kind, 'value', a.kind)}.".startswith(f"{kind}.") for kind in only)
    ]


async def code_lenses(ls: Session, params: types.CodeLensParams) -> list[types.CodeLens]:
    found = await report_at(ls, params.text_document.uri)
    if found is None:
        return []
    folder, report = found
    created = report.checkpoint.created
    state = " · ".join(
        [
            report.status.capitalize(),
            f"files {report.freshness[0]}",
            *([age(created, report.facts.now)] if created else []),
        ]
    )
    where = ls.client.range(report.checkpoint.source, report.checkpoint.title)
    commands = ((state, "diff"), ("Restore", "restore"), ("Refresh", "refresh"))
    return [types.CodeLens(types.Range(where.start, where.start), _command(folder, report, *each)) for each in commands]


async def will_rename(ls: Session, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    changes: dict[str, list[types.TextEdit]] = {}
    files = [(path_of(file.old_uri), path_of(file.new_uri)) for file in params.files]
    for folder in list(ls.folders.values()):
        pairs = [(folder.workspace.relative(old), folder.workspace.relative(new)) for old, new in files if old and new]
        if renames := {old: new for old, new in pairs if old and new}:
            for report in await asyncio.to_thread(list, _citing(folder, folder.buffers(), renames)):
                if edits := rename_edits(report.checkpoint, report.facts, renames):
                    changes[folder.uri_of(report.checkpoint.path)] = ls.client.edits(report.checkpoint.source, edits)
    return types.WorkspaceEdit(changes=changes) if changes else None


def _citing(folder: Folder, buffers: dict[str, str], renames: dict[str, str]) -> Iterator[Report]:
    workspace = folder.workspace.again(relist=False)
    names = [posixpath.basename(old) for old in renames]
    for path in workspace.paths():
        checkpoint = workspace.parse(path, buffers[path]) if path in buffers else workspace.load(path)
        paths = [reference.path for reference in checkpoint.references]
        if not checkpoint.is_autosave and any(
            name in text for name in names for text in (checkpoint.source.text, *paths)
        ):
            yield check(workspace, checkpoint, on_disk=path not in buffers)


def _fixes(folder: Folder, report: Report, finding: Finding) -> Iterator[types.CodeAction]:
    kind, diagnostics = (
        types.CodeActionKind.QuickFix,
        [folder.client.diagnostic(report.checkpoint.source, finding, folder.uri_of)],
    )
    for number, fix in enumerate(finding.fixes):
        if edit := _fix_edit(folder, report, fix):
            yield types.CodeAction(fix.title, kind, diagnostics, is_preferred=number == 0, edit=edit)
    if finding.rule in ("stale-file", "stale-lines"):
        for title, name in (("Checkpoint: Show Changes", "diff"), ("Checkpoint: Refresh", "refresh")):
            yield types.CodeAction(title, kind, diagnostics, command=_command(folder, report, title, name))


def _fix_edit(folder: Folder, report: Report, fix: Fix) -> types.WorkspaceEdit | None:
    if fix.rename_to is None:
        return _text_edit(folder, report, list(fix.edits()))
    old, new = folder.root / report.checkpoint.path, folder.root / fix.rename_to
    if not folder.client.renames_files or (new.exists() and not (old.exists() and new.samefile(old))):
        return None
    return types.WorkspaceEdit(
        document_changes=[types.RenameFile(folder.uri_of(report.checkpoint.path), folder.uri_of(fix.rename_to))]
    )


def _text_edit(folder: Folder, report: Report, edits: list[Edit]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit(
        changes={folder.uri_of(report.checkpoint.path): folder.client.edits(report.checkpoint.source, edits)}
    )


def _command(folder: Folder, report: Report, title: str, name: str) -> types.Command:
    """Our extension has a command of the same name with a user interface."""
    prefix = "checkpoint" if folder.client.is_extension else "checkpoint.server"
    return types.Command(
        title=title, command=f"{prefix}.{name}", arguments=[{"uri": folder.uri_of(report.checkpoint.path)}]
    )
