import json
import tomllib
from pathlib import Path

import frontmatter
import pytest

from checkpoint_lsp.conversations.journal import Journals
from checkpoint_lsp.text import jsonc
from tests.project import COMMAND, posix_only

ALL = [
    word
    for host in ("claude", "cursor", "copilot", "codex", "gemini", "opencode", "openclaw")
    for word in ("--agent", host)
]
SETTINGS = ".claude/settings.json"
THEIRS = {
    ".claude/settings.json": json.dumps(
        {"model": "x", "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo hi"}]}]}}, indent="\t"
    )
    + "\n",
    ".mcp.json": json.dumps({"mcpServers": {"db": {"command": "db"}}}, indent=2).replace("\n", "\r\n") + "\r\n",
    ".codex/config.toml": '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"\n',
    "skills/checkpoint/SKILL.md": "My own skill\n",
}


def test_it_merges_repeats_and_removes_without_a_trace(folder):
    for path, text in THEIRS.items():
        folder.write(path, text)
    before = folder.tree()
    assert "Would create .cursor/hooks.json" in folder.run("init", *ALL, "--dry-run").out
    assert folder.tree() == before
    assert folder.run("init", *ALL).code == 0
    after = folder.tree()
    assert "echo hi" in folder.read(".claude/settings.json")
    assert list(tomllib.loads(folder.read(".codex/config.toml"))["mcp_servers"]) == ["db", "checkpoint"]
    assert list(json.loads(folder.read(".vscode/mcp.json"))) == ["servers"]
    assert folder.read("skills/checkpoint/SKILL.md") == THEIRS["skills/checkpoint/SKILL.md"]
    assert not any(str(folder.root).encode() in text or COMMAND.encode() in text for text in after.values())
    assert "Already set up" in folder.run("init", *ALL).out
    assert folder.tree() == after
    folder.run("init", "--remove")
    assert folder.tree() == before


def test_hosts_are_detected_and_cursor_has_its_fallback(folder):
    assert folder.run("init").code == 2
    folder.write(".cursor/rules/style.mdc")
    folder.run("init")
    rule = frontmatter.loads(folder.read(".cursor/rules/checkpoint.mdc"))
    assert (rule["alwaysApply"], "checkpoint_restore" in rule.content, folder.exists(".claude")) == (True, True, False)
    assert frontmatter.loads(folder.read(".cursor/skills/checkpoint/SKILL.md"))["name"] == "checkpoint"
    assert json.loads(folder.read(".cursor/mcp.json"))["mcpServers"]["checkpoint"]["args"][0] == "mcp"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".vscode/mcp.json", "// comment\n{oops}"),
        (".codex/config.toml", "[oops"),
        (".cursor/hooks.json", '{"hooks": []}'),
        (".mcp.json", '{"mcpServers": {"checkpoint": {"command": "other"}}}'),
    ],
)
def test_a_file_that_cannot_be_merged_stops_no_other(folder, path, text):
    folder.write(path, text)
    before, result = folder.tree(), folder.run("init", *ALL)
    assert (result.code, path in result.err, folder.read(path)) == (1, True, text)
    assert {each["name"] for each in folder.json("doctor")["agents"] if each["state"] == "absent"} == set()
    folder.run("init", "--remove")
    assert folder.tree() == before


