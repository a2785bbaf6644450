"""Noting an event in the journal of each workspace that it concerns, and opening one only if more is to be done."""

import sys
from pathlib import Path

from ...fs.root import is_submodule_of, marked_root
from ...store import marks
from ...store.store import Store
from ..hosts.base import EventKind, Host
from .events import HookEvent, SetFallback
from .observe import Observed, observe
from .on_turn import keep_work

_MOST_ROOTS = 8


def respond(event: HookEvent, configured: Host, via: str | None, deadline: float, set_fallback: SetFallback) -> str:
    """`configured` and `via` say which set-up has called. After `deadline`, the answer is made from what is known."""
    roots = _roots(event)
    for root in roots:
        marks.record_fired(*set_up_key(event.host, via, root))
    if _has_own_hooks(event.host, configured, roots):
        return ""
    if not marks.is_first_to_see((event.identity, roots), (sys.argv[0], configured.name, via)):
        return ""
    seen = {root: observe(event, root, Store(root)) for root in roots}
    wanted = {root: observed for root, observed in seen.items() if observed.needs_workspace}
    about_snapshots = keep_work(event, {root: observed.time for root, observed in seen.items()}, deadline, set_fallback)
    replies = [about_snapshots, _respond_in_workspaces(event, wanted, deadline, set_fallback) if wanted else ""]
    return "\n\n".join(filter(None, replies))


def set_up_key(host: Host, via: str | None, root: Path) -> tuple[str, str]:
    """Under this it is noted when a set-up last fired."""
    return host.name, via if via in ("user", "plugin") else str(root)


def _roots(event: HookEvent) -> list[Path]:
    project, roots = event.host.project(), []
    for folder in map(Path, event.host.open_folders(event.payload)[:_MOST_ROOTS]):
        start = Path(project) if project and is_submodule_of(folder, Path(project)) else folder
        roots.append(marked_root(start) or _guessed_root(start))
    return list(dict.fromkeys(roots))


def _guessed_root(folder: Path) -> Path:
    from ...workspace.locations import find_root

    return find_root(folder)


def _has_own_hooks(host: Host, configured: Host, roots: list[Path]) -> bool:
    if host is configured or not (host.yields_to_own_hooks() and host.in_project.hooks):
        return False
    from ...fs.read import read_if_possible

    files = [read_if_possible(root, host.in_project.hooks) or b"" for root in roots]
    return any(f"hook --host {host.name}".encode() in file for file in files)


def _respond_in_workspaces(
    event: HookEvent, wanted: dict[Path, Observed], deadline: float, set_fallback: SetFallback
) -> str:
    """The rest of the package is imported here, while git lists the files."""
    from ...git.ls_files import start_listing

    listings = {
        root: start_listing(root, deadline, with_status=True)
        for root, observed in wanted.items()
        if observed.wants_briefing
    }

    from ...text.redaction import redact
    from ...workspace.workspace import Workspace

    def opened(root: Path) -> Workspace:
        return Workspace.at(root, listing=listings.get(root), deadline=deadline)

    replies = []
    if listings:
        from .on_start import brief

        replies.append(brief(list(map(opened, listings)), event, set_fallback))
    if event.kind is not EventKind.START:
        from .on_event import respond

        replies += [respond(opened(root), event, observed) for root, observed in wanted.items()]
    return redact("\n\n".join(filter(None, replies)))
