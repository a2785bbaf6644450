import json

import pytest

from tests.project import BILLING, HANDOFF, NEXT, NOTE, handoff, posix_only


def hook(project, tool, **given):
    payload = {"hook_event_name": "PreToolUse", "session_id": "a", "tool_name": tool, "tool_input": given}
    result = project.spawn("hook", "--host", "claude", stdin=json.dumps(payload).encode())
    assert (result.code, result.err) == (0, "")


def test_every_text_of_a_name_comes_back(folder):
    texts = []
    for number in range(3):
        folder.save("refund-rounding", "--force", progress=f"Wrote {number} tests")
        texts.append(folder.read(NOTE))
        if number:
            folder.ok("delete", "refund-rounding")
    assert folder.events("refund-rounding") == ["delete", "save", "delete", "save", "save"]
    for version, text in zip(folder.versions(NOTE), (texts[n] for n in (2, 2, 1, 1, 0)), strict=True):
        folder.ok("undelete", "refund-rounding", "--from", version["id"])
        assert folder.read(NOTE) == text


def test_undelete_twice_goes_back_and_forth(folder):
    folder.save(progress="Wrote 1 test")
    folder.save("refund-rounding", "--force", progress="Wrote 2 tests")
    folder.write(NOTE, folder.read(NOTE) + "By hand\n")
    for expected in ("Wrote 2 tests", "By hand", "Wrote 2 tests"):
        folder.ok("undelete", "refund-rounding")
        assert expected in folder.read(NOTE)


def test_a_checkpoint_that_git_has_cleaned_away_comes_back(repo):
    repo.save()
    text = repo.read(NOTE)
    repo.git("clean", "-fdq")
    repo.ok("undelete", "refund-rounding")
    assert repo.read(NOTE) == text


def test_the_briefing_of_a_version_changes_nothing(repo):
    repo.save()
    repo.update("--next", "Run `make lint`")
    repo.write("src/billing.py", "changed\n")
    before, first = (repo.tree(), repo.versions()), repo.versions()[-1]["id"]
    restored = repo.json("restore", "--from", first)
    assert (restored["checkpoint"]["next_action"], restored["checkpoint"]["freshness"]) == (NEXT, "changed")
    assert "a version from the history" in restored["briefing"]
    assert (repo.tree(), repo.versions()) == before


def test_refresh_keeps_the_files_as_they_were_saved(folder):
    folder.save()
    folder.write("src/billing.py", "later")
    folder.ok("refresh", "refund-rounding")
    folder.ok("restore", "--from", folder.versions()[-1]["id"], "--files", "--yes")
    assert folder.read("src/billing.py") == BILLING


@pytest.mark.parametrize("config", [".checkpoint.toml", ".session/config.json"])
def test_an_autosave_outlives_the_next(repo, config):
    repo.write(config, '{"maxCheckpoints": 1}' if config.endswith(".json") else "")
    for text in ("precious", "later", "latest"):
        repo.write("src/billing.py", text)
        repo.ok("autosave", "--reason", text)
    repo.ok("prune", "--keep", "0")
    version = next(each for each in repo.versions("autosave") if each["summary"] == "precious")
    repo.ok("restore", "--from", version["id"], "--files", "--yes")
    assert repo.read("src/billing.py") == "precious"


def test_mistakes_are_named(folder):
    folder.save()
    folder.save("other-work")
    folder.write("src/billing.py", "later")
    folder.ok("restore", "--files", "--yes")
    files, other, _ = (version["id"] for version in folder.versions())
    for arguments, words in (
        (["restore", "--from", "12345678"], "no version"),
        (["restore", "--from", ""], "no version"),
        (["restore", "--from", files], "--files"),
        (["undelete", "refund-rounding", "--from", other], "other-work.md"),
        (["undelete", "refund-rounding"], "No deleted"),
        (["history", "refund-roundin"], "Did you mean"),
    ):
        result = folder.run(*arguments)
        assert (result.code, words in result.err) == (1, True), result


def test_the_list_is_short_unless_all_is_asked_for(folder):
    assert folder.ok("history") == "There are no versions yet.\n"
    folder.save()
    for number in range(41):
        folder.ok("note", f"Line {number}")
    assert ("2 older versions" in folder.ok("history"), folder.ok("history", "--all").count(" note ")) == (True, 41)


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Write", {"file_path": HANDOFF, "content": "new"}),
        ("Edit", {"file_path": HANDOFF, "old_string": "a", "new_string": "b"}),
        ("apply_patch", {"input": f"*** Begin Patch\n*** Delete File: {HANDOFF}\n*** End Patch"}),
        ("Bash", {"command": f"cat > {HANDOFF} <<EOF\nnew\nEOF"}),
        ("Bash", {"command": f"cp /tmp/new '{HANDOFF}'"}),
        ("Bash", {"command": f"sed -i s/a/b/ {HANDOFF}"}),
        ("Bash", {"command": "rm *.md"}),
        ("Bash", {"command": "git clean -fd"}),
        ("PowerShell", {"command": f"Set-Content -Path {HANDOFF} -Value new"}),
    ],
)
def test_a_note_is_kept_before_an_agent_destroys_it(repo, tool, given):
    original = handoff("Backfill the `cents` column").encode("utf-16")
    repo.write(HANDOFF, original)
    before = repo.tree()
    hook(repo, tool, **given)
    assert repo.tree() == before
    repo.write(HANDOFF, "new")
    assert "Backfill" in repo.ok("restore", "--from", repo.versions(HANDOFF)[0]["id"])
    repo.ok("undelete", HANDOFF)
    assert repo.tree() == before


def test_a_hook_keeps_only_notes_and_each_text_once(repo):
    repo.write(HANDOFF, handoff())
    repo.write("README.md", "# Shop\n")
    for path in (HANDOFF, HANDOFF, "README.md"):
        hook(repo, "Write", file_path=path)
    assert [version["path"] for version in repo.versions()] == [HANDOFF]


@posix_only
def test_a_private_checkpoint_stays_private_and_so_does_the_store(repo):
    repo.save()
    (repo.root / NOTE).chmod(0o600)
    for command in (["note", "One line"], ["refresh", NOTE], ["delete", NOTE], ["undelete", NOTE]):
        repo.ok(*command)
    assert repo.mode(NOTE) == 0o600
    repo.ok("done", NOTE)
    assert repo.mode("memory/checkpoints/archive/refund-rounding.md") == 0o600
    assert [each for each in repo.workspace.store.folder.rglob("*") if each.stat().st_mode & 0o077] == []


def test_without_a_store_only_what_loses_no_words_goes_ahead(folder, monkeypatch):
    monkeypatch.setenv("CHECKPOINT_STATE_DIR", str(folder.root / "src/billing.py/state"))
    folder.save()
    folder.ok("note", "One line")
    folder.update("--progress", "Wrote 3 tests")
    text = folder.read(NOTE)
    for command in (["delete", NOTE], ["done", NOTE], ["save", "--update", "--next", "Run `make lint`"]):
        result = folder.run(*command)
        assert (result.code, "could not be kept" in result.err, folder.read(NOTE)) == (1, True, text)
    assert not folder.exists("memory/checkpoints/archive/refund-rounding.md")
