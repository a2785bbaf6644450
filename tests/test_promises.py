"""What a release offered keeps working, and what it stored opens. Add to these lists and samples; never edit them."""

import json
import shutil

import frontmatter
import pytest

import checkpoint_lsp
from checkpoint_lsp.cli.arguments import build_parser
from checkpoint_lsp.lsp.commands import COMMANDS
from checkpoint_lsp.rules.engine import RULES
from tests.project import TOP, Project, validate

FORMAT_1 = TOP / "tests/frozen/format-1"


@pytest.fixture
def frozen(tmp_path):
    project = Project(shutil.copytree(FORMAT_1 / "workspace", tmp_path.resolve() / "workspace"))
    shutil.copytree(FORMAT_1 / "store", project.workspace.store.folder, dirs_exist_ok=True)
    return project


def assert_stored_files_follow_their_schemas(root, store):
    records = list(store.glob("*/*.json"))
    assert {record.parent.name for record in records} == {
        "snapshots",
        "notes",
        "trash",
        "undo",
        "conversations",
        "workspace",
    }
    for record in records:
        validate(f"state#{record.parent.name}", json.loads(record.read_bytes()))
    headers = [frontmatter.loads(file.read_text("utf-8")).get("checkpoint_lsp") for file in root.rglob("*.md")]
    assert len([validate("header", header) for header in headers if header]) >= 6


def test_format_1_checkpoints_open_whole(frozen):
    for name in ("as-named", "as-timeline", "as-team", "as-ledger", "finished-part"):
        found = frozen.json("restore", name)["checkpoint"]
        assert (found["task"], found["next_action"], found["freshness"]) == (
            "Round | refunds",
            "Run `pytest -k refund`",
            "verified",
        )
        checkpoint = frozen.workspace.load(found["path"])
        assert checkpoint.texts("progress")[1] == "## Not a heading\nNext: not a label"
        assert checkpoint.texts("tried") == ["One <b> column lost the history"]
    assert "finished-part → as-named" in frozen.ok("restore", "as-named")


def test_format_1_store_opens_whole(frozen):
    assert_stored_files_follow_their_schemas(frozen.root, frozen.workspace.store.folder)
    assert "+# edited after the note" in frozen.ok("diff", "HANDOFF")
    frozen.ok("restore", "--undo")
    assert "edited after the save" in frozen.read("src/orders.py")
    frozen.ok("restore", "as-named", "--files", "--yes")
    assert "edited after the save" not in frozen.read("src/orders.py")
    frozen.ok("undelete", "deleted-part")
    assert frozen.checked("memory/checkpoints/deleted-part.md")["status"] == "valid"


def test_what_is_written_today_follows_the_schemas(frozen):
    shutil.rmtree(frozen.workspace.store.folder)
    frozen.save()
    frozen.write("src/billing.py", "changed")
    frozen.ok("restore", "refund-rounding", "--files", "--yes")
    frozen.ok("delete", "as-named")
    payload = {
        "hook_event_name": "PostToolUse",
        "session_id": "a",
        "tool_name": "Write",
        "tool_input": {"file_path": "HANDOFF.md"},
    }
    frozen.spawn("hook", "--host", "claude", stdin=json.dumps(payload).encode())
    frozen.ok("autosave")
    assert_stored_files_follow_their_schemas(frozen.root, frozen.workspace.store.folder)


@pytest.mark.parametrize("command", ["list", "restore"])
def test_json_keys_stay(frozen, command):
    def keys(value):
        children = (
            value.items()
            if isinstance(value, dict)
            else (("", each) for each in value)
            if isinstance(value, list)
            else ()
        )
        return {(key, *rest) for key, child in children for rest in keys(child) | {()}}

    then = validate("output", json.loads((FORMAT_1 / f"{command}.json").read_bytes()))
    assert keys(then) <= keys(frozen.json(command, *["as-named"] * (command == "restore")))


def test_public_names_stay():
    names = json.loads((FORMAT_1 / "names.json").read_bytes())
    extension = json.loads((TOP / "client-vscode/package.json").read_bytes())["contributes"]
    commands = build_parser()._subparsers._group_actions[0].choices
    assert set(names["rules"]) <= set(RULES)
    assert set(names["python"]) <= set(checkpoint_lsp.__all__)
    assert set(names["server_commands"]) <= set(COMMANDS)
    assert set(names["editor_commands"]) <= {command["command"] for command in extension["commands"]}
    assert set(names["editor_settings"]) <= set(extension["configuration"]["properties"])
    for command, flags in names["commands"].items():
        assert set(flags) <= set(commands[command]._option_string_actions)
