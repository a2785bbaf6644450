"""The scorer itself, on one small repository whose right scores are known."""

import json
import shlex

import pytest

from tests.accuracy.run import HERE, main
from tests.project import HANDOFF, handoff

TABLES = """\
| Measure | 1 repositories |
|---|---|
| Notes found | 1/2 |
| Repositories where no other file was taken for a note | 1/1 |
| Current note chosen | 1/1 |
| First step right | 1/1 |
| Lines that the next agent must know, delivered | 1/1 |
| Notes of up to 5,000 bytes delivered whole | 1/1 |
Missed (Notes found): some/shop src/orders.py

| Measure | 1 notes, read again later |
|---|---|
| First step right | 0/1 |
| Lines that the next agent must know, delivered | 1/1 |
| Notes of up to 5,000 bytes delivered whole | 1/1 |
| Commits that did the first step, named in the briefing | 1/1 |
| First steps whose commit is among the five that `review` gives | 1/1 |
| Outdated notes with a false line marked | 1/1 |
| Marked lines that are false | 1/1 |
| Open to-dos left unmarked | 1/1 |
Missed (First step right): some/shop HANDOFF.md: wanted line 11, got 'Add the voucher expiry check'

| Measure | 1 notes with finished steps (more) |
|---|---|
| Finished steps that `review` lists | 1/2 |
| Steps whose commit is among the five given | 1/2 |
| Steps whose commit is the first given | 1/2 |
| Notes in which every step's commit is given | 0/1 |
Missed (Finished steps that `review` lists): some/shop HANDOFF.md: line 4
Missed (Steps whose commit is among the five given): some/shop HANDOFF.md: line 4
Missed (Steps whose commit is the first given): some/shop HANDOFF.md: line 4
Missed (Notes in which every step's commit is given): some/shop HANDOFF.md

| Measure | 3 phrases |
|---|---|
| Vague phrases caught | 1/2 |
| Specific phrases left alone | 1/1 |
Missed (Vague phrases caught): Run `pytest -k refund`

"""


@pytest.fixture
def score(repo, tmp_path, capsys):
    """Label a repository, with one wrong label in each set. Gives a function that scores the clones in `clones/`."""
    repo.write(HANDOFF, handoff("Add the voucher expiry check", "Translate the receipt into Dutch"))
    repo.commit()
    repo.work("Add the voucher expiry check")
    resumed, written = repo.git("rev-list", "-2", "HEAD").split()
    shared = {"repo": "some/shop", "also_right": [], "must_know": [4]}
    found = {"commit": written, "notes": [HANDOFF, "src/orders.py"], "either": [], "current": HANDOFF}
    later = {"path": HANDOFF, "written": written, "resumed": resumed, "step_commits": [resumed]}
    lines = {"first_step": [11, 11], "false_lines": [10], "unsure_lines": [], "open_todo_lines": [11]}
    repo.write("../repositories.json", json.dumps([shared | found | {"first_step": [10, 10]}]))
    repo.write("../histories.json", json.dumps([shared | later | lines]))
    steps = [{"line": 10, "commits": [resumed]}, {"line": 4, "commits": [resumed]}]
    repo.write("../steps.json", json.dumps([shared | later | {"set": "more", "steps": steps}]))
    repo.write(
        "../phrases.tsv",
        "section\tlabel\ttext\nprogress\tvague\tMade some progress\n"
        "next\tvague\tRun `pytest -k refund`\nnext\tspecific\tRun `pytest -k voucher`\n",
    )
    (tmp_path / "clones").mkdir()
    return lambda: (main([str(tmp_path / "clones"), "--labels", str(tmp_path), "-v"]), *capsys.readouterr())


def move(folder, target):
    target.parent.mkdir(exist_ok=True)
    folder.rename(target)


@pytest.mark.parametrize(
    ("source", "target"), [("shop", "some+shop"), ("shop/.git", "some+shop"), ("shop/.git", "some+shop/repo")]
)
def test_each_kind_of_clone_gives_the_tables_and_the_misses(score, tmp_path, source, target):
    move(tmp_path / source, tmp_path / "clones" / target)
    assert score() == (0, TABLES, "")


def test_a_missing_repository_is_listed_with_its_command(score, tmp_path):
    code, out, err = score()
    place = (tmp_path.resolve() / "clones/some+shop").as_posix()
    assert (code, out) == (1, "")
    assert shlex.split(err.splitlines()[1]) == ["git", "clone", "--bare", "https://github.com/some/shop.git", place]


def test_a_missing_commit_is_listed_with_its_command(score, repo, tmp_path):
    repo.git("init", "-q", "--bare", "../clones/some+shop")
    code, out, err = score()
    commits = sorted(repo.git("rev-list", "-2", "HEAD").split())
    assert (code, out) == (1, "")
    assert shlex.split(err.splitlines()[1])[3:] == ["fetch", "https://github.com/some/shop.git", *commits]


def test_the_labels_hold_only_paths_commits_and_line_numbers():
    """The notes belong to their authors, so no field may quote them."""
    may_hold_text = {"repo", "commit", "written", "resumed", "step_commits", "path", "notes", "either", "current"}
    cases = [
        case for name in ("repositories", "histories") for case in json.loads((HERE / f"{name}.json").read_bytes())
    ]
    assert {key for case in cases for key, value in case.items() if '"' in json.dumps(value)} == may_hold_text
