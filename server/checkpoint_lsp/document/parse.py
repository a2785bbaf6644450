"""Text to a Checkpoint. Any text gives a result."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from posixpath import basename, splitext

from . import data
from .dates import parse_date
from .encoding import repair
from .header import KEY, FrontMatter, read_front_matter
from .mentions import find_mentions, shifted
from .model import Checkpoint, Item, Problem, Reading, Reference, Section
from .outline import MAX_NESTING, Outline, TooDeep, read_outline
from .patterns import lazy
from .text import Source, Span, one_line
from .vocabulary import STEP_ROLES, core, normalise, phrases, role_of

MAX_SIZE = 1024 * 1024

_AUTOSAVE_NAME = lazy(r"autosave(?:-[0-9a-f]{8})?", re.IGNORECASE)
_ROTATING_NAME = lazy(r"cp-[\d-]+auto(?:-\d+)?")
_YAML_START = lazy(r"(?:^|(?<=[\r\n]))(?:(?:```|~~~)ya?ml[ \t]*[\r\n]+|(?=(?:checkpoint|timestamp):))")
_YAML_END = lazy(r"(?<=[\r\n])(?:```|~~~|---|## )")
_LABEL_IN_SENTENCE = lazy(r"[.。;；!] ?\**([^\W\d][^.。;:：]{1,24}?)\** ?[:：]\** *(?=\S)")
_OPEN_CELL = lazy(r"(?i)\|[^\w|]{0,8}(?:not started|in progress|pending|to ?do|blocked)\b")
_PLAIN = Reading()


def parse(text: str, path: str, reading: Reading = _PLAIN) -> Checkpoint:
    """Read the text of the checkpoint at `path`, which is relative to the workspace root."""
    if len(text) > MAX_SIZE:
        return unreadable(path, f"it is larger than {MAX_SIZE // 1024**2} MB")
    source, outline = Source(text), Outline()
    front = read_front_matter(source)
    yaml_problem, is_yaml = _read_yaml_parts(source, front, reading, outline)
    try:
        if not is_yaml:
            read_outline(source, front.body_line, reading.synonyms, outline)
    except TooDeep:
        return unreadable(path, f"it is nested more than {MAX_NESTING} levels deep")
    if front.header is None and not text.isascii():
        for section in outline.sections:
            section.items = [item._replace(text=repair(item.text)) for item in section.items]
    if reading.dialect == "timeline" and not is_yaml:  # loose YAML, read as labels and bullets
        for section in outline.sections:
            section.items = [item._replace(text=re.sub(r'^"(.*)"$', r"\1", item.text)) for item in section.items]
    header, stem = front.header, name_of(path)
    dialect, follows = _dialect(outline, reading)
    steps = _steps(outline, reading)
    checkpoint = Checkpoint(
        path=path,
        name=(header and header.name) or stem,
        source=source,
        dialect=dialect,
        title=outline.title.span if outline.title else _first_line(source, front),
        task=_task(outline, is_saved=header is not None),
        header=header,
        sections=tuple(outline.sections),
        labels=frozenset(outline.labels),
        required=reading.required or (tuple(data.load("dialects")[dialect]["required"]) if follows else ()),
        references=tuple(_references(outline)),
        steps=steps,
        is_done=bool(header and header.done) or (not steps and _says_finished(outline)),
        is_autosave=is_autosave_name(stem) or bool(header and header.autosave and _ROTATING_NAME.fullmatch(stem)),
        header_problem=front.problem or yaml_problem,
    )
    return _with_branch(_with_date(checkpoint, outline), outline)


def unreadable(path: str, reason: str) -> Checkpoint:
    return Checkpoint(path, name_of(path), Source(""), unreadable=reason)


def name_of(path: str) -> str:
    return splitext(basename(path))[0]


def is_autosave_name(name: str) -> bool:
    return _AUTOSAVE_NAME.fullmatch(name) is not None


def _read_yaml_parts(
    source: Source, front: FrontMatter, reading: Reading, outline: Outline
) -> tuple[Problem | None, bool]:
    """Read other tools' front matter and a timeline's YAML body. Says whether the body was nothing but YAML."""
    foreign = source[front.span] if front.span else ""
    if front.span and front.ours:
        start, end = front.ours.shifted(-front.span.start)
        foreign = foreign[:start] + " " * (end - start) + foreign[end:]
    if front.span and foreign.strip():
        _try_yaml(foreign, front.span.start, reading, outline)
    body = source.starts[front.body_line] if front.body_line < len(source.starts) else len(source.text)
    is_timeline = reading.dialect == "timeline" or "next_steps:" in source.text or "current_task:" in source.text
    opening = _YAML_START.search(source.text, body) if is_timeline else None
    if opening is None or source.text.count("\n", body, opening.start()) > 8:
        return None, False
    closing = _YAML_END.search(source.text, opening.end())
    end = closing.start() if closing else len(source.text)
    problem = _try_yaml(source.text[opening.end() : end], opening.end(), reading, outline)
    if problem is None:
        read_rest = closing and source.position(end)[0] + (not closing[0].startswith("#"))
        if read_rest:
            try:
                read_outline(source, read_rest, reading.synonyms, outline)
            except TooDeep:
                return None, False
        return None, True
    # Loose YAML still reads well as labels and bullets; only a bomb is an error.
    return (None if "not valid" in problem.message else problem), False


def _try_yaml(text: str, offset: int, reading: Reading, outline: Outline) -> Problem | None:
    from .yaml_outline import read_yaml
    from .yaml_text import YamlError

    try:
        read_yaml(text, offset, reading.synonyms, outline)
    except YamlError as error:
        return Problem(error.problem.span.shifted(offset), error.problem.message)
    return None


def _dialect(outline: Outline, reading: Reading) -> tuple[str, bool]:
    """The template whose labels the file uses, and whether it evidently follows it."""
    title = normalise(outline.title.text) if outline.title else ""
    best, best_score = "handoff", 0
    for name, dialect in data.load("dialects").items():
        marks = _marks(name)
        score = len(marks & outline.labels) + (name == reading.dialect)
        score += "title" in dialect and title.startswith(normalise(dialect["title"].replace("{name}", "")))
        at_home = name == reading.dialect
        if marks and score >= (3 if at_home else 5) and score + at_home > best_score:
            best, best_score = name, score + at_home
    return best, best_score >= 5


@cache
def _marks(dialect: str) -> frozenset[str]:
    return frozenset(core(mark) for mark in data.load("dialects")[dialect].get("marks", ()))


def _first_line(source: Source, front: FrontMatter) -> Span:
    numbers = range(front.body_line, len(source.lines))
    return source.line_span(next((n for n in numbers if source.lines[n].strip()), 0))


def _fields(outline: Outline, role: str) -> list[Item]:
    """The values of a one-line field, those of the file's top level first."""
    around = (None, "files", "state", "status", "summary", "task")
    sections = [s for s in outline.sections if s.role == role and s.items and (s.inside in around or role == "branch")]
    return [section.items[0] for section in sorted(sections, key=lambda section: section.inside is not None)]


