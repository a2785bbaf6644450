import asyncio

import pytest

from tests.conversations.talk import at_work
from tests.lines_of_work.steps import merge, names, save
from tests.lsp.editor import editor_for
from tests.project import NOTE

ORDERS = "src/orders.py"


def overlaps(project):
    found = project.json("status")["overlaps"]
    return {
        each["path"]: sorted(path.replace("\\", "/").split("/")[-1] for path in each["work_trees"]) for each in found
    }


def change(project, how, path=ORDERS):
    if how == "deleted":
        (project.root / path).unlink()
    else:
        project.write(path, f"{project.root.name} = 1\n")
    if how == "staged":
        project.git("add", path)
    if how == "committed":
        project.commit()


@pytest.mark.parametrize("first", ["edited", "staged", "committed", "deleted"])
@pytest.mark.parametrize("second", ["edited", "committed"])
def test_any_two_changes_to_a_file_overlap(repo, first, second):
    search, mailer, idle = map(repo.add_work_tree, ("search", "mailer", "idle"))
    change(search, first)
    change(mailer, second)
    change(idle, "committed", "src/billing.py")
    assert overlaps(repo) == overlaps(search) == {ORDERS: ["mailer", "search"]}
    save(search, "title-search")
    assert f"The work tree mailer ({mailer.root}) has also changed {ORDERS}." in search.section("Warnings")
    assert "idle" not in search.ok("restore")


def test_the_main_branch_overlaps_with_what_it_has_gained_since_a_branch_left(repo):
    change(repo, "committed", "src/billing.py")
    search = repo.add_work_tree("search")
    change(search, "committed", "src/billing.py")
    change(search, "edited")
    assert overlaps(repo) == {}
    change(repo, "committed")
    assert overlaps(repo) == {ORDERS: ["search", "shop"]}


def test_what_a_branch_only_took_from_the_main_one_is_not_its_change(repo):
    old, merging = repo.add_work_tree("old"), repo.add_work_tree("merging")
    change(old, "committed")
    merging.work("Other work")
    change(repo, "committed")
    merging.git("merge", "-q", "--no-edit", "main")
    repo.add_work_tree("new").work("More work")
    assert overlaps(repo) == {ORDERS: ["old", "shop"]}


def test_a_branch_that_was_started_from_another_overlaps_only_after_that(repo):
    lower = repo.add_work_tree("lower")
    change(lower, "committed")
    upper = lower.add_work_tree("upper")
    change(upper, "committed")
    assert overlaps(repo) == {}
    lower.write(ORDERS, "again = 1\n")
    assert overlaps(repo) == {ORDERS: ["lower", "upper"]}


@pytest.mark.parametrize("squash", [False, True])
def test_a_merged_branch_overlaps_no_more(repo, squash):
    search = repo.add_work_tree("search")
    change(search, "committed")
    merge(repo, "search", squash=squash)
    change(repo, "committed")
    assert overlaps(repo) == {}


def test_notes_copies_reverted_and_picked_changes_are_no_overlaps(repo):
    search, mailer = repo.add_work_tree("search"), repo.add_work_tree("mailer")
    change(search, "committed")
    mailer.work("Other work")
    mailer.git("cherry-pick", "search")
    change(mailer, "committed", "src/billing.py")
    mailer.git("revert", "--no-edit", "HEAD")
    change(search, "edited", "src/billing.py")
    for tree in (search, mailer):
        save(tree, "same-name")
        tree.write("local.ini", "port = 1\n")
    assert overlaps(repo) == {}
    mailer.write("local.ini", "port = 2\n")
    assert overlaps(repo) == {"local.ini": ["mailer", "search"]}


def test_a_branch_with_a_history_of_its_own_overlaps_with_none(repo):
    pages = repo.add_work_tree("pages")
    pages.git("checkout", "-q", "--orphan", "site")
    change(pages, "committed")
    change(repo, "edited")
    assert overlaps(repo) == {}


