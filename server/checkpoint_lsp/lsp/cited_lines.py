"""Inlay hints and hovers on the code that the latest checkpoint cites. Our extension draws its own from `overview`."""

from lsprotocol import types

from ..briefing.citations import Citation, citations
from ..text.redaction import truncate
from .convert import path_of
from .server import Server

_END_OF_LINE = 10_000
"""In the protocol, a column past a line's end means that end."""


async def inlay_hints(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    return [
        types.InlayHint(types.Position(each.first - 1, _END_OF_LINE), f"⚑ {truncate(each.said, 60)}", padding_left=True)
        for each in await _citations_of(ls, params.text_document.uri)
        if params.range.start.line < each.first <= params.range.end.line + 1
    ]


async def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    line = params.position.line + 1
    here = [each for each in await _citations_of(ls, params.text_document.uri) if each.first <= line <= each.last]
    if not here:
        return None
    if ls.client.takes_markdown:
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(each.hover for each in here)))
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(each.said for each in here)))


async def _citations_of(server: Server, uri: str) -> list[Citation]:
    file = path_of(uri)
    folder = server.folders.get(server.root_of(file)) if file and not server.client.is_extension else None
    key = folder.notes.latest_key if folder else None
    checked = await folder.checker.current(key) if folder and key else None
    if not (file and folder and checked):
        return []
    path = folder.workspace.relative(file)
    return [each for each in citations(checked) if each.path == path]
