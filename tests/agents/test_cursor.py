"""Each set-up in the stand-in for Cursor."""

import shutil
from pathlib import Path

import pytest

from checkpoint_lsp.conversations.entries import EntryKind, EntryState
from checkpoint_lsp.conversations.journal import Journals
from checkpoint_lsp.conversations.users_words import CARRY_ON, GO_AHEAD, ONLY_AT_THE_START
from tests.agents.cursor import Cursor
from tests.agents.hooks import Host
from tests.project import COMMAND, NEXT, NOTE, TOP, note

REQUEST = "Make vouchers lapse after thirty days"
WAYS = [
    *(("editor", shell) for shell in ("sh", "bash", "fish", "pwsh")),
    *(("command line", shell) for shell in ("sh", "bash", "pwsh")),
]


@pytest.fixture
def project(repo):
    Host("cursor", repo)
    repo.commit("Set up")
    return repo


def recorded(project, kind):
    return [
        each
        for entries in Journals(project.workspace.store).read_all().values()
        for each in entries
        if each.kind is kind
    ]


def assert_a_conversation_is_handed_over(project, **options):
    project.save()
    first = Cursor(project, **options).open()
    assert first.ask(REQUEST).count(GO_AHEAD) == 1
    first.write("src/vouchers.py", "LIFE = 30\n")
    first.run("npm run build", 1, "Cannot find module './expiry'")
    told = Cursor(project, conversation="two", **options).ask("Go on")
    for fact in (REQUEST, "src/vouchers.py", "npm run build"):
        assert fact in told
    assert [each.text for each in recorded(project, EntryKind.RUN)] == ["npm run build"]


@pytest.mark.parametrize(("part", "shell"), WAYS)
def test_a_conversation_is_handed_over_in_every_shell(project, part, shell):
    assert_a_conversation_is_handed_over(project, part=part, shell=shell)


def test_a_path_with_a_space_is_called_in_every_shell(repo):
    command = repo.root.with_name("Application Support") / Path(COMMAND).name
    command.parent.mkdir()
    shutil.copy(COMMAND, command)
    repo.ok("init", "--user", "--agent", "cursor", "--command", str(command))
    repo.save()
    for number, (part, shell) in enumerate(way for way in WAYS if shutil.which(way[1])):
        assert NEXT in Cursor(repo, part, shell, conversation=str(number)).open().start_text, (part, shell)


def install_plugin(project):
    shutil.copytree(TOP / "plugin", Path.home() / ".cursor/plugins/local/checkpoint")
    project.ok("init", "--capture", "words")


SET_UPS = {
    "user": lambda project: project.ok("init", "--user", "--agent", "cursor"),
    "plugin": install_plugin,
    "extension": lambda project: project.ok("init", "--extension", "--agent", "cursor", "--command", COMMAND),
}
REGISTERED = ".cursor/checkpoint-extension"


@pytest.mark.parametrize("scope", SET_UPS)
def test_a_set_up_with_no_file_in_the_project_does_it_all_and_doctor_knows_it(repo, scope):
    SET_UPS[scope](repo)
    assert repo.git("status", "--porcelain", "--ignored") == ""
    assert_a_conversation_is_handed_over(repo, plugins=[Path.home() / REGISTERED])
    (check,) = (each for each in repo.json("doctor")["checks"] if each["part"] == "hooks")
    assert (check["scope"], check["health"], bool(check["last_fired"])) == (scope, "works", True)


def test_with_every_set_up_nothing_is_said_or_recorded_twice(project):
    for set_up in SET_UPS.values():
        set_up(project)
    Host("claude", project)
    assert_a_conversation_is_handed_over(project, plugins=[Path.home() / REGISTERED])


