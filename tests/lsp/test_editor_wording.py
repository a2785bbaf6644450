"""The editor's messages hold no command, flag or rule name, and the command line keeps its hints."""

import pytest
from pygls.exceptions import JsonRpcException

from checkpoint_lsp.notices import collecting_notices, notify
from tests.lsp.editor import editor_for
from tests.project import NOTE, note


@pytest.mark.parametrize(
    ("verb", "argument", "text", "arguments", "hint"),
    [
        ("diff", {"name": "zzz"}, 'There is no checkpoint called "zzz".', ["diff", "zzz"], "`checkpoint list`"),
        (
            "settle",
            {"name": "refund-rounding", "open": ["Add the form"]},
            "Nothing was changed. This line is marked as finished. To reopen it, edit the note.",
            ["settle", "--open", "Add the form"],
            "`save --update`",
        ),
    ],
)
async def test_only_the_command_line_adds_an_error_s_hint(repo, verb, argument, text, arguments, hint):
    repo.write(NOTE, note(next_action="- [x] Add the form\n- [ ] Run `make lint`"))
    async with editor_for(repo) as editor:
        with pytest.raises(JsonRpcException) as refusal:
            await editor.command(verb, **argument)
    assert refusal.value.message == text
    assert hint in repo.run(*arguments).err


async def test_only_the_command_line_adds_a_finding_s_hint(repo):
    repo.git("switch", "-qc", "refunds")
    repo.work("Round refunds")
    repo.save()
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "refunds", "-m", "Merge")
    async with editor_for(repo) as editor:
        editor.open()
        (found,) = await editor.shows("branch-merged")
        assert "Checkpoint: Mark Done" in await editor.actions(found.range)
    assert found.message.endswith("If nothing is left, mark this checkpoint as done.")
    with_hint = f"{found.message} `checkpoint done refund-rounding` does that."
    assert repo.checked()["findings"][0]["message"] == with_hint
    assert with_hint in " ".join(repo.ok("check").split())


@pytest.mark.parametrize(
    ("with_hints", "shown"), [(True, "It is gone. `undo` brings it back."), (False, "It is gone.")]
)
def test_a_notice_has_its_hint_only_where_that_is_wanted(with_hints, shown):
    with collecting_notices(with_hints=with_hints) as notices:
        for _ in range(2):
            notify("It is gone.", "`undo` brings it back.")
    assert notices == [shown]
