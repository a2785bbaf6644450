"""The commands and their flags."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from .. import __version__
from ..text.redaction import sanitize

_HELP = """\
usage: checkpoint [COMMAND] [ARGUMENTS]

Hand a coding agent's lost conversation to the next agent, check handoff notes
against the code, and undo an agent's turn. With no command, it runs `status`.

{groups}

`checkpoint COMMAND --help` lists a command's flags.
`checkpoint --version` prints the version.
`resume` and `rollback` are other names for `restore`.

Exit codes: 0 for success; 1 if a check finds an error or a command cannot do
its work; 2 for a mistake in the arguments or the configuration.
"""
_NAME = "a note's name or path, its number in `list`, or BRANCH:NAME"
_ONLY_ONE = "default: the only checkpoint of this conversation or branch"


class Subcommand(NamedTuple):
    summary: str
    """One line of `--help`, which must fit 80 columns there."""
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


class _MainParser(_Parser):
    """Lists the commands in groups, which argparse cannot do."""

    def format_help(self) -> str:
        width = max(map(len, COMMANDS))
        groups = (
            "\n".join([f"{title}:", *(f"  {name:{width}}  {command.summary}" for name, command in group.items())])
            for title, group in GROUPS.items()
        )
        return _HELP.format(groups="\n\n".join(groups))


def build_parser(wanted: str = "") -> ArgumentParser:
    """Return the argument parser. If `wanted` is a command, it knows only that one, which is quicker to build."""
    parser = _MainParser(prog="checkpoint")
    parser.add_argument("--version", action="version", version=f"checkpoint-lsp {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True, parser_class=_Parser)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        summary, aliases = COMMANDS[name].summary, COMMANDS[name].aliases
        sentence = f"{summary[0].upper()}{summary[1:]}."
        added = commands.add_parser(name, help=summary, description=sentence, aliases=aliases, allow_abbrev=False)
        added.set_defaults(action=name)
        COMMANDS[name].add_arguments(added)
    return parser


def _name(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=_NAME)


def _name_or_latest(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=f"{_NAME}; default: the current note")


def _format(parser: ArgumentParser, *more: str) -> None:
    parser.add_argument("--format", choices=("text", "json", *more), default="text", help="the output format")


def _check(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="files or folders; default: the whole project")
    _format(parser, "github")
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes")
    text = "report only on notes that were edited since this branch or commit, and on what was broken since"
    parser.add_argument("--since", metavar="REF", action=_Once, help=text)


def _conversation(parser: ArgumentParser, text: str) -> None:
    parser.add_argument(
        "--conversation", metavar="ID", action=_Once, help=f"{text}; a unique prefix of the id is enough"
    )


def _save(parser: ArgumentParser) -> None:
    text = "such as build-login-page; --update can do without it if there is only one checkpoint"
    parser.add_argument("name", metavar="NAME", nargs="?", help=text)
    parser.add_argument("--task", action=_Once, help="the task, in one line")
    text = "the next step; repeat it to give the steps of a plan in order"
    parser.add_argument("--next", dest="next_action", metavar="NEXT", action="append", help=text)
    parser.add_argument("--now", action=_Once, help="the work that is under way")
    for flag, key, text in (
        ("progress", "progress", "something that is done"),
        ("blocker", "blockers", "something that blocks the work"),
        ("constraint", "constraints", "a rule that the work must follow"),
        ("question", "questions", "an open question"),
        ("decision", "decisions", "a decision and its reason"),
        ("tried", "tried", "something that did not work"),
        ("file", "files", "a file that matters, as PATH or as 'PATH # REMARK'"),
    ):
        parser.add_argument(
            f"--{flag}", dest=key, metavar=flag.upper(), action="append", help=f"{text}; may be repeated"
        )
    parser.add_argument("--parent", metavar="NAME", action=_Once, help="the checkpoint that this one continues")
    _conversation(parser, "fill in the missing fields from this conversation")
    parser.add_argument("--dialect", choices=("named", "timeline", "team", "ledger"), help="the template to write")
    parser.add_argument("--update", action="store_true", help="add to an existing note, and keep the rest of it")
    parser.add_argument(
        "--force", action="store_true", help="overwrite a checkpoint of the same name; `undelete` reverses this"
    )
    parser.add_argument(
        "--from-json", metavar="FILE", action=_Once, help="read the fields from a JSON file, or - for standard input"
    )


def _note(parser: ArgumentParser) -> None:
    parser.add_argument("words", metavar="TEXT", nargs="+", help="the line to add")
    parser.add_argument("--to", dest="name", metavar="NAME", action=_Once, help=f"{_NAME}; {_ONLY_ONE}")


def _review(parser: ArgumentParser) -> None:
    _name_or_latest(parser)
    _format(parser)


def _settle(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=f"{_NAME}; {_ONLY_ONE}")
    for flag, key, text in (
        ("done", "done", "mark a line as done; LINE is an id from `review`, or words that only that line has"),
        ("open", "holding", "record that a line is still true at this commit"),
        ("drop", "drop", "remove a line"),
    ):
        parser.add_argument(f"--{flag}", dest=key, metavar="LINE", action="append", help=f"{text}; may be repeated")
    text = "replace the text of a line; may be repeated"
    parser.add_argument("--replace", metavar=("LINE", "TEXT"), nargs=2, action="append", help=text)


def _version(parser: ArgumentParser) -> None:
    parser.add_argument("--from", dest="version", metavar="ID", help="use this version from `history`")


def _history(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="a note's name or path; default: all versions")
    _format(parser)
    parser.add_argument("--all", dest="whole", action="store_true", help="list every version, not only the newest 40")


def _restore(parser: ArgumentParser) -> None:
    _name_or_latest(parser)
    _version(parser)
    _format(parser)
    _conversation(parser, "print the briefing of this conversation")
    parser.add_argument("--full", action="store_true", help="print the whole note and every message, however long")
    code = parser.add_mutually_exclusive_group()
    code.add_argument("--files", action="store_true", help="also put the work files back as they were at the save")
    code.add_argument("--undo", action="store_true", help="reverse the last `rewind` or `restore --files`")
    parser.add_argument("--yes", action="store_true", help="do not ask before overwriting files")


def _continue(parser: ArgumentParser) -> None:
    from ..hosts import LAUNCHERS

    parser.add_argument("name", metavar="NAME", nargs="?", help=f"{_NAME}; default: the current work")
    parser.add_argument("--in", dest="host", choices=list(LAUNCHERS), required=True, help="the agent to start")
    _conversation(parser, "continue this conversation")
    parser.add_argument(
        "--print", dest="only_print", action="store_true", help="print the command instead of running it"
    )


def _done(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help=_NAME)
    parser.add_argument("--merged", action="store_true", help="archive every checkpoint whose branch is merged")
    _conversation(parser, "stop offering this conversation")


def _rewind(parser: ArgumentParser) -> None:
    text = "a version from `history`; default: your last request since which files have changed"
    parser.add_argument("version", metavar="ID", nargs="?", help=text)
    parser.add_argument("--yes", action="store_true", help="do not ask before writing and removing files")


def _status(parser: ArgumentParser) -> None:
    _format(parser)
    parser.add_argument("--all", dest="whole", action="store_true", help="show every note, conversation and branch")


def _list(parser: ArgumentParser) -> None:
    _format(parser)
    parser.add_argument("--all", dest="with_archive", action="store_true", help="include archived checkpoints")


def _undelete(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the note's name or path")
    _version(parser)


def _path(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a file or a folder")


def _prune(parser: ArgumentParser) -> None:
    parser.add_argument("--keep", metavar="N", type=_count, help="how many to keep; default: `keep` in the config")
    parser.add_argument("--dry-run", action="store_true", help="list them without deleting them")


def _purge(parser: ArgumentParser) -> None:
    parser.add_argument("versions", metavar="ID", nargs="*", help="a version from `history`")
    text = "remove everything that contains a text, which you type or pipe in"
    parser.add_argument("--containing", action="store_true", help=text)
    parser.add_argument("--yes", action="store_true", help="do not ask before removing")


def _autosave(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reason", default="manual", action=_Once, help="why it is saved: a trigger's name, or any text"
    )


def _rule(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="RULE", nargs="?", help="the rule to explain; default: list all rules")


def _init(parser: ArgumentParser) -> None:
    from ..hosts import HOSTS

    text = "the agent to set up; may be repeated; default: those that are detected"
    parser.add_argument("--agent", choices=list(HOSTS), action="append", default=[], help=text)
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")
    parser.add_argument("--remove", action="store_true", help="remove what `init` added")
    parser.add_argument("--command", metavar="PATH", help="the path of `checkpoint`, if it is not on PATH")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--user", action="store_true", help="set up for all projects, in your home folder")
    place.add_argument("--extension", action="store_true", help="write the Cursor plugin; the extension uses this")
    text = "how much of a conversation is recorded and passed on, in all your projects; at first: words"
    parser.add_argument("--capture", choices=("words", "facts", "off"), help=text)
    _format(parser)


def _forget(parser: ArgumentParser) -> None:
    parser.add_argument("--all", dest="everywhere", action="store_true", help="do so in every work tree")


def _hook(parser: ArgumentParser) -> None:
    from ..hosts import HOSTS

    with_hooks = [name for name, host in HOSTS.items() if host.in_project.hooks]
    parser.add_argument("--host", choices=with_hooks, required=True, help="the agent that calls the hook")
    parser.add_argument(
        "--via", choices=("user", "local", "plugin", "extension"), help="where the hook is set up; default: the project"
    )


def _completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"), help="your shell")


def _lsp(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="use standard input and output, as it always does")


def _mcp(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--root", metavar="FOLDER", help="the project; default: the client's root, or the current folder"
    )


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)


GROUPS = {
    "Daily work": {
        "status": Subcommand(
            "show the notes and conversations of every work tree and branch",
            _status,
            ".commands.status:status",
            needs_status=True,
        ),
        "restore": Subcommand(
            "print a briefing on the current note or lost conversation",
            _restore,
            ".commands.restore:restore",
            aliases=("resume", "rollback"),
            needs_status=True,
        ),
        "continue": Subcommand(
            "start an agent with that briefing", _continue, ".commands.continuing:continue_in", needs_status=True
        ),
        "save": Subcommand(
            "save a checkpoint (a handoff note), or update one", _save, ".commands.save:save", needs_caller=True
        ),
        "note": Subcommand("add one dated line to a checkpoint", _note, ".commands.save:note", needs_caller=True),
        "done": Subcommand(
            "archive finished checkpoints, or dismiss a conversation", _done, ".commands.lifecycle:done"
        ),
    },
    "Keep notes true": {
        "check": Subcommand(
            "check notes, and files such as AGENTS.md, against the code", _check, ".commands.check:check"
        ),
        "review": Subcommand(
            "list a note's open and doubtful lines, with related commits", _review, ".commands.review:review"
        ),
        "settle": Subcommand(
            "mark lines of a note as done or still true, or change them",
            _settle,
            ".commands.review:settle",
            needs_caller=True,
        ),
        "diff": Subcommand(
            "show what has changed in the files that a note cites", _name_or_latest, ".commands.changes:diff"
        ),
        "refresh": Subcommand("accept the changes to the files that a note cites", _name, ".commands.changes:refresh"),
        "rule": Subcommand(
            "explain one of the rules of `check`, or list them all",
            _rule,
            ".commands.rule:explain_rule",
            in_workspace=False,
        ),
    },
    "Undo and recover": {
        "rewind": Subcommand(
            "put the work files back as they were before an agent's turn", _rewind, ".commands.rewind:rewind"
        ),
        "history": Subcommand(
            "list the earlier versions of notes and work files", _history, ".commands.history:history"
        ),
        "undelete": Subcommand("bring back a deleted or overwritten note", _undelete, ".commands.lifecycle:undelete"),
    },
    "Manage notes and stored data": {
        "list": Subcommand("list the notes of this work tree", _list, ".commands.listing:list_checkpoints"),
        "adopt": Subcommand("treat a file as a checkpoint", _path, ".commands.adopt:adopt"),
        "ignore": Subcommand("never treat a file as a note", _path, ".commands.adopt:ignore"),
        "delete": Subcommand("delete a checkpoint; `undelete` brings it back", _name, ".commands.lifecycle:delete"),
        "prune": Subcommand("delete old autosaves", _prune, ".commands.lifecycle:prune"),
        "forget": Subcommand(
            "delete our records of past conversations, and stop offering them", _forget, ".commands.forget:forget"
        ),
        "purge": Subcommand(
            "erase versions from the history, such as those with a secret", _purge, ".commands.purge:purge"
        ),
    },
    "Set up": {
        "init": Subcommand("set up hooks, MCP and a skill for your coding agents", _init, ".commands.init:init"),
        "doctor": Subcommand(
            "test the agents' set-up, and whether transcripts can be read", _format, ".commands.doctor:doctor"
        ),
        "completion": Subcommand(
            "print the tab completion script for a shell",
            _completion,
            ".commands.completion:completion",
            in_workspace=False,
        ),
        "add-to-path": Subcommand(
            "put this copy of the command on PATH",
            lambda _: None,
            ".commands.add_to_path:add_to_path",
            in_workspace=False,
        ),
    },
    "For agents and editors": {
        "autosave": Subcommand(
            "record the branch, the changed files and the last failure", _autosave, ".commands.save:autosave"
        ),
        "replay": Subcommand(
            "print a prompt that retries a failed step of a note's step log", _name_or_latest, ".commands.replay:replay"
        ),
        # Listed for its help. `__main__` runs it.
        "hook": Subcommand("handle an agent's hook event from standard input", _hook, "", in_workspace=False),
        "lsp": Subcommand("run the language server", _lsp, "..lsp.start:start", in_workspace=False),
        "mcp": Subcommand("run the MCP server", _mcp, "..agents.mcp.server:serve", in_workspace=False),
    },
}
"""The commands under their headings, in the order of `--help` and of the manual's reference."""

COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
