"""What a quick fix leaves behind: the title after a rename, and the cursor after a new section."""

import os
import shutil
import subprocess

import pytest
import pytest_lsp
from lsprotocol import types

from tests.lsp.editor import edited, editor_for, until
from tests.project import NEXT, NOTE, TOP, Project, note

NEW_NAME = "round-refunds-per-line-item"
TITLE = "# Checkpoint: refund-rounding\n"
TASK = "\n**Task:** Round refunds per line item\n"
PROGRESS = "\n## Progress\n- Refunds round per line item\n"
STEP = f"\n## Next Action\n{NEXT}\n"
BLOCKERS = "\n## Blockers\n- None\n"

SECTIONS = [
    (TITLE + TASK + PROGRESS, "Next Action", TITLE + TASK + PROGRESS + "\n## Next Action\n|"),
    (TITLE + TASK + STEP + BLOCKERS, "Progress", TITLE + TASK + "\n## Progress\n|\n" + STEP + BLOCKERS),
    (TITLE + PROGRESS + STEP + BLOCKERS, "Task", TITLE + "\n**Task:** |\n" + PROGRESS + STEP + BLOCKERS),
]
"""A note, the section that it lacks, and the fixed note with a bar for the cursor."""


async def rename(editor, path):
    actions = await editor.actions(path=path, only=["quickfix"])
    (action,) = actions.values()
    *edits, renaming = action.edit.document_changes
    return {each.text_document.uri: each.edits for each in edits}, renaming.new_uri


@pytest.mark.parametrize(
    ("name", "title", "new_name", "new_title"),
    [
        ("task", "# Checkpoint: task", NEW_NAME, f"# Checkpoint: {NEW_NAME}"),
        ("work-2", "# `Work 2`", NEW_NAME, f"# `{NEW_NAME}`"),
        ("Refund_Rounding", "# Checkpoint: Refund_Rounding", "refund-rounding", "# Checkpoint: refund-rounding"),
        ("task", "# The refund task", NEW_NAME, "# The refund task"),
        ("Refund_Rounding", "# Refund rounding", "refund-rounding", "# Refund rounding"),
    ],
)
async def test_the_name_fix_changes_a_title_that_is_the_name(folder, name, title, new_name, new_title):
    path, text = f"memory/checkpoints/{name}.md", note().replace(TITLE, f"{title}\n")
    async with editor_for(folder) as editor:
        editor.open(text, path)
        edits, new_uri = await rename(editor, path)
    assert new_uri == editor.uri(f"memory/checkpoints/{new_name}.md")
    assert edited(text, edits.get(editor.uri(path), [])) == text.replace(title, new_title)


async def test_the_name_fix_keeps_the_children(folder):
    path = "memory/checkpoints/task.md"
    folder.write(path, note())
    folder.save("refund-form", "--parent", "task")
    child = "memory/checkpoints/refund-form.md"
    async with editor_for(folder) as editor:
        editor.open(path=path)
        edits, _ = await rename(editor, path)
    folder.write(child, edited(folder.read(child), edits[editor.uri(child)]))
    (folder.root / path).rename(folder.root / f"memory/checkpoints/{NEW_NAME}.md")
    assert (folder.workspace.load(child).header.parent, folder.rules(child)) == (NEW_NAME, [])


@pytest.mark.parametrize(("text", "section", "fixed"), SECTIONS, ids=[each[1] for each in SECTIONS])
async def test_a_snippet_puts_the_cursor_in_the_new_section(folder, monkeypatch, text, section, fixed):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    capabilities.workspace.workspace_edit.snippet_edit_support = True
    monkeypatch.setattr(pytest_lsp, "client_capabilities", lambda _: capabilities)
    async with editor_for(folder) as editor:
        editor.open(text)
        action = (await editor.actions())[f'Add the "{section}" section']
    ((snippet,),) = (each.edits for each in action.edit.document_changes)
    edit = types.TextEdit(snippet.range, snippet.snippet.value.replace("${0}", "|"))
    assert (edited(text, [edit]), action.command) == (fixed, None)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(("text", "section", "fixed"), SECTIONS, ids=[each[1] for each in SECTIONS])
async def test_a_client_without_snippet_edits_is_shown_the_place(folder, text, section, fixed, line_end):
    async with editor_for(folder) as editor:
        editor.open(text.replace("\n", line_end))
        action = (await editor.actions())[f'Add the "{section}" section']
        await editor.run(action)
        await until(lambda: editor.client.shown_documents)
    (shown,) = editor.client.shown_documents
    before = fixed.partition("|")[0].split("\n")
    cursor = types.Position(len(before) - 1, len(before[-1]))
    assert (shown.uri, shown.selection) == (editor.uri(), types.Range(cursor, cursor))


@pytest.mark.skipif(not shutil.which("nvim") and not os.environ.get("CI"), reason="Neovim is not installed")
def test_both_fixes_in_neovim(repo, tmp_path):
    setup = (TOP / "docs/other-editors.md").read_text("utf-8").split("```lua\n")[1].split("```")[0]
    repo.write("memory/checkpoints/task.md", "# Checkpoint: task\n" + TASK + PROGRESS + BLOCKERS)
    script = Project(tmp_path).write("fixes.lua", setup + (TOP / "tests/lsp/neovim_fixes.lua").read_text("utf-8"))
    command = [shutil.which("nvim"), "--headless", "--clean", "-n", "-l", script]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    renamed = repo.read(f"memory/checkpoints/{NEW_NAME}.md")
    assert renamed == f"# Checkpoint: {NEW_NAME}\n{TASK}{PROGRESS}\n## Next Action\nRun `make lint`\n{BLOCKERS}"
    assert not repo.exists("memory/checkpoints/task.md")


async def test_a_note_with_open_steps_can_be_reviewed(repo):
    repo.write(NOTE, note())
    async with editor_for(repo) as editor:
        editor.open()
        result = await editor.run((await editor.actions())["Checkpoint: Review"])
    assert [item["text"] for item in result["items"]] == [NEXT]
    assert ["pytest -k refund" in question for question in editor.questions] == [True]
