"""What a label means: `### 🎯 Next Session Todo` has the role `next`."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from ...text import resources
from ...text.lazy_regex import lazy_pattern
from ...text.mojibake import repair
from ..names import split_humps
from ..roles import STEP_ROLES, Role, Synonyms

ASIDE = lazy_pattern(r"[(（][^()（）]*[)）]")
_SEPARATOR = lazy_pattern(r"\s[-–—]+\s|[:：/&,，、|—–+]|\s(?:and|y|et|und|e|и)\s|与|和")
_WORD = lazy_pattern(r"[^\W\d_]+")
_LATIN_ACCENT = lazy_pattern(r"(?<=[a-z])[\u0300-\u036f]+")
_ORDINAL = lazy_pattern(r"^\W*(?:[ivx]+[.)]\s|[a-z][.)]\s|[一二三四五六七八九十]+[、.．])", re.IGNORECASE)
_TICKET = lazy_pattern(r"\b[A-Z]{2,}-\d+|^next-(?!step|action|task|session|up)")
"""TODO-12 names a task, and next-themes a package. Neither is a section."""
_FRENCH_SUMMARY = lazy_pattern("(?i)résumé")  # which would be "resume" without its accents
LONGEST_LABEL = 120


def normalise(label: str) -> str:
    """Return the lower-case words, without emoji, numbering, punctuation or Latin accents."""
    text = label.lower()
    if not text.isascii():
        text = "".join(c for c in repair(label) if unicodedata.category(c) != "So" and c != "ℹ")
        text = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))
    return " ".join(_WORD.findall(text))


@lru_cache(maxsize=2048)
def normalize_label(label: str) -> str:
    """Return the normalised label without its asides in brackets."""
    return normalise(ASIDE.sub(" ", _ORDINAL.sub("", label[:LONGEST_LABEL])))


class Keywords(NamedTuple):
    """A list of words and phrases, to be searched for in the result of `normalise`."""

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
        return normalise(keyword)
    return f" {normalise(keyword)}" if keyword.endswith("*") else f" {normalise(keyword)} "


@lru_cache(maxsize=4096)
def role_of(label: str, synonyms: Synonyms = ()) -> Role | None:
    """Return the role of a label inside a line, a table's column or a YAML key."""
    label, names = _without_tickets(label), _names(synonyms)
    whole = normalize_label(label)
    if role := names.get(whole) or names.get(normalize_label(split_humps(label))):
        return role
    return Role.NEXT if len(whole.split()) <= 5 and _opens_with_next(_without_lookalikes(whole)) else None


@lru_cache(maxsize=4096)
def role_of_heading(label: str, synonyms: Synonyms = ()) -> Role | None:
    """Return the role of a label that has a line to itself. It is read more freely than one inside a line."""
    label = _FRENCH_SUMMARY.sub("summary", _without_tickets(label))
    names, whole = _names(synonyms), normalize_label(label)
    if whole in names:
        return names[whole]
    words = _without_lookalikes(whole)
    if _opens_with_next(words):
        return Role.NEXT
    asides = [names.get(normalise(aside)) for aside in ASIDE.findall(label)]
    parts = [names.get(normalize_label(part)) for part in _SEPARATOR.split(ASIDE.sub(" ", label))]
    for role in STEP_ROLES:
        if role in parts + asides:
            return role
    if parts[0] and parts[0] not in (Role.TASK, Role.PHASE):  # "Task 3: ..." is one of many
        return parts[0]
    return _role_by_keyword(words) or _misspelt(whole, names)


def role_of_label(label: str, synonyms: Synonyms, *, alone: bool) -> Role | None:
    """Return the role of a label. `alone` says that it has a line to itself."""
    return role_of_heading(label, synonyms) if alone else role_of(label, synonyms)


@cache
def phrases(kind: str) -> frozenset[str]:
    """Return one of the lists in sections.json, normalised."""
    return frozenset(map(normalise, resources.load("sections")[kind].split("|")))


