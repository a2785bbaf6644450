"""`checkpoint purge`."""

import sys
from getpass import getpass

from ...actions.history import purge as purging
from ...errors import UsageError
from ...text.display import plural
from ...workspace.workspace import Workspace
from ..streams import confirm, say, warn


def purge(workspace: Workspace, versions: list[str], containing: bool, yes: bool) -> None:
    if bool(versions) == containing:
        raise UsageError("purge takes either versions from `checkpoint history`, or --containing.")
    text = _read_text() if containing else None
    plan = purging.plan_by_id(workspace, versions) if text is None else purging.plan_by_text(workspace, text)
    for version in plan.versions:
        warn(f"  {version.id}  {version.event}  {version.path or ''}  {plural(version.files, 'work file')}")
    what = f"{plural(len(plan.versions), 'version')} and {plural(len(plan.records), 'other record')}"
    if (plan.versions or plan.records) and not yes:
        confirm(f"Remove {what}? This cannot be undone.")
    purging.purge(workspace, plan, text)
    say(f"Removed {what} for good.")
    for path in plan.left:
        say(f"{path} still holds the text. Edit it, and purge again.")
    if text is None:
        say("Other versions may hold the same secret. `checkpoint purge --containing` finds them all.")


def _read_text() -> str:
    """Read the text to purge from standard input. As an argument, the shell's history would keep it."""
    return (getpass("The text to remove (not shown): ") if sys.stdin.isatty() else sys.stdin.readline()).strip()
