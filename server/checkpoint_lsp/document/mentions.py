"""Finding the files that one line mentions, and how sure each mention is."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from urllib.parse import unquote

from . import data
from .data import words
from .escape import blank_references
from .lines import inline
from .model import Certainty, LineRange, Reference
from .patterns import lazy
from .text import Span

_TOKEN = lazy(r"[\w@~$%./\\*?{}\[\]()+,=:#…<>&–\u0300-\u036f-]++")
_PATH_MARK = lazy(r"[/\\]|\.[^.*_)]")
_PIECE = lazy(r"(?:\{[^{}]*+\}|[^,=&])++")
_URL = lazy(
    r"://|^\W*(?:www\.|mailto:|git@|(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|co|cn|edu|gov|app|me)(?:/|$))|\w@[\w-]+\.\w"
)
_NUMBERS = r"(\d{1,7})(?:(?::\d+|C\d+)?\s?(?:[-–—~]|to|through|\.\.|到|至)\s?L?(\d{1,7}))?"
_SUFFIX = lazy(rf"(?:(?::L?|#L){_NUMBERS}(?::\d+|C\d+)?|::?[A-Za-z_][\w:.\[\]()-]*|#[\w%-]*|\?[\w=&-]+)$")
_LINES_AFTER = lazy(
    rf"[`*\"']{{0,3}}[ ,(（]{{0,3}}(?:(?:at|on|around) )?(?:[Ll]ines? ~?|L|第 ?(?=[\d ~到至–-]+行)|"
    rf":){_NUMBERS}(?![\d%]|\.\d)"
)
_LINES_BEFORE = lazy(rf"\b[Ll]ines? {_NUMBERS} (?:of|in) [`*\[]{{0,3}}$")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_TAIL = lazy(rf"(\.[A-Za-z]\w{{0,9}}?(?::[\d-]+)?)[{_CJK}]")
_CJK_HEAD = lazy(rf"[^/\\]*[{_CJK}](?=[A-Za-z.][^/\\]*[/\\]|[A-Za-z][\w-]*\.)")
_CLAUSE_END = lazy(r"[.!?]\s|[;。；|]|\s(?:then|but)\s")
_ABSOLUTE = lazy(r"[/~]|[A-Za-z]:[/\\]")
_HTTP_VERB = lazy(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)\W{1,3}$")
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
_LONGEST_PATH = 400
_CONTEXT = 160


@lru_cache(maxsize=2048)
def find_mentions(line: str, code: bool, to_do: bool) -> tuple[Reference, ...]:
    """The line's references, with spans from its start. `to_do` says that the line describes future work."""
    text = blank_references(line) if "&" in line else line
    if not any(c in text for c in "./\\`") and "file" not in text:
        return ()
    markup = inline(text) if not code else inline("")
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
    return tuple(_in_context(line, text, reference, code, to_do) for reference in sorted(found, key=lambda r: r.span))


@lru_cache(maxsize=1024)
def label_excuses(label: str) -> bool:
    """Whether the files under this label are not expected to exist."""
    label = label[:_CONTEXT]
    return bool(_cue("planned_label").search(label)) or (
        len(label.split()) < 6 and bool(_cue("deleted_label").search(label))
    )


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(data.load("paths")["cues"][name], re.IGNORECASE)


def _from_link(text: str, link: Span, target: str) -> Iterator[Reference]:
    opening = text.rfind("](", link.start, link.end)
    if (
        opening < 0
        or not target
        or len(target) > _LONGEST_PATH
        or re.match(r"#|//|(?!file:)[A-Za-z][\w+-]+:(?!\d)", target)
    ):
        return
    start = opening + 2 + text.startswith("<", opening + 2)
    written = text[start : start + len(target)]
    exact = written.encode("ascii", "replace").decode() == target
    path = written if exact else target
    span = Span(start, start + len(target) if exact else link.end - 1)
    if not _URL.search(path) or path.startswith("file:"):
        reference = _split_suffix(path, span.start)
        path = _tidy(unquote(reference.path))
        certainty = _certainty(path, True) or "tentative"
        if certainty == "tentative" and re.search(r"\.[A-Za-z]\w*$", path):
            certainty = "anchored"
        yield reference._replace(path=path, certainty=certainty, span=span, is_link=True)


