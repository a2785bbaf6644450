"""The choice of a checkpoint, in words."""

from .model import Candidate, Choice, Flaw, Why

NOTHING = "There is no checkpoint to restore."

_REASONS = {
    Why.ASKED_FOR: "It was asked for by name.",
    Why.CONVERSATIONS_OWN: "This conversation has been working from it.",
    Why.ONLY_ONE: "It is the only live checkpoint.",
    Why.NEWEST: "It is the newest complete checkpoint.",
    Why.NEWEST_ON_BRANCH: "It is the newest complete checkpoint for this branch.",
    Why.LEAST_FLAWED: "It is {flaws}, but there is no better one.",
}
_FLAWS = {
    Flaw.INCOMPLETE: "incomplete",
    Flaw.OTHER_BRANCH: "on branch {branch}",
    Flaw.AUTOSAVE: "an autosave",
    Flaw.OTHER_CONVERSATION: "another conversation's",
}


def why_chosen(choice: Choice) -> str:
    return _REASONS[choice.why].format(flaws=", ".join(_flaws(choice.chosen)))


def why_passed_over(candidate: Candidate) -> str:
    """One with no flaw can only have lost to the conversation's own."""
    return _flaws(candidate)[0] if candidate.flaws else "not this conversation's"


def _flaws(candidate: Candidate) -> list[str]:
    return [_FLAWS[flaw].format(branch=candidate.checkpoint.branch) for flaw in candidate.flaws]