def test_a_folder_that_cannot_be_made_stops_no_other_host(repo):
    repo.write(".cursor", "a file")
    result = repo.run("init", "--agent", "cursor", "--agent", "gemini")
    assert (result.code, ".cursor/hooks.json" in result.err, "works     Gemini CLI hooks" in result.out) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("copilot", ".vscode/mcp.json", '{\r\n  // mine\r\n  "servers": {\r\n    "db": {}, /* too */\r\n  },\r\n}\r\n'),
        ("copilot", ".vscode/mcp.json", "// mine"),
        ("gemini", ".gemini/settings.json", '/* mine */ {"hooks": {"SessionStart": [ // too\n]}}'),
        ("cursor", ".cursor/hooks.json", '{\n  "version": 1,\n  "hooks": {\n    // mine\n  }\n}\n'),
    ],
)
def test_comments_stay_through_set_up_doctor_and_removal(repo, name, path, text):
    file = repo.write(path, text.encode())
    repo.ok("init", "--agent", name)
    assert jsonc.comments_in(repo.read(path)) == jsonc.comments_in(text)
    checks = repo.json("doctor")["checks"]
    assert {(each["health"], each["remedy"]) for each in checks if each["path"] == path} == {("works", None)}
    repo.ok("init", "--remove")
    assert file.read_bytes() == text.encode()


def test_a_comment_that_the_user_adds_inside_our_entry_outlives_it(repo):
    repo.ok("init", "--agent", "copilot")
    repo.replace(".vscode/mcp.json", '"type"', '// ask first\n      "type"')
    repo.ok("init", "--remove")
    text = repo.read(".vscode/mcp.json")
    assert (jsonc.loads(text), jsonc.comments_in(text)) == ({}, ["// ask first"])


@pytest.mark.parametrize(
    ("variables", "state"),
    [
        ({"HOME": "~/claw"}, "claw/.openclaw"),
        ({"PROFILE": "work"}, ".openclaw-work"),
        ({"PROFILE": "default"}, ".openclaw"),
        ({"HOME": "~/claw", "STATE_DIR": "~/own", "PROFILE": "work"}, "claw/own"),
    ],
)
def test_openclaws_skill_goes_where_its_variables_say(repo, monkeypatch, variables, state):
    for name, value in variables.items():
        monkeypatch.setenv(f"OPENCLAW_{name}", value)
    repo.ok("init", "--user", "--agent", "openclaw")
    assert list(Path.home().rglob("SKILL.md")) == [Path.home() / state / "skills/checkpoint/SKILL.md"]


def test_its_json_has_what_an_editor_asks_and_tells(repo):
    repo.write(".mcp.json", "{oops")
    planned = repo.json("init", "--agent", "claude", "--dry-run", "--capture", "facts")
    assert (planned["capture"], planned["changes"][0], planned["checks"]) == ("facts", f"Would create {SETTINGS}", [])
    assert ("your messages" in planned["recorded"]["words"], "whichever company" in planned["notice"][0]) == (
        True,
        True,
    )
    done = repo.json("init", "--agent", "claude")
    assert ([each["health"] for each in done["checks"]], done["problems"]) == (["works"], planned["problems"])
    assert done["problems"][0].startswith(".mcp.json is left alone")


def test_a_path_of_this_machine_stays_out_of_commits(repo):
    repo.write(".mcp.json", "{}")
    repo.commit()
    repo.run("init", *ALL, "--command", "/my tools/checkpoint")
    repo.commit()
    assert "my tools" not in repo.git("log", "-p")
    assert 'my tools/checkpoint\\" hook --host claude' in repo.read(".claude/settings.local.json")
    repo.run("init", "--remove")
    assert not any(b"my tools" in text for text in repo.tree().values())


@pytest.mark.parametrize(
    "content",
    [
        b"{}",
        b'{"z":1,"hooks":{},"a":[1,2]}',
        b'\xef\xbb\xbf{\r\n    "name": "Zo\\u00eb",\r\n    "allow": ["a", "b"]\r\n}',
        '{\n\t"name": "Zoë"\n}\n\n'.encode("utf-16"),
        b'{\n  "hooks": {\n    "Stop": []\n  }\n}\n',
    ],
)
def test_remove_gives_back_the_original_bytes(repo, content):
    file = repo.write(SETTINGS, content)
    repo.ok("init", "--agent", "claude")
    assert "SessionStart" in json.loads(file.read_bytes())["hooks"]
    repo.ok("init", "--remove")
    assert file.read_bytes() == content


