"""Rules about a checkpoint's name. They apply under `memory/checkpoints/` only."""

import re
import unicodedata
from collections.abc import Iterator
from posixpath import dirname

from ..document.model import Checkpoint
from ..document.parse import name_of
from ..document.patterns import lazy
from .model import Facts, Finding, Fix, rule

_FORBIDDEN = lazy(r"[\W_]*(?:task|work|save|untitled|backup)(?:[\W_\d]|copy)*", re.IGNORECASE)


def is_forbidden(name: str) -> bool:
    return _FORBIDDEN.fullmatch(name) is not None


def kebab(text: str, most_words: int = 12) -> str:
    split = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFC", text[:200]))
    return "-".join(re.findall(r"[^\W_]+", split.lower())[:most_words])[:60].rstrip("-")


def is_kebab(name: str) -> bool:
    composed = unicodedata.normalize("NFC", name)
    return (
        composed == composed.lower() and re.fullmatch(r"[^\W_]+(?:(?:-|(?<=\d)\.(?=\d))[^\W_]+)*", composed) is not None
    )


@rule("forbidden-name", "error")
def forbidden_name(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The name is `task`, `work`, `save`, `untitled` or `backup`, in any case, with or without a number.

    Such a name says nothing in a list of checkpoints. Name the work: `refund-rounding`, not `task-2`. The fix
    renames the file after its task.
    """
    name = name_of(checkpoint.path)
    if _applies(checkpoint) and is_forbidden(name):
        message = f'"{name}" does not say what the work is. Name it after the task, like build-login-page.'
        yield Finding(checkpoint.title, message, _rename(checkpoint, kebab(checkpoint.task, 5)))


@rule("name-style", "warning")
def name_style(checkpoint: Checkpoint, facts: Facts) -> Iterator[Finding]:
    """The name is not lower-case words joined by hyphens.

    Names get typed in commands, and file systems disagree about case. Write `refund-rounding`, not
    `Refund_Rounding`. The fix renames the file.
    """
    name = name_of(checkpoint.path)
    if _applies(checkpoint) and not is_forbidden(name) and not is_kebab(name):
        message = f'"{name}" is not kebab-case. Use lower-case words and hyphens, like {kebab(name) or "fix-login"}.'
        yield Finding(checkpoint.title, message, _rename(checkpoint, kebab(name)))


def _applies(checkpoint: Checkpoint) -> bool:
    return f"/{dirname(checkpoint.path).lower()}".endswith("/memory/checkpoints")


def _rename(checkpoint: Checkpoint, name: str) -> tuple[Fix, ...]:
    if not name or name.isdigit() or is_forbidden(name.removeprefix("checkpoint-")):
        return ()
    return (Fix(f"Rename the file to {name}.md", rename_to=f"{dirname(checkpoint.path)}/{name}.md"),)
