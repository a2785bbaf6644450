"""The rules' own pages, from their docstrings."""

from inspect import cleandoc

from .engine import RULES


def explanation(name: str) -> str:
    return cleandoc(RULES[name].check.__doc__ or "")


def summary(name: str) -> str:
    return " ".join(explanation(name).partition("\n\n")[0].split())
