"""YAML keys as sections: a timeline checkpoint's body, or another tool's front matter."""

import re
from collections.abc import Iterator

import yaml

from .model import Item, Section
from .outline import Outline, Passage
from .patterns import lazy
from .text import Source, Span
from .vocabulary import Synonyms, core, role_of
from .yaml_text import compose, span_of

_ESCAPE = lazy(r"\\(?:u[0-9a-f]{4}|[^\\])|(\\\\)")


def read_yaml(text: str, offset: int, synonyms: Synonyms, outline: Outline) -> None:
    """Add the sections of `text`, which stands at `offset`. Raises YamlError."""
    for key, value in _keys(compose(text), synonyms):
        outline.labels.add(core(key.value))
        role = role_of(key.value, False, synonyms)
        if role is None:
            continue
        items = list(_items(text, value, offset))
        end = items[-1].span.end if items else span_of(key).end + offset
        inline = isinstance(value, yaml.ScalarNode)
        outline.sections.append(Section(role, key.value, span_of(key).shifted(offset), end, None, inline, items))
        for scalar in _scalars(value):
            start, end = span_of(scalar)
            written = text[start:end]
            if scalar.style == '"':
                written = _ESCAPE.sub(lambda match: match[1] or " " * len(match[0]), written)
            if (
                role == "files"
                and scalar.style in ('"', "'")
                and re.fullmatch(r"[^`\s]+|[^`\s]+(?: [^`\s]+){1,4}\.\w+", scalar.value)
            ):
                written = f"`{written[1:-1]}`"  # the whole value is one path, spaces included
            part = Source(written)
            outline.passages += [
                Passage(offset + start + at, line, role) for at, line in zip(part.starts, part.lines, strict=True)
            ]


def _keys(node: yaml.Node | None, synonyms: Synonyms) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    """The keys at every depth, down to those that name a section."""
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if isinstance(key.value, str):
            is_group = isinstance(value, yaml.MappingNode) and role_of(key.value, False, synonyms) in (
                None,
                "files",
                "state",
            )
            yield from _keys(value, synonyms) if is_group else [(key, value)]


def _items(text: str, node: yaml.Node, offset: int) -> Iterator[Item]:
    for child in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        scalars = [scalar for scalar in _scalars(child) if not scalar.tag.endswith(":null")]
        if scalars:
            start, end = span_of(scalars[0]).start, span_of(scalars[-1]).end
            span = Span(start, start + len(text[start:end].rstrip())).shifted(offset)
            yield Item(": ".join(scalar.value.strip() for scalar in scalars), span)


def _scalars(node: yaml.Node) -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.ScalarNode):
        yield node
        return
    for child in node.value:
        for part in child if isinstance(child, tuple) else [child]:
            yield from _scalars(part)
