"""Rules about a checkpoint's name. They apply under `memory/checkpoints/` only."""

from collections.abc import Iterator
from posixpath import dirname

from ...note.model import Checkpoint
from ...note.names import is_forbidden, is_kebab, kebab, name_of
from ..findings import Finding, Fix, Severity
from ..rule import rule


@rule("forbidden-name", Severity.ERROR, is_about_style=True)
def forbidden_name(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The name is `task`, `work`, `save`, `untitled` or `backup`, in any case, with or without a number.

    Such a name says nothing in a list of checkpoints. Name the work: `refund-rounding`, not `task-2`. The fix
    renames the file after its task.
    """
    name = name_of(checkpoint.path)
    if _applies(checkpoint) and is_forbidden(name):
        message = f'"{name}" does not say what the work is. Name it after the task, like build-login-page.'
        yield Finding(checkpoint.title, message, _rename(checkpoint, kebab(checkpoint.task, 5)))


@rule("name-style", Severity.WARNING, is_about_style=True)
def name_style(checkpoint: Checkpoint) -> Iterator[Finding]:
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
