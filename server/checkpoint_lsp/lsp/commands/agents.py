"""Handing work on to an agent."""

import asyncio

from ...actions.conversations.launch import folder_of, launch_for, work_to_continue
from ...actions.select.catalog import Catalog
from ...briefing.page.markdown import plain_words
from ...hosts import HOSTS, LAUNCHERS
from ...output import Json
from ...text.redaction import truncate
from .arguments import AgentsArguments
from .context import CommandContext


async def agents(context: CommandContext, arguments: AgentsArguments) -> Json:
    """List the agents that can continue the work, each with the arguments of the `checkpoint` command that starts it.

    Those that are installed come first, and of those the one that can reopen the conversation.
    """
    name = arguments.name or (context.path and f"./{context.path}")
    return await asyncio.to_thread(_agents, context, name, arguments.conversation)


def _agents(context: CommandContext, name: str | None, conversation: str | None) -> Json:
    catalog = Catalog(context.workspace)
    result = work_to_continue(catalog, name, conversation)
    work, folder = result.conversations.leading, folder_of(catalog, result)
    which = [*([f"--conversation={conversation}"] if conversation else []), *(["--", name] if name else [])]
    launches = {host: launch_for(catalog, result, host, is_named=bool(name)) for host in LAUNCHERS if host in HOSTS}
    rows = [
        {
            "name": host,
            "title": launch.launcher.title,
            "is_installed": launch.program is not None,
            "install": launch.launcher.install,
            "reopens": not launch.briefing,
            "arguments": ["continue", "--in", host, *which],
        }
        for host, launch in launches.items()
    ]
    note = result.checked and result.checked.checkpoint
    return {
        "task": plain_words(truncate((work and work.task) or (note and (note.task or note.name)) or "")),
        "root": context.folder.uri_of(""),
        "work_tree": context.folder.uri_of("") if folder == context.workspace.root else folder.as_uri(),
        "briefing": result.briefing,
        "agents": sorted(rows, key=lambda row: (not row["is_installed"], not row["reopens"])),
    }
