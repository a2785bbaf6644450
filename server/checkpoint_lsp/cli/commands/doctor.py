"""`checkpoint doctor`."""

from datetime import UTC, datetime

from ...actions.check import now
from ...agents.doctor import Health, Result, examine, general_warnings
from ...agents.hosts import HOSTS
from ...agents.installed import installed, installed_plugin
from ...agents.scopes import Scope
from ...document.times import age
from ...store.user import Capture, capture
from ...workspace.view import Workspace
from ..streams import print_json, say

CAPTURED = {
    Capture.WORDS: "edited files, test runs, your requests, and the agent's to-dos, last message and summaries",
    Capture.FACTS: "edited files and test runs, and nobody's words",
    Capture.OFF: "nothing",
}

_PARTS = {"hooks": "hooks", "mcp": "MCP server"}


def doctor(workspace: Workspace, format: str) -> int:
    user = Scope.of_user()
    scopes = [user] if workspace.root == user.base.resolve() else [Scope(workspace.root, is_users=False), user]
    found = []
    for host in HOSTS.values():
        found += [*(each for scope in scopes for each in installed(scope, host)), *installed_plugin(host)]
    results = examine(found, workspace.root)
    if format == "json":
        checks = list(map(_as_json, results))
        print_json({"version": 1, "capture": capture().value, "checks": checks, "warnings": general_warnings()})
    else:
        print_results(results, with_times=True)
        say(f"Journals hold {CAPTURED[capture()]}." if results else "No agent is set up. `checkpoint init` does that.")
    return 1 if not results or any(result.health is Health.BROKEN for result in results) else 0


def print_results(results: list[Result], *, with_times: bool) -> None:
    """A remedy that several share is said once, after the last of them."""
    for number, result in enumerate(results):
        found = result.installed
        place = "the plugin" if found.scope == "plugin" else found.file.label
        details = [result.problem, _last_fired(result) if with_times else None]
        told = f": {'; '.join(filter(None, details))}" if any(details) else ""
        say(f"{result.health:<9} {found.host.title} {_PARTS[found.part]} in {place}{told}")
        if result.remedy and all(later.remedy != result.remedy for later in results[number + 1 : number + 2]):
            say(f"{'':<9} {result.remedy}")
    for warning in general_warnings():
        say(warning)


def _last_fired(result: Result) -> str:
    if result.last_fired is None:
        return "not used so far"
    return f"last used {age(datetime.fromtimestamp(result.last_fired, UTC), now())}"


def _as_json(result: Result) -> dict[str, object]:
    found, fired = result.installed, result.last_fired
    return {
        "agent": found.host.name,
        "scope": found.scope,
        "part": found.part,
        "path": found.file.label,
        "health": result.health.value,
        "problem": result.problem,
        "remedy": result.remedy,
        "last_fired": datetime.fromtimestamp(fired, UTC).isoformat(timespec="seconds") if fired else None,
    }
