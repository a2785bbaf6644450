"""The retry prompt for a failed step of a step log."""

from ..errors import CheckpointError
from ..note.model import Checkpoint
from ..note.parser import team_plan
from ..note.parser.step_log import LoggedStep, logged_steps, present_steps
from ..rules.model import Checked
from ..text.redaction import sanitize

_TOO_MANY = 3
_OUTCOME_LABELS = ("status", "error", "duration", "ended", "linear", "issue", "cached context")
"""How the labels start of the fields that are no part of a step's spec."""


def retry_prompt(checked: Checked) -> str:
    """Return the prompt for retrying the first failed step. Raises CheckpointError if none has failed."""
    path, logged = checked.checkpoint.path, logged_steps(checked.checkpoint)
    steps = present_steps(logged)
    failed = [step for step in steps if step.failed]
    if not failed:
        lack = "no failed step in its step log" if steps else "no step log"
        raise CheckpointError(f"{path} has {lack}, so there is nothing to replay.")
    retry = failed[0]
    earlier = [step for step in steps if step.completed and step.number < retry.number]
    failures = [step for step in logged if step.number == retry.number and step.failed]
    attempt = max(retry.attempt, len(failures)) + 1
    issue = retry.fields.get("linear") or retry.fields.get("issue") or f"step {retry.number}"
    blocks = [
        [f"# Retry of {issue} (attempt {attempt})"],
        _warnings(checked, earlier, failed),
        _completed(earlier),
        [f"Step {retry.number} failed with:", _quote(retry.fields.get("error", "(no error was logged)"))],
        ["Do only this step again, in a way that avoids that error:", _quote(retry.title.text)],
        _original_spec(checked.checkpoint, [step for step in logged if step.number == retry.number], issue),
        [f"Then log the outcome as attempt {attempt} in {path}."],
    ]
    return sanitize("\n\n".join("\n".join(block) for block in blocks if block))


def _warnings(checked: Checked, earlier: list[LoggedStep], failed: list[LoggedStep]) -> list[str]:
    lines, stale_steps = [], set()
    for step in earlier:
        for finding in checked.findings:
            if finding.about_staleness and step.title.span.start <= finding.span.start < step.end:
                stale_steps.add(step.number)
                lines.append(f"Warning: step {step.number}'s cached context may be stale. {finding.message}")
    count = len(failed) + len(stale_steps)
    if count >= _TOO_MANY:
        lines.append(f"Warning: {count} steps need replay. Saving a checkpoint and starting afresh may be quicker.")
    return lines


def _original_spec(checkpoint: Checkpoint, attempts: list[LoggedStep], issue: str) -> list[str]:
    """Return what the step's entries say besides the outcome, and its row in the plan."""
    fields = {label: value for step in reversed(attempts) for label, value in step.fields.items()}
    spec = [
        f"{label.capitalize()}: {value}" for label, value in fields.items() if not label.startswith(_OUTCOME_LABELS)
    ]
    spec += [
        team_plan.whole_row(task.item)
        for task in team_plan.tasks(checkpoint)
        if task.id and task.id in team_plan.ISSUE_ID.findall(issue)
    ]
    return ["Its original spec:", *map(_quote, spec)] if spec else []


def _completed(steps: list[LoggedStep]) -> list[str]:
    lines = ["These steps are complete. Build on them, and do not repeat them:"] if steps else []
    for step in steps:
        context = step.fields.get("cached context") or step.fields.get("key outputs", "")
        lines.append(_quote(f"Step {step.number}, {step.title.text}: {context}"))
    return lines


def _quote(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())
