import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.claims.file.compare import baseline_of, compare
from checkpoint_lsp.git import repository
from checkpoint_lsp.note.reference import LineRange
from tests.project import BILLING, NOTE, Project, note, posix_only

WHOLE, RANGE = "Rounding moved into `src/billing.py`", "Rounding moved into `src/billing.py:45-60`"


@pytest.fixture(params=["saved", "saved-without-git", "committed", "uncommitted", "without-git"])
def cite(request):
    """Writes a checkpoint with each kind of baseline."""
    project = request.getfixturevalue("folder" if "without-git" in request.param else "repo")

    def write(progress):
        if request.param.startswith("saved"):
            project.save(progress=progress)
        else:
            project.write(NOTE, note(progress))
        if request.param == "committed":
            project.commit()
        assert project.rules() == []
        return project

    return write


def test_touch_and_line_ends_change_nothing(cite):
    project = cite(WHOLE)
    project.write("src/billing.py", BILLING.replace("\n", "\r\n"))
    project.touch("src/billing.py", 3600)
    assert project.rules() == []


def test_an_edit_of_equal_size_and_time_is_caught_and_undoing_it_clears(cite):
    project = cite(WHOLE)
    before = os.stat(project.root / "src/billing.py")
    project.replace("src/billing.py", "= 50", "= 51")
    os.utime(project.root / "src/billing.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    checked = project.checked()
    assert (checked["status"], checked["freshness"], project.rules()) == ("stale", "changed", ["stale-file"])
    assert "(+1 -1)" in checked["findings"][0]["message"]
    assert "-value_50 = 50\n+value_50 = 51" in project.ok("diff")
    project.write("src/billing.py", BILLING)
    assert project.rules() == []


def test_a_range_is_judged_alone(cite):
    project = cite(RANGE)
    project.write("src/billing.py", BILLING.replace("= 2\n", "= 0\n") + "more\n")
    assert project.rules() == []
    project.write("src/billing.py", "new\n" * 10 + BILLING)
    assert project.checked()["findings"][0]["fixes"] == [{"title": "Change to lines 55-70", "safe": True}]
    project.ok("check", "--fix")
    assert "`src/billing.py:55-70`" in project.read(NOTE)
    assert project.rules() == []
    project.replace("src/billing.py", "= 50", "= 0")
    assert project.rules() == ["stale-lines"]


def test_a_typo_fix_and_a_safe_fix_launder_nothing(cite):
    project = cite(f"{RANGE}, and the ordres are in `src/orders.py`")
    project.write("src/orders.py", "changed\n")
    project.write("src/billing.py", "new\n" + BILLING)
    project.replace(NOTE, "ordres", "orders")
    project.ok("check", "--fix")
    project.touch(NOTE, 60)
    assert project.rules() == ["stale-file"]


def test_refresh_shows_and_accepts(cite):
    project = cite(f"{RANGE} and `src/orders.py`")
    project.write("src/orders.py", "changed\n")
    project.write("src/billing.py", "new\n" + BILLING)
    assert "+changed" in project.ok("refresh", "refund-rounding")
    assert (project.rules(), project.checked()["freshness"]) == ([], "verified")
    assert "billing.py:46-61" in project.read(NOTE)


def test_a_rename_gives_the_new_path(cite):
    project = cite(WHOLE)
    (project.root / "src/billing.py").unlink()
    project.write("lib/money.py", BILLING + "more\n")
    (finding,) = project.checked()["findings"]
    assert (finding["rule"], finding["fixes"]) == ("dead-link", [{"title": "Change to lib/money.py", "safe": False}])


@pytest.mark.parametrize("saved", [True, False])
def test_following_a_committed_rename_keeps_the_change_stale(repo, saved):
    repo.save() if saved else repo.write(NOTE, note(WHOLE))
    repo.commit()
    repo.git("mv", "src/billing.py", "src/money.py")
    repo.replace("src/money.py", "= 50", "= 0")
    repo.commit()
    text = repo.read(NOTE)
    repo.write(NOTE, repo.fixed(text, "dead-link"))
    assert repo.rules() == ["stale-file"]


@pytest.mark.parametrize("saved_before_git", [True, False])
def test_a_rename_is_followed_when_the_headers_commit_lacks_the_file(folder, saved_before_git):
    content = (folder.root / "src/billing.py").read_bytes()
    if not saved_before_git:
        (folder.root / "src/billing.py").unlink()
        folder.git("init", "-q")
        folder.commit()
        folder.write("src/billing.py", content)
    folder.save()
    folder.git("init", "-q")
    folder.commit()
    folder.git("mv", "src/billing.py", "src/money.py")
    folder.commit()
    assert "renamed to src/money.py" in folder.checked()["findings"][0]["message"]


def test_creating_a_missing_file_mends_the_link(folder):
    folder.write(NOTE, note("Rates are in `src/rates.py`"))
    assert folder.rules() == ["dead-link"]
    folder.write("src/rates.py")
    folder.touch("src/rates.py", 60)
    assert folder.rules() == []


def test_the_message_says_how_much_and_against_what(repo):
    repo.save()
    for line in ("a\n", "b\n"):
        repo.write("src/billing.py", repo.read("src/billing.py") + line)
        repo.commit()
    for project in (repo, repo.clone()):
        assert (
            "src/billing.py changed since this was saved (+2 -0, 2 commits)"
            in project.checked()["findings"][0]["message"]
        )


def test_a_clone_and_a_checkout_there_and_back_raise_nothing(repo):
    repo.write(NOTE, note(WHOLE))
    repo.commit()
    repo.git("checkout", "-qb", "other")
    repo.write("src/billing.py", "other")
    repo.commit()
    repo.git("checkout", "-q", "main")
    for project in (repo, repo.clone("-c", "core.autocrlf=true")):
        assert (project.rules(), project.checked()["freshness"]) == ([], "verified")


def test_a_committed_typo_fix_a_pull_and_a_shallow_clone_launder_nothing(repo):
    clone = repo.clone()
    repo.write(NOTE, note(WHOLE + " tday"))
    repo.commit()
    repo.write("src/billing.py", "changed")
    repo.commit()
    repo.replace(NOTE, "tday", "today")
    repo.commit()
    clone.git("pull", "-q")
    assert repo.rules() == clone.rules() == ["stale-file"]
    shallow = clone.clone("--depth", "1").checked()
    assert shallow["freshness"] == "unknown"
    assert "shallow" in shallow["freshness_reason"]


def test_a_rewritten_commit_proves_nothing(repo, monkeypatch):
    repo.write(NOTE, note(WHOLE))
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2026-01-01T00:00:00Z")
    repo.commit()
    assert repo.checked()["freshness"] == "unknown"


def test_a_rewritten_line_is_a_new_claim(repo):
    repo.write(NOTE, note(WHOLE))
    repo.commit()
    repo.write("src/billing.py", "changed")
    repo.write(NOTE, note("Replaced all of `src/billing.py` with a stub for the tests"))
    repo.commit()
    assert repo.rules() == []


def test_modification_times_are_the_last_resort(folder):
    folder.write(NOTE, note(WHOLE))
    folder.touch("src/billing.py", 60)
    assert "modification times" in folder.checked()["findings"][0]["message"]
    folder.touch(NOTE, 120)
    assert folder.rules() == ["stale-file"]


def test_an_ignored_file_that_existed_at_save_is_dead_when_gone(repo):
    repo.write(".gitignore", "local/\n")
    file = repo.write("local/seed.sql")
    repo.save(progress="Loaded `local/seed.sql`")
    file.unlink()
    assert repo.rules() == ["dead-link"]


def test_branch_mismatch_until_merged_or_detached(repo):
    repo.git("checkout", "-qb", "feat/refunds")
    repo.write("feature.txt")
    repo.commit()
    repo.save()
    repo.git("checkout", "-q", "main")
    assert repo.rules() == ["branch-mismatch"]
    repo.git("checkout", "-q", "--detach")
    assert repo.rules() == []
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "feat/refunds")
    assert repo.rules() == ["branch-merged"]


