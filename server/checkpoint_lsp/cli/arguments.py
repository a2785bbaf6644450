"""The commands and their flags."""

import argparse

from .. import __version__
from ..agents.hosts import HOSTS


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="checkpoint",
        description="Validate, save and restore the checkpoints that coding agents resume from.",
        epilog=(
            "Exit 0: fine. Exit 1: an error finding, a refused save, nothing to restore. Exit 2: bad usage or config."
        ),
    )
    parser.add_argument("--version", action="version", version=f"checkpoint-lsp {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, text: str, *aliases: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=text, description=text, aliases=aliases, allow_abbrev=False)
        added.set_defaults(action=name)
        return added

    def takes_name(added: argparse.ArgumentParser, *, optional: bool = False) -> argparse.ArgumentParser:
        text = "a name, a path, or a number from `list`"
        if optional:
            text += "; the latest if left out"
        added.add_argument("name", metavar="NAME", nargs="?" if optional else None, help=text)
        return added

    check = command("check", "check checkpoints against the rules and the code")
    check.add_argument("paths", metavar="PATH", nargs="*", help="files or folders; the whole workspace if left out")
    check.add_argument("--format", choices=("text", "json", "github"), default="text", help="how to print the result")
    check.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    check.add_argument("--fix", action="store_true", help="apply the safe fixes")

    save = command("save", "save a checkpoint")
    save.add_argument("name", metavar="NAME", nargs="?", help="like build-login-page")
    save.add_argument("--task", help="the task, in one line")
    save.add_argument("--next", dest="next_action", metavar="NEXT", help="the very next step")
    for flag, key, text in (
        ("progress", "progress", "something that is done"),
        ("blocker", "blockers", "something in the way"),
        ("decision", "decisions", "a decision and its reason"),
        ("tried", "tried", "something that did not work"),
        ("file", "files", "a file that matters"),
    ):
        save.add_argument(f"--{flag}", dest=key, metavar=flag.upper(), action="append", help=f"{text}; may be repeated")
    save.add_argument("--parent", metavar="NAME", help="the checkpoint that this one continues")
    save.add_argument("--dialect", choices=("named", "timeline", "team", "ledger"), help="the template to write")
    save.add_argument(
        "--force", action="store_true", help="replace a checkpoint of that name; `undelete` brings it back"
    )
    save.add_argument("--from-json", metavar="FILE", help="read the fields from a JSON file, or - for standard input")

    restore = takes_name(command("restore", "print the briefing of a checkpoint", "resume", "rollback"), optional=True)
    restore.add_argument("--format", choices=("text", "json"), default="text", help="how to print the result")
    code = restore.add_mutually_exclusive_group()
    code.add_argument("--files", action="store_true", help="also bring back the files as they were saved")
    code.add_argument("--undo", action="store_true", help="reverse the last --files")
    restore.add_argument("--yes", action="store_true", help="do not ask before overwriting files")

    listing = command("list", "list the checkpoints, oldest first")
    listing.add_argument("--format", choices=("text", "json"), default="text", help="how to print the result")
    listing.add_argument("--all", dest="with_archive", action="store_true", help="include the archived ones")

    takes_name(command("diff", "show what has changed in the cited files"), optional=True)
    takes_name(command("refresh", "show what has changed, then accept the present state"))
    takes_name(command("done", "mark a checkpoint done and archive it"))
    takes_name(command("delete", "delete a checkpoint; `undelete` brings it back"))
    command("undelete", "bring back a deleted or overwritten checkpoint").add_argument(
        "name", metavar="NAME", help="its name or path"
    )
    prune = command("prune", "delete old automatic checkpoints")
    prune.add_argument("--keep", metavar="N", type=_count, help="how many to keep; `keep` in the config if left out")
    prune.add_argument("--dry-run", action="store_true", help="only list them")
    takes_name(command("replay", "print the retry prompt for a failed step of the step log"), optional=True)
    command("autosave", "record the facts of this moment").add_argument(
        "--reason", default="manual", help="a trigger's name, or any text"
    )
    command("rule", "explain a rule, or list them all").add_argument(
        "name", metavar="RULE", nargs="?", help="all of them, in brief, if left out"
    )

    init = command("init", "set up hooks, MCP and a skill for coding agents")
    init.add_argument(
        "--agent", choices=list(HOSTS), action="append", default=[], help="may be repeated; detected if left out"
    )
    init.add_argument("--dry-run", action="store_true", help="only say what would change")
    init.add_argument("--remove", action="store_true", help="take out what init added")
    init.add_argument("--command", metavar="PATH", help="where `checkpoint` is, if not on PATH; kept out of commits")
    command("hook", "handle an agent's hook event from standard input").add_argument(
        "--host",
        choices=[name for name, host in HOSTS.items() if host.hooks_file],
        required=True,
        help="the host that calls",
    )
    command("lsp", "run the language server").add_argument(
        "--stdio", action="store_true", help="the default, and the only transport"
    )
    command("mcp", "run the MCP server").add_argument(
        "--root", metavar="FOLDER", help="the workspace, if not the current folder"
    )
    return parser


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)
