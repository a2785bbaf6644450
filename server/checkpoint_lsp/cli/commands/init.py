"""`checkpoint init`."""

from ...agents.init import set_up, take_out
from ...workspace.view import Workspace
from ..streams import say


def init(workspace: Workspace, agent: list[str], dry_run: bool, remove: bool, command: str | None) -> None:
    lines = (
        take_out(workspace, agent, dry_run=dry_run) if remove else set_up(workspace, agent, command, dry_run=dry_run)
    )
    for line in lines:
        say(line)
