"""Secrets that are recognised by their place: in a command's arguments, an HTTP header, a URL or a private key."""

from collections.abc import Iterator

from ..source import Span
from .patterns import SecretPattern
from .placeholders import is_placeholder_value
from .values import QUOTED, SHELL_WORD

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

_IN_ANY_TEXT = (
    # --password S1, mysql -pS, curl -u name:S, CREATE USER ... PASSWORD 'S'
    SecretPattern(_FLAG_MARKERS, rf"{_SECRET_FLAG}(?:=| +{_NOT_PROSE})(?!\d{{1,5}}\b){SHELL_WORD}"),
    SecretPattern(_GLUED_PASSWORD, rf"\b(?:{'|'.join(_GLUED_PASSWORD)}){_ARGUMENTS}-p{_NOT_A_PORT}{SHELL_WORD}"),
    *(
        SecretPattern(names, rf"\b(?:{'|'.join(names)}){_FLAGS}{flag}{_NOT_A_PORT}{SHELL_WORD}")
        for flag, names in _PASSWORD_FLAGS.items()
    ),
    SecretPattern(
        ("curl", "http "),
        rf"""\b(?:curl|http(?= )){_ARGUMENTS}(?:-[a-zA-Z]{{0,6}}?[uUa] ?|--(?:proxy-)?(?:user|auth)[ =])"""
        rf"""(?:"[^\s:"]*:([^"\r\n]+)"|'[^\s:']*:([^'\r\n]+)'|[^\s:"']*:(?!//){SHELL_WORD})""",
    ),
    SecretPattern(("-pass",), rf" -pass(?:in|out)? pass:{SHELL_WORD}"),
    SecretPattern(("htpasswd -",), rf"\bhtpasswd -[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} \S+ \S+ {SHELL_WORD}"),
    SecretPattern(("identified by '", "password '"), rf"(?i)(?:identified by|password) '({QUOTED})"),
    # echo S | gh secret set NAME, gh secret set NAME --body S
    SecretPattern(
        _READER_MARKERS,
        rf"""\b(?:echo|printf) (?:-n |["']?%s(?:\\n)?["']? )?{SHELL_WORD}["']? ?\|[^|\n]{{0,200}}?{_READS_A_SECRET}""",
    ),
    SecretPattern(_READER_MARKERS, rf"{_READS_A_SECRET}[^|\n<]{{0,200}}<<< ?{SHELL_WORD}"),
    SecretPattern(
        _STORE_MARKERS,
        rf"(?:{_SECRET_STORE}|\bcreate secret\b)[^|;&\n]{{0,200}}? "
        rf"(?:--body[ =]|-b ?|--value[ =]|--from-literal[ =][\w.-]+=){SHELL_WORD}",
    ),
    # Authorization: Bearer S
    SecretPattern(
        ("authorization:", "bearer "),
        rf"""(?i)(?:authorization: ?(?:basic |bearer |token )?+|bearer ){_NOT_PROSE}([^\s"'`]{{8,}})""",
    ),
    # ://name:S@host with any character in S, and ://S@host
    SecretPattern(("://",), r"""://[^\s:/@]{0,64}:(?!\d{1,5}[/?#,)])([^\s"`]{3,200})@[\w\[]"""),
    SecretPattern(("://",), r"(?<!ssh)://(?=[\w.~%+=-]{0,200}[\dA-Z])([\w.~%+=-]{8,200})(?::[\w-]{0,20})?@[\w\[]"),
    # The lines of a private key, however they are quoted, commented out or cut off.
    SecretPattern(_PRIVATE_KEY, rf"(?:(?<=\\n)|(?<!{_BASE64})(?<!\\)){_BASE64}{{60,}}+"),
    SecretPattern(
        _PRIVATE_KEY,
        rf"(?:(?<=\\n)|(?<!{_BASE64})(?<!\\))({_BASE64}{{4,59}}+)(?:\\[rn]|\W){{1,80}}?-----END [A-Z ]*PRIVATE",
    ),
)

_IN_A_COMMAND = (
    SecretPattern(_FLAG_MARKERS, rf"{_SECRET_FLAG} +(?!-|\d{{1,5}}\b){SHELL_WORD}"),
    SecretPattern(("://",), r"://(?!git@)([^\s/@:]+):?@"),
    SecretPattern(("@",), r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"),
)
"""In prose or code these would hide too much. The last is an e-mail address."""

MARKERS = tuple(marker for pattern in _IN_ANY_TEXT for marker in pattern.markers)
"""In lower case."""


def secrets_by_place(text: str, *, is_command: bool) -> Iterator[Span]:
    """Yield the span of each value that stands where a secret goes."""
    lower = text.lower()
    for pattern in _IN_ANY_TEXT + (_IN_A_COMMAND if is_command else ()):
        yield from (span for span, value in pattern.find(text, lower) if not is_placeholder_value(value))