@pytest.mark.parametrize("part", ["editor", "command line"])
@pytest.mark.parametrize("scope", ["project", "user", "plugin"])
def test_a_save_by_mcp_reaches_the_project(repo, scope, part):
    SET_UPS.get(scope, lambda project: Host("cursor", project))(repo)
    result = Cursor(repo, part).call("checkpoint_save", name="refund-rounding", task="Round refunds", next_action=NEXT)
    assert (result["isError"], repo.exists(NOTE), (Path.home() / "memory").exists()) == (False, True, False)
    assert all(each["last_fired"] for each in repo.json("doctor")["checks"])


def test_the_first_prompt_brings_the_briefing_if_the_start_hook_is_late_and_no_later_one_does(project):
    project.save()
    cursor = Cursor(project)
    told = cursor.ask(REQUEST)
    assert (NEXT in told, told.endswith(GO_AHEAD), ONLY_AT_THE_START in told) == (True, True, False)
    assert cursor.ask("And email the holder") == ""
    shutil.rmtree(Path.home() / "state/marks")  # as after a day
    assert cursor.ask("And the shop") == ""


def test_a_note_that_is_saved_later_is_not_offered_in_mid_conversation(project):
    project.ok("init", "--capture", "off")
    cursor = Cursor(project)
    assert cursor.ask(REQUEST) == ""
    project.save()
    assert cursor.ask("And email the holder") == ""


def test_a_pasted_briefing_gets_no_second_one(project):
    project.save()
    assert Cursor(project).ask(project.ok("restore")) == ""


def test_after_compaction_the_start_text_does_not_ask_for_a_go_ahead_again(project):
    project.save()
    cursor = Cursor(project).open()
    cursor.ask(REQUEST)
    cursor.compact()
    told = cursor.ask("Next")
    assert (f"{ONLY_AT_THE_START} {GO_AHEAD}" in told, told.count(GO_AHEAD), told.endswith(CARRY_ON)) == (True, 1, True)


@pytest.mark.parametrize(
    ("command", "output", "failure", "state"),
    [
        ("npm test", "AssertionError: expected 29 to be 30", {}, EntryState.FAILED),
        ("pytest", "ImportError while loading conftest 'tests/conftest.py'.", {}, EntryState.FAILED),
        ("cargo build", "", {}, EntryState.FAILED),
        ("npm test", "worker exited with code 0\nexpected 29 to be 30", {}, EntryState.FAILED),
        ("pytest", "zsh: command not found: pytest", {}, EntryState.UNKNOWN),
        ("pytest", "Command timed out after 30s", {"failure_type": "timeout"}, EntryState.UNKNOWN),
        ("pytest", "1 failed: the user said no", {"failure_type": "permission_denied"}, None),
        ("pytest", "Command was aborted", {"is_interrupt": True}, None),
    ],
)
def test_a_failure_is_told_from_a_denial_with_no_exit_code(project, command, output, failure, state):
    Cursor(project).run(command, 1, output, **failure)
    assert [each.state for each in recorded(project, EntryKind.RUN)] == ([state] if state else [])


def test_claudes_hooks_alone_see_the_shell_deletions_and_our_tools(repo):
    Host("claude", repo)
    repo.write(".cursor/mcp.json", repo.read(".mcp.json"))
    repo.ok("save", "anothers", "--task", "Index the titles", "--next", NEXT)
    repo.commit()
    cursor = Cursor(repo, "command line").open()
    cursor.ask(REQUEST)
    cursor.run("pytest", output="3 passed in 0.1s")
    cursor.write("src/vouchers.py", "LIFE = 30\n")
    cursor.delete("src/vouchers.py")
    cursor.call("checkpoint_save", name="refund-rounding", task="Round refunds", next_action=NEXT)
    cursor.call("checkpoint_note", text="The clock runs fast")
    assert "missing-next-action" in cursor.write("memory/checkpoints/bad.md", note(next_action="TBD"))
    assert [each.state for each in recorded(repo, EntryKind.RUN)] == [EntryState.PASSED]
    assert (("src/vouchers.py", b"LIFE = 30\n") in repo.kept(), "runs fast" in repo.read(NOTE)) == (True, True)
    assert any("no failed command" in warning for warning in repo.json("doctor")["warnings"])
