"""Hover, links and go-to-definition on a note's claims, and the fold of its header."""

import asyncio
import posixpath
import re

from lsprotocol import types

from ..claims.file.evidence import FileVerdict, present_lines
from ..claims.model import Outcome
from ..fs.read import read_if_possible
from ..note.parser.escape import code_block, escape_markup
from ..rules.condition import file_state_of
from ..rules.model import Checked
from ..rules.wording import evidence_paragraphs
from ..text.display import printable
from ..text.redaction import redact, sanitize
from ..text.source import Source
from ..workspace.secret_files import is_secret_like
from . import cited_lines
from .convert import location
from .folder import Folder
from .server import Server

_SHOWN_LINES = 20


async def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if params.text_document.uri not in ls.open_notes:
        return await cited_lines.hover(ls, params)
    found = await _verdict_at(ls, params.text_document.uri, params.position)
    if found is None:
        return await _evidence_at(ls, params)
    folder, checked, verdict = found
    name, (state, detail) = sanitize(verdict.evidence.path), file_state_of(verdict)
    excerpt = await asyncio.to_thread(_excerpt, folder, verdict)
    if ls.client.takes_markdown:
        language = re.sub(r"\W", "", posixpath.splitext(name)[1])
        kind = types.MarkupKind.Markdown
        parts = [
            f"**{escape_markup(name)}**: {state}",
            escape_markup(detail),
            code_block(excerpt, language) if excerpt else "",
        ]
    else:
        kind, parts = types.MarkupKind.PlainText, [f"{name}: {state}. {detail}", excerpt]
    content = types.MarkupContent(kind, "\n\n".join(filter(None, parts)))
    return types.Hover(content, ls.client.range(checked.checkpoint.source, verdict.claim.span))


async def definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    found = await _verdict_at(ls, params.text_document.uri, params.position)
    if found is None:
        return None
    folder, _, verdict = found
    return location(folder.uri_of(verdict.evidence.path), present_lines(verdict)) if verdict.evidence.is_file else None


async def links(ls: Server, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    found = await ls.checked_at(params.text_document.uri)
    if found is None:
        return []
    folder, checked = found
    found_links = []
    for verdict in checked.files:
        if verdict.evidence.is_file:
            uri, lines = folder.uri_of(verdict.evidence.path), present_lines(verdict)
            where = ls.client.range(checked.checkpoint.source, verdict.claim.span)
            found_links.append(types.DocumentLink(where, f"{uri}#L{lines.first}" if lines else uri))
    return found_links


def header_fold(ls: Server, params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
    """Return the fold of our header. Its kind is `imports`, which editors can close as a file opens."""
    folder = ls.open_notes.get(params.text_document.uri)
    checkpoint = folder.checker.parsed(params.text_document.uri) if folder else None
    if checkpoint is None or checkpoint.header_span is None or checkpoint.header_problem:
        return None
    lines = checkpoint.source.lines_of(checkpoint.header_span)
    return [types.FoldingRange(lines[0], lines[-1], kind=types.FoldingRangeKind.Imports)]


async def _evidence_at(ls: Server, params: types.HoverParams) -> types.Hover | None:
    """Return a hover that says why a line may no longer be true."""
    found = await ls.checked_at(params.text_document.uri)
    if found is None:
        return None
    _, checked = found
    offset = ls.client.offset(checked.checkpoint.source, params.position)
    here = [each for each in checked.findings if each.mark and each.span.start <= offset <= each.span.end]
    if not here:
        return None
    finding = min(here, key=lambda each: each.span.end - each.span.start)
    title, *details = evidence_paragraphs(finding, checked.now)
    if ls.client.takes_markdown:
        kind, parts = types.MarkupKind.Markdown, [f"**{escape_markup(title)}**", *map(escape_markup, details)]
    else:
        kind, parts = types.MarkupKind.PlainText, [title, *details]
    return types.Hover(
        types.MarkupContent(kind, "\n\n".join(parts)), ls.client.range(checked.checkpoint.source, finding.span)
    )


async def _verdict_at(server: Server, uri: str, position: types.Position) -> tuple[Folder, Checked, FileVerdict] | None:
    found = await server.checked_at(uri)
    if found is None:
        return None
    folder, checked = found
    offset = server.client.offset(checked.checkpoint.source, position)
    for verdict in checked.files:
        claim, outcome, evidence = verdict
        leads_somewhere = evidence.is_file or evidence.is_folder or outcome is Outcome.GONE
        if leads_somewhere and claim.span.start <= offset <= claim.span.end:
            return folder, checked, verdict
    return None


def _excerpt(folder: Folder, verdict: FileVerdict) -> str:
    """Return the first of the cited lines, redacted. Empty for a binary file, or one that may hold secrets."""
    path, lines = verdict.evidence.path, present_lines(verdict)
    if lines is None or is_secret_like(path):
        return ""
    content = read_if_possible(folder.root, path)
    if content is None or b"\0" in content:
        return ""
    cited = Source(redact(content.decode("utf-8", "replace"), keep_length=True)).lines[lines.first - 1 : lines.last]
    first = [printable(line[:200]) for line in cited[:_SHOWN_LINES]]
    return "\n".join([*first, "…"] if len(cited) > _SHOWN_LINES else first)
