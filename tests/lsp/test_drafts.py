import asyncio
import json
import re
from functools import partial

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from tests.agents.hooks import Host
from tests.lsp.editor import editor_for, until
from tests.project import BILLING, HANDOFF, NEXT, NOTE, TOKEN, Project, handoff, note, validate


async def draft_of(editor, **argument):
    """Opens it as an editor would. An absolute path stands for itself under any root."""
    path = to_fs_path((await editor.command("openDraft", **argument))["uri"])
    editor.open(path=path)
    return path


def write(editor, draft, old, new):
    text = editor.texts[editor.uri(draft)]
    assert old in text
    editor.type(text.replace(old, new, 1), editor.uri(draft))


def fill(editor, draft):
    write(editor, draft, "**Task:** ", "**Task:** Round refunds per line item")
    write(editor, draft, "## Next Action\n", f"## Next Action\n{NEXT}\n")


async def save(editor, draft, **argument):
    return await editor.command("saveDraft", uri=editor.uri(draft), **argument)


async def test_a_new_draft_is_filled_checked_and_saved_word_for_word(repo):
    repo.git("checkout", "-qb", "feat/refund-rounding")
    repo.write("SESSION-STATE.md", "Task: Round refunds\n\n## Decisions\n- Keep cents, because floats drift\n")
    repo.write("src/orders.py", "changed\n")
    problem = {"uri": (repo.root / "src/billing.py").as_uri(), "line": 3, "message": "Undefined name"}
    async with editor_for(repo) as editor:
        draft = await draft_of(editor, problems=[problem])
        for part in ("refund-rounding", "Round refunds", "floats drift", "`src/orders.py`", "billing.py:3`: Undefined"):
            assert part in repo.read(draft)
        validate("state#drafts", json.loads(next(repo.workspace.store.folder.glob("drafts/*.json")).read_bytes()))
        await editor.shows("missing-next-action", path=draft)
        with pytest.raises(JsonRpcException, match=r"Not saved\. The next action is not filled in"):
            await save(editor, draft)
        mine = f"{NEXT}\n\n## My own\n| a | b |\n|---|---|\n| `src/biling.py` | 2 |\n"
        write(editor, draft, "## Next Action\n", f"## Next Action\n{mine}")
        (dead,) = await editor.shows("dead-link", path=draft)
        editor.apply((await editor.actions(dead.range, draft))["Change to src/billing.py"].edit)
        assert not repo.exists("memory")
        await save(editor, draft)
    assert mine.replace("biling", "billing") in repo.read(NOTE)
    assert (repo.checked()["freshness"], repo.exists(draft)) == ("verified", False)


async def test_the_journal_fills_it(repo):
    repo.ok("init", "--capture", "words")
    claude = Host("claude", repo)
    claude.ask("Charge Dutch VAT on shipping")
    claude.write("src/orders.py", "edited\n")
    async with editor_for(repo) as editor:
        assert "**Task:** Charge Dutch VAT on shipping" in repo.read(await draft_of(editor))


async def test_saving_again_keeps_the_rest_and_renews_only_what_was_rewritten(repo):
    repo.write("src/taxes.py", "a\n")
    repo.save(progress="Rounding is in `src/billing.py`")
    repo.update("--progress", "Rates are in `src/taxes.py`", "--file", "src/orders.py")
    repo.write(NOTE, repo.read(NOTE).replace("\n", "\r\n") + "\r\n## Mine\r\n*kept*\r\n")
    for path in ("src/billing.py", "src/orders.py", "src/taxes.py"):
        repo.write(path, "changed\n")
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        assert "checkpoint_lsp" not in repo.read(draft)
        await editor.shows("stale-file", "stale-file", path=draft)
        write(editor, draft, "Rates are in", "The Dutch rate of 21% is in")
        await editor.shows("stale-file", path=draft)
        await save(editor, draft)
    (stale,) = repo.checked()["findings"]
    assert stale["message"].startswith("src/billing.py changed")
    assert repo.read(NOTE).endswith("\r\n## Mine\r\n*kept*\r\n")
    assert repo.read(NOTE).count("\n") == repo.read(NOTE).count("\r\n")


