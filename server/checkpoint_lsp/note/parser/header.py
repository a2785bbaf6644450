"""Front matter, and our own `checkpoint_lsp` key in it. Other tools' keys are never touched.

python-frontmatter writes the block. The fences are found here, since it trims the text, changes its line ends and
gives no offsets. Findings and edits need exact spans, and a missing closing fence must be reported.
"""

import re
from dataclasses import fields
from functools import lru_cache
from typing import Any, NamedTuple

from ...text import resources
from ...text.display import well_formed
from ...text.source import Edit, Source, Span
from ..header_records import Baseline, DoubtedLine, Editor, Header
from ..model import Problem
from ..reference import LineRange

KEY = "checkpoint_lsp"
FORMAT = 1
MAX_HEADER = 512 * 1024

_OURS = re.compile(rf"(?:^|(?<=[\r\n])){KEY} *:[^\r\n]*+(?:[\r\n]++[ \t][^\r\n]*+)*+")
_NUMBERS = frozenset({"format", "line", "column", "group", "tab", "size", "copies"})
_LIST_FIELDS = ("editors", "doubted", "confirmed", "files")
_TEXT_FIELDS = tuple(f.name for f in fields(Header) if f.name not in (*_LIST_FIELDS, "unknown"))


class FrontMatter(NamedTuple):
    """Where a note's front matter is, and our header in it."""

    span: Span | None = None
    """What stands between the fences."""
    ours: Span | None = None
    """Our key, with its value."""
    body_line: int = 0
    header: Header | None = None
    problem: Problem | None = None


def read_front_matter(source: Source) -> FrontMatter:
    """Find the front matter, and read our key in it."""
    opening = _opening_fence(source)
    if opening is None:
        return FrontMatter()
    below = range(opening + 1, len(source.lines))
    closing = next((number for number in below if source.lines[number].rstrip() in ("---", "...")), None)
    if closing is None:
        if not source.lines[opening + 1].startswith(KEY):
            return FrontMatter()
        return FrontMatter(problem=Problem(source.line_span(opening), "the front matter has no closing `---` line"))
    span = Span(source.starts[opening + 1], source.starts[closing])
    blocks = [Span(*match.span()).shifted(span.start) for match in _OURS.finditer(source[span])]
    if not blocks:
        return FrontMatter(span, None, closing + 1)
    front = FrontMatter(span, blocks[0], closing + 1)
    if len(blocks) > 1:
        second = Span(blocks[1].start, blocks[1].start + len(KEY))
        return front._replace(problem=Problem(second, f"`{KEY}` stands twice"))
    read = _read_header(source[blocks[0]])
    if isinstance(read, Problem):
        return front._replace(problem=Problem(read.span.shifted(blocks[0].start), read.message))
    return front._replace(header=read)


def write_header(source: Source, header: Header) -> Edit:
    """Return the edit that adds or replaces our key."""
    front, block = read_front_matter(source), _render(header)
    if front.ours:
        return source.edit(*front.ours, block)
    if front.span:
        return source.edit(front.span.end, front.span.end, block + "\n")
    return source.edit(0, 0, f"---\n{block}\n---\n")


def without_header(text: str) -> str:
    """Return the text without our key. The fences stay."""
    return _OURS.sub("", text, count=1) if KEY in text else text


def range_edits(source: Source, baseline: Baseline, lines: LineRange) -> list[Edit]:
    """Return the edit that moves one entry to other lines, leaving the rest of the header for other fixes."""
    import yaml

    from .yaml_text import compose, span_of

    ours = read_front_matter(source).ours
    root = compose(source[ours]) if ours else None
    if not ours or not isinstance(root, yaml.MappingNode):
        return []
    edits = []
    for entry in (entry for key, value in root.value[0][1].value if key.value == "files" for entry in value.value):
        nodes = {key.value: value for key, value in entry.value}
        if nodes["path"].value == baseline.path and "lines" in nodes and nodes["lines"].value == str(baseline.lines):
            edits.append(Edit(span_of(nodes["lines"]).shifted(ours.start), f'"{lines}"'))
    return edits


def _opening_fence(source: Source) -> int | None:
    """Return the number of the line that opens the front matter. A ruler near the top is none."""
    top = [line.lstrip("\ufeff").rstrip() for line in source.lines[:4]]
    if "---" not in top or top.index("---") + 1 == len(source.lines):
        return None
    opening = top.index("---")
    below = source.lines[opening + 1]
    if below.startswith(KEY):
        return opening
    is_under_heading = any(line.startswith("#") for line in top[:opening])
    return opening if not is_under_heading and re.match(r"[\w-]+ *:|# .*[a-z]$|---", below) else None


@lru_cache(maxsize=16)
def _read_header(block: str) -> Header | Problem:
    from .yaml_text import YamlError, compose, to_data

    key = Span(0, len(KEY))
    if len(block) > MAX_HEADER:
        return Problem(key, f"it is larger than {MAX_HEADER // 1024} KB")
    try:
        root = compose(block)
        document = to_data(root, _NUMBERS) if root else None
    except YamlError as error:
        return error.problem
    value = document.get(KEY) if isinstance(document, dict) else None
    if isinstance(value, dict) and isinstance(value.get("format"), int) and value["format"] > FORMAT:
        return Problem(key, f"format {value['format']} needs a newer release of Checkpoint")
    if violation := resources.violation("header", value):
        named = re.search(rf"\b{re.escape(violation.keys[0])}(?= *:)", block) if violation.keys else None
        return Problem(Span(*named.span()) if named else key, str(violation))
    assert isinstance(value, dict)
    return _from_json(value)


def _from_json(value: dict[str, Any]) -> Header:
    known = (*_TEXT_FIELDS, "format", *_LIST_FIELDS)
    return Header(
        **{name: value.get(name) for name in _TEXT_FIELDS},
        editors=tuple(map(Editor.from_json, value.get("editors", ()))),
        doubted=tuple(map(DoubtedLine.from_json, value.get("doubted", ()))),
        confirmed=tuple(map(DoubtedLine.from_json, value.get("confirmed", ()))),
        files=tuple(map(Baseline.from_json, value.get("files", ()))),
        unknown=tuple((name, item) for name, item in value.items() if name not in known),
    )


def _render(header: Header) -> str:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    class Dumper(yaml.SafeDumper):
        """Quotes every value, keeps each list entry on one line, and writes no aliases."""

        def ignore_aliases(self, data: object) -> bool:
            return True

        def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> yaml.MappingNode:
            node = super().represent_mapping(tag, mapping, "path" in mapping or "words" in mapping)
            for _, value in node.value:
                if value.tag.endswith(":str"):
                    value.value, value.style = well_formed(value.value), '"'
            return node

    value: dict[str, object] = {"format": FORMAT} | {name: getattr(header, name) for name in _TEXT_FIELDS}
    value |= dict(header.unknown)
    value["editors"] = [editor.to_json() for editor in header.editors]
    value["doubted"] = [line.to_json() for line in header.doubted]
    value["confirmed"] = [line.to_json() for line in header.confirmed]
    # A name that is not UTF-8 cannot be written so that it reads back as the same file.
    value["files"] = [baseline.to_json() for baseline in header.files if well_formed(baseline.path) == baseline.path]
    present: dict[str, object] = {KEY: {name: item for name, item in value.items() if item}}
    return YAMLHandler().export(present, Dumper=Dumper, sort_keys=False, width=10**6)
