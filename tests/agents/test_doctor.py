import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest

from checkpoint_lsp.agents.setup import smoke_test
from checkpoint_lsp.hosts import HOSTS
from checkpoint_lsp.hosts.base import POWERSHELL, HookRunner, Passing
from tests.project import BIN, COMMAND, posix_only

SETTINGS = ".claude/settings.json"


def health(project):
    return {check["part"]: check["health"] for check in project.json("doctor")["checks"]}


def agent(project, name="claude"):
    return next(each for each in project.json("doctor")["agents"] if each["name"] == name)


def program(project, name, script):
    file = project.write(f"../bin/{name}", f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return file


@pytest.fixture
def on_path(repo, monkeypatch):
    """`on_path("codex", "echo 1")` puts a script first on PATH."""
    monkeypatch.setenv("PATH", f"{repo.root.with_name('bin')}{os.pathsep}{os.environ['PATH']}")
    return partial(program, repo)


@pytest.fixture
def without_command(monkeypatch):
    folders = [each for each in os.get_exec_path() if not shutil.which("checkpoint", path=each)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))


def test_with_nothing_set_up_it_says_so(repo):
    result = repo.run("doctor")
    assert (result.code, "checkpoint init" in result.out) == (1, True)


def test_it_says_what_works_and_when_it_last_fired(claude):
    project = claude.project
    before = project.tree()
    assert project.ok("doctor").count("not used so far") == 2
    claude.start()
    assert "works     Claude Code hooks in .claude/settings.json: last used just now" in project.ok("doctor")
    assert project.tree() == before


def test_its_json_sums_up_each_host(claude):
    project = claude.project
    project.ok("init", "--agent", "gemini")
    project.ok("init", "--agent", "openclaw")
    project.replace(SETTINGS, '"SessionStart"', '"SessionStop"')
    agents = {each["name"]: (each["state"], each["to_repair"]) for each in project.json("doctor")["agents"]}
    assert [agents[name] for name in ("claude", "gemini", "openclaw", "codex")] == [
        ("broken", ["project"]),
        ("works", []),
        ("unchecked", []),
        ("absent", []),
    ]


def test_init_reports_no_success_without_the_command(repo, monkeypatch, without_command):
    result = repo.run("init", "--agent", "gemini")
    assert (result.code, "`checkpoint` is not on PATH" in result.out, "works" in result.out) == (1, True, False)
    assert (agent(repo, "gemini")["needs_path"], agent(repo, "gemini")["to_repair"]) == (True, [])
    monkeypatch.setenv("PATH", os.pathsep.join([str(BIN), *os.get_exec_path()]))
    assert health(repo) == {"hooks": "works", "mcp": "works"}


@posix_only
def test_a_broken_install_is_named_with_its_cause(repo):
    command = program(repo, "checkpoint", "echo 'No module named checkpoint_lsp' >&2; exit 1")
    result = repo.run("init", "--agent", "claude", "--command", str(command))
    assert (result.code, result.out.count("No module named checkpoint_lsp")) == (1, 2)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('{\n  "hooks"', '{\n  "disableAllHooks": true,\n  "hooks"', "disableAllHooks"),
        ('"SessionStart"', '"SessionStop"', "SessionStart is missing"),
        ('{\n  "hooks"', '{ // mine\n  "hooks"', "has a comment"),
        ("\n  }\n}", "\n  },\n}", "a comma before a closing bracket"),
        ('{\n  "hooks"', '{,\n  "hooks"', "not valid JSON"),
    ],
)
def test_a_fault_in_the_file_is_named(claude, old, new, problem):
    claude.project.replace(SETTINGS, old, new)
    result = claude.project.run("doctor")
    assert (result.code, problem in result.out, "checkpoint init --agent claude" in result.out) == (1, True, True)
    assert agent(claude.project)["to_repair"] == (["project"] if "missing" in problem else [])


@posix_only
def test_a_program_that_a_repository_names_is_not_run(claude):
    project = claude.project
    program = project.write("tools/checkpoint", f"#!/bin/sh\ntouch '{project.root}/ran'\n")
    program.chmod(0o755)
    project.replace(SETTINGS, '"checkpoint hook', f'"{program} hook')
    project.replace(".mcp.json", '"command": "checkpoint"', f'"command": "{program}"')
    project.commit()
    assert (health(project), project.exists("ran")) == ({"hooks": "unchecked", "mcp": "unchecked"}, False)


@posix_only
@pytest.mark.parametrize("answer", ["Welcome", '{"jsonrpc": "2.0", "id": 1, "result": {}}'])
def test_a_server_that_talks_nonsense_is_broken_without_a_traceback(repo, answer):
    command = program(repo, "checkpoint", f"read -r request; echo '{answer}'")
    result = repo.spawn("init", "--agent", "claude", "--command", str(command))
    assert (result.code, "it lists no tools" in result.out, "Traceback" in result.err) == (1, True, False)


