"""Listing a note's open and doubted lines, and settling them."""

import asyncio
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from ... import output
from ...actions.check import review as reviewing
from ...actions.save.settle import settling_edits
from ...briefing.page.markdown import plain_words
from ...briefing.questions import questions_of
from ...briefing.review import Review, review_prompt, review_text
from ...claims.evidence import RankedCommit
from ...output import Json
from ...rules.decisions import Decision, Ruling, Settled, decided, decisions_from
from ...rules.model import Checked
from ...rules.review_lines import lines_meant, review_lines
from ...rules.wording import subject_of
from ...store.versions import VersionEvent
from ...text.display import join_first, well_formed
from ...text.format_time import age
from ...text.redaction import truncate
from .arguments import ReviewArguments, SettleArguments
from .context import CommandContext

_MOST_PATHS, _LONGEST_WORDS = 3, 400
_SKIP, _READ_ALL = "Skip", "Show All as Text"
_LINE_ID = re.compile(r"[0-9a-f]{6}(?:-\d+)?")


async def review(context: CommandContext, arguments: ReviewArguments) -> Json:
    """Return the open and doubted lines, also as questions for a person and as a prompt for an agent.

    With `ask`, the server puts the questions itself, and settles the lines. The result is from before that.
    """
    checked = await context.check(arguments.name)
    result = await asyncio.to_thread(reviewing.review, context.workspace, checked)
    questions = await asyncio.to_thread(_questions, result)
    decisions, wants_text = await _asked(context, questions) if arguments.ask and questions else ([], True)
    if decisions:
        await _settle(context, checked.checkpoint.path, decisions, arguments.unsaved)
    if wants_text:
        await context.show_document("review.md", review_text(result))
    return output.review(result) | {
        "name": checked.checkpoint.name,
        "uri": context.folder.uri_of(checked.checkpoint.path),
        "questions": questions,
        "prompt": review_prompt(result, well_formed(str(context.workspace.root))),
    }


async def settle(context: CommandContext, arguments: SettleArguments) -> Json:
    """Settle lines of the named note, or of the one at `uri`: in its buffer if it is open."""
    replaced = [(each["line"], each["text"]) for each in arguments.replace or ()]
    decisions = decisions_from(arguments.done, arguments.open, arguments.drop, replaced)
    return await _settle(context, context.name_or_path(arguments.name), decisions, arguments.unsaved)


async def _asked(context: CommandContext, questions: Sequence[Json]) -> tuple[list[Decision], bool]:
    """Ask about each line until the user cancels. Return the decisions, and whether to show the review as a text."""
    decisions, chosen = list[Decision](), None
    for number, each in enumerate(questions, 1):
        rulings = {answer["label"]: Ruling(answer["ruling"]) for answer in each["answers"]}
        commits = [f"- {commit['id'][:7]} {commit['subject']}" for commit in each["commits"]]
        lines = [f"{number} of {len(questions)}. {each['question']}", f'"{each["words"]}"', each["doubt"], *commits]
        chosen = await context.ask("\n".join(filter(None, lines)), [*rulings, _SKIP, _READ_ALL], default=_READ_ALL)
        if chosen in (None, _READ_ALL):
            break
        if chosen in rulings:
            decisions.append(Decision(rulings[chosen], each["id"]))
    return decisions, chosen == _READ_ALL


async def _settle(
    context: CommandContext, name: str, decisions: Sequence[Decision], unsaved: Sequence[str] | None
) -> Json:
    checked = await context.check(name)
    if _are_outdated(checked, decisions):
        return await context.finish("Nothing was changed, since the line has been removed or reworded meanwhile.")
    settled, path = decided(checked, decisions), checked.checkpoint.path
    has_edits = await context.apply(checked, partial(settling_edits, settled=settled), VersionEvent.SETTLE, unsaved)
    context.folder.checker.recheck(context.folder.notes.citing({path}))  # a confirmed line may leave the text as it is
    return await context.finish(_summary(settled), path if has_edits else None)


def _are_outdated(checked: Checked, decisions: Sequence[Decision]) -> bool:
    """Whether only ids are given, and the note has none of them, as after a second click on Remove."""
    lines = review_lines(checked)
    return all(_LINE_ID.fullmatch(each.line) and not lines_meant(lines, each.line) for each in decisions)


def _summary(settled: Sequence[Settled]) -> str:
    if len(settled) == 1:
        return truncate(plain_words(settled[0].summary), 200)
    counts = Counter(each.summary.partition(":")[0] for each in settled)
    return f"Settled {len(settled)} lines. " + " ".join(f"{verb}: {count}." for verb, count in counts.items())


def _questions(result: Review) -> list[Json]:
    return [
        {
            "id": line.id,
            "line": line.number,
            "question": question,
            "words": truncate(plain_words(line.text), _LONGEST_WORDS),
            "doubt": doubt,
            "answers": [each._asdict() | {"ruling": each.ruling.value} for each in answers],
            "commits": [_commit(each, result.checked.now) for each in commits],
        }
        for line, question, doubt, answers, commits in questions_of(result)
    ]


def _commit(ranked: RankedCommit, now: datetime) -> Json:
    commit, score, paths = ranked
    files = truncate(join_first(list(paths), _MOST_PATHS)) if score else "has none of the line's words or files"
    return {
        "id": commit.id,
        "subject": subject_of(commit),
        "about": " · ".join(filter(None, [age(commit.time, now), files])),
    }
