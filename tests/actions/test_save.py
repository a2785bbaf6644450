import errno
import json
import os
import subprocess

import pytest

from tests.project import COMMAND, NEXT, NOTE, TOKEN, Project, posix_only, validate
from tests.samples import LEDGER, TEAM

FIELDS = {
    "name": "refund-rounding",
    "task": "Round | refunds: no",
    "next_action": NEXT,
    "progress": ["## Next Action\nis only text in `src/billing.py`"],
    "blockers": ["Next: the gateway answers 403"],
    "decisions": ["Cents, because floats drift"],
    "tried": ["<b>one column</b> lost the history"],
    "files": ["src/orders.py", "bin/run", "My Data.csv"],
}


@pytest.mark.parametrize("dialect", ["named", "timeline", "team", "ledger"])
def test_each_dialect_reads_back(repo, dialect):
    repo.write(".agents.yml", "session:\n  ledger: true\n  ledger_path: notes/ledger.md\n")
    repo.write("bin/run", "1")
    repo.write("My Data.csv", "1")
    repo.ok("save", "--from-json", "-", "--dialect", dialect, stdin=json.dumps(FIELDS))
    found = repo.json("restore", "refund-rounding")["checkpoint"]
    assert [found[key] for key in ("dialect", "task", "next_action", "findings")] == [dialect, FIELDS["task"], NEXT, []]
    checkpoint = repo.workspace.load(found["path"])
    for role in ("progress", "blockers", "decisions", "tried"):
        assert checkpoint.texts(role) == FIELDS[role]
    assert {baseline.path for baseline in checkpoint.header.files} == {"src/billing.py", *FIELDS["files"]}
    assert (found["path"] == "notes/ledger.md") == (dialect == "ledger")


def test_the_header_follows_its_schema_for_other_readers(repo):
    import frontmatter

    repo.git("checkout", "-qb", "no")
    repo.save()
    header = validate("header", frontmatter.loads(repo.read(NOTE))["checkpoint_lsp"])
    assert (header["branch"], header["commit"]) == ("no", repo.git("rev-parse", "HEAD").strip())


@pytest.mark.parametrize(
    ("dialect", "path", "text"),
    [("team", "docs/SESSION-CHECKPOINT.md", TEAM), ("ledger", ".agents/session_ledger.md", LEDGER)],
    ids=["team", "ledger"],
)
def test_an_update_keeps_what_we_did_not_write(repo, dialect, path, text):
    repo.write(".agents.yml", "session: {ledger: true}")
    repo.write(path, "---\nowner: lead # mine\n---\n" + text.replace("\n", "\r\n"))
    repo.commit()
    repo.write("src/billing.py", "changed")
    for _ in range(2):
        repo.save(
            "refunds",
            "--dialect",
            dialect,
            "--blocker",
            "The gateway answers 403",
            progress="Orders lock in `src/orders.py`",
        )
    new, checkpoint = repo.read(path), repo.workspace.load(path)
    replaced = (
        "Last Updated",
        "Last updated",
        "Partial refunds",
        "**Branch",
        "on the endpoint",
        "Hand the refund form",
    )
    for line in text.splitlines():
        assert line in new or any(part in line for part in replaced)
    assert "owner: lead # mine" in new
    assert (checkpoint.task, checkpoint.next_action, checkpoint.texts("blockers")) == (
        "Round refunds",
        NEXT,
        ["The gateway answers 403"],
    )
    assert checkpoint.texts("progress")[1:] == ["Orders lock in `src/orders.py`"]
    assert "stale-file" in repo.rules(path)


def test_a_ledger_needs_its_switch(folder):
    folder.write(".agents.yml", "session:\n  ledger: false\n")
    result = folder.run("save", "a-b", "--task", "T", "--next", NEXT, "--dialect", "ledger")
    assert (result.code, "session.ledger" in result.err, folder.exists(".agents")) == (1, True, False)


def test_the_workspaces_dialect_and_the_current_file(folder):
    folder.write(".checkpoint.toml", 'dialect = "timeline"')
    folder.write(".session/current.md", "My own line\n")
    folder.save("first-part")
    folder.save("second-part")
    current = folder.read(".session/current.md")
    assert current.startswith("My own line\n")
    assert ("second-part" in current, "first-part" in current) == (True, False)
    assert folder.run("save", "first-part", "--task", "T", "--next", NEXT).code == 1


