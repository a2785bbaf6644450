"""Finding paths among plain words, and separating them from the punctuation around them."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ...text.resources import words
from ..reference import Certainty, Reference
from .line_numbers import split_suffix
from .path_shapes import ABSOLUTE, certainty_of

URL = re.compile(
    r"://|^\W*(?:www\.|mailto:|git@|(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|co|cn|edu|gov|app|me)(?:/|$))|\w@[\w-]+\.\w"
)
LONGEST_PATH = 400

_TOKEN = re.compile(r"[\w@~$%./\\*?{}\[\]()+,=:#…<>&–\u0300-\u036f-]++")
_PATH_MARK = re.compile(r"[/\\]|\.[^.*_)]")
_PART = re.compile(r"(?:\{[^{}]*+\}|[^,=&])++")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_TAIL = re.compile(rf"(\.[A-Za-z]\w{{0,9}}?(?::[\d-]+)?)[{_CJK}]")
_CJK_HEAD = re.compile(rf"[^/\\]*[{_CJK}](?=[A-Za-z.][^/\\]*[/\\]|[A-Za-z][\w-]*\.)")
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}


def references_in_words(text: str, offset: int, code: bool) -> Iterator[Reference]:
    """Yield the references in text that has no markup and stands at `offset`. `code` says that it is code."""
    for token in _TOKEN.finditer(text):
        parts = _parts_of(token)
        while parts:
            start, part = parts.pop()
            if not part.isascii() and (tail := _CJK_TAIL.search(part)):  # Chinese puts no space after a name
                parts.append((start + tail.end(1), part[tail.end(1) :]))
                part = part[: tail.end(1)]
            if reference := _from_part(text, start, part, code):
                yield reference.shifted(offset)


def reference_in_word(word: str, start: int, code: bool) -> Reference | None:
    """Return the reference that a word is, or None if it cannot be a path."""
    reference = split_suffix(word, start)
    path = normalize_path(unquote(reference.path) if "%20" in word else reference.path)
    certainty = certainty_of(path, code)
    if certainty is None:
        return None
    if path.startswith("@"):  # an import alias or an agent's mention, or else a package
        path = path.lstrip("@/")
        if certainty is Certainty.FILE:
            certainty = Certainty.ANCHORED
    return reference._replace(path=path, certainty=certainty)


def normalize_path(path: str) -> str:
    """Return the path with forward slashes, and without `file://` or Markdown's escapes."""
    path = re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", path)
    if "\\" in path:
        path = path.replace("\\_", "_") if "/" in path or path.count("\\") == path.count("\\_") else path
        path = re.sub(r"\\+", "/", path)
    return path.replace("…", "...")


def _parts_of(token: re.Match[str]) -> list[tuple[int, str]]:
    """Return the parts of a word that could each be a path, with their offsets."""
    word = token[0]
    if len(word) > LONGEST_PATH or not (_PATH_MARK.search(word) or word.strip("*_()[],.:") in words("names")):
        return []
    if (at := word.find("file://")) >= 0:
        return [(token.start() + at, word[at:])]
    if URL.search(word):
        return []
    return [(token.start() + part.start(), part[0]) for part in _PART.finditer(word)]


def _from_part(text: str, start: int, part: str, code: bool) -> Reference | None:
    head = None if code or part.isascii() else _CJK_HEAD.match(part)
    cut = head.end() if head else 0
    left, trimmed = _trim(part[cut:], code)
    reference = reference_in_word(trimmed, start + cut + left, code)
    if reference is None:
        return None
    begin = reference.span.start
    before = re.split(r"[\0\"'`(|:,]\s*(?![/\\])", text[max(0, begin - 80) : begin])[-1]
    starts = [word.start() for word in re.finditer(r"\S+", before)][-3:]
    wider = [normalize_path(before[i:]) + reference.path for i in reversed(starts)]
    wider += [part[i:cut] + reference.path for i in range(max(0, cut - 12), cut)]
    if any(ABSOLUTE.match(before, i) and not re.search(r"\.\w+\s", before[i:]) for i in starts[-2:]):
        reference = reference._replace(certainty=Certainty.TENTATIVE)  # the tail of an absolute path with spaces
    return reference._replace(wider=tuple(wider))


def _trim(part: str, code: bool) -> tuple[int, str]:
    """Take the sentence's punctuation and emphasis off a word. Return how much went at the left, and the rest."""
    left = 0
    while part:
        if _has_stray_end(part, code):
            part = part[:-1]
        elif _is_bracketed(part):
            part, left = part[1:-1], left + 1
        elif _has_stray_start(part, code):
            part, left = part[1:], left + 1
        elif aside := re.search(r"(?<=\w)\.[a-z]{1,5}(\((?:\d[^()]*)?)$", part):
            part = part[: aside.start(1)] if len(aside[1]) > 1 else ""
        else:
            break
    return left, part


def _has_stray_end(part: str, code: bool) -> bool:
    last = part[-1]
    if last in _BRACKETS:
        return part.count(last) > part.count(_BRACKETS[last])
    return last in ".:?…–" or (last in "*_" and not code)


def _is_bracketed(part: str) -> bool:
    """Whether one pair of brackets encloses it, as in `(a.py)` and not in `(shop)/[id]`."""
    return part[0] + part[-1] in ("()", "[]") and not re.match(r".[^(\[]*[)\]].", part)


def _has_stray_start(part: str, code: bool) -> bool:
    first = part[0]
    if first in "([":
        return part.count(first) > part.count(")" if first == "(" else "]")
    if first in ":>+–":
        return not part.startswith(("+page", "+layout", "+server", "+error"))
    return not code and re.match(r"\*+[^*./]|_[^_]*$", part) is not None
