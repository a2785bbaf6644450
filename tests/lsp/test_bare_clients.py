"""A client that has none of the protocol's optional parts, and the ways in which one leaves."""

import asyncio
import json
import os
import subprocess

import pytest
from lsprotocol import types

from tests.lsp.editor import editor_for
from tests.project import COMMAND, NOTE, posix_only


async def test_it_gets_commands_for_actions_and_a_refresh_goes_to_the_file(repo):
    repo.save()
    repo.write("src/billing.py", "changed")
    async with editor_for(repo, profile=None) as editor:
        editor.open()
        (stale,) = await editor.shows("stale-file")
        actions = await editor.actions(stale.range)
        assert {type(action) for action in actions.values()} == {types.Command}
        await editor.command("refresh", uri=editor.uri())
    assert "refreshed:" in repo.read(NOTE)


@pytest.mark.parametrize(("methods", "code"), [(["shutdown", "textDocument/hover"], 0), ([], 1)])
def test_requests_after_shutdown_are_refused_and_an_exit_without_one_fails(folder, methods, code):
    place = {"textDocument": {"uri": "file:///a.md"}, "position": {"line": 0, "character": 0}}
    params = {"initialize": {"capabilities": {}}, "textDocument/hover": place}
    messages = [{"id": name, "method": name, "params": params.get(name)} for name in ("initialize", *methods)]
    bodies = [json.dumps({"jsonrpc": "2.0", **each}).encode() for each in (*messages, {"method": "exit"})]
    sent = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    done = subprocess.run([COMMAND, "lsp"], cwd=folder.root, input=sent, capture_output=True, check=False)
    assert (done.returncode, b"-32600" in done.stdout) == (code, bool(methods))


@posix_only
async def test_a_name_that_is_not_utf8_does_not_end_the_watching(repo):
    repo.save()
    async with editor_for(repo) as editor:
        await editor.shows()
        await asyncio.sleep(0.5)  # for the watch to be set
        try:
            repo.write(os.fsdecode(b"src/caf\xe9.py"))
        except OSError:
            pytest.skip("this file system takes only UTF-8 names")
        repo.write("src/billing.py", "changed")
        await editor.shows("stale-file")
        assert editor.client.messages == []
