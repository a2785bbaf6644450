"""The retry prompt for a failed step of a step log."""

from ..document.secrets import redact
from ..document.step_log import Step, logged_steps
from ..document.text import printable
from ..errors import CheckpointError
from ..rules.model import Checked

_TOO_MANY = 3


def retry_prompt(checked: Checked) -> str:
    path, logged = checked.checkpoint.path, logged_steps(checked.checkpoint)
    last_entries = {step.number: step for step in logged}
    steps = [last_entries[number] for number in sorted(last_entries)]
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
        [f"Then log the outcome as attempt {attempt} in {path}."],
    ]
    return printable(redact("\n\n".join("\n".join(block) for block in blocks if block)))


def _warnings(checked: Checked, earlier: list[Step], failed: list[Step]) -> list[str]:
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


def _completed(steps: list[Step]) -> list[str]:
    lines = ["These steps are complete. Build on them, and do not repeat them:"] if steps else []
    for step in steps:
        context = step.fields.get("cached context") or step.fields.get("key outputs", "")
        lines.append(_quote(f"Step {step.number}, {step.title.text}: {context}"))
    return lines


def _quote(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())
