"""Which shell commands may discard work, and in which folders. They are only read, never run.

Whatever is not known to be harmless counts: a needless snapshot costs little, and a missing one loses work.
"""

import os
from itertools import pairwise

from .check_runs import is_check
from .shell import LONGEST, Call, calls_in, git_subcommand, only_reads, word_set

_HARMLESS_PROGRAMS = word_set("mkdir touch : for md set-location write-output write-host whoami uname printenv")
_HARMLESS_IN_GIT = word_set(
    "add annotate blame branch cat-file check-attr check-ignore cherry clone commit config count-objects describe diff "
    "diff-files diff-index diff-tree fetch for-each-ref fsck grep help init log ls-files ls-remote ls-tree merge-base "
    "name-rev notes push range-diff reflog remote rev-list rev-parse shortlog show show-branch show-ref status tag var "
    "version whatchanged"
)
_HARMLESS_ACTIONS = {
    "stash": ("list", "show"),
    "worktree": ("list", "add"),
    "submodule": ("status",),
    "lfs": ("status", "ls-files"),
}
_NEW_BRANCH = (("checkout", "-b"), ("switch", "-c"))
_FLAGS_THAT_DROP_COMMITS = {"push": ("-f", "--force", "+"), "branch": ("-D",)}
_MOST_WORDS = 50


def risky_program(line: str) -> str | None:
    """Return the first program of the line that may discard work, such as `rm` or `git reset`."""
    risky = [call for call in calls_in(line) if may_discard(call)]
    if not risky:
        return "a long command" if len(line) > LONGEST else None
    in_git = next((words for words in map(git_subcommand, risky) if _git_may_discard(words)), None)
    return f"git {in_git[0]}" if in_git else risky[0].words[0]


def folders_at_risk(line: str, start: str) -> list[str]:
    """Return the folders in which its risky programs run, and those that they name. Some may be in other work trees."""
    folders, current = [], start
    for call in calls_in(line):
        if call.words[0] in ("cd", "pushd", "set-location"):
            current = _joined(current, *call.words[1:][-1:])
        elif may_discard(call):
            place = _joined(current, *_git_folders(call))
            words = (*call.words[1:_MOST_WORDS], *call.outputs)
            named = [_joined(place, word) for word in words if not word.startswith("-")]
            folders += [place, *(each if os.path.isdir(each) else os.path.dirname(each) for each in named)]
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)]


def may_discard(call: Call) -> bool:
    """Whether a call may discard uncommitted work."""
    program = call.words[0]
    if call.outputs or (program == "gh" and call.words[1:3] == ("pr", "checkout")):
        return True
    if program == "git":
        return _git_may_discard(git_subcommand(call))
    return not (program in _HARMLESS_PROGRAMS or only_reads(call) or is_check(call))


def may_drop_commits(call: Call) -> bool:
    """Whether it is a forced push or deletes a branch, which harms no work file but is worth an autosave."""
    words = git_subcommand(call)
    return any(word.startswith(_FLAGS_THAT_DROP_COMMITS.get(words[0], ())) for word in words)


def _git_may_discard(words: tuple[str, ...]) -> bool:
    """Whether a subcommand of git, with its arguments, may discard work."""
    if not words or words[0] in _HARMLESS_IN_GIT or "--help" in words:
        return False
    if len(words) == 3 and words[:2] in _NEW_BRANCH:
        return False
    return "".join(words[1:2]) not in _HARMLESS_ACTIONS.get(words[0], ())


def _git_folders(call: Call) -> list[str]:
    """Return the values of git's `-C` and `--work-tree`, each relative to the one before."""
    options = call.words[: -len(git_subcommand(call))]
    words = [part for word in options for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return [value for option, value in pairwise(words) if option in ("-C", "--work-tree")]


def _joined(start: str, *paths: str) -> str:
    return os.path.normpath(os.path.join(start, *map(os.path.expanduser, paths)))
