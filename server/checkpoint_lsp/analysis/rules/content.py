"""Rules about whether the words will be of use to the next reader."""

import re
from collections.abc import Iterator, Sequence

from ...note.dialects import DONE_CELL, Dialect
from ...note.language.done_markers import is_ticked
from ...note.model import Checkpoint, Item, ItemKind
from ...note.roles import Role
from ...text import resources
from ..findings import Finding, Severity
from ..rule import rule
from .vagueness import is_vague

_UNCONFIRMED = re.compile(r"\bUNCONFIRMED\b(?! if)")
_STATEMENTS = (ItemKind.TEXT, ItemKind.ROW)


@rule("vague-next-action", Severity.WARNING, is_about_style=True)
def vague_next_action(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The next action is too vague to start on.

    Say what to run or change, and where. A path alone is not enough, and a clear step does not need one. Only English
    and Chinese are checked.

    Bad:

        ## Next Action
        Keep working on `billing.py`

    Good:

        ## Next Action
        Reject refunds that exceed the captured amount
    """
    step = checkpoint.first_step
    if not step or not checkpoint.needs_next_action or any(item.kind is ItemKind.CODE for item in step):
        return
    texts = [item.text for item in step]
    if all(is_vague(text, strict=True) for text in [*texts, " , ".join(texts)]):
        message = (
            "This step cannot be started without asking. Say what to run or change and where, "
            'like "Run `pytest -k login` and fix the redirect test".'
        )
        yield Finding(step[0].span, message)


@rule("vague-progress", Severity.WARNING, is_about_style=True)
def vague_progress(checkpoint: Checkpoint) -> Iterator[Finding]:
    """A progress line reports effort instead of a result.

    Say what is different now, so that the reader can check it.

    Bad:

        ## Progress
        - Did some work on refunds

    Good:

        ## Progress
        - Refunds now round per line item
    """
    message = 'This cannot be checked. Say what is different now, like "Login rejects expired tokens; 12 tests pass".'
    for section in checkpoint.of_role(Role.PROGRESS):
        if section.inline and checkpoint.dialect is Dialect.HANDOFF:
            continue
        for item in _vague(section.items, checkpoint):
            yield Finding(item.span, message)


@rule("vague-blocker", Severity.WARNING, is_about_style=True)
def vague_blocker(checkpoint: Checkpoint) -> Iterator[Finding]:
    """A blocker does not say what is in the way.

    Give the error, the file, or the decision that you are waiting for. "None" is accepted.

    Bad:

        ## Blockers
        - Some things are still broken

    Good:

        ## Blockers
        - The sandbox gateway answers 403 until finance renews the certificate
    """
    message = (
        'This does not say what is in the way. Give the error or who must decide, like "CI fails: port 5432 in use".'
    )
    for section in checkpoint.of_role(Role.BLOCKERS):
        for item in _vague(section.items, checkpoint):
            yield Finding(item.span, message)


@rule("decision-without-reason", Severity.INFO, is_about_style=True)
def decision_without_reason(checkpoint: Checkpoint) -> Iterator[Finding]:
    """A short decision gives no reason, so the next agent may undo it.

    Add the reason. Only English and Chinese are checked.

    Bad:

        ## Key Decisions
        - Use the decimal module

    Good:

        ## Key Decisions
        - Use the decimal module because floats lose cents
    """
    for section in checkpoint.of_role(Role.DECISIONS):
        for item in _unexplained_items(section.items):
            if item.is_filled and len(item.text) < 80 and _lacks_reason(item.text):
                yield Finding(item.span, 'This decision gives no reason. Add "because ...", so that it is not undone.')


@rule("unconfirmed", Severity.INFO)
def unconfirmed(checkpoint: Checkpoint) -> Iterator[Finding]:
    """An item is marked `UNCONFIRMED`.

    The briefing asks about up to three such items. Confirm the item, then remove the mark.

    Bad:

        ## Open Questions
        - Refunds are always in euros `UNCONFIRMED`

    Good:

        ## Open Questions (UNCONFIRMED if needed)
        - None
    """
    for item in unconfirmed_items(checkpoint):
        yield Finding(item.span, "This is unconfirmed. Ask before relying on it, then remove the mark.")


def unconfirmed_items(checkpoint: Checkpoint) -> list[Item]:
    """Return the items that are marked `UNCONFIRMED`, unless the work is done."""
    if checkpoint.is_done or "UNCONFIRMED" not in checkpoint.source.text:
        return []
    known = [section for section in checkpoint.sections if section.role]
    return [
        item for section in known for item in section.items if _UNCONFIRMED.search(item.text) and not is_ticked(item)
    ]


def _lacks_reason(text: str) -> bool:
    is_english = text.isascii() and re.search(
        r"(?i)\b(?:us(?:e|ing)|chose|the|with|over|not|keep|decided|picked)\b", text
    )
    is_chinese = re.search("选择|使用|采用|决定", text)
    return bool(is_english or is_chinese) and not resources.pattern("wording", "reasons").search(text)


def _vague(items: Sequence[Item], checkpoint: Checkpoint) -> Iterator[Item]:
    strict = checkpoint.dialect is Dialect.NAMED or checkpoint.has_header
    for item in _unexplained_items(items):
        if item.checked is not False and is_vague(item.text, strict=strict) and item.is_filled:
            yield item


def _unexplained_items(items: Sequence[Item]) -> Iterator[Item]:
    """Yield the items that no parent, child or other cell explains."""
    top = min((item.depth for item in items), default=0)
    for item, following in zip(items, [*items[1:], None], strict=False):
        if item.depth != top or item.kind not in _STATEMENTS:
            continue
        if following and (following.depth > item.depth or following.kind is ItemKind.CODE):
            continue
        if not item.cells or all(value in ("", item.text, DONE_CELL) for _, value in item.cells):
            yield item
