"""Running a command, and turning failures into messages and exit codes."""

import gc
import io
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress

from ..errors import CheckpointError, describe
from .arguments import build_parser


def main(arguments: list[str], other_front_ends: Mapping[str, Callable[..., None]]) -> int:
    _prepare_streams()
    options = vars(build_parser().parse_args(arguments))
    action = options.pop("action")
    try:
        if action in other_front_ends:
            code = other_front_ends[action](**options)
        else:
            gc.set_threshold(100_000)  # a short run makes little garbage
            from . import commands

            code = commands.COMMANDS[action](**options)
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
        print(f"checkpoint: {describe(error)}", file=sys.stderr, flush=True)
        return error.exit_code if isinstance(error, CheckpointError) else 1
    return code or 0


def _prepare_streams() -> None:
    """Write UTF-8 in any locale. A stream that the caller has closed reads and writes nothing."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name) or open(os.devnull, mode, encoding="utf-8")  # noqa: SIM115 (open until exit)
        setattr(sys, name, stream)
        if mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
