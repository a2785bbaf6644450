"""A draft is about the conversation or the checkpoint whose row it was opened on, and about no other."""

import pytest
from pygls.exceptions import JsonRpcException

from tests.agents.hooks import Host
from tests.lsp.editor import editor_for
from tests.lsp.test_drafts import draft_of, save, write
from tests.project import NEXT, NOTE

VAT, CARDS = "Charge Dutch VAT on shipping", "Let gift cards expire"
VAT_NOTE = "memory/checkpoints/charge-dutch-vat-on-shipping.md"


def cut_off(project, conversation, request, path, step="Add the rate to `src/billing.py`"):
    """A conversation that stops with an uncommitted edit and an open step."""
    project.turn(request, conversation)
    edit(project, conversation, path)
    todos = [{"content": step, "status": "in_progress"}]
    project.hook("PostToolUse", conversation, tool_name="TodoWrite", tool_input={"todos": todos})


def edit(project, conversation, path):
    file = project.write(path, f"# {conversation} {len(project.tree())}\n")
    project.hook("PostToolUse", conversation, tool_name="Write", tool_input={"file_path": str(file)})


def unfinished(project):
    (here,) = [each for each in project.json("status")["work_trees"] if each["current"]]
    return {each["id"] for each in here["conversations"] if each["unfinished"]}


@pytest.fixture
def shop(repo):
    """One checkpoint, and two conversations that have nothing to do with it."""
    Host("claude", repo)
    repo.save()
    cut_off(repo, "vat", VAT, "src/vat.py")
    cut_off(repo, "cards", CARDS, "src/cards.py", "Add an expiry date to `src/cards.py`")
    assert unfinished(repo) == {"vat", "cards"}
    return repo


async def test_it_is_filled_from_that_conversation_alone_and_covers_no_other(shop):
    shop.write("SESSION-STATE.md", "Task: Paint the shed\n")
    before = shop.read(NOTE)
    async with editor_for(shop) as editor:
        draft = await draft_of(editor, uri=editor.uri(""), conversation="vat", failed_command="make shed")
        saved = (await save(editor, draft))["checkpoint"]
    assert (saved["path"], saved["task"], saved["next_action"]) == (VAT_NOTE, VAT, "Add the rate to `src/billing.py`")
    assert [word for word in ("src/vat.py", "cards", "shed") if word in shop.read(VAT_NOTE)] == ["src/vat.py"]
    assert (shop.read(NOTE), unfinished(shop), editor.questions) == (before, {"cards"}, [])


async def test_a_conversation_with_no_edit_is_covered_too(shop):
    shop.turn("Explain the ledger tables", "asks")
    async with editor_for(shop) as editor:
        draft = await draft_of(editor, conversation="asks")
        write(editor, draft, "## Next Action\n", f"## Next Action\n{NEXT}\n")
        await save(editor, draft)
    assert unfinished(shop) == {"vat", "cards"}


async def test_it_goes_into_the_checkpoint_that_the_conversation_saved(shop):
    answer = shop.save("dutch-vat")
    call = {"command": "checkpoint save dutch-vat --task x"}
    shop.hook("PostToolUse", "vat", tool_name="Bash", tool_input=call, tool_response={"stdout": answer})
    cut_off(shop, "vat", "Also for returns", "src/returns.py", "Test `src/returns.py` with one return")
    async with editor_for(shop) as editor:
        saved = (await save(editor, await draft_of(editor, conversation="vat")))["checkpoint"]
    assert (saved["name"], saved["next_action"]) == ("dutch-vat", "Test `src/returns.py` with one return")


async def test_a_second_draft_goes_where_the_first_went_unless_it_starts_anew(shop):
    async with editor_for(shop) as editor:
        await save(editor, await draft_of(editor, conversation="vat"))
        edit(shop, "vat", "src/returns.py")
        draft = await draft_of(editor, conversation="vat")
        assert (await save(editor, draft))["checkpoint"]["path"] == VAT_NOTE
        draft = await draft_of(editor, conversation="vat")
        draft = await draft_of(editor, uri=editor.uri(draft), fresh=True)
        assert (await save(editor, draft))["checkpoint"]["name"] == "charge-dutch-vat-on-shipping-2"
    assert ("src/returns.py" in shop.read(VAT_NOTE), editor.questions) == (True, [])


