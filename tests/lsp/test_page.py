"""The briefing's page and its review, through a real server."""

from tests.briefing.test_page import elements, text
from tests.lsp.editor import editor_for
from tests.project import HANDOFF, NEXT, NOTE, handoff

STEP = "Round each refund to whole cents"


def words(page):
    return text({"tag": "main", "children": page["nodes"]})


def tagged(page, tag):
    return elements({"tag": "main", "children": page["nodes"]}, tag)


def doubted_note(repo):
    repo.write(HANDOFF, handoff(STEP, NEXT, state="See `src/gone.py`"))
    repo.work("Round refunds to cents")


def converse(repo, conversation, request, path):
    repo.ok("init", "--capture", "words", "--agent", "claude")
    repo.turn(request, conversation)
    edited = {"file_path": str(repo.write(path, f"# {request}\n"))}
    repo.hook("PostToolUse", conversation, tool_name="Write", tool_input=edited)


async def test_each_conversation_has_its_own_page_and_buttons(repo):
    repo.save()
    converse(repo, "first", "Split the invoices", "src/invoices.py")
    converse(repo, "second", "Speed up the search", "src/search.py")
    async with editor_for(repo) as editor:
        root = editor.uri("")
        page = await editor.command("page", uri=root, conversation="first")
        assert "Split the invoices" in words(page)
        assert "Speed up the search" not in words(page)
        assert "--full" not in words(page)
        assert page["target"] == {"uri": root, "conversation": "first"}
        assert page["buttons"] == ["resume", "continueInAgent", "chat", "copy", "continue", "dismiss"]
        restored = await editor.command("restore", uri=root, conversation="first")
        assert restored["briefing"] == page["briefing"] == repo.json("restore", "--conversation", "first")["briefing"]
        assert (await editor.command("page", uri=root))["target"] == {"uri": root, "conversation": "second"}


async def test_a_note_in_another_work_tree_says_so_and_is_the_target(repo):
    other = repo.add_work_tree("feature")
    other.save()
    uri = (other.root / NOTE).as_uri()
    async with editor_for(repo) as editor:
        for asked in ({"uri": uri}, {"uri": other.root.as_uri()}, {"name": "feature:refund-rounding"}):
            page = await editor.command("page", **{"uri": editor.uri(""), **asked})
            assert (page["target"], page["root"]) == ({"uri": uri}, other.root.as_uri())
            assert f"in the work tree {other.root}" in page["briefing"]
            assert ("resume" in page["buttons"], "continueInAgent" in page["buttons"]) == (False, True)


async def test_a_note_on_another_branch_can_only_be_read(repo):
    repo.git("switch", "-qc", "feature")
    repo.save()
    repo.commit()
    repo.git("switch", "-q", "-")
    async with editor_for(repo) as editor:
        page = await editor.command("page", uri=editor.uri(""), name="feature:refund-rounding")
        assert (page["uri"], page["buttons"], tagged(page, "button")) == (None, ["chat", "copy"], [])


async def test_a_deleted_note_can_be_brought_back(repo):
    repo.save()
    version = repo.versions()[0]["id"]
    async with editor_for(repo) as editor:
        assert "bringBack" not in (await editor.command("page", uri=editor.uri(""), **{"from": version}))["buttons"]
        (repo.root / NOTE).unlink()
        for uri in (editor.uri(""), editor.uri()):
            page = await editor.command("page", uri=uri, **{"from": version})
            assert ("Its file is gone" in words(page), tagged(page, "button")) == (True, [])
            assert NOTE not in [each["link"].get("path") for each in tagged(page, "a")]
            assert (page["buttons"][0], page["target"]) == ("bringBack", {"uri": editor.uri(""), "from": version})


