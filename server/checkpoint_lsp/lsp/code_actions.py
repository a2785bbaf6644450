"""Code actions in an open note, and the edits that update notes when a cited file is renamed."""

import asyncio
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsprotocol import types

from ..actions.check.changed_files import pending_verdicts
from ..actions.check.check import check
from ..analysis.findings import Finding, Fix
from ..claims.file.evidence import FileVerdict, has_changed
from ..claims.model import Outcome
from ..note.model import Checkpoint
from ..note.names import name_of
from ..note.parser.header import write_header
from ..rules.contradictions import maybe_done
from ..rules.decisions import Ruling
from ..rules.fixes import edits_of, safe_edits
from ..rules.links import dead_lines, dead_link
from ..rules.model import Checked
from ..rules.reference_edits import rename_edits
from ..rules.review_lines import review_lines
from ..rules.staleness import branch_merged, stale_file, stale_lines
from ..text.source import Edit, Source, apply_edits
from ..workspace.notes import located_paths
from ..workspace.workspace import Workspace
from .convert import path_of
from .folder import Folder
from .lenses import command, draft_commands
from .server import Server

_FIX_ALL = "source.fixAll.checkpoint"
_SOURCE = "source.checkpoint"
KINDS = [types.CodeActionKind.QuickFix.value, _FIX_ALL, _SOURCE]


async def code_actions(ls: Server, params: types.CodeActionParams) -> Sequence[types.CodeAction | types.Command]:
    uri = params.text_document.uri
    found = await ls.checked_at(uri)
    if found is None:
        return []
    folder, checked = found
    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]
    source = checked.checkpoint.source
    start, end = (ls.client.offset(source, position) for position in (params.range.start, params.range.end))
    if start == end:  # a cursor with no selection means its whole line
        start, end = source.line_span(source.position(start)[0])
    here = [finding for finding in checked.marked if finding.span.start <= end and start <= finding.span.end]
    draft = folder.notes.draft_at(uri)
    can_settle = not (draft or checked.checkpoint.is_autosave or checked.checkpoint.is_instructions)
    with_fixes = [each for each in here[:50] if not (can_settle and each.rule == maybe_done.name)]  # Done ticks it
    actions = [action for finding in with_fixes for action in _fixes(folder, uri, checked, finding)]
    actions += _settling(folder, uri, checked, here) if can_settle and here else ()
    # A found note gets no "fix all", which an editor may run at every save.
    if not checked.checkpoint.found and any(finding.has_safe_fix for finding in checked.findings):
        edit = _text_edit(folder, uri, checked, safe_edits(checked))
        actions.append(types.CodeAction("Checkpoint: Fix all safe problems", _FIX_ALL, edit=edit))
    for each in draft_commands(folder, uri, checked, draft) if draft else _note_commands(folder, uri, checked):
        # With no kind, these also show under the light bulb.
        actions.append(types.CodeAction(f"Checkpoint: {each.title}", _SOURCE if only else None, command=each))
    wanted = [action for action in actions if not only or _has_kind(action, only)]
    return wanted if ls.client.takes_action_literals else [action.command for action in wanted if action.command]


