"""Saving an authored checkpoint."""

from dataclasses import replace
from datetime import datetime

from ..document.encoding import Encoding
from ..document.header import write_header
from ..document.model import Editor, Header
from ..document.parse import name_of
from ..document.render import Draft, render, update
from ..document.secrets import find_secrets
from ..document.text import apply_edits
from ..errors import CheckpointError, UnsavedChanges, describe
from ..workspace.config import AGENTS_CONFIG
from ..workspace.files import Unreadable, writable, write_file
from ..workspace.view import Workspace
from .catalog import Catalog
from .check import Report, check, check_text, now
from .drafts import filled, name_problem
from .lifecycle import keep_copy
from .stack import ancestors
from .stamp import note_work, stamped, tidy
from .timeline import timeline_path, write_current


class Refused(CheckpointError):
    """The draft would make an incomplete checkpoint. `report` has its findings."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report


class NameTaken(CheckpointError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} already exists. Choose another name, or use --force; the old text stays recoverable.")


def save(
    workspace: Workspace,
    draft: Draft,
    *,
    dialect: str | None = None,
    force: bool = False,
    editors: tuple[Editor, ...] = (),
    unsaved: frozenset[str] = frozenset(),
) -> Report:
    """Write the draft and check the result. `unsaved` lists the files that have changes in an editor."""
    dialect, moment = dialect or workspace.config.dialect, now()
    draft = filled(workspace, replace(draft, name=draft.name.removesuffix(".md")))
    if problem := name_problem(draft.name):
        raise CheckpointError(problem)
    _refuse_if_incomplete(workspace, draft, dialect, moment)
    try:
        with workspace.store.lock():
            path, written = _write(workspace, draft, dialect, moment, force, editors, unsaved)
            tidy(workspace)
    except (OSError, Unreadable) as error:
        text = render(draft, dialect, moment, synonyms=workspace.config.synonyms)
        raise CheckpointError(
            f"The checkpoint could not be written: {describe(error)}. Here is your text:\n\n{text}"
        ) from error
    return check(workspace, workspace.load(path), witness=lambda reference: reference.claim in written)


def _refuse_if_incomplete(workspace: Workspace, draft: Draft, dialect: str, moment: datetime) -> None:
    path = _default_path(workspace, draft, dialect, moment)
    report = check_text(
        workspace, workspace.parse(path, render(draft, dialect, moment, synonyms=workspace.config.synonyms))
    )
    reasons = [f"{finding.rule}: {finding.message}" for finding in report.findings if finding.severity == "error"]
    if not reasons:  # these hold however the rules are graded
        roles = ("task", "next", "progress", "blockers", "decisions", "tried", "files")
        text = "\n".join([draft.name, *(text for role in roles for text in draft.texts(role))])
        reasons = [f"secret: This holds {kind}. Remove it." for _, kind in find_secrets(text)]
        reasons += [] if report.checkpoint.steps else ["missing-next-action: Give the very next step."]
    if not draft.task.strip():
        reasons.append("missing-section: Give the task, in one line.")
    if reasons:
        raise Refused("Not saved.\n" + "\n".join(f"- {reason}" for reason in reasons), report)


def _default_path(workspace: Workspace, draft: Draft, dialect: str, moment: datetime) -> str:
    if dialect == "ledger" and not workspace.config.ledger_enabled:
        raise CheckpointError(f"No ledger is written, because `session.ledger` is not true in {AGENTS_CONFIG}.")
    if dialect == "timeline":
        return timeline_path(workspace, moment, draft.name)
    return {"team": "docs/SESSION-CHECKPOINT.md", "ledger": workspace.config.ledger_path}.get(
        dialect, f"memory/checkpoints/{draft.name}.md"
    )


def _existing_path(workspace: Workspace, draft: Draft, dialect: str, path: str) -> str | None:
    """The file that this save would replace. Case does not count, since it does not on every system."""
    for other in workspace.paths():
        is_timeline = dialect == "timeline" and other.startswith(".session/")
        if other.casefold() == path.casefold() or (
            is_timeline and workspace.load(other).name.casefold() == draft.name.casefold()
        ):
            return other
    return path if (workspace.root / path).exists() else None


def _write(
    workspace: Workspace,
    draft: Draft,
    dialect: str,
    moment: datetime,
    force: bool,
    editors: tuple[Editor, ...],
    unsaved: frozenset[str],
) -> tuple[str, str]:
    """Returns the path, and the text that is new in it."""
    path, synonyms = _default_path(workspace, draft, dialect, moment), workspace.config.synonyms
    existing, is_shared = _existing_path(workspace, draft, dialect, path), dialect in ("team", "ledger")
    path = existing or path
    writable(workspace.root, path)
    if existing and not (force or is_shared):
        raise NameTaken(path)
    if path in unsaved:
        raise UnsavedChanges(path)
    old = workspace.load(path) if existing else None
    header = Header(parent=_parent_name(workspace, draft, path), editors=editors)
    text = written = render(draft, dialect, moment, workspace.git.branch, synonyms)
    encoding = Encoding()
    if old and is_shared:
        if problem := old.unreadable or (old.header_problem and old.header_problem.message):
            raise Unreadable(f"{path} cannot be updated, because {problem}")
        edits = update(old, draft, dialect, moment, workspace.git.branch, synonyms)
        text, encoding = apply_edits(old.source.text, edits), workspace.read(path).encoding
        check(workspace, old)  # which notes the baselines of the lines that stay
        kept = old.header or Header()
        header = replace(header, files=kept.files, unknown=kept.unknown, parent=header.parent or kept.parent)
    checkpoint = workspace.parse(path, text)
    changed = workspace.git.changed_files()
    header = replace(
        header, name=None if name_of(path) == draft.name else draft.name, created=moment.isoformat(timespec="seconds")
    )
    renewed = {reference.path for reference in workspace.parse(path, written).references}
    header = stamped(workspace, checkpoint, header, changed, only=renewed)
    if old:
        keep_copy(workspace, old)
    try:
        content = encoding.encode(apply_edits(text, [write_header(checkpoint.source, header)]))
        write_file(workspace.root, path, content, exclusive=not existing)
    except FileExistsError as error:
        raise NameTaken(path) if (workspace.root / path).exists() else error from None
    if dialect == "timeline":
        write_current(workspace, checkpoint)
    note_work(workspace, changed)
    return path, written


def _parent_name(workspace: Workspace, draft: Draft, path: str) -> str | None:
    if not draft.parent:
        return None
    parent = Catalog(workspace).find(draft.parent)
    if any(other.path == path for other in [parent, *ancestors(workspace, parent)[0]]):
        raise CheckpointError(f"{parent.name} cannot be the parent of {draft.name}: the parents would form a cycle.")
    return parent.name
