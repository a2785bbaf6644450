"""What Cursor's messages and calls mean, in either of its stores."""

import os
import re
from collections.abc import Iterable

from ...conversations.entries import Entry, EntryKind, EntryState
from ..base import Todos
from ..payload import as_object, as_objects, first_text, texts_at
from ..reading.recorder import Recorder
from ..tool_call import ToolCall

_PLACE_KEYS = ("working_directory", "cwd", "target_directory", "targetFile", "target_file", "target_notebook")
_BUILD = "Implement the plan as specified"
BUILD_BUTTON = f"{_BUILD}, it is attached for your reference."
"""What the button that approves a plan sends, after the plan's title."""
_LIMITS = r"(?i)\b429\b|(?:usage|rate|spend(?:ing)?)[ _]limit|hit your .{0,30}limit|out of usage|resource_exhausted"
_OPENING = 200
"""The characters by which a hook's message is recognised when it comes again."""


class Steps:
    """Gives messages and calls to a recorder."""

    def __init__(self, recorder: Recorder, recurring: set[str]) -> None:
        self._recorder, self._recurring = recorder, recurring
        self._unanswered = ""
        """The user's last message, until its turn ends. Cursor writes it again when it sends it again."""
        self._is_first = True
        self._plan: ToolCall | None = None
        self._plan_file = ""

    def user(self, words: str) -> None:
        title, pressed, _ = words.partition(BUILD_BUTTON)
        if pressed and "\n" not in title.strip():
            self._approve_plan(title.strip())
        elif words and words != self._unanswered:
            self._recorder.user(words, is_unsure=words[:_OPENING] in self._recurring and not self._is_first)
            self._unanswered, self._is_first = words, False

    def call(self, name: object, tool: str, arguments: object) -> ToolCall:
        if tool == "CallMcpTool":
            given = as_object(arguments)
            tool, arguments = "_".join(["mcp", *texts_at(given, ("server", "toolName"))]), given.get("arguments")
        call = self._recorder.call(name, tool, arguments)
        if tool in ("CreatePlan", "create_plan") and (plan := first_text(call.input, ("plan",))):
            self._plan, self._plan_file = call, ""
            self._recorder.add(Entry(EntryKind.PLAN, plan, EntryState.OPEN))
        elif self._plan and (path := first_text(call.input, call.host.path_keys)).endswith(".plan.md"):
            self._plan_file = path
        return call

    def turn_ended(self) -> None:
        self._unanswered = ""
        self._recorder.turn_ended()

    def failed(self, error: str) -> None:
        """Record the error that stopped a turn, if it is a usage limit. Any other leaves the turn cut off."""
        if re.search(_LIMITS, error[:1000]):
            self._recorder.limit(error)

    def _approve_plan(self, title: str) -> None:
        """Record the user's choice without Cursor's instructions. The plan's to-dos then become the list."""
        if self._plan or title or self._is_first:
            self._recorder.user(f"{_BUILD}: {title}" if title else _BUILD)
        if self._plan:
            plan = first_text(self._plan.input, ("plan",))
            self._recorder.add(Entry(EntryKind.PLAN, plan, EntryState.STARTED, detail=self._plan_file))
            self._recorder.todos(listed_todos(self._plan.input.get("todos")))
        self._plan, self._is_first = None, False


def listed_todos(listed: object) -> Todos | None:
    items = [
        (str(each.get("id", number)), first_text(each, ("content",)), first_text(each, ("status",)) or "pending")
        for number, each in enumerate(as_objects(listed))
    ]
    return Todos(items) if items else None


def recurring_openings(messages: Iterable[str | None]) -> set[str]:
    """Return how the long messages start that come again after more work, which is given as None.

    A stop hook's message is stored just as a person's is, and only this tells them apart.
    """
    first_seen: dict[str, int] = {}
    recurring, work = set(), 0
    for message in messages:
        if message is None:
            work += 1
        elif len(message) >= _OPENING and first_seen.setdefault(message[:_OPENING], work) != work:
            recurring.add(message[:_OPENING])
    return recurring


def absolute_paths(call: ToolCall) -> list[str]:
    """Return the absolute paths among a call's arguments."""
    paths = [*texts_at(call.input, (*call.host.path_keys, *_PLACE_KEYS)), *call.edited_paths, *call.deleted_paths]
    return [os.path.normpath(path) for path in dict.fromkeys(paths) if os.path.isabs(path) and "\0" not in path]
