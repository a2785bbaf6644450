"""Finding the files that a checkpoint mentions: in links, in code spans and in plain words."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from ...text.source import Span
from ..language.absence_phrases import REACH, is_excused
from ..reference import Certainty, Reference
from ..roles import STEP_ROLES, Role
from .escape import blank_references
from .line_numbers import each_range, split_suffix, with_lines_beside
from .markdown_lines import Inline, inline
from .outline import Passage
from .path_shapes import certainty_of, is_known_name
from .path_words import LONGEST_PATH, URL, normalize_path, reference_in_word, references_in_words

_CLAUSE_END = re.compile(r"[.!?]\s|[;。；|]|\s(?:then|but)\s")
_NOT_A_FILE_LINK = re.compile(r"#|//|(?!file:)[A-Za-z][\w+-]+:(?!\d)")
_PUNCTUATED_PATH = re.compile(r"(?:[\w.-]+/)+[\w-]+(?:[,'’&=!][\w/-]+)+(?:\.\w+)+(?::[\d-]+)?|\w+['’&]\w+\.\w+")
_MOST_MEMBERS = 50

_WITHOUT_FILES = (Role.BRANCH, Role.CREATED, Role.PARTITIONS, Role.COSTS)
_FUTURE_WORK = (*STEP_ROLES, Role.NOW, Role.TASK)


def find_references(passages: Iterable[Passage]) -> tuple[Reference, ...]:
    """Return the references in the passages, in their order."""
    found = []
    for offset, text, role, code, excused, offsets in passages:
        if role in _WITHOUT_FILES:
            continue
        is_proposal = role is Role.FORK or (role is Role.REMAINING and text.lstrip().startswith("|"))
        for reference in _in_line(text, code, role in _FUTURE_WORK or "[ ]" in text):
            if excused or is_proposal:
                reference = reference._replace(certainty=Certainty.TENTATIVE)
            found.append((_with_source_spans(reference, offsets) if offsets else reference).shifted(offset))
    return _excused_everywhere(found)


def _with_source_spans(reference: Reference, offsets: tuple[int, ...]) -> Reference:
    """Return the reference with its spans in the text that has the escapes."""

    def written(span: Span) -> Span:
        return Span(offsets[span.start], offsets[span.end])

    return reference._replace(
        span=written(reference.span),
        path_span=written(reference.path_span),
        lines_span=reference.lines_span and written(reference.lines_span),
        whole=reference.whole and _with_source_spans(reference.whole, offsets),
    )


def _excused_everywhere(references: list[Reference]) -> tuple[Reference, ...]:
    """Excuse every mention of a file that is once said to be absent, whether by its path or by the end of it."""
    excused = [reference.path.split("/") for reference in references if reference.certainty is Certainty.EXCUSED]
    absent = {"/".join(parts[first:]) for parts in excused for first in range(len(parts))}
    if not absent:
        return tuple(references)
    return tuple(
        reference._replace(certainty=Certainty.EXCUSED)
        if reference.path in absent and reference.may_be_dead
        else reference
        for reference in references
    )


@lru_cache(maxsize=2048)
def _in_line(line: str, code: bool, to_do: bool) -> tuple[Reference, ...]:
    """Return the line's references, with spans from its start. `to_do` says that the line describes future work."""
    text = blank_references(line) if "&" in line else line
    if not any(c in text for c in "./\\`") and "file" not in text:
        return ()
    markup = Inline() if code else inline(text)
    found: list[Reference] = []
    prose = list(text)
    for span, target in markup.links:
        found += _from_link(text, span, target)
        prose[span.start : span.end] = "\0" * (span.end - span.start)
    for span in markup.code:
        if prose[span.start] != "\0":
            found += _from_code(text, span)
            prose[span.start : span.end] = "\0" * (span.end - span.start)
    found += references_in_words("".join(prose), 0, code)
    found.sort(key=lambda reference: reference.span)
    placed = [_with_context(line, text, reference, code, to_do) for reference in found]
    return tuple(
        each for reference in placed for member in _expand_braces(reference) for each in each_range(text, member)
    )


