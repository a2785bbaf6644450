"""Whether a line names something that can be checked or started on.

Words that fit any project (schemas/wording.json) are set aside. What is left forms the line's subjects: runs of
concrete words, paths and identifiers. One subject is only a topic. A line is vague when it leans on filler and has
too few subjects to outweigh it. In an unknown language every word counts as concrete, so the line passes.
"""

import re
from collections import Counter
from functools import cache, lru_cache
from itertools import groupby

from ..document import data
from ..document.patterns import lazy

_LONGEST = 600
_TOKEN = lazy(r"`[^`]+`|\"[^\"]+\"|[^\x00-\x7f]+|[\w#~/.][\w./:#@=%+\\()\[\]-]*(?<![.:(\[-])|[,;:]", re.ASCII)
_LABEL = lazy(r"^[^\w`]*\*\*[\w ]{1,20}(?::\*\*|\*\*:)")
_EFFORT = lazy(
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


@lru_cache(maxsize=2048)
def is_vague(line: str, *, strict: bool = False) -> bool:
    """Without `strict`, only filler makes a line vague: in a free-form list, a bare topic may be an inventory."""
    if len(line) > _LONGEST or _is_other_language(line):
        return False
    plain = _EFFORT.sub(" some ", _LABEL.sub("", line))
    plain = re.sub(data.load("wording")["idioms"], " some ", plain, flags=re.IGNORECASE)
    kinds = [kind for token in _TOKEN.findall(plain) for kind in _kinds(token)]
    count = Counter(kinds)
    if count["command"] or not kinds or _is_command(line):
        return False
    subjects = [len(run) for run in "".join("x" if kind in ("concrete", "name") else " " for kind in kinds).split()]
    filler, generic = count["hedges"] + count["idle_verbs"], count["generic"] + count["verdicts"]
    if not (strict or filler):
        return False
    if not subjects:
        return bool(filler + generic + count["plain_verbs"]) and not count["figure"]
    opening = next(kind for kind in kinds if kind != "grammar")
    has_own_verb = opening == "concrete" and bool(re.match(r"\W*\w+ (?:the|an?) ", plain))
    weight = sum(1 + min(size - 1, 2) / 2 for size in subjects) + count["figure"] * 1.5 + has_own_verb
    if filler:
        return weight < 2 + (filler - 1) / 2 + max(generic - 1, 0) / 3 + (len(subjects) == 1) / 2
    if weight == 1 and not count["action_verbs"] and opening != "concrete":
        return True
    return weight < count["verdicts"] * 1.25 + (0 if count["name"] else count["generic"] / 4)


def _is_command(line: str) -> bool:
    """A well-known program, a script, a slash command or a make target."""
    is_known = _lexicon("en").get(line.split()[0].strip("`")) == "commands"
    return is_known or bool(re.match(r"`?(?:\./|/[\w:-]+(?:`|\s|$)|make \S+$)", line))


def _is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def _is_other_language(line: str) -> bool:
    return not line.isascii() and any(
        c.isalpha() and not c.isascii() and not _is_han(c) for c in re.sub("`[^`]*`|ℹ", "", line)
    )


@lru_cache(maxsize=4096)
def _kinds(token: str) -> list[str]:
    if not token[0].isascii():
        runs = ("".join(run) if is_han else "" for is_han, run in groupby(token, _is_han))
        return [kind for run in runs for kind in (_chinese_kinds(run) if run else ["grammar"])]
    if token in ",;:":
        return ["grammar"]
    words = token.strip("`").split()
    if token[0] in '`"' and len(words) > 1:  # a command, or a quoted message
        return ["command"]
    if re.fullmatch(r"[#v~]?\d[\w.%:-]*|(?=.*\d)[0-9a-f]{7,40}", token):
        return ["figure"]
    if not re.fullmatch(r"[A-Za-z-]+\)?", token):
        return ["name"]
    parts = [_english_kind(part) for part in token.lower().rstrip(")").split("-") if part]
    return ["concrete"] if "concrete" in parts else parts[-1:]


def _english_kind(word: str) -> str:
    stems = [word] + [
        word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old) and len(word) > len(old) + 1
    ]
    stems += [stem[:-1] for stem in stems[1:] if stem[-1] == stem[-2]]
    kind = next((_lexicon("en")[stem] for stem in stems if stem in _lexicon("en")), "concrete")
    if kind == "concrete" and word.endswith(("ility", "ness", "ful", "fully", "ively", "ably", "ibly")):
        return "generic"  # qualities and manners
    return "concrete" if kind == "commands" else kind


def _chinese_kinds(run: str) -> list[str]:
    """Known words by longest match; every two characters between them count as one concrete word."""
    lexicon, kinds, at, unknown = _lexicon("zh"), [], 0, 0
    while at <= len(run):
        size = next((n for n in (4, 3, 2, 1) if at + n <= len(run) and run[at : at + n] in lexicon), 0)
        if size or at == len(run):
            kinds += ["concrete"] * (unknown // 2) + ([lexicon[run[at : at + size]]] if size else [])
        unknown = 0 if size else unknown + 1
        at += size or 1
    return kinds


@cache
def _lexicon(language: str) -> dict[str, str]:
    lists = data.load("wording")[language]
    return {word: kind for kind in reversed(lists) for word in lists[kind].split()}
