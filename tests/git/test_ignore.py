"""Ignore rules, against git's own answers."""

import subprocess

from hypothesis import given
from hypothesis import strategies as st

from tests.project import NOTE

FILES = [
    "a.log", "C.LOG", "b.yml", "#b", "!b", "data/a.log", "data/b.yml", "data/deep/b.yml", "data/deep/data",
    "src/data/b.yml", "src/deep/a.log", "src/b.yml",
]  # fmt: skip
PIECES = ["data", "deep", "src", "*", "**", "*.log", "*.yml", "[ab].*", "[!a].yml", "?.log", "d**a", "\\#b", "\\!b"]
PATTERNS = st.builds(
    lambda negation, anchor, pieces, end: negation + anchor + "/".join(pieces) + end,
    st.sampled_from(["", "", "!", "#"]),
    st.sampled_from(["", "", "/"]),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=3),
    st.sampled_from(["", "", "/", "  ", "\r"]),
)
PATTERN_FILES = st.lists(PATTERNS, max_size=4).map("\n".join)


def ignored_by_git(project, paths):
    command = ["git", "check-ignore", "-z", "--stdin"]
    done = subprocess.run(command, cwd=project.root, input="\0".join(paths).encode(), capture_output=True, check=False)
    return sorted(done.stdout.decode().split("\0")[:-1])


def ignored_by_us(project, paths):
    return sorted(filter(project.workspace.is_ignored, paths))


@given(PATTERN_FILES, PATTERN_FILES, PATTERN_FILES, st.booleans())
def test_any_patterns(repo, top, nested, clones, ignores_case):
    for path in FILES:
        repo.write(path)
    repo.write(".gitignore", top)
    repo.write("data/.gitignore", nested)
    repo.write(".git/info/exclude", clones)
    repo.git("config", "core.ignoreCase", str(ignores_case))
    assert ignored_by_us(repo, FILES) == ignored_by_git(repo, FILES)


def test_the_users_own_file_counts_wherever_it_is_configured(repo, tmp_path, monkeypatch):
    paths = ["a.default", "a.global", "a.local"]
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "git").mkdir()
    (tmp_path / "git/ignore").write_bytes(b"*.default\n")
    assert ignored_by_us(repo, paths) == ignored_by_git(repo, paths) == ["a.default"]
    for scope in ("global", "local"):
        (tmp_path / scope).write_bytes(f"*.{scope}\n".encode())
        repo.git("config", f"--{scope}", "core.excludesFile", str(tmp_path / scope))
        assert ignored_by_us(repo, paths) == ignored_by_git(repo, paths) == [f"a.{scope}"]


def test_a_snapshot_skips_what_git_ignores_but_not_what_it_tracks(repo):
    repo.write("data/tracked.yml", "one\n")
    repo.commit()
    repo.write(".gitignore", "data/\n!*.yml\n")
    repo.write("data/private.yml", "one\n")
    repo.save("refund-rounding", "--file", "data/private.yml", "--file", "data/tracked.yml")
    repo.write("data/private.yml", "two\n")
    repo.write("data/tracked.yml", "two\n")
    repo.ok("restore", NOTE, "--files", "--yes")
    assert (repo.read("data/private.yml"), repo.read("data/tracked.yml")) == ("two\n", "one\n")
