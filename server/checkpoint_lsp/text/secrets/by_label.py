"""Secrets that are recognised by their label, as in `DB_PASSWORD: X` or a table's column of passwords."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from ..lazy_regex import lazy_pattern
from ..source import Span
from .placeholders import is_placeholder_value
from .values import QUOTED, is_code, is_hexadecimal, looks_random

_FOREIGN_PASSWORDS = (
    "密码", "密碼", "口令", "パスワード", "비밀번호", "пароль", "contraseña", "mot de passe", "kennwort", "senha",
)  # fmt: skip
_FOREIGN_CREDENTIALS = (
    "密钥", "秘钥", "金鑰", "令牌", "トークン", "キー", "토큰", "токен", "ключ", "clave", "clé", "schlüssel", "chave",
)  # fmt: skip
_WORD_PARTS = (
    "pass", "pw", "auth", "secret", "token", "cred", "key", "cookie", "salt", "login", "sig=",
    *_FOREIGN_PASSWORDS, *_FOREIGN_CREDENTIALS,
)  # fmt: skip
MARKERS = (*_WORD_PARTS, "pin", "pat")
"""In lower case. A line must hold one of them before it is searched, and the last two in capitals."""

_WORD_START = r"(?:(?<![A-Za-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
_NAME = (
    rf"(?P<password>pass(?:word|wort|wd|phrase|code)s?|sshpass|(?<=[_-])pass(?! [\"'])|{_WORD_START}pwd?|"
    rf"{'|'.join(_FOREIGN_PASSWORDS)})|"
    r"(?P<credential>secret|token|credentials?|cookie|(?:api|access|secret|private|master|encryption|signing|license|"
    rf"account|app|auth|admin|service|role)[ _-]?key|{_WORD_START}(?:creds?|pass|salt)|(?-i:\bPAT|_PAT)|"
    rf"{'|'.join(_FOREIGN_CREDENTIALS)})|"
    rf"(?P<key>{_WORD_START}(?:key|auth)|(?<=[?&])sig)|(?P<pin>(?-i:\bPIN|_PIN))"
)
"""Its groups are named after the members of `_LabelKind`."""
_AFTER_NAME = (
    r"(?P<suffix>(?:[_.-][A-Za-z\d]{1,12}){1,2}(?=[\"'`* ]{0,3}[:=])|\d{1,2}|"
    r"(?: ?[(（][^()（）]{1,30}[)）]| (?:for|of|on) [\w .@`-]{1,30}?)(?=[*`]{0,3}(?:[:：]| is )))?"
)
_SEPARATOR = (
    r"""[*_`"'\\\]]{0,4}(?P<separator>(?:: ?str)?[ \t]{0,30}(?::=|=>|=(?!=)|:(?!:)|：|→|->|\|)|>|"""
    r"""(?: (?:is|was|to|ist|es|est|é)\b(?: now)?|[是为為は]| [—–-](?= ))[:：]?|"""
    r"""(?=[ \t][`"'])|(?<=[^\x00-\x7f])| (?=[^ ]))[ \t*_]{0,30}"""
)
"""A sign of assignment, a table's bar, a word such as "is", or only a space."""
_BARE = "[!#-&(-_a-~]"
"""Printable ASCII, without quotes."""
_JUDGED = 120
"""A longer value is judged by this many characters, and hidden whole."""
_REST = lazy_pattern(f"{_BARE}*+")
_VALUE = (
    rf"""(?:\\?["'](?P<quoted>{QUOTED})|"""
    rf"""`(?P<ticked>[^`\s]{{1,{_JUDGED}}}+)`|`?(?P<bare>{_BARE}{{1,{_JUDGED}}}+))"""
)
_LABELLED = lazy_pattern(rf"(?i)(?:{_NAME}){_AFTER_NAME}{_SEPARATOR}{_VALUE}")
_ANY_NAME = lazy_pattern(rf"(?i)(?:{_NAME})(?![a-z])")
_NO_SECRET_AFTER = lazy_pattern(
    r"(?i)(?:file|path|dir|ur[il]|id|ids|name|ref|arn|len|length|size|count|limit|type|header|field|policy|ttl|prefix|"
    r"expir\w*|env|var|version|alg\w*|method|provider|endpoint|hash|sha\d*|fingerprint|address|model|mode)$"
)
_NO_SECRET_BEFORE = lazy_pattern(
    r"(?i)(?<![a-z])(?:public|pub|publishable|site|cache|primary|foreign|idempotency|max|min)[ _-]?$"
)
_ORDINARY = lazy_pattern(
    r"(?i)[a-z_]*(?:pass|pwd?|secret|token|key)[a-z_]*|[a-z]+(?:ed|ing)|str|text|bytes|any|int|bool(?:ean)?|number|"
    r"varchar.*|optional|unknown|nil|empty|blank|same|default|hidden|set|unset|yes|no|ok|n/a|todo|tbd|done|works|"
    r"broken|wrong|invalid|valid|reset|input|value|hash|admin|root|bcrypt|argon2\w*|scrypt|pbkdf2|base64|1password|"
    r"(?:sha|aes|hs|rs)-?\d+[\w-]{0,12}|oauth2?|[\d.]{1,6}(?:ms|[smhdk+]|min|days?)|\d{1,3}(?:[-/.]\d{1,3})*"
)
"""Variables, types, states, algorithms and amounts, which often follow a label and are nobody's secret."""
_WORDS = lazy_pattern(r"[\W_]*[^\W\d]+(?:[ /'-][^\W\d]+)*[.,:;?!)]*")
_SETTING = lazy_pattern(r"(?:[a-z\d]{1,8}[-_:./])+[a-z\d]{1,8}")
_FIELD_START = lazy_pattern(r"(?i)^[\s\d.>#*_`\"'|+-]*[\w.-]*$|\b(?:user(?:name)?|login|e-?mail)\b")
_LINE_END = lazy_pattern(r"[\s*_|]*(?:#.*)?")
_LOGIN = lazy_pattern(
    r"(?i)\b(?:login|log in (?:with|as)|credentials?|creds|account)(?: is| are)?\W{1,6}"
    r"[\w.@+-]{3,60}`? ?[/:] ?`?([!#-&(-_a-~]{6,})"
)
_NAMED_ABOVE = lazy_pattern(r"(?i)\bname: *[\"']?([\w.-]{1,80}+)[\"']?\s+value: *[\"']?([^\s\"']+)")
_TABLE = lazy_pattern(r"(?m)^([ \t>]*\|.*)\n[ \t>]*\|[ \t:|-]+\r?\n((?:[ \t>]*\|.*\n?)+)")
_CELL = lazy_pattern(r"\|[ \t*`]*([^|\n]{0,300}?)[ \t*`]{0,80}(?=\|)")


