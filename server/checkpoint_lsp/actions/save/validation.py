"""Refusing a save because of its content."""

from collections import Counter
from typing import NamedTuple

from ...analysis.findings import Finding
from ...errors import CheckpointError
from ...note.model import Checkpoint
from ...note.roles import Role
from ...note.writer.render import Draft
from ...notices import Message
from ...rules.model import Checked
from ...text.secrets import find_secrets
from ...workspace.workspace import Workspace
from ..check.check import check_text


class Reason(NamedTuple):
    """Why a save is refused, and the rule that says so."""

    rule: str
    message: Message


NO_TASK = Reason("missing-section", Message("Give the task, in one line."))
_NO_STEP = Reason("missing-next-action", Message("Give the very next step."))


class Refused(CheckpointError):
    """The draft would make an incomplete checkpoint."""

    def __init__(self, reasons: list[Reason], checked: Checked) -> None:
        super().__init__("Not saved.\n" + "\n".join(f"- {rule}: {message}" for rule, message in reasons))
        self.text = " ".join(["Not saved.", *dict.fromkeys(each.message.text for each in reasons)])
        self.checked = checked


def refuse_if_incomplete(workspace: Workspace, draft: Draft, text: str, path: str) -> None:
    """Raise Refused if the text has errors or a secret, or lacks a task or a next action."""
    checked = check_text(workspace, workspace.parse(path, text))
    reasons = list(map(_reason, checked.errors))
    if not reasons:  # these hold whatever severity the config gives the rules
        reasons = _secrets(draft)
        if not checked.checkpoint.steps:
            reasons.append(_NO_STEP)
    if not draft.task.strip():
        reasons.append(NO_TASK)
    if reasons:
        raise Refused(reasons, checked)


def refuse_if_no_step(workspace: Workspace, text: str, path: str) -> None:
    """Raise Refused if the next action does not parse as a step, as with "TBD"."""
    checkpoint = workspace.parse(path, text)
    if not checkpoint.steps:
        raise Refused([_NO_STEP], check_text(workspace, checkpoint))


def refuse_if_worse(workspace: Workspace, draft: Draft, old: Checkpoint, new: Checkpoint) -> None:
    """Raise Refused if an update adds errors or a secret. Errors that the old text had do not count."""
    before, checked = Counter(finding.rule for finding in check_text(workspace, old).errors), check_text(workspace, new)
    worse = Counter(finding.rule for finding in checked.errors) - before
    if reasons := _secrets(draft) or [_reason(finding) for finding in checked.errors if finding.rule in worse]:
        raise Refused(reasons, checked)


def _secrets(draft: Draft) -> list[Reason]:
    given = "\n".join([draft.name, *(each for role in Role for each in draft.texts(role))])
    return [Reason("secret", Message(f"This holds {kind}. Remove it.")) for _, kind in find_secrets(given)]


def _reason(finding: Finding) -> Reason:
    return Reason(finding.rule, Message(finding.message, finding.hint))