async def test_what_an_agent_added_meanwhile_stays(repo):
    repo.save()
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, "\n\n## Next Action", "\n- Mine is written\n\n## Next Action")
        repo.update("--progress", "Theirs is written")
        saved = await save(editor, draft)
    assert "- Mine is written\n- Theirs is written\n" in repo.read(NOTE)
    assert ("those changes were merged in" in saved["message"], editor.questions) == (True, [])


async def test_without_git_a_change_meanwhile_is_asked_about(folder):
    folder.save()
    async with editor_for(folder) as editor:
        draft = await draft_of(editor)
        folder.update("--progress", "Theirs is written")
        assert await save(editor, draft) is None
        assert ("Theirs" in folder.read(NOTE), "has changed since" in editor.questions[0]) == (True, True)


async def test_a_draft_belongs_to_its_branch_and_outlives_the_server(repo):
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        fill(editor, draft)
        editor.save(draft)
    repo.git("checkout", "-qb", "other")
    async with editor_for(repo) as editor:
        assert NEXT not in repo.read(await draft_of(editor))
        with pytest.raises(JsonRpcException, match="belongs to main"):
            await save(editor, draft)
        repo.git("checkout", "-q", "main")
        assert await draft_of(editor) == draft
        await save(editor, draft)
    assert repo.read("memory/checkpoints/round-refunds-per-line-item.md").count("# Checkpoint: round-refunds-per") == 1


async def test_another_name_makes_another_checkpoint_and_a_taken_one_is_asked_about(repo):
    repo.save("first-part")
    repo.save()
    before = repo.read(NOTE)
    async with editor_for(repo) as editor:
        draft = await draft_of(editor, uri=editor.uri())
        write(editor, draft, "refund-rounding", "../up")
        await editor.shows("forbidden-name", path=draft)
        with pytest.raises(JsonRpcException, match="cannot be a path"):
            await save(editor, draft)
        write(editor, draft, "../up", "first-part")
        assert await save(editor, draft) is None
        editor.answers.append("Replace")
        assert (await save(editor, draft))["checkpoint"]["name"] == "first-part"
    assert repo.read(NOTE) == before


async def test_discarding_and_starting_anew_lose_nothing(repo):
    repo.save()
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, "## Blockers\n", "## Blockers\n- Nearly lost\n")
        await editor.command("openDraft", fresh=True)
        assert "not saved yet" in editor.questions[0]
        assert (await editor.command("discardDraft", uri=editor.uri(draft)))["can_undo"]
        assert not repo.exists(draft)
        assert "Nearly lost" in repo.read(await draft_of(editor, undo=True))


async def test_a_secret_is_refused_or_redacted(repo):
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        fill(editor, draft)
        write(editor, draft, "## Progress\n", f"## Progress\n- Pushed with {TOKEN}\n")
        with pytest.raises(JsonRpcException, match=r"Not saved\. .* GitHub"):
            await save(editor, draft)
        write(editor, draft, TOKEN, "`mysql -phunter2x`")
        assert "mysql -p[redacted]" in repo.read((await save(editor, draft))["checkpoint"]["path"])


async def test_a_found_note_fills_a_new_draft_and_is_left_alone(repo):
    repo.write("STATUS.md", text := note("Rounding is in `src/billing.py`"))
    async with editor_for(repo) as editor:
        saved = await save(editor, await draft_of(editor))
    assert (saved["checkpoint"]["next_action"], saved["checkpoint"]["origin"]) == (NEXT, "located")
    assert repo.read("STATUS.md") == text


@pytest.mark.parametrize(
    "encode", [lambda text: text.encode("utf-8-sig"), lambda text: text.encode("utf-16"), lambda t: t.encode("cp1252")]
)
async def test_a_hand_written_note_keeps_its_encoding_and_other_front_matter(repo, encode):
    text = "---\ntitle: Remboursés\n---\n" + handoff(state="Les centimes sont gardés en entiers, ce qui a été vérifié")
    repo.write(HANDOFF, encode(text))
    codec = repo.workspace.load(HANDOFF).encoding
    async with editor_for(repo) as editor:
        for _ in range(2):
            draft = await draft_of(editor)
            assert repo.read(draft) == text
            await save(editor, draft)
    saved = repo.workspace.load(HANDOFF)
    assert (saved.body, saved.encoding, saved.has_header) == (text, codec, True)


