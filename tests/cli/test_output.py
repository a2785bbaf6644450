import os

import pytest

import checkpoint_lsp
from tests.project import NEXT, NOTE, note, posix_only


def test_text_marks_the_span_under_wide_characters(folder):
    folder.write(NOTE, note("😀 汉字 `src/gone.py`"))
    assert folder.ok("check").splitlines()[1:3] == [" 7 | - 😀 汉字 `src/gone.py`", "   |            ^^^^^^^^^^^"]
    finding = folder.checked()["findings"][0]
    assert [finding[key] for key in ("line", "column", "end_line", "end_column")] == [7, 9, 7, 20]


def test_colour_only_when_wanted_and_never_from_the_file(folder, monkeypatch):
    folder.write(NOTE, note("\x1b[2J src/gone.py"))
    assert all("\x1b" not in folder.ok(command) for command in ("check", "restore", "list"))
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;33mwarning[dead-link]" in folder.ok("check")


@pytest.mark.parametrize(
    ("text", "arguments", "code"),
    [
        (note(), ["--strict"], 0),
        (note("src/gone.py"), [], 0),
        (note("src/gone.py"), ["--strict"], 1),
        (note(next_action=""), [], 1),
        (note(), ["nope.md"], 2),
        (note(), ["--format", "xml"], 2),
    ],
    ids=range(6),
)
def test_exit_codes(folder, text, arguments, code):
    folder.write(NOTE, text)
    assert folder.run("check", *arguments).code == code


def test_github_annotations_keep_text_as_text(folder):
    folder.write("memory/checkpoints/a,100%.md", note())
    (line,) = folder.ok("check", "--format", "github").splitlines()
    assert line.startswith(
        "::warning file=memory/checkpoints/a%2C100%25.md,line=1,"
        'endLine=1,col=3,endColumn=30,title=name-style::"a,100%25"'
    )


def test_any_named_file_is_read_and_folders_narrow(repo):
    repo.write("notes/today.txt", "nothing")
    repo.write(NOTE, note())
    repo.write("HANDOFF.md", note())
    found = repo.json("check", "../notes/today.txt", "../memory", cwd="src")["checkpoints"]
    assert [(each["path"], each["status"]) for each in found] == [("notes/today.txt", "incomplete"), (NOTE, "valid")]


def test_output_is_utf8_in_any_locale(folder):
    folder.write(NOTE, note(next_action="运行 `make 测试` 😀"))
    assert "运行 `make 测试` 😀" in folder.spawn("restore", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).out


def test_buffered_output_arrives_even_on_a_failure(folder):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    result = folder.spawn("restore", "nope", "--format", "json", env=buffered)
    assert (result.code, '"checkpoint": null' in result.out, "nope" in result.err) == (1, True, True)
    assert "dead-link" in folder.spawn("rule", env=buffered).out


@posix_only
@pytest.mark.parametrize(
    ("closed", "arguments", "code"),
    [(0, ["save", "--from-json", "-"], 2), (1, ["restore"], 0), (2, ["restore", "nope"], 1)],
    ids=["stdin", "stdout", "stderr"],
)
def test_a_closed_stream_is_an_empty_one(folder, closed, arguments, code):
    folder.write(NOTE, note())
    result = folder.spawn(*arguments, preexec_fn=lambda: os.close(closed))
    assert (result.code, result.out, "Error" in result.err) == (code, "", False)


def test_rule(folder):
    assert "dead-link" in folder.ok("rule")
    assert "Good:" in folder.ok("rule", "secret")
    assert folder.run("rule", "nope").code == 2


def test_the_python_api(folder):
    assert checkpoint_lsp.save({"name": "a-b", "task": "T", "next_action": NEXT}, folder.root)["status"] == "valid"
    assert checkpoint_lsp.check(folder.root) == folder.json("check")
    assert checkpoint_lsp.restore(folder=folder.root) == folder.json("restore")
    with pytest.raises(checkpoint_lsp.CheckpointError):
        checkpoint_lsp.restore("nope", folder.root)
