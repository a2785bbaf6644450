"""Reading a work tree's recent conversations, or the one with a given id."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from ...conversations.entries import EntryKind, EntryState, of_kind
from ...conversations.model import Conversation
from ...errors import CheckpointError, UsageError
from ...store.store import key_of
from ...text.display import join_first
from ...text.redaction import truncate
from ...workspace.workspace import Workspace, memoized
from .places import Placed, Places
from .reading import read_conversation
from .sources import ConversationSource, Sources

_ALWAYS_READ, _MOST_READ = 3, 50
_BYTES_READ, _ENTRIES_READ = 12 * 1024**2, 8000
"""After the first few conversations, no more are read once either of these is passed."""
_MOST_SEARCHED, _BYTES_SEARCHED = 40, 64 * 1024**2
"""The same, for those that started elsewhere."""
_BYTES_FOR_EACH = 3 * 1024**2
_LONGEST_CHAIN = 5
_SECONDS_FOR_THE_REST = 0.4
_SECONDS_FOR_OLDER = 1
"""A hook keeps the first of these for git and the note, and begins no older conversation with less than the second."""


@memoized
def conversations_of(workspace: Workspace) -> "RecentConversations":
    """Return the reader that everything in one snapshot shares."""
    return RecentConversations(workspace)


class RecentConversations:
    """Reads the conversations of one snapshot of a work tree, each once."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self.sources = workspace, Sources(workspace)
        self._places = Places(self.sources.roots)
        self._read: dict[str, Conversation | None] = {}
        self._continued: dict[str, float] = {}
        """When another conversation took over from each of these."""

    def newest_first(self, own: str | None = None, since: float = 0) -> list[Placed]:
        """Return those that worked here. One that a later one has carried on is a part of that.

        `own` is the key of one that is read however old it is. Others are read if they were active `since` then.
        """
        found = {own: placed} if own and (placed := self.of_key(own)) else {}
        size = 0
        for count, source in enumerate(self._candidates(since)):
            entries = sum(len(each.conversation.entries) for each in found.values())
            is_enough = (
                size > _BYTES_READ or entries > _ENTRIES_READ or self._workspace.seconds_left < _SECONDS_FOR_OLDER
            )
            if count >= _MOST_READ or (len(found) >= _ALWAYS_READ and is_enough):
                break
            size += source.size
            if source.key not in found and (placed := self._placed(source)) and self._workspace.root in placed.roots:
                found[source.key] = placed
        return self._not_carried_on(found.values(), own)

    def in_every_work_tree(self, most: int) -> tuple[list[Placed], Counter[Path]]:
        """Return the newest conversations of each work tree, and how many more each has that were not read.

        At most `most` are read for each, and only the first once much has been read.
        """
        found, size, read, unread = list[Placed](), 0, Counter[Path | None](), Counter[Path]()
        for source in self.sources.newest_first():
            root = next(iter(self.sources.stored_roots(source)), None)
            if read[root] >= most or (read[root] and size > most * _BYTES_FOR_EACH):
                unread.update([root] if root else [])
                continue
            size, placed = size + source.size, self._placed(source)
            found += [placed] if placed else []
            read.update([root if placed is None or root is None else placed.last_root])
        return self._not_carried_on(found), unread

    def of_key(self, key: str) -> Placed | None:
        source = self.sources.of_key(key)
        return self._placed(source) if source else None

    def named(self, prefix: str) -> Placed:
        """Return the conversation whose id starts so, in any of the repository's work trees. Raises CheckpointError."""
        if not prefix.strip():
            raise UsageError("The conversation's id is empty.", "`checkpoint restore` names the latest.")
        found = list(filter(None, map(self._placed, self._starting_with(prefix.strip())[:_MOST_READ])))
        if len(found) > 1:
            names = join_first([f"{each.conversation.shown_id} ({each.conversation.title})" for each in found])
            raise CheckpointError(f"Several conversations start with {truncate(prefix, 60)}: {names}.")
        if not found:
            missing = f"This repository has no conversation whose id starts with {truncate(prefix, 60)}."
            raise CheckpointError(" ".join([missing, *self.sources.problems]))
        return found[0]

    def _not_carried_on(self, found: Iterable[Placed], own: str | None = None) -> list[Placed]:
        """Return those that no later conversation has taken over from, newest first."""
        by_key = {each.conversation.key: each for each in found}
        last = [
            each for key, each in by_key.items() if key == own or each.conversation.time > self._continued.get(key, 0)
        ]
        return sorted(last, key=lambda each: -each.conversation.time)

    def _candidates(self, since: float) -> Iterator[ConversationSource]:
        searched = size = 0
        for source in takewhile(lambda each: each.modified >= since, self.sources.newest_first()):
            if self.sources.started_here(source):
                yield source
            elif searched < _MOST_SEARCHED and size < _BYTES_SEARCHED:
                searched, size = searched + 1, size + source.size
                yield from [source] if self.sources.may_have_come_here(source) else []

    def _starting_with(self, prefix: str) -> list[ConversationSource]:
        if whole := self.sources.of_key(key_of(prefix) or ""):
            return [whole]
        return [
            each for each in self.sources.newest_first() if self._id_of(each).startswith(prefix) or each.key == prefix
        ]

    def _id_of(self, source: ConversationSource) -> str:
        """Return a conversation's id. Without a transcript, only its journal's entries have it."""
        conversation = None if source.transcripts else self._conversation(source)
        return conversation.id if conversation else source.id

    def _placed(self, source: ConversationSource) -> Placed | None:
        conversation = self._conversation(source)
        return self._places.place(self._with_earlier(conversation, _LONGEST_CHAIN)) if conversation else None

    def _conversation(self, source: ConversationSource) -> Conversation | None:
        if source.key not in self._read:
            deadline = self._workspace.deadline - _SECONDS_FOR_THE_REST
            self._read[source.key] = read_conversation(self.sources, source, deadline)
        return self._read[source.key]

    def _with_earlier(self, later: Conversation, depth: int) -> Conversation:
        """Put before a conversation the one that it carries on.

        That is one whose briefing was its prompt, or whose briefing it got before it edited one of the same files.
        """
        for briefed in of_kind(later.entries, EntryKind.BRIEFED) if depth else ():
            sources = [each for each in self._starting_with(briefed.id) if each.key != later.key] if briefed.id else []
            earlier = self._conversation(sources[0]) if len(sources) == 1 else None
            if earlier is None or not self._places.place(earlier):
                continue
            before = [each for each in self._with_earlier(earlier, depth - 1).entries if each.time <= briefed.time]
            edited = {each.text for each in of_kind(later.entries, EntryKind.EDIT) if each.time > briefed.time}
            if briefed.state is EntryState.STARTED or any(
                each.text in edited for each in of_kind(before, EntryKind.EDIT)
            ):
                self._continued[earlier.key] = briefed.time
                return later._replace(entries=sorted([*before, *later.entries], key=lambda each: each.time))
        return later
