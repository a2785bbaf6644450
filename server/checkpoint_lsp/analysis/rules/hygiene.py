"""Rules about text that should not be in a checkpoint at all."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...note.dialects import Dialect
from ...note.model import Checkpoint
from ...text.redaction import REDACTED
from ...text.secrets import find_secrets
from ...text.source import Edit
from ..findings import Finding, Fix, Severity
from ..rule import rule

_TURN = re.compile(
    r"[\s>*#_-]{0,8}(?:\[?[\d: -]{4,20}\]? )?(?:(user|human|me|用户)|assistant|claude|ai|chatgpt|copilot|"
    r"助手)[*_]{0,2} ?[:：]",
    re.IGNORECASE,
)
_match_turn = lru_cache(maxsize=2048)(_TURN.match)
_MANY_TURNS = 6


@rule("secret", Severity.ERROR)
def secret(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The note has a token in a known format, a private key, or a password in a URL.

    Checkpoints are committed and sent to models. Say where the secret is kept instead, and rotate it if the file has
    been shared. Messages and briefings never repeat it. This rule does not find secrets in other formats.

    Bad:

        Connect with postgres://app:tr0ub4dor@db.internal/shop

    Good:

        Connect with postgres://app:$DB_PASSWORD@db.internal/shop
    """
    for span, kind in find_secrets(checkpoint.source.text):
        fix = Fix("Redact the secret", Edit(span, REDACTED))
        yield Finding(span, f"This looks like {kind}. Remove it, and replace it if this file has been shared.", (fix,))


@rule("merge-conflict", Severity.ERROR)
def merge_conflict(checkpoint: Checkpoint) -> Iterator[Finding]:
    """The file has git's conflict markers.

    Keep one side of the conflict. Markers in a code block are not reported.
    """
    source, opened, fenced = checkpoint.source, None, False
    if "<<<<<<<" not in source.text:
        return
    for number, line in enumerate(source.lines):
        if line.lstrip().startswith(("```", "~~~")) and opened is None:
            opens_the_body = checkpoint.dialect is Dialect.TIMELINE and line.endswith(("yaml", "yml"))
            fenced = not fenced and not opens_the_body
        elif line.startswith("<<<<<<<") and not fenced:
            opened = number
        elif line.startswith(">>>>>>>") and opened is not None:
            yield Finding(source.line_span(opened), "This is an unresolved merge conflict. Keep one side.")
            opened = None


@rule("transcript-dump", Severity.WARNING, is_about_style=True)
def transcript_dump(checkpoint: Checkpoint) -> Iterator[Finding]:
    """Six or more turns of a chat are pasted into the note.

    A transcript hides the state of the work and fills the next agent's context. Keep only what was done, what was
    decided and what is next.

    Bad:

        User: why is the total off?
        Assistant: Let me look.
        User: and?
        Assistant: It is the rounding.
        User: fix it
        Assistant: Done.

    Good:

        The total was off because it was rounded twice.
    """
    source = checkpoint.source
    turns = [(n, match) for n, match in enumerate(map(_match_turn, source.lines)) if match]
    by_user = sum(bool(match[1]) for _, match in turns)
    if len(turns) >= _MANY_TURNS and 2 <= by_user <= len(turns) - 2:
        span = source.line_span(turns[0][0])
        yield Finding(span, f"{len(turns)} turns of chat are pasted here. Replace them with what came of them.")
