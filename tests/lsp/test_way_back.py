"""What the history says of each version, and the ways back: after `git clean`, by a rewind, and by an undo."""

import pytest

from tests.lsp.editor import editor_for
from tests.lsp.test_overview import follows, overview
from tests.project import BILLING, NOTE


async def changes(editor, **argument):
    return [each["change"] for each in (await editor.command("history", **argument))["versions"]]


async def lost_version(editor):
    (lost,) = (await overview(editor))["recoverable"]
    return {"from": lost["version"]}


async def test_what_git_clean_took_is_offered_and_comes_back_as_it_last_was(repo):
    repo.write("src/refunds.py", "first\n")
    repo.save()
    repo.write("src/refunds.py", "later\n")
    repo.turn()
    repo.ok("done", "refund-rounding")
    repo.ok("undelete", "refund-rounding")
    async with editor_for(repo) as editor:
        assert (await overview(editor))["recoverable"] == []
        text = repo.read(NOTE)
        repo.git("clean", "-fdq")
        await follows(editor, lambda folder: [each["path"] for each in folder["recoverable"]] == [NOTE])
        editor.answers.append("Bring Back")
        await editor.command("bringBack", **await lost_version(editor))
        assert (repo.read(NOTE), repo.read("src/refunds.py")) == (text, "later\n")
        assert (await overview(editor))["recoverable"] == []


@pytest.mark.parametrize(
    ("answers", "has_file", "billing"),
    [([], False, "newer\n"), (["Only the Missing"], True, "newer\n"), (["All the Files"], True, BILLING)],
)
async def test_work_done_since_the_loss_is_overwritten_only_if_the_user_says_so(repo, answers, has_file, billing):
    repo.write("src/refunds.py", "first\n")
    repo.save()
    repo.git("clean", "-fdq")
    repo.write("src/billing.py", "newer\n")
    async with editor_for(repo) as editor:
        editor.answers += answers
        await editor.command("bringBack", **await lost_version(editor))
    assert (repo.exists(NOTE), repo.exists("src/refunds.py"), repo.read("src/billing.py")) == (True, has_file, billing)


async def test_a_dismissed_loss_is_no_longer_offered_and_can_still_be_undone(repo):
    repo.save()
    (repo.root / NOTE).unlink()
    async with editor_for(repo) as editor:
        await editor.command("delete", **await lost_version(editor))
        assert (await overview(editor))["recoverable"] == []
        editor.answers.append("Deleted")
        await editor.command("undo")
    assert repo.exists(NOTE)


async def test_each_version_says_what_it_changed(repo):
    steps = ["--next", "Add NL to `RATES`", "--next", "Add BE to `RATES`", "--next", "Add LU to `RATES`"]
    repo.ok("save", "vat", "--task", "Charge VAT", *steps, "--progress", "Rates are in `src/orders.py`")
    repo.ok("note", "The rate changes in January")
    repo.ok("settle", "vat", "--done", "Add NL")
    repo.ok("settle", "vat", "--open", "Add BE")
    repo.ok("settle", "vat", "--drop", "Add LU")
    repo.write("src/orders.py", "changed\n")
    repo.ok("refresh", "vat")
    repo.ok("delete", "vat")
    async with editor_for(repo) as editor:
        said = (await changes(editor))[::-1]
    assert said[1].startswith("Added: The rate changes in January")
    assert [said[0], *said[2:]] == [
        "Saved: Charge VAT",
        "Done: Add NL to RATES",
        "Still holds: Add BE to RATES",
        "Removed: Add LU to RATES",
        "Accepted: src/orders.py",
        "Deleted: Charge VAT",
    ]


@pytest.mark.parametrize("verb", ["note", "done", "delete", "restoreFiles"])
async def test_an_action_that_was_reversed_offers_no_undo(repo, verb):
    repo.save()
    repo.write("src/billing.py", "changed\n")
    async with editor_for(repo) as editor:
        version = (await editor.command(verb, uri=editor.uri(), text="The clock runs fast", yes=True))["undo"]
        editor.answers.append("Overwrite")
        await editor.command("undo", **{"from": version})
        repo.ok("note", "Written later")
        listed = {each["id"]: each["can_undo"] for each in (await editor.command("history"))["versions"]}
        offered = [each["id"] for each in (await editor.command("history", undo=True))["versions"]]
    assert (listed[version], version in offered) == (False, False)


@pytest.mark.parametrize("verb", ["done", "delete"])
async def test_a_second_click_changes_nothing_and_is_no_error(repo, verb):
    repo.save()
    async with editor_for(repo) as editor:
        await editor.command(verb, uri=editor.uri())
        before = repo.tree()
        assert (await editor.command(verb, uri=editor.uri()))["undo"] is None
    assert repo.tree() == before


def test_bringing_back_a_finished_checkpoint_leaves_no_copy_in_the_archive(repo):
    repo.save()
    repo.ok("done", "refund-rounding")
    repo.ok("undelete", "refund-rounding")
    assert [each.name for each in (repo.root / "memory").rglob("*.md")] == ["refund-rounding.md"]


async def test_the_turns_are_listed_and_a_rewind_is_shown_before_it_is_agreed_to(repo):
    repo.turn()
    repo.write("src/billing.py", "first\n")
    repo.turn()  # it changes nothing
    repo.turn()
    repo.write("src/billing.py", "second\n")
    repo.write("src/extra.py", "new\n")
    async with editor_for(repo) as editor:
        last, first = (await editor.command("history", turns=True))["versions"]
        plan = await editor.command("rewind", **{"from": last["id"]})
        assert [(each["path"], each["old"], each["new"]) for each in plan["files"]] == [
            ("src/billing.py", "second\n", "first\n"),
            ("src/extra.py", "new\n", ""),
        ]
        agreed = {"from": last["id"], "ask": True, "paths": plan["paths"]}
        repo.write("src/orders.py", "typed after the preview\n")
        assert (await editor.command("rewind", **agreed), "src/orders.py" in editor.questions.pop()) == (None, True)
        repo.git("checkout", "-q", "src/orders.py")
        await editor.command("rewind", **agreed)
        assert (repo.read("src/billing.py"), editor.questions) == ("first\n", [])
        assert [each["id"] for each in (await editor.command("history", turns=True))["versions"]] == [first["id"]]
        assert (await changes(editor))[0] == "Rewound src/billing.py, src/extra.py"
