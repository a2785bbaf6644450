"""What a conversation leaves to do, and whether it is unfinished."""

import re
from functools import cached_property

from ...briefing.conversation_model import UNSAVED, ConversationWork, EditedFile, EditState, OpenFailure
from ...clock import now
from ...conversations.digest import Digest, digest
from ...conversations.entries import Entry, EntryKind, EntryState, of_kind, without_words
from ...conversations.journal import KEPT_SECONDS
from ...conversations.model import Conversation
from ...conversations.test_runs import is_test, still_failing
from ...note.commit import Commit
from ...note.endings import is_markdown_file
from ...note.model import Checkpoint
from ...store.records import ConversationRecord
from ...store.versions import VersionEvent
from ...text.display import well_formed
from ..select.catalog import Catalog
from ..select.conversations import journals_of
from .edits import EditStates
from .other_branch import other_branch
from .places import Placed

_MOST_FAILURES = 5
_SAVES = (VersionEvent.SAVE, VersionEvent.UPDATE)
_NO_SAVES = (VersionEvent.NOTE, VersionEvent.REFRESH, VersionEvent.SETTLE, VersionEvent.FIX)
_COMMIT_SECONDS = 120
"""How long a commit may take that its conversation never saw the end of."""


class WorkInTree:
    """The work of some conversations, compared with one work tree. `note` is the one that a briefing is about."""

    def __init__(self, catalog: Catalog, conversations: list[Placed], note: Checkpoint | None) -> None:
        self._catalog, self._workspace, self._note = catalog, catalog.workspace, note
        self._conversations, self._edits = conversations, EditStates(catalog.workspace, conversations)

    def of(self, placed: Placed, record: ConversationRecord, *, with_words: bool) -> ConversationWork:
        """Return a conversation's work. Whether it is unfinished does not depend on `with_words`."""
        conversation, entries = placed.conversation, placed.conversation.entries
        saves = [*of_kind(entries, EntryKind.SAVED), *placed.edits.get(self._workspace.root, ())]
        notes = {each.text for each in of_kind(entries, EntryKind.SAVED)} | {self._note.path if self._note else ""}
        edits, whole = self._edits.of(placed, notes), digest(entries, is_mid_turn=conversation.is_mid_turn)
        saved = max([0, *(each.time for each in saves if self._is_save(each, conversation))])
        cited = self._cited_at(edits)
        covered = max(record.closed or 0, saved, cited if cited > (record.left_out or 0) else 0)
        commits = self._commits_of(conversation)
        failures = self._failures(entries, edits)
        runs = [each for each in of_kind(entries, EntryKind.RUN)[-20:] if is_test(each.text)]
        return ConversationWork(
            conversation=conversation,
            digest=whole if with_words else digest(without_words(entries), is_mid_turn=conversation.is_mid_turn),
            has_words=with_words,
            is_unfinished=_is_unfinished(conversation, whole, edits, failures, covered),
            is_closed=(record.closed or 0) >= conversation.time,
            files=tuple(each._replace(path=well_formed(each.path)) for each in edits),
            failures=tuple(failures),
            last_test=runs[-1] if runs else None,
            commits=tuple(commits),
            later_commits=tuple(
                each
                for each in self._edits.commits
                if self._edits.exact_time(each) > conversation.time and each not in commits
            ),
            other_branch=other_branch(self._workspace, conversation.branch, entries[0].time, conversation.time),
            work_tree=str(placed.last_root),
        )

    def _is_save(self, entry: Entry, conversation: Conversation) -> bool:
        """Whether it wrote a checkpoint. A plan or a status file that it updated in mid-turn is no handover."""
        is_current_note = self._note is not None and entry.text == self._note.path and not conversation.is_mid_turn
        is_note_file = entry.kind is EntryKind.SAVED or is_markdown_file(entry.text)
        return is_current_note or (is_note_file and self._workspace.is_checkpoint(entry.text))

    def _cited_at(self, edits: list[EditedFile]) -> float:
        """Return when a note was last saved that names every file which the conversation left uncommitted, or 0."""
        pending = [each for each in edits if each.state in UNSAVED]
        paths = [each.path for each in pending if each.is_sure] or [each.path for each in pending]
        for note in reversed(self._notes) if paths else ():
            is_newer = self._catalog.saved_at(note) >= pending[0].time
            if (
                is_newer
                and all(_names(note, path) for path in paths)
                and (saved := self._saved_at(note)) >= pending[0].time
            ):
                return saved
        return 0

    def _saved_at(self, note: Checkpoint) -> float:
        """Return when a note was last saved. A line that `note` added, a refresh and a fix are no saves."""
        versions = [each for each in self._workspace.store.log.read().versions if each.path == note.path]
        saved = self._catalog.saved_at(note)
        if not versions or versions[-1].event not in _NO_SAVES or saved > versions[-1].time + 1:
            return saved
        return max((each.time for each in versions if each.event in _SAVES), default=0)

    @cached_property
    def _notes(self) -> list[Checkpoint]:
        return [*self._catalog.archived, *self._catalog.notes]

    def _commits_of(self, conversation: Conversation) -> list[Commit]:
        """Return the commits that were made while one of its commands for that ran, newest first."""
        entries = conversation.entries
        periods = [(each.time - each.seconds, each.time) for each in of_kind(entries, EntryKind.COMMIT)]
        if _own_until(conversation) > conversation.time:
            periods.append((conversation.time, _own_until(conversation)))
        commits = self._edits.commits if periods else []
        return [each for each in commits if any(int(start) <= each.committed <= end for start, end in periods)]

    def _failures(self, entries: list[Entry], edits: list[EditedFile]) -> list[OpenFailure]:
        """Return the runs that still fail, newest first. A pass in any conversation, or in the editor, counts.

        One from before the conversation's last commit is over, unless no other run has followed it.
        """
        runs = of_kind(entries, EntryKind.RUN)
        commits = of_kind(entries, EntryKind.COMMIT)
        start = min(commits[-1].time - commits[-1].seconds, runs[-1].time) if commits and runs else 0
        failed = [each for each in runs if each.state is EntryState.FAILED and each.time >= start]
        passes = [each for each in self._passes if each.time >= failed[0].time] if failed else []
        failing = still_failing(sorted(failed + passes, key=lambda each: each.time), root=str(self._workspace.root))
        return [
            OpenFailure(
                run,
                reverted=tuple(each.path for each in edits if each.state is EditState.GONE and each.time <= run.time),
                is_edited_since=any(each.is_sure and each.time > run.time for each in edits),
            )
            for run in reversed(failing[-_MOST_FAILURES:])
        ]

    @cached_property
    def _passes(self) -> list[Entry]:
        """The runs that passed here. A hook's record of one may be later than the transcript's of the next failure."""
        read = {each.conversation.key: each.conversation.entries for each in self._conversations}
        every = [*read.values(), *(each for key, each in journals_of(self._workspace).items() if key not in read)]
        return [run for entries in every for run in of_kind(entries, EntryKind.RUN) if run.state is EntryState.PASSED]


