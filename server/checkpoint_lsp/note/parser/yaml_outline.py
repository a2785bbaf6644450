"""YAML keys as sections: a timeline checkpoint's body, or another tool's front matter."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

import yaml

from ...text.display import well_formed
from ...text.source import Source, Span
from ...text.string_escapes import with_escapes_read
from ..language.headings import role_of
from ..language.keywords import normalize_label
from ..language.statuses import is_finished_status
from ..model import Item
from ..roles import Role, Synonyms
from .outline import OpenSection, Outline, Passage
from .yaml_text import compose, span_of

_JSON_ONLY = re.compile(r"\t|(?<!\\)\\u[dD][89a-fA-F]\w\w")
"""What JSON allows and PyYAML does not: tabs as indentation, and an emoji as two escapes."""
_LINE_REST = re.compile(r"[]}]*(?:[ \t]+#[^\r\n]*)?")
_ONE_PATH = re.compile(r"[^`\s]+|[^`\s]+(?: [^`\s]+){1,4}\.\w+")
_TASK_KEYS = ("content", "name", "task", "title", "description")
_GROUPS = (None, Role.FILES, Role.STATE)
"""The roles of a mapping whose own keys are sections."""


def read_yaml(text: str, offset: int, synonyms: Synonyms, outline: Outline) -> None:
    """Add the sections of `text`, which stands at `offset`. Raises YamlError."""
    for key, value, depth in _keys(_compose(text), synonyms):
        role = role_of(key.value, synonyms)
        label_span = span_of(key).shifted(offset)
        section = OpenSection(None, key.value, label_span, offset + _end(text, value), depth)
        outline.sections.append(section)
        if _is_group(value, role):
            continue
        outline.labels.add(normalize_label(key.value))
        section.role, section.inline = role, isinstance(value, yaml.ScalarNode)
        section.items = list(_items(text, value, offset))
        if role:
            for scalar in _scalars(value):
                outline.passages += _passages(text, scalar, role, offset)


def _compose(text: str) -> yaml.Node | None:
    """Return the node tree of YAML, or of JSON, whose strings are read as JSON has them."""
    if not text.lstrip().startswith("{"):
        return compose(text)
    root = compose(_JSON_ONLY.sub(lambda match: " " * len(match[0]), text))
    for scalar in _scalars(root) if root else ():
        written = text[slice(*span_of(scalar))]
        if scalar.style == '"' and _JSON_ONLY.search(written):
            with suppress(ValueError):
                scalar.value = well_formed(json.loads(written, strict=False))
    return root


def _keys(node: yaml.Node | None, synonyms: Synonyms, depth: int = 0) -> Iterator[tuple[yaml.Node, yaml.Node, int]]:
    """Yield the keys at every depth, down to those that name a section."""
    if not isinstance(node, yaml.MappingNode):
        return
    for key, value in node.value:
        if not isinstance(key.value, str):
            continue
        yield key, value, depth
        if _is_group(value, role_of(key.value, synonyms)):
            yield from _keys(value, synonyms, depth + 1)


def _is_group(value: yaml.Node, role: Role | None) -> bool:
    return isinstance(value, yaml.MappingNode) and role in _GROUPS


def _end(text: str, value: yaml.Node) -> int:
    """Return where the last scalar ends, or the comment beside it.

    A block's own end lies past the lines that follow it.
    """
    last = [value, *_scalars(value)][-1]
    start, end = span_of(last)
    end = start + len(text[start:end].rstrip())
    rest = _LINE_REST.match(text, end)
    return rest.end() if rest else end


def _items(text: str, node: yaml.Node, offset: int) -> Iterator[Item]:
    children = node.value if isinstance(node, yaml.SequenceNode) else [node]
    for child in children:
        scalars = [scalar for scalar in _scalars(child) if not scalar.tag.endswith(":null")]
        if scalars:
            start, end = span_of(scalars[0]).start, span_of(scalars[-1]).end
            span = Span(start, start + len(text[start:end].rstrip())).shifted(offset)
            yield _task(child, span) or Item(": ".join(scalar.value.strip() for scalar in scalars), span)


def _task(node: yaml.Node, span: Span) -> Item | None:
    """Return the item for a mapping with a text and a status, as the to-do lists of plans and hand-offs have."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    values = {
        key.value: value.value for key, value in pairs if isinstance(key.value, str) and isinstance(value.value, str)
    }
    text = next((values[key] for key in _TASK_KEYS if key in values), None)
    if text is None or "status" not in values:
        return None
    return Item(text.strip(), span, checked=is_finished_status(values["status"]))


def _passages(text: str, scalar: yaml.ScalarNode, role: Role, offset: int) -> list[Passage]:
    start, end = span_of(scalar)
    written = text[start:end]
    if role is Role.FILES and scalar.style in ('"', "'") and _ONE_PATH.fullmatch(scalar.value):
        written = f"`{written[1:-1]}`"  # the whole value is one path, spaces included
    part, passages = Source(written), []
    for at, line in zip(part.starts, part.lines, strict=True):
        read, offsets = with_escapes_read(line) if scalar.style == '"' and "\\" in line else (line, ())
        passages.append(Passage(offset + start + at, read, role, offsets=offsets))
    return passages


def _scalars(node: yaml.Node) -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _scalars(key)
            yield from _scalars(value)
    else:
        for child in node.value:
            yield from _scalars(child)
