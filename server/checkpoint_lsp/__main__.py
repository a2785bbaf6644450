"""The `checkpoint` command. It imports only the front end that is asked for."""

import gc
import os
import sys


def main() -> int:
    os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112 (Windows: never run a workspace's git.exe)
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from .agents.hook import main as hook

        return hook(arguments[1:])
    from .cli.main import main as run

    code = run(arguments, {"lsp": _lsp, "mcp": _mcp, "init": _init})
    os._exit(code)  # `run` has flushed the output, and taking the interpreter apart is a twentieth of a `restore`


def _lsp(stdio: bool) -> None:
    gc.disable()  # collecting would take a fifth of the protocol's long import; `serve` switches it on again
    from .lsp.main import serve

    serve()


def _mcp(root: str | None) -> None:
    from .agents.mcp_server import serve

    serve(root)


def _init(agent: list[str], dry_run: bool, remove: bool, command: str | None) -> None:
    from .agents.init import init

    init(agent, dry_run=dry_run, remove=remove, command=command)


if __name__ == "__main__":
    sys.exit(main())
