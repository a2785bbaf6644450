"""`checkpoint doctor`."""

from datetime import UTC, datetime

from ...actions.conversations.readable import Readable, readable_transcripts
from ...agents.setup.doctor import Health, Result, examine, general_warnings, host_warnings
from ...agents.setup.gaps import gaps
from ...agents.setup.installed import PARTS, has_skill_alone, installed, installed_plugin
from ...agents.setup.scopes import Scope
from ...clock import now
from ...hosts import HOSTS
from ...hosts.base import Host
from ...store.user import Capture, capture
from ...text.display import plural
from ...text.format_time import age
from ...workspace.workspace import Workspace
from ..streams import print_json, say

CAPTURED = {
    Capture.WORDS: "edited files, test runs, your messages, and the agent's plans, to-dos, replies and summaries",
    Capture.FACTS: "edited files and test runs, and nobody's words",
    Capture.OFF: "nothing",
}

_WORST_FIRST = (Health.BROKEN, Health.SLOW, Health.UNCHECKED, Health.WORKS)


def doctor(workspace: Workspace, format: str) -> int:
    """Try every set-up, print the results, and return the exit code."""
    user = Scope.of_user()
    scopes = [user] if workspace.root == user.base.resolve() else [Scope.of_project(workspace), user]
    scopes.append(Scope.of_extension())
    found = []
    for host in HOSTS.values():
        found += [*(each for scope in scopes for each in installed(scope, host)), *installed_plugin(host)]
    results = examine(found, workspace.root, with_versions=True)
    lacking = host_warnings(results, scopes) + ([] if scopes[0].is_users else gaps(scopes[0], list(HOSTS.values())))
    transcripts = readable_transcripts(workspace)
    if format == "json":
        report = {
            "transcripts": list(map(_transcripts_as_json, transcripts)),
            "checks": list(map(check_as_json, results)),
            "agents": [_agent(host, results, scopes) for host in HOSTS.values()],
        }
        print_json({"version": 1, "capture": capture().value, **report, "warnings": general_warnings() + lacking})
    else:
        print_results(results, with_times=True)
        for gap in lacking:
            say(gap)
        _print_transcripts(transcripts)
        say(f"Journals hold {CAPTURED[capture()]}." if results else "No agent is set up. `checkpoint init` does that.")
    return 1 if not results or any(result.health is Health.BROKEN for result in results) else 0


def print_results(results: list[Result], *, with_times: bool) -> None:
    """Print a line for each result. A remedy that several share is said once, after the last of them."""
    for number, result in enumerate(results):
        found = result.installed
        place = "the plugin" if found.scope == "plugin" else found.path
        details = [result.problem, _last_fired(result) if with_times else None]
        suffix = f": {'; '.join(filter(None, details))}" if any(details) else ""
        title = " ".join(filter(None, [found.host.title, result.host_version]))
        say(f"{result.health:<9} {title} {PARTS[found.part]} in {place}{suffix}")
        if result.remedy and all(later.remedy != result.remedy for later in results[number + 1 : number + 2]):
            say(f"{'':<9} {result.remedy}")
    for warning in general_warnings():
        say(warning)


def _print_transcripts(transcripts: list[Readable]) -> None:
    for reader, location, count, problems in transcripts:
        if location:
            read = (
                f"read {plural(count, 'recent conversation')} of this repository"
                if count
                else "none is of this repository"
            )
            say(f"{'broken' if problems else 'works':<9} {reader.title} transcripts in {location}: {read}")
        for problem in problems:
            say(f"{'':<9} {problem}")
    if not any(each.location for each in transcripts):
        say("No agent's transcripts were found on this machine.")


def _transcripts_as_json(found: Readable) -> dict[str, object]:
    return {
        "agent": found.reader.host.name,
        "title": found.reader.title,
        "path": found.location,
        "health": "broken" if found.problems else "works" if found.location else "absent",
        "read": found.read,
        "problems": found.problems,
    }


def _last_fired(result: Result) -> str:
    if result.last_fired is None:
        return "not used so far"
    return f"last used {age(datetime.fromtimestamp(result.last_fired, UTC), now())}"


def _agent(host: Host, results: list[Result], scopes: list[Scope]) -> dict[str, object]:
    """Sum up one host's checks, with the scopes in which `init` would fix something."""
    own = [result for result in results if result.installed.host is host]
    with_skill = {scope.name for scope in scopes if has_skill_alone(scope, host)}
    healths = {each.health for each in own} or ({Health.UNCHECKED} if with_skill else set())
    state = next((health.value for health in _WORST_FIRST if health in healths), "absent")
    repairable = [each for each in own if each.is_repairable]
    return {
        "name": host.name,
        "title": host.title,
        "version": next((each.host_version for each in own), None),
        "needs_path": any(each.needs_path for each in own),
        "state": "outdated" if state == Health.WORKS and repairable else state,
        "scopes": sorted({each.installed.scope for each in own} | with_skill),
        "to_repair": sorted({each.installed.scope for each in repairable}),
    }


def check_as_json(result: Result) -> dict[str, object]:
    found, fired = result.installed, result.last_fired
    return {
        "agent": found.host.name,
        "scope": found.scope,
        "part": found.part,
        "path": found.path,
        "health": result.health.value,
        "problem": result.problem,
        "remedy": result.remedy,
        "needs_path": result.needs_path,
        "last_fired": datetime.fromtimestamp(fired, UTC).isoformat(timespec="seconds") if fired else None,
    }
