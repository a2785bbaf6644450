"""Reading untrusted YAML with positions, and writing strings that stay strings."""

import json
import re
from typing import Any

import yaml

from ...text.source import Span
from ..model import Problem

MAX_DEPTH = 32

_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")


class YamlError(Exception):
    """YAML that cannot be used, with the place of the problem."""

    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.problem = Problem(span, message)


class NotYaml(YamlError):
    """The text is not YAML, as against YAML that is refused."""


def compose(text: str, *, allow_aliases: bool = False) -> yaml.Node | None:
    """Return the node tree. Deep nesting is refused before anything is built.

    So are aliases, unless the caller does not walk the tree, which they can make endless.
    """
    text = _UNPRINTABLE.sub("\ufffd", text)
    try:
        depth = 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) and not allow_aliases:
                raise YamlError(span_of(event), "YAML aliases are not allowed; quote a value that starts with *")
            if depth > MAX_DEPTH:
                raise YamlError(span_of(event), f"YAML is nested more than {MAX_DEPTH} deep")
        node: yaml.Node | None = yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        at = min(mark.index, max(len(text.rstrip()) - 1, 0)) if mark else 0
        message = f"YAML is not valid: {getattr(error, 'problem', error)}"
        raise NotYaml(Span(at, min(at + 1, len(text))), message) from None
    return node


def span_of(node: Any) -> Span:
    """Return the span of a node or an event."""
    return Span(node.start_mark.index, node.end_mark.index)


def to_data(node: yaml.Node, numbers: frozenset[str] = frozenset(), key: str = "") -> Any:
    """Return the node as JSON data. Scalars keep their spelling, except those under the keys in `numbers`."""
    if isinstance(node, yaml.SequenceNode):
        return [to_data(child, numbers) for child in node.value]
    if isinstance(node, yaml.MappingNode):
        mapping: dict[str, Any] = {}
        for name, value in node.value:
            if not isinstance(name.value, str) or name.value in mapping:
                raise YamlError(span_of(name), "a key is repeated or is not text")
            mapping[name.value] = None if value.tag.endswith(":null") else to_data(value, numbers, name.value)
        return {name: value for name, value in mapping.items() if value is not None}
    return int(node.value) if key in numbers and re.fullmatch("[0-9]{1,15}", node.value) else node.value


def quote(text: str) -> str:
    """Return a double-quoted scalar on one line."""
    quoted = json.dumps(text, ensure_ascii=False).replace("<!--", "\\u003c!--")
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)
