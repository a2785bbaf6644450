"""A refresh offers only what it can clear, and says what is still stale."""

import pytest
from pygls.exceptions import JsonRpcException

from checkpoint_lsp.lsp.convert import path_of
from tests.lsp.editor import editor_for
from tests.project import BILLING, NEXT, NOTE

BOTH = "Rounding is in `src/billing.py`, and orders are in `src/orders.py`"
GONE = "src/orders.py is gone since this was saved. Correct the path, or remove the claim."
LINES = BILLING.splitlines(keepends=True)


def line_of(project, words):
    return next(number for number, line in enumerate(project.read(NOTE).splitlines(), 1) if words in line)


async def pending(editor):
    return [each["path"] for each in (await editor.command("diff", uri=editor.uri()))["pending"]]


@pytest.mark.parametrize("is_open", [False, True])
async def test_a_deleted_file_is_not_offered_and_is_named_afterwards(repo, is_open):
    repo.save(progress=BOTH)
    repo.write("src/billing.py", "changed\n")
    (repo.root / "src/orders.py").unlink()
    async with editor_for(repo) as editor:
        if is_open:
            editor.open()
        assert await pending(editor) == ["src/billing.py"]
        message = (await editor.command("refresh", uri=editor.uri()))["message"]
        if is_open:
            editor.save()
    still = f"It is still stale at line {line_of(repo, BOTH)}: {GONE}"
    assert message == f"Refreshed src/billing.py in refund-rounding. {still}"
    assert [each["message"] for each in repo.checked()["findings"]] == [GONE]
    assert "-def place():" in repo.ok("diff")
    repo.ok("restore", "refund-rounding", "--files", "--yes")
    assert (repo.rules(), repo.checked()["freshness"]) == ([], "verified")


@pytest.mark.parametrize(
    ("cited", "content", "remedy"),
    [
        ("src/billing.py", None, "is gone since this was saved. Correct the path, or remove the claim."),
        (
            "src/billing.py:70-72",
            "".join(LINES[:9]),
            "has 9 lines, but this cites lines 70-72. Cite the present lines.",
        ),
        ("src/billing.py:5-6", "".join(LINES[:4] + LINES[6:]), "was removed since this was saved. Cite other lines"),
    ],
    ids=["deleted", "cut short", "lines removed"],
)
async def test_what_is_no_longer_there_cannot_be_accepted(repo, cited, content, remedy):
    repo.save(progress=f"Rounding is in `{cited}`")
    repo.write("src/billing.py", content) if content else (repo.root / "src/billing.py").unlink()
    saved = repo.read(NOTE)
    async with editor_for(repo) as editor:
        assert await pending(editor) == []
        for argument in ({}, {"ask": True}, {"accept": []}):
            result = await editor.command("refresh", uri=editor.uri(), **argument)
            assert result["message"].startswith("Nothing was refreshed in refund-rounding. It is still stale at line")
            assert (remedy in result["message"], result["undo"]) == (True, None)
        with pytest.raises(JsonRpcException, match=remedy):
            await editor.command("refresh", uri=editor.uri(), accept=[{"path": "src/billing.py"}])
        editor.open()
        (found,) = await editor.shows(*repo.rules())
        actions = await editor.actions(found.range)
        assert "Checkpoint: Show Changes" in actions
        assert not {"Checkpoint: Refresh", "Checkpoint: Still True"} & actions.keys()
    last = repo.ok("refresh", "refund-rounding").splitlines()[-1]
    assert last.startswith(f"Nothing was refreshed in {NOTE}. It is still stale")
    assert (remedy in last, repo.read(NOTE)) == (True, saved)


async def test_a_deletion_that_the_line_speaks_of_is_accepted(repo):
    repo.save(progress="Orders are in `src/orders.py`")
    (repo.root / "src/orders.py").unlink()
    repo.replace(NOTE, "Orders are in", "Deleted")
    async with editor_for(repo) as editor:
        editor.open()
        (found,) = await editor.shows("dead-link")
        assert found.message.endswith("then refresh.")
        editor.answers.append("src/orders.py")
        result = await editor.run((await editor.actions(found.range))["Checkpoint: Refresh"])
        assert result["message"] == "Refreshed refund-rounding."
        await editor.shows()


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("accept", [None, [{"path": "src/money.py"}]])
async def test_a_refresh_follows_lines_that_moved_in_a_renamed_file(repo, is_committed, accept):
    repo.save(progress="Rounding is in `src/billing.py:70-72`, and orders are in `src/orders.py`")
    (repo.root / "src/billing.py").unlink()
    repo.write("src/money.py", "".join(LINES[10:]))
    repo.write("src/orders.py", "changed\n")
    if is_committed:
        repo.commit()
    async with editor_for(repo) as editor:
        message = (await editor.command("refresh", uri=editor.uri(), accept=accept))["message"]
    assert "`src/money.py:60-62`" in repo.read(NOTE)
    assert repo.rules() == (["stale-file"] if accept else [])
    assert ("src/orders.py changed" in message) == bool(accept)


async def test_one_range_of_a_file_is_accepted_while_another_is_gone(repo):
    repo.save(progress="Rounding is in `src/billing.py:1-2`, and taxes are in `src/billing.py:70-72`")
    repo.write("src/billing.py", "changed\n" + "".join(LINES[1:9]))
    async with editor_for(repo) as editor:
        message = (await editor.command("refresh", uri=editor.uri()))["message"]
    assert (repo.rules(), message.endswith("Cite the present lines.")) == (["dead-lines"], True)


def test_the_command_line_counts_what_is_still_stale(repo):
    repo.write("src/taxes.py", "RATE = 19\n")
    repo.save(progress=f"{BOTH}. The rate is in `src/taxes.py`")
    repo.write("src/billing.py", "changed\n")
    for path in ("src/orders.py", "src/taxes.py"):
        (repo.root / path).unlink()
    last = repo.ok("refresh", "refund-rounding").splitlines()[-1]
    still = f"It is still stale, with 2 warnings. The first is at line {line_of(repo, BOTH)}: {GONE}"
    assert last == f"Refreshed src/billing.py in {NOTE}. {still}"


async def test_a_note_that_can_have_no_header_is_not_told_to_refresh(repo):
    path = "notes/state.yaml"
    repo.write(".checkpoint.toml", 'locations = ["notes/*.yaml"]')
    repo.write(path, f"task: Round refunds\nprogress:\n  - Rounding is in src/billing.py\nnext_action: {NEXT}\n")
    repo.commit()
    repo.write("src/billing.py", "changed\n")
    async with editor_for(repo) as editor:
        editor.open(path=path)
        (found,) = await editor.shows("stale-file", path=path)
        assert found.message.endswith("Check that the claim still holds, then rewrite the line.")
        assert "Checkpoint: Refresh" not in await editor.actions(found.range, path)
        editor.type(repo.read(path).replace("Rounding is in", "All of the cents logic lives in"), editor.uri(path))
        editor.save(path)
        await editor.shows(path=path)


async def test_a_draft_is_not_told_to_refresh(repo):
    repo.save()
    repo.write("src/billing.py", "changed\n")
    async with editor_for(repo) as editor:
        draft = path_of((await editor.command("openDraft"))["uri"])
        editor.open(path=draft)
        (found,) = await editor.shows("stale-file", path=draft)
        assert found.message.endswith("Check that the claim still holds, then rewrite the line.")
        editor.type(repo.read(draft).replace("Rounding moved into", "All cents logic lives in"), editor.uri(draft))
        await editor.shows(path=draft)
