"""A checkpoint's fields: reading them from JSON, filling in what is missing, and validating the name."""

import re
from dataclasses import replace
from typing import Any

from ...claims.merges import trunks
from ...errors import UsageError
from ...fs.content import count_lines, read_content
from ...note.names import is_autosave_name, is_forbidden, kebab
from ...note.parser.escape import code_span
from ...note.parser.numbered_lists import as_items
from ...note.roles import Role
from ...note.writer.render import Draft
from ...text import resources
from ...text.display import one_line
from ...text.redaction import redact, redact_command, truncate
from ...workspace.workspace import Workspace

LISTS = (Role.PROGRESS, Role.BLOCKERS, Role.CONSTRAINTS, Role.QUESTIONS, Role.DECISIONS, Role.TRIED)
"""The roles whose fields are lists. Each is also the name of a field of `Draft`."""
FAILED_COMMAND = "Last failed command"
MOST_ITEMS = 20
_MOST_FILES = 50
_RESERVED = re.compile(r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?:\..*)?")


def draft_from_json(fields: Any) -> Draft:
    """Return the fields of a JSON object. Raises UsageError if it breaks schemas/draft.schema.json."""
    given = resources.without_nulls(fields)
    if wrong := resources.violation("draft", given):
        raise UsageError(f"The checkpoint's fields are wrong: {wrong}.")
    values: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in given.items()}
    steps = values.pop("next_action", ())
    return Draft(**values).with_plan(as_items((steps,) if isinstance(steps, str) else steps))


def newly_filled(before: Draft, after: Draft) -> str:
    """Return the names of the fields that differ, joined for a message."""
    fields = [
        name for name in ("task", "next_action", *LISTS, "files") if getattr(before, name) != getattr(after, name)
    ]
    return ", ".join(name.replace("_", " ") for name in fields)


def redacted(draft: Draft) -> Draft:
    lists: dict[str, Any] = {
        name: tuple(map(redact, getattr(draft, name))) for name in (*LISTS, "files", "later_steps")
    }
    lines: dict[str, Any] = {name: redact(getattr(draft, name)) for name in ("task", "next_action", "now")}
    return replace(draft, remarks=tuple((redact(path), redact(text)) for path, text in draft.remarks), **lines, **lists)


def suggested_name(workspace: Workspace, task: str) -> str:
    """Return a name from the branch, or on a trunk from the task. It is empty if neither gives a usable one."""
    branch = workspace.git.branch or ""
    by_branch = "" if branch in trunks(workspace) else kebab(branch.rpartition("/")[2])
    return _if_usable(by_branch) or name_from_task(task)


def name_from_task(task: str) -> str:
    return _if_usable(kebab(task, 5))


def changed_paths(workspace: Workspace) -> list[str]:
    """Return the uncommitted files that a checkpoint could cite."""
    changed = workspace.without_bookkeeping(workspace.uncommitted.paths)
    return [path for path in changed if (workspace.root / path).exists()][:_MOST_FILES]


def name_problem(name: str) -> str | None:
    """Return why a checkpoint's file cannot safely have this name, or None if it can."""
    if not name.strip():
        return "A name is needed, like build-login-page."
    if re.search(r'[/\\<>:"|?*\x00-\x1f\x7f\ud800-\udfff]|^[.\s-]|[.\s]$', name):
        return "A name cannot be a path or hold special characters. Use words and hyphens, like build-login-page."
    if name.isdigit():
        return "A number cannot be a name, because checkpoints are also chosen by their numbers. Add words."
    if (
        _RESERVED.fullmatch(name)
        or is_autosave_name(name)
        or name.lower() in ("autosave-log", "readme", "session-state")
    ):
        return f'"{name}" is a reserved name. Name it after the task, like build-login-page.'
    return "The name is too long. Keep it under 100 bytes." if len(name.encode()) > 100 else None


def cite_position(workspace: Workspace, path: str, line: int) -> str:
    """Return a citation of a cursor's line, clamped to the file: an editor can have more lines than the disk."""
    last = count_lines(read_content(workspace.root, path) or b"")
    return code_span(f"{path}:{min(line, last)}" if last else path)


def suggested_blockers(
    workspace: Workspace, problems: list[tuple[str, int, str]], failed_command: str | None
) -> list[str]:
    """Return blockers for the editor's errors, given as path, line and message, and the last failed command."""
    found = [f"Error in {cite_position(workspace, path, line)}: {truncate(text)}" for path, line, text in problems[:10]]
    if failed_command:
        found.append(failure_blocker(failed_command))
    return found


def failure_blocker(command: str) -> str:
    """Return the blocker that names a failed command, redacted."""
    return f"{FAILED_COMMAND}: {code_span(one_line(redact_command(command), 300))}"


def _if_usable(name: str) -> str:
    return "" if name_problem(name) or is_forbidden(name) else name
