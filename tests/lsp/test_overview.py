"""What a side bar shows, the marks in source files, and what is restored of the editor."""

import asyncio
import sys

from lsprotocol import types

from tests.agents.hooks import Host
from tests.lsp.editor import editor_for
from tests.project import BILLING, HANDOFF, NEXT, NOTE, handoff, note


async def overview(editor):
    while True:
        (folder,) = (await editor.command("overview"))["folders"]
        if "checking" not in standings(folder).values():
            return folder


async def follows(editor, condition):
    """As the extension does, it asks again only when it is told of a change."""
    while not condition(await overview(editor)):
        await asyncio.wait_for(editor.changed.wait(), 20)
        editor.changed.clear()


def standings(folder):
    return {row["name"]: row["standing"] for row in folder["checkpoints"]}


async def test_groups_and_only_what_was_compared_is_verified(repo):
    repo.git("checkout", "-qb", "other")
    repo.save("elsewhere")
    repo.git("checkout", "-q", "main")
    repo.save("finished-part")
    repo.ok("done", "finished-part")
    repo.save()
    repo.write("memory/checkpoints/year-old.md", note(created="2025-01-05 10:00"))
    repo.write("STATUS.md", "# Status\n\n## Done\n- Rates are in `src/gone.py`\n\n## Next\n- Add NL at 21%\n")
    async with editor_for(repo) as editor:
        folder = await overview(editor)
    assert {row["name"]: (row["group"], row["standing"]) for row in folder["checkpoints"]} == {
        "refund-rounding": ("branch", "verified"),
        "year-old": ("branch", "unverified"),
        "elsewhere": ("other", "unverified"),
        "finished-part": ("archived", "done"),
        "STATUS": ("found", "stale"),
    }


async def test_a_note_whose_step_may_be_done_is_not_verified(repo):
    repo.ok("save", "dutch-vat", "--task", "VAT", "--next", "Charge Dutch VAT on shipping", "--file", "src/orders.py")
    repo.work("Charge Dutch VAT on shipping costs")
    async with editor_for(repo) as editor:
        assert standings(await overview(editor)) == {"dutch-vat": "unverified"}


async def test_an_older_row_follows_its_file_a_rename_and_the_branch(repo):
    repo.write("lib/rates.py", BILLING)
    repo.commit()
    repo.save("older-work", progress="Rates are in `lib/rates.py`")
    repo.save()
    async with editor_for(repo) as editor:
        await overview(editor)
        for content, standing in (("changed", "stale"), (BILLING, "verified")):
            repo.write("lib/rates.py", content)
            await follows(editor, lambda folder, standing=standing: standings(folder)["older-work"] == standing)
        (repo.root / "lib/rates.py").rename(repo.root / "lib/vat.py")
        await follows(editor, lambda folder: "'renamed'" in str(folder["checkpoints"]))
        repo.git("checkout", "-qb", "other")
        await follows(editor, lambda folder: {row["group"] for row in folder["checkpoints"]} == {"other"})


RECORDING_CHECKS = """
import sys
from checkpoint_lsp.lsp import checker, main
check_buffer = checker.check_buffer
def recorded(workspace, path, text, *more):
    with open(sys.argv[1], "a", encoding="utf-8") as log:
        print(path, "file" if text is None else "buffer", file=log)
    return check_buffer(workspace, path, text, *more)
checker.check_buffer = recorded
main.serve()
"""


async def test_one_check_serves_the_side_bar_and_an_open_note_until_it_is_edited(repo, tmp_path):
    repo.save()
    log = tmp_path / "checks.log"
    async with editor_for(repo, command=(sys.executable, "-c", RECORDING_CHECKS, str(log))) as editor:
        editor.open()
        await overview(editor)
        await editor.actions()
        before = log.read_text("utf-8")
        repo.write("src/billing.py", "changed")
        await editor.shows("stale-file")
        await follows(editor, lambda folder: standings(folder) == {"refund-rounding": "stale"})
        assert set(log.read_text("utf-8").removeprefix(before).splitlines()) == {f"{NOTE} buffer"}
        editor.type(note(next_action="TBD"))
        await editor.shows("missing-next-action")
        repo.write("src/billing.py", BILLING)
        await follows(editor, lambda folder: standings(folder) == {"refund-rounding": "verified"})
        await editor.shows("missing-next-action")


