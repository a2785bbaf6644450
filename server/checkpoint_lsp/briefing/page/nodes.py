"""The elements that a page is made of. See `page` in docs/editor.md."""

from typing import Any, Literal

from ...text.redaction import sanitize

Element = dict[str, Any]
Node = Element | str
Tone = Literal["quiet", "good", "info", "warning", "error"]


def element(tag: str, *children: Node, **attributes: object) -> Element:
    return {"tag": tag, "children": list(children), **attributes}


def to_file(path: str, line: int | None, *children: Node) -> Element:
    return element("a", *(children or [element("code", sanitize(path))]), link={"path": path, "line": line})


def badge(text: str, tone: Tone, explanation: str = "") -> Element:
    return element("mark", sanitize(text), tone=tone, title=sanitize(explanation))


def remark(*children: Node) -> Element:
    return element("p", *children, tone="quiet")


def listed(items: list[list[Node]]) -> list[Node]:
    return [element("ul", *(element("li", *item) for item in items))] if items else []


def section(title: str, children: list[Node]) -> list[Node]:
    return [element("section", element("h2", sanitize(title)), *children)] if children else []


def words(text: str) -> list[Node]:
    """A few lines of anybody's text, with its code spans set apart."""
    parts = sanitize(text).split("`")
    if len(parts) % 2 == 0:
        return [sanitize(text)]
    return [element("code", part) if number % 2 else part for number, part in enumerate(parts) if part]
