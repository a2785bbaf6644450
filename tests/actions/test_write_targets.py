"""A write with no name goes into the one checkpoint that can be meant, or nowhere."""

import pytest

from tests.project import HANDOFF, NEXT, NOTE, handoff, note

OTHER = "memory/checkpoints/dutch-vat.md"
AUTOSAVE = "memory/checkpoints/autosave.md"
WORDS = "The sandbox clock runs fast"
WRITES = pytest.mark.parametrize(
    "write", [["note", WORDS], ["save", "--update", "--progress", WORDS]], ids=["note", "update"]
)


def holders(project, words=WORDS):
    return [path for path, content in project.tree().items() if words.encode() in content and path.endswith(".md")]


@WRITES
def test_with_several_it_refuses_and_lists_them(repo, write):
    repo.save()
    repo.save("dutch-vat")
    result = repo.run(*write)
    assert (result.code, NOTE in result.err, OTHER in result.err, holders(repo)) == (1, True, True, [])


@WRITES
def test_a_newer_one_of_another_branch_and_a_finished_one_do_not_count(repo, write):
    repo.save()
    repo.save("half-cents")
    repo.ok("done", "half-cents")
    repo.git("checkout", "-qb", "vat")
    repo.save("dutch-vat")
    repo.git("checkout", "-q", "main")
    repo.ok(*write)
    assert holders(repo) == [NOTE]


@pytest.mark.parametrize("by_hand", [False, True])
def test_one_that_a_new_branch_inherits_is_left_alone(repo, by_hand):
    repo.write(HANDOFF, handoff()) if by_hand else repo.save()
    repo.commit()
    repo.git("checkout", "-qb", "vat")
    assert repo.run("save", "--update", "--progress", WORDS).code == 1
    repo.ok("note", WORDS)
    assert holders(repo) == [AUTOSAVE]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_merged_one_is_left_alone(repo, by_hand):
    repo.git("checkout", "-qb", "refunds")
    repo.work("Round refunds")
    repo.write(HANDOFF, handoff()) if by_hand else repo.save()
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge branch 'refunds'", "refunds")
    repo.ok("note", WORDS)
    assert holders(repo) == [AUTOSAVE]


def test_a_name_reaches_any_of_them(repo):
    repo.save()
    repo.git("checkout", "-qb", "vat")
    repo.save("dutch-vat")
    repo.ok("note", "--to", "refund-rounding", WORDS)
    assert holders(repo) == [NOTE]


def test_lines_noted_before_the_first_save_all_go_into_it_once(repo):
    lines = [f"Gateway error {number} is harmless" for number in range(25)]
    for line in lines:
        repo.ok("note", line)
    assert "25 noted lines" in repo.save()
    assert [repo.read(NOTE).count(line) for line in lines] == [1] * 25
    repo.save("dutch-vat")
    assert "Gateway error" not in repo.read(OTHER)


def test_a_line_noted_on_another_branch_waits_for_that_branch(repo):
    repo.ok("note", WORDS)
    repo.git("checkout", "-qb", "vat")
    repo.write("src/orders.py", "changed\n")
    repo.ok("autosave")
    repo.ok("prune", "--keep", "0")
    assert "What was noted on main stays" in repo.save("dutch-vat")
    repo.git("checkout", "-q", "main")
    repo.save()
    assert (WORDS in repo.read(OTHER), WORDS in repo.read(NOTE)) == (False, True)


@pytest.mark.parametrize("flag", ["--now", "--task"])
def test_a_flag_with_one_value_is_refused_twice(repo, flag):
    result = repo.run("save", "refund-rounding", "--next", NEXT, flag, "Round refunds", flag, "Tag v2.1 on main")
    assert (result.code, f"{flag} is given twice" in result.err, repo.exists(NOTE)) == (2, True, False)


def test_so_is_a_repeated_key_in_json(repo):
    fields = f'{{"task": "Round refunds", "next_action": "{NEXT}", "next_action": "Tag v2.1 on main"}}'
    result = repo.run("save", "refund-rounding", "--from-json", "-", stdin=fields)
    assert (result.code, '"next_action" stands 2 times' in result.err) == (2, True)


@pytest.mark.parametrize("blockers", [["None", "The gateway is down"], ["The gateway is down", "None"]])
def test_none_beside_a_new_blocker_replaces_the_old_ones(repo, blockers):
    repo.save("refund-rounding", "--blocker", "The rates are missing")
    repo.update(*(word for blocker in blockers for word in ("--blocker", blocker)))
    assert repo.workspace.load(NOTE).texts("blockers") == ["The gateway is down"]


def test_a_path_is_read_from_the_current_folder(repo):
    repo.write(HANDOFF, handoff())
    repo.write("pkg/HANDOFF.md", handoff())
    assert repo.run("delete", "./HANDOFF.md", cwd="src").code != 0
    repo.ok("note", "--to", "HANDOFF.md", WORDS, cwd="pkg")
    assert holders(repo) == ["pkg/HANDOFF.md"]
    repo.ok("delete", "./HANDOFF.md", cwd="pkg")
    assert (repo.exists(HANDOFF), repo.exists("pkg/HANDOFF.md")) == (True, False)


def test_a_path_as_list_prints_it_works_in_a_subfolder(repo):
    repo.write(NOTE, note())
    repo.ok("note", "--to", NOTE, WORDS, cwd="src")
    assert holders(repo) == [NOTE]
