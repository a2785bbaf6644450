"""A note's findings grouped by cause, for a person: one commit, one deleted folder or one changed file is one entry."""

import posixpath
from collections.abc import Hashable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ..analysis.claims.model import ClaimedState
from ..analysis.findings import Finding, Severity
from ..claims.file.evidence import FileEvidence, FileVerdict
from ..claims.model import Outcome
from ..note.commit import Commit
from ..rules.contradictions import dead_command, dead_symbol, maybe_done, stale_git_state
from ..rules.links import dead_lines, dead_link
from ..rules.model import Checked
from ..rules.staleness import branch_merged, branch_mismatch, moved_lines, stale_file, stale_lines
from ..rules.wording import unshared_message
from ..text.display import join_first, plural
from ..text.redaction import truncate
from .model import Since

_MOST_NAMED = 3
_ABOUT_FILES = (dead_link.name, dead_lines.name, stale_file.name, stale_lines.name, moved_lines.name)


class Kind(IntEnum):
    """What has happened, the worst first."""

    ERROR = auto()
    OTHER_BRANCH = auto()
    BRANCH_MERGED = auto()
    NEVER_ARRIVED = auto()
    FILE_GONE = auto()
    GIT_STATE = auto()
    NAME_GONE = auto()
    COMMAND_GONE = auto()
    RENAMED = auto()
    MAYBE_DONE = auto()
    OTHER = auto()
    LINES_CHANGED = auto()
    FILE_CHANGED = auto()
    HEAD_MOVED = auto()
    MOVED = auto()


class Effect(NamedTuple):
    """A finding, with the facts by which it is grouped and worded."""

    finding: Finding
    kind: Kind
    name: str = ""
    """The file, name or command that it is about."""
    path: str = ""
    """The file that held the name or the command."""
    commit: Commit | None = None
    file: FileEvidence | None = None
    has_existed: bool = False
    """Whether a missing file is known to have been there."""


class Cause(NamedTuple):
    """Findings that one event explains."""

    effects: Sequence[Effect]
    """The worst first."""

    @property
    def kind(self) -> Kind:
        return self.effects[0].kind

    @property
    def commit(self) -> Commit | None:
        return self.effects[0].commit

    @property
    def summary(self) -> str:
        """A sentence for each kind of effect, with names in backticks."""
        by_kind: dict[Kind, list[Effect]] = {}
        for each in self.effects:
            by_kind.setdefault(each.kind, []).append(each)
        if Kind.BRANCH_MERGED in by_kind:
            by_kind.pop(Kind.GIT_STATE, None)
        if len(by_kind) > 1:
            by_kind.pop(Kind.MOVED, None)
        return " ".join(map(_sentence, by_kind.values()))


def causes_of(checked: Checked, findings: Sequence[Finding], since: Since) -> list[Cause]:
    """Group the findings, the worst cause first. Of two that are as bad, that with more findings goes first."""
    effects = sorted(_effects(checked, findings, since), key=lambda each: (each.kind, each.finding.span))
    gone = {each.name: each for each in effects if each.kind is Kind.FILE_GONE}
    folders = _folders(list(gone))
    groups: dict[Hashable, list[Effect]] = {}
    for effect in effects:
        groups.setdefault(_key(gone.get(effect.path, effect), folders), []).append(effect)
    return sorted(map(Cause, groups.values()), key=lambda each: (_rank(each), -len(each.effects)))


def _rank(cause: Cause) -> Kind:
    """Return how bad a cause is. A path that is not known to have existed may be a mere example."""
    is_unsure = not any(each.has_existed for each in cause.effects)
    return Kind.OTHER if cause.kind is Kind.FILE_GONE and is_unsure else cause.kind


