"""What a release offered keeps working, and what it stored opens. Add to these lists and samples; never edit them."""

import json
import shutil
import time
from datetime import datetime
from pathlib import Path

import frontmatter
import pytest

import checkpoint_lsp
from checkpoint_lsp.actions.set_up_choice import chosen_commands
from checkpoint_lsp.claims.context import CheckContext
from checkpoint_lsp.cli.arguments import build_parser
from checkpoint_lsp.conversations.journal import Journals
from checkpoint_lsp.lsp.commands import COMMANDS
from checkpoint_lsp.rules.engine import RULES
from checkpoint_lsp.store.drafts import Drafts
from checkpoint_lsp.store.user import Capture, choose_capture, forgotten_everywhere, user_folder
from tests.lsp.editor import editor_for
from tests.project import HANDOFF, LONG_AGO, NOTE, TOP, Project, posix_only, validate

FORMAT_1 = TOP / "tests/frozen/format-1"
FORMAT_2 = TOP / "tests/frozen/format-2"
FORMAT_3 = TOP / "tests/frozen/format-3"
JOURNAL_1 = TOP / "tests/frozen/journal-1"
DRAFT_1 = TOP / "tests/frozen/draft-1"
DRAFT_2 = TOP / "tests/frozen/draft-2"
DOUBTS_1 = TOP / "tests/frozen/doubts-1"
UPKEEP_1 = TOP / "tests/frozen/upkeep-1"
WORK_TREES_1 = TOP / "tests/frozen/work-trees-1"
REMOVED_SERVER_COMMANDS = {"draft", "validate"}
"""docs/changelog.md says what takes their place."""


def thawed(sample, tmp_path):
    project = Project(shutil.copytree(sample / "workspace", tmp_path.resolve() / "workspace"))
    shutil.copytree(sample / "store", project.workspace.store.folder, dirs_exist_ok=True)
    return project


@pytest.fixture
def frozen(tmp_path):
    return thawed(FORMAT_1, tmp_path)


def assert_history_follows_its_schema(store):
    lines = [
        validate("state#history", json.loads(line))
        for line in (store.folder / "history.jsonl").read_bytes().splitlines()
    ]
    snapshots = [json.loads(store.blob(line["snapshot"])) for line in lines if "snapshot" in line]
    parts = [part for snapshot in snapshots for part in validate("state#snapshot", snapshot)["parts"]]
    assert [validate("state#part", json.loads(store.blob(part))) for part in parts]


def assert_stored_files_follow_their_schemas(root, store, more=()):
    records = list(store.glob("*/*.json"))
    assert {record.parent.name for record in records} == {"notes", "conversations", "workspace", *more}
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
    assert_stored_files_follow_their_schemas(frozen.root, frozen.workspace.store.folder, ["snapshots", "trash", "undo"])
    assert "+# edited after the note" in frozen.ok("diff", "HANDOFF")
    frozen.ok("restore", "--undo")
    assert "edited after the save" in frozen.read("src/orders.py")
    frozen.ok("restore", "as-named", "--files", "--yes")
    assert "edited after the save" not in frozen.read("src/orders.py")
    frozen.ok("undelete", "deleted-part")
    assert frozen.checked("memory/checkpoints/deleted-part.md")["status"] == "valid"


def test_all_that_format_1_stored_shows_in_the_history(frozen):
    versions = frozen.versions()
    names = {event: {each["name"] for each in versions if each["event"] == event} for event in frozen.events()}
    assert names == {
        "delete": {"finished-part", "deleted-part"},
        "save": {"finished-part", "as-named", "as-timeline", "as-team", "as-ledger"},
        "restore": {None},
        "baseline": {"HANDOFF"},
    }
    assert all(version["files"] for version in versions)
    (frozen.workspace.store.folder / "migrated").unlink()
    assert frozen.versions() == versions


