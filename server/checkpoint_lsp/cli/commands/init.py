"""`checkpoint init`."""

from itertools import chain

from ...actions.save.work_state import set_opted_in
from ...agents.setup.doctor import Health, Result, examine
from ...agents.setup.gaps import gaps
from ...agents.setup.init import apply, as_called, plan
from ...agents.setup.installed import installed
from ...agents.setup.scopes import Scope
from ...agents.setup.work_trees import extend, withdraw
from ...errors import CheckpointError, UsageError
from ...hosts import HOSTS
from ...hosts.base import Host, HostFiles
from ...store.user import Capture, choose_capture, chosen_capture
from ...text.display import join_first
from ...workspace.workspace import Workspace
from ..streams import print_json, say
from .doctor import CAPTURED, check_as_json, print_results

_WHERE_IT_GOES = (
    "That, and as much from the agents' own transcripts, is given to the model of the next conversation in the "
    "project, in any agent, whichever company provides it. A journal stays in your private store for 30 days."
)
_SNAPSHOTS = "At each request, uncommitted files are copied into your private store, for `checkpoint rewind`."
_HOW_TO_CHANGE = "`--capture facts` or `--capture off` keeps less."
_CANNOT_RUN = "The files are written, but not all of them can run yet. `checkpoint doctor` tries again."


class _Report:
    """What `init` has to say. As text it is printed at once, and for JSON it is collected."""

    def __init__(self, *, is_text: bool) -> None:
        self.is_text = is_text
        self.changes: list[str] = []
        self.problems: list[str] = []
        self.afterwards: list[str] = []
        self.results: list[Result] = []

    def tell(self, line: str, among: list[str] | None = None) -> None:
        if self.is_text:
            say(line)
        elif among is not None:
            among.append(line)


def init(
    workspace: Workspace,
    agent: list[str],
    dry_run: bool,
    remove: bool,
    command: str | None,
    user: bool,
    extension: bool,
    capture: str | None,
    format: str,
) -> int:
    """Set hosts up and try the result, or remove the set-up."""
    scope = Scope.of_extension() if extension else Scope.of_user() if user else Scope.of_project(workspace)
    named, report = [HOSTS[name] for name in dict.fromkeys(agent)], _Report(is_text=format == "text")
    choice = Capture(capture or chosen_capture() or Capture.WORDS)
    if unfit := [host.title for host in named if scope.files(host) == HostFiles()]:
        raise UsageError(f"The extension has no plugin for {join_first(unfit)}. Use --user.")
    takes_snapshots = scope.is_users or workspace.config.autosave.enabled
    if remove:
        _remove(report, scope, named or list(HOSTS.values()), dry_run=dry_run)
        if not (dry_run or named or scope.is_users):
            set_opted_in(workspace, False)
        if capture:
            _choose_capture(report, choice, dry_run=dry_run)
    else:
        hosts = named or _detected(scope, is_needed=not capture)
        is_new = bool(hosts) and _set_up(report, scope, hosts, as_called(command), dry_run=dry_run)
        _choose_capture(report, choice, dry_run=dry_run)
        if hosts and not dry_run:
            if not scope.is_users:
                set_opted_in(workspace, True)
            if takes_snapshots:
                report.tell(_SNAPSHOTS)
            _smoke_test(report, workspace, scope, hosts, is_new=is_new)
    return _finish(report, choice, takes_snapshots=takes_snapshots)


def _detected(scope: Scope, *, is_needed: bool) -> list[Host]:
    hosts = [host for host in HOSTS.values() if scope.is_in_use(host) and scope.files(host) != HostFiles()]
    if is_needed and not hosts:
        where = "your home folder" if scope.is_users else "this project"
        raise UsageError(f"No coding agent was detected in {where}. Name yours with --agent: {', '.join(HOSTS)}.")
    return hosts


def _set_up(report: _Report, scope: Scope, hosts: list[Host], command: str, *, dry_run: bool) -> bool:
    """Write the files, here and in the other work trees. Return whether any here had to change."""
    planned = plan(scope, hosts, command)
    for line in apply(planned, dry_run=dry_run):
        report.tell(line, report.changes)
    report.problems += planned.problems
    if not any(planned):
        report.tell(f"Already set up for {', '.join(host.name for host in hosts)}.", report.changes)
    for line in () if scope.is_users else extend(scope, hosts, command, dry_run=dry_run):
        report.tell(line, report.changes)
    return bool(planned.changes)


def _remove(report: _Report, scope: Scope, hosts: list[Host], *, dry_run: bool) -> None:
    planned, elsewhere = plan(scope, hosts, None), () if scope.is_users else withdraw(scope, hosts, dry_run=dry_run)
    has_removed = False
    for line in chain(apply(planned, dry_run=dry_run), elsewhere):
        report.tell(line, report.changes)
        has_removed = True
    report.problems += planned.problems
    if not (has_removed or planned.problems):
        report.tell("Nothing to remove.", report.changes)
    others = [] if dry_run else [Scope(root, is_users=False) for root in scope.others]
    if left := [str(each.base) for each in others if any(any(installed(each, host)) for host in hosts)]:
        report.tell(
            f"It stays in {join_first(left)}, where it is committed or could not be changed.", report.afterwards
        )


def _choose_capture(report: _Report, choice: Capture, *, dry_run: bool) -> None:
    """Say what journals hold and who gets it, and store the choice. Words are kept only once the user is told so."""
    before = chosen_capture()
    when = "" if choice is before else "would " if dry_run else "now "
    report.tell(f"In every project, journals {when}hold {CAPTURED[choice]}.")
    if choice is not Capture.OFF:
        report.tell(_WHERE_IT_GOES)
    if choice is Capture.WORDS:
        report.tell(_HOW_TO_CHANGE)
    elif before not in (choice, Capture.OFF):
        report.tell("`checkpoint forget --all` removes what they hold so far.")
    if not dry_run:
        choose_capture(choice)


def _smoke_test(report: _Report, workspace: Workspace, scope: Scope, hosts: list[Host], *, is_new: bool) -> None:
    found = [each for host in hosts for each in installed(scope, host)]
    report.results = examine(found, workspace.root, with_versions=False)
    if report.is_text:
        print_results(report.results, with_times=False)
    for gap in [] if scope.is_users else gaps(scope, hosts):
        report.tell(gap, report.afterwards)
    broken = {each.installed.host for each in report.results if each.health is Health.BROKEN}
    for host in dict.fromkeys(each.host for each in found if is_new):
        if (afterwards := scope.files(host).afterwards) and host not in broken:
            report.tell(afterwards, report.afterwards)


def _finish(report: _Report, choice: Capture, *, takes_snapshots: bool) -> int:
    """Print the JSON, or raise what went wrong. Return the exit code."""
    is_broken = any(result.health is Health.BROKEN for result in report.results)
    if report.is_text and (report.problems or is_broken):
        raise CheckpointError(" ".join(report.problems) or _CANNOT_RUN)
    if not report.is_text:
        print_json(
            {
                "version": 1,
                "capture": choice.value,
                "recorded": {each.value: text for each, text in CAPTURED.items()},
                "notice": [_WHERE_IT_GOES, *[_SNAPSHOTS] * takes_snapshots],
                "changes": report.changes,
                "problems": report.problems,
                "checks": list(map(check_as_json, report.results)),
                "afterwards": report.afterwards,
            }
        )
    return 1 if report.problems or is_broken else 0
