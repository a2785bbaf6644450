"""Deciding what an event calls for. The later stages of a hook only carry that out."""

import os
from typing import NamedTuple

from ...conversations.users_words import holds_briefing
from ...hosts.base import BRIEFED_VARIABLE, EventKind
from ...hosts.our_calls import OurCall
from .events import HookEvent

CONTEXT_THRESHOLDS = (85, 70)

_OF_MAIN_AGENT = (
    EventKind.START,
    EventKind.PROMPT,
    EventKind.REPLY,
    EventKind.COMPACT,
    EventKind.COMPACTED,
    EventKind.END,
)
"""A subagent's events of these kinds say nothing about its conversation."""


class Work(NamedTuple):
    """What a hook has to do. With every field empty, it has nothing to do."""

    needs_store: bool = False
    """Whether there may be something to record, or to look up about the conversation."""
    at_risk: str = ""
    """What is about to run, if that may discard work and so calls for a snapshot."""

    # Each of the rest needs a workspace.
    trigger: str = ""
    briefing: bool = False
    compaction: bool = False
    end: bool = False
    reminder: int = 0
    """The threshold that the context has passed."""
    our_call: OurCall | None = None
    """A save or restore that has just run."""
    threatened: tuple[str, ...] = ()
    """Possible notes whose text is to be kept."""
    written: tuple[str, ...] = ()
    """Possible notes that the tool writes."""
    touched: tuple[str, ...] = ()
    """Possible notes that changed while a shell command ran."""
    settles_failure: bool = False
    committed_since: float = 0
    """When a command started that may have made a commit."""
    first_delegation: bool = False

    @property
    def needs_workspace(self) -> bool:
        return any(self._replace(needs_store=False, at_risk=""))


def work_for(event: HookEvent) -> Work:
    """Return the work that the payload alone shows. `observe` adds what only a workspace's store can tell."""
    if event.kind is None or (event.is_subagents and event.kind in _OF_MAIN_AGENT):
        return Work()
    if event.kind is EventKind.SUBAGENT_START:
        return Work(needs_store=True)
    reminder = next((threshold for threshold in CONTEXT_THRESHOLDS if event.context_percent >= threshold), 0)
    if event.is_after_tool:
        return _after_tool(event)._replace(reminder=reminder)
    from ...conversations.risky_commands import risky_program
    from ...conversations.triggers import FILES_IN_A_REFACTOR, LONG_SECONDS, Trigger, is_closing, trigger_before

    if event.kind is not EventKind.BEFORE_TOOL:
        triggers = {
            Trigger.CLOSING_PHRASE: event.kind is EventKind.PROMPT and is_closing(event.prompt),
            Trigger.BEFORE_COMPACTION: event.kind is EventKind.COMPACT,
            Trigger.SESSION_END: event.kind is EventKind.END
            or (event.kind is EventKind.REPLY and event.host.ends_with_reply),
        }
        return Work(
            needs_store=True,
            trigger=next((trigger for trigger, is_pulled in triggers.items() if is_pulled), ""),
            briefing=event.kind is EventKind.START and not is_briefed(event),
            compaction=event.kind is EventKind.COMPACT,
            end=event.kind is EventKind.END,
            reminder=reminder,
        )
    work = Work(
        needs_store=bool(event.edited_paths or event.our_calls or event.is_timed or event.starts_subagent),
        at_risk="a deletion" if event.deleted_paths else risky_program(event.command) or "",
        trigger=trigger_before(event.command) or "",
        threatened=event.threatened_paths,
        written=event.written_paths,
    )
    if event.deleted_paths:
        return work._replace(trigger=Trigger.BEFORE_RISKY_CHANGE)
    if len(set(event.edited_paths)) >= FILES_IN_A_REFACTOR:
        return work._replace(trigger=Trigger.BEFORE_REFACTOR)
    is_given_long = bool(event.command) and any(work) and event.seconds_allowed > LONG_SECONDS
    return work._replace(trigger=work.trigger or Trigger.LONG_COMMAND) if is_given_long else work


def is_briefed(event: HookEvent) -> bool:
    """Whether the first prompt is a briefing already, as after `continue`.

    An event that has the prompt goes by that. OpenCode 2's server outlives `continue`, so its variables say nothing.
    """
    if isinstance(prompt := event.payload.get("prompt"), str):
        return holds_briefing(prompt)
    is_first = event.payload.get("source") in (None, "startup", "new")
    return is_first and os.environ.get(BRIEFED_VARIABLE) == event.host.name


def _after_tool(event: HookEvent) -> Work:
    """Any tool but a shell command that only reads may leave an entry. Some hosts brief after a tool, too."""
    needs_store = not event.command or event.is_timed or not event.host.starts_after_compaction
    if event.kind is EventKind.TOOL_FAILED:
        return Work(needs_store)
    our_call = next((call for call in event.our_calls if call.action in ("save", "restore")), None)
    return Work(needs_store, our_call=our_call, written=event.written_paths)