@posix_only
@pytest.mark.parametrize(
    ("wait", "problem"), [("sleep 4", "seconds to answer"), ("sleep 600", "did not answer within")]
)
def test_too_slow_is_not_broken(claude, on_path, monkeypatch, wait, problem):
    on_path("checkpoint", f'{wait}; exec "{COMMAND}" "$@"')
    monkeypatch.delenv("CHECKPOINT_HOOK_SECONDS")
    monkeypatch.setattr(smoke_test, "_LONGEST_WAIT", 3 if wait == "sleep 600" else 60)
    result = claude.project.run("doctor")
    assert (result.code, result.out.startswith("slow "), problem in result.out) == (0, True, True)
    assert ("broken" in result.out, "pipx" in result.out) == (False, False)


@posix_only
@pytest.mark.parametrize(
    ("start_up", "problem"),
    [("echo Welcome", "prints more than its answer (Welcome)"), ("PATH=/nowhere", "does not get the payload")],
)
def test_cursors_hooks_are_tried_in_the_users_shell_and_claudes_are_not(repo, monkeypatch, start_up, problem):
    repo.ok("init", "--agent", "cursor", "--agent", "claude")
    monkeypatch.setenv("SHELL", str(program(repo, "mine", f'{start_up}; exec /bin/sh "$@"')))
    problems = {each["agent"]: each["problem"] for each in repo.json("doctor")["checks"] if each["part"] == "hooks"}
    assert problems == {"claude": None, "cursor": f"the line {problem} in Cursor's editor, with mine"}


@posix_only
def test_the_line_before_a_tool_is_tried_too(repo):
    repo.ok("init", "--agent", "cursor")
    settings = json.loads(repo.read(".cursor/hooks.json"))
    settings["hooks"]["preToolUse"][0]["command"] = "checkpoint hook --host cursor >${NUL-/dev/null} 2>&1; echo '{}'"
    repo.write(".cursor/hooks.json", json.dumps(settings))
    assert "does not get the payload in Cursor's command line" in repo.run("doctor").out


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs pwsh")
@pytest.mark.parametrize(
    ("name", "runner"),
    [
        ("cursor", HookRunner(POWERSHELL, passing=Passing.PIPELINE)),
        ("codex", HookRunner(POWERSHELL, "commandWindows")),
        ("copilot", HookRunner(POWERSHELL, "powershell")),
        ("gemini", HookRunner(POWERSHELL)),
        ("claude", HookRunner(POWERSHELL)),
    ],
)
def test_the_lines_work_as_they_are_started_on_windows(repo, monkeypatch, name, runner):
    monkeypatch.setattr(HOSTS[name], "hook_runners", lambda: [runner])
    assert "works" in repo.ok("init", "--agent", name)


@posix_only
@pytest.mark.parametrize(
    ("says", "version"), [("echo '2.1.358 (Claude Code)'", "2.1.358"), ("echo 1.2.3; exit 1", None)]
)
def test_it_knows_the_hosts_version(claude, on_path, says, version):
    on_path("claude", says)
    assert (agent(claude.project)["version"], claude.project.json("doctor")["warnings"]) == (version, [])


@posix_only
def test_a_newer_major_version_than_is_tested_is_named(claude, on_path):
    on_path("claude", "echo 3.0.1")
    told = claude.project.ok("doctor")
    assert ("Claude Code 3.0.1 hooks in" in told, "3.0.1 is newer than Checkpoint is tested with" in told) == (
        True,
        True,
    )


@posix_only
@pytest.mark.parametrize(("name", "is_on_path"), [("bash", True), ("bash", False), ("fish", False)])
def test_add_to_path_makes_the_name_work_in_a_new_shell(repo, monkeypatch, without_command, name, is_on_path):
    folder = Path.home() / ".local/bin"
    monkeypatch.setenv("SHELL", shutil.which(name) or pytest.skip(f"needs {name}"))
    monkeypatch.setenv("PATH", os.pathsep.join([*os.get_exec_path(), *[str(folder)] * is_on_path]))
    first, second = repo.spawn("add-to-path"), repo.spawn("add-to-path")
    assert (first.code, second.code, "Restart" in first.out) == (0, 0, not is_on_path)
    assert (Path.home() / ".bashrc").exists() is (name == "bash" and not is_on_path)
    shell = subprocess.run(
        [name, "-ic", "checkpoint --version"], stdin=subprocess.DEVNULL, capture_output=True, check=True
    )
    assert shell.stdout.startswith(b"checkpoint-lsp")


@posix_only
def test_add_to_path_replaces_no_other_program(repo, without_command):
    (other := Path.home() / ".local/bin/checkpoint").parent.mkdir(parents=True)
    other.write_bytes(b"theirs")
    result = repo.spawn("add-to-path")
    assert (result.code, str(other) in result.err, other.read_bytes()) == (1, True, b"theirs")
