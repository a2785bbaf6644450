"""Filling a save's empty fields from a conversation. That holds the user's words, so an autosave must not."""

import math
import time
from dataclasses import replace

from ...briefing.conversation_model import ConversationWork, EditState, OpenFailure
from ...conversations.digest import Digest
from ...conversations.entries import EntryKind
from ...errors import CheckpointError
from ...note.parser.escape import code_span
from ...note.writer.render import Draft
from ...text.redaction import truncate
from ...text.shortening import redacted_ends
from ...workspace.workspace import Workspace, memoized
from ..conversations.overview import CALL_SECONDS, Overview, calling_conversation, named_work, recent_work
from ..select.catalog import Catalog
from .fields import MOST_ITEMS, failure_blocker

_LONGEST_FIELD = 300
_LONGEST_MESSAGE = 600
_MOST_LISTED = 5


def conversation_to_save(
    workspace: Workspace, draft: Draft, named: str | None, caller: str | None, *, for_agent: bool
) -> ConversationWork | None:
    """Return the conversation that a save is about. Raises CheckpointError if several could be meant.

    It is the named one, or the one that calls. Failing those, a save that lacks its task or its next action is about
    the only unfinished one, and a save that has both is about none.
    """
    catalog = Catalog(workspace, with_found=False)
    if named is not None:
        return named_work(catalog, named, for_agent=for_agent)
    if draft.task.strip() and draft.next_action.strip():
        return own_conversation(workspace, caller, for_agent=for_agent)
    overview, own = _overview_and_own(catalog, caller, 0, for_agent=for_agent)
    if own:
        return own
    candidates = unfinished_here(overview.unfinished)
    if len(candidates) > 1:
        lines = [
            f"  {each.conversation.short_id}  {truncate(each.task or ', '.join(each.unsaved_paths), 80)}"
            for each in candidates
        ]
        raise CheckpointError(
            "Several conversations are unfinished. Give the task and the next action, or choose one of them.",
            "\n".join(["Name it with `--conversation ID`:", *lines[:_MOST_LISTED]]),
        )
    return next(iter(candidates), None)


def own_conversation(workspace: Workspace, caller: str | None, *, for_agent: bool) -> ConversationWork | None:
    """Return the conversation that is saving, if one is."""
    since = time.time() - CALL_SECONDS[EntryKind.SAVING]
    return _overview_and_own(Catalog(workspace, with_found=False), caller, since, for_agent=for_agent)[1]


def _overview_and_own(
    catalog: Catalog, caller: str | None, since: float, *, for_agent: bool
) -> tuple[Overview, ConversationWork | None]:
    """Read the conversations since that time, or only the caller's, and find the one that is saving."""
    since = math.inf if caller else since
    overview = recent_work(catalog, for_agent=for_agent, own=caller, since=since)
    if not caller and (
        calling := calling_conversation(catalog.workspace, EntryKind.SAVING, for_agent=for_agent, since=since)
    ):
        caller = calling.key
    return overview, overview.of_key(caller)


def unfinished_here(works: list[ConversationWork]) -> list[ConversationWork]:
    """Return those whose work is in this work tree, on this branch."""
    return [work for work in works if not (work.is_elsewhere or work.is_of_other_branch)]


@memoized
def unfinished_work(workspace: Workspace) -> list[ConversationWork]:
    """Return the unfinished conversations of this work tree and branch that the user may see, newest first."""
    return unfinished_here(recent_work(Catalog(workspace, with_found=False), for_agent=False).unfinished)


def with_fields_of(workspace: Workspace, draft: Draft, work: ConversationWork) -> Draft:
    """Return the draft with its empty fields filled. With the task come the user's other messages, as decisions."""
    said = work.digest
    files = [path for path in work.paths(EditState.UNCOMMITTED) if (workspace.root / path).exists()]
    done = said.done[-MOST_ITEMS:] if said.are_todos_current else ()
    others = [each for each in said.messages if each not in said.task[:1] and not each.is_unsure]
    messages = [_message(each.question, each.text) for each in others if each.question or not each.is_short]
    return replace(
        draft if draft.next_action else draft.with_plan(_plan(said)),
        task=draft.task or truncate(work.task, _LONGEST_FIELD),
        progress=draft.progress or tuple(truncate(each.text, _LONGEST_FIELD) for each in done),
        blockers=draft.blockers or tuple(_blocker(each) for each in work.failures if not each.reverted),
        decisions=draft.decisions or (() if draft.task else tuple(messages[-MOST_ITEMS:])),
        files=draft.files or tuple(files[:MOST_ITEMS]),
    )


def _plan(said: Digest) -> list[str]:
    """Return the next step, and if that is a to-do, the other open ones after it."""
    first, todos = [said.next_step.text] if said.next_step else [], [each.text for each in said.todos]
    return list(map(_on_one_line, todos[:MOST_ITEMS] if first == todos[:1] else first))


def _on_one_line(text: str) -> str:
    return truncate(redacted_ends(text, _LONGEST_MESSAGE), _LONGEST_MESSAGE)


def _message(question: str, text: str) -> str:
    words = _on_one_line(text)
    return f'To "{truncate(question, 150)}" the user answered: {words}' if question else f"The user said: {words}"


def _blocker(failure: OpenFailure) -> str:
    errors = f", with {code_span(truncate(failure.run.detail, _LONGEST_FIELD))}" if failure.run.detail else ""
    return failure_blocker(failure.run.text) + errors
