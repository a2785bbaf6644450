"""Cursor's lines are harmless without the command and mended by `init`, and a wrong config stops no hook."""

import json
import shutil
import subprocess

import pytest

from tests.agents.hooks import FILES, Host
from tests.project import NEXT, NOTE, note, posix_only

START = json.dumps({"hook_event_name": "sessionStart", "conversation_id": "a", "cursor_version": "3"})
WAYS = {
    "input": lambda line: (line, START),
    "here-document": lambda line: (f"{line} <<'END'\n{START}\nEND", ""),
}


def start_line(project, name):
    Host(name, project)
    (entry,) = json.loads(project.read(FILES[name]))["hooks"]["sessionStart" if name == "cursor" else "SessionStart"]
    return entry.get("hooks", [entry])[0]["command"]


def run(project, shell, way, line):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    script, sent = WAYS[way](line)
    options = {"input": sent, "cwd": project.root, "capture_output": True, "encoding": "utf-8"}
    return subprocess.run([shell, "-c", script], check=False, **options)


@pytest.mark.parametrize("way", ["input", "here-document"])
def test_without_the_command_the_line_is_silent(repo, way):
    done = run(repo, "sh", way, start_line(repo, "cursor").replace("checkpoint hook", "not-installed hook"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@posix_only
def test_doctor_reports_a_line_that_loses_the_payload_and_init_mends_it(repo):
    line = start_line(repo, "cursor")
    repo.replace(FILES["cursor"], json.dumps(line), '"checkpoint hook --host cursor 2>${NUL-/dev/null}; exit 0"')
    result = repo.run("doctor")
    assert (result.code, "does not get the payload" in result.out, "checkpoint init" in result.out) == (1, True, True)
    repo.ok("init", "--agent", "cursor")
    assert repo.read(FILES["cursor"]).count('"sessionStart"') == 1
    assert [each["command"] for each in json.loads(repo.read(FILES["cursor"]))["hooks"]["sessionStart"]] == [line]


@pytest.mark.parametrize(
    ("path", "content", "named"),
    [
        (".checkpoint.toml", "[autosave]\nkep = 3\n", "kep"),
        (".checkpoint.toml", "dialect = named\n", "not valid TOML"),
        (".session/config.json", "{,}", "not valid JSON"),
    ],
)
def test_a_mistake_in_the_config_is_told_and_the_hooks_go_on(claude, path, content, named):
    claude.project.save()
    claude.project.write(path, content)
    text = claude.start()
    assert (NEXT in text, path in text, named in text) == (True, True, True)
    assert "missing-next-action" in claude.write(NOTE, note(next_action="TBD"))


def test_the_configs_other_keys_still_hold(claude):
    claude.project.save()
    claude.project.write(".checkpoint.toml", f'exclude = ["{NOTE}"]\ndiscovr = false\n')
    text = claude.start()
    assert (NEXT in text, "discovr" in text) == (False, True)
