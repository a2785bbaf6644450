"""Asking an MCP server for its tools, as a host does."""

import asyncio
import logging
from pathlib import Path
from typing import TextIO

from mcp import Client, MCPError, StdioServerParameters, stdio_client

logging.getLogger("mcp.client").addHandler(logging.NullHandler())  # it logs a traceback for each line that is no JSON


def tool_names(
    command: list[str], folder: Path, environment: dict[str, str], log: TextIO, seconds: float
) -> list[str] | None:
    """Start a server, and return its tools' names, or None if it does not answer in time. Raises OSError."""

    async def ask() -> list[str]:
        server = StdioServerParameters(command=command[0], args=command[1:], cwd=folder, env=environment)
        async with asyncio.timeout(seconds), Client(stdio_client(server, log), mode="legacy") as client:
            return [tool.name for tool in (await client.list_tools()).tools]

    names: list[str] | None = []
    try:
        names = asyncio.run(ask())
    except* TimeoutError:
        names = None
    except* (MCPError, ValueError, RuntimeError):  # the last two are for an answer that it cannot use
        pass
    return names