@lru_cache(maxsize=4096)
def mentions(label: str, kind: str) -> bool:
    """Whether a label holds one of the words that `words` in sections.json lists under that kind."""
    return keywords_in("sections", "words", kind).occur_in(normalise(label[:LONGEST_LABEL]))


def warns(text: str) -> bool:
    """Whether a passage forbids something, or says that something is broken or unsure."""
    return resources.pattern("wording", "warnings").search(text[:1000]) is not None


def is_generic(title: str) -> bool:
    """Whether a title would fit any note, as "Session Handoff, 3 March 2026" does."""
    rest, generic = f" {normalize_label(title)} ", keywords_in("sections", "words", "generic").padded
    for word in sorted(generic, key=len, reverse=True):
        rest = rest.replace(word, " ")
    return all(len(word) < 2 or word in month_names() or f" {word} " in generic for word in rest.split())


@cache
def month_names() -> frozenset[str]:
    """Return the months' names and short forms in every language."""
    return frozenset(" ".join(name for names in resources.load("months")["names"].values() for name in names).split())


@lru_cache(maxsize=4096)
def says_nothing(text: str) -> bool:
    """Whether the text is empty, or "None" with at most a remark after it."""
    opening = re.split(r"[.;(（。，—–]| - ", text[:LONGEST_LABEL], maxsplit=1)[0]
    return not any(c.isalnum() for c in text) or normalise(opening) in phrases("nothing")


def is_bare_none(text: str) -> bool:
    """Whether the text is "None" or the like, with no remark after it."""
    return normalise(text) in phrases("nothing")


@lru_cache(maxsize=4096)
def is_placeholder(text: str) -> bool:
    """Whether the text is a slot that nobody filled in."""
    if len(text) > LONGEST_LABEL:
        return False
    bare = text.strip("*_` ")
    slot = re.fullmatch(
        r"<[^<>:@/]*(?: /[^<>]*)?>|\[[^\[\]]{3,}\]|\{\{[^{}]*\}\}|【[^【】]*】|\.{3}|…|\?+|Y{4}-MM-DD.*", bare
    )
    return bool(slot) or (normalise(bare) in phrases("placeholders") and not any(c.isdigit() for c in bare))


def _without_tickets(label: str) -> str:
    return _TICKET.sub("ticket", label[:LONGEST_LABEL])


def _without_lookalikes(words: str) -> str:
    """Return a normalised label with `_` for each phrase that only looks like a section's name."""
    padded = f" {words} "
    for phrase in phrases("not_sections"):
        padded = padded.replace(f" {phrase} ", " _ ")
    return padded[1:-1]


def _opens_with_next(words: str) -> bool:
    return words.partition(" ")[0] == "next" or keywords_in("sections", "keywords", Role.NEXT).occur_at_start_of(words)


def _role_by_keyword(words: str) -> Role | None:
    if len(words.split()) > 10:
        return None
    roles = map(Role, resources.entry("sections", "keywords"))
    return next((role for role in roles if keywords_in("sections", "keywords", role).occur_in(words)), None)


@lru_cache(maxsize=16)
def _names(synonyms: Synonyms) -> dict[str, Role]:
    """Return the role of each normalised section name. The synonyms override ours."""
    names: dict[str, Role] = {}
    for role, languages in reversed(resources.load("sections")["names"].items()):
        spellings = "|".join(languages.values()).split("|")
        names |= dict.fromkeys(map(normalise, spellings), Role(role))
    return names | {normalize_label(name): role for name, role in synonyms if normalize_label(name)}


def _misspelt(label: str, names: dict[str, Role]) -> Role | None:
    """Return the role of the known name from which the label differs by a typo."""
    if len(label) < 7:
        return None
    letters = set(label)
    near = [n for n in names if abs(len(n) - len(label)) < 2 and n[0] == label[0] and len(letters ^ set(n)) < 3]
    if not near:
        return None
    from rapidfuzz.distance import OSA

    best = min(near, key=lambda name: OSA.distance(label, name))
    return names[best] if OSA.distance(label, best) <= (1 if len(label) < 14 else 2) else None
