"""Reading the history: a checkpoint's versions, one version by its id, and the text that it holds."""

from contextlib import suppress

from ..document.names import name_of
from ..document.redaction import clipped
from ..errors import CheckpointError
from ..store.versions import Event
from ..store.versions import History as History  # for `output`, which may not import the store
from ..store.versions import Version as Version
from ..workspace.view import Workspace
from . import migration
from .catalog import Catalog


def read_history(workspace: Workspace) -> History:
    if migration.is_due(workspace.store):
        with workspace.store.lock():
            migration.migrate(workspace)
    return workspace.store.log.read()


def newest_first(workspace: Workspace, name: str | None) -> History:
    """Of one checkpoint, which need not exist any more, or of all."""
    history = read_history(workspace)
    versions = versions_of(workspace, history, name) if name else history.versions
    if name and not versions:
        Catalog(workspace).find(name)  # which refuses a name that nothing has
    return history._replace(versions=sorted(versions, key=lambda version: version.time)[::-1])


def versions_of(workspace: Workspace, history: History, wanted: str) -> list[Version]:
    """By path, by name, or by number from `list`."""
    for path in workspace.readings_of(wanted.replace("\\", "/")):
        if at_path := [version for version in history.versions if version.path == path]:
            return at_path
    name = wanted.removesuffix(".md")
    if name == Event.AUTOSAVE:
        return [each for each in history.versions if each.event is Event.AUTOSAVE or each.name == name]
    if called := [version for version in history.versions if version.name == name]:
        return called
    with suppress(CheckpointError):
        path = Catalog(workspace).find(wanted).path
        return [version for version in history.versions if version.path == path]
    folded = name.casefold()
    return [each for each in history.versions if folded in ((each.name or "").casefold(), name_of(each.path or ""))]


def version_of(workspace: Workspace, wanted: str, name: str | None = None, history: History | None = None) -> Version:
    """By its id. With a name, it must be one of that checkpoint's."""
    history = history or read_history(workspace)
    version = next((version for version in history.versions if version.id == wanted.strip().lower()), None)
    if version is None:
        raise CheckpointError(f'There is no version "{clipped(wanted)}". `checkpoint history` lists them.')
    if name and version.path and version.path not in {each.path for each in versions_of(workspace, history, name)}:
        raise CheckpointError(f'Version {version.id} is of {version.path}, not of "{clipped(name)}".')
    return version


def text_of(workspace: Workspace, version: Version) -> tuple[str, bytes]:
    """Its path and its bytes."""
    if version.path is None:
        raise CheckpointError(
            f"Version {version.id} holds work files and no checkpoint. "
            f"`checkpoint restore --from {version.id} --files` brings them back."
        )
    content = workspace.store.blob(version.text)
    if content is None:
        raise CheckpointError(f"The stored text of version {version.id} is missing or damaged.")
    return version.path, content
