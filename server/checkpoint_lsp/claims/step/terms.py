"""The words by which a step and a commit's subject are compared."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from ...note.language.keywords import normalize_words
from ...note.names import split_humps
from ...text import resources
from ...text.lazy_regex import lazy_pattern

_LONGEST = 400
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = lazy_pattern(rf"[^\W\d_{_CJK}]{{2,}}")
_WORD_OR_HUMP = lazy_pattern(rf"[A-Z]{{2,30}}(?![a-z])|[A-Z]?[^\W\d_A-Z{_CJK}]{{2,30}}")
_CJK_RUN = lazy_pattern("[\u3400-\u9fff]+|[\u30a0-\u30ff]+|[\uac00-\ud7af]+")
_NOISE = lazy_pattern(
    r"\w+://\S+|(?<![\w.-])(?:[\w.@~\[\]-]+/){2,}|\b(?:src|lib|app|docs?|tests?)/|(?<=\w)\.[a-z]{1,4}\b"
)
_ENDING = lazy_pattern(r"(?:(?<=...)(?:ations?|ation|ings?|ed|ies|ied|ions?|ments?|ers?|able)|(?<=..[^s])s|(?<=ss)es)$")
_STEM = 7


class Terms(NamedTuple):
    """The stemmed words of a text."""

    distinctive: frozenset[str]
    common: frozenset[str]
    """Words that fit any project. They only tip the balance."""
    labels: frozenset[tuple[str, str]]
    """Numbered pieces of work, such as ("phase", "3")."""
    words: frozenset[str]
    """The distinctive and the common ones."""


@lru_cache(maxsize=4096)
def terms_of(text: str) -> Terms:
    text = text[:_LONGEST]
    plain = _NOISE.sub(" ", text)
    stems = {_stem(word) for word in _WORD.findall(normalize_words(split_humps(plain)))} - _listed("empty")
    common = stems & _listed("common")
    distinctive = frozenset(stems - common | _cjk_words(plain))
    return Terms(distinctive, frozenset(common), _labels(text), distinctive | common)


class Vocabulary:
    """The terms of some texts, and a quick search for them in texts of any length, such as patches."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = frozenset(terms)
        self._unspaced = [term for term in self._terms if _CJK_RUN.match(term)]
        self._by_word: dict[str, str] = {}

    def found_in(self, text: str) -> frozenset[str]:
        """Return the terms that a text has."""
        words = set(_WORD_OR_HUMP.findall(text))
        self._by_word |= {word: _stem(normalize_words(word)) for word in words if word not in self._by_word}
        unspaced = [] if text.isascii() else [term for term in self._unspaced if term in text]
        return self._terms.intersection([*map(self._by_word.__getitem__, words), *unspaced])


def words_sharing(text: str, stems: frozenset[str]) -> int:
    """Count the words that have one of the stems. A name such as "GitHub" is one word, though it has two stems."""
    words = {word.lower(): word for word in re.findall(r"[^\W_]+", text[:_LONGEST])}
    shared = [terms_of(word).distinctive & stems for word in words.values()]
    return sum(len(each) if each and not min(each).isascii() else bool(each) for each in shared)


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    stem = _ENDING.sub("", word)
    stem = re.sub(r"(?<=..)(?:[ey]|(?<=(.))\1)$", "", stem)
    return stem.removesuffix("at")[:_STEM] if len(stem) > _STEM - 2 else stem


def _cjk_words(text: str) -> set[str]:
    """Split scripts that do not space their words. A word in katakana, or of Korean, is known by its start."""
    words = set()
    for run in _CJK_RUN.findall(_cjk_filler().sub(" ", text) if not text.isascii() else ""):
        if "\u3400" <= run[0] <= "\u9fff":
            words |= {run[at : at + 2] for at in (*range(0, len(run) - 1, 2), len(run) - 2) if at >= 0}
        elif len(run) > 1:
            words.add(run[:2] if run[0] >= "\uac00" else run[:4])
    return words


def _labels(text: str) -> frozenset[tuple[str, str]]:
    found = re.findall(resources.load("claims")["labels"], text)
    return frozenset(("".join(kind).lower(), re.sub(r"\b0+(?=\d)", "", number.lower())) for *kind, number in found)


@cache
def _listed(kind: str) -> frozenset[str]:
    english = resources.load("wording")["en"]
    lists = (
        ("grammar", "hedges", "action_verbs")
        if kind == "empty"
        else ("idle_verbs", "plain_verbs", "generic", "verdicts")
    )
    words = " ".join([resources.load("claims")["words"][kind], *(english[name] for name in lists)])
    return frozenset(map(_stem, normalize_words(words).split()))


@cache
def _cjk_filler() -> re.Pattern[str]:
    words = " ".join([resources.load("claims")["words"]["cjk"], *resources.load("wording")["zh"].values()]).split()
    longer = [word for word in words if len(word) > 1 or word in "的了和与及或在把"]
    return re.compile("|".join(sorted(longer, key=len, reverse=True)))
