"""Names of checkpoints, branches and files that hold more than letters."""

import os
import sys

import pytest

from tests.project import NEXT, NOTE, note

WIPE = "\x1b[2J\x9b2J\x07"
bytes_in_names = pytest.mark.skipif(sys.platform != "linux", reason="names must be Unicode elsewhere")


@pytest.mark.parametrize(
    "arguments",
    [
        ["check"], ["check", "--format", "json"], ["check", "--format", "github"], ["list"], ["restore"],
        ["list", "--format", "json"], ["restore", "refund"], ["diff"], ["refresh", NOTE], ["done", NOTE],
        ["delete", NOTE], ["replay"], ["undelete", WIPE], ["restore", NOTE, "--files"], ["check", WIPE],
        ["rule", WIPE], ["list", WIPE], ["prune", "--keep", WIPE], [WIPE],
    ],
    ids=lambda arguments: "-".join(filter(str.isprintable, arguments)),
)  # fmt: skip
def test_no_control_character_reaches_the_terminal(repo, arguments):
    repo.save()
    quoted = '"refund\\e[2J\\x9b2J\\a"'
    repo.replace(NOTE, "  format: 1\n", f"  format: 1\n  name: {quoted}\n  parent: {quoted}\n")
    repo.write("src/billing.py", f"print('{WIPE}')\n")
    result = repo.run(*arguments)
    assert result.out + result.err
    assert not set("\x1b\x9b\x07") & set(result.out + result.err)


@bytes_in_names
@pytest.mark.parametrize("dialect", ["named", "timeline", "team"])
def test_a_branch_whose_name_is_not_utf8(repo, dialect):
    repo.git("checkout", "-q", "-b", os.fsdecode(b"r\xe9sum\xe9"))
    repo.write("src/tax.py", "rate = 21\n")
    repo.commit()
    repo.save("refund-rounding", "--dialect", dialect)
    repo.ok("autosave")
    assert repo.rules(repo.latest()) == []
    repo.git("checkout", "-q", "main")
    assert repo.rules(repo.latest()) == ["branch-mismatch"]


@bytes_in_names
def test_a_changed_file_whose_name_is_not_utf8(repo):
    repo.write(os.fsdecode(b"src/r\xe9sum\xe9.py"), "x = 1\n")
    repo.save()
    repo.ok("autosave")
    assert [each["status"] for each in repo.json("list")["checkpoints"]] == ["valid", "valid"]


@pytest.mark.parametrize("dialect", ["named", "timeline", "team"])
@pytest.mark.parametrize(
    "path",
    [
        "src/a,b.py",
        "src/it's.py",
        "src/a; b.py",
        "src/{a,b}.py",
        "src/a#L5.py",
        "src/a&b=c.py",
        "src/100%.py",
        "src/[a",
    ],
)
def test_a_file_with_punctuation_is_followed(repo, dialect, path):
    repo.write(path, "rate = 21\n")
    repo.ok("save", "rates", "--task", "Round refunds", "--next", NEXT, "--file", path, "--dialect", dialect)
    saved = repo.latest()
    assert (repo.rules(saved), repo.checked(saved)["freshness"]) == ([], "verified")
    repo.write(path, "rate = 9\n")
    assert repo.rules(saved) == ["stale-file"]
    (repo.root / path).unlink()
    assert repo.rules(saved) == ["dead-link"]


def test_two_paths_in_one_code_span_are_still_two(folder):
    assert folder.marked(note("See `src/billing.py,src/gone.py`"), "dead-link") == ["src/gone.py"]


@pytest.mark.parametrize("name", ["v2-auto", "v2-auto-3", "phase-1-auto-retry", "auto", "auto-2"])
def test_a_timeline_name_is_never_taken_for_an_autosave(repo, name):
    repo.write(".session/config.json", "{}")
    repo.commit()
    repo.ok("autosave")
    repo.save(name, "--dialect", "timeline")
    repo.ok("prune", "--keep", "0")
    (kept,) = repo.json("list")["checkpoints"]
    assert (kept["name"], kept["autosave"]) == (name, False)
    assert kept["path"] in repo.git("ls-files", "--others", "--exclude-standard")


def test_the_first_releases_exclude_lines_are_narrowed(repo):
    wide = ".session/checkpoints/cp-*[0-9]-auto.md"
    repo.write(".git/info/exclude", f"mine\n/{wide}\n/{wide.replace('auto', 'auto-[0-9]*')}\n")
    repo.write(".session/checkpoints/cp-20260301-1430-auto.md", note())
    repo.save("v2-auto", "--dialect", "timeline")
    (shown,) = repo.git("ls-files", "--others", "--exclude-standard", ".session/checkpoints").split()
    assert shown.endswith("-v2-auto.md")
    assert repo.read(".git/info/exclude").startswith("mine\n")
