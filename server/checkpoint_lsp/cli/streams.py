"""Standard input and output. All output goes through here or `terminal`, which strip control codes and secrets."""

import io
import json
import os
import re
import sys

from ..errors import CheckpointError
from ..text.display import CONTROL
from ..text.redaction import redact_data, sanitize


def prepare_streams() -> None:
    """Write UTF-8 in any locale. A stream that the caller has closed reads and writes nothing."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name) or open(os.devnull, mode, encoding="utf-8")  # noqa: SIM115 (open until exit)
        setattr(sys, name, stream)
        if mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def say(text: str) -> None:
    """Print sanitized text to standard output."""
    print(sanitize(text))


def confirm(question: str) -> None:
    """Ask on the terminal. Raises CheckpointError unless the answer is yes."""
    warn(f"{question} [y/N] ", end="")
    answer = sys.stdin.readline()
    if not (answer and sys.stdin.isatty()):  # no line break was echoed
        warn("")
    if answer.strip().lower() not in ("y", "yes"):
        raise CheckpointError("Nothing was changed. Answer y, or pass --yes.")


def warn(text: str, end: str = "\n") -> None:
    """Print sanitized text to standard error."""
    print(sanitize(text), end=end, file=sys.stderr, flush=True)


def print_json(value: object, indent: int | None = 2) -> None:
    text = json.dumps(redact_data(value), indent=indent, ensure_ascii=False)
    print(re.sub(CONTROL, lambda match: f"\\u{ord(match[0]):04x}", text))
