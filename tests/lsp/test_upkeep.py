"""Settling lines, and instruction files, in the editor."""

from lsprotocol import types

from tests.lsp.editor import editor_for
from tests.project import HANDOFF, NEXT, handoff

STEP = "Round each refund to whole cents"


async def test_a_doubted_step_can_be_called_still_open_or_removed_in_its_buffer(repo):
    repo.write(HANDOFF, handoff(STEP, NEXT, state="See `src/gone.py`"))
    repo.work("Round refunds to cents")
    async with editor_for(repo) as editor:
        editor.open(path=HANDOFF)
        dead, done = await editor.shows("dead-link", "maybe-done", path=HANDOFF)
        actions = await editor.actions(done.range, HANDOFF)
        assert list(actions)[:3] == ["Checkpoint: Done", "Checkpoint: Still Open", "Checkpoint: Remove"]
        assert (await editor.run(actions["Checkpoint: Still Open"]))["undo"] is None
        await editor.shows("dead-link", path=HANDOFF)
        actions = await editor.actions(dead.range, HANDOFF)
        assert "Checkpoint: Done" not in actions
        assert (await editor.run(actions["Checkpoint: Remove"]))["undo"]
        await editor.shows(path=HANDOFF)
        assert editor.texts[editor.uri(HANDOFF)] == repo.read(HANDOFF).replace("- See `src/gone.py`\n", "")


async def test_an_instruction_file_is_marked_while_closed_and_while_typed_in_and_is_no_note(repo):
    text = "Orders are in `src/orders.py`.\n"
    repo.write("AGENTS.md", text)
    repo.commit()
    async with editor_for(repo) as editor:
        await editor.shows(path="AGENTS.md")
        repo.git("mv", "src/orders.py", "src/sales.py")
        await editor.shows("dead-link", path="AGENTS.md")
        editor.open(path="AGENTS.md")
        editor.type(f"Name a test like `src/example.py`.\n{text}", editor.uri("AGENTS.md"))
        assert not await editor.client.text_document_code_lens_async(types.CodeLensParams(editor.id("AGENTS.md")))
        (dead,) = await editor.shows("dead-link", path="AGENTS.md")
        assert list(await editor.actions(dead.range, "AGENTS.md")) == ["Change to src/sales.py"]
        assert (await editor.command("list"))["checkpoints"] == []
