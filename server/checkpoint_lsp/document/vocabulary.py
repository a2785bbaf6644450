"""What a label means: `### 🎯 Next Session Todo` has the role `next`."""

import re
import unicodedata
from functools import cache, lru_cache

from . import data
from .encoding import repair
from .patterns import lazy

Synonyms = tuple[tuple[str, str], ...]
"""A workspace's own section names, as (name, role)."""

STEP_ROLES = ("next", "resume", "remaining")
"""The roles that hold work to do, in the order in which they give the next action."""

_ASIDE = lazy(r"[(（][^()（）]*[)）]")
_SEPARATOR = lazy(r"\s[-–—]+\s|[:：/&,，、|—–+]|\s(?:and|y|et|und|e|и)\s|与|和")
_WORD = lazy(r"[^\W\d_]+")
_LATIN_ACCENT = lazy(r"(?<=[a-z])[\u0300-\u036f]+")
_UNSPACED = lazy(r"[\u3040-\u30ff\u3400-\u9fff]")
_ORDINAL = lazy(r"^\W*(?:[ivx]+[.)]\s|[a-z][.)]\s|[一二三四五六七八九十]+[、.．])", re.IGNORECASE)
_TICKET = lazy(r"\b[A-Z]{2,}-\d+")  # TODO-12 names a task, not a section
_LONGEST_LABEL = 120


def normalise(label: str) -> str:
    """Lower-case words without emoji, numbering, punctuation or Latin accents."""
    text = label.lower()
    if not text.isascii():
        text = "".join(c for c in repair(label) if unicodedata.category(c) != "So" and c != "ℹ")
        text = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))
    return " ".join(_WORD.findall(text))


def core(label: str) -> str:
    """The normalised label without its asides in brackets."""
    return normalise(_ASIDE.sub(" ", _ORDINAL.sub("", label[:_LONGEST_LABEL])))


@lru_cache(maxsize=4096)
def role_of(label: str, heading: bool, synonyms: Synonyms = ()) -> str | None:
    """The label's role. A heading is read more freely than a label inside a line."""
    label = _TICKET.sub("ticket", label[:_LONGEST_LABEL])
    names, whole = _names(synonyms), core(label)
    if whole in names:
        return names[whole]
    everything = f" {whole} "
    for phrase in phrases("not_sections"):
        everything = everything.replace(f" {phrase} ", " _ ")
    opens_with_next = everything.startswith((" next ", *(" " + word.lstrip() for word in _keywords()["next"])))
    if not heading:
        return "next" if opens_with_next and len(whole.split()) <= 5 else None
    asides = [names.get(normalise(aside)) for aside in _ASIDE.findall(label)]
    parts = [names.get(core(part)) for part in _SEPARATOR.split(_ASIDE.sub(" ", label))]
    if step := "next" if opens_with_next else next((role for role in STEP_ROLES if role in parts + asides), None):
        return step
    if parts[0] and parts[0] not in ("task", "phase"):  # "Task 3: ..." is one of many
        return parts[0]
    for role, keywords in _keywords().items():
        if len(everything.split()) <= 10 and any(keyword in everything for keyword in keywords):
            return role
    return _misspelt(whole, names)


@cache
def phrases(kind: str) -> frozenset[str]:
    return frozenset(map(normalise, data.load("sections")[kind].split("|")))


@lru_cache(maxsize=4096)
def says_nothing(text: str) -> bool:
    """Whether the text is empty, or "None" with at most a remark after it."""
    opening = re.split(r"[.;(（。，—–]| - ", text[:_LONGEST_LABEL], maxsplit=1)[0]
    return not any(c.isalnum() for c in text) or normalise(opening) in phrases("nothing")


@lru_cache(maxsize=4096)
def is_placeholder(text: str) -> bool:
    """Whether the text is a slot that nobody filled in."""
    if len(text) > _LONGEST_LABEL:
        return False
    bare = text.strip("*_` ")
    slot = re.fullmatch(
        r"<[^<>:@/]*(?: /[^<>]*)?>|\[[^\[\]]{3,}\]|\{\{[^{}]*\}\}|【[^【】]*】|\.{3}|…|\?+|Y{4}-MM-DD.*", bare
    )
    return bool(slot) or (normalise(bare) in phrases("placeholders") and not any(c.isdigit() for c in bare))


@lru_cache(maxsize=16)
def _names(synonyms: Synonyms) -> dict[str, str]:
    names: dict[str, str] = {}
    for role, languages in reversed(data.load("sections")["names"].items()):
        names |= {normalise(name): role for name in "|".join(languages.values()).split("|")}
    return names | {core(name): role for name, role in synonyms if core(name)}


@cache
def _keywords() -> dict[str, list[str]]:
    """Each keyword with the spaces that must stand around it."""

    def spaced(keyword: str) -> str:
        if _UNSPACED.match(keyword):
            return normalise(keyword)
        return f" {normalise(keyword)}{'' if keyword.endswith('*') else ' '}"

    lists = data.load("sections")["keywords"]
    return {role: [spaced(keyword) for keyword in words.split("|")] for role, words in lists.items()}


def _misspelt(label: str, names: dict[str, str]) -> str | None:
    if len(label) < 7:
        return None
    letters = set(label)
    near = [n for n in names if abs(len(n) - len(label)) < 2 and n[0] == label[0] and len(letters ^ set(n)) < 3]
    if not near:
        return None
    from rapidfuzz.distance import OSA

    best = min(near, key=lambda name: OSA.distance(label, name))
    return names[best] if OSA.distance(label, best) <= (1 if len(label) < 14 else 2) else None
