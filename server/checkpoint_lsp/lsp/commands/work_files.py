"""Bringing back work files: those of a checkpoint or a version, those from before a turn, and lost ones."""

import asyncio

from ...actions.history import restore_files as restoring
from ...actions.history.lost_files import only_missing, plan_lost_files
from ...actions.history.preview import planned_texts
from ...actions.history.query import version_of
from ...actions.history.restore_plan import RestorePlan
from ...actions.history.rewind import plan_rewind
from ...actions.save import lifecycle
from ...output import Json
from ...store.snapshots import WHY_SKIPPED
from ...store.versions import Version, VersionEvent
from ...text.display import join_first, plural
from .arguments import (
    BringBackArguments,
    RestoreFilesArguments,
    RewindArguments,
)
from .context import CommandContext

_MOST_NAMED = 20
_ONLY_MISSING, _OVERWRITE = "Only the Missing Files", "Overwrite"


async def bring_back(context: CommandContext, arguments: BringBackArguments) -> Json:
    """Bring back a lost checkpoint, and offer the work files that went with it."""
    workspace, unsaved = context.workspace, context.unsaved(arguments.unsaved)
    version = await asyncio.to_thread(version_of, workspace, arguments.from_)
    message = await asyncio.to_thread(lifecycle.undelete, workspace, version.path or "", version.id, unsaved)
    context.folder.rescan()
    plan = await asyncio.to_thread(plan_lost_files, workspace, version, unsaved)
    chosen = await _chosen_part(context, plan) if plan and plan.files else None
    kept = await asyncio.to_thread(restoring.apply_plan, workspace, chosen) if chosen else None
    files = f" {restoring.describe_outcome(chosen)}" if chosen else ""
    return await context.finish(message + files) | {"undo": kept and kept.id}


async def _chosen_part(context: CommandContext, plan: RestorePlan) -> RestorePlan | None:
    """Ask whether to bring back the missing files, or also to overwrite those that differ."""
    missing = only_missing(context.workspace, plan)
    if not missing.files:
        return plan if await context.ask(await _question(context, plan), [_OVERWRITE]) else None
    differing = [path for path in plan.files if path not in missing.files]
    about = " ".join(await asyncio.to_thread(restoring.describe_plan, context.workspace, plan))
    lines = [f"Bring back its work files too?\n{about}", f"Missing: {join_first(list(missing.files), _MOST_NAMED)}"]
    if differing:
        lines.append(f"Different now: {join_first(differing, _MOST_NAMED)}. What is there stays in the history.")
    answers = {_ONLY_MISSING: missing, "All the Files": plan} if differing else {"Bring Back": missing}
    return answers.get(await context.ask("\n\n".join(lines), list(answers)) or "")


async def restore_files(context: CommandContext, arguments: RestoreFilesArguments) -> Json | None:
    """List the files that a restore or its undo would write. With `yes`, or `ask` and the user's yes, write them."""
    workspace, unsaved = context.workspace, context.unsaved(arguments.unsaved)
    if arguments.undo:
        plan = await asyncio.to_thread(restoring.plan_undo, workspace, unsaved)
    elif arguments.from_:
        version = await asyncio.to_thread(version_of, workspace, arguments.from_, arguments.name)
        plan = await asyncio.to_thread(restoring.plan_version, workspace, version, unsaved)
    else:
        plan = await asyncio.to_thread(
            restoring.plan_restore, workspace, (await context.check(arguments.name)).checkpoint, unsaved
        )
    if arguments.ask:
        return await ask_and_restore(context, plan)
    return await (_restore(context, plan) if arguments.yes else _plan_result(context, plan, None))


async def rewind(context: CommandContext, arguments: RewindArguments) -> Json | None:
    """List the files that a rewind would write and remove. With `yes`, or `ask` and the user's yes, do it.

    If the user has agreed to these very `paths` already, `ask` asks only where there is something to warn of.
    """
    plan = await asyncio.to_thread(plan_rewind, context.workspace, arguments.from_, context.unsaved(arguments.unsaved))
    is_agreed = arguments.paths == list(plan.files) and not (
        plan.skipped or restoring.has_warning(context.workspace, plan)
    )
    if arguments.ask and not is_agreed:
        return await ask_and_restore(context, plan)
    if arguments.ask or arguments.yes:
        return await _restore(context, plan)
    texts = await asyncio.to_thread(planned_texts, context.workspace, plan)
    files = [each._asdict() | {"uri": context.folder.uri_of(each.path)} for each in texts]
    return await _plan_result(context, plan, None) | {"files": files}


async def ask_and_restore(context: CommandContext, plan: RestorePlan) -> Json | None:
    """Show the plan's files and, if the user agrees, write exactly those."""
    if plan.files and await context.ask(await _question(context, plan), [_OVERWRITE]) is None:
        return None
    return await _restore(context, plan)


async def _restore(context: CommandContext, plan: RestorePlan) -> Json:
    kept = await asyncio.to_thread(restoring.apply_plan, context.workspace, plan)
    message = restoring.describe_outcome(plan) if kept else f"No file needs to change.{_left_alone(plan)}"
    return await _plan_result(context, plan, kept) | await context.finish(message) | {"undo": kept and kept.id}


async def _question(context: CommandContext, plan: RestorePlan) -> str:
    source = "the saved copy" if plan.source.event is VersionEvent.RESTORE else "what was there before"
    about = " ".join(await asyncio.to_thread(restoring.describe_plan, context.workspace, plan))
    paths = join_first([path if new else f"{path} (is deleted)" for path, new in plan.files.items()], _MOST_NAMED)
    question = f"Overwrite {plural(len(plan.files), 'file')} with {source}?"
    return f"{question}\n{about}\n\n{paths}{_left_alone(plan)}\n\nWhat is there now stays in the history."


def _left_alone(plan: RestorePlan) -> str:
    left = [f"{path} ({WHY_SKIPPED[why]})" for path, why in plan.skipped.items()]
    return f"\n\nLeft alone: {join_first(left)}." if left else ""


async def _plan_result(context: CommandContext, plan: RestorePlan, kept: Version | None) -> Json:
    skipped = [{"path": path, "reason": why.value, "detail": WHY_SKIPPED[why]} for path, why in plan.skipped.items()]
    return {
        "from": plan.source.version,
        "about": await asyncio.to_thread(restoring.describe_plan, context.workspace, plan),
        "paths": list(plan.files),
        "removed": [path for path, state in plan.files.items() if state is None],
        "skipped": skipped,
        "kept": kept.id if kept else None,
    }
