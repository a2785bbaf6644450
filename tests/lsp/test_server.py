import asyncio
import os
import shutil
import subprocess

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from checkpoint_lsp.lsp.convert import path_of
from tests.lsp.editor import Editor, edited, editor_for, until
from tests.project import BILLING, NEXT, NOTE, TOP, Project, automatic, note, validate


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 17), ("utf-16", 9), ("utf-32", 8)])
async def test_ranges_are_exact(folder, encoding, start):
    async with editor_for(folder, encoding=encoding) as editor:
        editor.open(note("😀\u2028汉字 `src/gone.py`"))
        (found,) = await editor.shows("dead-link")
        assert (found.source, found.range) == (
            "checkpoint",
            types.Range(types.Position(6, start), types.Position(6, start + 11)),
        )
        assert await editor.client.text_document_hover_async(types.HoverParams(editor.id(), found.range.start))


@pytest.mark.parametrize("profile", ["visual-studio-code", "neovim@v0.11.0"])
async def test_typing_and_fixing(repo, profile):
    async with editor_for(repo, profile=profile) as editor:
        editor.open(note())
        await editor.shows()
        editor.type(note("Rounding is in `src/biling.py`", "TBD"))
        dead, _ = await editor.shows("dead-link", "missing-next-action")
        editor.apply((await editor.actions(dead.range))["Change to src/billing.py"].edit)
        await editor.shows("missing-next-action")
        editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.id()))
        await editor.shows()


async def test_other_markdown_is_left_alone_and_folders_are_separate(repo, tmp_path):
    other = Project.create(tmp_path / "other")
    other.write(".checkpoint.toml", '[rules]\ndead-link = "error"')
    async with editor_for(repo, other) as editor:
        editor.open(note("Rounding is in src/gone.py"), "README.md")
        for each, severity in ((editor, 2), (Editor(editor.client, other), 1)):
            each.open(note("Rounding is in src/gone.py"))
            assert (await each.shows("dead-link"))[0].severity == severity
        assert await editor.actions(path="README.md") == {}
        assert editor.uri("README.md") not in editor.client.diagnostics


async def test_a_bad_config_is_told_and_survived(folder):
    folder.write(".checkpoint.toml", "oops = 1")
    async with editor_for(folder) as editor:
        editor.open(note("Rounding is in src/gone.py"))
        await editor.shows("dead-link")
        assert [".checkpoint.toml:1" in shown.message for shown in editor.client.messages] == [True]
        folder.write(".checkpoint.toml", '[rules]\ndead-link = "off"')
        await editor.shows()


async def test_a_new_location_or_exclusion_reaches_open_files(folder):
    path = "daily notes/today.md"
    folder.write(path, note())
    async with editor_for(folder) as editor:
        editor.open(path=path)
        editor.type(note("Rounding is in src/gone.py"), editor.uri(path))
        await editor.actions(path=path)
        folder.write(".checkpoint.toml", 'locations = ["daily notes/*.md"]')
        await editor.shows("dead-link", path=path)
        folder.write(".checkpoint.toml", 'locations = ["daily notes/*.md"]\nexclude = ["**/today.md"]')
        await editor.shows(path=path)
        assert await editor.actions(path=path) == {}


async def test_a_bare_client_saves_refreshes_and_restores_by_code_action(repo):
    repo.write(NOTE, note("Rounding is in `src/billing.py`"))
    async with editor_for(repo) as editor:
        editor.open()
        await editor.run((await editor.actions())["Checkpoint: Save"])
        editor.save()
        assert repo.workspace.load(NOTE).header.files[0].path == "src/billing.py"
        with (repo.root / "src/billing.py").open("ab") as file:  # so that the server never sees it empty
            file.write(b"more\n")
        (stale,) = await editor.shows("stale-file")
        assert (stale.related_information[0].location.uri, stale.related_information[0].location.range.start.line) == (
            editor.uri("src/billing.py"),
            80,
        )
        await editor.run((await editor.actions())["Checkpoint: Save"])
        editor.answers.append("src/billing.py")
        assert "+more" in (await editor.run((await editor.actions(stale.range))["Checkpoint: Refresh"]))["text"]
        await editor.shows()
        assert NEXT in validate("output", await editor.run((await editor.actions())["Checkpoint: Restore"]))["briefing"]
        await until(lambda: any(shown.uri.endswith("briefing.md") for shown in editor.client.shown_documents))


