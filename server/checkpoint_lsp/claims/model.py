"""A verdict on one claim."""

from enum import StrEnum, auto
from typing import Generic, NamedTuple, TypeVar

from ..analysis.claims.model import Claim

A = TypeVar("A")
"""What a claim asserts."""
E = TypeVar("E")
"""The evidence for a verdict. It is data, which rules and briefings put into words."""


class Outcome(StrEnum):
    HOLDS = auto()
    MOVED = auto()
    CHANGED = auto()
    GONE = auto()
    UNKNOWN = auto()


class Verdict(NamedTuple, Generic[A, E]):
    claim: Claim[A]
    outcome: Outcome
    evidence: E
