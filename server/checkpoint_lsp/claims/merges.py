"""Whether a branch's work has been merged. A squash or a rebase records no parent, so their commits are compared."""

import re

from ..git.branches import has_only_borrowed_commits, merge_base, patch_id, was_fast_forwarded
from ..git.process import text_of
from ..note.commit import Commit
from ..workspace.workspace import Workspace, memoized
from .evidence import Merge

_USUAL_TRUNKS = ("main", "master", "develop", "trunk")

_MOST_PATCHES = 3


@memoized
def trunks(workspace: Workspace) -> list[str]:
    """Return the names of the main branches: the remotes' default ones, and the usual four."""
    return list(dict.fromkeys([*workspace.git.default_branches, *_USUAL_TRUNKS]))


@memoized
def trunk_tips(workspace: Workspace) -> dict[str, str]:
    """Return the main branches' commits, here and at the remotes, by short name."""
    return {name: tip for trunk in trunks(workspace) for name, tip in tips_of(workspace, trunk).items()}


def tips_of(workspace: Workspace, branch: str) -> dict[str, str]:
    """Return a branch's commits here and at the remotes, by short name. The local one is first."""
    branch = re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: text_of(bytes.fromhex(byte[1])), branch)
    here, remote = f"refs/heads/{branch}", rf"refs/remotes/[^/]+/{re.escape(branch)}"
    refs = [(name, tip) for name, tip in workspace.git.refs.items() if name.endswith(branch)]
    return {name.split("/", 2)[2]: tip for name, tip in refs if name == here or re.fullmatch(remote, name)}


def is_unmerged(workspace: Workspace, branch: str) -> bool:
    """Whether the branch exists, here or at a remote, and has work that HEAD lacks."""
    head = workspace.git.head
    tips = set(tips_of(workspace, branch).values())
    return any(head and lacks_work(workspace, head, tip) for tip in tips)


@memoized
def merge_of(workspace: Workspace, branch: str, saved_on: str | None = None) -> Merge | None:
    """Find a branch's merge into a main one. `saved_on` is one of its commits, in case it has been deleted."""
    tips = trunk_tips(workspace)
    if branch in trunks(workspace) or not tips:
        return None
    tip = next(iter(tips_of(workspace, branch).values()), None) or (saved_on and workspace.history.resolve(saved_on))
    for target in dict.fromkeys(tips.values()):
        into = next(name for name in tips if tips[name] == target)
        if merge := _merge_into(workspace, Merge(branch, into), tip, target):
            return None if _is_of_another_branch(workspace, merge) else merge
    return None


def _is_of_another_branch(workspace: Workspace, merge: Merge) -> bool:
    """Whether the merged commits are only those of the branch that this one was cut from."""
    if merge.commit is None or _merges_by_name(merge.commit, merge.branch):
        return False
    return has_only_borrowed_commits(workspace.git, merge.branch)


def _merges_by_name(commit: Commit, branch: str) -> bool:
    merged = commit.subject.partition(" into ")[0]
    return commit.is_merge and re.search(rf"^Merge.*?[ '/]{re.escape(branch)}(?:'|$)", merged) is not None


def merge_of_commit(workspace: Workspace, name: str) -> Merge | None:
    """Find the merge of a commit whose branch is not known. A forge's squash names its pull request."""
    commit, into = workspace.history.commit(name), workspace.git.branch
    if commit is None or into is None or into not in trunks(workspace) or workspace.git.head is None:
        return None
    later = workspace.history.read_ends(workspace.history.sides(name, workspace.git.head).right)
    by = commit if re.search(r"\(#\d+\)$", commit.subject) else _merge_that_brought(name, later)
    return Merge("", into, by) if by else None


def merge_of_request(workspace: Workspace, number: str) -> Commit | None:
    """Return the recent commit that a forge made of a pull request."""
    merged = re.compile(rf"^Merged? (?:pull request|PR) #?{number}\b|\(#{number}\)$")
    recent = workspace.history.recent(workspace.git.head) if workspace.git.head else []
    return next((commit for commit in recent if merged.search(commit.subject)), None)


def _merge_into(workspace: Workspace, merge: Merge, tip: str | None, target: str) -> Merge | None:
    history = workspace.history
    own, later = history.sides(tip, target) if tip else ([], [])
    if tip and own:
        copy = _copy_of(workspace, tip, own, later)
        return merge._replace(commit=copy) if copy else None
    commits = history.read_ends(later) if tip else history.recent(target)
    by_name = (each for each in commits if _merges_by_name(each, merge.branch))
    if commit := next(by_name, None) or (tip and _merge_that_brought(tip, commits)):
        return merge._replace(commit=commit)
    return merge if tip and was_fast_forwarded(workspace.git, merge.branch) else None


def _merge_that_brought(tip: str, later: list[Commit]) -> Commit | None:
    """Return the last commit on the line of first parents whose first parent lacks the tip."""
    having = {tip}
    for commit in reversed(later):
        if not having.isdisjoint(commit.parents):
            having.add(commit.id)
    by_id = {commit.id: commit for commit in later}
    on_line = later[0] if later else None
    while on_line and on_line.id in having:
        if on_line.parents[0] not in having:
            return on_line
        on_line = by_id.get(on_line.parents[0])
    return None


def lacks_work(workspace: Workspace, target: str, tip: str) -> bool:
    """Whether a tip has work that has not reached the target, by a merge, a squash or a rebase."""
    own, later = workspace.history.sides(tip, target)
    return bool(own) and _copy_of(workspace, tip, own, later) is None


def _copy_of(workspace: Workspace, tip: str, own: list[str], later: list[str]) -> Commit | None:
    """Return the later commit with which all of a branch's own work had arrived."""
    history = workspace.history
    originals = [commit for commit in history.read_ends(own) if not commit.is_merge]
    candidates = history.read_ends(later)
    if not originals or not candidates:
        return None
    # One that was never committed anew only shares its second and its subject, as two agents' commits can.
    rebased = {commit.identity: commit for commit in candidates if commit.committed != commit.authored}
    if all(commit.identity in rebased for commit in originals):
        return rebased[originals[0].identity]
    fork = merge_base(workspace.git, tip, later[0])
    results = history.results_between(fork, tip) if fork else set()
    results = {each for each in results if not workspace.is_bookkeeping(each[0])} or results
    written = history.results_of(candidates if results else [])
    brought = {each: commit for commit in reversed(candidates) for each in written.get(commit.id, ())}
    if results and results <= brought.keys():
        return min((brought[each] for each in results), key=candidates.index)
    paths = {path for path, _ in results}
    alike = [commit for commit in reversed(candidates) if paths and paths <= set(commit.paths)][:_MOST_PATCHES]
    patch = patch_id(workspace.git, fork, tip) if alike and fork else None
    return next((each for each in alike if patch and patch_id(workspace.git, f"{each.id}^", each.id) == patch), None)
