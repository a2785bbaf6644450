"""What a reader must know before trusting a briefing. These lines stand at its top, and are never left out."""

from ..note.model import Checkpoint
from ..text.redaction import truncate
from ..text.source import join_first
from .model import Since

_MOST_CONFLICTS = 3


def about_git(since: Since) -> list[str]:
    """That a rebase, a merge or the like is in progress."""
    if since.operation is None:
        return []
    subcommand, conflicts = since.operation
    names = join_first([truncate(path, 80) for path in conflicts], _MOST_CONFLICTS)
    state = f"A `git {subcommand}` is in progress{f', with conflicts in {names}' if conflicts else ''}."
    return [f"{state} The files and commits are in an interim state; `git status` says how to finish or abort it."]


def about_encoding(checkpoint: Checkpoint) -> list[str]:
    """That the note's encoding had to be guessed."""
    if not checkpoint.encoding.is_guess:
        return []
    return [
        f"The note is not UTF-8, and was read as {checkpoint.encoding.codec}. If it looks garbled, save it as UTF-8."
    ]


def about_config(problem: str) -> str:
    """For a hook, which goes on in spite of a mistake in the config."""
    return f"Tell the user that Checkpoint uses defaults in place of a wrong setting: {truncate(problem, 400)}"
