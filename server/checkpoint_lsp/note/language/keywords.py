"""Normalising words, and searching them for the keyword lists in the data files."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from ...text import resources
from ...text.lazy_regex import lazy_pattern
from ...text.mojibake import repair

ASIDE = lazy_pattern(r"[(（][^()（）]*[)）]")
LONGEST_LABEL = 120
_WORD = lazy_pattern(r"[^\W\d_]+")
_LATIN_ACCENT = lazy_pattern(r"(?<=[a-z])[\u0300-\u036f]+")
_ORDINAL = lazy_pattern(r"^\W*(?:[ivx]+[.)]\s|[a-z][.)]\s|[一二三四五六七八九十]+[、.．])", re.IGNORECASE)


def normalize_words(label: str) -> str:
    """Return the lower-case words, without emoji, numbering, punctuation or Latin accents."""
    text = label.lower()
    if not text.isascii():
        text = "".join(c for c in repair(label) if unicodedata.category(c) != "So" and c != "ℹ")
        text = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))
    return " ".join(_WORD.findall(text))


@lru_cache(maxsize=2048)
def normalize_label(label: str) -> str:
    """Return the normalised label without its asides in brackets."""
    return normalize_words(ASIDE.sub(" ", _ORDINAL.sub("", label[:LONGEST_LABEL])))


class Keywords(NamedTuple):
    """A list of words and phrases, to be searched for in the result of `normalize_words`."""

    padded: tuple[str, ...]
    """Each with the spaces that must stand around it."""

    def occur_in(self, words: str) -> bool:
        return any(map(f" {words} ".__contains__, self.padded))

    def occur_at_start_of(self, words: str) -> bool:
        return f"{words} ".startswith(tuple(map(str.lstrip, self.padded)))


@cache
def keywords_in(file: str, *keys: str) -> Keywords:
    """Return the list under those keys of a data file. Its entries are separated by `|`."""
    return Keywords(tuple(map(_padded, resources.entry(file, *keys).split("|"))))


def _padded(keyword: str) -> str:
    """Return the keyword with the spaces that must stand around it. One that ends with `*` is a prefix."""
    if "\u3040" <= keyword[0] <= "\u9fff":  # Japanese and Chinese put no spaces between words
        return normalize_words(keyword)
    return f" {normalize_words(keyword)}" if keyword.endswith("*") else f" {normalize_words(keyword)} "
