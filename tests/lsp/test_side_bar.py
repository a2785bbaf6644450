"""The rows of the side bar beyond this work tree's notes, and the commands that act on one row."""

import os
from datetime import timedelta
from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException

from checkpoint_lsp.actions.lines_of_work.gather import lines_of_work
from checkpoint_lsp.actions.select.catalog import Catalog
from checkpoint_lsp.hosts.readers import READERS
from checkpoint_lsp.lsp.status_rows import status_rows
from checkpoint_lsp.text import resources
from tests.conversations.talk import at_work
from tests.lsp.editor import editor_for
from tests.lsp.test_overview import overview
from tests.project import NOTE
from tests.transcripts.writers.codex import Codex

FIRST, SECOND = "4f1c9a20-77d3-4e0b-9c55-0a6b2d8e1f37", "9b7e5d10-22aa-4c0b-8d11-5f3e7a9c2b64"


async def rows_of(editor):
    return (await editor.command("status"))["rows"]


def summary(rows):
    return [(row["task"], row["state"], row["needs_attention"]) for row in rows]


async def test_each_work_tree_has_its_notes_and_conversations(repo):
    repo.save()
    repo.commit()
    repo.git("switch", "-qc", "dutch-rate")
    repo.ok("save", "dutch-rate", "--task", "Charge Dutch VAT", "--next", "Add NL at 21% to `RATES`")
    repo.commit()
    repo.git("switch", "-q", "main")
    refunds, vouchers = map(repo.add_work_tree, ("refunds", "vouchers"))
    refunds.write("src/orders.py", "ROUNDING = 'half up'\n")
    refunds.ok(
        "save", "half-up", "--task", "Round half up", "--next", "Run `pytest -k half`", "--file", "src/orders.py"
    )
    at_work(vouchers, "Let vouchers lapse", "src/orders.py", name=FIRST).limit().store()
    async with editor_for(repo) as editor:
        rows = await rows_of(editor)
        trees = {tree["title"]: tree for tree in rows["trees"]}
        assert {title: summary(tree["rows"]) for title, tree in trees.items()} == {
            "main": [],
            "refunds": [("Round half up", "verified", False)],
            "vouchers": [("Let vouchers lapse", "usage limit", True)],
        }
        assert [(each["path"], len(each["trees"])) for each in rows["overlaps"]] == [("src/orders.py", 2)]
        every = [*trees["refunds"]["rows"], *trees["vouchers"]["rows"], *rows["branches"]]
        assert len(every) == 3
        for row in every:
            assert row["task"] in (await editor.command("page", **row["target"]))["briefing"]
        assert [each["root"] for each in (await editor.command("overview"))["folders"]] == [repo.root.as_uri()]


async def test_a_note_that_a_work_tree_has_only_inherited_is_named(repo):
    repo.save()
    repo.commit()
    refunds = repo.add_work_tree("refunds")
    refunds.save("half-up")
    async with editor_for(refunds) as editor:
        rows = await rows_of(editor)
    assert (rows["inherited"], [row["source"] for row in rows["trees"][1]["rows"]]) == ([NOTE], ["refund-rounding"])


async def test_one_of_two_conversations_is_dismissed_and_offered_again(repo):
    at_work(repo, "Let vouchers lapse", name=FIRST).store()
    at_work(repo, "Print invoices", "src/invoices.py", name=SECOND).store()
    async with editor_for(repo) as editor:

        async def tasks():
            return {row["task"]: row["target"] for row in (await rows_of(editor))["trees"][0]["rows"]}

        target = (await tasks())["Let vouchers lapse"]
        assert "--" not in (await editor.command("done", **target))["message"]
        assert list(await tasks()) == ["Print invoices"]
        await editor.command("unarchive", **target)
        assert sorted(await tasks()) == ["Let vouchers lapse", "Print invoices"]


