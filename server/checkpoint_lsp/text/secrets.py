"""Credentials with a well-known shape."""

import re
from collections.abc import Iterator

from .source import Span

_PRIVATE_KEY = "a private key"

# Each shape has cheap markers, one of which a text must hold before the pattern is compiled or run.
_SHAPES = (
    (
        _PRIVATE_KEY,
        ("PRIVATE KEY",),
        r"-----BEGIN [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----(?:(?:\s|\\n|&#10;|"
        r">)++[A-Za-z0-9+/=]{16,}+)++(?:[\sA-Za-z0-9+/=]{0,20}-----END[A-Z ]{0,40}-----)?",
    ),
    ("an AWS access key", ("AKIA", "ASIA"), r"\bA[KS]IA[A-Z0-9]{16}\b"),
    (
        "an AWS secret key",
        ("secret_access_key", "SECRET_ACCESS_KEY"),
        r"(?i:secret_access_key)\W{1,5}(?P<secret>[A-Za-z0-9/+]{40})",
    ),
    (
        "a GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    ),
    ("a GitLab token", ("glpat-",), r"\bglpat-[\w-]{20,}"),
    ("a Slack token", ("xox", "xapp-"), r"\b(?:xox[abeprs]|xapp)-\d[\w-]{15,}"),
    ("a Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/(?P<secret>T\w+/B\w+/\w{20,})"),
    ("an API key", ("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}[A-Za-z0-9]{16})(?=[\w-]{0,200}\d)[\w-]{20,}"),
    ("a Stripe key", ("k_live_", "sk_test_", "whsec_"), r"\b(?:[sr]k_live|sk_test|whsec)_[A-Za-z0-9]{20,}"),
    ("a Google API key", ("AIza",), r"\bAIza[\w-]{35}"),
    (
        "an access token",
        ("npm_", "hf_", "pypi-", "SG."),
        r"\b(?:(?:npm|hf)_[A-Za-z0-9]{32,}|pypi-AgE[\w-]{40,}|SG\.[\w-]{22}\.[\w-]{43})",
    ),
    ("a signed web token", ("eyJ",), r"(?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{16,}"),
    ("a password in a URL", ("://",), r"://[^\s:/@]{0,64}:(?P<secret>[^\s/@]{3,128})@[\w\[]"),
)
MARKERS = tuple(marker for _, markers, _ in _SHAPES for marker in markers)
_STAND_IN = re.compile(
    r"(?i)x{6}|\*{3}|\.{3}|…|example$|redacted|your[-_]|^[$<{\[%]|^(?:password|passwd|pass|pwd|secret|"
    r"token|postgres|changeme)$"
)


def find_secrets(text: str) -> Iterator[tuple[Span, str]]:
    """Each secret's span, and what kind it is."""
    for kind, markers, pattern in _SHAPES:
        if any(marker in text for marker in markers):
            for match in re.finditer(pattern, text):
                group = match.lastgroup or 0
                if kind == _PRIVATE_KEY or not _STAND_IN.search(match[group]):
                    yield Span(*match.span(group)), kind