async def test_a_row_follows_its_parent_and_its_own_file(repo):
    repo.save("whole-feature")
    repo.save("refund-rounding", "--parent", "whole-feature")
    parent = "memory/checkpoints/whole-feature.md"
    async with editor_for(repo) as editor:
        await overview(editor)
        await editor.shows()
        repo.replace(parent, NEXT, "TBD")
        await follows(editor, lambda folder: standings(folder)["whole-feature"] == "incomplete")
        (repo.root / parent).unlink()
        await editor.shows("broken-stack")
        assert list(standings(await overview(editor))) == ["refund-rounding"]


async def test_unsaved_work_comes_and_goes(repo):
    repo.ok("init", "--capture", "words")
    async with editor_for(repo) as editor:
        assert (await overview(editor))["unsaved"] == []
        claude = Host("claude", repo)
        claude.ask("Charge Dutch VAT")
        claude.write("src/orders.py", "edited\n")
        await follows(editor, lambda folder: [each["title"] for each in folder["unsaved"]] == ["Charge Dutch VAT"])
        page = await editor.command("page")
        assert (page["uri"], [each["path"] for each in page["editors"]]) == (None, ["src/orders.py"])
        repo.commit()
        await follows(editor, lambda folder: not folder["unsaved"])


async def test_cited_lines_have_the_note_on_hover_where_they_are_now(repo):
    repo.save(progress="Rounding is in `src/billing.py:3-4` ![x](https://example.invalid/x.png)")
    repo.write("src/billing.py", "new\n" + BILLING)
    async with editor_for(repo) as editor:
        (cited,) = (await overview(editor))["citations"]
        assert (cited["first"], cited["last"], cited["state"]) == (4, 5, "moved")
        await editor.shows("moved-lines")
        source, client = editor.id("src/billing.py"), editor.client
        above, within = [
            await client.text_document_hover_async(types.HoverParams(source, types.Position(line, 0)))
            for line in (2, 3)
        ]
        assert (above, r"Rounding is in src/billing.py:3-4 \!\[x\]" in within.contents.value) == (None, True)
        everywhere = types.Range(types.Position(0, 0), types.Position(99, 0))
        (hint,) = await client.text_document_inlay_hint_async(types.InlayHintParams(source, everywhere))
        assert (hint.position.line, "Rounding is in" in hint.label) == (3, True)


async def test_only_our_own_header_folds(repo):
    repo.save()
    repo.write(HANDOFF, "---\ntitle: x\n---\n" + handoff())
    async with editor_for(repo) as editor:
        folds = []
        for path in (NOTE, HANDOFF):
            editor.open(path=path)
            folds.append(
                await editor.client.text_document_folding_range_async(types.FoldingRangeParams(editor.id(path)))
            )
    (ours,), others = folds
    assert (ours.start_line, repo.read(NOTE).split("\n")[ours.end_line], others) == (0, "---", None)


async def test_splits_and_selections_come_back_and_a_bad_layout_does_not(repo):
    layout = {"orientation": 1, "groups": [{"size": 300}, {"groups": [{}, {}]}]}
    async with editor_for(repo) as editor:
        place = {"uri": editor.uri("src/orders.py"), "line": 2, "column": 5, "group": 2, "tab": 3}
        place["selections"] = "1:1-2:5 1:3-1:3"
        await editor.command(
            "save", name="refund-rounding", task="Round", next_action=NEXT, editors=[place], layout=layout
        )
        page = await editor.command("page")
        assert (page["editors"], page["layout"]) == ([place | {"path": "src/orders.py"}], layout)
        repo.replace(NOTE, "orientation", "command")
        assert (await editor.command("page"))["layout"] is None


async def test_the_focus_stays_in_its_split_when_a_checkpoint_was_in_front(repo):
    tabs = [(NOTE, 2), ("src/billing.py", 1), ("src/orders.py", 2)]
    async with editor_for(repo) as editor:
        editors = [{"uri": editor.uri(path), "group": group} for path, group in tabs]
        await editor.command("save", name="refund-rounding", task="Round", next_action=NEXT, editors=editors)
        page = await editor.command("page")
    assert [(each["path"], each["group"]) for each in page["editors"]] == [("src/orders.py", 2), ("src/billing.py", 1)]


async def test_a_commit_shows_its_files_but_no_secret(repo):
    repo.write("src/orders.py", "changed\n")
    repo.write(".env", "KEY=hidden\n")
    repo.commit("Change orders")
    async with editor_for(repo) as editor:
        commit = await editor.command("showCommit", commit=repo.git("rev-parse", "--short", "HEAD").strip())
    assert [(each["path"], each["old"], each["new"]) for each in commit["files"]] == [
        (".env", None, None),
        ("src/orders.py", "def place():\n    return 1\n", "changed\n"),
    ]
