"""Finding the files that a checkpoint mentions."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from ...text.resources import words
from ...text.source import Span
from ..language.absence_phrases import REACH, is_excused
from ..model import Certainty, LineRange, Reference
from ..roles import STEP_ROLES, Role
from .escape import blank_references
from .markdown_lines import Inline, inline
from .outline import Passage
from .path_shapes import ABSOLUTE, certainty_of, is_known_name

_TOKEN = re.compile(r"[\w@~$%./\\*?{}\[\]()+,=:#…<>&–\u0300-\u036f-]++")
_PATH_MARK = re.compile(r"[/\\]|\.[^.*_)]")
_PIECE = re.compile(r"(?:\{[^{}]*+\}|[^,=&])++")
_URL = re.compile(
    r"://|^\W*(?:www\.|mailto:|git@|(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|co|cn|edu|gov|app|me)(?:/|$))|\w@[\w-]+\.\w"
)
_NUMBERS = r"(\d{1,7})(?:(?::\d+|C\d+)?\s?(?:[-–—~]|to|through|\.\.|到|至)\s?L?(\d{1,7}))?"
_SUFFIX = re.compile(rf"(?:(?::L?|#L){_NUMBERS}(?::\d+|C\d+)?|::?[A-Za-z_][\w:.\[\]()-]*|#[\w%-]*|\?[\w=&-]+)$")
_LINES_AFTER = re.compile(
    rf"[`*\"']{{0,3}}[ ,(（]{{0,3}}(?:(?:at|on|around) )?(?:[Ll]ines? ~?|L|第 ?(?=[\d ~到至–-]+行)|"
    rf":){_NUMBERS}(?![\d%]|\.\d)"
)
_FURTHER_LINES = re.compile(
    rf"(?:[,;，、]| ?[&+]|,? and) ?:?L?(?!0){_NUMBERS}(?![\w%]|[.:/-]\d)(?(2)|(?! (?!and |& |[-–—(])))"
)
_LINES_BEFORE = re.compile(rf"\b[Ll]ines? {_NUMBERS} (?:of|in) [`*\[]{{0,3}}$")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_TAIL = re.compile(rf"(\.[A-Za-z]\w{{0,9}}?(?::[\d-]+)?)[{_CJK}]")
_CJK_HEAD = re.compile(rf"[^/\\]*[{_CJK}](?=[A-Za-z.][^/\\]*[/\\]|[A-Za-z][\w-]*\.)")
_CLAUSE_END = re.compile(r"[.!?]\s|[;。；|]|\s(?:then|but)\s")
_NOT_A_FILE_LINK = re.compile(r"#|//|(?!file:)[A-Za-z][\w+-]+:(?!\d)")
_PUNCTUATED_PATH = re.compile(r"(?:[\w.-]+/)+[\w-]+(?:[,'’&=!][\w/-]+)+(?:\.\w+)+(?::[\d-]+)?|\w+['’&]\w+\.\w+")
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
_LONGEST_PATH = 400
_MOST_MEMBERS = 50

_WITHOUT_FILES = (Role.BRANCH, Role.CREATED, Role.PARTITIONS, Role.COSTS)
_FUTURE_WORK = (*STEP_ROLES, Role.NOW, Role.TASK)


def find_references(passages: Iterable[Passage]) -> tuple[Reference, ...]:
    found = []
    for offset, text, role, code, excused, offsets in passages:
        if role in _WITHOUT_FILES:
            continue
        is_proposal = role is Role.FORK or (role is Role.REMAINING and text.lstrip().startswith("|"))
        for reference in _in_line(text, code, role in _FUTURE_WORK or "[ ]" in text):
            if excused or is_proposal:
                reference = reference._replace(certainty=Certainty.TENTATIVE)
            found.append((_as_written(reference, offsets) if offsets else reference).shifted(offset))
    return _excused_everywhere(found)


def _as_written(reference: Reference, offsets: tuple[int, ...]) -> Reference:
    """The reference with its spans in the text that has the escapes."""

    def written(span: Span) -> Span:
        return Span(offsets[span.start], offsets[span.end])

    return reference._replace(
        span=written(reference.span),
        path_span=written(reference.path_span),
        lines_span=reference.lines_span and written(reference.lines_span),
        whole=reference.whole and _as_written(reference.whole, offsets),
    )


def _excused_everywhere(references: list[Reference]) -> tuple[Reference, ...]:
    """What is said to be absent once is absent wherever else it is mentioned, by its path or the end of it."""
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
    """The line's references, with spans from its start. `to_do` says that the line describes future work."""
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
    found += _from_words("".join(prose), 0, code)
    found.sort(key=lambda reference: reference.span)
    placed = [_in_context(line, text, reference, code, to_do) for reference in found]
    return tuple(each for reference in placed for member in _members(reference) for each in _ranges(text, member))


