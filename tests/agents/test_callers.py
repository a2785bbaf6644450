"""Two conversations on one branch, each with its own checkpoint, write without naming it."""

import os

from mcp import Client, StdioServerParameters

from tests.project import COMMAND, NEXT, NOTE

OTHER = "memory/checkpoints/dutch-vat.md"


def save_one_each(host):
    host.execute(f"checkpoint save refund-rounding --task 'Round refunds' --next '{NEXT}'", "one")
    host.execute(f"checkpoint save dutch-vat --task 'Charge VAT' --next '{NEXT}'", "two")


def test_in_the_shell_each_writes_into_its_own(host):
    save_one_each(host)
    host.execute('checkpoint note "Cents are integers"', "one")
    host.execute("cd .. && checkpoint save --update --progress 'The rate is 21%'", "two")
    texts = [host.project.read(path) for path in (NOTE, OTHER)]
    assert [("Cents are" in text, "21%" in text) for text in texts] == [(True, False), (False, True)]
    assert host.project.run("note", "Cents are integers").code == 1


async def test_over_mcp_too_and_a_third_is_refused(claude):
    save_one_each(claude)
    project = claude.project
    async with Client(
        StdioServerParameters(command=COMMAND, args=["mcp"], cwd=project.root, env=dict(os.environ))
    ) as client:

        async def call(conversation, verb, **arguments):
            tool = f"mcp__checkpoint__checkpoint_{verb}"
            claude.fire("PreToolUse", conversation, tool_name=tool, tool_input=arguments)
            return await client.call_tool(f"checkpoint_{verb}", arguments)

        await call("one", "note", text="Cents are integers")
        await call("two", "save", update=True, progress=["The rate is 21%"])
        refused = await call("three", "note", text="Whose is this")
    assert (refused.is_error, NOTE in refused.content[0].text, OTHER in refused.content[0].text) == (True, True, True)
    texts = [project.read(path) for path in (NOTE, OTHER)]
    assert [("Cents are" in text, "21%" in text) for text in texts] == [(True, False), (False, True)]


def test_a_conversation_with_two_of_its_own_is_refused(claude):
    save_one_each(claude)
    claude.execute("checkpoint restore dutch-vat", "one")
    claude.execute("checkpoint note 'Cents are integers' || true", "one")
    assert ["Cents are" in claude.project.read(path) for path in (NOTE, OTHER)] == [False, False]