def _task(outline: Outline, *, is_saved: bool) -> str:
    for item in _fields(outline, "task") + _fields(outline, "summary"):
        if item.kind != "row" and (is_saved or item.is_filled):
            return item.text
    return outline.title.text if outline.title else next((item.text for item in _fields(outline, "phase")), "")


def _steps(outline: Outline, reading: Reading) -> tuple[Item, ...]:
    """The open items of the first section that has any."""
    sections = [s for role in STEP_ROLES for s in outline.sections if s.role == role]
    for section in sections:
        if steps := _open_items(section):
            return steps
    if sections:
        return ()
    for passage in outline.passages:  # "Parser is done. Next step: ..."
        for match in () if passage.code else _LABEL_IN_SENTENCE.finditer(passage.text):
            if role_of(match[1], False, reading.synonyms) == "next":
                return (
                    Item(passage.text[match.end() :], Span(match.end(), len(passage.text)).shifted(passage.offset)),
                )
    return tuple(item for item in outline.unticked if item.is_filled)


def _open_items(section: Section) -> tuple[Item, ...]:
    items, done_depth = [], None
    for item in section.items:
        if done_depth is not None and item.depth > done_depth:
            continue
        done_depth = item.depth if item.checked or item.text.startswith(("✅", "~~")) else None
        if done_depth is None and item.is_filled:
            items.append(item)
    return tuple(items)