def test_missing_fields_come_from_the_working_notes(folder):
    folder.write("SESSION-STATE.md", "## Current Task\nRound refunds\n## Decisions\n- Cents, because floats drift\n")
    folder.write("memory/working-buffer.md", f"Task: older\nNext: {NEXT}\n")
    folder.ok("save", "refund-rounding")
    checkpoint = folder.workspace.load(NOTE)
    assert (checkpoint.task, checkpoint.next_action, len(checkpoint.texts("decisions"))) == ("Round refunds", NEXT, 1)


@pytest.mark.parametrize(
    "name",
    ["task", "Backup-2", "12", "con", "LPT1.txt", "../x", "a/b", "a\\b", ".hidden", "autosave", "README", "x" * 200],
)
def test_refused_names_write_nothing(folder, name):
    before = Project(folder.root.parent).tree()
    assert folder.run("save", name, "--task", "T", "--next", NEXT).code == 1
    assert Project(folder.root.parent).tree() == before


@pytest.mark.parametrize(
    ("flags", "rule"),
    [
        ([], "missing-next-action"),
        (["--next", "TBD"], "missing-next-action"),
        (["--next", NEXT, "--tried", TOKEN], "secret"),
    ],
)
def test_incomplete_saves_are_refused_however_rules_are_graded(folder, flags, rule):
    for config in ("", f'[rules]\n{rule} = "off"'):
        folder.write(".checkpoint.toml", config)
        result = folder.run("save", "a-b", "--task", "T", *flags)
        assert (result.code, rule in result.err, TOKEN in result.err, folder.exists("memory")) == (
            1,
            True,
            False,
            False,
        )


def test_warnings_are_printed_and_saved(folder):
    assert "vague-progress" in folder.save(progress="Did stuff")
    assert folder.exists(NOTE)


def test_force_keeps_the_old_text(folder):
    folder.save()
    old = folder.read(NOTE)
    assert "--force" in folder.run("save", "Refund-Rounding", "--task", "T", "--next", NEXT).err
    folder.save("refund-rounding", "--force", progress="Totals round once")
    new = folder.read(NOTE)
    for expected in (old, new):
        folder.ok("undelete", "refund-rounding")
        assert folder.read(NOTE) == expected


def test_of_eight_racing_saves_one_wins(repo):
    commands = [[COMMAND, "save", "refund-rounding", "--task", f"Racer {n}", "--next", NEXT] for n in range(8)]
    racers = [
        subprocess.Popen(command, cwd=repo.root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for command in commands
    ]
    codes = [racer.wait() for racer in racers]
    assert sorted(codes) == [0] + [1] * 7
    assert repo.checked()["task"] == f"Racer {codes.index(0)}"


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_gives_the_text_back(folder, monkeypatch, code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    result = folder.run("save", "a-b", "--task", "My precious task", "--next", NEXT)
    assert (result.code, os.strerror(code) in result.err, "My precious task" in result.err) == (1, True, True)
    assert os.listdir(folder.root / "memory/checkpoints") == []


@posix_only
def test_a_real_write_limit_gives_the_text_back(folder):
    import resource

    result = folder.spawn(
        "save",
        "a-b",
        "--task",
        "My precious task",
        "--next",
        NEXT,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (result.code, "My precious task" in result.err, folder.exists("memory/checkpoints/a-b.md")) == (
        1,
        True,
        False,
    )


def test_an_unusable_store_does_not_fail_the_save(folder, monkeypatch):
    monkeypatch.setenv("CHECKPOINT_STATE_DIR", str(folder.root / "src/billing.py"))
    folder.save()
    assert folder.checked()["freshness"] == "verified"


@posix_only
def test_a_symlinked_folder_leads_nowhere(folder, tmp_path):
    (tmp_path / "outside").mkdir()
    (folder.root / "memory").symlink_to(tmp_path / "outside")
    for command in (["save", "a-b", "--task", "T", "--next", NEXT], ["autosave"]):
        assert "out of the workspace" in folder.run(*command).err
    assert os.listdir(tmp_path / "outside") == []


def test_files_are_given_from_the_current_folder(repo):
    repo.ok("save", "a-b", "--task", "T", "--next", NEXT, "--file", "orders.py:1-2", cwd="src")
    assert "`src/orders.py:1-2`" in repo.read("memory/checkpoints/a-b.md")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "JSON object"),
        ('{"name": "a", "progress": "x"}', "`progress` must be array"),
        ('{"name": "a", "nxt": 1}', "`nxt`"),
    ],
)
def test_bad_json_is_bad_usage(folder, text, cause):
    result = folder.run("save", "--from-json", "-", stdin=text)
    assert (result.code, cause in result.err) == (2, True)
