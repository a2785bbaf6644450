import ntpath
import os
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ListRootsResult, Root

from checkpoint_lsp.agents.mcp import roots as mcp_roots
from tests.agents.mcp_client import call_tool, listing
from tests.project import COMMAND, NEXT, NOTE, posix_only, validate

FIELDS = {"name": "refund-rounding", "task": "Round refunds", "next_action": NEXT, "files": ["src/billing.py"]}


async def test_the_official_client_goes_through_a_checkpoints_life(repo):
    async with Client(
        StdioServerParameters(command=COMMAND, args=["mcp"], cwd=repo.root / "src", env=dict(os.environ))
    ) as client:

        async def call(verb, **arguments):
            return await client.call_tool(f"checkpoint_{verb}", arguments)

        hints = {tool.name.removeprefix("checkpoint_"): tool.annotations for tool in (await client.list_tools()).tools}
        assert {name for name, hint in hints.items() if hint.read_only_hint} == {
            "restore",
            "check",
            "list",
            "diff",
            "status",
            "review",
        }
        assert {name for name, hint in hints.items() if not hint.read_only_hint} == {
            "save",
            "note",
            "settle",
            "refresh",
            "done",
        }
        assert not any(hint.destructive_hint for hint in hints.values())
        assert (await call("restore")).structured_content["checkpoint"] is None
        refused = await call("save", **FIELDS | {"next_action": "TBD"})
        assert (refused.is_error, refused.structured_content["findings"][0]["rule"]) == (True, "missing-next-action")
        assert (await call("save", **FIELDS)).structured_content["checkpoint"]["status"] == "valid"
        assert "pass update" in (await call("save", **FIELDS)).content[0].text
        repo.write("src/billing.py", "changed\n")
        assert validate("output", (await call("restore")).structured_content)["checkpoint"]["status"] == "stale"
        for verb in ("check", "list"):
            assert validate("output", (await call(verb)).structured_content)["checkpoints"][0]["freshness"] == "changed"
        assert "+changed" in (await call("diff")).structured_content["diff"]
        assert NEXT in (await client.read_resource("checkpoint://latest")).contents[0].text
        assert (await call("done", name="src/billing.py")).is_error
        assert not (await call("done", name="refund-rounding")).is_error
        assert (await call("list")).structured_content["checkpoints"] == []
        repo.write("HANDOVER.md", f"## Next\n{NEXT}\n## Done\n" + "- One more refund case passes\n" * 400)
        assert "found by convention" in (await call("list")).content[0].text
        omitted = [(await call("restore", full=full)).structured_content["omitted"] for full in (False, True)]
        assert list(map(len, omitted)) == [1, 0]


async def test_an_agent_saves_a_plan_reviews_it_and_settles_it(repo):
    async with Client(
        StdioServerParameters(command=COMMAND, args=["mcp"], cwd=repo.root, env=dict(os.environ))
    ) as client:

        async def call(verb, **arguments):
            return await client.call_tool(f"checkpoint_{verb}", arguments)

        plan = ["Shorten `src/orders.py`", NEXT]
        await call("save", **FIELDS | {"next_action": plan}, constraints=["Keep the v1 API"], progress=["3 of 4 pass"])
        repo.work("Tidy", "src/orders.py")
        first, _ = validate("output", (await call("review")).structured_content)["items"]
        assert (first["text"], first["commits"][0]["paths"]) == (plan[0], ["src/orders.py"])
        refused = await call("settle", done=[first["id"]], replace=[{"line": "3 of 4"}])
        assert (refused.is_error, "[x]" in repo.read(NOTE)) == (True, False)
        settled = await call("settle", done=[first["id"]], replace=[{"line": "3 of 4", "text": "6 of 6 pass"}])
        assert settled.structured_content["checkpoint"]["next_action"] == NEXT
        assert "- 6 of 6 pass\n" in repo.read(NOTE) and "- Keep the v1 API\n" in repo.read(NOTE)
        repo.write("AGENTS.md", "Orders are in `src/orders.py`.\n")
        repo.git("rm", "-q", "src/orders.py")
        for arguments in ({}, {"name": "AGENTS.md"}):
            (file,) = validate("output", (await call("check", **arguments)).structured_content)["instructions"]
            assert [each["rule"] for each in file["findings"]] == ["dead-link"]