def _from_code(text: str, span: Span) -> Iterator[Reference]:
    whole = text[span.start : span.end]
    body = whole.strip("`").strip()
    start = span.start + whole.find(body)
    first, *rest = body.split(" ")
    is_one_path = 0 < len(rest) < 6 and re.fullmatch(r"(?!\./|bin/|scripts/)[\w.-]+[/\\][^.]*", first)
    if is_one_path and not re.search(r" [-|&>/.]|\.\w+ ", body) and (reference := _reference(body, start, True)):
        if reference.certainty != "tentative":
            yield reference
            return
    found = list(_from_words(body, start, True))
    if not found and text.strip(" -*") == whole and len(body) < _LONGEST_PATH:  # listed alone: any name may be a file's
        path_span = Span(start, start + len(body))
        found = [Reference(body, path_span, path_span, "tentative")]
    yield from found


def _from_words(text: str, offset: int, code: bool) -> Iterator[Reference]:
    for token in _TOKEN.finditer(text):
        word = token[0]
        if len(word) > _LONGEST_PATH or not (_PATH_MARK.search(word) or word.strip("*_()[],.:") in words("names")):
            continue
        if "file://" in word:
            pieces = [(token.start() + word.index("file://"), word[word.index("file://") :])]
        elif _URL.search(word):
            continue
        else:
            pieces = [(token.start() + piece.start(), piece[0]) for piece in _PIECE.finditer(word)]
        while pieces:
            start, piece = pieces.pop()
            if not piece.isascii() and (tail := _CJK_TAIL.search(piece)):  # Chinese puts no space after a name
                pieces.append((start + tail.end(1), piece[tail.end(1) :]))
                piece = piece[: tail.end(1)]
            if reference := _from_piece(text, start, piece, code):
                yield shifted(reference, offset)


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
    if any(_ABSOLUTE.match(before, i) and not re.search(r"\.\w+\s", before[i:]) for i in starts[-2:]):
        reference = reference._replace(certainty="tentative")  # the tail of an absolute path with spaces
    return reference._replace(wider=tuple(wider))


def _trim(piece: str, code: bool) -> tuple[int, str]:
    """Take the sentence's punctuation and emphasis off a word."""
    size, left = -1, 0
    while piece and size != len(piece):
        size = len(piece)
        last, first = piece[-1], piece[0]
        if (
            last in ".:?…–"
            or (last in "*_" and not code)
            or (last in _BRACKETS and piece.count(last) > piece.count(_BRACKETS[last]))
        ):
            piece = piece[:-1]
        elif last in ")]" and _BRACKETS[last] == first and not re.match(r".[^(\[]*[)\]].", piece):
            piece, left = piece[1:-1], left + 1
        elif (
            (first in ":>+–" and not piece.startswith(("+page", "+layout", "+server", "+error")))
            or (first in "([" and piece.count(first) > piece.count(")" if first == "(" else "]"))
            or (not code and re.match(r"\*+[^*./]|_[^_]*$", piece))
        ):
            piece, left = piece[1:], left + 1
        elif aside := re.search(r"(?<=\w)\.[a-z]{1,5}(\((?:\d[^()]*)?)$", piece):
            piece = piece[: aside.start(1)] if len(aside[1]) > 1 else ""
    return left, piece


def _reference(word: str, start: int, code: bool) -> Reference | None:
    reference = _split_suffix(word, start)
    path = _tidy(unquote(reference.path) if "%20" in word else reference.path)
    certainty = _certainty(path, code)
    if certainty is None:
        return None
    if path.startswith("@"):  # an import alias or an agent's mention, or else a package
        path, certainty = path.lstrip("@/"), "tentative" if certainty == "tentative" else "anchored"
    return reference._replace(path=path, certainty=certainty)


def _split_suffix(word: str, start: int) -> Reference:
    suffix = _SUFFIX.search(word, 2)
    path = word[: suffix.start()] if suffix else word
    path_span = Span(start, start + len(path))
    if suffix and suffix[1]:
        lines, lines_span = _range(suffix)
        return Reference(path, Span(start, start + len(word)), path_span, "file", lines, lines_span.shifted(start))
    return Reference(path, path_span, path_span, "file")


def _range(match: re.Match[str]) -> tuple[LineRange | None, Span]:
    first, last = int(match[1]), int(match[2] or match[1])
    return LineRange(first, last) if 0 < first <= last else None, Span(match.start(1), match.end(2 if match[2] else 1))


def _tidy(path: str) -> str:
    path = re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", path)
    if "\\" in path:
        path = path.replace("\\_", "_") if "/" in path or path.count("\\") == path.count("\\_") else path
        path = re.sub(r"\\+", "/", path)
    return path.replace("…", "...")


