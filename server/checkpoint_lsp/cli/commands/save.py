"""`checkpoint save`, `note` and `autosave`."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from ...actions.save import autosave as autosaving
from ...actions.save import save_fields as saving
from ...actions.save.add_line import add_line as add_note
from ...actions.save.fields import draft_from_json
from ...actions.save.file_remarks import SEPARATOR
from ...briefing.confirmation import confirmation, note_confirmation
from ...errors import UsageError, describe
from ...workspace.workspace import Workspace
from ..streams import say
from ..terminal import print_findings


def save(
    workspace: Workspace,
    from_json: str | None,
    dialect: str | None,
    force: bool,
    update: bool,
    caller: str | None,
    conversation: str | None,
    **flags: Any,
) -> None:
    if flags["files"]:
        flags["files"] = [_from_root(workspace, path) for path in flags["files"]]
    fields = _read_json(from_json) if from_json else {}
    fields |= {key: value for key, value in flags.items() if value is not None}
    if "name" not in fields and not update:
        raise UsageError("save needs a NAME, like build-login-page.")
    checked, remarks = saving.save(
        workspace,
        draft_from_json(fields),
        dialect=dialect,
        force=force,
        update=update,
        caller=caller,
        conversation=conversation,
    )
    print_findings(workspace, checked)
    say(confirmation(checked.checkpoint, remarks))


def note(workspace: Workspace, words: list[str], name: str | None, caller: str | None) -> None:
    text = " ".join(words)
    say(note_confirmation(add_note(workspace, text, name, conversation=caller).checkpoint, text))


def autosave(workspace: Workspace, reason: str) -> None:
    if autosaving.is_allowed(workspace, reason):
        autosaving.autosave(workspace, autosaving.AutosaveRequest(reason))


def _from_root(workspace: Workspace, path: str) -> str:
    """Return a path that was typed in a subfolder relative to the root. It may end with a range or a remark."""
    if SEPARATOR in path and not os.path.exists(path):
        file, _, remark = path.partition(SEPARATOR)
        return f"{_from_root(workspace, file)}{SEPARATOR}{remark}"
    if os.path.isabs(path) or os.path.exists(path) or os.path.exists(path.partition(":")[0]):
        return workspace.relative(path) or path
    return path


def _read_json(file: str) -> dict[str, Any]:
    try:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        fields = json.loads(content, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise UsageError(f"--from-json {file}: {describe(error)}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--from-json {file}: not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise UsageError(f"--from-json {file}: the content must be a JSON object.")
    return fields


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f'the key "{key}" stands {count} times, and only one value would be kept')
    return dict(pairs)
