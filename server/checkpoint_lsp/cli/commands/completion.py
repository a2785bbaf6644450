"""`checkpoint completion`, and answering the shell when it asks."""

import glob
import os
from argparse import Action, ArgumentParser
from pathlib import Path

import argcomplete
from argcomplete.completers import BaseCompleter

from ...errors import CheckpointError
from ...note.names import name_of
from ...workspace.notes import located_paths
from ...workspace.workspace import Workspace


def completion(shell: str) -> None:
    print(argcomplete.shellcode(["checkpoint"], shell=shell))


def answer_shell(parser: ArgumentParser) -> None:
    """Print the completions that the shell asks for, and exit."""
    argcomplete.autocomplete(parser, default_completer=_NamesOrFiles())


class _NamesOrFiles(BaseCompleter):
    def __call__(self, *, prefix: str, action: Action, **_: object) -> list[str]:
        if action.metavar == "NAME":
            return _names()
        return [path + "/" * os.path.isdir(path) for path in glob.glob(glob.escape(prefix) + "*")]


def _names() -> list[str]:
    try:
        return [name for name in map(name_of, located_paths(Workspace.open(Path.cwd()))) if name.isprintable()]
    except CheckpointError:
        return []
