"""Which commit wrote each line of a committed file."""

import re
from typing import NamedTuple

from ..note.commit import WhyUnsure
from .process import text_of
from .repository import Git

_SQUASHED = re.compile(r"\([#!]\d+\)$|^Squashed commit|^Merged? ")
_HUNK = re.compile(r"(?ms)^([0-9a-f]{40,64}) \d+ (\d+) (\d+)\n(.*?)^filename ([^\n]*)\n")


class Origin(NamedTuple):
    """The commit that wrote a line."""

    commit: str
    path: str
    """What the file was called then."""
    time: int
    why_unsure: WhyUnsure | None = None
    """Set if the line may be older, as when the commit shows signs of a rebase, an amend or a squash."""
    previous: tuple[str, str] | None = None
    """The commit and path of the file's version before it."""


class Blame(NamedTuple):
    by_line: dict[int, Origin]
    """Lines count from 0."""
    origins: list[Origin]
    """Each once, newest first. There are none if git cannot tell, as in a clone that lacks the file's old versions."""


def blame(git: Git, commit: str, path: str) -> Blame:
    """Blame a file as a commit has it. This starts at its last change, so that later commits are walked only once."""
    last = git.last_change(commit, path)
    flags = ("--incremental", "--no-textconv", "--no-ignore-revs-file", "-w")
    output = text_of(git.run_cached("blame", *flags, last.commit, "--", path)) if last else ""
    by_line, origins = dict[int, Origin](), dict[str, Origin]()
    for name, first, count, facts, called in _HUNK.findall(output):
        if name not in origins:
            origins[name] = _origin(git, name, called.removeprefix(git.prefix), facts)
        by_line |= dict.fromkeys(range(int(first) - 1, int(first) - 1 + int(count)), origins[name])
    return Blame(by_line, list(origins.values()))


def _origin(git: Git, commit: str, path: str, lines: str) -> Origin:
    facts = {key: value for key, _, value in (line.partition(" ") for line in lines.split("\n"))}
    before, _, name = facts.get("previous", "").partition(" ")
    previous = (before, name.removeprefix(git.prefix)) if before else None
    return Origin(commit, path, int(facts.get("committer-time", "0")), _why_unsure(facts), previous)


def _why_unsure(facts: dict[str, str]) -> WhyUnsure | None:
    if _SQUASHED.search(facts.get("summary", "")):
        return WhyUnsure.SQUASH_SUBJECT
    if facts.get("author-mail") != facts.get("committer-mail"):
        return WhyUnsure.OTHER_COMMITTER
    return None if facts.get("author-time") == facts.get("committer-time", "0") else WhyUnsure.OTHER_DATE
