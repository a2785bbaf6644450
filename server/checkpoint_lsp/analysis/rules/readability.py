"""Rules about whether the file and its header can be read."""

from collections.abc import Iterator

from ...note.model import Checkpoint
from ...text.redaction import truncate
from ...text.source import Span
from ..findings import Finding, Severity
from ..rule import rule


@rule("unreadable", Severity.ERROR)
def unreadable(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The file cannot be read as text.

    It is binary, in an unknown encoding, not a regular file, a link out of the workspace, larger than 1 MB or nested
    more than 100 levels deep. Save it as UTF-8 text, and move logs and data to other files.
    """
    if reason := checkpoint.unreadable:
        yield Finding(Span(0, 0), f"This checkpoint cannot be read: {reason}. Save it as plain text in UTF-8.")


@rule("invalid-header", Severity.ERROR)
def invalid_header(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The `checkpoint_lsp` header is damaged, so its file hashes cannot be used.

    Correct the key that the message names, or delete the header and run `checkpoint refresh`. Other tools' front matter
    is never reported. A `timeline` checkpoint is also reported if its YAML has aliases or is nested more than 32 levels
    deep.

    Bad:

        ---
        checkpoint_lsp:
          format: one
        ---

    Good:

        ---
        checkpoint_lsp:
          format: 1
        ---
    """
    if problem := checkpoint.header_problem:
        yield Finding(problem.span, f"The header cannot be used: {truncate(problem.message)}. Correct it or remove it.")
