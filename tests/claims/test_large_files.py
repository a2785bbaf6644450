"""Diffs and moved ranges, held against git and a plain search."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.claims.file.compare import baseline_of
from checkpoint_lsp.claims.file.passages import starts_of_hash, starts_of_passage
from checkpoint_lsp.git.line_diff import differences
from checkpoint_lsp.note.reference import LineRange
from tests.project import NOTE

LINES = st.lists(st.sampled_from([b"a", b"b", b"cc"]), max_size=60)


def patched(old, new):
    lines = list(old)
    for old_start, old_end, new_start, new_end in reversed(differences(old, new)):
        lines[old_start:old_end] = new[new_start:new_end]
    return lines


@given(LINES, LINES)
def test_the_stretches_turn_one_text_into_the_other(old, new):
    assert patched(old, new) == new


@given(LINES.filter(bool), LINES, st.integers(1, 4))
def test_every_copy_of_a_passage_is_found(old, new, count):
    passage = old[:count]
    starts = [at + 1 for at in range(len(new)) if new[at : at + len(passage)] == passage]
    baseline = baseline_of("", b"\n".join(old), LineRange(1, len(passage)))
    assert starts_of_passage(passage, new) == starts_of_hash(baseline, new) == starts


@pytest.mark.parametrize("size", [40, 30_000])
def test_a_diff_is_measured_exactly_and_git_applies_it(repo, size):
    chance, lines = random.Random(size), [f"row {number}\n" for number in range(size)]
    repo.write("src/billing.py", "".join(lines))
    repo.commit()
    repo.save()
    for at in sorted(chance.sample(range(1, size - 1), 9), reverse=True):
        lines[at : at + at % 2] = [f"new {at}\n"] * (at % 3 + 1 - at % 2)
    changed = "".join(["first\n", *lines[:-1]])
    repo.write("src/billing.py", changed)
    added, removed, _ = repo.git("diff", "--numstat", "src").split()
    diff = repo.ok("diff")
    assert f"(+{added} -{removed})" in diff
    repo.git("checkout", "src")
    repo.git("apply", str(repo.write("../change.diff", diff)))
    assert repo.read("src/billing.py") == changed


def test_a_long_range_is_followed_through_a_long_repetitive_file(repo):
    rows = "0,0,0\n" * 30_000
    repo.write("src/table.csv", f"{rows}1,2,3\n{rows}")
    repo.commit()
    repo.save(progress="The odd row is in `src/table.csv:25000-35000`")
    repo.write("src/table.csv", f"x,y,z\n{rows}1,2,3\n{rows}")
    assert "25001-35001" in repo.findings("moved-lines", NOTE)[0]["message"]
