"""The rules' own pages, from their docstrings."""

from inspect import cleandoc

from .engine import RULES


def explanation(name: str) -> str:
    """Return a rule's whole page."""
    return cleandoc(RULES[name].check.__doc__ or "")


def summary(name: str) -> str:
    """Return the first paragraph of a rule's page, on one line."""
    return " ".join(explanation(name).partition("\n\n")[0].split())
