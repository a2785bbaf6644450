"""The one reader of shell lines: which programs a line runs, with which arguments. It is never run.

Hooks load this on most tool calls.
"""

from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from .shell_syntax import DEEPEST, SUBSTITUTED, Scanner, SimpleCommand


def word_set(words: str) -> frozenset[str]:
    """Return the words of a text that lists them with spaces between."""
    return frozenset(words.split())


LONGEST = 4000
"""The characters of a line that are read."""
OUR_PROGRAM = "checkpoint"
SHELLS = word_set("sh bash zsh dash ksh fish")
INTERPRETERS = word_set("python node php ruby perl tsx ts-node")

_ALIASES = {"checkpoint-lsp": OUR_PROGRAM, "checkpoint_lsp": OUR_PROGRAM, "py": "python"}
_KEYWORDS = word_set("if then elif else do while until ! { try catch finally foreach-object %")
_UV = "--with --from --project --directory --python -p --extra --group --package --env-file --index"
_WRAPPERS = {
    **dict.fromkeys(("nohup", "exec", "command", "builtin", "stdbuf", "bunx", "pnpx", "bundle exec"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "rye run", "yarn exec", "yarn dlx"), ""),
    **dict.fromkeys(("uvx", "uv run", "uv tool run"), _UV),
    **dict.fromkeys(("npx", "npm exec", "pnpm exec", "pnpm dlx"), "-p --package -w --workspace"),
    **dict.fromkeys(("sudo", "doas"), "-u -g -D --user --group"),
    **dict.fromkeys(("nice", "watch", "xvfb-run"), "-n -s"),
    **dict.fromkeys(("conda run", "pixi run"), "-n -p -e --name --environment"),
    **dict.fromkeys(("mamba run", "micromamba run"), "-n -p --name --prefix"),
    **dict.fromkeys(("rtk", "rtk proxy", "rtk test", "rtk err", "rtk summary", "corepack", "bun x", "cross-env"), ""),
    **dict.fromkeys(("asdf exec", "pyenv exec", "rbenv exec", "direnv exec", "rustup run", "devenv shell"), ""),
    **dict.fromkeys(("caffeinate", "unbuffer", "chronic", "flock", "c8", "nyc"), "-w -r --reporter"),
    **dict.fromkeys(("dotenv", "dotenvx run", "env-cmd"), "-e -f -v --file --env --env-file"),
    **dict.fromkeys(("devbox run", "doppler run", "op run", "infisical run"), "-c -e -p --config --env --env-file"),
    **dict.fromkeys(("volta run", "fnm exec"), "--node --using"),
    "env": "-u -C",
    "time": "-f -o",
    "timeout": "-s -k",
    "pipx run": "--spec --python",
    "xargs": "-n -I -P -L -d -a",
}
"""What starts another program, each with those of its flags that take a value."""
_WITH_OPERAND = ("timeout", "flock", "direnv exec", "rustup run")
"""These wrappers take one more word before the program."""
_MARKED_WRAPPERS = {
    **dict.fromkeys(("mise exec", "mise x", "aws-vault exec", "flox activate"), ("--",)),
    **dict.fromkeys(("nix develop", "nix shell"), ("-c", "--command")),
}
"""What starts the program that follows one of these marks."""
_WRAPPER_PROGRAMS = {name.partition(" ")[0] for name in (*_WRAPPERS, *_MARKED_WRAPPERS)}
_SCRIPT_FLAGS = {
    **dict.fromkeys(("pwsh", "powershell"), ("-c", "-command")),
    **dict.fromkeys(("mise", "vagrant"), ("-c", "--command")),
    "nix-shell": ("--run", "--command"),
    "cmd": ("/c",),
}
_FIND_ACTIONS = ("-exec", "-execdir")
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source")
_READERS = word_set(
    "ls cat head tail less grep egrep rg ag fd wc echo printf pwd cd pushd popd which type stat file du df diff tree "
    "sort uniq cut tr nl jq date sleep true false test [ [[ ps export set fi done } gh checkpoint dir basename dirname "
    "nproc command get-content get-childitem gci select-string select-object test-path"
)


