"""A rebase, a merge or the like that git has begun in this work tree and not finished."""

from .process import split
from .repository import Git

_SIGNS = {
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
"""What is in git's folder meanwhile, with the subcommand."""
_REFS = ("CHERRY_PICK_HEAD", "REVERT_HEAD")
"""A reftable keeps these two among its refs."""


def operation_in_progress(git: Git) -> str | None:
    """Return the subcommand that git is in the middle of."""
    if git.folder is None:
        return None
    has_reftable = (git.folder / "reftable").is_dir()
    for sign, subcommand in _SIGNS.items():
        if (
            git.line("rev-parse", "-q", "--verify", sign)
            if has_reftable and sign in _REFS
            else (git.folder / sign).exists()
        ):
            return subcommand
    return None


def conflicted_files(git: Git) -> list[str]:
    entries = split(git.run("ls-files", "-z", "--unmerged"))
    return list(dict.fromkeys(entry.partition("\t")[2] for entry in entries))