def test_migrated_versions_come_back_after_a_collection_and_without_the_old_blobs(frozen):
    by_event = {version["event"]: version["id"] for version in frozen.versions()}
    frozen.ok("prune")
    assert not (frozen.workspace.store.folder / "blobs").exists()
    frozen.ok("restore", "--from", by_event["restore"], "--files", "--yes")
    assert "edited after the save" in frozen.read("src/orders.py")
    frozen.ok("restore", "--from", by_event["baseline"], "--files", "--yes")
    assert "edited after the note" not in frozen.read("src/taxes.py")
    frozen.ok("undelete", "deleted-part")
    assert frozen.checked("memory/checkpoints/deleted-part.md")["task"] == "Round | refunds"


@posix_only
def test_the_migration_makes_the_store_private(frozen):
    frozen.ok("history")
    assert [each for each in frozen.workspace.store.folder.rglob("*") if each.stat().st_mode & 0o077] == []


def test_format_2_opens_whole(tmp_path):
    project = thawed(FORMAT_2, tmp_path)
    store, then = project.workspace.store, json.loads((FORMAT_2 / "history.json").read_bytes())["versions"]
    assert_history_follows_its_schema(store)
    for old, new in zip(then, project.versions(), strict=True):
        assert old | {"time": None} == {key: new[key] for key in old} | {"time": None}
    assert len(project.kept()) == 10
    assert "+# edited after the save" in project.ok("diff", "refund-rounding")
    project.update("--next", "Run `make lint`")
    assert "Run `make check`" not in project.read("memory/checkpoints/refund-rounding.md")


@pytest.mark.parametrize(
    ("command", "path", "text"),
    [
        (["restore", "--undo"], "src/orders.py", "wrecked"),
        (["undelete", "deleted-part"], "memory/checkpoints/deleted-part.md", "Round | refunds"),
    ],
)
def test_format_2_gives_back_what_it_kept(tmp_path, command, path, text):
    project = thawed(FORMAT_2, tmp_path)
    project.ok(*command)
    assert text in project.read(path)


@pytest.mark.parametrize("sample", [FORMAT_1, FORMAT_2, DRAFT_1], ids=lambda sample: sample.name)
def test_a_store_of_an_earlier_format_follows_its_folder_with_every_version_and_id(tmp_path, sample):
    project = thawed(sample, tmp_path)
    project.git("init", "-q")
    before = project.versions(), project.kept()
    moved = Project(project.root.rename(project.root.with_name("moved")))
    assert (moved.versions(), moved.kept()) == before != ([], set())
    successor = Project.create(project.root)
    successor.git("init", "-q")
    assert successor.versions() == []


def test_format_3_opens_whole_where_its_repository_has_moved_to(tmp_path, monkeypatch):
    project = Project(shutil.copytree(FORMAT_3 / "committed", tmp_path.resolve() / "workspace"))
    project.git("init", "-q", "-b", "main")
    project.commit(date=LONG_AGO)  # the very commit that its snapshots name, and the same first line of the reflog
    shutil.copytree(FORMAT_3 / "workspace", project.root, dirs_exist_ok=True)
    shutil.copytree(FORMAT_3 / "store", user_folder() / ("0" * 20))
    validate("state#owner", json.loads((FORMAT_3 / "store/owner.json").read_bytes()))
    then = json.loads((FORMAT_3 / "history.json").read_bytes())["versions"]
    monkeypatch.setattr(time, "time", lambda: datetime.fromisoformat(then[0]["time"]).timestamp() + 60)
    choose_capture(Capture.WORDS)
    assert_history_follows_its_schema(project.workspace.store)
    assert [old | {key: new[key] for key in old} for old, new in zip(then, project.versions(), strict=True)] == then
    assert ("src/orders.py", b"rounded\n") in project.kept()
    project.ok("restore", "--undo")
    assert (project.read("src/billing.py"), project.exists("src/extra.py")) == ("wrecked\n", True)
    project.ok("rewind", next(each["id"] for each in then if each["summary"] == "Round half up"), "--yes")
    assert (project.read("src/billing.py"), project.exists("src/extra.py")) == ("rate = 2\n", False)


