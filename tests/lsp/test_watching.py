import asyncio
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from tests.lsp.editor import editor_for
from tests.project import BILLING, COMMAND, HANDOFF, NOTE, Project, handoff, note


async def test_the_closed_latest_checkpoint_follows_the_disk(repo):
    async with editor_for(repo) as editor:
        await editor.command("list")
        repo.save()  # into a folder that did not exist
        await editor.shows()
        for content, rules in (("changed", ["stale-file"]), (BILLING, []), ("again", ["stale-file"])):
            os.replace(repo.write("src/billing.tmp", content), repo.root / "src/billing.py")
            await editor.shows(*rules)
        shutil.rmtree(repo.root / "src")
        await editor.shows("dead-link")
        for content, rules in ((BILLING, []), ("once more", ["stale-file"])):
            repo.write("src/billing.py", content)
            await editor.shows(*rules)
        repo.save("newer-work", progress="Totals round once")
        await editor.shows()


async def test_creating_the_file_mends_a_dead_link_as_on_the_command_line(repo):
    repo.write(NOTE, note("Rates are in `lib/tax/rates.py`"))
    async with editor_for(repo) as editor:
        editor.open()
        await editor.shows("dead-link")
        repo.write("lib/tax/rates.py")
        await editor.shows()
        assert repo.rules() == []


async def test_a_big_branch_switch_in_a_worktree_with_few_watches(repo):
    repo.git("checkout", "-qb", "big")
    for number in range(5000):
        repo.write(f"pkg{number % 500}/m{number}.py" if number % 2 else f"src/m{number}.py")
    repo.write("src/billing.py", "big")
    repo.commit()
    repo.git("checkout", "-q", "--detach", "main")
    tree = Project(repo.root.with_name("tree"))
    repo.git("worktree", "add", "-q", str(tree.root), "big")
    tree.save()
    async with editor_for(tree, command=(COMMAND, "lsp", "--stdio")) as editor:  # whose watches are counted
        await editor.shows()
        for branch, rules in (("main", ["branch-mismatch", "stale-file"]), ("big", [])):
            tree.git("checkout", "-q", branch)
            await editor.shows(*rules)
        if sys.platform == "linux":
            infos = Path(f"/proc/{editor.client._server.pid}/fdinfo").iterdir()
            assert sum(_watches(info) for info in infos) < 20


def _watches(info):
    try:
        return info.read_text("ascii").count("inotify wd:")
    except OSError:  # closed meanwhile
        return 0


OUT_OF_WATCHES = """
import watchfiles
def watch(*_, **__): raise OSError("OS file watch limit reached")
watchfiles.watch = watch
from checkpoint_lsp.lsp.main import serve
serve()
"""


@pytest.mark.timeout(60)
async def test_running_out_of_watches_is_said_once_and_then_it_polls(repo):
    repo.save()
    async with editor_for(repo, command=(sys.executable, "-c", OUT_OF_WATCHES)) as editor:
        await editor.shows()
        for content, rules in (("changed", ["stale-file"]), (BILLING, [])):
            repo.write("src/billing.py", content)
            await editor.shows(*rules)
        assert ["watch limit" in shown.message for shown in editor.client.messages] == [True]


@pytest.mark.parametrize("refs", ["files", "files without a reflog", "reftable"])
async def test_a_commit_and_a_push_mark_the_open_note(folder, monkeypatch, refs):
    flags = ["--ref-format=reftable"] if refs == "reftable" else []
    if flags:
        monkeypatch.setenv("PATH", os.environ.get("NEW_GIT_FOLDER", "") + os.pathsep + os.environ["PATH"])
        if tuple(map(int, re.findall(r"\d+", folder.git("version"))[:2])) < (2, 45):
            pytest.skip("needs git 2.45 on PATH or in NEW_GIT_FOLDER")
    folder.git("init", "-q", "-b", "main", *flags)
    if "reflog" in refs:
        folder.git("config", "core.logAllRefUpdates", "false")
    folder.commit()
    folder.add_remote()
    folder.work("Keep cents as integers")
    folder.write(HANDOFF, handoff("Round each refund to whole cents", state="Not pushed yet"))
    async with editor_for(folder) as editor:
        editor.open(path=HANDOFF)
        await editor.shows(path=HANDOFF)
        await asyncio.sleep(0.5)  # for the checks that follow an opening, which would see the commit too
        folder.work("Round refunds to *cents*", "lib/cents.py")
        (done,) = await editor.shows("maybe-done", path=HANDOFF)
        hover = await editor.client.text_document_hover_async(types.HoverParams(editor.id(HANDOFF), done.range.start))
        assert "Round refunds to \\*cents\\*" in hover.contents.value
        assert "It changed lib" in hover.contents.value
        await asyncio.sleep(0.5)
        folder.git("push", "-q")
        await editor.shows("stale-git-state", "maybe-done", path=HANDOFF)
        await editor.run((await editor.actions(done.range, HANDOFF))["Checkpoint: Done"])
        await editor.shows("stale-git-state", "missing-next-action", path=HANDOFF)


async def test_each_verdict_has_a_hover_and_a_merged_branch_can_be_marked_done(repo):
    repo.write("Makefile", "seed:\n")
    repo.commit()
    repo.git("switch", "-qc", "refunds")
    repo.save(progress="`value_3` comes from `make seed`, and is uncommitted")
    repo.work("Tidy", "Makefile")
    repo.work("Shorten", "src/billing.py")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "refunds")
    async with editor_for(repo) as editor:
        editor.open()
        merged, *marked = await editor.shows("branch-merged", "dead-symbol", "dead-command", "stale-git-state")
        for diagnostic, title in zip(marked, ("3 is gone", "seed is gone", "committed since"), strict=True):
            where = types.HoverParams(editor.id(), diagnostic.range.start)
            assert title in (await editor.client.text_document_hover_async(where)).contents.value
        await editor.run((await editor.actions(merged.range))["Checkpoint: Mark Done"])
        assert repo.exists("memory/checkpoints/archive/refund-rounding.md")


async def test_an_uncommitted_rename_of_a_symbol_marks_the_open_note(repo):
    """It needs a new `git status`, although the list of files is the same. A saved note's snapshot would hide that."""
    repo.write(NOTE, note("`value_3` is too low, in `src/billing.py:70-71`"))
    repo.commit()
    async with editor_for(repo) as editor:
        editor.open()
        await editor.shows()
        repo.replace("src/billing.py", "value_3 =", "amount =")
        await editor.shows("dead-symbol")


async def test_a_config_is_read_again_even_if_its_time_stays_the_same(folder):
    config = folder.write(".checkpoint.toml", '[rules]\ndead-link = "info"')
    before = config.stat()
    async with editor_for(folder) as editor:
        editor.open(note("Rounding is in src/gone.py"))
        await editor.shows("dead-link")
        new = folder.write("new.toml", '[rules]\ndead-link = "off" ')
        os.utime(new, ns=(before.st_atime_ns, before.st_mtime_ns))
        new.replace(config)
        await editor.shows()
