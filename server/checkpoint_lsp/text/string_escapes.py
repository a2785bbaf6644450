"""The backslash escapes in the quoted strings of JSON and YAML."""

import json
import re

from .lazy_regex import lazy_pattern

_ESCAPE = lazy_pattern(r'\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]')


def with_escapes_read(written: str) -> tuple[str, tuple[int, ...]]:
    """Return the unescaped text on one line, and the offset in `written` of each of its characters and of its end."""
    parts, offsets, done = [], list[int](), 0
    for escape in _ESCAPE.finditer(written):
        parts += [written[done : escape.start()], _character(escape)]
        offsets += range(done, escape.start() + 1)
        done = escape.end()
    return "".join(parts) + written[done:], (*offsets, *range(done, len(written) + 1))


def with_unicode_decoded(text: str) -> str:
    r"""Return the text of a JSON or YAML file with each `\u00e9` as its character. The other escapes stay."""
    return _ESCAPE.sub(lambda escape: _character(escape) if escape[0][1] in "u/" else escape[0], text)


def _character(escape: re.Match[str]) -> str:
    character: str = json.loads(f'"{escape[0]}"')
    return character if character.isprintable() else " "
