"""`checkpoint replay`."""

from ...actions.catalog import Catalog
from ...actions.latest import named_or_latest
from ...actions.record import check_and_record
from ...briefing.replay import retry_prompt
from ...document.roles import Role
from ...workspace.view import Workspace
from ..streams import say


def replay(workspace: Workspace, name: str | None) -> None:
    """With no name, the newest checkpoint that has a step log."""
    catalog = Catalog(workspace)
    with_log = [] if name else [checkpoint for checkpoint in catalog.checkpoints if checkpoint.of_role(Role.STEPS)]
    checkpoint = with_log[-1] if with_log else named_or_latest(catalog, name)
    say(retry_prompt(check_and_record(workspace, checkpoint)))
