"""The last failed command, which autosaves and drafts name, comes from the journals."""

import pytest

from checkpoint_lsp.conversations.append import last_failed_command, remember_terminal_run
from tests.project import Project


@pytest.mark.parametrize(
    ("runs", "last", "is_settled"),
    [
        ([("pytest", 1), ("npm test", 1)], "npm test", False),
        ([("pytest", 1), ("npm test", 0)], "pytest", False),
        ([("pytest -k refund", 1), ("pytest", 0)], None, True),
        ([("pytest", 1), ("npm test", 1), ("npm test", 0)], "pytest", True),
        ([("./deploy.sh", 2)], "./deploy.sh", False),
        ([("./deploy.sh", 2), ("pytest", 0)], None, True),
        ([("pytest", 0), ("pytest", 0)], None, False),
    ],
)
def test_it_is_the_newest_that_has_not_passed_since(folder, runs, last, is_settled):
    store = folder.workspace.store
    answers = [remember_terminal_run(store, *run) for run in runs]
    assert (last_failed_command(store), answers[-1]) == (last, is_settled)


def test_any_pass_withdraws_an_old_one(folder, days_ago):
    store = folder.workspace.store
    with days_ago(3):
        remember_terminal_run(store, "pytest", 1)
    assert last_failed_command(store) == "pytest"
    assert (remember_terminal_run(store, "npm test", 0), last_failed_command(store)) == (True, None)


def test_an_agents_failure_is_settled_in_the_terminal(repo):
    repo.hook("PostToolUseFailure", tool_name="Bash", tool_input={"command": "pytest"}, error="Exit code 1")
    store = repo.workspace.store
    assert last_failed_command(store) == "pytest"
    assert (remember_terminal_run(store, "pytest", 0), last_failed_command(store)) == (True, None)


def test_only_the_last_terminal_command_that_is_no_test_is_stored(folder):
    store = folder.workspace.store
    for command in ("ssh tulip", "ssh harbour"):
        remember_terminal_run(store, command, 1)
    stored = b"".join(Project(store.folder).tree().values())
    assert (stored.count(b"tulip"), stored.count(b"harbour")) == (0, 1)


def test_with_capture_off_there_is_none(folder):
    store = folder.workspace.store
    remember_terminal_run(store, "pytest", 1)
    folder.ok("init", "--capture", "off")
    remember_terminal_run(store, "ssh harbour", 1)
    assert last_failed_command(store) is None
    assert b"harbour" not in b"".join(Project(store.folder).tree().values())