async def test_an_agent_adds_to_its_checkpoint_and_no_argument_is_dropped(repo):
    async with Client(
        StdioServerParameters(command=COMMAND, args=["mcp"], cwd=repo.root, env=dict(os.environ))
    ) as client:

        async def call(verb, **arguments):
            return await client.call_tool(f"checkpoint_{verb}", arguments)

        misspelt = await call("save", **FIELDS, blocker=["The bank's sandbox is down"])
        assert (misspelt.is_error, repo.exists(NOTE)) == (True, False)
        assert "does not know blocker." in misspelt.content[0].text and "blockers" in misspelt.content[0].text
        assert (await call("restore", named="x")).is_error
        assert "Give the task" in (await call("save", name="refund-rounding", next_action=NEXT)).content[0].text
        await call("save", **FIELDS)
        assert not (await call("save", name="refund-rounding", update=True, progress=["Wrote 3 tests"])).is_error
        assert not (await call("note", text="The clock runs fast")).is_error
        assert all(text in repo.read(NOTE) for text in ("Wrote 3 tests", "The clock runs fast", NEXT))
        repo.write("src/billing.py", "changed\n")
        refreshed = (await call("refresh", name="refund-rounding")).structured_content
        assert ("+changed" in refreshed["diff"], refreshed["checkpoint"]["freshness"]) == (True, "verified")
        assert repo.events() == ["refresh", "note", "update", "save"]


def connected(folder, *arguments, roots=None, **variables):
    async def list_roots(_):
        return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in roots])

    server = StdioServerParameters(command=COMMAND, args=["mcp", *arguments], cwd=folder, env=os.environ | variables)
    return Client(server, list_roots_callback=list_roots if roots else None)


@pytest.mark.parametrize("is_told", [True, False], ids=["by its roots", "by its folder"])
async def test_a_save_goes_into_the_clients_work_tree(repo, is_told):
    repo.git("worktree", "add", "-q", "-b", "side", "../side by side")
    side = repo.root.with_name("side by side")
    started, roots = (repo.root, [side]) if is_told else (side, None)
    async with connected(started, roots=roots, CLAUDE_PROJECT_DIR=str(repo.root)) as client:
        await client.call_tool("checkpoint_save", FIELDS)
    assert ((side / NOTE).exists(), repo.exists(NOTE)) == (True, False)


async def test_a_wrong_root_is_refused_by_name(repo):
    before = repo.tree()
    async with connected(repo.root, "--root", "gone") as client:
        result = await client.call_tool("checkpoint_save", FIELDS)
    assert (result.is_error, "gone is not a folder" in result.content[0].text, repo.tree()) == (True, True, before)


UNEXPANDED = ["--root", "${workspaceFolder}"]
USELESS_ROOTS = {
    "an error": {"error": {"code": -32603, "message": "No workspace"}},
    "no answer": {},
    "another machine's": listing("vscode-remote://wsl%2Bubuntu/home/shop"),
    "gone or relative": listing("file:///gone", "/gone", "src", ""),
    "no list": {"result": {"roots": "shop"}},
    "no URIs": {"result": {"roots": [None, {"uri": 3}, {}]}},
}


@pytest.mark.parametrize("roots", USELESS_ROOTS.values(), ids=USELESS_ROOTS)
def test_with_useless_roots_its_own_folder_is_served(repo, roots):
    result = call_tool([COMMAND, "mcp", *UNEXPANDED], repo.root, "checkpoint_save", FIELDS, roots=roots)
    assert (result["isError"], repo.exists(NOTE)) == (False, True)


