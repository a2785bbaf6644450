"""Gathering the facts about a checkpoint's references and branch."""

from ..document.model import Baseline, Checkpoint, LineRange, Reference
from ..document.text import plural
from ..rules.model import FileFact
from .content import compare, count_lines, differences, split_lines
from .evidence import Baselines, Evidence
from .files import Unreadable, read_bytes
from .resolve import Resolver
from .suggest import find_rename, similar_paths
from .view import Workspace


def survey(baselines: Baselines) -> tuple[FileFact, ...]:
    """One fact for each reference. Files are read and hashed anew every time: sizes and times can lie."""
    workspace, checkpoint = baselines.workspace, baselines.checkpoint
    resolver, facts = Resolver(workspace, checkpoint), []
    judged: dict[tuple[object, ...], FileFact] = {}
    pairs = [(reference, resolver.resolve(reference)) for reference in checkpoint.references]
    baselines.prepare(pairs)
    for reference, fact in pairs:
        if fact.state == "file" and (fact.path == checkpoint.path or workspace.is_bookkeeping(fact.path or "")):
            fact = fact._replace(state="unchecked")
        elif fact.state in ("file", "missing"):
            evidence = baselines.evidence(reference, fact)
            key = (fact, reference.key, reference.certainty, evidence.baseline, evidence.since, evidence.doubt)
            if key not in judged:
                judged[key] = (_judge if fact.state == "file" else _explain)(baselines, reference, fact, evidence)
            fact = judged[key]
        facts.append(fact)
    baselines.keep_notes()
    return tuple(facts)


def other_branch(workspace: Workspace, checkpoint: Checkpoint) -> str | None:
    """The current branch, if the checkpoint's branch has work that it lacks."""
    current = checkpoint.branch and workspace.git.branch
    return (
        current
        if current and current != checkpoint.branch and workspace.git.is_unmerged(checkpoint.branch or "")
        else None
    )


def _judge(baselines: Baselines, reference: Reference, fact: FileFact, evidence: Evidence) -> FileFact:
    assert fact.path
    content = baselines.content(fact.path)
    if content is None:
        return fact._replace(evidence=_why_unread(baselines.workspace, fact.path))
    fact = fact._replace(
        line_count=count_lines(content),
        baseline=evidence.baseline,
        weak=bool(evidence.doubt),
    )
    if evidence.baseline is None:
        changed = evidence.modified_since
        return fact._replace(
            verdict="changed" if changed else "unknown", evidence=evidence.since if changed else evidence.doubt or ""
        )
    is_plain = evidence.baseline.lines is None or evidence.baseline.copies == 1
    verdict, place = compare(evidence.baseline, content, None if is_plain else evidence.old())
    if verdict == "unknown" and is_plain:
        verdict, place = compare(evidence.baseline, content, evidence.old())
    if verdict == "unknown":
        return fact._replace(evidence="the cited lines stand several times in the file")
    if verdict == "verified":
        return fact._replace(
            verdict="unknown" if evidence.doubt else "verified", evidence=evidence.doubt or evidence.since
        )
    fact = fact._replace(verdict=verdict, evidence=evidence.since, place=place)
    return fact if verdict == "moved" else _measure(baselines, fact, evidence, content)


def _measure(baselines: Baselines, fact: FileFact, evidence: Evidence, content: bytes) -> FileFact:
    """Add the size and the place of a change."""
    assert fact.path and evidence.baseline
    old, parts, cited = evidence.old(), [], evidence.baseline.lines
    place = cited
    if old is not None and b"\0" not in old + content:
        stretches = _touching(differences(split_lines(old), split_lines(content)), evidence.baseline)
        if stretches:
            parts.append(f"+{sum(m - k for _, _, k, m in stretches)} -{sum(j - i for i, j, _, _ in stretches)}")
            place = LineRange(stretches[0][2] + 1, max(stretches[0][3], stretches[0][2] + 1))
    if commits := evidence.commit and baselines.git.commits_since(evidence.commit, fact.path):
        parts.append(plural(commits, "commit"))
    return fact._replace(extent=", ".join(parts), place=place)


def _touching(stretches: list[tuple[int, int, int, int]], baseline: Baseline) -> list[tuple[int, int, int, int]]:
    cited = baseline.lines
    return [
        stretch for stretch in stretches if cited is None or (stretch[0] < cited.last and stretch[1] >= cited.first)
    ]


def _explain(baselines: Baselines, reference: Reference, fact: FileFact, evidence: Evidence) -> FileFact:
    """Say where a dead reference's file has gone."""
    if not fact.is_dead(reference) or not fact.path:
        return fact
    old_path = evidence.baseline.path if evidence.baseline else fact.path
    fact = fact._replace(path=old_path, baseline=evidence.baseline)
    if renamed := find_rename(baselines, old_path, reference.path, evidence):
        content = baselines.content(renamed) or b""
        verdict = compare(evidence.baseline, content, None).verdict if evidence.baseline else "unknown"
        return fact._replace(renamed_to=renamed, verdict="unknown" if verdict in ("verified", "unknown") else "changed")
    if "{" in reference.path:
        return fact
    return fact._replace(similar=similar_paths(baselines.workspace, old_path, reference.path))


def _why_unread(workspace: Workspace, path: str) -> str:
    try:
        read_bytes(workspace.root, path)
    except Unreadable as error:
        return str(error)
    return "it could not be read"
