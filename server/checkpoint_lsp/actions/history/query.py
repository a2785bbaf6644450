"""Reading the history: a checkpoint's versions, one version by its id, and the text that it holds."""

from contextlib import suppress

from ...conversations.entries import EntryKind
from ...conversations.journal import Journals
from ...errors import CheckpointError
from ...note.endings import without_markdown_ending
from ...note.names import name_of
from ...store.garbage import expiry_time
from ...store.user import Capture, capture
from ...store.versions import (
    BY_HOOKS,
    Version,
    VersionEvent,
    VersionHistory,
)
from ...text.redaction import truncate
from ...workspace.workspace import Workspace
from ..select.catalog import Catalog
from . import migration
from .turns import with_changes_so_far

_LONGEST_OPENING = 80


def read_history(workspace: Workspace) -> VersionHistory:
    """Read the versions, migrating an old store first. A caller that holds the lock uses `read_log`."""
    if migration.needs_migration(workspace.store):
        with workspace.store.lock():
            migration.migrate(workspace)
    return read_log(workspace)


def read_log(workspace: Workspace) -> VersionHistory:
    """Read the versions of this work tree, after those of the repository's work trees that are gone."""
    own, expired = workspace.store.log.read(), expiry_time()
    others: dict[str, Version] = {}
    for store, owner in workspace.store.orphans.items():
        if not 0 < owner.missed < expired:
            others |= {each.id: each._replace(work_tree=owner.root) for each in store.log.read().versions}
    ids = {version.id for version in own.versions} if others else set()
    inherited = sorted((each for each in others.values() if each.id not in ids), key=lambda each: each.kept_since)
    return own._replace(versions=inherited + own.versions)


def newest_first(workspace: Workspace, name: str | None) -> VersionHistory:
    """Return the versions of one checkpoint, which need not exist any more, or of all."""
    history = read_history(workspace)
    versions = versions_of(workspace, history, name) if name else history.versions
    if name and not versions and not history.has_later_format:
        from ..lines_of_work.by_name import find_here  # the judges, which the history otherwise does without

        find_here(Catalog(workspace), name)  # which refuses a name that nothing here has
    return history._replace(versions=sorted(versions, key=lambda version: version.time)[::-1])


def listed_versions(workspace: Workspace, name: str | None) -> VersionHistory:
    """Return the versions as `history` shows them."""
    history = newest_first(workspace, name)
    return history._replace(versions=with_turn_details(workspace, history.versions))


def with_turn_details(workspace: Workspace, versions: list[Version]) -> list[Version]:
    """Return the versions with each turn's request as its summary, and the running turn's changes so far."""
    turns = [each for each in versions if each.event is VersionEvent.TURN]
    if not turns:
        return versions
    requests = _requests(workspace, {each.conversation for each in turns})
    last = workspace.store.log.last_of(VersionEvent.TURN)

    def describe(turn: Version) -> Version:
        if last and turn.id == last.id and turn.changed is None and turn.snapshot:
            turn = with_changes_so_far(workspace, turn)
        return turn._replace(summary=truncate(requests.get((turn.conversation, turn.time), ""), _LONGEST_OPENING))

    return [describe(each) if each.event is VersionEvent.TURN else each for each in versions]


def _requests(workspace: Workspace, keys: set[str | None]) -> dict[tuple[str | None, float], str]:
    """Return the requests by conversation and time. They are only in the journals, so that they go when those do."""
    stores = (workspace.store, *workspace.store.orphans) if capture() is Capture.WORDS else ()
    journals = [
        (key, Journals(store).read(key)) for store in stores for key in Journals(store).last_written() if key in keys
    ]
    return {
        (key, each.time): each.text for key, entries in journals for each in entries if each.kind is EntryKind.REQUEST
    }


def versions_of(workspace: Workspace, history: VersionHistory, wanted: str) -> list[Version]:
    """Return the versions of a checkpoint that is given by path, by name, or by number from `list`."""
    for path in workspace.readings_of(wanted.replace("\\", "/")):
        if at_path := [version for version in history.versions if version.path == path]:
            return at_path
    name = without_markdown_ending(wanted)
    if name == VersionEvent.AUTOSAVE:
        return [each for each in history.versions if each.event is VersionEvent.AUTOSAVE or each.name == name]
    if called := [version for version in history.versions if version.name == name]:
        return called
    with suppress(CheckpointError):
        path = Catalog(workspace).find(wanted).path
        return [version for version in history.versions if version.path == path]
    folded = name.casefold()
    return [each for each in history.versions if folded in ((each.name or "").casefold(), name_of(each.path or ""))]


def version_of(
    workspace: Workspace, wanted: str, name: str | None = None, history: VersionHistory | None = None
) -> Version:
    """Return the version with that id. With a name, it must be one of that checkpoint's."""
    history = history or read_history(workspace)
    version = next((version for version in history.versions if version.id == wanted.strip().lower()), None)
    if version is None:
        raise CheckpointError(f'There is no version "{truncate(wanted)}".', "`checkpoint history` lists them.")
    if name and version.path and version.path not in {each.path for each in versions_of(workspace, history, name)}:
        raise CheckpointError(f'Version {version.id} is of {version.path}, not of "{truncate(name)}".')
    return version


def stored_text(workspace: Workspace, version: Version) -> tuple[str, bytes]:
    """Return the path and bytes of a version's text. Raises CheckpointError if it has none."""
    if version.path is None:
        command, flag = ("rewind", "") if version.event in BY_HOOKS else ("restore --from", " --files")
        raise CheckpointError(
            f"Version {version.id} holds work files and no checkpoint.",
            f"`checkpoint {command} {version.id}{flag}` brings them back.",
        )
    content = workspace.store.blob(version.text)
    if content is None:
        raise CheckpointError(f"The stored text of version {version.id} is missing or damaged.")
    return version.path, content