class Call(NamedTuple):
    """One program that a line runs."""

    words: tuple[str, ...]
    """The program's bare name and its arguments."""
    path: str = ""
    """The program as it is written."""
    wrappers: tuple[str, ...] = ()
    """The words before it, such as `uv run`."""
    outputs: tuple[str, ...] = ()
    """The files that its output is redirected to."""
    stdin: str = ""
    """Its here-document."""
    then: str = ""
    """The operator that follows."""


@lru_cache(maxsize=8)
def calls_in(line: str) -> tuple[Call, ...]:
    """Return the programs that a line runs, also behind wrappers, in substitutions and in a script for `bash -c`."""
    return tuple(_calls_in(line[:LONGEST], 0, is_cut=len(line) > LONGEST))


def calls_of(words: Sequence[str]) -> list[Call]:
    """Return the programs that these words run, for a command that is given as another's arguments."""
    command = SimpleCommand()
    command.words += words
    return _calls(command, 0)


def in_place_of(outer: Call, inner: Sequence[Call]) -> list[Call]:
    """Return the calls that another runs, the last of them with its wrappers, its redirections and its operator."""
    *others, last = inner
    wrappers, outputs = outer.wrappers + last.wrappers, last.outputs + outer.outputs
    return [*others, last._replace(wrappers=wrappers, outputs=outputs, then=outer.then)]


def operands(arguments: Sequence[str], switches: Container[str]) -> Iterator[int]:
    """Yield the places of the arguments that are no flag and no flag's value. `switches` are the flags without one."""
    is_value = False
    for at, word in enumerate(arguments):
        if not (is_value or word.startswith("-")):
            yield at
        is_flag = not is_value and word.startswith("--" if len(word) > 2 else "-") and word != "--"
        is_value = is_flag and "=" not in word and word not in switches


def git_subcommand(call: Call) -> tuple[str, ...]:
    """Return the words of a call of git from its subcommand on. They are empty for any other program."""
    return call.words[_past_flags(call.words, 1, _GIT_OPTIONS_WITH_VALUE) :] if call.words[0] == "git" else ()


def may_write(line: str) -> bool:
    """Whether a line may edit files. What git checks out, and what we save, is nobody's edit."""
    return len(line) > LONGEST or not all(map(only_reads, calls_in(line)))


def only_reads(call: Call) -> bool:
    """Whether a call is known to edit no file."""
    program = call.words[0]
    if call.outputs:
        return False
    if program == "git":
        return git_subcommand(call)[:1] not in (("apply",), ("mv",), ("rm",))
    if program == "sed":
        return not edits_in_place(call)
    if program == "find":
        return {"-delete", *_FIND_ACTIONS}.isdisjoint(call.words)
    return program in _READERS and not (program == "test" and "run" in call.wrappers)  # `pdm run test` is a script


def edits_in_place(call: Call) -> bool:
    """Whether it is `sed -i` or `perl -i`, however the flags are grouped."""
    flags = [word[1:].lstrip("0123456789Ealnprsuwz") for word in call.words if word.startswith("-")]
    return call.words[0] in ("sed", "perl") and any(flag.startswith(("i", "-in-place")) for flag in flags)


def _calls_in(script: str, depth: int, *, is_cut: bool = False) -> list[Call]:
    return [call for command in Scanner(script, depth, is_cut=is_cut).commands() for call in _calls(command, depth)]