def _is_unfinished(
    conversation: Conversation, said: Digest, edits: list[EditedFile], failures: list[OpenFailure], covered: float
) -> bool:
    """Whether it did not end, or left uncommitted edits, open steps or a failing test, since a save last covered it."""
    if conversation.time < now().timestamp() - KEPT_SECONDS:
        return False
    if any(each.state in UNSAVED and each.time > covered for each in edits):
        return True
    if max((each.committed for each in edits), default=0) > _own_until(conversation):
        return False
    since = [each for each in conversation.entries if each.time > covered]
    if conversation.is_mid_turn and (not covered or of_kind(since, EntryKind.REQUEST, EntryKind.EDIT)):
        return True
    if edits and all(each.state is EditState.GONE for each in edits):
        return False
    has_todos = bool(said.todos and said.are_todos_current and of_kind(since, EntryKind.TODO))
    plan = said.plan
    has_plan = bool(plan and plan.is_approved and plan.is_current and not plan.is_begun and plan.time > covered)
    return has_todos or has_plan or any(each.run.time > covered for each in failures)


def _own_until(conversation: Conversation) -> float:
    """Return the time after which no commit is its own. It may have been cut off while a command was committing."""
    is_committing = any(each.time == conversation.time for each in of_kind(conversation.entries, EntryKind.COMMIT))
    is_cut_off = conversation.last_step.state is EntryState.STARTED
    return conversation.time + (_COMMIT_SECONDS if is_committing and is_cut_off else 0)


def _names(note: Checkpoint, path: str) -> bool:
    text = note.source.text
    return path in text and re.search(rf"(?<![\w-])(?<![\w-]/){re.escape(path)}(?![\w/-]|\.\w)", text) is not None
