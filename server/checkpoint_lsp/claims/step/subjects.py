"""Whether a commit's subject says that it did a step."""

import re
from enum import Enum, auto
from functools import lru_cache

from ...analysis.claims.model import OpenStep
from ...analysis.claims.patterns import pattern
from ...note.commit import Commit
from ...note.endings import PROSE_ENDINGS
from ...text import resources
from ...text.lazy_regex import lazy_pattern
from .terms import Terms, terms_of, words_sharing

_HALF, _MOST, _NEARLY_ALL = 0.5, 0.6, 0.75
_TYPE = lazy_pattern(r"^\w+(?=(?:\([^()]*\))?!?:)")
_ASIDE = lazy_pattern(r"[(（][^()（）]*[)）]")
_END_OF_HEAD = lazy_pattern(r"[.;:,]\**\s|\s[-–—]\s|[。；，：]")
_SENTENCE_END = lazy_pattern(r"[.;] |[。；]")
_LONGEST_SUBJECT = 600
_REQUEST = lazy_pattern(r" \(#\d+\)$")
_COMPOUND = lazy_pattern(r"(?<![\w./-])[A-Za-z][a-z]+(?:[A-Z][a-z]+|_[a-z]+)+(?![\w/-]|\.\w)", re.ASCII)
_OPENING = 40
_PROSE = (*PROSE_ENDINGS, ".rst")


class Timing(Enum):
    """When a commit was made. The more likely it is that the note's author knew of it, the closer it must match."""

    LATER = auto()
    WITH_NOTE = auto()
    BEFORE_LAST_CHANGE = auto()


_LEAST_SHARE = {Timing.LATER: _HALF, Timing.WITH_NOTE: _MOST, Timing.BEFORE_LAST_CHANGE: _NEARLY_ALL}
"""Of a step's distinctive words."""


def closeness(step: OpenStep, commit: Commit, timing: Timing) -> float:
    """Score how well the best sentence of a commit's subject describes a step.

    The rest of the message is not read, since it misleads more often than it helps.
    """
    subject = _REQUEST.sub("", commit.subject)[:_LONGEST_SUBJECT]
    if timing is Timing.LATER and _finishes(subject, step.heading):
        return _HALF
    return max(_closeness(step, commit, sentence, timing) for sentence in _SENTENCE_END.split(subject))


def _finishes(subject: str, heading: str) -> bool:
    """Whether a subject finishes all under a heading, as "Complete phase 3" does for "Phase 3"."""
    labels = terms_of(subject).labels
    is_about_it = bool(labels) and labels <= terms_of(heading).labels
    return is_about_it and bool(pattern("finishing").search(subject)) and not pattern("unfinishing").search(subject)


def _closeness(step: OpenStep, commit: Commit, sentence: str, timing: Timing) -> float:
    """Score one sentence: 0 unless it has two of the step's words, and enough of them or of its opening's."""
    wanted, said = terms_of(step.text), terms_of(_TYPE.sub("", sentence))
    shared = wanted.distinctive & said.distinctive
    if not (shared or wanted.labels & said.labels) or not _is_same_sort_of_work(step, commit, sentence):
        return 0
    if _is_other_number(wanted, said):
        return 0
    if timing is Timing.LATER and terms_of(_head(step.text)[:_OPENING]).labels & said.labels:
        return 1 + len(shared)
    says_no_more = len(said.words) > 1 and said.words <= wanted.words
    if min(len(shared), words_sharing(step.text, shared)) < 2 and not says_no_more:
        return 0
    share = len(shared) / len(wanted.distinctive)
    head = terms_of(_head(step.text)).distinctive
    if len(head & shared) > 1:
        share = max(share, len(head & shared) / len(head))
    of_sentence = len(shared) / len(said.distinctive)
    if timing is Timing.LATER and share <= _HALF:
        # Half of a step is too little if the sentence is mostly about other things.
        is_close = share >= 1 / 3 and (of_sentence >= _MOST or (share == _HALF and len(shared) > 2))
    else:
        is_close = share >= _LEAST_SHARE[timing]
    return share + len(shared) if is_close else 0


def names_to_build(step: OpenStep) -> set[str]:
    """Return the names in a step's opening, unless it is to test, document, release or remove them."""
    if step.is_blocker or _activities(step.text):
        return set()
    return set(_COMPOUND.findall(_head(step.text)[: 2 * _OPENING]))


def is_same_step(one: str, other: str) -> bool:
    """Whether two texts describe the same step."""
    ours, theirs = terms_of(one), terms_of(other)
    shared = ours.words & theirs.words
    if len(shared) < 2 or len(shared) < _NEARLY_ALL * len(ours.words | theirs.words) or not shared & ours.distinctive:
        return False
    return not _is_other_number(ours, theirs) and _activities(one) == _activities(other)


@lru_cache(maxsize=1024)
def _head(text: str) -> str:
    """Return what stands before a step's details. A bare label, such as "Optional:", is not enough."""
    parts = _END_OF_HEAD.split(_ASIDE.sub("", text[:400]))
    return " ".join(parts[: 1 if len(terms_of(parts[0]).distinctive) > 1 else 2])


def _is_other_number(wanted: Terms, said: Terms) -> bool:
    """Whether the two name different numbered pieces of work, such as phases 2 and 3."""
    kinds = {kind for kind, _ in wanted.labels} & {kind for kind, _ in said.labels}
    return bool(kinds) and not wanted.labels & said.labels


def _is_same_sort_of_work(step: OpenStep, commit: Commit, subject: str) -> bool:
    """Whether both are about building a thing, or both about testing, documenting, releasing or removing it."""
    if pattern("unfinishing").search(subject):
        return False
    if step.is_blocker and not pattern("resolving").search(subject):
        return False
    of_step = frozenset() if step.is_blocker else _activities(step.text)
    of_commit = set(_activities(subject))
    is_only_prose = bool(commit.files) and all(path.lower().endswith(_PROSE) for path in commit.each_path())
    if is_only_prose and not pattern("changing_code").match(subject):
        of_commit.add("documenting")
    if step.is_blocker:
        of_commit.discard("removing")
    if not all(pattern(name).search(subject) for name in of_step - of_commit):
        return False
    return all(pattern(name).search(step.text) for name in of_commit - of_step)


@lru_cache(maxsize=1024)
def _activities(text: str) -> frozenset[str]:
    """Return the kinds of work that a text's opening names."""
    opening = pattern("preamble").sub("", text[:200], count=1)
    return frozenset(name for name in resources.load("claims")["activities"] if pattern(name).match(opening))