def _says_finished(outline: Outline) -> bool:
    """Whether its status is a finished one, and no table row says otherwise."""
    values = [item.text for role in ("status", "state") for item in _fields(outline, role)[:1]]
    is_finished = any(normalise(re.split(r"[(（,.;—–]| - ", value)[0]) in phrases("finished") for value in values)
    return is_finished and not any(_OPEN_CELL.search(passage.text) for passage in outline.passages)


def _references(outline: Outline) -> list[Reference]:
    found = []
    for offset, text, role, code, excused in outline.passages:
        if role in ("branch", "created", "partitions", "costs"):
            continue
        excused = excused or role == "fork" or (role == "remaining" and text.lstrip().startswith("|"))
        for mention in find_mentions(text, code, role in (*STEP_ROLES, "now", "task") or "[ ]" in text):
            found.append(shifted(mention._replace(certainty="tentative") if excused else mention, offset))
    # What is said to be absent once is absent wherever else it is mentioned.
    absent = {
        "/".join(parts[n:])
        for r in found
        if r.certainty == "excused"
        for parts in [r.path.split("/")]
        for n in range(len(parts))
    }
    return (
        [r._replace(certainty="excused") if r.path in absent and r.may_be_dead else r for r in found]
        if absent
        else found
    )


def _with_date(checkpoint: Checkpoint, outline: Outline) -> Checkpoint:
    stated: list[tuple[datetime, Span | None]] = []
    problem = None
    for item in _fields(outline, "created"):
        moment, wrong = parse_date(item.text)
        if moment is None and checkpoint.required and not stated and item.is_filled:
            wrong = wrong or "cannot be read as a date"
        if wrong and not problem:
            problem = Problem(item.span, f'"{one_line(item.text, 60)}" {wrong}')
        stated += [(moment, item.span)] if moment else []
    created, span = max(stated, key=lambda pair: pair[0], default=(None, None))
    if checkpoint.header and checkpoint.header.created:
        saved, wrong = parse_date(checkpoint.header.created)
        where = _in_header(checkpoint, "created")
        if saved is None:
            problem = Problem(where, f"The header's `created` {wrong or 'cannot be read as a date'}")
        elif created is None or created < saved + timedelta(minutes=1):
            created, span = saved, where
    if created is None and problem is None:
        created = parse_date(outline.title.text if outline.title else "").moment or parse_date(checkpoint.name).moment
    return replace(checkpoint, created=created, created_span=span, date_problem=problem)


def _with_branch(checkpoint: Checkpoint, outline: Outline) -> Checkpoint:
    if checkpoint.header and checkpoint.header.branch:
        return replace(checkpoint, branch=checkpoint.header.branch, branch_span=_in_header(checkpoint, "branch"))
    for item in _fields(outline, "branch"):
        match = re.match(r"\**`([^`\s]+)`|\**(\w[^\s*,;()]*?)[*_.]*(?:$|\s*[(,;@—–]|\s+-\s)", item.text[:300])
        if match and item.is_filled:
            return replace(checkpoint, branch=match[1] or match[2], branch_span=item.span)
    return checkpoint


def _in_header(checkpoint: Checkpoint, key: str) -> Span:
    text = checkpoint.source.text
    match = re.compile(rf"\b{key} *:[^\r\n]*").search(text, max(text.find(KEY), 0))
    return Span(*match.span()) if match else checkpoint.title
