"""Where a conversation stopped, and what it left: commands, failures, edits, commits and to-dos."""

from collections.abc import Iterator
from datetime import datetime

from ..conversations.entries import EntryKind, EntryState
from ..conversations.model import State
from ..text.display import join_first, plural
from ..text.format_time import age
from ..text.redaction import redact_command
from ..text.shortening import ends_within
from .conversation_model import ConversationWork, EditState, OpenFailure
from .model import BriefingOptions, Conversations
from .parts import BriefingSection, CommitList, FileList, Group, Label, LongQuote, Part, QuotedTodo, Sentence, Share

_LONGEST_COMMAND = 200
_MAX_FILES = 10
_MAX_COMMITS = 5
_MAX_DONE = 5
_MAX_MESSAGES = 12
_TODOS_PER_RANK = 5
_STATES = {
    State.WORKING: "It is still running, so take care not to do the same work twice.",
    State.CUT_OFF: "Its turn was not seen to end: it was cut off, or is still at work.",
    State.RATE_LIMITED: "It stopped at a usage limit.",
    State.ENDED: "Its last turn ended.",
}


def about_conversation(work: ConversationWork, now: datetime) -> str:
    """Return the sentences that say which conversation it is, and how it stands."""
    conversation = work.conversation
    name = f"Conversation {conversation.short_id} of {conversation.title}, last active {age(work.time, now)}"
    is_cut_off = conversation.state is State.CUT_OFF and conversation.is_known_stopped
    return f"{name}. {'It was cut off in the middle of a turn.' if is_cut_off else _STATES[conversation.state]}"


def about_place(work: ConversationWork) -> list[str]:
    """Return a sentence each if its work is in another work tree, or was done on another branch."""
    tree = [f"Its last work is in the work tree {work.work_tree}."] if work.is_elsewhere else []
    came_along = "" if work.is_of_other_branch else " Its uncommitted edits came along."
    branch = f"It worked on the branch {work.other_branch}, which is not checked out.{came_along}"
    return [*tree, *([branch] if work.other_branch else [])]


def where_it_stopped(work: ConversationWork) -> Iterator[Part]:
    """Yield the usage limit's message, and the commands that gave no result or that failed last."""
    said = work.digest
    if said.limit and work.conversation.state is State.RATE_LIMITED:
        yield LongQuote("The host said", said.limit, [Share(3, 240)])
    for each in said.running:
        if each.kind is EntryKind.SUBAGENT:
            yield LongQuote("A subagent had not reported on", each.text or "its task", [Share(1, 200)])
        else:
            yield _command("This was started, and no result is recorded", each.text, 1)
    if failed := said.failed_command:
        yield _command("One of its last commands failed", failed.text, 0, failed.detail)


def failures(work: ConversationWork) -> Iterator[Part]:
    """Yield the failing runs with their tests and errors, or else how the last test run ended."""
    for number, failure in enumerate(work.failures):
        is_current = (
            failure.run == work.last_test or not work.digest.task or failure.run.time >= work.digest.task[0].time
        )
        rank = (0 if is_current else 4.5) + 2.5 * min(number, 2)
        yield _command(_failure_label(failure), failure.run.text, rank, failure.run.detail)
    last = work.last_test
    if last and last.state in (EntryState.PASSED, EntryState.UNKNOWN):
        outcome = "passed" if last.state is EntryState.PASSED else "had an unknown outcome"
        yield _command(f"Its last test run {outcome}", last.text, 3)


def edits(work: ConversationWork, options: BriefingOptions) -> Iterator[Part]:
    """Yield its files by what has become of them, and its commits."""
    most = None if options.full else _MAX_FILES
    stashes = join_first(list(dict.fromkeys(each.stash for each in work.files if each.stash)))
    gone = "are not on this branch" if work.other_branch else "were reverted, or are on another branch"
    for rank, label, paths in (
        (0, "It edited {}", work.paths(EditState.UNCOMMITTED, EditState.UNTOLD, sure=True)),
        (1, "While its commands ran, they or someone else changed {}", work.paths(EditState.UNCOMMITTED, sure=False)),
        (0, f"Its edits to {{}} are in the stash ({stashes})", work.paths(EditState.STASHED)),
        (3, f"Its edits to {{}} {gone}", work.paths(EditState.GONE)),
    ):
        if paths:
            title, tree = label.replace("{}", plural(len(paths), "file"), 1), work.work_tree * work.is_elsewhere
            yield Group(rank, [FileList(title, paths, most and (3 if rank > 1 else most), tree)])
    for label, commits in (("It committed", work.commits), ("Committed since it stopped", work.later_commits)):
        if commits:
            named = commits if options.full else commits[:_MAX_COMMITS]
            more = f" ({len(commits)} in all)" if len(named) < len(commits) else ""
            yield Group(3, [CommitList(label + more, named, named, total=int(len(commits) == 1))])