async def test_commands(repo):
    repo.git("checkout", "-qb", "feat/Refund_Rounding")
    repo.write("SESSION-STATE.md", "Task: Round refunds")
    repo.write("src/billing.py", "changed")
    async with editor_for(repo) as editor:
        cursor = {"uri": editor.uri("src/orders.py"), "line": 2, "column": 5}
        await editor.command(
            "save", name="refund-rounding", next_action=NEXT, files=["src/billing.py"], editors=[cursor]
        )
        assert (await editor.command("restore"))["editors"] == [cursor | {"path": "src/orders.py"}]
        repo.write("src/billing.py", "again")
        (row,) = validate("output", await editor.command("list"))["checkpoints"]
        assert [(file["path"], file["state"]) for file in row["files"]] == [("src/billing.py", "changed")]
        for verb, argument, cause in (
            ("restoreFiles", {"yes": True, "unsaved": [editor.uri("src/billing.py")]}, "unsaved changes"),
            ("save", {"name": "refund-rounding", "next_action": NEXT}, "already exists"),
            ("save", {"name": "a-b", "force": "false"}, "`force` must be boolean"),
            ("done", {}, "needs `name`"),
        ):
            with pytest.raises(JsonRpcException, match=cause):
                await editor.command(verb, **argument)
        await editor.command("restoreFiles", yes=True)
        assert repo.read("src/billing.py") == "changed"
        for verb, exists in (("delete", False), ("undelete", True), ("done", False)):
            await editor.command(verb, uri=editor.uri())
            assert repo.exists(NOTE) == exists


async def test_an_editor_save_notes_only_the_lines_that_it_wrote(folder):
    folder.write(NOTE, note("Ordres are in `src/orders.py`"))
    async with editor_for(folder) as editor:
        editor.open()
        await editor.shows()
        folder.write("src/orders.py", "changed")
        editor.type(note("Orders are in `src/orders.py`\n- Rounding is in `src/billing.py`"))
        editor.save()
        await editor.actions()
        folder.write("src/billing.py", "changed")
        old, new = await editor.shows("stale-file", "stale-file")
        assert ("first checked" in old.message, "since this line was written" in new.message) == (True, True)


async def test_hover_links_lenses_completion_and_fix_all(folder):
    folder.write("src/a_*b*.py" if os.name != "nt" else "src/a.py")
    folder.save(progress="Rounding is in `src/billing.py:3-4`")
    folder.write("src/billing.py", "new\n" + BILLING)
    async with editor_for(folder) as editor:
        client = editor.client
        editor.open()
        (moved,) = await editor.shows("moved-lines")
        hover = (
            await client.text_document_hover_async(types.HoverParams(editor.id(), moved.range.start))
        ).contents.value
        assert "moved" in hover
        assert "```py\nvalue_3 = 3\nvalue_4 = 4\n```" in hover
        (link,) = await client.text_document_document_link_async(types.DocumentLinkParams(editor.id()))
        assert link.target == editor.uri("src/billing.py") + "#L4"
        assert (
            await client.text_document_definition_async(types.DefinitionParams(editor.id(), moved.range.start))
        ).range.start.line == 3
        lenses = await client.text_document_code_lens_async(types.CodeLensParams(editor.id()))
        assert [lens.command.title for lens in lenses] == [
            "Open the Briefing (verified, just now)",
            "Show Changes in 1 File",
            "Review and Refresh…",
        ]
        (fix_all,) = (await editor.actions(only=["source.fixAll"])).values()
        editor.apply(fix_all.edit)
        await editor.shows()
        for text, label in (("a `src/or", "orders.py"), ("a b\n## N", "## Next Action"), ("", "checkpoint")):
            editor.type(text)
            end = types.Position(text.count("\n"), len(text.split("\n")[-1]))
            assert label in [
                item.label
                for item in await client.text_document_completion_async(types.CompletionParams(editor.id(), end))
            ]


@pytest.mark.parametrize(
    ("old", "new", "cited"), [("src/billing.py", "src/money.py", "src/money.py"), ("src", "lib", "lib/billing.py")]
)
async def test_a_rename_in_the_editor_updates_closed_checkpoints(repo, old, new, cited):
    repo.save()
    async with editor_for(repo) as editor:
        edit = await editor.client.workspace_will_rename_files_async(
            types.RenameFilesParams([types.FileRename(editor.uri(old), editor.uri(new))])
        )
    (repo.root / old).rename(repo.root / new)
    repo.write(NOTE, edited(repo.read(NOTE), edit.changes[editor.uri()]))
    assert (f"`{cited}`" in repo.read(NOTE), repo.rules(), repo.checked()["freshness"]) == (True, [], "verified")


@pytest.mark.parametrize("setting", ["interval_minutes = 0.005", "idle_minutes = 0.005"])
async def test_timed_autosave(repo, setting):
    repo.write(".checkpoint.toml", f"[autosave]\n{setting}")
    async with editor_for(repo):
        await until(lambda: repo.exists("memory/checkpoints/autosave-log.md"))
        assert setting.split("_")[0] in repo.read("memory/checkpoints/autosave-log.md")


@pytest.mark.parametrize("opted_in", [True, False])
async def test_autosave_on_a_failed_test_and_at_shutdown(repo, opted_in):
    if opted_in:
        repo.save()
    async with editor_for(repo) as editor:
        await editor.command(
            "activity", command="npm test", exit_code=1, editors=[{"uri": editor.uri("src/orders.py")}]
        )
        repo.write("src/billing.py", "changed")
    assert repo.exists("memory") == opted_in
    if opted_in:
        assert [
            line.split(": ")[1].split(",")[0]
            for line in repo.read("memory/checkpoints/autosave-log.md").splitlines()[2:]
        ] == ["on_test_failure", "shutdown"]
        assert all(
            part in repo.read("memory/checkpoints/autosave.md")
            for part in ("`npm test`", "Open in the editor: `src/orders.py:1`")
        )


