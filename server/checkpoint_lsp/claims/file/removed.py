"""Judging the files that an instruction file cites. Many of its paths are examples, so only git's history counts."""

import posixpath
from collections.abc import Iterator, Mapping

from ...analysis.claims.model import Claim
from ...fs.content import normalise
from ...git.file_history import last_deletions
from ...git.repository import Git
from ...note.reference import Certainty, Reference
from ...note.target import Presence, Target
from ...workspace.instructions import folder_governed_by
from ...workspace.resolve import Resolver
from ..context import CheckContext
from ..model import Outcome, Verdict
from .baselines import Baselines
from .compare import baseline_of
from .evidence import Basis, FileEvidence, FileVerdict, Provenance
from .renames import find_rename

_Deletions = Mapping[str, str | None]
"""The commit that deleted each file, or None if that is not committed yet."""


def judge_removed_files(context: CheckContext) -> Iterator[FileVerdict]:
    """Call a cited file or folder gone if it is missing, and the repository once had it. No content is compared."""
    cited = Resolver(context.workspace, context.checkpoint).resolve_all(context.checkpoint.references)
    missing = {each for each, target in cited if target.presence is Presence.MISSING and _may_be_dead(context, each)}
    deletions, baselines = _deletions(context, missing), Baselines(context)
    for reference, target in cited:
        evidence = _removal(context, baselines, reference, deletions) if reference in missing else None
        outcome = Outcome.GONE if evidence else Outcome.UNKNOWN
        yield Verdict(Claim(reference.span, reference), outcome, evidence or FileEvidence(target))


def _may_be_dead(context: CheckContext, reference: Reference) -> bool:
    """Whether the line needs the file to exist, and cannot mean another one of the same name."""
    ending, index = _ending(reference), context.workspace.index
    is_pattern = "..." in ending or context.checkpoint.source.text.startswith(("...", "…"), reference.path_span.end)
    if reference.certainty is Certainty.EXCUSED or not ending or is_pattern:
        return False
    if not {"/", "."} & set(ending):  # one word, which in a drawn tree or a sentence could be any folder
        is_set_off = reference.is_link or context.checkpoint.source.text.endswith("`", 0, reference.path_span.start)
        if not (is_set_off and reference.path.endswith("/")):
            return False
    return "/" in ending or reference.is_link or not (index.ending_with(ending) or index.folder_ending_with(ending))


def _deletions(context: CheckContext, missing: set[Reference]) -> _Deletions:
    workspace = context.workspace
    if not (missing and workspace.git.head):
        return {}
    git = Git(workspace.root, workspace.git.cache, workspace.deadline)  # so that a slow walk ends no other query
    committed = last_deletions(git, workspace.git.head, sorted(set(map(_ending, missing))))
    if committed is None:
        context.past.search_gap = "git could not search the history for its files"
    return {**(committed or {}), **dict.fromkeys(workspace.status.changed())}


def _removal(
    context: CheckContext, baselines: Baselines, reference: Reference, deletions: _Deletions
) -> FileEvidence | None:
    """Return the evidence that the reference means a file or folder that has been deleted or renamed."""
    workspace = context.workspace
    for path, file in _meant(context, reference, deletions):
        commit = workspace.history.commit(name) if (name := deletions[file]) else None
        before = next(iter(commit.parents), None) if commit else workspace.git.head
        is_absent = not (workspace.root / path).exists() and not workspace.index.ignore.covers(file)
        if path != file and not _went_as_a_whole(context, reference, path, deletions, name):
            continue
        if before and is_absent and (commit or workspace.git.blob_name(before, file)):
            renamed = _new_path(baselines, reference, path, before) if path == file else None
            return FileEvidence(Target(Presence.MISSING, path, existed=True), renamed_to=renamed, deleted_by=commit)
    return None


def _meant(context: CheckContext, reference: Reference, deletions: _Deletions) -> Iterator[tuple[str, str]]:
    """Yield each deleted path that the reference may mean, with a deleted file that is it or was in it.

    A whole path counts whenever it was deleted. The end of one counts only if that was after the line was written,
    since any project has had a `config.json` somewhere.
    """
    own, ending = context.checkpoint.path, _ending(reference)
    folders = (folder_governed_by(own), "", f"{posixpath.dirname(own)}/")
    whole = [posixpath.normpath(folder + reference.path).lstrip("/") for folder in folders]
    for path in dict.fromkeys(whole):
        yield from ((path, file) for file in deletions if f"{file}/".startswith(f"{path}/"))
    for file, commit in deletions.items():
        before, found, _ = f"/{file}/".partition(f"/{ending}/")
        if found and file.startswith(folders[0]) and _is_since_line(context, reference, commit):
            yield f"{before}/{ending}"[1:], file


def _went_as_a_whole(
    context: CheckContext, reference: Reference, folder: str, deletions: _Deletions, commit: str | None
) -> bool:
    """Whether a commit since the line was written took most of the files that a folder ever had.

    Git knows no empty folders, so it also loses one that files only pass through.
    """
    inside = [each for path, each in deletions.items() if path.startswith(f"{folder}/")]
    return inside.count(commit) > len(inside) / 2 and _is_since_line(context, reference, commit)


def _is_since_line(context: CheckContext, reference: Reference, commit: str | None) -> bool:
    written_on = context.past.commit_at(reference.span)
    if commit is None or written_on is None:
        return commit is None
    return bool(context.workspace.history.sides(written_on, commit).right)


def _new_path(baselines: Baselines, reference: Reference, path: str, before: str) -> str | None:
    content = baselines.git.content(before, path)
    baseline = None if content is None else baseline_of(path, normalise(content), None)
    return find_rename(baselines, path, reference.path, Basis(baseline, Provenance.COMMIT, commit=before))


def _ending(reference: Reference) -> str:
    """Return the parts of a path that every file which it may mean has."""
    return "/".join(part for part in reference.path.split("/") if part not in ("", ".", ".."))
