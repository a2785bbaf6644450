"""Running a command, and turning failures into messages and exit codes."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import CheckpointError, describe
from ..workspace.listing import start_listing
from .arguments import build_parser
from .streams import prepare_streams, warn

_IN_A_WORKSPACE = {
    "check": "commands.check:check",
    "save": "commands.save:save",
    "autosave": "commands.save:autosave",
    "restore": "commands.restore:restore",
    "list": "commands.listing:list_checkpoints",
    "diff": "commands.changes:diff",
    "refresh": "commands.changes:refresh",
    "replay": "commands.replay:replay",
    "done": "commands.lifecycle:done",
    "delete": "commands.lifecycle:delete",
    "undelete": "commands.lifecycle:undelete",
    "prune": "commands.lifecycle:prune",
    "init": "commands.init:init",
}
_ANYWHERE = {"rule": "commands.rule:rule", "lsp": ".lsp.main:serve", "mcp": ".agents.mcp_server:serve"}


def main(arguments: list[str]) -> int:
    prepare_streams()
    options = vars(build_parser().parse_args(arguments))
    try:
        code = _run(options.pop("action"), options)
        sys.stdout.flush()
    except BrokenPipeError:
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("CHECKPOINT_DEBUG"):
            raise
        with suppress(OSError):
            sys.stdout.flush()
        warn(f"checkpoint: {describe(error)}")
        return error.exit_code if isinstance(error, CheckpointError) else 1
    return code or 0


def _run(action: str, options: dict[str, Any]) -> Any:
    """Only the command that runs is imported, and that while git lists the files."""
    if action in _ANYWHERE:
        return _load(_ANYWHERE[action])(**options)
    listing = start_listing(Path.cwd())
    from ..workspace.view import Workspace

    return _load(_IN_A_WORKSPACE[action])(Workspace.open(Path.cwd(), listing), **options)


def _load(place: str) -> Any:
    module, _, function = place.partition(":")
    return getattr(import_module(f".{module}", __package__), function)
