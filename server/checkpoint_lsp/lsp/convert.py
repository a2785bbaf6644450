"""Converting between our offsets and paths, and the protocol's positions and URIs."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from ..analysis.findings import Finding, Severity
from ..note.reference import LineRange
from ..text.source import Edit, Source, Span

SOURCE = "checkpoint"

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
}


@dataclass(frozen=True)
class Client:
    """What the client can do, and the conversions that depend on its position encoding."""

    encoding: str = "utf-16"
    applies_edits: bool = False
    takes_action_literals: bool = False
    renames_files: bool = False
    shows_documents: bool = False
    shows_related: bool = False
    takes_snippets: bool = False
    takes_snippet_edits: bool = False
    takes_markdown: bool = False
    refreshes_lenses: bool = False
    is_extension: bool = False
    """Whether it is our own extension, which has commands with a user interface."""

    @staticmethod
    def of(params: types.InitializeParams, encoding: str) -> "Client":
        def get(path: str) -> object:
            value: object = params.capabilities
            for name in path.split("."):
                value = getattr(value, name, None)
            return value

        options = params.initialization_options
        return Client(
            encoding,
            bool(get("workspace.apply_edit")),
            bool(get("text_document.code_action.code_action_literal_support")),
            "rename" in str(get("workspace.workspace_edit.resource_operations")),
            bool(get("window.show_document.support")),
            bool(get("text_document.publish_diagnostics.related_information")),
            bool(get("text_document.completion.completion_item.snippet_support")),
            bool(get("workspace.workspace_edit.snippet_edit_support")),
            "markdown" in str(get("text_document.hover.content_format")),
            bool(get("workspace.code_lens.refresh_support")),
            isinstance(options, dict) and options.get("extension") is True,
        )

    def position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        return types.Position(line, self._units(source.lines[line][:column]))

    def range(self, source: Source, span: Span) -> types.Range:
        return types.Range(self.position(source, span.start), self.position(source, span.end))

    def offset(self, source: Source, position: types.Position) -> int:
        if position.line >= len(source.lines):
            return len(source.text)
        units, column = 0, 0
        for character in source.lines[position.line]:
            units += self._units(character)
            if units > position.character:
                break
            column += 1
        return source.starts[position.line] + column

    def edits(self, source: Source, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(source, edit.span), edit.text) for edit in edits]

    def snippet_edit(self, source: Source, edit: Edit, cursor: int) -> types.SnippetTextEdit:
        """Return an edit that leaves the cursor at that offset of its text."""
        before, after = (re.sub(r"[$}\\]", r"\\\g<0>", part) for part in (edit.text[:cursor], edit.text[cursor:]))
        return types.SnippetTextEdit(self.range(source, edit.span), types.StringValue(f"{before}${{0}}{after}"))

    def diagnostic(self, source: Source, finding: Finding, uri_of: Callable[[str], str]) -> types.Diagnostic:
        place = finding.related if self.shows_related else None
        related = (
            [types.DiagnosticRelatedInformation(location(uri_of(place.path), place.lines), place.label)]
            if place
            else None
        )
        return types.Diagnostic(
            self.range(source, finding.span),
            finding.message,
            _SEVERITIES[finding.severity],
            finding.rule,
            source=SOURCE,
            related_information=related,
        )

    def _units(self, text: str) -> int:
        """Return a text's length in the client's position encoding."""
        if text.isascii() or self.encoding == "utf-32":
            return len(text)
        return (
            len(text.encode("utf-8", "replace"))
            if self.encoding == "utf-8"
            else len(text.encode("utf-16-le", "replace")) // 2
        )


def location(uri: str, lines: LineRange | None) -> types.Location:
    start = types.Position(lines.first - 1 if lines else 0, 0)
    return types.Location(uri, types.Range(start, start))


def path_of(uri: str) -> Path | None:
    """Return the path of a `file:` URI, and None for any other.

    pygls takes the host `localhost` for a share, and lowers a drive's letter, which the client may compare.
    """
    uri = re.sub("(?i)^file://localhost/", "file:///", uri)
    path = to_fs_path(uri) if uri.startswith("file:") else None
    if path and (drive := re.match("file:///([A-Z])(?::|%3[Aa])", uri)) and path[1:2] == ":":
        path = drive[1] + path[1:]
    return Path(path) if path else None
