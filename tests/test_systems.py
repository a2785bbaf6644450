"""What differs on Windows and macOS. Each test runs on any system, and `make windows` runs them under Wine."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from checkpoint_lsp.fs.write import append
from checkpoint_lsp.hosts import hook_commands
from checkpoint_lsp.store.store import Store
from tests.lsp.editor import editor_for
from tests.project import BILLING, HANDOFF, NEXT, NOTE, handoff, posix_only

PROGRAMS = ["my tools/checkpoint", "Zoë's tools/checkpoint", "a $b `c`/checkpoint"]
SPELLINGS = {
    "as Python spells it": lambda uri: uri,
    "as VS Code does": lambda uri: re.sub("///([A-Z]):", lambda drive: f"///{drive[1].lower()}%3A", uri),
    "with a host": lambda uri: uri.replace("file:///", "file://localhost/"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
async def test_a_document_is_checked_under_any_spelling_of_its_uri(repo, spelling):
    repo.save()
    async with editor_for(repo) as editor:
        await editor.shows()
        usual = editor.uri
        editor.uri = lambda path=NOTE: SPELLINGS[spelling](usual(path))
        editor.open()
        repo.write("src/billing.py", "changed")
        await editor.shows("stale-file")


async def test_the_folders_above_a_watched_file_can_be_renamed(repo):
    repo.write("src/auth/login.py", BILLING)
    repo.save(progress="Tokens are checked in `src/auth/login.py`")
    async with editor_for(repo) as editor:
        await editor.shows()
        repo.write("src/auth/login.py", "changed")
        await editor.shows("stale-file")
        (repo.root / "src").rename(repo.root / "source")
        await editor.shows("dead-link")


def test_a_hook_takes_the_systems_separators_and_any_case_of_a_drive(repo):
    file = str(repo.write(HANDOFF, handoff("Fix the rounding in `src/gone.py`")))
    payload = {
        "hook_event_name": "postToolUse",
        "cursor_version": "3",
        "conversation_id": "a",
        "workspace_roots": [str(repo.root.parent / "other"), "/" + repo.root.as_posix().lstrip("/")],
        "tool_name": "Write",
        "tool_input": {"file_path": file[0].lower() + file[1:]},
    }
    assert "dead-link" in repo.spawn("hook", "--host", "cursor", stdin=json.dumps(payload).encode()).out


def test_output_and_input_are_utf8_under_a_cp1252_console(repo):
    options = {"env": os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}}
    fields = {"name": "refund-rounding", "task": "退款 → 四舍五入 ✅", "next_action": f"{NEXT} in `src/résumé.py`"}
    saved = repo.spawn("save", "--from-json", "-", stdin=json.dumps(fields, ensure_ascii=False).encode(), **options)
    assert saved.code == 0
    for command, shown in (("restore", fields["task"]), ("list", "退款"), ("check", "résumé.py")):
        assert shown in repo.spawn(command, **options).out


@pytest.mark.parametrize("has_header", [True, False])
def test_a_checkout_with_autocrlf_is_as_fresh_as_any(repo, has_header):
    progress = "Rounding is in `src/billing.py:3-5` and `src/orders.py`"
    repo.save(progress=progress) if has_header else repo.write(NOTE, handoff(state=progress))
    repo.commit()
    repo.git("config", "core.autocrlf", "true")
    for folder in ("src", "memory"):
        shutil.rmtree(repo.root / folder)
    repo.git("checkout", ".")
    shutil.rmtree(repo.workspace.store.folder, ignore_errors=True)
    assert ("\r\n" in repo.read(NOTE), repo.checked()["freshness"]) == (True, "verified")
    assert "uncommitted" not in repo.ok("restore")
    repo.replace("src/billing.py", "value_4 = 4", "value_4 = 5")
    assert "(+1 -1)" in repo.findings("stale-lines", NOTE)[0]["message"]


def test_a_checkpoint_is_replaced_while_a_reader_has_it_open(repo):
    repo.save()
    with (repo.root / NOTE).open("rb") as reader:
        threading.Timer(0.5, reader.close).start()
        repo.update("--progress", "Half cents round up")
    assert "Half cents" in repo.read(NOTE)


def test_appends_at_the_same_time_lose_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: append(tmp_path / "log", b"%d\n" % number), range(400)))
    assert sorted(map(int, (tmp_path / "log").read_bytes().split())) == list(range(400))


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_hook_line_gives_back_its_program(program):
    for command in (f"/opt/{program}", f"C:/Program Files/{program}", program):
        line = hook_commands.in_any_shell(hook_commands.call(command, "claude", "local"))
        assert (hook_commands.is_ours(line), hook_commands.program_in(line)) == (True, command)
    assert hook_commands.program_in('"/my tools/checkpoint" hook --host claude || true') == "/my tools/checkpoint"
    assert hook_commands.program_in('/"$(id)/checkpoint" hook --host claude || true') is None


@posix_only
@pytest.mark.parametrize("shell", ["sh", "pwsh"])
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_hook_line_calls_a_path_with_spaces(folder, shell, program):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    command = folder.write(program, '#!/bin/sh\necho "$@"\n')
    command.chmod(0o755)
    call = hook_commands.call(str(command), "claude", None)
    for line in (
        hook_commands.in_any_shell(call),
        (hook_commands.in_posix_shell if shell == "sh" else hook_commands.in_powershell)(call),
    ):
        assert subprocess.run([shell, "-c", line], capture_output=True, check=True).stdout == b"hook --host claude\n"


@pytest.mark.parametrize("cited", ["résumé.py", "src/résumé.py"])
@pytest.mark.parametrize(("on_disk", "in_note"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_is_found_with_its_accents_composed_or_not(repo, cited, on_disk, in_note):
    file = unicodedata.normalize(on_disk, "src/résumé.py")
    repo.write(file, BILLING)
    repo.save(progress=f"The form is in `{unicodedata.normalize(in_note, cited)}`")
    assert repo.checked()["freshness"] == "verified"
    repo.write(file, "changed")
    assert repo.rules() == ["stale-file"]


def test_a_name_in_another_case_is_compared_where_the_disk_finds_it(repo):
    repo.write(HANDOFF, handoff(state="Rounding is in `SRC/Billing.py`"))
    repo.commit()
    repo.work("Round half up", "src/billing.py")
    assert repo.rules(HANDOFF) == ["stale-file" if repo.exists("SRC") else "dead-link"]


def test_a_root_in_another_case_has_the_same_store(repo):
    assert Store(repo.root.with_name("SHOP")).folder == repo.workspace.store.folder


def test_the_workspaces_own_git_is_not_run_by_the_python_api(repo):
    repo.save()
    shutil.copy(sys.executable, repo.root / ("git.exe" if os.name == "nt" else "git"))
    script = "import checkpoint_lsp; print(checkpoint_lsp.restore()['briefing'])"
    environment = os.environ | {"PATH": f".{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=repo.root, env=environment, capture_output=True, check=True
    )
    assert b"on main" in done.stdout
    assert b"1 file uncommitted" in done.stdout
