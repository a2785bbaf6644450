"""Archiving and deleting checkpoints, and adopting or ignoring found notes."""

import asyncio

from ...actions.history import undo
from ...actions.save import lifecycle
from ...actions.select import adopt as adopting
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
    checkpoint = await context.saved_checkpoint(arguments.name, arguments.unsaved)
    return await context.finish(await asyncio.to_thread(lifecycle.done, context.workspace, checkpoint), checkpoint.path)


async def unarchive(context: CommandContext, arguments: UnarchiveArguments) -> Json:
    checkpoint = await context.saved_checkpoint(arguments.name, arguments.unsaved)
    unsaved = context.unsaved(arguments.unsaved)
    return await context.finish(await asyncio.to_thread(undo.unarchive, context.workspace, checkpoint.path, unsaved))


async def delete(context: CommandContext, arguments: DeleteArguments) -> Json:
    checkpoint = await context.saved_checkpoint(arguments.name, arguments.unsaved)
    message = await asyncio.to_thread(lifecycle.delete, context.workspace, checkpoint)
    return await context.finish(message, checkpoint.path)


async def prune(context: CommandContext, arguments: PruneArguments) -> Json:
    pruned = await asyncio.to_thread(lifecycle.prune, context.workspace, arguments.keep)
    return {"paths": [checkpoint.path for checkpoint in pruned]}


async def adopt(context: CommandContext, arguments: AdoptArguments) -> Json:
    return await context.finish(await asyncio.to_thread(adopting.adopt, context.workspace, context.file))


async def ignore(context: CommandContext, arguments: IgnoreArguments) -> Json:
    return await context.finish(await asyncio.to_thread(adopting.ignore, context.workspace, context.file))