def _effects(checked: Checked, findings: Sequence[Finding], since: Since) -> Iterator[Effect]:
    verdicts = checked.verdicts
    files = {each.claim.span: each for each in checked.files}
    names = {
        (rule, claim.span): (kind, claim.asserts.name, evidence.path)
        for rule, kind, judged in (
            (dead_symbol.name, Kind.NAME_GONE, verdicts.symbols),
            (dead_command.name, Kind.COMMAND_GONE, verdicts.commands),
        )
        for claim, _, evidence in judged
        if evidence and not evidence.renamed_to
    }
    heads = {each.claim.span for each in verdicts.git_states if each.claim.asserts.state is ClaimedState.HEAD_AT}
    merge = next((each.evidence.merge for each in verdicts.branch), None)
    for finding in findings:
        if finding.rule in _ABOUT_FILES and finding.span in files:
            yield _of_file(finding, files[finding.span], since)
        elif named := names.get((finding.rule, finding.span)):
            yield Effect(finding, *named)
        elif finding.rule == branch_merged.name and merge:
            yield Effect(finding, Kind.BRANCH_MERGED, merge.branch, merge.into, merge.commit)
        elif finding.rule == stale_git_state.name and finding.span in heads:
            yield Effect(finding, Kind.HEAD_MOVED)
        else:
            yield Effect(finding, _kind_of(finding), commit=finding.commit)


def _kind_of(finding: Finding) -> Kind:
    kinds = {
        maybe_done.name: Kind.MAYBE_DONE,
        stale_git_state.name: Kind.GIT_STATE,
        branch_mismatch.name: Kind.OTHER_BRANCH,
    }
    return kinds.get(finding.rule, Kind.ERROR if finding.severity is Severity.ERROR else Kind.OTHER)


def _of_file(finding: Finding, verdict: FileVerdict, since: Since) -> Effect:
    claim, outcome, file = verdict
    path = file.path or claim.asserts.path
    commits = [] if path in since.uncommitted else [each for each in since.commits if each.status_of(path)]
    if file.unshared:
        return Effect(finding, Kind.NEVER_ARRIVED, path, file=file)
    if outcome is Outcome.GONE:
        deleted_by = next((each for each in since.commits if _deletes(each, path)), None)
        is_uncommitted = any(f"{each}/".startswith(f"{path.rstrip('/')}/") for each in since.uncommitted)
        kind, has_existed = Kind.RENAMED if file.renamed_to else Kind.FILE_GONE, is_uncommitted or file.target.existed
        return Effect(finding, kind, path, "", deleted_by, file, has_existed or deleted_by is not None)
    if outcome is Outcome.MOVED:
        return Effect(finding, Kind.MOVED, path, file=file)
    kind = Kind.FILE_CHANGED if finding.rule == stale_file.name else Kind.LINES_CHANGED
    is_by_one = len(commits) == 1 and file.change is not None and file.change.commits == 1
    return Effect(finding, kind, path, "", commits[0] if is_by_one else None, file)


def _deletes(commit: Commit, path: str) -> bool:
    """Whether the commit has deleted this file, or one in this folder."""
    return commit.status_of(path) == "D" or f"D\0{path.rstrip('/')}/" in commit.files


def _folders(gone: Sequence[str]) -> dict[str, str]:
    """Return for each missing path the outermost folder that holds it and that is missing or has missing files."""
    known = {folder for path in gone for folder in (path.rstrip("/"), posixpath.dirname(path.rstrip("/")))}
    outermost = {}
    for path in gone:
        parts = path.rstrip("/").split("/")
        outermost[path] = next(
            each for end in range(len(parts)) if (each := "/".join(parts[: end + 1]) or path) in known
        )
    return outermost


