"""What a section is for."""

from enum import StrEnum, auto
from typing import Any


class Role(StrEnum):
    """What a section is for.

    The values are the keys of `names` in schemas/sections.json, and of a config's `sections`.
    """

    NEXT = auto()
    RESUME = auto()
    REMAINING = auto()
    NOW = auto()
    PROGRESS = auto()
    BLOCKERS = auto()
    DECISIONS = auto()
    TRIED = auto()
    QUESTIONS = auto()
    TASK = auto()
    SUMMARY = auto()
    CREATED = auto()
    BRANCH = auto()
    STATUS = auto()
    STATE = auto()
    FILES = auto()
    CONSTRAINTS = auto()
    PHASE = auto()
    ISSUES = auto()
    APPROVALS = auto()
    FORK = auto()
    COSTS = auto()
    PARTITIONS = auto()
    STEPS = auto()


STEP_ROLES = (Role.NEXT, Role.RESUME, Role.REMAINING)
"""The roles that hold work to do, in the order in which they give the next action."""

Synonyms = tuple[tuple[str, Role], ...]
"""A workspace's own section names."""


def synonyms_in(entry: dict[str, Any]) -> Synonyms:
    """Return the section names in the `sections` of a config, a template or a convention."""
    return tuple((name, Role(role)) for role, names in entry.get("sections", {}).items() for name in names)