class _LabelKind(Enum):
    PASSWORD = auto()
    """Almost any value is one."""
    CREDENTIAL = auto()
    """Its value is no word, setting or number."""
    KEY = auto()
    """The word has many other meanings, so its value must be random."""
    PIN = auto()


def secrets_by_label(text: str, *, is_command: bool) -> Iterator[Span]:
    """Yield the span of each value whose label shows that it is a secret."""
    start = 0
    for line in text.split("\n"):
        if any(map(line.lower().__contains__, _WORD_PARTS)) or "PIN" in line or "PAT" in line:
            yield from (span.shifted(start) for span in _in_line(line, is_command))
        start += len(line) + 1
    if "value:" in text:
        for pair in _NAMED_ABOVE.finditer(text):
            if (kind := _kind_of_name(pair[1])) and _is_secret(kind, pair[2], stands_alone=True):
                yield Span(*pair.span(2))
    if "-|" in text or "- |" in text or ":|" in text:
        yield from _in_columns(text)


def _in_line(line: str, is_command: bool) -> Iterator[Span]:
    position = 0
    while match := _LABELLED.search(line, position):
        kind, position = next(kind for kind in _LabelKind if match[kind.name.lower()]), match.start() + 1
        before = line[max(match.start() - 60, 0) : match.start()]
        if not (_NO_SECRET_AFTER.search(match["suffix"] or "") or _NO_SECRET_BEFORE.search(before)):
            span = _value_span(match)
            if _is_labelled_secret(match, kind, span, before, is_command):
                rest = _REST.match(line, span.end) if len(match["bare"] or "") == _JUDGED else None
                position = rest.end() if rest and span.end > match.end() - 10 else span.end
                yield Span(span.start, position)
    for match in _LOGIN.finditer(line):
        value = match[1].rstrip(".,;)*")
        if "/" not in value and _is_secret(_LabelKind.PASSWORD, value, stands_alone=False):
            yield Span(match.start(1), match.start(1) + len(value))


