"""A record for each command's arguments. `make docs` generates this from schemas/command.schema.json."""

from collections.abc import Sequence
from typing import NamedTuple

from ...output import Json


class SaveArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None
    editors: Sequence[Json] | None = None
    layout: Json | None = None
    unsaved: Sequence[str] | None = None
    force: bool = False
    update: bool = False
    dialect: str | None = None
    task: str | None = None
    next_action: str | Sequence[str] | None = None
    now: str | None = None
    constraints: Sequence[str] | None = None
    questions: Sequence[str] | None = None
    progress: Sequence[str] | None = None
    blockers: Sequence[str] | None = None
    decisions: Sequence[str] | None = None
    tried: Sequence[str] | None = None
    files: Sequence[str] | None = None
    parent: str | None = None


class NoteArguments(NamedTuple):
    text: str
    uri: str | None = None
    name: str | None = None
    unsaved: Sequence[str] | None = None


class TargetsArguments(NamedTuple):
    uri: str | None = None
    resumed: str | None = None


class AutosaveArguments(NamedTuple):
    uri: str | None = None
    reason: str | None = None


class ActivityArguments(NamedTuple):
    uri: str | None = None
    editors: Sequence[Json] | None = None
    layout: Json | None = None
    command: str | None = None
    exit_code: int | None = None


class OpenDraftArguments(NamedTuple):
    uri: str | None = None
    conversation: str | None = None
    resumed: str | None = None
    force: bool = False
    fresh: bool = False
    undo: bool = False
    failed_command: str | None = None
    problems: Sequence[Json] | None = None


class SaveDraftArguments(NamedTuple):
    uri: str | None = None
    editors: Sequence[Json] | None = None
    layout: Json | None = None
    unsaved: Sequence[str] | None = None
    force: bool = False


class DiscardDraftArguments(NamedTuple):
    uri: str | None = None


class RestoreArguments(NamedTuple):
    uri: str | None = None
    conversation: str | None = None
    name: str | None = None
    from_: str | None = None


class PageArguments(NamedTuple):
    uri: str | None = None
    conversation: str | None = None
    name: str | None = None
    from_: str | None = None


class ListArguments(NamedTuple):
    uri: str | None = None


class OverviewArguments(NamedTuple):
    uri: str | None = None
    fresh: bool = False


class StatusArguments(NamedTuple):
    uri: str | None = None
    all: bool = False


class ReplayArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None


class AgentsArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None
    conversation: str | None = None


class DiffArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None


class ReviewArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None
    ask: bool = False
    unsaved: Sequence[str] | None = None


class SettleArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None
    unsaved: Sequence[str] | None = None
    done: Sequence[str] | None = None
    open: Sequence[str] | None = None
    drop: Sequence[str] | None = None
    replace: Sequence[Json] | None = None


class RefreshArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None
    ask: bool = False
    unsaved: Sequence[str] | None = None
    accept: Sequence[Json] | None = None


class ShowCommitArguments(NamedTuple):
    commit: str
    uri: str | None = None


class PlaceCursorArguments(NamedTuple):
    uri: str
    line: int
    character: int


class DoneArguments(NamedTuple):
    uri: str | None = None
    conversation: str | None = None
    name: str | None = None
    unsaved: Sequence[str] | None = None


class UnarchiveArguments(NamedTuple):
    uri: str | None = None
    conversation: str | None = None
    name: str | None = None
    unsaved: Sequence[str] | None = None


class DeleteArguments(NamedTuple):
    uri: str | None = None
    from_: str | None = None
    name: str | None = None
    unsaved: Sequence[str] | None = None


class PruneArguments(NamedTuple):
    uri: str | None = None
    keep: int | None = None


class AdoptArguments(NamedTuple):
    uri: str


class IgnoreArguments(NamedTuple):
    uri: str


class HistoryArguments(NamedTuple):
    uri: str | None = None
    turns: bool = False
    limit: int | None = None
    name: str | None = None
    undo: bool = False


class ShowVersionArguments(NamedTuple):
    from_: str
    uri: str | None = None


class UndoArguments(NamedTuple):
    uri: str | None = None
    from_: str | None = None
    unsaved: Sequence[str] | None = None
    force: bool = False


class UndeleteArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None
    from_: str | None = None
    unsaved: Sequence[str] | None = None


class BringBackArguments(NamedTuple):
    from_: str
    uri: str | None = None
    unsaved: Sequence[str] | None = None


class RestoreFilesArguments(NamedTuple):
    uri: str | None = None
    name: str | None = None
    from_: str | None = None
    unsaved: Sequence[str] | None = None
    yes: bool = False
    ask: bool = False
    undo: bool = False


class RewindArguments(NamedTuple):
    uri: str | None = None
    paths: Sequence[str] | None = None
    from_: str | None = None
    unsaved: Sequence[str] | None = None
    yes: bool = False
    ask: bool = False
