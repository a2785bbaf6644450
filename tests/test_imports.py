"""What a hook or a warm command loads decides how long it takes."""

import json
import os

import pytest

from tests.project import NOTE

START = {"hook_event_name": "SessionStart", "session_id": "a"}
WRITE = {"hook_event_name": "PostToolUse", "session_id": "a", "tool_name": "Write", "tool_input": {"file_path": NOTE}}
HOOK = ("hook", "--host", "claude")


def imported(project, arguments, payload=None):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = project.spawn(*arguments, stdin=json.dumps(payload).encode(), env=environment)
    return result.out, {line.rpartition("|")[2].strip() for line in result.err.splitlines()}


@pytest.mark.parametrize("payload", [START, WRITE], ids=["start", "write"])
def test_a_hook_never_loads_rich(repo, payload):
    repo.write(NOTE, "## Next\nFix the rounding in `src/gone.py`\n")
    output, modules = imported(repo, HOOK, payload)
    assert "dead-link" in output
    assert not modules & {"rich", "pygls", "mcp"}


@pytest.mark.parametrize("arguments", [HOOK, ("restore",)], ids=["hook", "restore"])
def test_text_that_was_read_before_needs_no_parser(repo, arguments):
    repo.write(".checkpoint.toml", "[autosave]\nkeep = 3\n")
    repo.write("AGENTS.md", "Read `STATUS.md` first.\n")
    repo.write("STATUS.md", "## Done\n- Cents\n## Next\n- Add the form\n")
    repo.save()
    repo.ok("restore")
    output, modules = imported(repo, arguments, START)
    assert "refund-rounding" in output
    assert not modules & {"checkpoint_lsp.note.parser.parse", "chardet", "yaml", "tomllib", "fastjsonschema", "rich"}


def test_a_hook_with_no_work_opens_no_workspace(repo):
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}
    _, modules = imported(repo, HOOK, payload)
    assert "checkpoint_lsp.agents.hooks.main" in modules
    assert "checkpoint_lsp.workspace.workspace" not in modules


def loaded_around(project, tool, **arguments):
    """The modules that the hooks before and after a tool load."""
    call = {"session_id": "a", "tool_name": tool, "tool_input": arguments}
    return [imported(project, HOOK, {"hook_event_name": name, **call})[1] for name in ("PreToolUse", "PostToolUse")]


def test_a_word_in_an_argument_costs_a_hook_nothing(repo):
    repo.save()
    plain = loaded_around(repo, "Bash", command="ls models/")
    assert not any("checkpoint_lsp.agents.hooks.dispatch" in modules for modules in plain)
    for command in ("ls checkpoints/", "grep -rn migrate src"):
        assert loaded_around(repo, "Bash", command=command) == plain


@pytest.mark.parametrize(("path", "is_opened"), [("README.md", False), ("ci.yml", False), ("HANDOFF.md", True)])
def test_a_write_opens_a_workspace_only_for_a_possible_note(repo, path, is_opened):
    loaded = loaded_around(repo, "Write", file_path=str(repo.write(path, "text")))
    assert ["checkpoint_lsp.workspace.workspace" in modules for modules in loaded] == [is_opened, is_opened]