@pytest.mark.parametrize("is_listed", [True, False], ids=["as a root", "in Cursor's variable"])
def test_a_bare_path_is_taken_as_it_is(repo, is_listed):
    side = repo.root.with_name("50%20off #1")
    repo.git("worktree", "add", "-q", "-b", "side", str(side))
    told = {"roots": listing("nonsense:", side)} if is_listed else {"variables": {"WORKSPACE_FOLDER_PATHS": str(side)}}
    call_tool([COMMAND, "mcp"], repo.root, "checkpoint_save", FIELDS, **told)
    assert ((side / NOTE).exists(), repo.exists(NOTE)) == (True, False)


@pytest.mark.parametrize("folder", [".", ".cursor/plugins/local/checkpoint"])
@pytest.mark.parametrize(("flags", "roots"), [(UNEXPANDED, None), ([], USELESS_ROOTS["an error"])])
def test_the_home_folder_does_not_stand_in_for_a_project(folder, flags, roots):
    (started := Path.home() / folder).mkdir(parents=True, exist_ok=True)
    result = call_tool([COMMAND, "mcp", *flags], started, "checkpoint_save", FIELDS, roots=roots)
    assert ("is no project" in result["content"][0]["text"], list(Path.home().rglob("memory"))) == (True, [])


@pytest.mark.parametrize(
    ("root", "path"),
    [
        ("file:///c%3A/My%20shop", r"C:\My shop"),
        ("/c:/shop", "c:/shop"),
        ("file://server/share/a", r"\\server\share\a"),
    ],
)
def test_a_root_on_windows_keeps_its_drive(monkeypatch, root, path):
    windows = SimpleNamespace(isabs=ntpath.isabs, isdir=lambda _: True)
    monkeypatch.setattr(mcp_roots, "os", SimpleNamespace(path=windows))
    assert PureWindowsPath(str(mcp_roots.folder_of(root))) == PureWindowsPath(path)


@posix_only
@pytest.mark.parametrize("start", ["file://", "file:", "FILE://localhost"])
def test_a_root_may_start_in_any_way_that_a_uri_can(folder, start):
    assert mcp_roots.folder_of(start + folder.root.as_uri().removeprefix("file://")) == folder.root


async def test_a_number_names_a_checkpoint_and_unsaved_work_needs_none(claude):
    claude.write("src/vouchers.py", "LIFE = 30\n")
    async with connected(claude.project.root) as client:
        result = await client.call_tool("checkpoint_restore", {})
        assert (validate("output", result.structured_content)["checkpoint"], result.is_error) == (None, False)
        assert "src/vouchers.py" in result.content[0].text
        claude.project.save()
        assert NEXT in (await client.call_tool("checkpoint_restore", {"name": 1})).content[0].text


async def test_an_agent_hears_what_was_not_kept_and_what_can_be_had_back(repo):
    repo.write("huge.dat", "x" * 3_000_000)
    async with Client(
        StdioServerParameters(command=COMMAND, args=["mcp"], cwd=repo.root, env=dict(os.environ))
    ) as client:
        saved = await client.call_tool("checkpoint_save", FIELDS)
        assert ("huge.dat" in saved.content[0].text, len(saved.structured_content["warnings"])) == (True, 1)
        repo.git("clean", "-fdq")
        for tool in ("checkpoint_restore", "checkpoint_list"):
            assert "checkpoint undelete refund-rounding" in (await client.call_tool(tool, {})).content[0].text


async def test_a_refresh_does_not_claim_to_have_accepted_a_deleted_file(repo):
    async with connected(repo.root) as client:
        await client.call_tool("checkpoint_save", FIELDS)
        (repo.root / "src/billing.py").unlink()
        text = (await client.call_tool("checkpoint_refresh", {"name": "refund-rounding"})).content[0].text
        assert f"Nothing was refreshed in {NOTE}. It is still stale" in text


async def test_a_noted_line_has_a_redaction_notice_only_if_something_was_hidden(repo):
    async with connected(repo.root) as client:
        await client.call_tool("checkpoint_save", FIELDS)
        for line, has_notice in (("The log shows [redacted] there", False), ("password: Harbour42!", True)):
            text = (await client.call_tool("checkpoint_note", {"text": line})).content[0].text
            assert ("looked like a password" in text) is has_notice
