"""The elements that a page is made of. See `page` in docs/editor.md."""

from collections.abc import Sequence
from typing import Any

from ...note.commit import Commit
from ...text.redaction import sanitize
from ..parts import Tone

Element = dict[str, Any]
Node = Element | str

MAX_ITEMS = 500
"""The most that one list holds, folded or not."""


def element(tag: str, *children: Node, **attributes: object) -> Element:
    return {"tag": tag, "children": list(children), **attributes}


def file_link(path: str, line: int | None, *children: Node, work_tree: str = "") -> Element:
    """Return a link to a file of the workspace, or of another work tree. With no children it shows the path."""
    link = {"path": path, "line": line} | ({"work_tree": work_tree} if work_tree else {})
    return element("a", *(children or [element("code", sanitize(path))]), link=link)


def badge(text: str, tone: Tone, explanation: str = "") -> Element:
    return element("mark", sanitize(text), tone=tone, title=sanitize(explanation))


def commit_link(commit: Commit) -> Element:
    return element("a", element("code", commit.id[:7]), link={"commit": commit.id})


def section(title: str, children: Sequence[Node], **attributes: object) -> list[Node]:
    """Return the children with a heading, or nothing if there are none."""
    if not children:
        return []
    return [element("section", element("h2", sanitize(title)), element("div", *children), **attributes)]


def folded_list(
    items: Sequence[Element], unfolded: int, total: int = 0, noun: str = "", **attributes: object
) -> list[Element]:
    """Return a list of the first items, with the rest folded away under their count. One alone is not folded."""
    total = total or len(items)
    if total <= unfolded + 1:
        return [element("ul", *items, **attributes)] if items else []
    summary = element("summary", f"{total - unfolded} more {noun}".strip())
    rest = element("ul", *items[unfolded:MAX_ITEMS], **attributes)
    return [element("ul", *items[:unfolded], **attributes), element("details", summary, rest)]


def with_tone(node: Element, tone: Tone | None) -> Element:
    return node | {"tone": tone} if tone else node


def inline_text(text: str) -> list[Node]:
    """Return untrusted text redacted, with its code spans set apart."""
    pieces = sanitize(text).split("`")
    if len(pieces) % 2 == 0:
        return ["`".join(pieces)]
    return [element("code", piece) if number % 2 else piece for number, piece in enumerate(pieces) if piece]
