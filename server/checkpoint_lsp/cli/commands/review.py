"""`checkpoint review` and `settle`."""

from ... import output
from ...actions.check.review import review_named
from ...actions.save import settle as settling
from ...actions.select.catalog import Catalog
from ...briefing.review import review_text, settle_text
from ...rules.decisions import decisions_from
from ...workspace.workspace import Workspace
from ..streams import print_json, say


def review(workspace: Workspace, name: str | None, format: str) -> None:
    result = review_named(Catalog(workspace), name)
    if format == "json":
        print_json(output.review(result))
    else:
        say(review_text(result))


def settle(
    workspace: Workspace,
    name: str | None,
    done: list[str] | None,
    holding: list[str] | None,
    drop: list[str] | None,
    replace: list[list[str]] | None,
    caller: str | None,
) -> None:
    decisions = decisions_from(done, holding, drop, replace)
    say(settle_text(*settling.settle(workspace, decisions, name, conversation=caller)))
