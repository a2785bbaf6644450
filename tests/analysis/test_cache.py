"""What depends only on a note's bytes is worked out once, and is never out of date."""

import pytest

from checkpoint_lsp.actions.check.check import check
from tests.project import NOTE, TOKEN, Project, note

VAGUE = note("Did some work")


@pytest.fixture
def analyses(monkeypatch):
    """The paths of the notes that are analysed from now on."""
    from checkpoint_lsp.analysis import analyze

    paths, extract = [], analyze.extract_claims
    monkeypatch.setattr(analyze, "extract_claims", lambda each: paths.append(each.path) or extract(each))
    return paths


def test_a_note_is_analysed_once_for_all_commands(repo, analyses):
    repo.write(NOTE, VAGUE)
    repo.write("memory/checkpoints/other.md", note())
    first = repo.json("check")
    repo.ok("list")
    repo.ok("restore")
    assert repo.json("check") == first
    assert sorted(analyses) == ["memory/checkpoints/other.md", NOTE]


def test_an_edit_of_the_same_size_is_analysed_anew(repo):
    repo.write(NOTE, VAGUE)
    assert repo.rules() == ["vague-progress"]
    repo.replace(NOTE, "Did some work", "CI passes: 12")
    assert repo.rules() == []


def test_a_change_of_the_config_reaches_cached_findings(repo):
    repo.write(NOTE, VAGUE + "\n## Outlook\n- Did some things\n")
    assert [each["severity"] for each in repo.checked()["findings"]] == ["warning"]
    repo.write(".checkpoint.toml", '[rules]\nvague-progress = "error"\n')
    assert [each["severity"] for each in repo.checked()["findings"]] == ["error"]
    repo.write(".checkpoint.toml", '[rules]\nvague-progress = "off"\n')
    assert repo.rules() == []
    repo.write(".checkpoint.toml", '[sections]\nprogress = ["Outlook"]\n')
    assert repo.rules() == ["vague-progress"] * 2


def test_a_cached_fix_still_applies(repo, analyses):
    repo.write(NOTE, note(f"Logged in with {TOKEN}"))
    first, second = (check(repo.workspace, repo.workspace.load(NOTE)).findings for _ in range(2))
    assert (second, second[0].fixes[0].change.text, analyses) == (first, "[redacted]", [NOTE])


def test_an_unsaved_text_is_never_stored(repo):
    workspace = repo.workspace
    check(workspace, workspace.parse(NOTE, note(next_action=f"Log in with {TOKEN}")), on_disk=False)
    assert not any(TOKEN.encode() in each for each in Project(workspace.store.folder).tree().values())
