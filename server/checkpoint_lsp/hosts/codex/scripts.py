"""Finding the tool calls in the JavaScript that Codex's `exec` tool runs. Nothing is run: only literals are read."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..payload import Payload

_STRING = "|".join(rf"{quote}[^{quote}\\]*+(?:\\.[^{quote}\\]*+)*+{quote}?" for quote in "\"'`")
_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_PARTS = re.compile(rf"(?s)\btools\.(\w+)\(|\b(?:const|let|var) (\w+) ?= ?(?=[\"'`\[{{])|{_STRING}|{_COMMENT}")
_TOKEN = re.compile(rf"(?s)(?:\s|{_COMMENT})*+({_STRING}|[\w$.-]+|.)")
_ESCAPE = re.compile(r"(?s)\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_CLOSING = (")", "]", "}", "")
_MOST_LITERALS = 30
_DEEPEST = 8


def calls_in(script: str) -> list[tuple[str, object]]:
    """Return each tool that a script names, with its argument. A value that the script computes is None."""
    calls: list[tuple[str, object]] = []
    variables: Payload = {}
    for part in islice((each for each in _PARTS.finditer(script) if each.lastindex), _MOST_LITERALS):
        value = _Literal(script, part.end(), variables).value()
        if part[1]:
            calls.append((part[1], value))
        else:
            variables[part[2]] = value
    return calls


def unescaped(text: str) -> str:
    """Return what the inside of a string literal stands for."""
    with suppress(ValueError):
        return str(json.loads(f'"{text}"', strict=False))
    return _ESCAPE.sub(lambda each: chr(int(each[1][1:], 16)) if each[1][1:] else _ESCAPED.get(each[1], each[1]), text)


class _Literal:
    """Reads one expression."""

    def __init__(self, script: str, start: int, variables: Payload) -> None:
        self._tokens: Iterator[str] = (each[1] for each in _TOKEN.finditer(script, start))
        self._variables, self._next = variables, next(self._tokens, "")

    def value(self, depth: int = 0) -> object:
        """Return the expression's value, and move on to the comma or the bracket that ends it."""
        value = None if self._next in (",", *_CLOSING) else self._operand(depth)
        while depth and self._next not in (",", *_CLOSING):
            value = None
            self._operand(depth)
        return None if self._next in ("+", "?", "(") or self._next.startswith(".") else value

    def _operand(self, depth: int) -> object:
        token = self._take()
        if token in ("{", "[", "(") and depth < _DEEPEST:
            items = self._items(depth + 1, has_keys=token == "{")
            return dict(items) if token == "{" else [value for _, value in items]
        if token[0] in "\"'`":
            return unescaped(token[1:-1])
        return token if token.isdigit() else self._variables.get(token)

    def _items(self, depth: int, *, has_keys: bool) -> list[tuple[str, object]]:
        items = []
        while self._next not in _CLOSING:
            key = self._take().strip("\"'") if has_keys else ""
            if has_keys and self._next == ":":
                self._take()
            value = self._variables.get(key) if has_keys and self._next in (",", "}") else self.value(depth)
            items.append((key, value))
            if self._next == ",":
                self._take()
        self._take()
        return items

    def _take(self) -> str:
        token, self._next = self._next, next(self._tokens, "")
        return token
