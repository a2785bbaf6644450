"""A checkpoint's one-line facts: its task, date and branch."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from .dates import date_in_title, parse_date
from .header import KEY
from .model import Checkpoint, ItemKind, Problem
from .outline import Outline
from .roles import Role
from .text import Span, one_line

_BRANCH = re.compile(r"\**`([^`\s]+)`|\**(\w[^\s*,;()]*?)[*_.]*(?:$|\s*[(,;@—–]|\s+-\s)")
_NOT_A_DATE = "cannot be read as a date"


def with_task(checkpoint: Checkpoint, outline: Outline) -> Checkpoint:
    for item in outline.fields(Role.TASK) + outline.fields(Role.SUMMARY):
        if item.kind is not ItemKind.ROW and (checkpoint.has_header or item.is_filled):
            return replace(checkpoint, task=item.text)
    stand_ins = [outline.title] if outline.title else outline.fields(Role.PHASE)
    return replace(checkpoint, task=stand_ins[0].text) if stand_ins else checkpoint


def with_date(checkpoint: Checkpoint, outline: Outline) -> Checkpoint:
    """The header's date, unless the text states a later one. With neither, one in the title or the name."""
    created, span, problem = _stated_date(checkpoint, outline)
    if checkpoint.header.created:
        saved, wrong = parse_date(checkpoint.header.created)
        where = _in_header(checkpoint, "created")
        if saved is None:
            problem = Problem(where, f"The header's `created` {wrong or _NOT_A_DATE}")
        elif created is None or created < saved + timedelta(minutes=1):
            created, span = saved, where
    if created is None and problem is None:
        title = outline.title.text if outline.title else ""
        created = date_in_title(title) or date_in_title(checkpoint.name)
    return replace(checkpoint, created=created, created_span=span, date_problem=problem)


def with_branch(checkpoint: Checkpoint, outline: Outline) -> Checkpoint:
    if checkpoint.header.branch:
        return replace(checkpoint, branch=checkpoint.header.branch, branch_span=_in_header(checkpoint, "branch"))
    for item in outline.fields(Role.BRANCH):
        match = _BRANCH.match(item.text[:300])
        if match and item.is_filled:
            return replace(checkpoint, branch=match[1] or match[2], branch_span=item.span)
    return checkpoint


def _stated_date(checkpoint: Checkpoint, outline: Outline) -> tuple[datetime | None, Span | None, Problem | None]:
    """The latest date in the text's fields, where it stands, and the first problem with any."""
    latest, span, problem = None, None, None
    for item in outline.fields(Role.CREATED):
        moment, wrong = parse_date(item.text)
        if moment is None and latest is None and checkpoint.required and item.is_filled:
            wrong = wrong or _NOT_A_DATE
        if wrong and problem is None:
            problem = Problem(item.span, f'"{one_line(item.text, 60)}" {wrong}')
        if moment and (latest is None or moment > latest):
            latest, span = moment, item.span
    return latest, span, problem


def _in_header(checkpoint: Checkpoint, key: str) -> Span:
    text = checkpoint.source.text
    match = re.compile(rf"\b{key} *:[^\r\n]*").search(text, max(text.find(KEY), 0))
    return Span(*match.span()) if match else checkpoint.title
