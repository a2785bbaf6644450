"""Refreshing without surprises, and taking things back."""

import time

import pytest
from pygls.exceptions import JsonRpcException

from checkpoint_lsp.actions.history import undo
from tests.lsp.editor import editor_for
from tests.project import BILLING, HANDOFF, NOTE, Project, handoff

BOTH = "Rounding is in `src/billing.py:3-4`, and orders in `src/orders.py`"


def stale(repo, path=NOTE):
    return [each["message"].split()[0] for each in repo.checked(path)["findings"] if each["rule"].startswith("stale")]


def change_both(repo):
    repo.write("src/billing.py", BILLING.replace("value_3 = 3", "value_3 = 0"))
    repo.write("src/orders.py", "changed\n")


@pytest.mark.parametrize("is_open", [False, True])
async def test_one_file_is_accepted_and_the_other_keeps_its_diff(repo, is_open):
    repo.write("src/billing.py", BILLING + "# uncommitted\n")
    repo.save(progress=BOTH)
    change_both(repo)
    async with editor_for(repo) as editor:
        if is_open:
            editor.open()
        pending = (await editor.command("diff"))["pending"]
        assert [each["path"] for each in pending] == ["src/billing.py", "src/orders.py"]
        await editor.command("refresh", accept=pending[1:], ask=True)
        if is_open:
            editor.save()
    assert (stale(repo), "+value_3 = 0" in repo.ok("diff"), editor.questions) == (["src/billing.py"], True, [])


async def test_one_renamed_file_is_followed_alone(repo):
    repo.save(progress=BOTH)
    repo.write("src/billing.py", "moved\n" + BILLING)
    repo.git("mv", "src/orders.py", "src/sales.py")
    async with editor_for(repo) as editor:
        await editor.command("refresh", accept=[{"path": "src/sales.py"}])
    assert ("billing.py:3-4`, and orders in `src/sales.py`" in repo.read(NOTE), repo.rules()) == (True, ["moved-lines"])


async def test_what_changed_after_it_was_shown_is_not_accepted(repo):
    repo.save(progress=BOTH)
    change_both(repo)
    async with editor_for(repo) as editor:
        pending = (await editor.command("diff"))["pending"]
        repo.write("src/orders.py", "again\n")
        with pytest.raises(JsonRpcException, match="changed again"):
            await editor.command("refresh", accept=pending)
    assert len(stale(repo)) == 2


def test_a_refresh_on_another_branch_keeps_the_branch(repo):
    repo.save()
    repo.git("checkout", "-qb", "other")
    repo.ok("refresh", "refund-rounding")
    assert repo.checked()["branch"] == "main"


async def test_a_bare_client_is_asked_which_files_and_whether_to_add_a_header(repo):
    repo.write(HANDOFF, text := handoff(state=BOTH))
    repo.commit()
    change_both(repo)
    async with editor_for(repo) as editor:
        for answers in ([], ["src/orders.py"]):
            editor.answers += answers
            await editor.command("refresh", ask=True)
            assert repo.read(HANDOFF) == text
        editor.answers += ["src/orders.py", "Add Header"]
        await editor.command("refresh", ask=True)
    assert stale(repo, HANDOFF) == ["src/billing.py"]


async def test_a_file_that_was_never_compared_is_listed_before_it_counts_as_verified(folder):
    folder.write(HANDOFF, handoff(state="Orders are in `src/orders.py`"))
    async with editor_for(folder) as editor:
        found = await editor.command("diff")
    assert (found["changes"], [each["path"] for each in found["pending"]]) == ([], ["src/orders.py"])


@pytest.mark.parametrize("verb", ["refresh", "done", "delete", "note", "save"])
async def test_each_command_is_undone_by_another_server(repo, verb):
    repo.write(".checkpoint.toml", "[autosave]\nenabled = false")
    repo.save(progress=BOTH)
    change_both(repo)
    repo.replace(NOTE, "## Blockers", "Rates are in `.gitignore`, and `src/orders.py:1`\n\n## Blockers")
    before = {path: content for path, content in repo.tree().items() if not path.startswith(".git/")}
    async with editor_for(repo) as editor:
        version = (await editor.command(verb, uri=editor.uri(), text="The clock runs fast"))["undo"]
    assert repo.tree().get(NOTE) != before[NOTE]
    async with editor_for(repo) as editor:
        assert (await editor.command("history", undo=True))["versions"][0]["id"] == version
        await editor.command("undo", **{"from": version})
    assert {path: content for path, content in repo.tree().items() if not path.startswith(".git/")} == before