@posix_only
@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (None, "not installed"),
        ("exec /bin/sleep 5", "did not answer"),
        ("echo 'fatal: detected dubious ownership' >&2; exit 128", "dubious ownership"),
    ],
)
def test_git_that_fails_gives_unknown_with_the_reason(repo, tmp_path, monkeypatch, script, reason):
    repo.write(NOTE, note(WHOLE))
    repo.commit()
    repo.touch("src/billing.py", 60)
    if script:
        Project(tmp_path).write("bin/git", f"#!/bin/sh\n{script}\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(repository, "TIMEOUT", 0.5 if "answer" in reason else 5)
    checked = repo.checked()
    assert (checked["freshness"], checked["findings"]) == ("unknown", [])
    assert reason in checked["freshness_reason"]


@posix_only
def test_git_starts_nothing_that_the_repository_names_and_writes_nothing(repo, tmp_path):
    repo.write(".gitattributes", "* filter=spy diff=spy\n")
    repo.write("HANDOFF.md", note(WHOLE))
    repo.commit()
    spy = Project(tmp_path).write("spy", f"#!/bin/sh\ntouch '{tmp_path}/ran'\ncat\n")
    spy.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "filter.spy.clean",
        "filter.spy.process",
        "diff.spy.textconv",
        "diff.external",
        "core.pager",
    ):
        repo.git("config", key, str(spy))
    repo.replace("src/billing.py", "= 50", "= 51")
    repo.write(".git/index.lock")
    before = Project(repo.root / ".git").tree()
    repo.save()
    assert "+value_50 = 51" in repo.ok("diff", "HANDOFF")
    assert repo.latest() == NOTE
    assert not (tmp_path / "ran").exists()
    assert Project(repo.root / ".git").tree() == before


