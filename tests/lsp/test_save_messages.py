"""What the editor is told on saving or adding a note is true, and names no rule, command or flag."""

import re

import pytest
from pygls.exceptions import JsonRpcException

from tests.lsp.editor import editor_for
from tests.lsp.test_drafts import draft_of, save, write
from tests.project import NEXT, TOKEN

FOR_THE_COMMAND_LINE = re.compile(r"--\w|`(?:checkpoint|save|restore) |\b(?:\w+-[\w-]+|secret): ")
WITH_A_PASSWORD = "Seeded with `mysql -phunter2x`"


async def test_a_refusal_names_no_rule_and_no_flag(repo):
    repo.save()
    repo.ok("autosave")
    whole = {"task": "Round", "next_action": NEXT}
    async with editor_for(repo) as editor:
        for command, argument, start in (
            ("save", {"name": "dutch-vat"}, "Not saved. The next action is not filled in."),
            ("save", {"name": "dutch-vat", "progress": [TOKEN], **whole}, "Not saved. "),
            ("save", {"name": "refund-rounding", **whole}, "memory/checkpoints/refund-rounding.md already exists."),
            ("save", {"name": "12", **whole}, "A number cannot be a name"),
            ("save", {"update": True, "next_action": "TBD"}, "Not saved. Give the very next step."),
            ("save", {"name": "autosave", "update": True, **whole}, "An autosave is not updated"),
            ("note", {"text": "word " * 500}, "A note is one line"),
        ):
            with pytest.raises(JsonRpcException) as refusal:
                await editor.command(command, **argument)
            assert refusal.value.message.startswith(start)
            assert not FOR_THE_COMMAND_LINE.search(refusal.value.message)
    assert "- missing-next-action: " in repo.run("save", "dutch-vat").err
    assert "`save --update` takes more" in repo.run("note", "word " * 500).err


async def test_the_answer_to_a_save_names_a_command_only_on_the_command_line(repo):
    async with editor_for(repo) as editor:
        saved = await editor.command("save", name="dutch-vat", task="Charge VAT", next_action=[NEXT, "Tag v2 on main"])
    assert saved["message"].endswith("After it: 1 open step.")
    assert "`checkpoint settle` ticks" in repo.update("--progress", "The rate is 21%", name="dutch-vat")


async def test_a_redaction_is_told_only_by_the_write_that_made_it(repo):
    assert "stands as [redacted]" in repo.save(progress=WITH_A_PASSWORD)
    assert "stands as" not in repo.update("--progress", "The log shows [redacted] for the key")
    assert "stands as" not in repo.ok("note", "It is [redacted] there too")
    async with editor_for(repo) as editor:
        results = [await save(editor, await draft_of(editor))]
        results.append(await editor.command("note", text="The dump has [redacted] as well"))
        results.append(await editor.command("note", text=WITH_A_PASSWORD))
        draft = await draft_of(editor)
        write(editor, draft, "-p[redacted]", "-pswordfish9")
        results.append(await save(editor, draft))
    assert ["stands as [redacted]" in each["message"] for each in results] == [False, False, True, True]