@pytest.mark.parametrize("dialect", ["timeline", "team", "ledger"])
async def test_each_template_is_drafted_and_continued(repo, dialect):
    repo.write(".checkpoint.toml", f'dialect = "{dialect}"')
    repo.write(".agents.yml", "session:\n  ledger: true\n")
    repo.write("SESSION-STATE.md", f"Task: Round refunds\n\n## Next\n{NEXT}\n")
    repo.touch("SESSION-STATE.md", -3600)
    async with editor_for(repo) as editor:
        first = (await save(editor, await draft_of(editor)))["checkpoint"]
        draft = await draft_of(editor)
        write(editor, draft, "-k refund", "-k taxes")
        second = (await save(editor, draft))["checkpoint"]
    assert (first["dialect"], first["task"], first["next_action"]) == (dialect, "Round refunds", NEXT)
    assert (second["path"], second["next_action"]) == (first["path"], NEXT.replace("refund", "taxes"))


async def test_a_server_with_no_workspace_knows_the_draft_and_no_lookalike(repo, tmp_path):
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        await until(lambda: editor.client.shown_documents)
    other = Project.create(tmp_path / "other")
    record = next(repo.workspace.store.folder.glob("drafts/*.json"))
    other.write("drafts/a.json", record.read_bytes())
    other.write(lookalike := "drafts/a/CHECKPOINT_DRAFT.md", BILLING)
    async with editor_for(other) as editor:
        for path in (draft, lookalike):
            editor.open(path=path)
        assert await editor.actions(path=lookalike) == {}
        fill(editor, draft)
        lenses = await editor.client.text_document_code_lens_async(types.CodeLensParams(editor.id(draft)))
        assert [lens.command.title for lens in lenses] == ["Save as round-refunds-per-line-item", "Discard the Draft"]
        await editor.run((await editor.actions(path=draft))["Checkpoint: Save as round-refunds-per-line-item"])
    assert repo.exists("memory/checkpoints/round-refunds-per-line-item.md")


async def test_with_several_checkpoints_the_client_is_given_the_choice_and_no_write_guesses(repo):
    repo.save()
    repo.save("dutch-vat")
    async with editor_for(repo) as editor:

        async def targets(**argument):
            return {each["name"] for each in (await editor.command("targets", **argument))["checkpoints"]}

        assert await targets() == {"refund-rounding", "dutch-vat"}
        assert await targets(resumed=editor.uri()) == {"refund-rounding"}
        with pytest.raises(JsonRpcException, match="several checkpoints"):
            await editor.command("note", text="The sandbox clock runs fast")
        assert "Rounding moved" not in repo.read(await draft_of(editor))


@pytest.mark.parametrize("path", [HANDOFF, NOTE])
@pytest.mark.parametrize("is_resumed", [False, True])
async def test_on_a_new_branch_save_starts_a_new_checkpoint(repo, path, is_resumed):
    repo.save() if path == NOTE else repo.write(HANDOFF, handoff())
    repo.commit()
    before = repo.read(path)
    repo.git("checkout", "-qb", "dutch-vat")
    async with editor_for(repo) as editor:
        draft = await draft_of(editor, **({"resumed": editor.uri(path)} if is_resumed else {}))
        editor.type(note().replace("refund-rounding", "dutch-vat"), editor.uri(draft))
        assert "# Checkpoint: dutch-vat" in repo.read(draft)
        saved = await save(editor, draft)
    assert (saved["checkpoint"]["path"], repo.read(path)) == ("memory/checkpoints/dutch-vat.md", before)


async def test_a_hand_offs_draft_under_another_title_is_a_new_checkpoint(repo):
    repo.write(HANDOFF, handoff())
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, "# Refunds", "# Charge Dutch VAT")
        saved = await save(editor, draft)
    assert (saved["checkpoint"]["name"], repo.read(HANDOFF)) == ("charge-dutch-vat", handoff())


DIALECTS = ["named", "timeline", "team", "ledger"]


