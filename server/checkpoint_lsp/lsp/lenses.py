"""Code lenses: the commands that are offered in an open checkpoint or draft. Each title says what its click does."""

from lsprotocol import types

from ..actions.check.changed_files import has_pending_files
from ..actions.save.save_draft import destination
from ..claims.file.evidence import has_changed
from ..rules.condition import standing_of
from ..rules.model import Checked
from ..store.drafts import DraftRecord
from ..text.display import plural
from ..text.format_time import age
from .folder import Folder
from .server import Server

_EXTENSION_NAMES = {"save": "saveFile", "openDraft": "save"}
"""The extension has a command with a user interface for each of the server's. Only these have another name."""


async def code_lenses(ls: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri = params.text_document.uri
    found = await ls.checked_at(uri)
    if found is None or found[1].checkpoint.is_instructions:
        return []
    folder, checked = found
    draft = folder.notes.draft_at(uri)
    commands = draft_commands(folder, uri, checked, draft) if draft else _note_commands(folder, uri, checked)
    where = ls.client.position(checked.checkpoint.source, checked.checkpoint.title.start)
    return [types.CodeLens(types.Range(where, where), each) for each in commands]


def draft_commands(folder: Folder, uri: str, checked: Checked, draft: DraftRecord) -> list[types.Command]:
    where = destination(folder.workspace, draft, checked.checkpoint.source.text)
    if where.name is None:
        title = f"Save into {where.path}"
    else:
        title = f"Save as {where.name}" if where.name else "Save as a New Checkpoint"
    commands = [command(folder, uri, title, "saveDraft"), command(folder, uri, "Discard the Draft", "discardDraft")]
    if draft.base:
        commands.append(command(folder, uri, "Start a New Checkpoint Instead", "openDraft", fresh=True))
    return commands


def command(folder: Folder, uri: str, title: str, name: str, **arguments: object) -> types.Command:
    """Return the client's command for the server command of that name: the extension's own, or else the server's."""
    full_name = f"checkpoint.{_EXTENSION_NAMES.get(name, name)}"
    if not folder.client.is_extension:
        full_name = f"checkpoint.server.{name}"
    return types.Command(title=title, command=full_name, arguments=[{"uri": uri, **arguments}])


def _note_commands(folder: Folder, uri: str, checked: Checked) -> list[types.Command]:
    checkpoint = checked.checkpoint
    facts = ["found note"] if checkpoint.found else []
    facts.append(standing_of(checked)[0])
    if checkpoint.created:
        facts.append(age(checkpoint.created, checked.now))
    commands = [command(folder, uri, f"Open the Briefing ({', '.join(facts)})", "restore")]
    if changed := {verdict.evidence.path for verdict in checked.files if has_changed(verdict)}:
        commands.append(command(folder, uri, f"Show Changes in {plural(len(changed), 'File')}", "diff"))
    if has_pending_files(checked):
        commands.append(command(folder, uri, "Review and Refresh…", "refresh", ask=True))
    return commands
