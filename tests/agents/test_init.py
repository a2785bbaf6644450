import json
import tomllib

import frontmatter
import pytest

from tests.project import COMMAND

ALL = [word for host in ("claude", "cursor", "copilot", "codex", "openclaw") for word in ("--agent", host)]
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
    assert "Would create .cursor/hooks.json" in folder.spawn("init", *ALL, "--dry-run").out
    assert folder.tree() == before
    assert folder.spawn("init", *ALL).code == 0
    after = folder.tree()
    assert "echo hi" in folder.read(".claude/settings.json")
    assert list(tomllib.loads(folder.read(".codex/config.toml"))["mcp_servers"]) == ["db", "checkpoint"]
    assert list(json.loads(folder.read(".vscode/mcp.json"))) == ["servers"]
    assert folder.read("skills/checkpoint/SKILL.md") == THEIRS["skills/checkpoint/SKILL.md"]
    assert not any(str(folder.root).encode() in text or COMMAND.encode() in text for text in after.values())
    assert "Already set up" in folder.spawn("init", *ALL).out
    assert folder.tree() == after
    folder.spawn("init", "--remove")
    assert folder.tree() == before


def test_hosts_are_detected_and_cursor_has_its_fallback(folder):
    assert folder.spawn("init").code == 2
    folder.write(".cursor/rules/style.mdc")
    folder.spawn("init")
    rule = frontmatter.loads(folder.read(".cursor/rules/checkpoint.mdc"))
    assert (rule["alwaysApply"], "checkpoint_restore" in rule.content, folder.exists(".claude")) == (True, True, False)
    assert frontmatter.loads(folder.read(".cursor/skills/checkpoint/SKILL.md"))["name"] == "checkpoint"
    assert json.loads(folder.read(".cursor/mcp.json"))["mcpServers"]["checkpoint"]["args"][0] == "mcp"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".vscode/mcp.json", "// comment\n{}"),
        (".codex/config.toml", "[oops"),
        (".cursor/hooks.json", '{"hooks": []}'),
        (".mcp.json", '{"mcpServers": {"checkpoint": {"command": "other"}}}'),
    ],
)
def test_a_file_that_cannot_be_merged_stops_everything(folder, path, text):
    folder.write(path, text)
    before, result = folder.tree(), folder.spawn("init", *ALL)
    assert (result.code, path in result.err, folder.tree()) == (1, True, before)


def test_a_path_of_this_machine_stays_out_of_commits(repo):
    repo.write(".mcp.json", "{}")
    repo.commit()
    repo.spawn("init", *ALL, "--command", "/my tools/checkpoint")
    repo.commit()
    assert "my tools" not in repo.git("log", "-p")
    assert '\\"/my tools/checkpoint\\" hook --host claude' in repo.read(".claude/settings.local.json")
    repo.spawn("init", "--remove")
    assert not any(b"my tools" in text for text in repo.tree().values())
