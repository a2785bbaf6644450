"""Which parts of a file are YAML and which are Markdown."""

import re
from contextlib import suppress

from ...text.source import Source, Span
from ..dialects import Dialect
from ..model import Item, ParseOptions, Problem
from .header import FrontMatter
from .markdown_outline import read_markdown
from .outline import OpenSection, Outline

_YAML_START = re.compile(r"(?:^|(?<=[\r\n]))(?:(?:```|~~~)ya?ml[ \t]*[\r\n]+|(?=(?:checkpoint|timestamp):))")
_YAML_END = re.compile(r"(?<=[\r\n])(?:```|~~~|---|## )")
_ANYWHERE = re.compile("(?:---[ \t]*[\r\n]+)?")
_MOST_LINES_ABOVE_YAML = 8


def read_outline(
    source: Source, front: FrontMatter, options: ParseOptions, *, is_data: bool
) -> tuple[Outline, Problem | None]:
    """Return the outline, and why its YAML was refused if it was.

    `is_data` is for a YAML or JSON file. Raises TooDeep.
    """
    outline, refusal = Outline(), None
    if front.span:
        fence = source.position(front.span.start)[0] - 1
        outline.sections += _unlabelled(source, Span(0, source.starts[fence]))
    _read_other_tools_keys(source, front, options, outline)
    opening = (
        _ANYWHERE.match(source.text, _body_start(source, front)) if is_data else _yaml_opening(source, front, options)
    )
    if opening:
        from .yaml_text import NotYaml, YamlError

        try:
            _read_yaml_body(source, front, opening, options, outline)
            return outline, None
        except NotYaml:
            pass  # loose YAML still reads well as labels and bullets
        except YamlError as error:
            refusal = Problem(error.problem.span.shifted(opening.end()), error.problem.message)
    read_markdown(source, front.body_line, options.synonyms, outline)
    if options.dialect is Dialect.TIMELINE:
        outline.map_texts(lambda text: re.sub(r'^"(.*)"$', r"\1", text))
    return outline, refusal


def _read_other_tools_keys(source: Source, front: FrontMatter, options: ParseOptions, outline: Outline) -> None:
    if front.span is None:
        return
    text = source[front.span]
    if front.ours:
        start, end = front.ours.shifted(-front.span.start)
        text = text[:start] + " " * (end - start) + text[end:]
    if not text.strip():
        return
    from .yaml_outline import read_yaml
    from .yaml_text import YamlError

    before = len(outline.sections)
    with suppress(YamlError):  # it is that tool's to report
        read_yaml(text, front.span.start, options.synonyms, outline)
    if len(outline.sections) == before:
        outline.sections.append(OpenSection(None, "", Span(front.span.start, front.span.start), front.span.end))


def _unlabelled(source: Source, span: Span) -> list[OpenSection]:
    """Return the text that stands above YAML as a section, if there is any."""
    text = source[span].rstrip()
    if not text.strip("\ufeff"):
        return []
    item = Item(text, Span(span.start, span.start + len(text)))
    return [OpenSection(None, "", Span(span.start, span.start), item.span.end, items=[item])]


def _body_start(source: Source, front: FrontMatter) -> int:
    return source.starts[front.body_line] if front.body_line < len(source.starts) else len(source.text)


def _yaml_opening(source: Source, front: FrontMatter, options: ParseOptions) -> re.Match[str] | None:
    """Find what opens a timeline's YAML: a fence, or the empty match before its first key."""
    if not (options.dialect is Dialect.TIMELINE or "next_steps:" in source.text or "current_task:" in source.text):
        return None
    start = _body_start(source, front)
    opening = _YAML_START.search(source.text, start)
    if opening is None or source.text.count("\n", start, opening.start()) > _MOST_LINES_ABOVE_YAML:
        return None
    return opening


def _read_yaml_body(
    source: Source, front: FrontMatter, opening: re.Match[str], options: ParseOptions, outline: Outline
) -> None:
    from .yaml_outline import read_yaml

    closing = _YAML_END.search(source.text, opening.end())
    end = closing.start() if closing else len(source.text)
    position = len(outline.sections)
    text = source.text[opening.end() : end]
    read_yaml(text, opening.end(), options.synonyms, outline)
    outline.sections[position:position] = _unlabelled(source, Span(_body_start(source, front), opening.start()))
    if closing:
        line = source.position(end)[0]
        read_markdown(source, line if closing[0].startswith("#") else line + 1, options.synonyms, outline)