def _members(reference: Reference) -> list[Reference]:
    """One for each of the paths in braces."""
    if "{" not in reference.path:
        return [reference]
    import bracex

    try:
        paths = [path for path in bracex.expand(reference.path, limit=_MOST_MEMBERS) if path]
    except bracex.ExpansionLimitException:
        return [reference._replace(path=reference.path.partition("{")[0] + "*")]
    return [reference._replace(path=path, is_in_braces=True, wider=()) for path in paths] or [reference]


def _ranges(text: str, reference: Reference) -> Iterator[Reference]:
    """One for each range of a list such as `a.py:10-12,40-42`."""
    yield reference
    last = reference.lines_span
    for _ in range(_MOST_MEMBERS):
        match = _FURTHER_LINES.match(text, last.end) if last else None
        if match is None:
            return
        lines, last = _range(match)
        if lines is None or (reference.lines and lines.first <= reference.lines.first and not match[2]):
            return  # as in "line 1,200"
        whole = reference.whole._replace(span=last, lines=lines, lines_span=last) if reference.whole else None
        yield reference._replace(span=last, lines=lines, lines_span=last, whole=whole)


def _from_link(text: str, link: Span, target: str) -> Iterator[Reference]:
    opening = text.rfind("](", link.start, link.end)
    if opening < 0 or not 0 < len(target) <= _LONGEST_PATH or _NOT_A_FILE_LINK.match(target):
        return
    start = opening + (3 if text.startswith("<", opening + 2) else 2)
    written = text[start : start + len(target)]
    if written.encode("ascii", "replace").decode() == target:
        span = Span(start, start + len(target))
    else:  # it holds escapes
        written, span = target, Span(start, link.end - 1)
    if _URL.search(written) and not written.startswith("file:"):
        return
    reference = _split_suffix(written, span.start)
    path = _tidy(unquote(reference.path))
    certainty = certainty_of(path, True) or Certainty.TENTATIVE
    if certainty is Certainty.TENTATIVE and re.search(r"\.[A-Za-z]\w*$", path):
        certainty = Certainty.ANCHORED
    yield reference._replace(path=path, certainty=certainty, span=span, is_link=True)


def _from_code(text: str, span: Span) -> list[Reference]:
    written = text[span.start : span.end]
    body = written.strip("`").strip()
    start = span.start + written.find(body)
    if _is_one_path(body):
        reference = _reference(body, start, True)
        if reference and reference.certainty is not Certainty.TENTATIVE:
            return [reference]
    pieces = list(_from_words(body, start, True))
    if len(body) >= _LONGEST_PATH or "\\" in body:
        return pieces
    whole = _split_suffix(body, start)._replace(certainty=Certainty.TENTATIVE)
    is_listed_alone = text.strip(" -*") == written
    if not pieces:
        could_be_name = is_listed_alone or (" " not in body and is_known_name(whole.path))
        return [whole] if could_be_name else []
    if len(pieces) == 1 and pieces[0].path == whole.path and not re.search(r"[{*]", body):
        return pieces
    return [piece._replace(whole=whole) for piece in pieces]


def _is_one_path(body: str) -> bool:
    """Whether a code span is one path, in spite of its spaces or punctuation."""
    first, *rest = body.split(" ")
    if not rest:
        return _PUNCTUATED_PATH.fullmatch(body) is not None
    is_command = re.match(r"\./|bin/|scripts/", first) or re.search(r" [-|&>/.]|\.\w+ ", body)
    return len(rest) < 6 and not is_command and re.fullmatch(r"[\w.-]+[/\\][^.]*", first) is not None


def _from_words(text: str, offset: int, code: bool) -> Iterator[Reference]:
    for token in _TOKEN.finditer(text):
        pieces = _pieces(token)
        while pieces:
            start, piece = pieces.pop()
            if not piece.isascii() and (tail := _CJK_TAIL.search(piece)):  # Chinese puts no space after a name
                pieces.append((start + tail.end(1), piece[tail.end(1) :]))
                piece = piece[: tail.end(1)]
            if reference := _from_piece(text, start, piece, code):
                yield reference.shifted(offset)


def _pieces(token: re.Match[str]) -> list[tuple[int, str]]:
    """The parts of a word that could each be a path, with their offsets."""
    word = token[0]
    if len(word) > _LONGEST_PATH or not (_PATH_MARK.search(word) or word.strip("*_()[],.:") in words("names")):
        return []
    if (at := word.find("file://")) >= 0:
        return [(token.start() + at, word[at:])]
    if _URL.search(word):
        return []
    return [(token.start() + piece.start(), piece[0]) for piece in _PIECE.finditer(word)]


