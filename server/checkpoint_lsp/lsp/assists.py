"""Help with reading and writing a checkpoint: hover, links and completion."""

import asyncio
import posixpath
import re

from lsprotocol import types

from ..actions.check import Report, now
from ..actions.output import reference_state
from ..document import data
from ..document.escape import code_block, literal
from ..document.model import LineRange, Reference
from ..document.render import Draft, render
from ..document.secrets import redact
from ..document.text import Source, Span, printable
from ..document.vocabulary import core
from ..rules.model import FileFact
from ..workspace.files import inside, read_if_possible, scan
from ..workspace.snapshots import is_secret_like
from .code_actions import report_at
from .convert import location
from .folder import Folder
from .session import Session

_SHOWN_LINES = 20
_TYPED_PATH = re.compile(r"(?:`|\]\()([^`()\s]*)$|(?:^|\s)([\w.-]+/[^`()\s]*)$")


async def hover(ls: Session, params: types.HoverParams) -> types.Hover | None:
    found = await _reference_at(ls, params.text_document.uri, params.position)
    if found is None:
        return None
    folder, report, reference, fact = found
    state, detail = reference_state(reference, fact)
    excerpt = await asyncio.to_thread(_excerpt, folder, fact, fact.present_lines(reference))
    name, where = printable(fact.path or ""), ls.client.range(report.checkpoint.source, reference.span)
    if not ls.client.takes_markdown:
        return types.Hover(
            types.MarkupContent(types.MarkupKind.PlainText, f"{name}: {state}. {detail}\n\n{excerpt}".strip()), where
        )
    language = re.sub(r"\W", "", posixpath.splitext(name)[1])
    text = f"**{literal(name)}**: {state}\n\n{literal(detail)}" + (
        f"\n\n{code_block(excerpt, language)}" if excerpt else ""
    )
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), where)


async def definition(ls: Session, params: types.DefinitionParams) -> types.Location | None:
    found = await _reference_at(ls, params.text_document.uri, params.position)
    if found is None:
        return None
    folder, _, reference, fact = found
    return (
        location(folder.uri_of(fact.path), fact.present_lines(reference))
        if fact.state == "file" and fact.path
        else None
    )


async def links(ls: Session, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    found = await report_at(ls, params.text_document.uri)
    if found is None:
        return []
    folder, report = found
    return [
        types.DocumentLink(
            ls.client.range(report.checkpoint.source, reference.span),
            folder.uri_of(fact.path) + (f"#L{lines.first}" if lines else ""),
        )
        for reference, fact in report.facts.of(report.checkpoint)
        if fact.state == "file" and fact.path
        for lines in [fact.present_lines(reference)]
    ]


def completions(ls: Session, params: types.CompletionParams) -> list[types.CompletionItem]:
    found = ls.open_checkpoints.get(params.text_document.uri)
    if found is None:
        return []
    folder, path = found
    checkpoint = folder.workspace.parse(path, folder.documents[path].text)
    source = checkpoint.source
    cursor = ls.client.offset(source, params.position)
    line, column = source.position(cursor)
    before = source.lines[line][:column]

    def item(label: str, kind: types.CompletionItemKind, typed: int, text: str | None = None) -> types.CompletionItem:
        edit = types.TextEdit(ls.client.range(source, Span(cursor - typed, cursor)), text or label)
        return types.CompletionItem(label, kind=kind, text_edit=edit)

    items = []
    if len(source.text.split()) <= 1:
        template = item(
            "checkpoint", types.CompletionItemKind.Snippet, column, _template(checkpoint.name, ls.client.takes_snippets)
        )
        template.detail = "A new checkpoint"
        template.insert_text_format = types.InsertTextFormat.Snippet if ls.client.takes_snippets else None
        items.append(template)
    if before.startswith("#"):
        dialects = data.load("dialects")
        headings = [
            spec["heading"] for spec in dialects[checkpoint.dialect].get("sections") or dialects["named"]["sections"]
        ]
        headings += [f"## {label}" for label in checkpoint.required if all(core(label) != core(h) for h in headings)]
        return items + [
            item(h, types.CompletionItemKind.Module, column) for h in headings if core(h) not in checkpoint.labels
        ]
    typed = _TYPED_PATH.search(before[-400:])
    if typed is None or (typed[0].startswith("`") and before.count("`") % 2 == 0):
        return items
    parent, _, start = (typed[1] or typed[2] or "").rpartition("/")
    base = posixpath.join(posixpath.dirname(path), parent) if typed[0].startswith("](") else parent
    for entry in scan(folder.root / base)[:2000] if inside(folder.root, base) else ():
        is_folder = entry.is_dir(follow_symlinks=False)
        name = entry.name + "/" * is_folder
        if entry.name != ".git" and not folder.workspace.index.ignore.covers(
            posixpath.normpath(posixpath.join(base, entry.name)) + "/" * is_folder
        ):
            items.append(
                item(
                    printable(name),
                    types.CompletionItemKind.Folder if is_folder else types.CompletionItemKind.File,
                    len(start),
                )
            )
    return items


async def _reference_at(
    session: Session, uri: str, position: types.Position
) -> tuple[Folder, Report, Reference, FileFact] | None:
    found = await report_at(session, uri)
    if found is None:
        return None
    folder, report = found
    offset = session.client.offset(report.checkpoint.source, position)
    for reference, fact in report.facts.of(report.checkpoint):
        if reference.span.start <= offset <= reference.span.end and (
            fact.state in ("file", "folder") or fact.is_dead(reference)
        ):
            return folder, report, reference, fact
    return None


def _excerpt(folder: Folder, fact: FileFact, lines: LineRange | None) -> str:
    content = (
        read_if_possible(folder.root, fact.path) if lines and fact.path and not is_secret_like(fact.path) else None
    )
    if lines is None or content is None or b"\0" in content:
        return ""
    cited = Source(redact(content.decode("utf-8", "replace"), keep_length=True)).lines[lines.first - 1 : lines.last]
    return "\n".join([printable(line[:200]) for line in cited[:_SHOWN_LINES]] + ["…"] * (len(cited) > _SHOWN_LINES))


def _template(name: str, as_snippet: bool) -> str:
    if not as_snippet:
        return render(Draft(name), "named", now())
    draft = Draft(re.sub(r"[$}\\]", r"\\\g<0>", name), "$1", "$3", ("$2",))
    return render(draft, "named", now())
