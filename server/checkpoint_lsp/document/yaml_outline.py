"""YAML keys as sections: a timeline checkpoint's body, or another tool's front matter."""

import re
from collections.abc import Iterator

import yaml

from .model import Item
from .outline import OpenSection, Outline, Passage
from .roles import Role, Synonyms
from .text import Source, Span
from .vocabulary import core, role_of
from .yaml_text import compose, span_of

_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|[^\\])|(\\\\)")
_ONE_PATH = re.compile(r"[^`\s]+|[^`\s]+(?: [^`\s]+){1,4}\.\w+")
_GROUPS = (None, Role.FILES, Role.STATE)
"""The roles of a mapping whose own keys are sections."""


def read_yaml(text: str, offset: int, synonyms: Synonyms, outline: Outline) -> None:
    """Add the sections of `text`, which stands at `offset`. Raises YamlError."""
    for key, value in _keys(compose(text), synonyms):
        outline.labels.add(core(key.value))
        role = role_of(key.value, synonyms)
        items = list(_items(text, value, offset))
        label_span = span_of(key).shifted(offset)
        end = items[-1].span.end if items else label_span.end
        inline = isinstance(value, yaml.ScalarNode)
        outline.sections.append(OpenSection(role, key.value, label_span, end, inline=inline, items=items))
        if role:
            for scalar in _scalars(value):
                outline.passages += _passages(text, scalar, role, offset)


def _keys(node: yaml.Node | None, synonyms: Synonyms) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    """The keys at every depth, down to those that name a section."""
    if not isinstance(node, yaml.MappingNode):
        return
    for key, value in node.value:
        if not isinstance(key.value, str):
            continue
        if isinstance(value, yaml.MappingNode) and role_of(key.value, synonyms) in _GROUPS:
            yield from _keys(value, synonyms)
        else:
            yield key, value


def _items(text: str, node: yaml.Node, offset: int) -> Iterator[Item]:
    children = node.value if isinstance(node, yaml.SequenceNode) else [node]
    for child in children:
        scalars = [scalar for scalar in _scalars(child) if not scalar.tag.endswith(":null")]
        if scalars:
            start, end = span_of(scalars[0]).start, span_of(scalars[-1]).end
            span = Span(start, start + len(text[start:end].rstrip())).shifted(offset)
            yield Item(": ".join(scalar.value.strip() for scalar in scalars), span)


def _passages(text: str, scalar: yaml.ScalarNode, role: Role, offset: int) -> list[Passage]:
    start, end = span_of(scalar)
    written = text[start:end]
    if scalar.style == '"':
        written = _ESCAPE.sub(lambda match: match[1] or " " * len(match[0]), written)
    if role is Role.FILES and scalar.style in ('"', "'") and _ONE_PATH.fullmatch(scalar.value):
        written = f"`{written[1:-1]}`"  # the whole value is one path, spaces included
    part = Source(written)
    return [Passage(offset + start + at, line, role) for at, line in zip(part.starts, part.lines, strict=True)]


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
