"""What a reference leads to in the work tree, as plain data."""

from enum import StrEnum, auto
from typing import NamedTuple


class Presence(StrEnum):
    """What is at a reference's path."""

    FILE = auto()
    FOLDER = auto()
    MISSING = auto()
    UNCHECKED = auto()
    """It is ignored, outside the workspace, or ambiguous."""


class WhyUnchecked(StrEnum):
    """Why a reference means files that cannot be compared."""

    AMBIGUOUS = auto()
    PATTERN = auto()
    LEFT_OUT = auto()
    OUT_OF_REACH = auto()


class Target(NamedTuple):
    """What a reference leads to."""

    presence: Presence
    path: str = ""
    anchored: bool = False
    """Whether a missing path's first folder exists."""
    existed: bool = False
    """Whether a baseline shows that a missing file was there."""
    unseen: WhyUnchecked | None = None