async def test_a_steps_button_settles_it_a_second_click_does_no_harm_and_it_can_be_undone(repo):
    doubted_note(repo)
    before = repo.read(HANDOFF)
    async with editor_for(repo) as editor:
        uri = editor.uri(HANDOFF)
        page = await editor.command("page", uri=uri)
        assert [text(each) for each in tagged(page, "button")] == ["Done", "Still Open"] * 2
        line = tagged(page, "button")[0]["settle"]["id"]
        first = await editor.command("settle", uri=uri, done=[line])
        settled = repo.read(HANDOFF)
        second = await editor.command("settle", uri=uri, done=[line])
        assert (first["message"], second["undo"], repo.read(HANDOFF)) == (f"Done: {STEP}", None, settled)
        assert len(tagged(await editor.command("page", uri=uri), "button")) == 2
        await editor.command("undo", uri=uri, **{"from": first["undo"]})
        assert repo.read(HANDOFF) == before
        await editor.command("settle", uri=uri, drop=[line])
        assert (await editor.command("settle", uri=uri, drop=[line]))["message"].startswith("Nothing was changed")


async def test_a_finished_note_asks_for_nothing(repo):
    repo.write(HANDOFF, "# Handoff: cents\n\n**Status:** Complete\n\n## Done\n- [x] Amounts are in `src/billing.py`\n")
    async with editor_for(repo) as editor:
        page = await editor.command("page", uri=editor.uri(""), name=HANDOFF)
        assert "go-ahead" not in page["briefing"] + words(page)
        assert not {"continueInAgent", "review"} & set(page["buttons"])


async def test_review_gives_a_question_for_each_line_with_the_open_ones_first_and_a_prompt(repo):
    doubted_note(repo)
    async with editor_for(repo) as editor:
        found = await editor.command("review", uri=editor.uri(HANDOFF))
    step, _, claim = found["questions"]
    assert [each["label"] for each in step["answers"]] == ["Done", "Still Open", "Remove"]
    assert (step["words"], step["commits"][0]["subject"]) == (STEP, "Round refunds to cents")
    assert [each["label"] for each in claim["answers"]] == ["Still True", "Remove"]
    assert (claim["words"], claim["doubt"]) == ("See src/gone.py", "src/gone.py does not exist.")
    assert all(each["id"] in found["prompt"] for each in found["questions"])
    assert str(repo.root) in found["prompt"]


async def test_review_offers_to_remove_neither_a_heading_nor_a_step_with_others_under_it(repo):
    repo.write(HANDOFF, "# Handoff\n\n## About `src/gone.py`\nIt rounds.\n\n## Next steps\n- Ship it\n  - Tag it\n")
    async with editor_for(repo) as editor:
        questions = (await editor.command("review", uri=editor.uri(""), name=HANDOFF))["questions"]
    assert [(each["words"], each["answers"][-1]["label"]) for each in questions] == [
        ("Ship it", "Still Open"),
        ("Tag it", "Remove"),
        ("About src/gone.py", "Still True"),
    ]


async def test_a_client_with_no_picker_is_asked_about_each_line_and_keeps_its_answers_if_it_cancels(repo):
    doubted_note(repo)
    async with editor_for(repo) as editor:
        editor.answers = ["Remove", "Skip"]
        await editor.command("review", uri=editor.uri(HANDOFF), ask=True)
        assert [each.partition("\n")[0] for each in editor.questions] == [
            "1 of 3. Is this step done?",
            "2 of 3. Is this step done?",
            "3 of 3. Is this line still true?",
        ]
        assert "Round refunds to cents" in editor.questions[0]
    assert [each in repo.read(HANDOFF) for each in (STEP, NEXT, "gone.py")] == [False, True, True]


async def test_the_files_of_a_conversation_in_another_work_tree_are_linked_there(repo):
    other = repo.add_work_tree("feature")
    converse(other, "first", "Split the invoices", "src/invoices.py")
    async with editor_for(repo) as editor:
        page = await editor.command("page", uri=editor.uri(""), conversation="first")
        assert {"path": "src/invoices.py", "line": None, "work_tree": str(other.root)} in [
            each["link"] for each in tagged(page, "a")
        ]
