"""Completion: a template in an empty file, section names, and paths."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from ..clock import now
from ..fs.read import inside, scan
from ..note.dialects import TEMPLATES, Dialect
from ..note.language.keywords import normalize_label
from ..note.model import Checkpoint
from ..note.writer.render import Draft, render
from ..text.display import printable
from ..text.source import Span
from ..workspace.instructions import is_instruction_file
from ..workspace.workspace import Workspace
from .server import Server

_TYPED_PATH = re.compile(r"(?:`|\]\()([^`()\s]*)$|(?:^|\s)([\w.-]+/[^`()\s]*)$")
_MOST_ENTRIES = 2000


class _Completion(NamedTuple):
    label: str
    kind: types.CompletionItemKind
    typed: int
    """How many characters before the cursor it replaces."""


def completions(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    folder = ls.open_notes.get(params.text_document.uri)
    if folder is None:
        return []
    checkpoint = folder.checker.parsed(params.text_document.uri)
    if is_instruction_file(folder.workspace, checkpoint.path):
        return []
    source = checkpoint.source
    cursor = ls.client.offset(source, params.position)
    line, column = source.position(cursor)
    before = source.lines[line][:column]

    def edit(typed: int, text: str) -> types.TextEdit:
        return types.TextEdit(ls.client.range(source, Span(cursor - typed, cursor)), text)

    items = []
    if len(source.text.split()) <= 1:
        items.append(_template_item(edit(column, _template(checkpoint.name, ls.client.takes_snippets)), ls))
    candidates = (
        _headings(checkpoint, column) if before.startswith("#") else _paths(folder.workspace, checkpoint.path, before)
    )
    for label, kind, typed in candidates:
        items.append(types.CompletionItem(label, kind=kind, text_edit=edit(typed, label)))
    return items


def _template(name: str, as_snippet: bool) -> str:
    draft = Draft(re.sub(r"[$}\\]", r"\\\g<0>", name), "$1", "$3", ("$2",)) if as_snippet else Draft(name)
    return render(draft, Dialect.NAMED, now())


def _template_item(edit: types.TextEdit, ls: Server) -> types.CompletionItem:
    return types.CompletionItem(
        "checkpoint",
        kind=types.CompletionItemKind.Snippet,
        detail="A new checkpoint",
        insert_text_format=types.InsertTextFormat.Snippet if ls.client.takes_snippets else None,
        text_edit=edit,
    )


def _headings(checkpoint: Checkpoint, typed: int) -> Iterator[_Completion]:
    """Yield the headings of the note's template that the note lacks."""
    slots = TEMPLATES[checkpoint.dialect].slots or TEMPLATES[Dialect.NAMED].slots
    offered = set(checkpoint.labels)
    for heading in [*(slot.heading for slot in slots), *(f"## {label}" for label in checkpoint.required)]:
        if normalize_label(heading) not in offered:
            offered.add(normalize_label(heading))
            yield _Completion(heading, types.CompletionItemKind.Module, typed)


def _paths(workspace: Workspace, checkpoint_path: str, before: str) -> Iterator[_Completion]:
    """Yield the entries of the folder whose path is being typed. `before` is the line up to the cursor."""
    typed = _TYPED_PATH.search(before[-400:])
    if typed is None or (typed[0].startswith("`") and before.count("`") % 2 == 0):
        return
    folder, _, start = (typed[1] or typed[2] or "").rpartition("/")
    if typed[0].startswith("]("):  # a link's target is relative to the checkpoint
        folder = posixpath.join(posixpath.dirname(checkpoint_path), folder)
    if inside(workspace.root, folder) is None:
        return
    for entry in scan(workspace.root / folder)[:_MOST_ENTRIES]:
        path = posixpath.normpath(posixpath.join(folder, entry.name))
        slash, kind = "", types.CompletionItemKind.File
        if entry.is_dir(follow_symlinks=False):
            slash, kind = "/", types.CompletionItemKind.Folder
        if entry.name != ".git" and not workspace.index.ignore.covers(path + slash):
            yield _Completion(printable(entry.name) + slash, kind, len(start))