async def test_an_undo_asks_before_it_replaces_later_words_and_is_undone_in_turn(repo):
    repo.save()
    repo.write("src/billing.py", "changed\n")
    async with editor_for(repo) as editor:
        version = {"from": (await editor.command("refresh"))["undo"]}
        repo.ok("note", "Written later")
        assert await editor.command("undo", **version) is None
        editor.answers.append("Undo")
        await editor.command("undo", **version)
        assert "Written later" not in repo.read(NOTE)
        editor.answers.append("Brought back")
        await editor.command("undo")
    assert "Written later" in repo.read(NOTE)


async def test_undoing_a_refresh_of_a_buffer_gives_back_its_unsaved_words(repo):
    repo.save()
    repo.write("src/billing.py", "changed\n")
    async with editor_for(repo) as editor:
        editor.open()
        editor.type(typed := repo.read(NOTE) + "- Typed, and not saved\n")
        version = (await editor.command("refresh"))["undo"]
        editor.save()
        await editor.command("undo", **{"from": version})
    assert repo.read(NOTE) == typed


async def test_any_restore_of_files_is_undone_only_after_its_list_is_agreed_to(repo):
    repo.save()
    async with editor_for(repo) as editor:
        versions = []
        for path in ("src/billing.py", "src/orders.py"):
            repo.write(path, "work\n")
            editor.answers.append("Overwrite")
            versions.append((await editor.command("restoreFiles", ask=True))["undo"])
        repo.write("src/billing.py", "newer work\n")
        assert await editor.command("undo", **{"from": versions[0]}) is None
        assert ("src/billing.py" in editor.questions[-1], repo.read("src/billing.py")) == (True, "newer work\n")
        editor.answers.append("Overwrite")
        await editor.command("undo", **{"from": versions[0]})
    assert (repo.read("src/billing.py"), ("src/billing.py", b"newer work\n") in repo.kept()) == ("work\n", True)


def test_an_undo_is_offered_for_thirty_days(repo, monkeypatch):
    repo.save()
    repo.ok("refresh", "refund-rounding")
    version, now = repo.workspace.store.log.read().versions[-1], time.time()
    for days, is_offered in ((29, True), (31, False)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86400)
        assert undo.can_undo(version) == is_offered


async def test_unarchiving_goes_back_home_and_overwrites_nothing(repo):
    repo.write(HANDOFF, text := handoff())
    repo.ok("done", HANDOFF)
    archived = "memory/checkpoints/archive/handoff.md"
    async with editor_for(repo) as editor:
        repo.write(HANDOFF, "A new one")
        with pytest.raises(JsonRpcException, match="another HANDOFF"):
            await editor.command("unarchive", uri=editor.uri(archived))
        (repo.root / HANDOFF).unlink()
        await editor.command("unarchive", uri=editor.uri(archived))
    back = repo.workspace.load(HANDOFF)
    assert (back.body, back.is_done, repo.exists(archived)) == (text, False, False)


async def test_a_turn_is_previewed_rewound_and_brought_back(repo):
    repo.turn()
    repo.write("src/billing.py", "wrecked\n")
    repo.write("src/extra.py", "new\n")
    async with editor_for(repo) as editor:
        (turn,) = (await editor.command("history"))["versions"]
        preview = await editor.command("rewind")
        assert (preview["from"], preview["paths"], preview["removed"]) == (
            turn["id"],
            turn["changed"],
            ["src/extra.py"],
        )
        with pytest.raises(JsonRpcException, match="unsaved changes"):
            await editor.command("rewind", yes=True, unsaved=[editor.uri("src/extra.py")])
        assert await editor.command("rewind", ask=True) is None
        assert ("on branch main" in editor.questions[-1], repo.read("src/billing.py")) == (True, "wrecked\n")
        done = await editor.command("rewind", yes=True, **{"from": turn["id"]})
        assert (repo.read("src/billing.py"), repo.exists("src/extra.py")) == (BILLING, False)
        editor.answers.append("Overwrite")
        await editor.command("undo", **{"from": done["undo"]})
    assert (repo.read("src/billing.py"), repo.exists("src/extra.py")) == ("wrecked\n", True)


async def test_the_editor_is_told_what_a_save_leaves_out(repo):
    repo.write("huge.dat", "x" * 3_000_000)
    async with editor_for(repo) as editor:
        await editor.command("save", name="refund-rounding", task="Round refunds", next_action="Run `make test`")
        assert any("huge.dat" in each.message for each in editor.client.messages)


async def test_a_draft_can_be_saved_after_the_folder_has_moved(repo):
    repo.save()
    async with editor_for(repo) as editor:
        await editor.command("openDraft")
    draft = next(repo.workspace.store.folder.glob("drafts/*/*.md"))
    draft.write_bytes(draft.read_bytes() + b"\n## Scratch\nDrafted words.\n")
    moved = Project(repo.root.rename(repo.root.with_name("web-shop")))
    async with editor_for(moved) as editor:
        await editor.command("saveDraft", uri=draft.as_uri())
    assert "Drafted words" in moved.read(NOTE)
