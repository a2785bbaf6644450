"""The steps of a plan that an agent wrote, and which of them its edits show to be begun."""

import re

_STEP_FORMS = (
    r"(?m)^ {0,3}[-*] \[[ xX]\] ",
    r"(?mi)^#{2,4} +(?:\w+ )?\d{1,2}[.:)] ",
    r"(?m)^\d{1,2}[.)] ",
    r"(?m)^[-*] ",
)
"""Check boxes, numbered headings, numbered items and bullets. The first form that a plan uses marks its steps."""
_FILE_NAME = r"[\w-]+\.[A-Za-z]\w{0,9}\b"
_LONGEST_STEP = 4000


def first_open_step(plan: str, edited: list[str]) -> str:
    """Return the first step that is not ticked and whose files were not edited. Empty if there is none.

    Where the agent has edited files and no step names one, nothing shows how far it got, and no step is given.
    """
    steps, names = _steps(plan), {re.split(r"[/\\]", path)[-1] for path in edited}
    begun = [not names.isdisjoint(re.findall(_FILE_NAME, step)) for step in steps]
    is_ticked = [bool(re.match(r" *[-*] \[[xX]\]", step)) for step in steps]
    if names and not any(begun + is_ticked):
        return ""
    first_begun = begun.index(True) if any(begun) else 0
    return next((step for at, step in enumerate(steps) if at >= first_begun and not (begun[at] or is_ticked[at])), "")


def _steps(plan: str) -> list[str]:
    """Return each step with the lines under it, up to the next step or heading."""
    for form in _STEP_FORMS:
        if starts := [each.start() for each in re.finditer(form, plan)]:
            blocks = (plan[start:end][:_LONGEST_STEP] for start, end in zip(starts, [*starts[1:], None], strict=True))
            return [re.split(r"\n#{1,2} ", block)[0].strip() for block in blocks]
    return []
