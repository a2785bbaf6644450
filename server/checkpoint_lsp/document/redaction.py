"""Keeping secrets out of what is shown or written. Every way out calls this module.

Beyond the well-known shapes it hides what the words around it give away. That is too unsure to be a finding.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from .secrets import MARKERS, find_secrets
from .text import Edit, Span, apply_edits, one_line, printable

REDACTED = "[redacted]"

_SHORT = 200

_Shape = tuple[tuple[str, ...], str]
"""Markers in lower case, one of which a text must hold, and a pattern. Its last group is the secret, or else all."""

_IN_QUOTES = r"""(?<=")(?:\\.|[^"\\\r\n]){1,300}?(?=\\?")|(?<=')[^'\r\n]{1,300}+(?=')"""
_WORD = rf"""["']?({_IN_QUOTES}|(?<!["'])(?:\\\S|[^\s"'`;|&\\])++)"""
_ARGUMENTS = r"(?:[^\s;|&`]{0,200}+[ \t]++(?:\\\r?\n[ \t]*+)?){1,30}?"
_NOT_PROSE = r"(?!-|(?-i:[A-Z]?[a-z]+|[A-Z_]+)[.,:;)]*(?:[\s`]|$))"
_NOT_CODE = r"(?=[^\s=]{0,80}\d)(?![\w.]{1,80}[(\[])"
_NOT_A_COUNT = r"(?!=|\d{1,3}\b)"
_NOT_A_PORT = r"(?!-|\d+:\d)"
_BASE64 = "[A-Za-z0-9+/=]"

_NAMED = ("pass", "pw", "auth", "secret", "token", "credential", "key")
_NAME = (
    "(?:PASS(?:WORD|WD|PHRASE)|[_-](?:PASS|PWD?|AUTH)|SSHPASS|SECRET|TOKEN|CREDENTIALS?|"
    "(?:API|ACCESS|SECRET|PRIVATE|MASTER|ENCRYPTION|SIGNING|LICENSE)[_-]?KEY)"
)
_FLAG = rf"(?i)(?<![\w-])--?(?:[\w.-]{{0,30}}?{_NAME}|pass)"
_PASSWORD_FLAGS = {
    "-p": ("mysql", "mariadb", "7z", "unrar"),
    "-p ?": ("sshpass", "mongo", "docker login", "podman login", "registry login", "az login", "oc login"),
    "-P ?": ("sqlcmd", "zip", "mosquitto_"),
    "-a ": ("redis-cli", "valkey-cli"),
    "-w ?": ("ldapsearch", "ldapmodify", "ldapadd"),
}

_IN_ANY_TEXT: tuple[_Shape, ...] = (
    # DB_PASSWORD=S, password=S1, ?token=S, "password": "S", api_key = "S1", --password S1
    (_NAMED, rf"{_NAME}={_NOT_A_COUNT}{_WORD}"),
    (_NAMED, rf"(?i){_NAME}={_NOT_A_COUNT}{_NOT_CODE}{_WORD}"),
    (_NAMED, rf"""(?i)[?&;][\w.-]{{0,30}}?(?:{_NAME}|pwd)=([^\s"'`;&#]{{4,}})"""),
    (("pass",), rf"""(?i)pass(?:word|wd|phrase)\\?["']? ?[:=] ?\\?["'](?![ ,)])({_IN_QUOTES})"""),
    (_NAMED, rf"""(?i){_NAME}\\?["']? ?[:=] ?\\?["'](?=[^\s"']{{8}}){_NOT_CODE}({_IN_QUOTES})"""),
    (("-pass", "-secret", "-token", "-key", "-auth"), rf"{_FLAG}(?:=| +{_NOT_PROSE}){_WORD}"),
    # mysql -pS, curl -u name:S, echo S | sudo -S, CREATE USER ... PASSWORD 'S'
    *(
        (names, rf"\b(?:{'|'.join(names)}){_ARGUMENTS}{flag}{_NOT_A_PORT}{_WORD}")
        for flag, names in _PASSWORD_FLAGS.items()
    ),
    (
        ("curl", "http "),
        rf"""\b(?:curl|http(?= )){_ARGUMENTS}(?:-[a-zA-Z]{{0,6}}?[uUa] ?|--(?:proxy-)?(?:user|auth)[ =])"""
        rf"""(?:"[^\s:"]*:([^"\r\n]+)"|'[^\s:']*:([^'\r\n]+)'|[^\s:"']*:(?!//){_WORD})""",
    ),
    (("-stdin", "sudo -s"), rf"\b(?:echo|printf) (?:-n )?{_WORD}[\"']? ?\|[^|\n]{{0,200}}(?:-stdin|sudo -S)\b"),
    (("identified by '", "password '"), rf"(?i)(?:identified by|password) '({_IN_QUOTES})"),
    # Authorization: Bearer S, X-Api-Key: S
    (
        ("authorization:", "bearer ", "-key:", "-token:", "cookie:"),
        rf"""(?i)(?:authorization: ?(?:basic |bearer |token )?+|bearer |(?:api-key|-token|cookie): ?)"""
        rf"""{_NOT_PROSE}([^\s"'`]{{8,}})""",
    ),
    # ://name:S@host with any character in S, and ://S@host
    (("://",), r"""://[^\s:/@]{0,64}:(?!\d{1,5}[/?#,)])([^\s"`]{3,200})@[\w\[]"""),
    (("://",), r"(?<!ssh)://(?=[\w.~%+=-]{0,200}[\dA-Z])([\w.~%+=-]{8,200})(?::[\w-]{0,20})?@[\w\[]"),
    # The lines of a private key, however they are quoted, commented out or cut off.
    (("private key-----", "private key block-----"), rf"(?:(?<=\\n)|(?<!{_BASE64})(?<!\\)){_BASE64}{{60,}}+"),
    (
        ("private key-----", "private key block-----"),
        rf"(?:(?<=\\n)|(?<!{_BASE64})(?<!\\))({_BASE64}{{4,59}}+)(?:\\[rn]|\W){{1,80}}?-----END [A-Z ]*PRIVATE",
    ),
)

_IN_A_COMMAND: tuple[_Shape, ...] = (
    (_NAMED, rf"(?i)(?:{_NAME}|_key|\bpass)[=:](?![=:]){_WORD}"),
    (_NAMED, rf"{_FLAG} +(?!-){_WORD}"),
    (("://",), r"://(?!git@)([^\s/@:]+):?@"),
    (("@",), r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"),
)
"""In prose or code these would hide too much. The last is an e-mail address."""

_STAND_IN = (
    r"\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|[({].*|env:\w+)\W*|%\w+%|[<(].*|\{.*\}|\[redacted\].*|\*+|.*(?:xxx|\.\.\.|…)|"
    r"(?i:your[-_].*|true|false|none|null|test|dummy|pass|password|secret|token|postgres|changeme)\W*"
)


def redact(text: str, *, keep_length: bool = False) -> str:
    """Line ends stay, so that line numbers do."""
    if len(text) <= _SHORT and not _has_marker(text):
        return str(text)
    return _hidden(text, _secrets_in(text, _IN_ANY_TEXT), keep_length)


def redact_command(command: str) -> str:
    """For a text that is known to be a command line."""
    return _hidden(command, _secrets_in(command, _IN_ANY_TEXT + _IN_A_COMMAND), False)


def redact_data(value: Any) -> Any:
    """Each string in JSON data."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: redact_data(each) for key, each in value.items()}
    return list(map(redact_data, value)) if isinstance(value, list | tuple) else value


def shown(text: str) -> str:
    """Text that is fit for a terminal or an agent."""
    return printable(redact(text))


def clipped(text: str, limit: int = 200) -> str:
    """On one line. It is redacted first, since half a secret has no shape."""
    return one_line(redact(text), limit)


@lru_cache(maxsize=256)
def _has_marker(text: str) -> bool:
    """A long list has many thousand short strings, most of them repeated. This clears them quickly."""
    return _any_marker().search(text.lower()) is not None


@cache
def _any_marker() -> re.Pattern[str]:
    markers = {*map(str.lower, MARKERS), *(marker for markers, _ in _IN_ANY_TEXT for marker in markers)}
    return re.compile("|".join(map(re.escape, sorted(markers))))


def _secrets_in(text: str, shapes: Iterable[_Shape]) -> Iterator[Span]:
    yield from (span for span, _ in find_secrets(text))
    lower, named = text.lower(), _lines_with_names(text)
    for markers, pattern in shapes:
        whole = [Span(0, len(text))] if any(marker in lower for marker in markers) else []
        for span in named if markers is _NAMED else whole:
            for match in re.compile(pattern).finditer(text, *span):
                group = match.lastindex or 0
                if not re.fullmatch(_STAND_IN, match[group]):
                    yield Span(*match.span(group))


def _lines_with_names(text: str) -> list[Span]:
    """Words such as "key" are in most notes. Their shapes stay on one line, so the other lines are not searched."""
    spans, start = [], 0
    for line in text.split("\n"):
        if ("=" in line or ":" in line or "-" in line) and any(map(line.lower().__contains__, _NAMED)):
            spans.append(Span(start, start + len(line)))
        start += len(line) + 1
    return spans


def _hidden(text: str, spans: Iterable[Span], keep_length: bool) -> str:
    edits: list[Edit] = []
    for span in sorted(spans):
        if edits and span.start < edits[-1].span.end:
            span = Span(edits[-1].span.start, max(span.end, edits.pop().span.end))
        secret = text[span.start : span.end]
        edits.append(
            Edit(span, re.sub(r"[^\r\n]", "*", secret) if keep_length else re.sub(r"[^\r\n]+", REDACTED, secret))
        )
    return apply_edits(text, edits)
