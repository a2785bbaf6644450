"""The commands and their flags."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from .. import __version__
from ..text.redaction import sanitize

_EXIT_CODES = "Exit 0: fine. Exit 1: an error finding, a refused save, nothing to restore. Exit 2: bad usage or config."
_NAME = "a name, a path, a number from `list`, or BRANCH:NAME"
_ONLY_ONE = "this conversation's or this branch's only one if left out"


class Subcommand(NamedTuple):
    summary: str
    add_arguments: Callable[[ArgumentParser], None]
    function: str
    """`module:name`, from this package. It gets the arguments by name."""
    in_workspace: bool = True
    """Whether the function also gets the current workspace, first."""
    aliases: tuple[str, ...] = ()
    needs_status: bool = False
    """Whether `git status` is sure to be wanted, and so starts before the command is imported."""
    needs_caller: bool = False
    """Whether the function also gets `caller`: the key of the agent's conversation that runs it, if any."""


class _Once(Action):
    """Stores a flag's value, and refuses a second, which would silently replace the first."""

    def __call__(self, parser: ArgumentParser, given: Namespace, values: Any, flag: str | None = None) -> None:
        if getattr(given, self.dest) not in (self.default, values):
            parser.error(f"{flag} is given twice, and takes one value. Nothing was done: put all the words into one.")
        setattr(given, self.dest, values)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(sanitize(message))