@posix_only
@pytest.mark.parametrize("entry", ["./bin", "bin", ".", ""])
def test_a_relative_path_entry_does_not_find_the_workspaces_own_git(repo, monkeypatch, entry):
    for path in ("git", "bin/git"):
        repo.write(path, "#!/bin/sh\n: > ran\n").chmod(0o755)
    monkeypatch.setenv("PATH", entry + os.pathsep + os.environ["PATH"])
    repo.save()
    assert (repo.workspace.load(NOTE).header.branch, repo.exists("ran")) == ("main", False)


@posix_only
def test_links_out_pipes_and_huge_files_are_not_read(folder, tmp_path):
    (tmp_path / "outside.py").write_bytes(b"private\n")
    (folder.root / "src/out.py").symlink_to(tmp_path / "outside.py")
    os.mkfifo(folder.root / "src/pipe.py")
    os.truncate(folder.write("src/huge.py"), 9 * 1024 * 1024)
    folder.save(progress="See `src/out.py:99`, `src/pipe.py` and `src/huge.py`")
    assert "hash" not in folder.read(NOTE)
    assert (folder.rules(), folder.checked()["freshness"]) == ([], "unknown")


def test_losing_the_store_loses_only_detail(folder):
    folder.save()
    shutil.rmtree(os.environ["CHECKPOINT_STATE_DIR"])
    folder.write("src/billing.py", "changed")
    assert folder.rules() == ["stale-file"]
    assert "not available" in folder.ok("diff")


@given(
    first=st.integers(1, 25),
    length=st.integers(1, 6),
    keeps_old=st.booleans(),
    edits=st.lists(st.tuples(st.sampled_from(["insert", "delete", "change"]), st.integers(0, 40)), max_size=6),
)
def test_ranges_against_a_plain_oracle(first, length, keeps_old, edits):
    old = [f"line {n}" for n in range(1, 31)]
    cited, new = old[first - 1 : first - 1 + length], list(old)
    for number, (kind, at) in enumerate(edits):
        at %= len(new)
        new[at : at + (kind != "insert")] = [] if kind == "delete" else [f"edit {number}"]
    where = [n + 1 for n in range(len(new)) if new[n : n + length] == cited]
    before, after = ("\n".join(lines).encode() for lines in (old, new))
    verdict, place = compare(
        baseline_of("a", before, LineRange(first, first + length - 1)), after, before if keeps_old else None
    )
    assert (verdict, place and place.first) == (
        ("changed", None) if not where else ("holds", None) if where == [first] else ("moved", where[0])
    )


def test_a_changed_line_is_not_taken_for_its_twin():
    old, new = b"a\nreturn\nb\nreturn\n", b"a\nraise\nb\nreturn\n"
    baseline = baseline_of("a", old, LineRange(2, 2))
    assert (compare(baseline, new, old).outcome, compare(baseline, new, None).outcome) == ("changed", "unknown")
    assert compare(baseline, b"x\n" + old, old) == ("moved", (3, 3))


def test_a_logs_old_entries_are_looked_up_but_not_compared(repo):
    entries = [f"## 2026-03-0{day}\n- Round {day} is in `src/billing.py`\nNext: step {day}\n" for day in range(2, 9)]
    repo.write("HANDOFF.md", "## 2026-03-01\n- Began `src/gone.py`\n" + "".join(entries))
    repo.commit()
    assert repo.rules("HANDOFF.md").count("dead-link") == 1
    repo.replace("HANDOFF.md", "`src/gone.py`", "the form")
    assert repo.checked("HANDOFF.md")["freshness"] == "unknown"
    repo.write("src/billing.py", "changed")
    assert repo.rules("HANDOFF.md").count("stale-file") == 4
