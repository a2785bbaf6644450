"""What can be done to a checkpoint from where it is open: fixes, commands, lenses, and following a rename."""

import asyncio
import posixpath
from collections.abc import Iterator

from lsprotocol import types

from ..actions.check import check
from ..document.text import Edit
from ..document.times import age
from ..rules.engine import safe_edits
from ..rules.model import Checked, Finding, Fix
from ..rules.repoint import rename_edits
from ..rules.staleness import branch_merged, stale_file, stale_lines
from ..rules.wording import freshness_of
from .convert import path_of
from .folder import Folder
from .session import Session

_FIX_ALL = "source.fixAll.checkpoint"
_SOURCE = "source.checkpoint"
KINDS = [types.CodeActionKind.QuickFix.value, _FIX_ALL, _SOURCE]


async def code_actions(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    found = await ls.checked_at(params.text_document.uri)
    if found is None:
        return []
    folder, checked = found
    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]
    source = checked.checkpoint.source
    start, end = (ls.client.offset(source, position) for position in (params.range.start, params.range.end))
    if start == end:  # a bare cursor stands for its line
        start, end = source.line_span(source.position(start)[0])
    here = [finding for finding in checked.marked if finding.span.start <= end and start <= finding.span.end]
    actions = [action for finding in here[:50] for action in _fixes(folder, checked, finding)]
    if checked.checkpoint.found:  # and no "fix all", which an editor may run at every save
        actions += _adopt_or_ignore(folder, checked, _SOURCE if only else None)
    elif any(finding.has_safe_fix for finding in checked.findings):
        edit = _text_edit(folder, checked, safe_edits(checked.findings))
        actions.append(types.CodeAction("Checkpoint: Fix all safe problems", _FIX_ALL, edit=edit))
    for title, name in (("Checkpoint: Save", "save"), ("Checkpoint: Restore", "restore")):
        # With no kind, these also show under the light bulb.
        actions.append(
            types.CodeAction(title, _SOURCE if only else None, command=_command(folder, checked, title, name))
        )
    return [action for action in actions if not only or _is_among(action, only)]


async def code_lenses(ls: Session, params: types.CodeLensParams) -> list[types.CodeLens]:
    found = await ls.checked_at(params.text_document.uri)
    if found is None:
        return []
    folder, checked = found
    state = "Found note" if checked.checkpoint.found else checked.status.capitalize()
    facts = [state, f"files {freshness_of(checked)[0]}"]
    if checked.checkpoint.created:
        facts.append(age(checked.checkpoint.created, checked.now))
    where = ls.client.range(checked.checkpoint.source, checked.checkpoint.title)
    commands = ((" · ".join(facts), "diff"), ("Restore", "restore"), ("Refresh", "refresh"))
    return [
        types.CodeLens(types.Range(where.start, where.start), _command(folder, checked, *each)) for each in commands
    ]


async def will_rename(ls: Session, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    changes: dict[str, list[types.TextEdit]] = {}
    files = [(path_of(file.old_uri), path_of(file.new_uri)) for file in params.files]
    for folder in list(ls.folders.values()):
        pairs = [(folder.workspace.relative(old), folder.workspace.relative(new)) for old, new in files if old and new]
        if renames := {old: new for old, new in pairs if old and new}:
            for checked in await asyncio.to_thread(list, _citing(folder, folder.documents.buffers(), renames)):
                if edits := rename_edits(checked, renames):
                    changes[folder.uri_of(checked.checkpoint.path)] = ls.client.edits(checked.checkpoint.source, edits)
    return types.WorkspaceEdit(changes=changes) if changes else None


def _adopt_or_ignore(folder: Folder, checked: Checked, kind: str | None) -> Iterator[types.CodeAction]:
    arguments = [{"uri": folder.uri_of(checked.checkpoint.path)}]
    for title, name in (("Checkpoint: Adopt This Note", "adopt"), ("Checkpoint: Ignore This File", "ignore")):
        yield types.CodeAction(
            title, kind, command=types.Command(title=title, command=f"checkpoint.server.{name}", arguments=arguments)
        )


def _is_among(action: types.CodeAction, kinds: list[str]) -> bool:
    own = getattr(action.kind, "value", action.kind)
    return any(f"{own}.".startswith(f"{kind}.") for kind in kinds)


def _citing(folder: Folder, buffers: dict[str, str], renames: dict[str, str]) -> Iterator[Checked]:
    workspace = folder.workspace.again(relist=False)
    names = [posixpath.basename(old) for old in renames]
    for path in workspace.paths():
        checkpoint = workspace.parse(path, buffers[path]) if path in buffers else workspace.load(path)
        paths = [reference.path for reference in checkpoint.references]
        if not checkpoint.is_autosave and any(
            name in text for name in names for text in (checkpoint.source.text, *paths)
        ):
            yield check(workspace, checkpoint, on_disk=path not in buffers)


def _fixes(folder: Folder, checked: Checked, finding: Finding) -> Iterator[types.CodeAction]:
    kind = types.CodeActionKind.QuickFix
    diagnostics = [folder.client.diagnostic(checked.checkpoint.source, finding, folder.uri_of)]
    for number, fix in enumerate(finding.fixes):
        if edit := _fix_edit(folder, checked, fix):
            yield types.CodeAction(fix.title, kind, diagnostics, is_preferred=number == 0, edit=edit)
    if finding.rule in (stale_file.name, stale_lines.name):
        for title, name in (("Checkpoint: Show Changes", "diff"), ("Checkpoint: Refresh", "refresh")):
            yield types.CodeAction(title, kind, diagnostics, command=_command(folder, checked, title, name))
    if finding.rule == branch_merged.name:
        title = "Checkpoint: Mark Done"
        yield types.CodeAction(title, kind, diagnostics, command=_command(folder, checked, title, "done"))


def _fix_edit(folder: Folder, checked: Checked, fix: Fix) -> types.WorkspaceEdit | None:
    if fix.rename_to is None:
        return _text_edit(folder, checked, list(fix.edits()))
    old, new = folder.root / checked.checkpoint.path, folder.root / fix.rename_to
    if not folder.client.renames_files or (new.exists() and not (old.exists() and new.samefile(old))):
        return None
    return types.WorkspaceEdit(
        document_changes=[types.RenameFile(folder.uri_of(checked.checkpoint.path), folder.uri_of(fix.rename_to))]
    )


def _text_edit(folder: Folder, checked: Checked, edits: list[Edit]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit(
        changes={folder.uri_of(checked.checkpoint.path): folder.client.edits(checked.checkpoint.source, edits)}
    )


def _command(folder: Folder, checked: Checked, title: str, name: str) -> types.Command:
    """Our extension has a command of the same name with a user interface."""
    prefix = "checkpoint" if folder.client.is_extension else "checkpoint.server"
    return types.Command(
        title=title, command=f"{prefix}.{name}", arguments=[{"uri": folder.uri_of(checked.checkpoint.path)}]
    )
