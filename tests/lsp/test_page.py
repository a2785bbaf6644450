"""The briefing's page and its review, through a real server."""

from tests.briefing.test_page import text
from tests.lsp.editor import editor_for
from tests.project import NOTE


def words(page):
    return text({"tag": "main", "children": page["nodes"]})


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
        assert (page["uri"], page["buttons"]) == (None, ["chat", "copy"])


async def test_a_deleted_note_can_be_brought_back(repo):
    repo.save()
    version = repo.versions()[0]["id"]
    async with editor_for(repo) as editor:
        assert "bringBack" not in (await editor.command("page", uri=editor.uri(""), **{"from": version}))["buttons"]
        (repo.root / NOTE).unlink()
        for uri in (editor.uri(""), editor.uri()):
            page = await editor.command("page", uri=uri, **{"from": version})
            assert (page["buttons"][0], page["target"]) == ("bringBack", {"uri": editor.uri(""), "from": version})
