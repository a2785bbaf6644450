"""Reading a shell command line into the programs that it runs. It is never run. Hooks load this on most tool calls."""

import re
from typing import NamedTuple


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


LONGEST = 4000

_HERE_DOCUMENT = r"(?ms)<<-?\s*['\"]?(\w+)['\"]?([^\n]*)\n.*?(?:^\s*\1$|\Z)"
_TOKEN = r"""\#[^\n]*|\d?>&\d|&?\d?>>?|<+|&&|\|\||\|&|[;|&\n()]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;|&()<>])+"""
_JOINTS = ("&&", "||", "|&", ";", "|", "&", "\n", "(", ")")
_WRAPPERS = word_set(
    "sudo env time timeout nice nohup exec command xvfb-run npx bunx uvx if then else do while until ! {"
)
_RUNNERS = word_set("uv poetry pipenv pdm hatch pixi rye conda bundle pnpm yarn npm")
"""With `run`, `exec` or `dlx` these start another program, except that npm's `run` starts a script."""
_FLAGS_WITH_VALUE = ("--with", "--project", "--directory", "--python", "--extra", "--group", "--package", "-n", "-e")
_READERS = word_set(
    "ls cat head tail less grep egrep rg ag fd wc echo printf pwd cd pushd popd which type stat file du df diff tree "
    "sort uniq cut tr nl jq date sleep true false test [ ps export set fi done } gh checkpoint dir get-content get- "
    "childitem select-string"
)


class Call(NamedTuple):
    words: tuple[str, ...]
    """The program's bare name and its arguments, without wrappers such as `uv run`."""
    then: str = ""
    """The operator that follows."""
    redirects: bool = False
    """Whether its output goes into a file."""


def calls_in(line: str) -> list[Call]:
    calls, words, redirects, operator = list[Call](), list[str](), False, ""
    text = re.sub(_HERE_DOCUMENT, r"\2", line[:LONGEST]) if "<<" in line else line[:LONGEST]
    for token in [*re.findall(_TOKEN, text.replace("\\\n", " ").strip()), ""]:
        if token in _JOINTS or not token:
            calls += _calls(words, token, redirects) or _joined(calls, token)
            words, redirects, operator = [], False, ""
        elif operator:
            redirects |= ">" in operator and token.lower() not in ("/dev/null", "$null", "nul")
            operator = ""
        elif token[-1] in "<>":
            operator = token
        elif token[0] != "#" and ">&" not in token[:3]:
            words.append(token[1:-1] if token[0] == token[-1] and token[0] in "'\"" else token)
    return calls


def may_write(line: str) -> bool:
    """Whether it may edit files. What git checks out, and what we save, is nobody's edit."""
    return len(line) > LONGEST or not all(map(only_reads, calls_in(line)))


def _joined(calls: list[Call], operator: str) -> list[Call]:
    """The last call again, if an operator follows the bracket that closed it."""
    return [calls.pop()._replace(then=operator)] if calls and calls[-1].then == ")" else []


def _calls(words: list[str], then: str, redirects: bool) -> list[Call]:
    """One, or those of the script that a shell is given."""
    words = _unwrapped(words)
    if not words:
        return []
    program = _name(words[0])
    if program in ("sh", "bash", "zsh") and len(words) > 2 and words[1] in ("-c", "-lc"):
        inner = calls_in(" ".join(words[2:]))
        return inner[:-1] + [call._replace(then=then, redirects=call.redirects or redirects) for call in inner[-1:]]
    return [Call((program, *words[1:]), then, redirects)]


def _unwrapped(words: list[str]) -> list[str]:
    while words and (count := _wrapper_length(_name(words[0]), words)):
        words = words[count:]
        while words and (words[0].startswith("-") or words[0][:1].isdigit()):
            words = words[2 if words[0] in _FLAGS_WITH_VALUE else 1 :]
    return words


def _wrapper_length(program: str, words: list[str]) -> int:
    second = words[1] if len(words) > 1 else ""
    if program in _WRAPPERS or ("=" in words[0] and words[0].partition("=")[0].isidentifier()):
        return 1
    if program.rstrip("0123456789.") in ("python", "py", "coverage") and "-m" in words[1:4]:
        return words.index("-m") + 1
    is_script = second == "run" and program in ("npm", "pnpm", "yarn")
    return 2 if program in _RUNNERS and second in ("run", "exec", "dlx") and not is_script else 0


def _name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    return name.removesuffix(".exe").removesuffix(".cmd").removesuffix(".bat")


def only_reads(call: Call) -> bool:
    program, *arguments = call.words
    if call.redirects:
        return False
    if program == "git":
        return {"apply", "mv", "rm"}.isdisjoint(arguments[:3])
    if program == "sed":
        return not any(word.startswith("-") and "i" in word[:4] for word in arguments)
    if program == "find":
        return {"-delete", "-exec", "-execdir"}.isdisjoint(arguments)
    return program in _READERS