def test_the_first_journal_and_set_up_open_whole(tmp_path, monkeypatch):
    project = thawed(JOURNAL_1, tmp_path)
    store, then = project.workspace.store, json.loads((JOURNAL_1 / "unsaved.json").read_bytes())
    validate(
        "state#user", json.loads(shutil.copy(JOURNAL_1 / "user.json", store.folder.parent / "user.json").read_bytes())
    )
    (file,) = Journals(store).folder.iterdir()
    lines = [validate("state#journal", json.loads(line)) for line in file.read_bytes().splitlines() if line]
    monkeypatch.setattr(time, "time", lambda: lines[-1]["time"] + 60)  # journals expire
    assert list(map(len, Journals(store).read_all().values())) == [len(lines)]
    unsaved = project.json("restore")["unsaved"]
    assert {key: unsaved[key] for key in then} | {"time": None} == then | {"time": None}
    assert [validate("state#set-ups", json.loads(each.read_bytes())) for each in store.folder.glob("set-ups/*")]
    project.ok("init", "--remove")
    assert project.read(".gemini/settings.json") == '{ "hooks": {} }'


def test_the_first_answers_plans_and_dismissals_open_whole(tmp_path, monkeypatch):
    sample = JOURNAL_1.with_name("conversations-1")
    project = thawed(sample, tmp_path)
    store = project.workspace.store
    for file in (JOURNAL_1 / "user.json", sample / "forgotten.json"):
        validate(f"state#{file.stem}", json.loads(Path(shutil.copy(file, store.folder.parent)).read_bytes()))
    (file,) = Journals(store).folder.iterdir()
    lines = [validate("state#journal", json.loads(line)) for line in file.read_bytes().splitlines() if line]
    monkeypatch.setattr(time, "time", lambda: lines[-1]["time"] + 60)
    assert list(map(len, Journals(store).read_all().values())) == [len(lines)]
    briefing = project.ok("restore", "--conversation", "one")
    assert all(fact in briefing for fact in ("Which store?", "Memcached", "> 2. Evict", "test_evicts", "plan.md"))
    (record,) = store.conversations.all().values()
    assert (record.closed, forgotten_everywhere()) == (1798790040.5, 1798789899.5)


async def test_the_first_drafts_layouts_and_undos_open_whole(tmp_path):
    project = thawed(DRAFT_1, tmp_path)
    store = project.workspace.store
    assert_history_follows_its_schema(store)
    records = [validate("state#drafts", json.loads(each.read_bytes())) for each in store.folder.glob("drafts/*.json")]
    assert len(records) == 2
    async with editor_for(project) as editor:
        page = await editor.command("page")
        assert (page["layout"]["orientation"], page["editors"][0]["selections"]) == (1, "1:1-2:5")
        for has_the_note in (False, True):
            await editor.command("undo", **{"from": project.versions()[0]["id"]})
            assert ("clock" in project.read(NOTE)) is has_the_note
        await editor.command("openDraft", undo=True)
        assert "Discarded words" in next(store.folder.glob("drafts/*/*.md")).read_text("utf-8")
        await editor.command("openDraft", undo=True)
        await editor.command("saveDraft")
    assert "Drafted words" in project.read(NOTE)


def test_a_draft_from_a_conversation_and_the_records_of_a_saved_one_open_whole(repo):
    store = repo.workspace.store
    shutil.copytree(DRAFT_2 / "store", store.folder, dirs_exist_ok=True)
    for record in store.folder.glob("*/*.json"):
        validate(f"state#{record.parent.name}", json.loads(record.read_bytes()))
    (draft,) = Drafts(store).all()
    assert (draft.is_chosen, draft.conversation, draft.opened > draft.conversation_time > 0) == (True, "6ac9a32c", True)
    assert store.conversations.get("7c512b48").saved_in == "memory/checkpoints/charge-dutch-vat.md"
    assert store.conversations.get("6ac9a32c").left_out == 1798886673.320043


def test_the_first_doubts_and_a_conversations_earlier_checkpoints_open_whole(tmp_path):
    workspace = thawed(DOUBTS_1, tmp_path).workspace
    for record in workspace.store.folder.glob("*/*.json"):
        validate(f"state#{record.parent.name}", json.loads(record.read_bytes()))
    for path in (NOTE, "memory/checkpoints/mail-receipts.md"):  # one has it in the header, and one in the store
        checkpoint = workspace.load(path)
        assert CheckContext(workspace, checkpoint).past.earlier_doubt(checkpoint.steps[0].span).base
    (conversation,) = workspace.store.conversations.all().values()
    assert conversation.own_paths == (NOTE, "memory/checkpoints/mail-receipts.md")