async def test_an_edited_draft_of_another_conversation_is_not_taken_for_it(shop):
    async with editor_for(shop) as editor:
        draft = await draft_of(editor, conversation="vat")
        write(editor, draft, "## Blockers\n", "## Blockers\n- The rate is not known\n")
        await editor.command("openDraft", conversation="vat")
        with pytest.raises(JsonRpcException, match="no conversation whose id starts with nobody"):
            await editor.command("openDraft", conversation="nobody")
        assert editor.questions == []
        editor.answers.append("Discard")
        assert CARDS in shop.read(await draft_of(editor, conversation="cards"))
        assert "The rate is not known" in shop.read(await draft_of(editor, undo=True))


async def test_what_it_did_after_the_draft_was_filled_stays_unfinished(shop):
    async with editor_for(shop) as editor:
        draft = await draft_of(editor, conversation="vat")
        edit(shop, "vat", "src/returns.py")
        await save(editor, draft)
    assert unfinished(shop) == {"vat", "cards"}


@pytest.mark.parametrize("place", ["../other", ".claude/worktrees/other"])
async def test_the_draft_and_the_checkpoint_belong_to_the_conversations_work_tree(shop, place):
    shop.git("worktree", "add", "-q", "-b", "other", place)
    other = type(shop)((shop.root / place).resolve())
    cut_off(other, "far", "Print the invoices", "src/print.py")
    async with editor_for(shop) as editor:
        saved = await save(editor, await draft_of(editor, uri=other.root.as_uri(), conversation="far"))
    path = "memory/checkpoints/print-the-invoices.md"
    assert (saved["uri"], shop.exists(path)) == ((other.root / path).as_uri(), False)
    assert (unfinished(other), unfinished(shop)) == (set(), {"vat", "cards"})


async def test_the_one_file_of_a_team_is_not_given_to_an_unrelated_conversation(shop):
    shop.write(".checkpoint.toml", 'dialect = "team"')
    shop.save("team")
    before = shop.read("docs/SESSION-CHECKPOINT.md")
    async with editor_for(shop) as editor:
        saved = await save(editor, await draft_of(editor, conversation="vat"))
    assert (saved["checkpoint"]["path"], shop.read("docs/SESSION-CHECKPOINT.md")) == (VAT_NOTE, before)


@pytest.mark.parametrize("is_on_its_row", [True, False])
async def test_a_checkpoints_draft_takes_nothing_of_unrelated_conversations(shop, is_on_its_row):
    shop.write("src/mine.py", "mine\n")
    async with editor_for(shop) as editor:
        saved = await save(editor, await draft_of(editor, uri=editor.uri(NOTE if is_on_its_row else "")))
    assert (saved["checkpoint"]["path"], saved["checkpoint"]["next_action"]) == (NOTE, NEXT)
    assert [word for word in ("src/mine.py", "vat", "cards") if word in shop.read(NOTE)] == ["src/mine.py"]
    assert unfinished(shop) == {"vat", "cards"}


async def test_a_checkpoints_draft_takes_the_conversation_that_restored_it(shop):
    call = {"command": "checkpoint restore refund-rounding"}
    shop.hook("PostToolUse", "vat", tool_name="Bash", tool_input=call, tool_response={"stdout": ""})
    edit(shop, "cards", "src/cards.py")
    async with editor_for(shop) as editor:
        await save(editor, await draft_of(editor, uri=editor.uri()))
    assert ("src/vat.py" in shop.read(NOTE), unfinished(shop)) == (True, {"cards"})


@pytest.mark.parametrize("way", ["conversation", "checkpoint", "command line"])
async def test_a_conversation_that_edited_the_same_file_stays_unfinished(shop, way):
    cut_off(shop, "rates", "Read the rates from a file", "src/billing.py")
    edit(shop, "vat", "src/billing.py")
    if way == "command line":
        shop.ok("save", "dutch-vat", "--conversation", "vat")
    else:
        async with editor_for(shop) as editor:
            argument = {"conversation": "vat"} if way == "conversation" else {"uri": editor.uri()}
            await save(editor, await draft_of(editor, **argument))
    assert unfinished(shop) == {"rates", "cards", *["vat"] * (way == "checkpoint")}
    shop.save("all-rates", "--file", "src/billing.py")
    assert "rates" not in unfinished(shop)
