"""Which shell commands may discard work, and in which folders. They are only read, never run.

Whatever is not known to be harmless counts: a needless snapshot costs little, and a missing one loses work.
"""

import os
from typing import NamedTuple

from .shell import LONGEST, Call, calls_in, only_reads, word_set
from .test_runs import is_check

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
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source")
_MOST_WORDS = 50


class GitCall(NamedTuple):
    subcommand: str
    arguments: tuple[str, ...]
    folders: tuple[str, ...]
    """The values of `-C` and `--work-tree`, each relative to the one before."""

    @property
    def may_discard(self) -> bool:
        if not self.subcommand or self.subcommand in _HARMLESS_IN_GIT or "--help" in self.arguments:
            return False
        if len(self.arguments) == 2 and (self.subcommand, self.arguments[0]) in _NEW_BRANCH:
            return False
        return "".join(self.arguments[:1]) not in _HARMLESS_ACTIONS.get(self.subcommand, ())

    @property
    def may_drop_commits(self) -> bool:
        """It harms no work file, but is worth an autosave."""
        flags = {"push": ("-f", "--force", "+"), "branch": ("-D",)}.get(self.subcommand, ())
        return any(word.startswith(flags) for word in self.arguments)


def git_call(call: Call) -> GitCall | None:
    """Read git's own options and its subcommand, also where a program such as `xargs` starts it."""
    if "git" not in call.words or (call.words[0] != "git" and only_reads(call._replace(redirects=False))):
        return None
    words, folders = iter(call.words[call.words.index("git") + 1 :]), list[str]()
    for word in words:
        if not word.startswith("-"):
            return GitCall(word, tuple(words), tuple(folders))
        option, _, value = word.partition("=")
        value = next(words, "") if word in _GIT_OPTIONS_WITH_VALUE else value
        if option in ("-C", "--work-tree"):
            folders.append(value)
    return GitCall("", (), tuple(folders))


def risky_program(line: str) -> str | None:
    """Name the first program of the line that may discard work, such as `rm` or `git reset`."""
    risky = [call for call in calls_in(line) if _may_discard(call)]
    if not risky:
        return "a long command" if len(line) > LONGEST else None
    git = next(filter(None, map(git_call, risky)), None)
    return f"git {git.subcommand}" if git and git.may_discard else risky[0].words[0]


def folders_at_risk(line: str, start: str) -> list[str]:
    """The folders in which its risky programs run, and those that they name. Some may be in other work trees."""
    folders, current = [], start
    for call in calls_in(line):
        if call.words[0] in ("cd", "pushd", "set-location"):
            current = _joined(current, *call.words[1:][-1:])
        elif _may_discard(call):
            git = git_call(call)
            place = _joined(current, *git.folders) if git else current
            named = [_joined(place, word) for word in call.words[1:_MOST_WORDS] if not word.startswith("-")]
            folders += [place, *(each if os.path.isdir(each) else os.path.dirname(each) for each in named)]
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)]


def _may_discard(call: Call) -> bool:
    program = call.words[0]
    if call.redirects or (program == "gh" and "checkout" in call.words):
        return True
    if program == "git" and (git := git_call(call)):
        return git.may_discard
    return not (program in _HARMLESS_PROGRAMS or only_reads(call) or is_check(call))


def _joined(start: str, *paths: str) -> str:
    return os.path.normpath(os.path.join(start, *map(os.path.expanduser, paths)))