async def will_rename(ls: Server, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    """Return the edits that point the located checkpoints at the files' new paths."""
    changes: dict[str, list[types.TextEdit]] = {}
    files = [(path_of(file.old_uri), path_of(file.new_uri)) for file in params.files]
    for folder in list(ls.folders.values()):
        pairs = [(folder.workspace.relative(old), folder.workspace.relative(new)) for old, new in files if old and new]
        if renames := {old: new for old, new in pairs if old and new}:
            for checked in await asyncio.to_thread(list, _citing(folder, folder.notes.buffers(), renames)):
                if edits := rename_edits(checked, renames):
                    changes[folder.uri_of(checked.checkpoint.path)] = ls.client.edits(checked.checkpoint.source, edits)
    return types.WorkspaceEdit(changes=changes) if changes else None


def _note_commands(folder: Folder, uri: str, checked: Checked) -> Iterator[types.Command]:
    if checked.checkpoint.is_instructions:
        return
    if checked.checkpoint.found:
        yield command(folder, uri, "Adopt This Note", "adopt")
        yield command(folder, uri, "Ignore This File", "ignore")
    yield command(folder, uri, "Save", "save")
    yield command(folder, uri, "Restore", "restore")
    if not checked.checkpoint.is_autosave and any(each.needs_review for each in review_lines(checked)):
        yield command(folder, uri, "Review", "review", ask=True)
    yield command(folder, uri, "Continue in a Draft", "openDraft")
    yield command(folder, uri, "Undo…", "undo")


def _has_kind(action: types.CodeAction, kinds: list[str]) -> bool:
    own = getattr(action.kind, "value", action.kind)
    return any(f"{own}.".startswith(f"{kind}.") for kind in kinds)


def _citing(folder: Folder, buffers: dict[str, str], renames: dict[str, str]) -> Iterator[Checked]:
    """Yield a check of each located checkpoint that mentions the old name of a renamed file."""
    workspace = folder.workspace.refreshed(relist=False)
    names = [posixpath.basename(old) for old in renames]
    for checkpoint in _located(workspace, buffers):
        paths = [reference.path for reference in checkpoint.references]
        if not checkpoint.is_autosave and any(
            name in text for name in names for text in (checkpoint.source.text, *paths)
        ):
            yield check(workspace, checkpoint, on_disk=checkpoint.path not in buffers)


def _located(workspace: Workspace, buffers: dict[str, str]) -> Iterator[Checkpoint]:
    """Yield the checkpoints in the checkpoint folders, as their buffers have them if they are open."""
    for path in located_paths(workspace):
        yield workspace.parse(path, buffers[path]) if path in buffers else workspace.load(path)


def _fixes(folder: Folder, uri: str, checked: Checked, finding: Finding) -> Iterator[types.CodeAction]:
    kind = types.CodeActionKind.QuickFix
    diagnostics = [folder.client.diagnostic(checked.checkpoint.source, finding, folder.uri_of)]
    for number, fix in enumerate(finding.fixes):
        if edit := _fix_edit(folder, uri, checked, fix):
            then = _cursor_command(folder, uri, checked, fix)
            yield types.CodeAction(fix.title, kind, diagnostics, is_preferred=number == 0, edit=edit, command=then)
    for each in () if folder.notes.draft_at(uri) else _commands_for(folder, uri, checked, finding):
        yield types.CodeAction(f"Checkpoint: {each.title}", kind, diagnostics, command=each)


def _settling(folder: Folder, uri: str, checked: Checked, here: list[Finding]) -> Iterator[types.CodeAction]:
    """Yield the actions that settle the first doubted line among these findings."""
    line = next((each for each in review_lines(checked) if any(doubt in here for doubt in each.doubts)), None)
    if line is None:
        return
    titles = {Ruling.DONE: "Done", Ruling.OPEN: "Still Open"} if line.line.is_open else {Ruling.OPEN: "Still True"}
    needing_edits = {each.claim.span for each in checked.files if _needs_an_edit(each)}
    if all(doubt.span in needing_edits for doubt in line.doubts):
        del titles[Ruling.OPEN]
    diagnostics = [folder.client.diagnostic(checked.checkpoint.source, each, folder.uri_of) for each in line.doubts]
    for ruling, title in (titles | {Ruling.DROP: "Remove"}).items():
        settling = command(folder, uri, title, "settle", **{ruling.value: [line.id]})
        yield types.CodeAction(f"Checkpoint: {title}", types.CodeActionKind.QuickFix, diagnostics, command=settling)


def _needs_an_edit(verdict: FileVerdict) -> bool:
    """Whether a reference leads to the wrong place or to none, which confirming its line would not change."""
    _, outcome, evidence = verdict
    return outcome in (Outcome.GONE, Outcome.MOVED) or evidence.lacks_cited_lines or evidence.unshared is not None


def _commands_for(folder: Folder, uri: str, checked: Checked, finding: Finding) -> Iterator[types.Command]:
    if finding.rule == branch_merged.name:
        yield command(folder, uri, "Mark Done", "done")
    if finding.rule not in (stale_file.name, stale_lines.name, dead_link.name, dead_lines.name):
        return
    if checked.checkpoint.is_instructions:
        return
    if any(has_changed(each) for each in checked.files if each.claim.span == finding.span):
        yield command(folder, uri, "Show Changes", "diff")
    pending = [each for each in pending_verdicts(checked) if has_changed(each)]
    paths = {each.claim.span: each.evidence.renamed_to or each.evidence.path for each in pending}
    if path := paths.get(finding.span):
        yield command(folder, uri, "Refresh", "refresh", ask=True)
        if len(set(paths.values())) > 1:
            yield command(folder, uri, f"Refresh Only {path}", "refresh", ask=True, accept=[{"path": path}])


def _fix_edit(folder: Folder, uri: str, checked: Checked, fix: Fix) -> types.WorkspaceEdit | None:
    source, edits = checked.checkpoint.source, edits_of(fix, checked)
    if fix.rename_to:
        return _rename_edit(folder, uri, checked, fix.rename_to, edits)
    if fix.cursor is None or not folder.client.takes_snippet_edits:
        return _text_edit(folder, uri, checked, edits)
    snippet = folder.client.snippet_edit(source, edits[0], fix.cursor)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(_document(uri), [snippet])])


def _cursor_command(folder: Folder, uri: str, checked: Checked, fix: Fix) -> types.Command | None:
    """Return the command that puts the cursor where a fix leaves room to type, for a client without snippet edits."""
    if fix.cursor is None or folder.client.takes_snippet_edits or not folder.client.shows_documents:
        return None
    (edit,) = edits_of(fix, checked)
    fixed = Source(apply_edits(checked.checkpoint.source.text, [edit]))
    place = folder.client.position(fixed, edit.span.start + fix.cursor)
    argument = {"uri": uri, "line": place.line, "character": place.character}
    return types.Command(title=fix.title, command="checkpoint.server.placeCursor", arguments=[argument])


def _rename_edit(
    folder: Folder, uri: str, checked: Checked, path: str, edits: list[Edit]
) -> types.WorkspaceEdit | None:
    """Return the change that edits the note's title, points its children at its new name, and renames its file."""
    checkpoint = checked.checkpoint
    old, new = folder.root / checkpoint.path, folder.root / path
    if not folder.client.renames_files or (new.exists() and not (old.exists() and new.samefile(old))):
        return None
    edited = [(uri, checkpoint.source, edits)] if edits else []
    for child in () if checkpoint.header.name else _located(folder.workspace, folder.notes.buffers()):
        if child.header.parent == checkpoint.name and child.path != checkpoint.path:
            header = write_header(child.source, replace(child.header, parent=name_of(path)))
            edited.append((folder.uri_of(child.path), child.source, [header]))
    changes = [types.TextDocumentEdit(_document(at), folder.client.edits(text, each)) for at, text, each in edited]
    return types.WorkspaceEdit(document_changes=[*changes, types.RenameFile(uri, folder.uri_of(path))])


def _document(uri: str) -> types.OptionalVersionedTextDocumentIdentifier:
    return types.OptionalVersionedTextDocumentIdentifier(uri, None)


def _text_edit(folder: Folder, uri: str, checked: Checked, edits: list[Edit]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit(changes={uri: folder.client.edits(checked.checkpoint.source, edits)})
