"""Values that only show where a secret would go.

There are two tests, and neither can replace the other. A well-known token keeps its shape when it is masked, as
`AKIAIOSFODNN7EXAMPLE` does, so a part of it decides. A password may hold anything, as `$ecr3t!` does, so only the whole
value can decide.
"""

from ..lazy_regex import lazy_pattern

_MASKS = r"\*\*\*|\.\.\.|…"
_NAMES = "password|pass|secret|token|postgres"
_PART = lazy_pattern(rf"(?i)x{{6}}|{_MASKS}|example$|redacted|your[-_]|^[$<{{\[%]|^(?:{_NAMES}|passwd|pwd|changeme)$")
_WHOLE = lazy_pattern(
    r"\$+(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d|[({].*|env:\w+)\W*|%\w+%|[<(].*|\{.*|\[[^\d]*\]?|\[redacted\].*|[\W_]*|"
    rf"(?i:.*(?:xxx|{_MASKS})\W*|your[-_ ].*|.*[-_](?:here|example|placeholder)|change[-_]?me|redacted|"
    rf"true|false|none|null|test|dummy|{_NAMES})\W*"
)


def has_placeholder_part(value: str) -> bool:
    """Whether a value of a well-known shape is masked or made up, as `ghp_xxxxxx` is."""
    return _PART.search(value) is not None


def is_placeholder_value(value: str) -> bool:
    """Whether the whole value is a placeholder, as `$TOKEN`, `<key>` and `changeme` are."""
    return _WHOLE.fullmatch(value) is not None