def _certainty(path: str, code: bool) -> Certainty | None:
    """How sure it is that `path` means a file here; None where it cannot."""
    if re.search(r"[<>$%?]|^~|^-|^//|\{[^,}]*\}|(?<!^[A-Za-z]):|\0", path) or not any(c.isalpha() for c in path):
        return None
    *folders, name = path.split("/")
    stem, dot, extension = name.rstrip("}").rpartition(".")
    extension = extension.lstrip("{").split(",")[0]
    known = name in words("names") or (bool(stem) and extension.lower() in words("extensions"))
    if not folders:
        if known:
            return "file" if _is_plain_name(name, stem, extension, code) else "tentative"
        return "tentative" if dot and (extension in words("doubtful_extensions") or (code and not stem)) else None
    generated = not _ABSOLUTE.match(path) and not words("generated_folders").isdisjoint(folders)
    alternatives = any(folder.rpartition(".")[2] in words("extensions") for folder in folders if "." in folder[1:])
    if "*" in path or generated or alternatives or re.search(r"\bpath/to\b|XX|YYYY|NNN|\bfoo\b", path):
        return "tentative"
    if known:
        return "anchored" if path.startswith("/") else "file"
    if not name:
        return "anchored" if code or len(folders) > 1 else "tentative"
    if stem and extension.isalpha() and extension.islower() and len(extension) < 5:
        return "tentative" if extension in words("doubtful_extensions") else "anchored"
    return "tentative" if code or dot else None


def _is_plain_name(name: str, stem: str, extension: str, code: bool) -> bool:
    """Whether a name without a folder is a file's, and not an attribute's, a product's or a kind of file."""
    if name in words("names"):
        return code
    is_pattern = re.search(r"^\.|^_(?:test|spec)\.|XX|YYYY|NNN|[-_][NX]\.|[()*\[]", name)
    is_product = extension in ("js", "cpp") and stem.lower() in words("products")
    is_attribute = stem.split(".")[0] in words("receivers") and extension in words("attribute_extensions")
    if is_pattern or is_product or is_attribute or extension[0].isupper():
        return False
    if extension in words("wordlike_extensions"):
        return len(stem.split(".")[0]) > 1 and (code or (len(stem) > 2 and extension in ("go", "rs", "sh", "c", "h")))
    return extension not in words("data_extensions")


def _in_context(line: str, text: str, reference: Reference, code: bool, to_do: bool) -> Reference:
    """Add what the words around a reference say: its lines, and whether it should exist."""
    start, end = reference.span
    left = max(0, start - _CONTEXT)
    if reference.lines is None:
        match = _LINES_AFTER.match(text, end) or _LINES_BEFORE.search(text, max(0, start - 40), start)
        if match:
            lines, lines_span = _range(match)
            reference = reference._replace(lines=lines, lines_span=lines_span)
    before = re.sub(r"[`*\"'\[]", "", _CLAUSE_END.split(text[left:start])[-1])
    if not code and _is_excused(before, text[end : end + 60], to_do):
        reference = reference._replace(certainty="excused")
    elif code and (not _is_listed(before, reference) or _is_excused(before, text[end : end + 60], to_do)):
        reference = reference._replace(certainty="tentative")
    return reference._replace(claim=line[left : end + _CONTEXT].strip())


def _is_listed(before: str, reference: Reference) -> bool:
    """In a code block, only a full path that starts its line or follows a runner is a claim."""
    return (
        "/" in reference.path
        and not reference.path.startswith(("./", "../"))
        and len(before.split()) < 4
        and not re.search(r"[=(#D?]|import|from|//|[├└│]", before)
    )


def _is_excused(before: str, after: str, to_do: bool) -> bool:
    if _cue("absent_before").search(before) or _cue("absent_after").search(after) or _HTTP_VERB.search(before):
        return True
    if to_do and (_cue("planned_directly").search(before) or _cue("planned_after").search(after)):
        return True
    prose = re.sub(r"\S*[/.]\S+", " ", before)  # a cue inside another path says nothing
    if to_do and _cue("planned_before").search(prose):
        return True
    deletions = list(_cue("deleted_before").finditer(prose))
    return bool(deletions) and not _cue("container").search(prose, deletions[-1].end())


def shifted(reference: Reference, by: int) -> Reference:
    path, (start, end), (_, path_end), certainty, lines, lines_span, wider, claim, is_link = reference
    span, lines_span = Span(start + by, end + by), lines_span.shifted(by) if lines_span else None
    path_span = span if path_end == end else Span(start + by, path_end + by)
    return Reference(path, span, path_span, certainty, lines, lines_span, wider, claim, is_link)
