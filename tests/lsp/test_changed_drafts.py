"""Saving a draft after its checkpoint or its branch has changed."""

import pytest
from pygls.exceptions import JsonRpcException

from checkpoint_lsp.note.roles import Role
from tests.lsp.editor import editor_for
from tests.lsp.test_drafts import DIALECTS, draft_of, fill, save, use_dialect, write
from tests.project import HANDOFF, NEXT, NOTE, handoff

MINE, THEIRS = "Add the rate to `src/billing.py`", "Remove `place` from `src/orders.py`"
ARCHIVED = "memory/checkpoints/archive/refund-rounding.md"


async def edited_draft(editor):
    draft = await draft_of(editor)
    write(editor, draft, "Rounding moved", "Half-up rounding moved")
    return draft


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("answer", "kept", "dropped"), [("Keep the Draft", MINE, THEIRS), ("Keep the Ch", THEIRS, MINE)]
)
async def test_of_two_next_actions_the_user_keeps_one(repo, dialect, answer, kept, dropped):
    use_dialect(repo, dialect)
    repo.save()
    async with editor_for(repo) as editor:
        draft = await edited_draft(editor)
        write(editor, draft, NEXT, MINE)
        repo.ok("save", "--update", "--next", THEIRS, "--decision", "Keep cents, because floats drift")
        assert await save(editor, draft) is None
        assert f'now has "{THEIRS}", and the draft has "{MINE}"' in editor.questions[0]
        editor.answers.append(answer)
        saved = await save(editor, draft)
        if kept == THEIRS:
            assert "kept as the discarded draft" in saved["message"]
            assert MINE in repo.read(await draft_of(editor, undo=True))
    text = repo.read(saved["checkpoint"]["path"])
    assert (saved["checkpoint"]["next_action"], "were merged in" in saved["message"]) == (kept, True)
    assert [text.count(each) for each in (kept, dropped, NEXT, "Half-up", "floats drift")] == [1, 0, 0, 1, 1]


@pytest.mark.parametrize(("flag", "field"), [("--task", "task"), ("--next", "next action"), ("--now", "work in")])
@pytest.mark.parametrize("keeps_theirs", [True, False])
async def test_a_field_that_only_the_checkpoint_has_changed_is_asked_about_too(repo, flag, field, keeps_theirs):
    repo.save()
    async with editor_for(repo) as editor:
        draft = await edited_draft(editor)
        repo.update(flag, THEIRS)
        editor.answers.append("Keep the Checkpoint" if keeps_theirs else "Keep the Draft")
        saved = await save(editor, draft)
    (question,) = editor.questions
    assert (question.startswith(f"The {field}"), "discarded" in saved["message"]) == (True, False)
    text = repo.read(NOTE)
    assert (text.count(THEIRS), text.count("**Task:**"), "Half-up" in text) == (keeps_theirs, 1, True)


async def test_each_field_has_its_own_question_and_later_steps_of_both_sides_stay(repo):
    repo.save("refund-rounding", "--next", "Tag the release as v2")
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, "Round refunds", "Round all refunds")
        write(editor, draft, "as v2\n", "as v2\n3. Write the changelog for v2\n")
        repo.replace(NOTE, NEXT, THEIRS)
        repo.update("--task", "Round credit notes")
        editor.answers += ["Keep the Draft", "Keep the Checkpoint"]
        await save(editor, draft)
    saved = repo.workspace.load(NOTE)
    assert [each.partition(" of ")[0] for each in editor.questions] == ["The task", "The next action"]
    assert saved.texts(Role.TASK) == ["Round all refunds"]
    assert saved.plan == [THEIRS, "Tag the release as v2", "Write the changelog for v2"]


async def test_a_ticked_step_of_a_hand_off_stays_ticked(repo):
    repo.write(HANDOFF, handoff(f"[ ] {NEXT}", f"[ ] {THEIRS}"))
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, f"{THEIRS}\n", f"{THEIRS}\n- [ ] {MINE}\n")
        repo.ok("settle", "--done", "pytest")
        editor.answers.append("Keep the Checkpoint")
        await save(editor, draft)
    assert repo.read(HANDOFF).endswith(f"- [x] {NEXT}\n- [ ] {THEIRS}\n- [ ] {MINE}\n")


