"""The retry prompt for a failed step of a step log."""

from ..document import plan
from ..document.secrets import redact
from ..document.text import printable
from ..errors import CheckpointError
from ..rules.engine import RULES
from .check import Report

_TOO_MANY = 3


def replay(report: Report) -> str:
    logged = plan.steps(report.checkpoint)
    steps = sorted(
        {step.number: step for step in logged}.values(), key=lambda step: step.number
    )  # the last entry counts
    failed = [step for step in steps if step.failed]
    if not failed:
        raise CheckpointError(
            f"{report.checkpoint.path} has no {'failed step in its ' * bool(steps)}step log, so there is "
            "nothing to replay."
        )
    retry = failed[0]
    earlier = [step for step in steps if step.completed and step.number < retry.number]
    attempt = max(retry.attempt, sum(step.number == retry.number and step.failed for step in logged)) + 1
    issue = retry.fields.get("linear") or retry.fields.get("issue") or f"step {retry.number}"
    lines = [f"# Retry of {issue} (attempt {attempt})", "", *_warnings(report, earlier, failed)]
    if earlier:
        lines += ["These steps are complete. Build on them, and do not repeat them:"]
        lines += [
            _quote(
                f"Step {s.number}, {s.title.text}: {s.fields.get('cached context') or s.fields.get('key outputs', '')}"
            )
            for s in earlier
        ]
        lines += [""]
    lines += [f"Step {retry.number} failed with:", _quote(retry.fields.get("error", "(no error was logged)")), ""]
    lines += ["Do only this step again, in a way that avoids that error:", _quote(retry.title.text), ""]
    lines += [f"Then log the outcome as attempt {attempt} in {report.checkpoint.path}."]
    return printable(redact("\n".join(lines)))


def _warnings(report: Report, earlier: list[plan.Step], failed: list[plan.Step]) -> list[str]:
    stale = [
        (step, finding)
        for step in earlier
        for finding in report.findings
        if RULES[finding.rule].about_staleness and step.title.span.start <= finding.span.start < step.end
    ]
    lines = [f"Warning: step {step.number}'s cached context may be stale. {finding.message}" for step, finding in stale]
    count = len(failed) + len({step.number for step, _ in stale})
    if count >= _TOO_MANY:
        lines.append(f"Warning: {count} steps need replay. Saving a checkpoint and starting afresh may be quicker.")
    return [*lines, ""] if lines else []


def _quote(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())
