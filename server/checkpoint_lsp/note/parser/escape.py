"""Keeping a user's text as text in Markdown, with as few marks as will do.

A backslash guards a line's first character, and a character reference stands for anything else that would be read
as structure. Both are plain CommonMark, and backslashes inside a line are left alone.
"""

import re

from ...text.lazy_regex import lazy_pattern
from ..language.headings import role_of_label
from ..list_markers import CJK_NUMBER, NUMBER
from ..roles import Synonyms
from .markdown_lines import LineKind, inline, shape

_REFERENCE = lazy_pattern(r"&(?:#(\d{1,7})|(lt));")
_UNWRITABLE = lazy_pattern(r"&(?=#\d|lt;)|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]")
_GUARDED = lazy_pattern(r"^\\(?=[!-/:-@\[-`{-~])")
_BLOCK_START = lazy_pattern(r"[#>|\\]|```|~~~|\[[^\]]*\]:")
_MARKUP = lazy_pattern(r"([\\`*_\[\]<>#|&!~$])")


def escape_block(text: str, synonyms: Synonyms = ()) -> list[str]:
    """The lines that stand for `text` in a paragraph or list item."""
    joined = re.sub(r"(?<=\n)\n|\n(?=\s*\n)", "&#10;", _UNWRITABLE.sub(_reference, text))
    return [_guard_start(_guard_inline(line), synonyms) for line in joined.split("\n")]


def escape_inline(text: str) -> str:
    """`text` on one line, for a field or a table cell."""
    line = _guard_inline(_UNWRITABLE.sub(_reference, text).replace("\n", "&#10;"))
    return re.sub(r"^[\\*_]", _reference, line)


def escape_cell(text: str) -> str:
    line = re.sub(r"\\(?=\|)", _reference, escape_inline(text)).replace("|", "\\|")
    return re.sub(r"^[-=:]", _reference, line)


def unescape(line: str) -> str:
    if "&" in line:
        return _REFERENCE.sub(_character, _GUARDED.sub("", line))
    return _GUARDED.sub("", line) if line.startswith("\\") else line


def unescape_references(line: str) -> str:
    """The line for a reader of the raw Markdown, to whom a guarding backslash still says that it is text."""
    return _REFERENCE.sub(_character, line)


def blank_references(line: str) -> str:
    """The line with spaces for its character references, so that they join no path."""
    return _REFERENCE.sub(lambda match: "<".rjust(len(match[0])) if match[2] else " " * len(match[0]), line)


def literal(text: str) -> str:
    """`text` with no live markup at all, for hovers."""
    return _MARKUP.sub(r"\\\1", text)


def code_span(text: str) -> str:
    ticks = "`" * (_longest_ticks(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def code_block(text: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(text) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def _character(match: re.Match[str]) -> str:
    if match[2]:
        return "<"
    return chr(int(match[1])) if int(match[1]) < 0x110000 else match[0]


def _guard_inline(line: str) -> str:
    in_code = {i for span in inline(line).code for i in range(*span)} if "<" in line else set()
    line = re.sub(
        r"<(?=[A-Za-z/!?])",
        lambda m: "<" if m.start() in in_code and not line.startswith("<!--", m.start()) else "&lt;",
        line,
    )
    return re.sub(r"^\s|\s$", _reference, line)


def _guard_start(line: str, synonyms: Synonyms) -> str:
    seen = shape(line)
    is_prose = seen.kind is LineKind.TEXT and not seen.start and not _BLOCK_START.match(line)
    if is_prose and line.strip("-=*_|: \t"):
        if not (seen.label and role_of_label(seen.label, synonyms, alone=seen.value == len(line))):
            return line
        if re.search("[:：]", line[: seen.value]):
            return _guard_start(re.sub("[:：]", _reference, line, count=1), synonyms)
    if re.match(f"{NUMBER}|{CJK_NUMBER}", line):
        return re.sub("[.)、]", _reference, line, count=1)
    if _GUARDED.match("\\" + line):
        return "\\" + line
    return re.sub(r"(?s)^.", _reference, line)
