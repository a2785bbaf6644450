"""The elements that a page is made of. See `page` in docs/editor.md."""

from typing import Any

from ...text.redaction import sanitize
from ..parts import Tone

Element = dict[str, Any]
Node = Element | str


def element(tag: str, *children: Node, **attributes: object) -> Element:
    return {"tag": tag, "children": list(children), **attributes}


def file_link(path: str, line: int | None, *children: Node) -> Element:
    """Return a link to a file of the workspace. With no children it shows the path."""
    return element("a", *(children or [element("code", sanitize(path))]), link={"path": path, "line": line})


def badge(text: str, tone: Tone, explanation: str = "") -> Element:
    return element("mark", sanitize(text), tone=tone, title=sanitize(explanation))


def section(title: str, children: list[Node]) -> list[Node]:
    """Return the children under a heading, or nothing if there are none."""
    return [element("section", element("h2", sanitize(title)), *children)] if children else []


def inline_text(text: str) -> list[Node]:
    """Return untrusted text redacted, with its code spans set apart."""
    pieces = sanitize(text).split("`")
    if len(pieces) % 2 == 0:
        return ["`".join(pieces)]
    return [element("code", piece) if number % 2 else piece for number, piece in enumerate(pieces) if piece]
