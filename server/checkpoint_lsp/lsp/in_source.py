"""In a source file, what the latest checkpoint says of its lines. Our extension draws these from `overview`."""

from lsprotocol import types

from ..briefing.citations import Citation, citations
from ..text.redaction import truncate
from .convert import path_of
from .session import Session

_FAR_RIGHT = 10_000
"""A column past a line's end stands for that end."""


async def inlay_hints(ls: Session, params: types.InlayHintParams) -> list[types.InlayHint]:
    return [
        types.InlayHint(types.Position(each.first - 1, _FAR_RIGHT), f"⚑ {truncate(each.said, 60)}", padding_left=True)
        for each in await _citations_of(ls, params.text_document.uri)
        if params.range.start.line < each.first <= params.range.end.line + 1
    ]


async def hover(ls: Session, params: types.HoverParams) -> types.Hover | None:
    line = params.position.line + 1
    here = [each for each in await _citations_of(ls, params.text_document.uri) if each.first <= line <= each.last]
    if not here:
        return None
    if ls.client.takes_markdown:
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(each.hover for each in here)))
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(each.said for each in here)))


async def _citations_of(session: Session, uri: str) -> list[Citation]:
    file = path_of(uri)
    folder = session.folders.get(session.root_of(file)) if file and not session.client.is_extension else None
    checked = await folder.documents.latest_check() if folder else None
    if not (file and folder and checked):
        return []
    path = folder.workspace.relative(file)
    return [each for each in citations(checked) if each.path == path]
