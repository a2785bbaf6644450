"""A file is ruled out by its path only if no workspace would take it for a note."""

import pytest

from checkpoint_lsp.agents.hooks.note_filter import may_be_note
from checkpoint_lsp.workspace.discovery import is_note
from checkpoint_lsp.workspace.locations import WORKING_NOTES
from tests.project import note

CONFIG = """
locations = ["docs/api/[!x]*.TXT", "deploy/state.yml", "vendor/**/*.md"]
[templates.ours]
locations = ["src/a/b/"]
"""


def test_every_kind_of_note_stays_in(repo):
    repo.write(".checkpoint.toml", CONFIG)
    repo.write(".agents.yml", "session:\n  ledger_path: lib/a/b/book.md\n")
    repo.write("AGENTS.md").write_text("Read `Lib/A/B/Tulip.md` first.\n", "utf-16")
    repo.write("lib/a/README.md", note())
    repo.ok("adopt", "lib/a/README.md")
    paths = [
        "docs/api/one.txt", "deploy/state.yml", "vendor/a.md", "src/a/b/c/d.md", "lib/a/b/book.md",
        "lib/a/b/tulip.md", "lib/a/README.md", "web/memory/checkpoints/template.md", "memory/checkpoints/README.md",
        "thoughts/ledgers/example.md", ".session/current.md", "notes/HANDOVER.md", *WORKING_NOTES,
    ]  # fmt: skip
    files = [repo.write(path, note()) for path in paths]
    workspace = repo.workspace
    assert [path for path in paths if not (is_note(workspace, path) or workspace.is_bookkeeping(path))] == []
    assert [file for file in files if not may_be_note(file)] == []


@pytest.mark.parametrize(
    "path", ["README.md", "AGENTS.md", "requirements.txt", ".github/workflows/ci.yml", "docs/api/orders.md"]
)
def test_other_files_are_ruled_out(repo, path):
    file = repo.write(path, note())
    assert (may_be_note(file), is_note(repo.workspace, path)) == (False, False)