def todos(work: ConversationWork, *, has_first: bool) -> Iterator[Part]:
    """Yield the to-dos. With `has_first`, the first open one is left out if it is given as the next action."""
    said = work.digest
    is_given = has_first and said.are_todos_current
    label = (
        "Further open to-dos"
        if is_given
        else "Open to-dos"
        if said.are_todos_current
        else "Open to-dos from before the last request"
    )
    yield from _todos(1, label, [QuotedTodo(each.text, is_done=False) for each in said.todos[is_given:]])
    if said.todos:
        yield from _todos(
            5, "Finished to-dos", [QuotedTodo(each.text, is_done=True) for each in said.done[-_MAX_DONE:]]
        )


def other_work(conversations: Conversations, now: datetime, options: BriefingOptions) -> BriefingSection:
    """Build the section on the unfinished conversations that do not lead.

    Where room is short, each one's main facts go before any one's details.
    """
    parts, behind = list[Part](), 3 if conversations.leading else 0
    for number, work in enumerate(conversations.others):
        about = " ".join([about_conversation(work, now), *about_place(work)])
        if options.after_compaction and work.conversation.key != conversations.own:
            parts.append(Group(behind, [Sentence(f"{about} Its work is not this conversation's.")]))
            continue
        parts.append(Group(behind, [Sentence(about, "quiet")]))
        if not work.is_of_other_branch:
            details = [*where_it_stopped(work), *failures(work), *todos(work, has_first=False)]
            parts += (_later(each, behind + 0.1 * number) for each in [*_request(work), *edits(work, options)])
            parts += (_later(each, 2 * behind + 0.5 + 0.1 * number) for each in [*_other_words(work), *details])
    return BriefingSection("Other unfinished conversations" if behind else "Unsaved work", parts, lines_per_turn=8)


def _request(work: ConversationWork) -> list[Part]:
    return [LongQuote("The user asked", work.task, [Share(0, 320)])] if work.task else []


def _other_words(work: ConversationWork) -> Iterator[Part]:
    said = work.digest
    others = [each for each in said.messages if each not in said.task[:1] and not (each.is_unsure or each.is_short)]
    yield from (LongQuote("The user also said", each.text, [Share(1, 240)]) for each in others[-_MAX_MESSAGES:])
    yield from (LongQuote("The agent's last message", each.text, [Share(2, 400)]) for each in said.replies[:1])


def _later(part: Part, by: float) -> Part:
    if isinstance(part, LongQuote):
        return part._replace(shares=[Share(rank + by, size) for rank, size in part.shares])
    return part._replace(rank=part.rank + by) if isinstance(part, Group) else Group(by, [part])


def _command(label: str, command: str, rank: float, errors: str = "") -> LongQuote:
    """Return a command as a long quote, with the errors that it printed under it."""
    line = ends_within(" ".join(redact_command(command).split()), _LONGEST_COMMAND)
    shares = [Share(rank, _LONGEST_COMMAND + 600), Share(rank + 3, _LONGEST_COMMAND + 1100)]
    return LongQuote(label, f"{line}\n{errors}".strip(), shares, is_verbatim=True)


def _failure_label(failure: OpenFailure) -> str:
    if failure.reverted:
        return f"Failed, but may pass now, since its edits to {join_first(failure.reverted, 1)} were reverted"
    return f"Failed, and not seen to pass since{', though files were edited after it' * failure.is_edited_since}"


def _todos(rank: int, label: str, listed: list[QuotedTodo]) -> Iterator[Group]:
    """Yield the first to-do together with the label. Later ones get room later."""
    for number, todo in enumerate(listed):
        yield Group(rank + 1 + number // _TODOS_PER_RANK, [todo]) if number else Group(rank, [Label(label), todo])