def use_dialect(project, dialect):
    project.write(".checkpoint.toml", f'dialect = "{dialect}"')
    project.write(".agents.yml", "session:\n  ledger: true\n")
    project.commit()


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_on_a_feature_branch_the_cursor_is_at_the_empty_task_and_the_save_needs_it(repo, dialect):
    use_dialect(repo, dialect)
    repo.git("checkout", "-qb", "feat/refund-rounding")
    repo.write("SESSION-STATE.md", f"## Next\n{NEXT}\n")
    async with editor_for(repo) as editor:
        opened = await editor.command("openDraft")
        editor.open(path=(draft := to_fs_path(opened["uri"])))
        (finding,) = await editor.shows("missing-section", path=draft)
        assert finding.message == "Give the task, in one line."
        with pytest.raises(JsonRpcException, match=r"Not saved\. Give the task, in one line\.$"):
            await save(editor, draft)
        cursor = types.Position(opened["line"] - 1, opened["column"] - 1)
        editor.apply(types.WorkspaceEdit({editor.uri(draft): [types.TextEdit(types.Range(cursor, cursor), "Round")]}))
        await editor.shows(path=draft)
        saved = (await save(editor, draft))["checkpoint"]
    assert (saved["task"], saved["next_action"], saved["dialect"]) == ("Round", NEXT, dialect)
    assert re.findall(r"<!--.*|# What.*|# The .*|Round +$", repo.read(saved["path"]), re.MULTILINE) == []


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_each_empty_section_has_a_hint_that_is_no_content(repo, dialect):
    use_dialect(repo, dialect)
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        await editor.shows("missing-section", "missing-next-action", path=draft)
    text = repo.read(draft)
    sections = [each for each in repo.workspace.parse("draft.md", text).sections if each.role]
    empty = [each for each in sections if each.role not in ("created", "branch", "state", "summary")]
    assert len(re.findall(r"<!-- .* -->|: .* # .*", text)) == len(empty) >= 9
    assert [item.text for each in empty for item in each.items if item.text] == []


async def test_a_hint_is_taken_out_wherever_it_stands_and_the_users_own_comment_stays(repo):
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, "Required. -->", "Required. -->Round refunds")
        write(editor, draft, "## Next Action\n", f"## Next Action\n{NEXT} ")
        write(editor, draft, "## Blockers\n", "## Blockers\n<!-- Ask Ana -->\n")
        text = repo.read((await save(editor, draft))["checkpoint"]["path"])
    assert f"Round refunds\n\n## Progress\n\n## Next Action\n{NEXT}\n\n## Blockers\n<!-- Ask Ana -->\n\n" in text
    assert ("**Task:** Round" in text, text.count("<!--")) == (True, 1)


@pytest.mark.parametrize("instead", ["**Task:** \n", "**Task:** TBD\n", ""])
async def test_a_checkpoints_task_cannot_be_emptied(repo, instead):
    repo.save()
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        write(editor, draft, "**Task:** Round refunds\n", instead)
        with pytest.raises(JsonRpcException, match="Give the task"):
            await save(editor, draft)


async def test_a_second_save_does_nothing_whether_at_once_or_later(repo):
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        fill(editor, draft)
        results = [*await asyncio.gather(save(editor, draft), save(editor, draft)), await save(editor, draft)]
        assert len((await editor.command("overview"))["folders"]) == 1
        editor.save(draft)
        with pytest.raises(JsonRpcException, match="saved or discarded before"):
            await save(editor, draft)
    assert (results.count(None), editor.questions, repo.events()) == (2, [], ["save"])


async def test_a_second_discard_does_nothing_and_the_first_can_still_be_undone(repo):
    async with editor_for(repo) as editor:
        draft = await draft_of(editor)
        fill(editor, draft)
        discard = partial(editor.command, "discardDraft", uri=editor.uri(draft))
        results = [*await asyncio.gather(discard(), discard()), await discard()]
        assert sorted(each["can_undo"] for each in results) == [False, False, True]
        assert {each["root"] for each in results} == {editor.uri("")}
        assert NEXT in repo.read(await draft_of(editor, undo=True))
