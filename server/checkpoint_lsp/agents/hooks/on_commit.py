"""An agent has committed. It knows best which steps that has finished, so this is the moment to ask."""

from ...actions.check.check import check_text
from ...actions.select.conversations import conversation_of, remember
from ...briefing.offers import offer_after_commit
from ...claims.past.interval import is_about_work
from ...fs.read import modified
from ...note.commit import Commit
from ...note.lines import LineKind
from ...note.model import Checkpoint
from ...rules.review_lines import ReviewLine, review_lines
from ...store.versions import VersionEvent
from ...workspace.workspace import Workspace

_MOST_COMMITS = 20
_MOST_FILES = 500


def after_commit(workspace: Workspace, conversation: str, started: float) -> str:
    """Return the open steps of the conversation's note, once for each command that has committed work."""
    record, head = conversation_of(workspace, conversation), workspace.git.head
    if not (workspace.config.ask_after_commit and record.path and head) or head == record.asked_about:
        return ""
    note, commits = workspace.load(record.path), _made_since(workspace, started)
    if not commits or note.is_done or note.is_autosave:
        return ""
    remember(workspace, conversation, asked_about=head)
    paths = [path for commit in commits for path in commit.paths[:_MOST_FILES]]
    work = [path for path in paths if is_about_work(workspace, path, note.path)]
    if (paths and not work) or _has_updated(workspace, note, commits, work):
        return ""
    steps = _open_steps(workspace, note, work)
    return offer_after_commit(note, steps) if steps else ""


def _made_since(workspace: Workspace, started: float) -> list[Commit]:
    """Return the commits that the command made. It may have failed, or have committed in another repository."""
    history = workspace.history
    times = {each: history.exact_time(each.id, each.committed) for each in history.latest(_MOST_COMMITS, started)}
    return [each for each, time in times.items() if time >= started or time == each.committed]


def _has_updated(workspace: Workspace, note: Checkpoint, commits: list[Commit], work: list[str]) -> bool:
    """Whether the commits changed the note along with the work.

    `git add -A` also takes along a note that was written, or settled for the commit before, ahead of that work.
    """
    changes = {status for commit in commits if (status := commit.status_of(note.path))}
    written = modified(workspace.root, note.path)
    edited = [time for path in work if (time := modified(workspace.root, path))]
    if not changes or written > max(edited, default=written):
        return bool(changes)
    last = next((each for each in reversed(workspace.store.log.read().versions) if each.path == note.path), None)
    return changes != {"A"} and not (last and last.event is VersionEvent.SETTLE and last.written == written)


def _open_steps(workspace: Workspace, note: Checkpoint, work: list[str]) -> list[ReviewLine]:
    """Return the open steps: the next action, then those that cite a committed file, then the others."""
    first = {item.span for item in note.first_step}
    citing = [each.span.start for each in note.references if any(f"/{path}".endswith(f"/{each.path}") for path in work)]
    lines = review_lines(check_text(workspace, note))
    steps = [each for each in lines if each.line.kind is LineKind.STEP and each.needs_review]
    return sorted(steps, key=lambda each: (each.span not in first, not any(map(each.span.covers, citing))))
