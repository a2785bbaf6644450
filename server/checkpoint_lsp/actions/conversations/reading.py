"""Reading one conversation from its transcript and its journals."""

import os
from contextlib import suppress

from ...conversations.append import EDITOR
from ...conversations.entries import Entry, EntryKind, EntryState, of_kind
from ...conversations.model import Conversation, is_plain_id
from ...errors import Unreadable
from ...hosts import HOSTS
from ...hosts.reading.recorder import Recorder
from .sources import ConversationSource, HostTranscript, Sources

_SHOWS_A_CONVERSATION = (EntryKind.REQUEST, EntryKind.EDIT, EntryKind.SHELL, EntryKind.TODO)
"""A journal without these has only the runs of a terminal, or of a conversation whose words were dropped."""
_FROM_JOURNAL_TOO = (EntryKind.SAVED, EntryKind.BRIEFED)
_NOT_WRITTEN_YET = (EntryKind.REPLY, EntryKind.RESTORING)
"""What a hook may know of before the transcript shows it, if that ever does."""
_HOOK_SECONDS = 3
"""How long after a record of the transcript a hook may report the same thing."""


def read_conversation(sources: Sources, source: ConversationSource, deadline: float) -> Conversation | None:
    """Return the conversation, or None if nothing happened in it. What cannot be read is reported to `sources`."""
    journal = _from_journals(source)
    for at, each in enumerate(source.transcripts, 1):
        try:
            if conversation := _from_transcript(sources, source.key, each, deadline):
                return _with_journal(conversation, journal.entries) if journal else conversation
        except Exception as error:  # a record that nobody foresaw must not cost the briefing
            if at == len(source.transcripts):
                sources.report(f"A transcript of {each.reader.title}, {each.transcript.file},", error)
    return journal if journal and of_kind(journal.entries, *_SHOWS_A_CONVERSATION) else None


def _from_transcript(sources: Sources, key: str, found: HostTranscript, deadline: float) -> Conversation | None:
    reader, transcript = found
    recorder = Recorder(reader.host, transcript.folder, deadline)
    transcript.read(recorder)
    entries = [each if each.time else each._replace(time=transcript.modified) for each in recorder.entries()]
    entries = [each for each in entries if each.time > sources.forgotten]
    if not of_kind(entries, *_SHOWS_A_CONVERSATION, EntryKind.MESSAGE) or entries[-1].time < sources.not_before:
        return None
    is_running = False
    with suppress(Unreadable, OSError):
        is_running = reader.is_running(transcript)
    flags = reader.launcher.resume if reader.launcher and is_plain_id(transcript.id) else ()
    reads = (each._replace(time=each.time or transcript.modified) for each in recorder.reads.by_path.values())
    return Conversation(
        reader.host.name, reader.title, transcript.id, key, entries, recorder.first_folder, recorder.folder,
        recorder.branch, is_running, tuple(flag.format(transcript.id) for flag in flags),
        tuple(each for each in reads if each.time > sources.forgotten), reader.tells_if_running and not is_running,
    )  # fmt: skip


def _from_journals(source: ConversationSource) -> Conversation | None:
    """Join what the hooks recorded in each workspace. A host that names no conversation is not followed across them."""
    placed = []
    for root, journals in source.journals[: 1 if source.key in HOSTS else None]:
        for each in journals.read(source.key):
            path = os.path.normpath(root / each.text) if each.kind is EntryKind.EDIT else each.text
            placed.append((each._replace(text=path), str(root)))
    placed.sort(key=lambda each: each[0].time)
    entries = [entry for entry, _ in placed]
    if not entries or entries[-1].host == EDITOR:
        return None
    host = entries[-1].host
    name = next((each.id for each in entries if each.kind is EntryKind.REQUEST and each.id), source.key)
    title = HOSTS[host].title if host in HOSTS else "an agent"
    return Conversation(host, title, name, source.key, entries, placed[0][1], placed[-1][1])


def _with_journal(conversation: Conversation, journal: list[Entry]) -> Conversation:
    """Add what only hooks saw: saves, briefings, the results that the transcript lacks, and all after its end."""
    entries, last = conversation.entries, conversation.time
    has_results = any(each.state in (EntryState.PASSED, EntryState.FAILED) for each in entries)
    kinds = _FROM_JOURNAL_TOO if has_results else (*_FROM_JOURNAL_TOO, EntryKind.RUN)
    added = [each for each in journal if each.kind in kinds or each.time > last + _HOOK_SECONDS]
    is_newest = journal[-1].kind in _NOT_WRITTEN_YET and last <= journal[-1].time <= last + _HOOK_SECONDS
    if is_newest and conversation.last_step.kind is not EntryKind.LIMIT:
        added.append(journal[-1]._replace(text=""))
    runs = [each for each in added if each.kind is EntryKind.RUN]
    ran = {each.text for each in runs}
    kept = [each for each in entries if has_results or each.kind is not EntryKind.RUN or each.text not in ran]
    others = [each for each in added if each.kind is not EntryKind.RUN]
    return conversation._replace(entries=sorted([*runs, *kept, *others], key=lambda each: each.time))
