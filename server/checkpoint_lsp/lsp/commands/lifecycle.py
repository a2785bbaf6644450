"""Closing and removing checkpoints, and saying which files are ones."""

import asyncio

from ...actions.save import lifecycle, undo
from ...actions.select import adopt as adopting
from ...output import Json
from ..request import Request


async def done(request: Request) -> Json:
    checkpoint = await request.stored_checkpoint()
    return await request.report(await asyncio.to_thread(lifecycle.done, request.workspace, checkpoint), checkpoint.path)


async def unarchive(request: Request) -> Json:
    checkpoint = await request.stored_checkpoint()
    return await request.report(await asyncio.to_thread(undo.unarchive, request.workspace, checkpoint.path))


async def delete(request: Request) -> Json:
    checkpoint = await request.stored_checkpoint()
    message = await asyncio.to_thread(lifecycle.delete, request.workspace, checkpoint)
    return await request.report(message, checkpoint.path)


async def prune(request: Request) -> Json:
    pruned = await asyncio.to_thread(lifecycle.prune, request.workspace, request.get("keep"))
    return {"paths": [checkpoint.path for checkpoint in pruned]}


async def adopt(request: Request) -> Json:
    return await request.report(await asyncio.to_thread(adopting.adopt, request.workspace, request.file))


async def ignore(request: Request) -> Json:
    return await request.report(await asyncio.to_thread(adopting.ignore, request.workspace, request.file))
