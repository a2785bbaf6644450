"""Recording an event in the journal of each workspace that it concerns, and opening one only if more is to be done."""

import sys
from pathlib import Path

from ...fs.root import is_submodule_of, marked_root
from ...hosts.base import Host
from ...store import marks
from ...store.store import Store
from .events import HookEvent, SetFallback
from .late_start import is_first_prompt, record_answered
from .observe import observe
from .on_turn import MOST_ROOTS, keep_work
from .subagents import is_unmarked_subagents
from .work import Work, is_briefed


def respond(
    event: HookEvent,
    configured: Host,
    via: str | None,
    deadline: float,
    set_fallback: SetFallback,
    work: Work,
) -> str:
    """Do an event's work in each workspace that it concerns, and return the text for the agent.

    `configured` and `via` say which set-up has called. After `deadline`, the answer is made from what is known.
    """
    roots = _roots(event)
    for root in roots:
        marks.record_fired(*set_up_key(event.host, via, root))
    if _has_own_hooks(event.host, configured, roots):
        return ""
    if not marks.is_first_to_see((event.identity, roots), (sys.argv[0], configured.name, via)):
        return ""
    if is_unmarked_subagents(event):
        return ""
    if is_first_prompt(event, roots):
        event.is_first_prompt, work = True, work._replace(briefing=not is_briefed(event))
    times, remaining = {}, {}
    for root in roots:
        times[root], here = observe(event, work, root, Store(root))
        if here.threatened or here.written or here.touched:
            from .note_filter import without_other_files

            here = without_other_files(here, event)
        if here.needs_workspace:
            remaining[root] = here
    about_snapshots = keep_work(event, work.at_risk, times, deadline, set_fallback)
    replies = [about_snapshots, _respond_in_workspaces(event, remaining, deadline, set_fallback) if remaining else ""]
    record_answered(event)
    return "\n\n".join(filter(None, replies))


def set_up_key(host: Host, via: str | None, root: Path) -> tuple[str, str]:
    """Return the key under which a set-up's last event is recorded."""
    return host.name, via if via in ("user", "plugin", "extension") else str(root)


def _roots(event: HookEvent) -> list[Path]:
    project, roots = event.host.project(), []
    for folder in map(Path, event.host.open_folders(event.payload)[:MOST_ROOTS]):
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
    event: HookEvent, remaining: dict[Path, Work], deadline: float, set_fallback: SetFallback
) -> str:
    """Do the work that needs a workspace. The rest of the package is imported here, while git lists the files."""
    from ...git.ls_files import start_listing

    listings = {
        root: start_listing(root, deadline, with_status=True) for root, work in remaining.items() if work.briefing
    }

    from ...text.redaction import redact
    from ...workspace.workspace import Workspace

    def opened(root: Path) -> Workspace:
        return Workspace.at(root, listing=listings.get(root), deadline=deadline)

    replies = []
    if listings:
        from .on_start import brief

        replies.append(brief(list(map(opened, listings)), event, set_fallback))
    if others := {root: work for root, work in remaining.items() if work._replace(briefing=False).needs_workspace}:
        from .on_event import respond

        replies += [respond(opened(root), event, work) for root, work in others.items()]
    return redact("\n\n".join(filter(None, replies)))
