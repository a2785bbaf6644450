"""`checkpoint rule`."""

from ...errors import UsageError
from ...rules.engine import RULES
from ...rules.explanations import explanation, summary
from ..streams import say


def explain_rule(name: str | None) -> None:
    if name is None:
        say("\n".join(f"{each.name:24} {each.severity:8} {summary(each.name)}" for each in RULES.values()))
    elif name in RULES:
        say(f"{name} ({RULES[name].severity})\n\n{explanation(name)}")
    else:
        raise UsageError(f'There is no rule "{name}". `checkpoint rule` lists them.')