@pytest.mark.skipif(not shutil.which("nvim") and not os.environ.get("CI"), reason="Neovim is not installed")
def test_the_documented_neovim_setup(repo, tmp_path):
    setup = (TOP / "docs/other-editors.md").read_text("utf-8").split("```lua\n")[1].split("```")[0]
    repo.write(NOTE, note("Rounding is in `src/biling.py`"))
    repo.turn()
    script = Project(tmp_path).write("check.lua", setup + (TOP / "tests/lsp/neovim.lua").read_text("utf-8"))
    done = subprocess.run(
        [shutil.which("nvim"), "--headless", "--clean", "-n", "-l", script],
        cwd=repo.root,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert repo.workspace.load(NOTE).header.files[0].path == "src/billing.py"


async def test_editor_positions_that_the_disk_lacks_are_not_cited(repo):
    repo.save()
    repo.write("src/empty.py")
    repo.replace("src/orders.py", "\n", "\r")
    places = [
        {"uri": (repo.root / path).as_uri(), "line": line}
        for path, line in (("src/orders.py", 3), ("src/billing.py", 99), ("src/empty.py", 1), ("src/deleted.py", 1))
    ]
    async with editor_for(repo) as editor:
        draft = await editor.command("openDraft", problems=[place | {"message": "Expected )"} for place in places[:3]])
        await editor.command("activity", command="npm test", exit_code=1, editors=places)
    cited = ["src/orders.py:2", "src/billing.py:80", "src/empty.py"]
    blockers = "".join(f"- Error in `{place}`: Expected )\n" for place in cited)
    assert blockers in path_of(draft["uri"]).read_text("utf-8")
    autosave = "memory/checkpoints/autosave.md"
    assert repo.read(autosave).endswith("".join(f"- Open in the editor: `{place}`\n" for place in cited))
    assert repo.rules(autosave) == []


async def test_prune_keeps_the_configured_number(folder):
    folder.write(".checkpoint.toml", "[autosave]\nkeep = 2")
    paths = [f".session/checkpoints/cp-2026030{day}-1200-auto.md" for day in range(1, 5)]
    for day, path in enumerate(paths, 1):
        folder.write(path, automatic(day))
    async with editor_for(folder) as editor:
        assert (await editor.command("prune"))["paths"] == paths[:2]


@pytest.mark.parametrize("is_open", [False, True])
async def test_refresh_waits_for_another_writer(repo, is_open):
    repo.save()
    repo.write("src/billing.py", "changed\n")
    store = repo.workspace.store
    async with editor_for(repo) as editor:
        if is_open:
            editor.open()
        with store.lock():
            before = store.log.read()
            refresh = asyncio.create_task(editor.command("refresh", uri=editor.uri()))
            await until(lambda: editor.client.shown_documents)  # the diff, which comes before the write
            await editor.command("list")
            assert (refresh.done(), store.log.read()) == (False, before)
        await refresh
        assert "refreshed:" in (editor.texts[editor.uri()] if is_open else repo.read(NOTE))


async def test_a_found_note_has_only_its_claims_marked_until_it_is_adopted(repo):
    repo.write("STATUS.md", "# Refunds\n")
    async with editor_for(repo) as editor:
        editor.open(path="STATUS.md")
        editor.type(note("Rounding is in `src/gone.py`", "Continue"), editor.uri("STATUS.md"))
        editor.save("STATUS.md")
        await editor.shows("dead-link", path="STATUS.md")
        assert [row["origin"] for row in (await editor.command("list"))["checkpoints"]] == ["found"]
        await editor.run((await editor.actions(path="STATUS.md"))["Checkpoint: Adopt This Note"])
        await editor.shows("dead-link", "vague-next-action", path="STATUS.md")
        await editor.command("ignore", uri=editor.uri("STATUS.md"))
        await editor.shows(path="STATUS.md")


async def test_the_history_and_updating_as_commands(repo):
    repo.save()
    first = repo.read(NOTE)
    async with editor_for(repo) as editor:
        await editor.command("save", uri=editor.uri(), update=True, next_action="Run `make lint`")
        await editor.command("note", text="The clock runs fast")
        versions = validate("output", await editor.command("history", uri=editor.uri()))["versions"]
        assert [version["event"] for version in versions] == ["note", "update", "save"]
        oldest = {"from": versions[-1]["id"]}
        assert (await editor.command("restore", **oldest))["checkpoint"]["next_action"] == NEXT
        with pytest.raises(JsonRpcException, match="unsaved"):
            await editor.command("undelete", uri=editor.uri(), unsaved=[editor.uri()], **oldest)
        await editor.command("undelete", uri=editor.uri(), **oldest)
        assert repo.read(NOTE) == first
        repo.write("src/orders.py", "wrecked")
        repo.write("src/new.py", "created")
        result = await editor.command("restoreFiles", yes=True, **oldest)
        assert (result["paths"], result["kept"]) == (["src/orders.py"], repo.versions()[0]["id"])
        assert [(each["path"], each["reason"]) for each in result["skipped"]] == [("src/new.py", "created")]