def _from_piece(text: str, start: int, piece: str, code: bool) -> Reference | None:
    head = None if code or piece.isascii() else _CJK_HEAD.match(piece)
    cut = head.end() if head else 0
    left, trimmed = _trim(piece[cut:], code)
    reference = _reference(trimmed, start + cut + left, code)
    if reference is None:
        return None
    begin = reference.span.start
    before = re.split(r"[\0\"'`(|:,]\s*(?![/\\])", text[max(0, begin - 80) : begin])[-1]
    starts = [word.start() for word in re.finditer(r"\S+", before)][-3:]
    wider = [_tidy(before[i:]) + reference.path for i in reversed(starts)]
    wider += [piece[i:cut] + reference.path for i in range(max(0, cut - 12), cut)]
    if any(ABSOLUTE.match(before, i) and not re.search(r"\.\w+\s", before[i:]) for i in starts[-2:]):
        reference = reference._replace(certainty=Certainty.TENTATIVE)  # the tail of an absolute path with spaces
    return reference._replace(wider=tuple(wider))


def _trim(piece: str, code: bool) -> tuple[int, str]:
    """Take the sentence's punctuation and emphasis off a word. Gives how much went at the left, and the rest."""
    left = 0
    while piece:
        if _has_stray_end(piece, code):
            piece = piece[:-1]
        elif _is_bracketed(piece):
            piece, left = piece[1:-1], left + 1
        elif _has_stray_start(piece, code):
            piece, left = piece[1:], left + 1
        elif aside := re.search(r"(?<=\w)\.[a-z]{1,5}(\((?:\d[^()]*)?)$", piece):
            piece = piece[: aside.start(1)] if len(aside[1]) > 1 else ""
        else:
            break
    return left, piece


def _has_stray_end(piece: str, code: bool) -> bool:
    last = piece[-1]
    if last in _BRACKETS:
        return piece.count(last) > piece.count(_BRACKETS[last])
    return last in ".:?…–" or (last in "*_" and not code)


def _is_bracketed(piece: str) -> bool:
    """As `(a.py)` is, and `(shop)/[id]` is not."""
    return piece[0] + piece[-1] in ("()", "[]") and not re.match(r".[^(\[]*[)\]].", piece)


def _has_stray_start(piece: str, code: bool) -> bool:
    first = piece[0]
    if first in "([":
        return piece.count(first) > piece.count(")" if first == "(" else "]")
    if first in ":>+–":
        return not piece.startswith(("+page", "+layout", "+server", "+error"))
    return not code and re.match(r"\*+[^*./]|_[^_]*$", piece) is not None


def _reference(word: str, start: int, code: bool) -> Reference | None:
    reference = _split_suffix(word, start)
    path = _tidy(unquote(reference.path) if "%20" in word else reference.path)
    certainty = certainty_of(path, code)
    if certainty is None:
        return None
    if path.startswith("@"):  # an import alias or an agent's mention, or else a package
        path = path.lstrip("@/")
        if certainty is Certainty.FILE:
            certainty = Certainty.ANCHORED
    return reference._replace(path=path, certainty=certainty)


def _split_suffix(word: str, start: int) -> Reference:
    suffix = _SUFFIX.search(word, 2)
    path = word[: suffix.start()] if suffix else word
    path_span = Span(start, start + len(path))
    if suffix and suffix[1]:
        lines, lines_span = _range(suffix)
        return Reference(
            path, Span(start, start + len(word)), path_span, Certainty.FILE, lines, lines_span.shifted(start)
        )
    return Reference(path, path_span, path_span, Certainty.FILE)


def _range(match: re.Match[str]) -> tuple[LineRange | None, Span]:
    first, last = int(match[1]), int(match[2] or match[1])
    return LineRange(first, last) if 0 < first <= last else None, Span(match.start(1), match.end(2 if match[2] else 1))


def _tidy(path: str) -> str:
    path = re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", path)
    if "\\" in path:
        path = path.replace("\\_", "_") if "/" in path or path.count("\\") == path.count("\\_") else path
        path = re.sub(r"\\+", "/", path)
    return path.replace("…", "...")


def _in_context(line: str, text: str, reference: Reference, code: bool, to_do: bool) -> Reference:
    """Add what the words around a reference say: its lines, and whether it should exist."""
    start, end = reference.span
    left = max(0, start - REACH)
    if reference.lines is None:
        if match := _LINES_AFTER.match(text, end) or _LINES_BEFORE.search(text, max(0, start - 40), start):
            lines, lines_span = _range(match)
            reference = reference._replace(lines=lines, lines_span=lines_span)
    before = re.sub(r"[`*\"'\[]", "", _CLAUSE_END.split(text[left:start])[-1])
    certainty = reference.certainty
    if is_excused(before, text[end : end + REACH], to_do):
        certainty = Certainty.TENTATIVE if code else Certainty.EXCUSED
    elif code and not _is_listed(before, reference):
        certainty = Certainty.TENTATIVE
    context = line[left : end + REACH].strip()
    whole = reference.whole._replace(context=context) if reference.whole else None
    return reference._replace(certainty=certainty, context=context, whole=whole)


def _is_listed(before: str, reference: Reference) -> bool:
    """In a code block, only a full path that starts its line or follows a runner is a claim."""
    return (
        "/" in reference.path
        and not reference.path.startswith(("./", "../"))
        and len(before.split()) < 4
        and not re.search(r"[=(#D?]|import|from|//|[├└│]", before)
    )
