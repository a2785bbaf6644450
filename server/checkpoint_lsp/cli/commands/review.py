"""`checkpoint review` and `settle`."""

from ... import output
from ...actions.check import review as reviewing
from ...actions.check.record_baselines import check_and_record
from ...actions.lines_of_work.by_name import named_or_latest_anywhere
from ...actions.save import settle as settling
from ...actions.select.catalog import Catalog
from ...briefing.review import review_text, settle_text
from ...rules.decisions import decisions_from
from ...workspace.workspace import Workspace
from ..streams import print_json, say


def review(workspace: Workspace, name: str | None, format: str) -> None:
    workspace, checkpoint = named_or_latest_anywhere(Catalog(workspace), name)
    result = reviewing.review(workspace, check_and_record(workspace, checkpoint))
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