def _expand_braces(reference: Reference) -> list[Reference]:
    """Return a reference for each of the paths in braces."""
    if "{" not in reference.path:
        return [reference]
    import bracex

    try:
        paths = [path for path in bracex.expand(reference.path, limit=_MOST_MEMBERS) if path]
    except bracex.ExpansionLimitException:
        return [reference._replace(path=reference.path.partition("{")[0] + "*")]
    return [reference._replace(path=path, is_in_braces=True, wider=()) for path in paths] or [reference]


def _from_link(text: str, link: Span, target: str) -> Iterator[Reference]:
    opening = text.rfind("](", link.start, link.end)
    if opening < 0 or not 0 < len(target) <= LONGEST_PATH or _NOT_A_FILE_LINK.match(target):
        return
    start = opening + (3 if text.startswith("<", opening + 2) else 2)
    written = text[start : start + len(target)]
    if written.encode("ascii", "replace").decode() == target:
        span = Span(start, start + len(target))
    else:  # it holds escapes
        written, span = target, Span(start, link.end - 1)
    if URL.search(written) and not written.startswith("file:"):
        return
    reference = split_suffix(written, span.start)
    path = normalize_path(unquote(reference.path))
    certainty = certainty_of(path, True) or Certainty.TENTATIVE
    if certainty is Certainty.TENTATIVE and re.search(r"\.[A-Za-z]\w*$", path):
        certainty = Certainty.ANCHORED
    yield reference._replace(path=path, certainty=certainty, span=span, is_link=True)


def _from_code(text: str, span: Span) -> list[Reference]:
    written = text[span.start : span.end]
    body = written.strip("`").strip()
    start = span.start + written.find(body)
    if _is_one_path(body):
        reference = reference_in_word(body, start, True)
        if reference and reference.certainty is not Certainty.TENTATIVE:
            return [reference]
    parts = list(references_in_words(body, start, True))
    if len(body) >= LONGEST_PATH or "\\" in body:
        return parts
    whole = split_suffix(body, start)._replace(certainty=Certainty.TENTATIVE)
    is_listed_alone = text.strip(" -*") == written
    if not parts:
        could_be_name = is_listed_alone or (" " not in body and is_known_name(whole.path))
        return [whole] if could_be_name else []
    if len(parts) == 1 and parts[0].path == whole.path and not re.search(r"[{*]", body):
        return parts
    return [part._replace(whole=whole) for part in parts]


def _is_one_path(body: str) -> bool:
    """Whether a code span is one path, in spite of its spaces or punctuation."""
    first, *rest = body.split(" ")
    if not rest:
        return _PUNCTUATED_PATH.fullmatch(body) is not None
    is_command = re.match(r"\./|bin/|scripts/", first) or re.search(r" [-|&>/.]|\.\w+ ", body)
    return len(rest) < 6 and not is_command and re.fullmatch(r"[\w.-]+[/\\][^.]*", first) is not None


def _with_context(line: str, text: str, reference: Reference, code: bool, to_do: bool) -> Reference:
    """Add what the words around a reference say: its lines, and whether it should exist."""
    start, end = reference.span
    left = max(0, start - REACH)
    reference = with_lines_beside(text, reference)
    before = re.sub(r"[`*\"'\[]", "", _CLAUSE_END.split(text[left:start])[-1])
    certainty = reference.certainty
    if is_excused(before, text[end : end + REACH], to_do):
        certainty = Certainty.TENTATIVE if code else Certainty.EXCUSED
    elif code and not _is_claim_in_code(before, reference):
        certainty = Certainty.TENTATIVE
    context = line[left : end + REACH].strip()
    whole = reference.whole._replace(context=context) if reference.whole else None
    return reference._replace(certainty=certainty, context=context, whole=whole)


def _is_claim_in_code(before: str, reference: Reference) -> bool:
    """Whether it is a full path that starts its line or follows a runner. In a code block, only that is a claim."""
    return (
        "/" in reference.path
        and not reference.path.startswith(("./", "../"))
        and len(before.split()) < 4
        and not re.search(r"[=(#D?]|import|from|//|[├└│]", before)
    )
