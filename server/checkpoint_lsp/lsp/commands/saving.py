"""Saving from fields or in place, adding a line, and autosaving."""

import asyncio

from ... import output
from ...actions.save import edit, fields
from ...actions.save.add_line import add_line as add_note
from ...actions.save.autosave import withdraw_failure
from ...actions.save.open_draft import unsaved_draft
from ...actions.save.save_fields import save as save_one
from ...actions.save.work_state import is_opted_in
from ...actions.select.write_target import possible_targets
from ...briefing.confirmation import confirmation, note_confirmation
from ...conversations.append import remember_terminal_run
from ...conversations.test_runs import is_test
from ...conversations.triggers import Trigger
from ...output import Json
from ...rules.model import Checked
from ...store.versions import VersionEvent
from ...text import resources
from .arguments import ActivityArguments, AutosaveArguments, NoteArguments, SaveArguments, TargetsArguments
from .context import CommandContext


async def save(context: CommandContext, arguments: SaveArguments) -> Json:
    """Save a checkpoint from fields. With neither a name nor `update`, record the baselines of the one at `uri`."""
    if context.path and not (arguments.name or arguments.update):
        await context.apply(
            await context.check(arguments.name), edit.save_in_place, VersionEvent.SAVE, arguments.unsaved
        )
        message = f"Recorded the cited files in the header of {context.path}."
        return {"uri": context.folder.uri_of(context.path), **await context.finish(message, context.path)}
    given = {key: getattr(arguments, key) for key in resources.load("draft.schema")["properties"]}
    checked, remarks = await asyncio.to_thread(
        save_one,
        context.workspace,
        fields.draft_from_json(given | {"name": arguments.name or context.path}),
        dialect=arguments.dialect,
        force=arguments.force,
        update=arguments.update,
        editor_state=context.editor_state(arguments.editors, arguments.layout),
        unsaved=context.unsaved(arguments.unsaved),
    )
    return await saved(context, checked, confirmation(checked.checkpoint, remarks, with_hints=False))


async def targets(context: CommandContext, arguments: TargetsArguments) -> Json:
    """List the checkpoints that a write with no name could go into, newest first."""
    found = await asyncio.to_thread(possible_targets, context.workspace, context.paths_of(arguments.resumed))
    rows = [{"name": each.name, "path": each.path, "task": each.task} for each in found]
    has_draft = (
        await asyncio.to_thread(unsaved_draft, context.workspace, context.folder.notes.draft_buffers()) is not None
    )
    return {"checkpoints": [row | {"uri": context.folder.uri_of(row["path"])} for row in rows], "draft": has_draft}


async def note(context: CommandContext, arguments: NoteArguments) -> Json:
    text = arguments.text
    checked = await asyncio.to_thread(
        add_note, context.workspace, text, arguments.name or context.path, context.unsaved(arguments.unsaved)
    )
    return await saved(context, checked, note_confirmation(checked.checkpoint, text))


async def saved(context: CommandContext, checked: Checked, message: str) -> Json:
    """End a command that has saved a checkpoint, and return its result."""
    path = checked.checkpoint.path
    report = await context.finish(message, path)
    return {"uri": context.folder.uri_of(path), "checkpoint": output.checkpoint(checked), **report}


async def autosave(context: CommandContext, arguments: AutosaveArguments) -> None:
    await asyncio.to_thread(context.server.autosavers[context.folder.root].save, arguments.reason or "manual")


async def activity(context: CommandContext, arguments: ActivityArguments) -> None:
    """Record that the user is at work: which editors are open, and how a terminal command ended."""
    autosaver, command = context.server.autosavers[context.folder.root], arguments.command
    context.folder.record_activity()
    if arguments.editors is not None:
        autosaver.editor_state = context.editor_state(arguments.editors, arguments.layout)
    failed = arguments.exit_code
    if command and (failed or is_test(command)) and await asyncio.to_thread(is_opted_in, context.workspace):
        if remember_terminal_run(context.workspace.store, command, arguments.exit_code):
            await asyncio.to_thread(withdraw_failure, context.workspace)
        if failed and is_test(command):
            await asyncio.to_thread(autosaver.save, Trigger.ON_TEST_FAILURE)
