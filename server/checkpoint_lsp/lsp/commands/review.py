"""Listing a note's open and doubted lines, and settling them."""

import asyncio
from functools import partial

from ... import output
from ...actions.check import review as reviewing
from ...actions.save.settle import settling_edits
from ...briefing.review import review_text
from ...output import Json
from ...rules.decisions import decided, decisions_from
from ...store.versions import VersionEvent
from ...text.redaction import truncate
from .arguments import ReviewArguments, SettleArguments
from .context import CommandContext


async def review(context: CommandContext, arguments: ReviewArguments) -> Json:
    result = await asyncio.to_thread(reviewing.review, context.workspace, await context.check(arguments.name))
    await context.show_document("review.md", review_text(result))
    return output.review(result)


async def settle(context: CommandContext, arguments: SettleArguments) -> Json:
    """Settle lines of the named note, or of the one at `uri`: in its buffer if it is open."""
    replaced = [(each["line"], each["text"]) for each in arguments.replace or ()]
    decisions = decisions_from(arguments.done, arguments.open, arguments.drop, replaced)
    checked = await context.check(context.name_or_path(arguments.name))
    settled, path = decided(checked, decisions), checked.checkpoint.path
    has_edits = await context.apply(
        checked, partial(settling_edits, settled=settled), VersionEvent.SETTLE, arguments.unsaved
    )
    context.folder.checker.recheck(context.folder.notes.citing({path}))  # a confirmed line may leave the text as it is
    return await context.finish(truncate("; ".join(each.summary for each in settled), 200), path if has_edits else None)
