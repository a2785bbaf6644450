"""Archiving and deleting checkpoints, dismissing conversations, and adopting or ignoring found notes."""

import asyncio

from ...actions.conversations.close import dismiss, reopen
from ...actions.conversations.overview import named_work
from ...actions.history import undo
from ...actions.history.query import version_of
from ...actions.resume.lost_notes import dismiss_lost
from ...actions.save import lifecycle
from ...actions.select import adopt as adopting
from ...actions.select.catalog import Catalog
from ...briefing.conversation_model import ConversationWork
from ...output import Json
from .arguments import (
    AdoptArguments,
    DeleteArguments,
    DoneArguments,
    IgnoreArguments,
    PruneArguments,
    UnarchiveArguments,
)
from .context import CommandContext


async def done(context: CommandContext, arguments: DoneArguments) -> Json:
    """Archive a checkpoint, or dismiss a conversation."""
    if arguments.conversation is not None:
        work = await _conversation(context, arguments.conversation)
        return await _conversation_changed(context, (await asyncio.to_thread(dismiss, context.workspace, work)).text)
    if gone := await _already_gone(context, arguments.name):
        return gone
    checkpoint = await context.saved_checkpoint(arguments.name, arguments.unsaved)
    message = await asyncio.to_thread(lifecycle.done, context.workspace, checkpoint)
    return await context.finish(message.text, checkpoint.path)


async def unarchive(context: CommandContext, arguments: UnarchiveArguments) -> Json:
    """Take a checkpoint out of the archive, or offer a dismissed conversation again."""
    if arguments.conversation is not None:
        work = await _conversation(context, arguments.conversation)
        await asyncio.to_thread(reopen, context.workspace.store, work)
        return await _conversation_changed(context, f"The conversation of {work.conversation.title} is offered again.")
    if gone := await _already_gone(context, arguments.name):
        return gone
    checkpoint = await context.saved_checkpoint(arguments.name, arguments.unsaved)
    unsaved = context.unsaved(arguments.unsaved)
    return await context.finish(await asyncio.to_thread(undo.unarchive, context.workspace, checkpoint.path, unsaved))


async def delete(context: CommandContext, arguments: DeleteArguments) -> Json:
    """Delete a checkpoint. With `from`, stop offering to bring back the lost one whose last version that is."""
    if arguments.from_:
        version = await asyncio.to_thread(version_of, context.workspace, arguments.from_)
        await asyncio.to_thread(dismiss_lost, context.workspace, version)
        return await context.finish(f"{version.path} is no longer offered. It stays in the history.")
    if gone := await _already_gone(context, arguments.name):
        return gone
    checkpoint = await context.saved_checkpoint(arguments.name, arguments.unsaved)
    message = await asyncio.to_thread(lifecycle.delete, context.workspace, checkpoint)
    return await context.finish(message.text, checkpoint.path)


async def prune(context: CommandContext, arguments: PruneArguments) -> Json:
    pruned = await asyncio.to_thread(lifecycle.prune, context.workspace, arguments.keep)
    return {"paths": [checkpoint.path for checkpoint in pruned]}


async def adopt(context: CommandContext, arguments: AdoptArguments) -> Json:
    return await context.finish(await asyncio.to_thread(adopting.adopt, context.workspace, context.file))


async def ignore(context: CommandContext, arguments: IgnoreArguments) -> Json:
    return await context.finish(await asyncio.to_thread(adopting.ignore, context.workspace, context.file))


async def _conversation(context: CommandContext, prefix: str) -> ConversationWork:
    return await asyncio.to_thread(named_work, Catalog(context.workspace), prefix, for_agent=False)


async def _conversation_changed(context: CommandContext, message: str) -> Json:
    context.folder.notify_changed()
    return await context.finish(message)


async def _already_gone(context: CommandContext, name: str | None) -> Json | None:
    """Return the result for a `uri` whose file is gone, as after a second click on its row."""
    if name or not context.has_uri or (context.workspace.root / context.file).exists():
        return None
    return await context.finish(f"{context.file} is no longer there.")