def _key(effect: Effect, folders: dict[str, str]) -> Hashable:
    finding, kind, name, path, commit, file, _ = effect
    if commit:
        return commit.id
    match kind:
        case Kind.FILE_GONE:
            return kind, folders[name]
        case Kind.RENAMED if file and file.renamed_to:
            return kind, posixpath.dirname(name), posixpath.dirname(file.renamed_to)
        case Kind.NEVER_ARRIVED if file:
            return kind, file.is_missing, file.unshared
        case Kind.NAME_GONE | Kind.COMMAND_GONE:
            return kind, path
        case Kind.GIT_STATE:
            return kind, finding.mark
    return (Kind.FILE_CHANGED, name) if file else (kind, finding.message)


def _sentence(effects: Sequence[Effect]) -> str:
    """Say what has happened, for effects of one kind."""
    first, names = effects[0], list(dict.fromkeys(each.name for each in effects))
    if first.file:
        return _about_one_file(first, first.file) if len(names) == 1 else _about_files(effects, first.file, names)
    match first.kind:
        case Kind.NAME_GONE:
            return f"{_listed(names)} {'is' if len(names) == 1 else 'are'} nowhere in the code now."
        case Kind.COMMAND_GONE:
            return f"{_code(first.path)} no longer defines {_listed(names)}."
        case Kind.BRANCH_MERGED:
            return f"The branch {_code(first.name)} has been merged into {_code(first.path)}."
        case Kind.GIT_STATE:
            marks = dict.fromkeys(each.finding.mark for each in effects)
            return " ".join(f"The work has been {each}." for each in marks)
        case Kind.MAYBE_DONE if first.commit:
            return "A step may be done." if len(effects) == 1 else f"{len(effects)} steps may be done."
    return " ".join(dict.fromkeys(each.finding.message for each in effects))


def _about_one_file(effect: Effect, file: FileEvidence) -> str:
    name, change = _code(effect.name), file.change
    size = f" (+{change.added} −{change.removed})" if change and (change.added or change.removed) else ""
    match effect.kind:
        case Kind.NEVER_ARRIVED:
            return unshared_message(name, file)
        case Kind.RENAMED:
            return f"{name} is now {_code(file.renamed_to or '')}."
        case Kind.FILE_GONE if effect.has_existed:
            return f"{name} has been deleted."
        case Kind.FILE_GONE:
            return f"{name} does not exist." + "".join(f" It may be {_code(each)}." for each in file.similar[:1])
        case Kind.MOVED:
            return f"The cited lines of {name} have only moved."
        case Kind.LINES_CHANGED:
            return (
                f"{name} ends before the cited lines."
                if file.is_past_end
                else f"The cited lines of {name} have changed."
            )
    return f"{name} has changed{size}."


def _about_files(effects: Sequence[Effect], file: FileEvidence, names: Sequence[str]) -> str:
    effect, folder = effects[0], _common_folder(names)
    count = plural(len(names), "cited path" if effect.kind is Kind.FILE_GONE else "cited file")
    files = f"{count} in {_code(f'{folder}/')}" if folder else _listed(names)
    match effect.kind:
        case Kind.NEVER_ARRIVED:
            return unshared_message(f"Each of {files}", file)
        case Kind.RENAMED:
            return f"{files} have been moved or renamed."
        case Kind.FILE_GONE:
            return (
                f"{files} have been deleted." if all(each.has_existed for each in effects) else f"{files} do not exist."
            )
        case Kind.LINES_CHANGED:
            return f"The cited lines of {_listed(names)} have changed."
    return f"{_listed(names)} have changed."


def _common_folder(paths: Sequence[str]) -> str:
    shared = []
    for parts in zip(*(path.rstrip("/").split("/") for path in paths), strict=False):
        if len(set(parts)) > 1:
            break
        shared.append(parts[0])
    return "/".join(shared)


def _listed(names: Sequence[str]) -> str:
    spans = [_code(name) for name in names]
    if 1 < len(spans) <= _MOST_NAMED:
        return f"{', '.join(spans[:-1])} and {spans[-1]}"
    return join_first(spans, _MOST_NAMED)


def _code(name: str) -> str:
    return f"`{truncate(name, 100).replace('`', '')}`"
