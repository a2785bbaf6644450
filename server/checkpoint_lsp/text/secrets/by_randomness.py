"""Tokens that are recognised by their randomness, whichever service issued them."""

import re
from collections.abc import Iterator

from ..lazy_regex import lazy_pattern
from ..source import Span
from .placeholders import is_placeholder_value
from .values import is_hexadecimal, is_word, looks_random

_MIXED_RUN = lazy_pattern("(?![A-Z]?[a-z]{7})(?![0-9]{8})[A-Za-z0-9]{8}")
_TOKEN = lazy_pattern(r"(?:(?<=\\[nrt])|(?<![\w+/.~\\-]))[\w+/.~-]{20,}+=*", re.ASCII)
_SHORTEST = 20
_REACH = 60
_IDENTIFIER = lazy_pattern(
    r"(?i)(?:sha\d*|md5|blake\w*|commit|rev|id|uuid|urn|price|prod|plan|cus|sub|acct|evt|pi|ch|in|pm|dpl|prj|team|org|"
    r"user|msg|req|call|toolu|session|sess|thread|asst|run|file|chatcmpl|resp|pk|pub|sb_publishable)[_-]|"
    r"AAAA|01[0-9A-Z]{24}$"
)
"""The openings of ids, digests and public keys. A list that falls behind hides too much, and never too little."""
_AFTER_NAME_OF_ID = lazy_pattern(
    r"(?:(?<![A-Za-z])(?i:ids?|uuid|sha\d*|hash|digest|checksum|integrity|commit|ref|address|wallet|fingerprint|etag|"
    r"slug|branch|version|(?:public|publishable|site)[ _-]?key)|[a-z]I[Dd]s?|base64,)[\s:=*`\"'|(（：\\]{0,8}$"
)
_BEFORE_KEY_IN_ADDRESS = lazy_pattern(r"(?i)(?:/webhooks?|/hooks?)/(?:[\w-]{1,40}/){0,3}|\.\w+/v\d/")
_PREFIXED_HEX = lazy_pattern(
    r"[A-Za-z][\w.-]{1,30}?(?:[_.][0-9a-f]{32,}|-?(?<![0-9a-f])(?![0-9a-f]{40}$)[0-9a-f]{32,})(?:[_-]\w{1,10})?|"
    r"[A-Za-z]{2,4}[0-9a-f]{32}|[0-9a-f]{32}-[a-z]{2}\d+"
)
"""Bare hexadecimal digits are a commit or a digest, and so are 40 after a hyphen, as in an image's tag."""
_FILE_OR_PATH = lazy_pattern(
    r"[.~]*/[a-z._]+/.*|/(?:Users|Volumes)/.*|\.?[a-z][a-z_-]{2,}/.*|.*\.[a-z][a-z\d]{0,4}(?::\d+)?"
)


def may_hold_token(text: str) -> bool:
    """Whether the text could hold a random token. This is a quick test, which words, numbers and most paths fail."""
    return len(text) >= _SHORTEST and _MIXED_RUN.search(text) is not None


def secrets_by_randomness(text: str) -> Iterator[Span]:
    """Yield the span of each random token that is not an id, a digest or a path."""
    for token in _TOKEN.finditer(text):
        value, start = token[0].rstrip("."), token.start()
        if not may_hold_token(value):
            continue
        before = text[max(start - _REACH, 0) : start]
        if value.startswith("//") and before.endswith(":"):
            yield from (span.shifted(start) for span in _in_address(value))
        elif not _AFTER_NAME_OF_ID.search(before) and not _FILE_OR_PATH.fullmatch(value) and _is_token(value):
            yield Span(start, start + len(value))


def _in_address(address: str) -> Iterator[Span]:
    """Yield the key at the end of a URL's path.

    A path is mostly ids, so this is done only for a webhook, or an API with the key after its version.
    """
    last = address.rfind("/") + 1
    opening = _BEFORE_KEY_IN_ADDRESS.search(address)
    value = address[last:]
    if opening and opening.end() >= last and len(value) >= _SHORTEST and (is_hexadecimal(value) or _is_token(value)):
        yield Span(last, len(address))


def _is_token(value: str) -> bool:
    if _IDENTIFIER.match(value) or is_placeholder_value(value) or is_hexadecimal(value):
        return False
    if _PREFIXED_HEX.fullmatch(value):
        return True
    parts = [part for part in re.findall("[A-Za-z0-9]+", value) if not _is_word_or_number(part)]
    rest = "".join(parts)
    kinds = sum(any(map(kind, rest)) for kind in (str.isupper, str.islower, str.isdigit))
    return len(rest) >= _SHORTEST - 2 and kinds > 1 and looks_random("-".join(parts))


def _is_word_or_number(part: str) -> bool:
    """Whether it is a word, a number or a commit id, also with the `g` that `git describe` puts before one."""
    return part.isdigit() or is_word(part) or re.fullmatch("g?[0-9a-f]{7,}", part) is not None
