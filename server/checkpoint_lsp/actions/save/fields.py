"""Drafts: reading one from JSON, filling it from the journal, and judging its fields."""

import re
from dataclasses import replace
from typing import Any

from ...claims.merges import trunks
from ...clock import now
from ...errors import UsageError
from ...fs.content import count_lines, read_content
from ...note.names import is_autosave_name, is_forbidden, kebab
from ...note.parser.escape import code_span
from ...note.roles import Role
from ...note.writer.render import Draft
from ...text import resources
from ...text.redaction import redact, redact_command, truncate
from ...text.source import one_line
from ...workspace.workspace import Workspace
from ..resume.unsaved_work import JournalSummary
from ..select.catalog import Catalog

LISTS = (Role.PROGRESS, Role.BLOCKERS, Role.DECISIONS, Role.TRIED)
"""Each is also the name of a field of a Draft."""
FAILED_COMMAND = "Last failed command"
MOST_ITEMS = 20
_MOST_FILES = 50
_LONGEST_TASK = 300
_RESERVED = re.compile(r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?:\..*)?")


def draft_from_json(fields: Any) -> Draft:
    given = resources.without_nulls(fields)
    if wrong := resources.violation("draft", given):
        raise UsageError(f"The checkpoint's fields are wrong: {wrong}.")
    values: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in given.items()}
    return Draft(**values)


def newly_filled(before: Draft, after: Draft) -> str:
    """The names of the fields that only the second has, for the user."""
    fields = [
        name for name in ("task", "next_action", *LISTS, "files") if getattr(before, name) != getattr(after, name)
    ]
    return ", ".join(name.replace("_", " ") for name in fields)


def with_unsaved_work(workspace: Workspace, draft: Draft) -> Draft:
    """Take what the draft still lacks from the journal. Only a save that someone asked for may, since it has words."""
    work = JournalSummary(Catalog(workspace, with_found=False)).being_saved(now().timestamp())
    if work is None:
        return draft
    files = [path for path in work.files if (workspace.root / path).exists()]
    return replace(
        draft,
        task=draft.task or one_line(next(iter(work.requests), ""), _LONGEST_TASK),
        next_action=draft.next_action or one_line(next(iter(work.todos), ""), _LONGEST_TASK),
        progress=draft.progress or tuple(one_line(text, _LONGEST_TASK) for text in work.done[-MOST_ITEMS:]),
        blockers=draft.blockers or tuple(map(failure_blocker, work.failed)),
        files=draft.files or tuple(files[:MOST_ITEMS]),
    )


def redacted(draft: Draft) -> Draft:
    lists: dict[str, Any] = {role: tuple(map(redact, getattr(draft, role))) for role in (*LISTS, Role.FILES)}
    return replace(draft, task=redact(draft.task), next_action=redact(draft.next_action), **lists)


def suggested_name(workspace: Workspace, task: str) -> str:
    branch = workspace.git.branch or ""
    by_branch = "" if branch in trunks(workspace) else kebab(branch.rpartition("/")[2])
    return _if_usable(by_branch) or name_from_task(task)


def name_from_task(task: str) -> str:
    return _if_usable(kebab(task, 5))


def changed_paths(workspace: Workspace) -> list[str]:
    """The uncommitted files that a checkpoint could cite."""
    changed = workspace.without_bookkeeping(workspace.uncommitted.paths)
    return [path for path in changed if (workspace.root / path).exists()][:_MOST_FILES]


def name_problem(name: str) -> str | None:
    """Why no file can safely have this name."""
    if not name.strip():
        return "A name is needed, like build-login-page."
    if re.search(r'[/\\<>:"|?*\x00-\x1f\x7f\ud800-\udfff]|^[.\s-]|[.\s]$', name):
        return "A name cannot be a path or hold special characters. Use words and hyphens, like build-login-page."
    if name.isdigit():
        return "A number cannot be a name, because `restore N` counts checkpoints. Add words."
    if (
        _RESERVED.fullmatch(name)
        or is_autosave_name(name)
        or name.lower() in ("autosave-log", "readme", "session-state")
    ):
        return f'"{name}" is a reserved name. Name it after the task, like build-login-page.'
    return "The name is too long. Keep it under 100 bytes." if len(name.encode()) > 100 else None


def editor_place(workspace: Workspace, path: str, line: int) -> str:
    """A citation of an editor's position. An editor has a line after the last line end, and unsaved ones."""
    last = count_lines(read_content(workspace.root, path) or b"")
    return code_span(f"{path}:{min(line, last)}" if last else path)


def suggested_blockers(
    workspace: Workspace, problems: list[tuple[str, int, str]], failed_command: str | None
) -> list[str]:
    """From the editor's errors, as path, line and message, and the last failed command."""
    found = [f"Error in {editor_place(workspace, path, line)}: {truncate(text)}" for path, line, text in problems[:10]]
    if failed_command:
        found.append(failure_blocker(failed_command))
    return found


def failure_blocker(command: str) -> str:
    return f"{FAILED_COMMAND}: {code_span(one_line(redact_command(command), 300))}"


def _if_usable(name: str) -> str:
    return "" if name_problem(name) or is_forbidden(name) else name