def build_parser(wanted: str = "") -> ArgumentParser:
    """Return the argument parser. If `wanted` is a command, it knows only that one, which is quicker to build."""
    description = "Validate, save and restore the checkpoints that coding agents resume from."
    parser = _Parser(prog="checkpoint", description=description, epilog=_EXIT_CODES)
    parser.add_argument("--version", action="version", version=f"checkpoint-lsp {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True, help="`status` if left out")
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        summary, aliases = COMMANDS[name].summary, COMMANDS[name].aliases
        added = commands.add_parser(name, help=summary, description=summary, aliases=aliases, allow_abbrev=False)
        added.set_defaults(action=name)
        COMMANDS[name].add_arguments(added)
    return parser


def _name(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=_NAME)


def _name_or_latest(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=f"{_NAME}; the latest if left out")


def _format(parser: ArgumentParser, *more: str) -> None:
    parser.add_argument("--format", choices=("text", "json", *more), default="text", help="how to print the result")


def _check(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="files or folders; the whole workspace if left out")
    _format(parser, "github")
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes")
    text = "only the notes that changed since this branch or commit, and the findings that those changes cause"
    parser.add_argument("--since", metavar="REF", action=_Once, help=text)


def _conversation(parser: ArgumentParser, text: str) -> None:
    parser.add_argument("--conversation", metavar="ID", action=_Once, help=f"{text}; any unique start of its id")


def _save(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=f"like build-login-page; with --update, {_ONLY_ONE}")
    parser.add_argument("--task", action=_Once, help="the task, in one line")
    text = "the very next step; given several times, the steps of a plan in their order"
    parser.add_argument("--next", dest="next_action", metavar="NEXT", action="append", help=text)
    parser.add_argument("--now", action=_Once, help="the work that is under way")
    for flag, key, text in (
        ("progress", "progress", "something that is done"),
        ("blocker", "blockers", "something in the way"),
        ("constraint", "constraints", "something that the work must keep to"),
        ("question", "questions", "something that is still to be answered"),
        ("decision", "decisions", "a decision and its reason"),
        ("tried", "tried", "something that did not work"),
        ("file", "files", "a file that matters, as PATH or as 'PATH # REMARK'"),
    ):
        parser.add_argument(
            f"--{flag}", dest=key, metavar=flag.upper(), action="append", help=f"{text}; may be repeated"
        )
    parser.add_argument("--parent", metavar="NAME", action=_Once, help="the checkpoint that this one continues")
    _conversation(parser, "the agent's conversation from which to fill the fields that are left out")
    parser.add_argument("--dialect", choices=("named", "timeline", "team", "ledger"), help="the template to write")
    parser.add_argument(
        "--update", action="store_true", help="add to the lists, replace the fields given, and keep the rest"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace a checkpoint of that name; `undelete` brings it back"
    )
    parser.add_argument(
        "--from-json", metavar="FILE", action=_Once, help="read the fields from a JSON file, or - for standard input"
    )


def _note(parser: ArgumentParser) -> None:
    parser.add_argument("words", metavar="TEXT", nargs="+", help="the line")
    parser.add_argument("--to", dest="name", metavar="NAME", action=_Once, help=f"{_NAME}; {_ONLY_ONE}")


def _review(parser: ArgumentParser) -> None:
    _name_or_latest(parser)
    _format(parser)


def _settle(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=f"{_NAME}; {_ONLY_ONE}")
    for flag, key, text in (
        ("done", "done", "tick a step, a blocker or a question. LINE is an id from `review`, or words of one line"),
        ("open", "holding", "record that a line still holds at this commit"),
        ("drop", "drop", "remove a line"),
    ):
        parser.add_argument(f"--{flag}", dest=key, metavar="LINE", action="append", help=f"{text}; may be repeated")
    text = "give a line new words; may be repeated"
    parser.add_argument("--replace", metavar=("LINE", "TEXT"), nargs=2, action="append", help=text)


def _version(parser: ArgumentParser) -> None:
    parser.add_argument("--from", dest="version", metavar="ID", help="a version from `history`")


def _history(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="a name or a path; all if left out")
    _format(parser)
    parser.add_argument("--all", dest="whole", action="store_true", help="list every version, not only the newest 40")


def _restore(parser: ArgumentParser) -> None:
    _name_or_latest(parser)
    _version(parser)
    _format(parser)
    _conversation(parser, "brief on this conversation of an agent's")
    parser.add_argument("--full", action="store_true", help="give the whole note and every message, however large")
    code = parser.add_mutually_exclusive_group()
    code.add_argument("--files", action="store_true", help="also bring back the files as they were saved")
    code.add_argument("--undo", action="store_true", help="reverse the last --files or rewind")
    parser.add_argument("--yes", action="store_true", help="do not ask before overwriting files")


def _continue(parser: ArgumentParser) -> None:
    from ..hosts import LAUNCHERS

    parser.add_argument("name", metavar="NAME", nargs="?", help=f"{_NAME}; the current work if left out")
    parser.add_argument("--in", dest="host", choices=list(LAUNCHERS), required=True, help="the agent to start")
    _conversation(parser, "carry on this conversation")
    parser.add_argument("--print", dest="only_print", action="store_true", help="only print the command")


def _done(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help=_NAME)
    parser.add_argument("--merged", action="store_true", help="archive every checkpoint here whose branch is merged")
    _conversation(parser, "no longer offer this conversation")


def _rewind(parser: ArgumentParser) -> None:
    text = "a version from `history`; the newest turn that differs from the present if left out"
    parser.add_argument("version", metavar="ID", nargs="?", help=text)
    parser.add_argument("--yes", action="store_true", help="do not ask before writing and removing files")


def _status(parser: ArgumentParser) -> None:
    _format(parser)
    parser.add_argument("--all", dest="whole", action="store_true", help="leave out no note, conversation or branch")


def _list(parser: ArgumentParser) -> None:
    _format(parser)
    parser.add_argument("--all", dest="with_archive", action="store_true", help="include the archived ones")


def _undelete(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="its name or path")
    _version(parser)


def _path(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a file, or a folder")


def _prune(parser: ArgumentParser) -> None:
    parser.add_argument("--keep", metavar="N", type=_count, help="how many to keep; `keep` in the config if left out")
    parser.add_argument("--dry-run", action="store_true", help="only list them")


def _purge(parser: ArgumentParser) -> None:
    parser.add_argument("versions", metavar="ID", nargs="*", help="a version from `history`")
    text = "ask for a text, or read it from standard input, and remove all that holds it"
    parser.add_argument("--containing", action="store_true", help=text)
    parser.add_argument("--yes", action="store_true", help="do not ask before removing")


def _autosave(parser: ArgumentParser) -> None:
    parser.add_argument("--reason", default="manual", action=_Once, help="a trigger's name, or any text")


def _rule(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="RULE", nargs="?", help="all of them, in brief, if left out")


def _init(parser: ArgumentParser) -> None:
    from ..hosts import HOSTS

    text = "may be repeated; detected if left out"
    parser.add_argument("--agent", choices=list(HOSTS), action="append", default=[], help=text)
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")
    parser.add_argument("--remove", action="store_true", help="take out what init added")
    parser.add_argument("--command", metavar="PATH", help="where `checkpoint` is, if not on PATH; kept out of commits")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--user", action="store_true", help="set up for all projects, in your home folder")
    place.add_argument("--extension", action="store_true", help="write the Cursor plugin that the extension registers")
    text = "what agents are told of conversations, in all your projects; words, if you have not chosen yet"
    parser.add_argument("--capture", choices=("words", "facts", "off"), help=text)
    _format(parser)


def _forget(parser: ArgumentParser) -> None:
    parser.add_argument("--all", dest="everywhere", action="store_true", help="in every work tree")


def _hook(parser: ArgumentParser) -> None:
    from ..hosts import HOSTS

    with_hooks = [name for name, host in HOSTS.items() if host.in_project.hooks]
    parser.add_argument("--host", choices=with_hooks, required=True, help="the host that calls")
    parser.add_argument(
        "--via", choices=("user", "local", "plugin", "extension"), help="the set-up, if it is not the project's"
    )


def _completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"), help="the shell")


def _lsp(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default, and the only transport")


def _mcp(parser: ArgumentParser) -> None:
    parser.add_argument("--root", metavar="FOLDER", help="the workspace, if not the current folder")


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)


COMMANDS = {
    "status": Subcommand(
        "show the work in every work tree and on the other branches",
        _status,
        ".commands.status:status",
        needs_status=True,
    ),
    "check": Subcommand("check checkpoints and instruction files against the code", _check, ".commands.check:check"),
    "save": Subcommand("save a checkpoint, or update one", _save, ".commands.save:save", needs_caller=True),
    "note": Subcommand("add one dated line to a checkpoint", _note, ".commands.save:note", needs_caller=True),
    "review": Subcommand(
        "list a note's open and doubted lines, each with the commits that may bear on it",
        _review,
        ".commands.review:review",
    ),
    "settle": Subcommand(
        "tick, confirm, remove or reword lines of a note", _settle, ".commands.review:settle", needs_caller=True
    ),
    "restore": Subcommand(
        "print the briefing of the current work: a checkpoint, a lost conversation, or both",
        _restore,
        ".commands.restore:restore",
        aliases=("resume", "rollback"),
        needs_status=True,
    ),
    "continue": Subcommand(
        "start an agent with the briefing", _continue, ".commands.continuing:continue_in", needs_status=True
    ),
    "rewind": Subcommand(
        "put the work files back as they were before an agent's turn", _rewind, ".commands.rewind:rewind"
    ),
    "list": Subcommand("list the checkpoints, oldest first", _list, ".commands.listing:list_checkpoints"),
    "adopt": Subcommand("make a file a checkpoint, whether or not it is found", _path, ".commands.adopt:adopt"),
    "ignore": Subcommand("never take a file for a checkpoint", _path, ".commands.adopt:ignore"),
    "diff": Subcommand("show what has changed in the cited files", _name_or_latest, ".commands.changes:diff"),
    "refresh": Subcommand("show what has changed, then accept the present state", _name, ".commands.changes:refresh"),
    "done": Subcommand("archive checkpoints, or dismiss a conversation", _done, ".commands.lifecycle:done"),
    "delete": Subcommand("delete a checkpoint; `undelete` brings it back", _name, ".commands.lifecycle:delete"),
    "undelete": Subcommand("bring back a deleted or overwritten checkpoint", _undelete, ".commands.lifecycle:undelete"),
    "history": Subcommand("list the kept versions, newest first", _history, ".commands.history:history"),
    "purge": Subcommand("remove versions for good, as when they hold a secret", _purge, ".commands.purge:purge"),
    "prune": Subcommand("delete old automatic checkpoints", _prune, ".commands.lifecycle:prune"),
    "replay": Subcommand(
        "print the retry prompt for a failed step of the step log", _name_or_latest, ".commands.replay:replay"
    ),
    "autosave": Subcommand("record the facts of this moment", _autosave, ".commands.save:autosave"),
    "rule": Subcommand("explain a rule, or list them all", _rule, ".commands.rule:explain_rule", in_workspace=False),
    "init": Subcommand("set up hooks, MCP and a skill for coding agents", _init, ".commands.init:init"),
    "doctor": Subcommand(
        "try the agents' hooks and MCP servers, and read their transcripts", _format, ".commands.doctor:doctor"
    ),
    "add-to-path": Subcommand(
        "put this copy of the command on PATH", lambda _: None, ".commands.add_to_path:add_to_path", in_workspace=False
    ),
    "forget": Subcommand(
        "delete the journals, and stop offering earlier conversations", _forget, ".commands.forget:forget"
    ),
    "completion": Subcommand(
        "print the script by which a shell completes commands, flags and names",
        _completion,
        ".commands.completion:completion",
        in_workspace=False,
    ),
    # Listed for its help. `__main__` runs it.
    "hook": Subcommand("handle an agent's hook event from standard input", _hook, "", in_workspace=False),
    "lsp": Subcommand("run the language server", _lsp, "..lsp.start:start", in_workspace=False),
    "mcp": Subcommand("run the MCP server", _mcp, "..agents.mcp.server:serve", in_workspace=False),
}
