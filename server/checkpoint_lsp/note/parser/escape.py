"""Keeping a user's text as text in Markdown, with as few marks as will do.

A backslash escapes a line's first character, and a character reference stands for anything else that would be read
as structure. Both are plain CommonMark, and backslashes inside a line are left alone.
"""

import re

from ...text.lazy_regex import lazy_pattern
from ..language.headings import role_of_label
from ..list_markers import CJK_NUMBER, NUMBER
from ..roles import Synonyms
from .markdown_lines import LineKind, inline, parse_line
from .numbered_lists import numbered_list

_REFERENCE = lazy_pattern(r"&(?:#(\d{1,7})|(lt));")
_UNWRITABLE = lazy_pattern(r"&(?=#\d|lt;)|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]")
_LEADING_BACKSLASH = lazy_pattern(r"^\\(?=[!-/:-@\[-`{-~])")
_BLOCK_START = lazy_pattern(r"[#>|\\]|```|~~~|\[[^\]]*\]:")
_MARKUP = lazy_pattern(r"([\\`*_\[\]<>#|&!~$])")


def escape_block(text: str, synonyms: Synonyms = ()) -> list[str]:
    """Return the lines that stand for `text` in a paragraph or list item. A numbered list under its lead stays one."""
    lead, items = numbered_list(text)
    if not (lead and items):
        return _escape_lines(text, synonyms)
    lines = _escape_lines(lead, synonyms)
    for number, item in enumerate(items, 1):
        marker, (first, *rest) = f"{number}. ", _escape_lines(item, synonyms)
        lines += [marker + first, *(" " * len(marker) + line for line in rest)]
    return lines


def _escape_lines(text: str, synonyms: Synonyms) -> list[str]:
    joined = re.sub(r"(?<=\n)\n|\n(?=\s*\n)", "&#10;", _UNWRITABLE.sub(_reference, text))
    return [_escape_start(_escape_tags(line), synonyms) for line in joined.split("\n")]


def escape_inline(text: str) -> str:
    """Return `text` escaped and on one line, for a field or a table cell."""
    line = _escape_tags(_UNWRITABLE.sub(_reference, text).replace("\n", "&#10;"))
    return re.sub(r"^[\\*_]", _reference, line)


def escape_cell(text: str) -> str:
    """Return `text` escaped for a table cell."""
    line = re.sub(r"\\(?=\|)", _reference, escape_inline(text)).replace("|", "\\|")
    return re.sub(r"^[-=:]", _reference, line)


def unescape(line: str) -> str:
    """Return the text that an escaped line stands for."""
    if "&" in line:
        return _REFERENCE.sub(_character, _LEADING_BACKSLASH.sub("", line))
    return _LEADING_BACKSLASH.sub("", line) if line.startswith("\\") else line


def unescape_references(line: str) -> str:
    """Return the line with only its character references decoded.

    It is for a reader of the raw Markdown, to whom a leading backslash still says that it is text.
    """
    return _REFERENCE.sub(_character, line)


def blank_references(line: str) -> str:
    """Return the line with spaces for its character references, so that they join no path."""
    return _REFERENCE.sub(lambda match: "<".rjust(len(match[0])) if match[2] else " " * len(match[0]), line)


def escape_markup(text: str) -> str:
    """Return `text` with all its markup escaped, for hovers."""
    return _MARKUP.sub(r"\\\1", text)


def code_span(text: str) -> str:
    """Return `text` between enough backticks to hold it."""
    ticks = "`" * (_longest_ticks(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def code_block(text: str, language: str = "") -> str:
    """Return `text` between fences that are long enough to hold it."""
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


def _escape_tags(line: str) -> str:
    """Return the line with its tags, comments and outer white space escaped."""
    in_code = {i for span in inline(line).code for i in range(*span)} if "<" in line else set()
    line = re.sub(
        r"<(?=[A-Za-z/!?])",
        lambda m: "<" if m.start() in in_code and not line.startswith("<!--", m.start()) else "&lt;",
        line,
    )
    return re.sub(r"^\s|\s$", _reference, line)


def _escape_start(line: str, synonyms: Synonyms) -> str:
    """Return the line escaped so that it opens no block and no known section."""
    parsed = parse_line(line)
    is_prose = parsed.kind is LineKind.TEXT and not parsed.start and not _BLOCK_START.match(line)
    if is_prose and line.strip("-=*_|: \t"):
        if not (parsed.label and role_of_label(parsed.label, synonyms, alone=parsed.value == len(line))):
            return line
        if re.search("[:：]", line[: parsed.value]):
            return _escape_start(re.sub("[:：]", _reference, line, count=1), synonyms)
    if re.match(f"{NUMBER}|{CJK_NUMBER}", line):
        return re.sub("[.)、]", _reference, line, count=1)
    if _LEADING_BACKSLASH.match("\\" + line):
        return "\\" + line
    return re.sub(r"(?s)^.", _reference, line)
