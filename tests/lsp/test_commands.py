"""The server commands' arguments and results, against their schemas."""

import io
from typing import get_type_hints

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from checkpoint_lsp.lsp.commands import COMMANDS, implementation
from checkpoint_lsp.lsp.server import Server
from tests.generated_types import ARGUMENTS, RESULTS, load, record_name
from tests.lsp.editor import editor_for
from tests.project import NEXT, note
from tests.samples import TEAM


def test_each_command_has_its_own_record_and_both_schemas():
    assert list(COMMANDS) == list(load(ARGUMENTS)["properties"]) == list(load(RESULTS)["properties"])
    records = [get_type_hints(implementation(name))["arguments"].__name__ for name in COMMANDS]
    assert records == list(map(record_name, COMMANDS))


async def test_every_command_gives_what_its_schema_says(repo):
    """`Editor.command` validates each result."""
    repo.write("STATUS.md", note())
    called = set()
    async with editor_for(repo) as editor:

        async def run(verb, **argument):
            called.add(verb)
            return await editor.command(verb, **argument)

        await run("activity", command="ls", exit_code=0)
        await run("save", name="refund-rounding", task="Round", next_action=NEXT, progress=["See `src/billing.py:3`"])
        version = {"from": (await run("note", text="The clock runs fast"))["undo"]}
        repo.turn()
        repo.write("src/billing.py", "changed")
        for name in ("targets", "restore", "page", "list", "overview", "status", "diff", "history", "restoreFiles"):
            await run(name)
        for name in ("rewind", "openDraft", "discardDraft", "openDraft", "saveDraft", "refresh", "autosave", "prune"):
            await run(name)
        await run("review")
        await run("agents")
        await run("settle", name="refund-rounding", open=["pytest"])
        await run("showCommit", commit=repo.git("rev-parse", "HEAD").strip())
        await run("placeCursor", uri=editor.uri(), line=0, character=0)
        await run("showVersion", **version)
        await run("bringBack", **version)
        await run("undo", force=True, **version)
        for name in ("delete", "undelete", "done", "unarchive"):
            await run(name, name="refund-rounding")
        repo.write("docs/SESSION-CHECKPOINT.md", TEAM + "\n### Step 3: Form\n- **Status:** Failed\n")
        await run("replay", uri=editor.uri("docs/SESSION-CHECKPOINT.md"))
        for name in ("adopt", "ignore"):
            await run(name, uri=editor.uri("STATUS.md"))
    assert called == set(COMMANDS)


async def test_a_wrong_argument_is_refused_by_its_key_and_a_foreign_key_is_ignored(repo):
    repo.save()
    async with editor_for(repo) as editor:
        for name, argument, cause in (
            ("restore", {"from": 3}, "wrong: `from` must be string"),
            ("save", {"progress": "one line"}, "wrong: `progress` must be array"),
            ("activity", {"editors": [{"uri": "a", "line": 0}]}, "wrong: `editors.0.line` must be bigger"),
            ("note", {"text": None}, "needs `text`"),
            ("note", {"text": ""}, "needs `text`"),
            ("showVersion", {}, "needs `from`"),
        ):
            with pytest.raises(JsonRpcException, match=cause):
                await editor.command(name, **argument)
        with pytest.raises(JsonRpcException, match="must be object"):
            params = types.ExecuteCommandParams("checkpoint.server.note", ["a line"])
            await editor.client.workspace_execute_command_async(params)
        listed = await editor.command("list", uri=None, ask=True, unsaved=[], agent="claude")
        assert [row["name"] for row in listed["checkpoints"]] == ["refund-rounding"]


def test_handled_messages_are_not_kept():
    protocol = Server().protocol
    protocol.set_writer(io.BytesIO())
    protocol.handle_message(types.InitializeRequest(1, types.InitializeParams(types.ClientCapabilities())))
    opened = types.DidOpenTextDocumentParams(types.TextDocumentItem("file:///a.md", "markdown", 0, ""))
    for _ in range(10):
        protocol.handle_message(types.DidOpenTextDocumentNotification(opened))
    assert len(protocol._request_futures) == 1