def test_the_first_confirmed_lines_subagent_usage_and_offers_open_whole(tmp_path):
    project = thawed(UPKEEP_1, tmp_path)
    workspace = project.workspace
    for record in workspace.store.folder.glob("*/*.json"):
        validate(f"state#{record.parent.name}", json.loads(record.read_bytes()))
    validate("header", frontmatter.loads(project.read(NOTE))["checkpoint_lsp"])
    for path in (NOTE, HANDOFF):  # one has it in the header, and one in the store
        checkpoint = workspace.load(path)
        past, step = CheckContext(workspace, checkpoint).past, checkpoint.steps[0].span
        assert past.is_confirmed(step)
        assert past.earlier_doubt(step).base == "b7aca43600ca85892704aed9d5da5b4f3dc00a0d"
    ((key, conversation),) = workspace.store.conversations.all().items()
    assert conversation.asked_about == "e28ba20caf24c3a8b98ef714d9d0e84a2f8b0bdf"
    assert (conversation.compactions, conversation.has_delegated) == (2, True)
    assert (workspace.store.state().settled_path, workspace.store.state().settled) == (NOTE, 1798865208.3933582)
    journals = Journals(workspace.store)
    (file,) = journals.folder.iterdir()
    lines = [validate("state#journal", json.loads(line)) for line in file.read_bytes().splitlines() if line]
    entries = journals.read(key)
    assert len(entries) == len(lines)
    assert [(each.usage.agent, each.usage.model, each.usage.tokens) for each in entries if each.usage] == [
        ("Explore", "small", 1200)
    ]


@pytest.mark.parametrize("host", ["claude", "cursor", "copilot", "codex"])
def test_the_hook_lines_of_the_first_release_still_brief(frozen, host):
    frozen.save()
    result = frozen.spawn("hook", "--host", host, stdin=b'{"hook_event_name": "SessionStart"}')
    assert "# Checkpoint: refund-rounding" in result.out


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
    frozen.turn()
    frozen.write("src/orders.py", "changed")
    frozen.ok("rewind", "--yes")
    validate("state#owner", json.loads((frozen.workspace.store.folder / "owner.json").read_bytes()))
    frozen.update("--progress", "Wrote `test_refund`")
    assert_stored_files_follow_their_schemas(frozen.root, frozen.workspace.store.folder)
    assert_history_follows_its_schema(frozen.workspace.store)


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


def test_a_set_up_for_all_work_trees_and_a_note_of_uncommitted_work_open(tmp_path):
    project = Project(shutil.copytree(WORK_TREES_1 / "workspace", tmp_path.resolve() / "workspace"))
    project.git("init", "-q", "-b", "main")
    choice = Path(shutil.copy(WORK_TREES_1 / "checkpoint-set-up.json", project.root / ".git"))
    validate("state#set-up-choice", json.loads(choice.read_bytes()))
    assert chosen_commands(project.workspace.git) == {"gemini": "checkpoint"}
    files = project.workspace.load("memory/checkpoints/bounce-retry.md").header.files
    assert [(each.path, each.committed) for each in files] == [
        ("src/mail.py", "8ce352ac2044998041d9"),
        ("src/retry.py", "none"),
    ]


def test_public_names_stay():
    names = json.loads((FORMAT_1 / "names.json").read_bytes())
    extension = json.loads((TOP / "client-vscode/package.json").read_bytes())["contributes"]
    commands = build_parser()._subparsers._group_actions[0].choices
    assert set(names["rules"]) <= set(RULES)
    assert set(names["python"]) <= set(checkpoint_lsp.__all__)
    assert set(names["server_commands"]) - set(COMMANDS) == REMOVED_SERVER_COMMANDS
    assert set(names["editor_commands"]) <= {command["command"] for command in extension["commands"]}
    assert set(names["editor_settings"]) <= set(extension["configuration"]["properties"])
    for command, flags in names["commands"].items():
        assert set(flags) <= set(commands[command]._option_string_actions)
