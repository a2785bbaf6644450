"""Whether a label or a text is of a known kind: a warning, a generic title, "None" or a placeholder."""

import re
from functools import cache, lru_cache

from ...text import resources
from .keywords import LONGEST_LABEL, keywords_in, normalize_label, normalize_words


@cache
def phrases(kind: str) -> frozenset[str]:
    """Return one of the lists in sections.json, normalised."""
    return frozenset(map(normalize_words, resources.load("sections")[kind].split("|")))


@lru_cache(maxsize=4096)
def mentions(label: str, kind: str) -> bool:
    """Whether a label holds one of the words that `words` in sections.json lists under that kind."""
    return keywords_in("sections", "words", kind).occur_in(normalize_words(label[:LONGEST_LABEL]))


def warns(text: str) -> bool:
    """Whether a passage forbids something, or says that something is broken or unsure."""
    return resources.pattern("wording", "warnings").search(text[:1000]) is not None


def opens_with_warning(text: str) -> bool:
    """Whether a passage starts with a warning sign, or with words such as "Do not"."""
    opening = r"(?i)[-*+>\d.) ]*(?:[⚠🚨⛔❗]|(?:warning|caution|important|never|do not|don.t)\b|注意|禁止|주의)"
    return re.match(opening, text) is not None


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
    opening = re.split(r"[.;!！(（。，—–]| - ", text[:LONGEST_LABEL], maxsplit=1)[0]
    return not any(c.isalnum() for c in text) or normalize_words(opening) in phrases("nothing")


def is_bare_none(text: str) -> bool:
    """Whether the text is "None" or the like, with no remark after it."""
    return normalize_words(text) in phrases("nothing")


@lru_cache(maxsize=4096)
def is_placeholder(text: str) -> bool:
    """Whether the text is a slot that nobody filled in."""
    if len(text) > LONGEST_LABEL:
        return False
    bare = text.strip("*_` ")
    slot = re.fullmatch(
        r"<[^<>:@/]*(?: /[^<>]*)?>|\[[^\[\]]{3,}\]|\{\{[^{}]*\}\}|【[^【】]*】|\.{3}|…|\?+|Y{4}-MM-DD.*", bare
    )
    return bool(slot) or (normalize_words(bare) in phrases("placeholders") and not any(c.isdigit() for c in bare))