@pytest.mark.parametrize(("seconds", "state"), [(10, "active"), (600, "cut off")])
def test_an_agent_that_does_not_tell_whether_it_runs_is_cut_off_only_after_a_silence(repo, seconds, state):
    at_work(repo, "Let vouchers lapse", kind=Codex).store()
    at_work(repo, "Print invoices", "src/invoices.py").store()
    lines = lines_of_work(repo.workspace, for_agent=False)
    last = next(each.time for each in lines.here.conversations if each.conversation.host == "codex")
    rows = status_rows(lines._replace(now=last + timedelta(seconds=seconds)), "", whole=False)["trees"][0]["rows"]
    assert sorted(summary(rows)) == [
        ("Let vouchers lapse", state, state == "cut off"),
        ("Print invoices", "cut off", True),
    ]


async def test_the_agents_get_the_chosen_work_in_its_own_work_tree(repo, tmp_path, monkeypatch):
    programs = tmp_path / "programs"
    programs.mkdir()
    (programs / ("codex.exe" if os.name == "nt" else "codex")).touch(0o755)
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    vouchers = repo.add_work_tree("vouchers")
    at_work(vouchers, "Let vouchers lapse", name=FIRST).store()
    at_work(vouchers, "Print invoices", "src/invoices.py", name=SECOND).store()
    vouchers.save()
    async with editor_for(repo) as editor:
        work = await editor.command("agents", conversation=FIRST)
        of_note = await editor.command("agents", uri=(vouchers.root / NOTE).as_uri())
    agents = {each["name"]: each for each in work["agents"]}
    assert (work["task"], work["work_tree"]) == ("Let vouchers lapse", vouchers.root.as_uri())
    assert (agents["codex"]["is_installed"], [name for name in agents if agents[name]["reopens"]]) == (True, ["claude"])
    printed = repo.ok(*agents["codex"]["arguments"], "--print")
    assert (str(vouchers.root) in printed.splitlines()[0], "Let vouchers lapse" in printed) == (True, True)
    command, *arguments = next(each["arguments"] for each in of_note["agents"] if each["name"] == "codex")
    assert (of_note["root"], "refund-rounding" in vouchers.ok(command, "--print", *arguments)) == (
        vouchers.root.as_uri(),
        True,
    )


async def test_a_note_on_a_branch_cannot_be_continued_before_that_is_checked_out(repo):
    repo.git("switch", "-qc", "dutch-rate")
    repo.save()
    repo.commit()
    repo.git("switch", "-q", "main")
    async with editor_for(repo) as editor:
        (row,) = (await rows_of(editor))["branches"]
        with pytest.raises(JsonRpcException, match="dutch-rate, which is not checked out"):
            await editor.command("agents", **row["target"])


async def test_a_merged_note_is_called_merged(repo):
    repo.git("switch", "-qc", "refunds")
    repo.work("Round refunds")
    repo.save()
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge refunds", "refunds")
    async with editor_for(repo) as editor:
        assert [row["state"] for row in (await overview(editor))["checkpoints"]] == ["merged"]


def test_the_extension_knows_the_folder_of_each_agent_that_is_no_editor(monkeypatch):
    notes = resources.load("notes")
    for name, *_ in notes["agent_variables"]:
        monkeypatch.delenv(name, raising=False)
    known = [Path.home() / folder for folder in notes["agent_folders"]]
    unknown = [
        type(reader).__name__
        for reader in READERS
        if not any(place.is_relative_to(folder) for place in reader.locations() for folder in known)
    ]
    assert unknown == ["VsCodeReader", "CursorEditorReader"]


async def test_a_work_tree_that_was_only_looked_at_gets_no_autosave(repo):
    trees = [repo, repo.add_work_tree("refunds")]
    for tree in trees:
        tree.save()
        tree.write("src/orders.py", "changed since\n")
    async with editor_for(repo) as editor:
        await editor.command("page", uri=(trees[1].root / NOTE).as_uri())
    assert [len(Catalog(tree.workspace).autosaves) for tree in trees] == [1, 0]


async def test_a_row_has_its_words_without_their_markdown(repo):
    repo.ok(
        "save", "refunds", "--task", "Refund **single** `line_items`", "--next", "Read [the spec](https://example.org)"
    )
    async with editor_for(repo) as editor:
        (row,) = (await overview(editor))["checkpoints"]
    assert (row["title"], row["next_words"]) == ("Refund single line_items", "Read the spec")
