"""The sections on a conversation that leads a briefing. The ranks here decide which words get the room."""

from collections.abc import Iterator

from ..conversations.digest import AgentMessage, Digest, Step, StepSource, UserMessage
from .conversation_model import ConversationWork
from .model import BriefingOptions
from .parts import BriefingSection, Group, LongQuote, Part, Sentence, Share
from .unsaved import edits, failures, todos, where_it_stopped

_WHOLE = 8000
_MOST_ENDINGS, _MOST_REMARKS, _NEWEST_REMARKS = 8, 16, 3
_SHORT_REMARK = 100
"""An older remark of fewer characters rarely does more than announce a tool."""
_MOST_REPORTS = 2
_STEP_LABELS = {
    StepSource.TODO: "The agent's first open to-do",
    StepSource.PLAN: "The approved plan's first step that is not seen to be begun",
    StepSource.NOTE: "From the checkpoint that it saved",
    StepSource.REMARK: "The agent last said",
}


def conversation_sections(
    work: ConversationWork, options: BriefingOptions, *, is_own: bool, saved_step: str = ""
) -> list[BriefingSection]:
    """Build the sections. Each message stands once, in the first section that has a place for it.

    `saved_step` is the next action of a note that it has saved since the request in hand. Only a to-do goes before it.
    """
    said, step = work.digest, work.digest.next_step
    if saved_step and not (step and step.source is StepSource.TODO):
        step = Step(saved_step, StepSource.NOTE)
    offer = said.task[-1].follows if said.task else ""
    shown = {offer, step.text if step else ""}
    replies = [each for each in said.replies if each.text not in shown]
    has_last = bool(replies) and replies[0] is said.replies[0]
    last = (
        [LongQuote("The agent's last message", replies[0].text, _shares((1, 600), (4, 1300), (6, 2400)))]
        if has_last
        else []
    )
    unsaved = [*where_it_stopped(work), *last, *failures(work), *edits(work, options), *todos(work, has_first=True)]
    return [
        BriefingSection("Task", list(_task(work))),
        BriefingSection("Next action", [_next_action(step)]),
        BriefingSection("What the user said", list(_messages(said, options))),
        BriefingSection("The plan", list(_plan(said))),
        BriefingSection("Unsaved work", unsaved),
        BriefingSection("Earlier replies", [] if is_own else list(_earlier(said, replies[has_last:], options))),
    ]


def _shares(*steps: tuple[float, int]) -> list[Share]:
    """Return the shares, and a last one by which a text takes whatever room is still left."""
    return [*(Share(*each) for each in steps), Share(max(steps[-1][0], 8) + 1, _WHOLE)]


def _task(work: ConversationWork) -> Iterator[Part]:
    task = work.digest.task
    if not task:
        yield Sentence(
            "None is recorded. `git diff` shows the edits." if work.has_words else "It is not passed on.", "quiet"
        )
        return
    if len(task) > 1:
        yield LongQuote("The user asked", task[0].text, _shares((0, 600), (3, 1200), (5, 2400)))
    if task[-1].follows:
        yield LongQuote("The agent said", task[-1].follows, _shares((1, 900), (3.5, 1800), (5.5, 3000)))
    label = "Then the user said" if task[-1].follows else "Later, the user said" if len(task) > 1 else "The user asked"
    yield LongQuote(label, task[-1].text, _shares((0, 800), (3, 1800), (5, 3000)))


def _next_action(step: Step | None) -> Part:
    if step is None:
        return Sentence("None is recorded.", "quiet", "Go by the task and the work below, or ask the user.")
    return LongQuote(_STEP_LABELS[step.source], step.text, _shares((0, 500), (4, 1200), (6, 2400)), "info")


def _messages(said: Digest, options: BriefingOptions) -> Iterator[Part]:
    """Yield the messages in order. The first gets room first, then the newest, and those of a word or two last."""
    messages = [each for each in said.messages if options.full or not each.is_unsure]
    if all(each in said.task for each in messages):
        return
    yield Sentence("In order. A later message may withdraw an earlier one.", "quiet")
    for number, message in enumerate(messages, 1):
        order = (0.5 * message.is_short + (len(messages) - number) / len(messages) / 2) * (number > 1)
        if message in said.task:
            yield Group(1, [Sentence(f"Message {number} is under Task.", "quiet")])
        else:
            yield from _message(message, number, order * 0.4)
    if hidden := len(said.messages) - len(messages):
        yield Group(3, [Sentence(f"Left out: {hidden} of repeated wording, which a hook seems to have sent.", "quiet")])


def _message(message: UserMessage, number: int, order: float) -> Iterator[Part]:
    label = f"Message {number}{', which a hook may have sent' if message.is_unsure else ''}"
    if message.question:
        yield LongQuote("The agent asked", message.question, [Share(2.45, 160), Share(6 + order, 400)], is_context=True)
    elif message.follows and message.is_short:
        yield LongQuote("The agent said", message.follows, [Share(4.5 + order, 220)], is_context=True)
    yield LongQuote(label, message.text, _shares((2 + order, 320), (3 + order, 800), (5 + order, 1800), (7, 3000)))


def _plan(said: Digest) -> Iterator[Part]:
    if plan := said.plan:
        label = "The user approved" if plan.is_approved else "The agent proposed this, and it was not approved"
        if not plan.is_current:
            label += ", before their last request"
        shares = _shares((1.5, 700), (4.2, 1600), (6, 3000)) if plan.is_current else _shares((4.2, 500), (7, 1500))
        yield from [LongQuote(label, plan.text, shares)] if plan.text else []
        yield from [Group(1.5, [Sentence(f"All of it is in {plan.file}.", "quiet")])] if plan.file else []


def _earlier(said: Digest, replies: list[AgentMessage], options: BriefingOptions) -> Iterator[Part]:
    """Yield the other replies, newest first. Those that end a turn hold the findings, so they get more."""
    others = [each for each in replies if not each.ends_turn]
    telling = [each for each in others[_NEWEST_REMARKS:] if len(each.text) >= _SHORT_REMARK][:_MOST_REMARKS]
    wanted = {*[each for each in replies if each.ends_turn][:_MOST_ENDINGS], *others[:_NEWEST_REMARKS], *telling}
    chosen, endings, remarks = [each for each in replies if options.full or each in wanted], 0, 0
    for reply in chosen:
        label = _before_which(said, reply)
        if reply.ends_turn:
            yield LongQuote(label, reply.text, _shares((4.1 + endings * 0.7, 700), (5.6 + endings, 1800)))
            endings += 1
        else:
            yield LongQuote(label, reply.text, _shares((4 + remarks * 0.3, 450), (7 + remarks * 0.3, 1000)))
            remarks += 1
    if len(chosen) < len(replies):
        yield Group(4, [Sentence("Short remarks and older replies are not listed.", "quiet")])
    for report in said.reports[: None if options.full else _MOST_REPORTS]:
        yield LongQuote("A subagent reported", report.detail, _shares((8, 600)))
    if said.summary:
        yield LongQuote("Its summary at the last compaction", said.summary, _shares((6.5, 800)))


def _before_which(said: Digest, reply: AgentMessage) -> str:
    number = sum(each.position < reply.position and not each.is_unsure for each in said.messages)
    return f"After message {number}" if number else "At the start"
