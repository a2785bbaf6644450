import os
import shutil

import pytest

from tests.project import BIN, posix_only

SETTINGS = ".claude/settings.json"


def health(project):
    return {check["part"]: check["health"] for check in project.json("doctor")["checks"]}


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


def test_init_reports_no_success_without_the_command(repo, monkeypatch):
    folders = [each for each in os.environ["PATH"].split(os.pathsep) if not shutil.which("checkpoint", path=each)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    result = repo.run("init", "--agent", "gemini")
    assert (result.code, "`checkpoint` is not on PATH" in result.out, "works" in result.out) == (1, True, False)
    monkeypatch.setenv("PATH", os.pathsep.join([str(BIN), *folders]))
    assert health(repo) == {"hooks": "works", "mcp": "works"}


@posix_only
def test_a_broken_install_is_named_with_its_cause(repo):
    command = repo.write("../bin/checkpoint", "#!/bin/sh\necho 'No module named checkpoint_lsp' >&2; exit 1\n")
    command.chmod(0o755)
    result = repo.run("init", "--agent", "claude", "--command", str(command))
    assert (result.code, result.out.count("No module named checkpoint_lsp")) == (1, 2)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('{\n  "hooks"', '{\n  "disableAllHooks": true,\n  "hooks"', "disableAllHooks"),
        ('"SessionStart"', '"SessionStop"', "SessionStart is missing"),
        ('{\n  "hooks"', '{,\n  "hooks"', "not valid JSON"),
    ],
)
def test_a_fault_in_the_file_is_named(claude, old, new, problem):
    claude.project.replace(SETTINGS, old, new)
    result = claude.project.run("doctor")
    assert (result.code, problem in result.out, "checkpoint init --agent claude" in result.out) == (1, True, True)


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
    command = repo.write("../bin/checkpoint", f"#!/bin/sh\nread -r request; echo '{answer}'\n")
    command.chmod(0o755)
    result = repo.spawn("init", "--agent", "claude", "--command", str(command))
    assert (result.code, "it lists no tools" in result.out, "Traceback" in result.err) == (1, True, False)
