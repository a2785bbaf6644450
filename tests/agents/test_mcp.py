import os

from mcp import Client, StdioServerParameters

from tests.project import COMMAND, NEXT, NOTE, validate

FIELDS = {"name": "refund-rounding", "task": "Round refunds", "next_action": NEXT, "files": ["src/billing.py"]}


async def test_the_official_client_goes_through_a_checkpoints_life(repo):
    async with Client(
        StdioServerParameters(command=COMMAND, args=["mcp"], cwd=repo.root / "src", env=dict(os.environ))
    ) as client:

        async def call(verb, **arguments):
            return await client.call_tool(f"checkpoint_{verb}", arguments)

        hints = {tool.name.removeprefix("checkpoint_"): tool.annotations for tool in (await client.list_tools()).tools}
        assert {name for name, hint in hints.items() if hint.read_only_hint} == {"restore", "check", "list", "diff"}
        assert {name for name, hint in hints.items() if not hint.read_only_hint} == {"save", "note", "refresh", "done"}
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
