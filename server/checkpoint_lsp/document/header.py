"""Front matter, and our own `checkpoint_lsp` key in it. Other tools' keys are never touched."""

import re
from dataclasses import fields
from functools import lru_cache
from typing import Any, NamedTuple

from . import data
from .model import Baseline, Editor, Header, LineRange, Problem
from .patterns import lazy
from .text import Edit, Source, Span

KEY = "checkpoint_lsp"
FORMAT = 1
MAX_HEADER = 512 * 1024

_OURS = lazy(rf"(?:^|(?<=[\r\n])){KEY} *:[^\r\n]*+(?:[\r\n]++[ \t][^\r\n]*+)*+")
_NUMBERS = frozenset({"format", "line", "column", "size", "copies"})
_TEXT_FIELDS = tuple(f.name for f in fields(Header) if f.name not in ("editors", "files", "unknown"))


class FrontMatter(NamedTuple):
    span: Span | None = None
    """What stands between the fences."""
    ours: Span | None = None
    body_line: int = 0
    header: Header | None = None
    problem: Problem | None = None


def read_front_matter(source: Source) -> FrontMatter:
    lines = [line.lstrip("\ufeff").rstrip() for line in source.lines[:4]]
    opening = next((n for n, line in enumerate(lines) if line == "---"), None)
    if opening is None or opening + 1 == len(source.lines):
        return FrontMatter()
    below = source.lines[opening + 1]
    if not below.startswith(KEY) and (
        any(line.startswith("#") for line in lines[:opening]) or not re.match(r"[\w-]+ *:|# .*[a-z]$|---", below)
    ):
        return FrontMatter()  # a ruler
    closing = next(
        (n for n in range(opening + 1, len(source.lines)) if source.lines[n].rstrip() in ("---", "...")), None
    )
    start = source.starts[opening + 1]
    if closing is None:
        problem = Problem(source.line_span(opening), "the front matter has no closing `---` line")
        return FrontMatter(problem=problem if below.startswith(KEY) else None)
    span = Span(start, source.starts[closing])
    blocks = [Span(*match.span()).shifted(start) for match in _OURS.finditer(source[span])]
    if not blocks:
        return FrontMatter(span, None, closing + 1)
    header, wrong = _read_header(source[blocks[0]])
    wrong = wrong and Problem(wrong.span.shifted(blocks[0].start), wrong.message)
    if len(blocks) > 1:
        header, wrong = None, Problem(Span(blocks[1].start, blocks[1].start + len(KEY)), f"`{KEY}` stands twice")
    return FrontMatter(span, blocks[0], closing + 1, header, wrong)


def write_header(source: Source, header: Header) -> Edit:
    """The edit that adds or replaces our key."""
    front, block = read_front_matter(source), _render(header)
    if front.ours:
        return source.edit(*front.ours, block)
    if front.span:
        return source.edit(front.span.end, front.span.end, block + "\n")
    return source.edit(0, 0, f"---\n{block}\n---\n")


def range_edits(source: Source, baseline: Baseline, lines: LineRange) -> list[Edit]:
    """The edit that moves one entry to other lines, leaving the rest of the header for other fixes."""
    import yaml

    from .yaml_text import compose, span_of

    ours = read_front_matter(source).ours
    root = compose(source[ours]) if ours else None
    if not ours or not isinstance(root, yaml.MappingNode):
        return []
    entries = [entry for key, value in root.value[0][1].value if key.value == "files" for entry in value.value]
    return [
        Edit(span_of(nodes["lines"]).shifted(ours.start), f'"{lines}"')
        for nodes in ({key.value: value for key, value in entry.value} for entry in entries)
        if nodes["path"].value == baseline.path and "lines" in nodes and nodes["lines"].value == str(baseline.lines)
    ]


def baseline_to_json(baseline: Baseline) -> dict[str, Any]:
    entry: dict[str, Any] = {"path": baseline.path}
    if baseline.lines:
        entry |= {"lines": str(baseline.lines), "size": baseline.size}
    if baseline.copies > 1:
        entry["copies"] = baseline.copies
    return entry | ({"hash": baseline.hash} if baseline.hash else {})


def baseline_from_json(entry: dict[str, Any]) -> Baseline:
    lines = LineRange(*map(int, entry["lines"].split("-"))) if "lines" in entry else None
    return Baseline(entry["path"], entry.get("hash"), lines, entry.get("size", 0), entry.get("copies", 1))


@lru_cache(maxsize=16)
def _read_header(block: str) -> tuple[Header | None, Problem | None]:
    from .yaml_text import YamlError, compose, plain

    key = Span(0, len(KEY))
    if len(block) > MAX_HEADER:
        return None, Problem(key, f"it is larger than {MAX_HEADER // 1024} KB")
    try:
        root = compose(block)
        value = plain(root, _NUMBERS) if root else None
    except YamlError as error:
        return None, error.problem
    value = value.get(KEY) if isinstance(value, dict) else None
    if isinstance(value, dict) and isinstance(value.get("format"), int) and value["format"] > FORMAT:
        return None, Problem(key, f"format {value['format']} needs a newer release of Checkpoint")
    if wrong := data.violation("header", value):
        named = re.search(rf"\b{re.escape(wrong.keys[0])}(?= *:)", block) if wrong.keys else None
        return None, Problem(Span(*named.span()) if named else key, str(wrong))
    assert isinstance(value, dict)
    return Header(
        **{name: value.get(name) for name in _TEXT_FIELDS},
        editors=tuple(Editor(e["path"], e["line"], e["column"]) for e in value.get("editors", ())),
        files=tuple(map(baseline_from_json, value.get("files", ()))),
        unknown=tuple(item for item in value.items() if item[0] not in (*_TEXT_FIELDS, "format", "editors", "files")),
    ), None


def _render(header: Header) -> str:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    class Dumper(yaml.SafeDumper):
        """Quotes every value, keeps each list entry on one line, and writes no aliases."""

        def ignore_aliases(self, data: object) -> bool:
            return True

        def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> yaml.MappingNode:
            node = super().represent_mapping(tag, mapping, "path" in mapping)
            for _, value in node.value:
                if value.tag.endswith(":str"):
                    value.style = '"'
            return node

    value: dict[str, object] = {"format": FORMAT} | {name: getattr(header, name) for name in _TEXT_FIELDS}
    value |= dict(header.unknown)
    value |= {"editors": [e._asdict() for e in header.editors], "files": [baseline_to_json(b) for b in header.files]}
    present: dict[str, object] = {KEY: {name: item for name, item in value.items() if item}}
    return YAMLHandler().export(present, Dumper=Dumper, sort_keys=False, width=10**6)
