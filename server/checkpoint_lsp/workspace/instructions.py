"""The files that instruct agents, such as `AGENTS.md`. They are checked against the code, and are never notes."""

import os
import posixpath
from dataclasses import replace
from functools import cache

from ..note.detect.by_path import has_keyword
from ..note.model import Checkpoint
from ..text import resources
from . import globs
from .usual_places import rule_files
from .workspace import Workspace


def is_instruction_file(workspace: Workspace, path: str) -> bool:
    """Whether an agent loads the file as instructions, at the root or in a package. `adopt` can make it a note."""
    return globs.matches(path, _patterns()) and not workspace.is_checkpoint(path)


def instruction_files(workspace: Workspace) -> list[str]:
    """List those that are checked unasked, the outermost first. A link to another of them is left out.

    So is one among templates, examples or other people's code, which is about another project.
    """
    listed = [*workspace.index.markdown_with(_words_in_paths()), *workspace.index.with_extension(".mdc")]
    by_file: dict[str, str] = {}
    paths = [path for path in {*rule_files(workspace.root), *listed} if is_checked_unasked(workspace, path)]
    for path in sorted(paths, key=lambda path: (os.path.islink(workspace.root / path), path)):
        if os.path.isfile(workspace.root / path):
            by_file.setdefault(os.path.realpath(workspace.root / path), path)
    return sorted(by_file.values(), key=lambda path: (folder_governed_by(path).count("/"), path))


def is_checked_unasked(workspace: Workspace, path: str) -> bool:
    """Whether it is an instruction file of this project that the config does not exclude."""
    if not is_instruction_file(workspace, path) or globs.matches(path, workspace.config.exclude):
        return False
    return not any(has_keyword(folder, "never_under") for folder in path.split("/")[:-1])


def folder_governed_by(path: str) -> str:
    """Return the folder that an instruction file is about, with a slash after it, or nothing for the root."""
    parts = path.split("/")
    own = next((at for at, part in enumerate(parts) if part.startswith(".")), len(parts) - 1)
    return "".join(f"{part}/" for part in parts[:own])


def as_instructions(checkpoint: Checkpoint) -> Checkpoint:
    """Return a parsed file as instructions, which hold for as long as they stand and leave no work to do."""
    key = checkpoint.file_digest and f"{checkpoint.file_digest} instructions"
    return replace(
        checkpoint,
        is_instructions=True,
        is_done=False,
        steps=(),
        open_work=(),
        newest_entry=None,
        older_entries=(),
        file_digest=key,
    )


def as_named(workspace: Workspace, checkpoint: Checkpoint) -> Checkpoint:
    """Return a file that the user has named, as instructions if that is what it is."""
    return as_instructions(checkpoint) if is_instruction_file(workspace, checkpoint.path) else checkpoint


@cache
def _patterns() -> tuple[str, ...]:
    """Return the patterns at any depth. A folder of rules may have folders in it."""
    return tuple(f"**/{each.replace('/*', '/**/*')}" for each in resources.load("notes")["rule_files"])


def _words_in_paths() -> set[str]:
    patterns = resources.load("notes")["rule_files"]
    return {(posixpath.dirname(each) if "*" in each else posixpath.basename(each)).lower() for each in patterns}
