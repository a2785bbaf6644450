"""Values that their place gives away: in a command's arguments, an HTTP header, an address or a private key."""

import re
from collections.abc import Iterator

from ..source import Span
from .values import QUOTED, SHELL_WORD, is_stand_in

_Shape = tuple[tuple[str, ...], str]
"""Markers in lower case, one of which a text must hold, and a pattern. Its last group is the secret, or else all."""

_GAP = r"[ \t]++(?:\\\r?\n[ \t]*+)?"
_ARGUMENTS = rf"(?:[^\s;|&`]{{0,200}}+{_GAP}){{1,30}}?"
_VALUE = rf"[^\s;|&`-][^\s;|&`]*+{_GAP}"
_FLAG = rf"-[^\s;|&`]++{_GAP}(?:{_VALUE}){{0,2}}?"
_FLAGS = rf"[\w.-]{{0,12}}+{_GAP}(?:(?![a-z]+\s){_VALUE}|(?:{_VALUE})?(?:{_FLAG}){{1,15}}?)??"
"""A program's own flags with their values, and not the words of a sentence or of another command."""
_NOT_PROSE = r"(?!-|(?-i:[A-Z]?[a-z]+(?:[-/][A-Za-z]+)*|[A-Z_]+(?:[-/][a-z]+)*)[.,:;)]*(?:[\s`\"']|$))"
_NOT_A_PORT = r"(?!-|\d+:\d)"
_BASE64 = "[A-Za-z0-9+/=]"
_SECRET_FLAG = (
    r"(?i)(?<![\w-])--?(?:[\w.-]{0,30}?(?:pass(?:word|wd|phrase)|secret(?:-string)?|(?<!max-)token|"
    r"(?:api|access|secret|private|master|encryption|signing|license)[_-]?key)|(?:store|key)?pass)"
)
_FLAG_MARKERS = ("-pass", "-secret", "-token", "-key", "-apikey", "-storepass")
_PASSWORD_FLAGS = {
    "-p ?": ("sshpass", "mongo", "docker login", "podman login", "registry login", "az login", "oc login"),
    "-P ?": ("sqlcmd", "zip", "mosquitto_"),
    "-a ": ("redis-cli", "valkey-cli"),
    "-w ?": ("ldapsearch", "ldapmodify", "ldapadd"),
}
_GLUED_PASSWORD = ("mysql", "mariadb", "7z", "unrar")
_SECRET_STORE = (
    r" (?:(?:secrets?|env|keyring)[ :](?:versions )?(?:set|put|add|create|update)|secret-tool store|"
    r"ssm put-parameter|kv put|pass insert)\b"
)
_STORE_MARKERS = ("secret", " env ", "keyring", "put-parameter", "kv put", "pass insert")
_READS_A_SECRET = rf"(?:{_SECRET_STORE}|(?:-stdin|--with-token|sudo -S|chpasswd)\b)"
_READER_MARKERS = (*_STORE_MARKERS, "-stdin", "-with-token", "sudo -s", "chpasswd")
_PRIVATE_KEY = ("private key-----", "private key block-----")

_IN_ANY_TEXT: tuple[_Shape, ...] = (
    # --password S1, mysql -pS, curl -u name:S, CREATE USER ... PASSWORD 'S'
    (_FLAG_MARKERS, rf"{_SECRET_FLAG}(?:=| +{_NOT_PROSE})(?!\d{{1,5}}\b){SHELL_WORD}"),
    (_GLUED_PASSWORD, rf"\b(?:{'|'.join(_GLUED_PASSWORD)}){_ARGUMENTS}-p{_NOT_A_PORT}{SHELL_WORD}"),
    *(
        (names, rf"\b(?:{'|'.join(names)}){_FLAGS}{flag}{_NOT_A_PORT}{SHELL_WORD}")
        for flag, names in _PASSWORD_FLAGS.items()
    ),
    (
        ("curl", "http "),
        rf"""\b(?:curl|http(?= )){_ARGUMENTS}(?:-[a-zA-Z]{{0,6}}?[uUa] ?|--(?:proxy-)?(?:user|auth)[ =])"""
        rf"""(?:"[^\s:"]*:([^"\r\n]+)"|'[^\s:']*:([^'\r\n]+)'|[^\s:"']*:(?!//){SHELL_WORD})""",
    ),
    (("-pass",), rf" -pass(?:in|out)? pass:{SHELL_WORD}"),
    (("htpasswd -",), rf"\bhtpasswd -[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} \S+ \S+ {SHELL_WORD}"),
    (("identified by '", "password '"), rf"(?i)(?:identified by|password) '({QUOTED})"),
    # echo S | gh secret set NAME, gh secret set NAME --body S
    (
        _READER_MARKERS,
        rf"""\b(?:echo|printf) (?:-n |["']?%s(?:\\n)?["']? )?{SHELL_WORD}["']? ?\|[^|\n]{{0,200}}?{_READS_A_SECRET}""",
    ),
    (_READER_MARKERS, rf"{_READS_A_SECRET}[^|\n<]{{0,200}}<<< ?{SHELL_WORD}"),
    (
        _STORE_MARKERS,
        rf"(?:{_SECRET_STORE}|\bcreate secret\b)[^|;&\n]{{0,200}}? "
        rf"(?:--body[ =]|-b ?|--value[ =]|--from-literal[ =][\w.-]+=){SHELL_WORD}",
    ),
    # Authorization: Bearer S
    (
        ("authorization:", "bearer "),
        rf"""(?i)(?:authorization: ?(?:basic |bearer |token )?+|bearer ){_NOT_PROSE}([^\s"'`]{{8,}})""",
    ),
    # ://name:S@host with any character in S, and ://S@host
    (("://",), r"""://[^\s:/@]{0,64}:(?!\d{1,5}[/?#,)])([^\s"`]{3,200})@[\w\[]"""),
    (("://",), r"(?<!ssh)://(?=[\w.~%+=-]{0,200}[\dA-Z])([\w.~%+=-]{8,200})(?::[\w-]{0,20})?@[\w\[]"),
    # The lines of a private key, however they are quoted, commented out or cut off.
    (_PRIVATE_KEY, rf"(?:(?<=\\n)|(?<!{_BASE64})(?<!\\)){_BASE64}{{60,}}+"),
    (
        _PRIVATE_KEY,
        rf"(?:(?<=\\n)|(?<!{_BASE64})(?<!\\))({_BASE64}{{4,59}}+)(?:\\[rn]|\W){{1,80}}?-----END [A-Z ]*PRIVATE",
    ),
)

_IN_A_COMMAND: tuple[_Shape, ...] = (
    (_FLAG_MARKERS, rf"{_SECRET_FLAG} +(?!-|\d{{1,5}}\b){SHELL_WORD}"),
    (("://",), r"://(?!git@)([^\s/@:]+):?@"),
    (("@",), r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"),
)
"""In prose or code these would hide too much. The last is an e-mail address."""

MARKERS = tuple(marker for markers, _ in _IN_ANY_TEXT for marker in markers)


def secrets_by_place(text: str, *, is_command: bool) -> Iterator[Span]:
    lower = text.lower()
    for markers, pattern in _IN_ANY_TEXT + (_IN_A_COMMAND if is_command else ()):
        if any(marker in lower for marker in markers):
            for match in re.finditer(pattern, text):
                group = match.lastindex or 0
                if not is_stand_in(match[group]):
                    yield Span(*match.span(group))