def test_a_briefing_without_a_note_warns_too(repo):
    search = repo.add_work_tree("search")
    at_work(repo, path=ORDERS).store()
    change(search, "edited")
    assert f"search) has also changed {ORDERS}" in repo.section("Warnings")


@pytest.mark.parametrize("how", ["edited", "committed", "deleted"])
def test_a_line_that_cites_a_file_which_another_work_tree_changed_is_marked(repo, how):
    search, mailer = repo.add_work_tree("search"), repo.add_work_tree("mailer")
    mailer.save(progress=f"Added `place()` with 3 tests to `{ORDERS}`")
    assert (mailer.rules(), mailer.checked()["freshness"]) == ([], "verified")
    change(search, how)
    assert mailer.lines_with("overlap", NOTE) == [f"Added `place()` with 3 tests to `{ORDERS}`"]
    assert (mailer.checked()["status"], mailer.checked()["freshness"]) == ("valid", "unknown")
    assert str(search.root) in mailer.section("Warnings")
    assert "verified" not in mailer.ok("restore")


def test_a_file_that_is_cited_and_changed_in_both_is_named_once(repo):
    search = repo.add_work_tree("search")
    change(search, "edited")
    change(repo, "edited")
    repo.save(progress=f"Added `place()` with 3 tests to `{ORDERS}`")
    assert repo.section("Warnings").count(ORDERS) == 1
    assert "changed here and also in the work tree" in repo.section("Warnings")


def test_a_file_that_only_this_work_tree_changed_is_not_marked(repo):
    search = repo.add_work_tree("search")
    repo.add_work_tree("other").work("Other work")
    search.write("src/billing.py", search.read("src/billing.py").replace("\n", "\r\n"))
    change(repo, "committed")
    repo.save("refund-rounding", "--file", ORDERS)
    assert (repo.rules(), repo.checked()["freshness"]) == ([], "verified")


def test_a_step_whose_function_was_renamed_elsewhere_is_marked(repo):
    search, mailer = repo.add_work_tree("search"), repo.add_work_tree("mailer")
    save(mailer, "refund-rounding", step="Call `place()` before the mail is sent")
    search.write("src/placing.py", search.read(ORDERS))
    search.write(ORDERS, "from placing import *\n")
    assert mailer.rules() == []
    search.replace("src/placing.py", "place", "submit")
    (finding,) = mailer.findings("overlap", NOTE)
    assert finding["message"] == f"place is no longer in {ORDERS} in the work tree search ({search.root})."


async def test_the_editor_follows_the_other_work_trees(repo):
    repo.save(progress=f"Added `place()` with 3 tests to `{ORDERS}`")
    async with editor_for(repo) as editor:
        editor.open()
        await editor.shows()
        search = repo.add_work_tree("search")
        change(search, "edited")
        await editor.shows("overlap")
        editor.type(repo.read(NOTE) + "\nMore\n")
        await editor.command("list")
        assert [each.code for each in editor.client.diagnostics[editor.uri()]] == ["overlap"]
        search.git("checkout", "-q", ".")
        await editor.shows()


async def test_the_server_says_when_the_status_has_changed(repo):
    search = repo.add_work_tree("search")
    async with editor_for(repo) as editor:

        async def after(step):
            editor.changed.clear()
            step()
            await asyncio.wait_for(editor.changed.wait(), 30)
            return await editor.command("status")

        assert names((await editor.command("status"))["work_trees"]) == {"main": [], "search": []}
        assert (await after(lambda: change(search, "edited")))["work_trees"][1]["uncommitted"] == [ORDERS]
        assert names((await after(lambda: save(search, "title-search")))["work_trees"])["search"] == ["title-search"]
        page = await editor.command("page", name="title-search")
        assert (page["root"], page["editors"], page["is_live"]) == (search.root.as_uri(), [], True)