async def test_the_same_change_on_both_sides_needs_no_question_and_a_stamp_is_not_doubled(repo):
    use_dialect(repo, "team")
    repo.save()
    path = "docs/SESSION-CHECKPOINT.md"
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, "Round refunds", "Round all refunds")
        write(editor, draft, NEXT, MINE)
        repo.replace(path, NEXT, MINE)
        repo.replace(path, "**Last Updated:** 2", "**Last Updated:** 1")
        await save(editor, draft)
    counts = [repo.read(path).count(each) for each in ("Last Updated", "Feature", "all refunds", MINE)]
    assert (counts, editor.questions) == ([1, 1, 1, 1], [])


@pytest.mark.parametrize(
    ("commands", "branch"),
    [([["branch", "-m", "renamed"]], "renamed"), ([["checkout", "-q", "main"], ["branch", "-D", "refunds"]], "main")],
)
async def test_a_draft_whose_branch_is_gone_is_found_and_saved_here(repo, commands, branch):
    repo.git("checkout", "-qb", "refunds")
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        fill(editor, draft)
        editor.save(draft)
    for command in commands:
        repo.git(*command)
    async with editor_for(repo) as editor:
        assert ((await editor.command("targets"))["draft"], await draft_of(editor)) == (True, draft)
        assert await save(editor, draft) is None
        editor.answers.append("Save Here")
        saved = await save(editor, draft)
    assert editor.questions[0].endswith(f"on refunds, a branch that no longer exists. Save it on {branch}?")
    assert (repo.workspace.load(saved["checkpoint"]["path"]).branch, repo.exists(draft)) == (branch, False)


async def test_a_draft_of_a_detached_head_can_be_discarded_and_reopened_on_a_branch(repo):
    repo.git("checkout", "-q", "--detach")
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        fill(editor, draft)
        repo.git("checkout", "-qb", "refunds")
        assert await save(editor, draft) is None
        await editor.command("discardDraft", uri=editor.uri(draft))
        assert (await save(editor, await draft_of(editor, undo=True)))["checkpoint"]["next_action"] == NEXT
    assert editor.questions == ["This draft was written on a detached HEAD. Save it on refunds?"]


@pytest.mark.parametrize(("answer", "path", "gone"), [("Reopen", NOTE, ARCHIVED), ("Keep It Done", ARCHIVED, NOTE)])
async def test_a_checkpoint_that_was_marked_done_is_never_copied(repo, answer, path, gone):
    repo.save()
    async with editor_for(repo) as editor:
        draft = await edited_draft(editor)
        repo.ok("note", "The sandbox clock runs fast")
        repo.ok("done", "refund-rounding")
        assert (await save(editor, draft), repo.exists(NOTE)) == (None, False)
        editor.answers.append(answer)
        await save(editor, draft)
    assert editor.questions[0].startswith("refund-rounding has been marked done")
    assert ("Half-up" in repo.read(path), "clock runs fast" in repo.read(path), repo.exists(gone)) == (
        True,
        True,
        False,
    )
    assert repo.workspace.load(path).is_done == (path == ARCHIVED)


async def test_a_refused_draft_reopens_nothing(repo):
    repo.save()
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, NEXT, "")
        repo.ok("done", "refund-rounding")
        editor.answers.append("Reopen")
        with pytest.raises(JsonRpcException, match="next action is not filled in"):
            await save(editor, draft)
    assert (repo.exists(ARCHIVED), repo.exists(NOTE)) == (True, False)


async def test_a_renamed_checkpoint_gets_the_draft(repo):
    repo.save()
    renamed = "memory/checkpoints/half-cents.md"
    async with editor_for(repo) as editor:
        draft = await edited_draft(editor)
        (repo.root / NOTE).rename(repo.root / renamed)
        repo.replace(renamed, "Checkpoint: refund-rounding", "Checkpoint: half-cents")
        editor.answers.append("Save There")
        await save(editor, draft)
    assert f"renamed to {renamed}" in editor.questions[0]
    assert (repo.exists(NOTE), "Half-up" in repo.read(renamed), "refund-rounding" in repo.read(renamed)) == (
        False,
        True,
        False,
    )


async def test_a_deleted_checkpoint_is_created_again_only_if_the_user_says_so(repo):
    repo.save("with-the-same-task")
    repo.save()
    async with editor_for(repo) as editor:
        draft = await draft_of(editor, uri=editor.uri())
        (repo.root / NOTE).unlink()
        assert (await save(editor, draft), repo.exists(NOTE)) == (None, False)
        editor.answers.append("Create It Again")
        assert (await save(editor, draft))["checkpoint"]["path"] == NOTE
    assert editor.questions[0] == f"{NOTE} has been removed since this draft was made. Create it again?"