def _value_span(match: re.Match[str]) -> Span:
    """Return the value's span, without the punctuation that ends a sentence, a tag or a parameter of a URL or DSN."""
    if match["bare"] is None:
        return Span(*match.span("quoted" if match["quoted"] else "ticked"))
    value = re.split(r"</|\\[nr\"']|[;&](?=[\w ]{1,30}=|&)", match["bare"], maxsplit=1)[0].rstrip(".,;:)]}*|\\")
    return Span(match.start("bare"), match.start("bare") + len(value))


def _is_labelled_secret(match: re.Match[str], kind: _LabelKind, span: Span, before: str, is_command: bool) -> bool:
    line, name, separator = match.string, match[kind.name.lower()], match["separator"]
    value, is_assigned = line[span.start : span.end], separator.strip() in (":", "：", "=", ":=", "=>", ">")
    if name.lower() == "pass" and kind is _LabelKind.CREDENTIAL:  # as in "PASS: test_v2" and "first pass"
        if not (is_command or re.search(r"(?i)\b(?:user\w*|login)\b", before)):
            return is_assigned and not value.isidentifier() and _is_secret(_LabelKind.KEY, value, stands_alone=False)
        kind = _LabelKind.PASSWORD
    if not is_assigned or match["suffix"]:
        is_weak = not separator.strip() and match["bare"] is not None and name.isascii()
        if kind is _LabelKind.PASSWORD and not is_weak:
            return _is_secret(kind, value, stands_alone=False) and not re.fullmatch(r"[a-z_]+|.* .*", value)
        return _is_secret(kind if is_assigned or kind is _LabelKind.PIN else _weaker(kind), value, stands_alone=False)
    is_variable = is_command or (separator == "=" and (name.isupper() or before.endswith(("?", "&", ";"))))
    is_field = _FIELD_START.search(before) and _LINE_END.fullmatch(line, span.end + (match["bare"] is None))
    is_literal = match["quoted"] is not None and not value.startswith((" ", ",", ")"))
    if kind is _LabelKind.CREDENTIAL and name.lower() == "secret" and name.isupper():
        kind = _LabelKind.PASSWORD
    return _is_secret(kind, value, stands_alone=bool(is_variable or is_field or is_literal), is_literal=is_literal)


def _weaker(kind: _LabelKind) -> _LabelKind:
    """Return the next weaker kind, since in a sentence a label says less about the word after it."""
    return _LabelKind.CREDENTIAL if kind is _LabelKind.PASSWORD else _LabelKind.KEY


def _is_secret(kind: _LabelKind, value: str, *, stands_alone: bool, is_literal: bool = False) -> bool:
    """Whether a value is a secret, given its label's kind.

    `stands_alone` says that it is the whole value of a field or a variable, and not a word in a sentence.
    """
    if kind is _LabelKind.PIN:
        return value.isdigit() and len(value) >= 4
    if (
        len(value) < 4
        or is_placeholder_value(value)
        or _ORDINARY.fullmatch(value)
        or (is_code(value) and not is_literal)
    ):
        return False
    if kind is _LabelKind.PASSWORD:
        return stands_alone or not _WORDS.fullmatch(value) or (len(value) >= 10 and looks_random(value))
    if " " in value or value.isdigit():
        return False
    if is_hexadecimal(value):
        return kind is _LabelKind.CREDENTIAL or len(value) >= 32
    if kind is _LabelKind.KEY:
        return len(value) >= 16 and looks_random(value) and not _SETTING.fullmatch(value)
    is_mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return (is_mixed and len(value) >= 8) or (len(value) >= 12 and looks_random(value))


def _kind_of_name(name: str) -> _LabelKind | None:
    """Return the kind of a name that ends in a word such as "password", or else None."""
    last = next((match for match in _ANY_NAME.finditer(name) if match.end() == len(name)), None)
    if last is None or name.lower() == "pass" or _NO_SECRET_BEFORE.search(name[: last.start()]):
        return None
    return next(kind for kind in _LabelKind if last[kind.name.lower()])


def _in_columns(text: str) -> Iterator[Span]:
    """Yield the cells of tables whose column's title names a secret."""
    for table in _TABLE.finditer(text):
        kinds, start = [_kind_of_name(cell) for cell in _CELL.findall(table[1])], table.start(2)
        for row in table[2].split("\n") if any(kinds) else ():
            for kind, cell in zip(kinds, _CELL.finditer(row), strict=False):
                if kind and " " not in cell[1] and _is_secret(kind, cell[1], stands_alone=True):
                    yield Span(*cell.span(1)).shifted(start)
            start += len(row) + 1