def test_what_the_user_adds_meanwhile_stays(repo):
    repo.ok("init", "--agent", "claude")
    repo.replace(SETTINGS, '{\n  "hooks"', '{\n  "model": "x",\n  "hooks"')
    repo.ok("init", "--remove")
    assert repo.read(SETTINGS) == '{\n  "model": "x"\n}\n'


@posix_only
def test_a_users_link_and_mode_stay(repo):
    real, link = Path.home() / "dotfiles.json", Path.home() / SETTINGS
    real.write_text('{"model": "x"}', "utf-8")
    real.chmod(0o640)
    link.parent.mkdir()
    link.symlink_to(real)
    before = repo.tree()
    repo.ok("init", "--user")
    assert (link.is_symlink(), real.stat().st_mode & 0o777, "--via user" in real.read_text("utf-8")) == (
        True,
        0o640,
        True,
    )
    repo.ok("init", "--user", "--remove")
    assert (link.is_symlink(), real.read_text("utf-8"), repo.tree()) == (True, '{"model": "x"}', before)


@posix_only
def test_a_link_that_came_with_the_repository_is_not_followed_out_of_it(repo):
    outside = repo.write("../outside.json", "{}")
    (repo.root / ".mcp.json").symlink_to(outside)
    repo.commit()
    assert (repo.run("init", "--agent", "claude").code, outside.read_bytes()) == (1, b"{}")


def test_a_users_own_untracked_file_gets_no_path_and_is_not_hidden(repo):
    repo.write(".mcp.json", '{"mcpServers": {"db": {"command": "db"}}}')
    repo.ok("init", "--agent", "claude", "--command", COMMAND)
    assert ("?? .mcp.json" in repo.git("status", "--porcelain"), COMMAND in repo.read(".mcp.json")) == (True, False)


def test_the_first_releases_hook_lines_are_replaced_and_not_doubled(repo):
    old = {"hooks": [{"type": "command", "command": "checkpoint hook --host claude", "timeout": 10}]}
    repo.write(SETTINGS, json.dumps({"hooks": {"SessionStart": [old]}}))
    (check,) = repo.json("doctor")["checks"]
    assert (check["health"], "up to date" in check["remedy"]) == ("works", True)
    assert "journals now hold" in repo.ok("init")
    (entry,) = json.loads(repo.read(SETTINGS))["hooks"]["SessionStart"]
    assert entry != old


def test_the_users_hooks_create_no_file_and_do_not_repeat_the_projects(repo):
    repo.ok("init", "--user", "--agent", "claude")
    before = repo.tree()

    def fire(event, *via, **fields):
        payload = json.dumps({"hook_event_name": event, "session_id": "a", **fields}).encode()
        return repo.spawn("hook", "--host", "claude", *via, stdin=payload).out

    for via in (["--via", "user"], []):
        fire("UserPromptSubmit", *via, prompt="Round the refunds")
    fire("PreCompact", "--via", "user")
    assert repo.tree() == before
    assert [len(entries) for entries in Journals(repo.workspace.store).read_all().values()] == [1]
    repo.save()
    assert [bool(fire("SessionStart", *via)) for via in (["--via", "plugin"], ["--via", "user"], [])] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("flags", [[], ["--command", COMMAND]], ids=["portable", "with a path"])
def test_a_file_that_the_first_release_hid_is_known_and_shown_to_git_again(repo, flags):
    path, line = ".github/hooks/checkpoint.json", f"{Path(COMMAND).as_posix()} hook --host copilot"
    handler = {"type": "command", "command": line, "bash": f"{line} || true"}
    repo.write(path, json.dumps({"version": 1, "hooks": {"SessionStart": [handler]}}))
    repo.write(".git/info/exclude", f"/{path}\n")
    assert [check["health"] for check in repo.json("doctor")["checks"]] == ["works"]
    repo.ok("init", *flags)
    assert (path in repo.read(".git/info/exclude")) == bool(flags)
    repo.ok("init", "--remove")
    assert path not in repo.read(".git/info/exclude")
