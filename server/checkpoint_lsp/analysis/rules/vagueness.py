"""Whether a line names something that can be checked or started on.

Words that fit any project (schemas/wording.json) are set aside. What is left forms the line's subjects: runs of
concrete words, paths and identifiers. One subject is only a topic. A line is vague when it leans on filler and has
too few subjects to outweigh it. In an unknown language every word counts as concrete, so the line passes.
"""

import re
from collections import Counter
from enum import StrEnum, auto
from functools import cache, lru_cache
from itertools import groupby

from ...text import resources

_LONGEST = 600
_TOKEN = re.compile(r"`[^`]+`|\"[^\"]+\"|[^\x00-\x7f]+|[\w#~/.][\w./:#@=%+\\()\[\]-]*(?<![.:(\[-])|[,;:]", re.ASCII)
_LABEL = re.compile(r"^[^\w`]*\*\*[\w ]{1,20}(?::\*\*|\*\*:)")
_EFFORT = re.compile(
    r"(?i)\d+(?:\.\d+)? ?(?:hours?|hrs?|h\b|days?|minutes|mins?|个?小时)|\d+ or \d+|\d+ ?%(?= (?:of the way|"
    r"done|complete|there))"
)
_ENDINGS = (
    ("ies", "y"),
    ("ied", "y"),
    ("ing", ""),
    ("ing", "e"),
    ("ed", ""),
    ("ed", "e"),
    ("es", ""),
    ("s", ""),
    ("ly", ""),
)


class WordKind(StrEnum):
    """A kind of word. The first four are found by their shape, and the rest are the lists in schemas/wording.json."""

    CONCRETE = auto()
    NAME = auto()
    FIGURE = auto()
    COMMAND = auto()
    GRAMMAR = auto()
    HEDGES = auto()
    IDLE_VERBS = auto()
    PLAIN_VERBS = auto()
    GENERIC = auto()
    COMMANDS = auto()
    VERDICTS = auto()
    ACTION_VERBS = auto()


_SUBJECT_WORDS = (WordKind.CONCRETE, WordKind.NAME)


@lru_cache(maxsize=2048)
def is_vague(line: str, *, strict: bool = False) -> bool:
    """Whether a line has too little substance to be checked or started on.

    Without `strict`, only filler makes a line vague: in a free-form list, a bare topic may be an inventory.
    """
    if len(line) > _LONGEST or _is_other_language(line):
        return False
    plain = _EFFORT.sub(" some ", _LABEL.sub("", line))
    if re.search(resources.load("wording")["idioms"], plain.lower()):  # five times as quick as ignoring case
        plain = resources.pattern("wording", "idioms").sub(" some ", plain)
    kinds = [kind for token in _TOKEN.findall(plain) for kind in _kinds(token)]
    if not kinds or WordKind.COMMAND in kinds or _is_command(line):
        return False
    has_filler = WordKind.HEDGES in kinds or WordKind.IDLE_VERBS in kinds
    return (strict or has_filler) and _lacks_substance(kinds, plain)


def _lacks_substance(kinds: list[WordKind], line: str) -> bool:
    count = Counter(kinds)
    filler = count[WordKind.HEDGES] + count[WordKind.IDLE_VERBS]
    generic = count[WordKind.GENERIC] + count[WordKind.VERDICTS]
    subjects = [len(list(run)) for is_subject, run in groupby(kinds, _SUBJECT_WORDS.__contains__) if is_subject]
    if not subjects:
        return filler + generic + count[WordKind.PLAIN_VERBS] > 0 and not count[WordKind.FIGURE]
    opens_concretely = next(kind for kind in kinds if kind is not WordKind.GRAMMAR) is WordKind.CONCRETE
    weight = sum(min(size + 1, 4) / 2 for size in subjects) + count[WordKind.FIGURE] * 1.5
    if opens_concretely and re.match(r"\W*\w+ (?:the|an?) ", line):
        weight += 1  # a verb of its own
    if filler:
        needed = 2 + (filler - 1) / 2 + max(generic - 1, 0) / 3
        return weight < (needed + 0.5 if len(subjects) == 1 else needed)
    if weight == 1 and not count[WordKind.ACTION_VERBS] and not opens_concretely:
        return True
    return weight < count[WordKind.VERDICTS] * 1.25 + (0 if count[WordKind.NAME] else count[WordKind.GENERIC] / 4)


def _is_command(line: str) -> bool:
    """Whether the line starts with a well-known program, a script, a slash command or a make target."""
    is_known = _lexicon("en").get(line.split()[0].strip("`")) is WordKind.COMMANDS
    return is_known or bool(re.match(r"`?(?:\./|/[\w:-]+(?:`|\s|$)|make \S+$)", line))


def _is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def _is_other_language(line: str) -> bool:
    return not line.isascii() and any(
        c.isalpha() and not c.isascii() and not _is_han(c) for c in re.sub("`[^`]*`|ℹ", "", line)
    )


@lru_cache(maxsize=4096)
def _kinds(token: str) -> list[WordKind]:
    if not token[0].isascii():
        kinds = []
        for is_han, run in groupby(token, _is_han):
            kinds += _chinese_kinds("".join(run)) if is_han else [WordKind.GRAMMAR]
        return kinds
    if token in ",;:":
        return [WordKind.GRAMMAR]
    words = token.strip("`").split()
    if token[0] in '`"' and len(words) > 1:  # a command, or a quoted message
        return [WordKind.COMMAND]
    if re.fullmatch(r"[#v~]?\d[\w.%:-]*|(?=.*\d)[0-9a-f]{7,40}", token):
        return [WordKind.FIGURE]
    if not re.fullmatch(r"[A-Za-z-]+\)?", token):
        return [WordKind.NAME]
    parts = [_english_kind(part) for part in token.lower().rstrip(")").split("-") if part]
    return [WordKind.CONCRETE] if WordKind.CONCRETE in parts else parts[-1:]


def _english_kind(word: str) -> WordKind:
    """Return a word's kind, by looking up each form that it could be an inflection of.

    The stems in `claims/step/terms.py` are too coarse for this: they would make "worker" the filler "work".
    """
    stems = [word] + [
        word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old) and len(word) > len(old) + 1
    ]
    stems += [stem[:-1] for stem in stems[1:] if stem[-1] == stem[-2]]
    kind = next((_lexicon("en")[stem] for stem in stems if stem in _lexicon("en")), WordKind.CONCRETE)
    if kind is WordKind.CONCRETE and word.endswith(("ility", "ness", "ful", "fully", "ively", "ably", "ibly")):
        return WordKind.GENERIC  # qualities and manners
    return WordKind.CONCRETE if kind is WordKind.COMMANDS else kind


def _chinese_kinds(run: str) -> list[WordKind]:
    """Return the kinds of the known words, by longest match.

    Every two characters between them count as one concrete word.
    """
    lexicon, kinds, at, unknown = _lexicon("zh"), list[WordKind](), 0, 0
    while at < len(run):
        known = next((run[at : at + size] for size in (4, 3, 2, 1) if run[at : at + size] in lexicon), None)
        if known:
            kinds += [*[WordKind.CONCRETE] * (unknown // 2), lexicon[known]]
            at, unknown = at + len(known), 0
        else:
            at, unknown = at + 1, unknown + 1
    return kinds + [WordKind.CONCRETE] * (unknown // 2)


@cache
def _lexicon(language: str) -> dict[str, WordKind]:
    lists = resources.load("wording")[language]
    return {word: WordKind(kind) for kind in reversed(lists) for word in lists[kind].split()}
