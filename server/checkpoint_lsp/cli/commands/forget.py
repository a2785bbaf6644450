"""`checkpoint forget`."""

from ...actions.history import forget as forgetting
from ...text.display import plural
from ...workspace.workspace import Workspace
from ..streams import say


def forget(workspace: Workspace, everywhere: bool) -> None:
    count = forgetting.forget(workspace, everywhere=everywhere)
    where = "in all work trees" if everywhere else "in this work tree"
    say(
        f"Forgot the {'journal' if count == 1 else 'journals'} of {plural(count, 'conversation')} {where}."
        if count
        else f"There is no journal {where}."
    )
    say("What the agents' own transcripts hold so far is no longer offered. Their files are left as they are.")