def _calls(command: SimpleCommand, depth: int) -> list[Call]:
    """Return a command's one call, or those of the script that it gives to a shell."""
    at = 0
    while at < len(command.words) and (end := _past_wrapper(command.words, at)) > at:
        at = end
    if at >= len(command.words) and not command.outputs:
        return []
    path, *arguments = command.words[at:] or [":"]
    wrappers, outputs = tuple(command.words[:at]), tuple(command.outputs)
    call = Call((_name(path), *arguments), path, wrappers, outputs, command.stdin, command.then)
    if depth >= DEEPEST:
        return [call]
    if call.words[0] == "find":
        return [*_run_by_find(arguments, depth), call]
    inner = _calls_in(script, depth + 1) if (script := _script(call)) else []
    return in_place_of(call, inner) if inner else [call]


def _past_wrapper(words: list[str], at: int) -> int:
    """Return where the wrapper, keyword or assignment at this place ends, which is `at` if there is none."""
    program, following = _name(words[at]), words[at + 1 : at + 3]
    variable, equals, _ = words[at].partition("=")
    is_variable = variable.removeprefix("$").removeprefix("env:").isidentifier()
    if words[at].lower() in _KEYWORDS or (is_variable and equals):
        return at + 1
    if is_variable and variable.startswith("$") and following[:1] == ["="]:
        return at + 2
    if program == "run" and at and "dotenv" in words[:at]:  # as in `dotenv -f .env run pytest`
        return _past_flags(words, at + 1, ())
    if program == "command" and following[:1] in (["-v"], ["-V"]):
        return at
    if program in ("python", "coverage"):
        start = at + 1 + (program == "coverage")
        flags = words[start : _past_flags(words, start, ("-X", "-W", "--source"))]
        return start + flags.index("-m") + 1 if "-m" in flags else at
    return _past_listed_wrapper(words, at, program) if program in _WRAPPER_PROGRAMS else at


def _past_listed_wrapper(words: list[str], at: int, program: str) -> int:
    for end in range(min(at + 3, len(words)), at, -1):
        name = " ".join([program, *words[at + 1 : end]])
        if marks := [words.index(mark, end) for mark in _MARKED_WRAPPERS.get(name, ()) if mark in words[end:]]:
            return min(marks) + 1
        if name in _WRAPPERS:
            return _past_flags(words, end, _WRAPPERS[name].split()) + (name in _WITH_OPERAND)
    return at


def _past_flags(words: Sequence[str], at: int, with_value: Container[str]) -> int:
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in with_value else 1
    return at


@lru_cache(maxsize=256)
def _name(path: str) -> str:
    """Return a program's name in lower case, without its folder, its version or a Windows ending."""
    name = path.replace("\\", "/").rpartition("/")[2].lower().lstrip("{").partition("@")[0].partition("==")[0]
    name = name.removesuffix(".exe").removesuffix(".cmd").removesuffix(".bat")
    return "python" if name.rstrip("0123456789.") == "python" else _ALIASES.get(name, name)


def _script(call: Call) -> str:
    """Return the line that a shell is given to run, if the call is such a shell."""
    program, *arguments = call.words
    if program in SHELLS:
        at = _past_flags(arguments, 0, ("-o", "-eo", "-euo", "-euxo"))
        has_script = any("c" in flag and flag[1] != "-" for flag in arguments[:at] if flag.startswith("-"))
        return "".join(arguments[at : at + 1]) if has_script else "" if arguments[at:] else call.stdin
    if program not in _SCRIPT_FLAGS or (program == "mise" and arguments[:1] not in (["exec"], ["x"])):
        return " ".join(arguments) if program == "eval" else ""
    flags = (at for at, word in enumerate(arguments) if word.lower() in _SCRIPT_FLAGS[program])
    return " ".join(arguments[next(flags, len(arguments)) + 1 :])


def _run_by_find(arguments: list[str], depth: int) -> Iterator[Call]:
    for at, word in enumerate(arguments):
        if word in _FIND_ACTIONS:
            command = SimpleCommand()
            command.words += takewhile(lambda each: each not in (";", "+", *_FIND_ACTIONS), arguments[at + 1 :])
            command.then = SUBSTITUTED
            yield from _calls(command, depth + 1)
