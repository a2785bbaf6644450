"""Rules about a checkpoint's name. They apply under `memory/checkpoints/` only."""

import re
from collections.abc import Iterator
from posixpath import dirname

from ...note.model import Checkpoint
from ...note.names import is_forbidden, is_kebab, kebab, name_of
from ...text.source import Edit, Span
from ..findings import Finding, Fix, Severity
from ..rule import rule


@rule("forbidden-name", Severity.ERROR, is_about_style=True)
def forbidden_name(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The checkpoint is named `task`, `work`, `save`, `untitled` or `backup`, in any case and with or without a number.

    Such a name says nothing in a list. Write `refund-rounding`, not `task-2`. The fix renames the file after its task,
    and updates the name in its title and in its child checkpoints.
    """
    name = name_of(checkpoint.path)
    if _applies(checkpoint) and is_forbidden(name):
        message = f'"{name}" does not say what the work is. Name it after the task, like build-login-page.'
        yield Finding(checkpoint.title, message, _rename(checkpoint, kebab(checkpoint.task, 5)))


@rule("name-style", Severity.WARNING, is_about_style=True)
def name_style(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The name is not lower-case words joined by hyphens.

    Names are typed in commands, and some file systems ignore case. Write `refund-rounding`, not `Refund_Rounding`. The
    fix renames the file, as for `forbidden-name`.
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
    path = f"{dirname(checkpoint.path)}/{name}.md"
    return (Fix(f"Rename the file to {name}.md", _retitled(checkpoint, name), rename_to=path),)


def _retitled(checkpoint: Checkpoint, name: str) -> Edit | None:
    """Return the edit that puts the new name in a title that is the old one, alone or after a label."""
    source = checkpoint.source
    if not source.lines[source.position(checkpoint.title.start)[0]].lstrip().startswith("# "):
        return None
    match = re.fullmatch(r"(?:[^:：]*[:：] *)?[`*]*(.+?)[`*]*(?: +#+)? *", source[checkpoint.title])
    old = name_of(checkpoint.path)
    if match is None or not (match[1] == old or (is_forbidden(match[1]) and is_forbidden(old))):
        return None
    return Edit(Span(*match.span(1)).shifted(checkpoint.title.start), name)
