"""Plans, constraints and the other fields of a save, in each dialect."""

import json
from itertools import pairwise

import pytest

from tests.project import HANDOFF, NEXT, NOTE, handoff

PLAN = ["Add the column to `src/orders.py`", "Backfill the old rows in batches", "Drop the old column after a week"]
TIMELINE = ("--dialect", "timeline")

every_dialect = pytest.mark.parametrize("dialect", ["named", "timeline", "team", "ledger"])


def steps(*texts):
    return [word for text in texts for word in ("--next", text)]


def saved(repo, *flags, dialect="named"):
    repo.write(".agents.yml", "session:\n  ledger: true\n")
    return repo.ok("save", "refund-rounding", "--task", "Round refunds", "--dialect", dialect, *flags)


def loaded(repo):
    return repo.workspace.load(repo.latest())


@every_dialect
def test_a_plan_is_saved_with_its_constraints_and_worked_through(repo, dialect):
    flags = ["--constraint", "Keep the v1 API", "--question", "Is the fee refunded?", "--now", "The migration"]
    assert "After it: 2 open steps." in saved(repo, *steps(*PLAN), *flags, dialect=dialect)
    repo.update("--constraint", "No new tables", "--question", "Who pays?", "--now", "The backfill")
    note = loaded(repo)
    assert (note.dialect, note.plan, note.texts("now")) == (dialect, PLAN, ["The backfill"])
    assert note.texts("constraints") == ["Keep the v1 API", "No new tables"]
    assert note.texts("questions") == ["Is the fee refunded?", "Who pays?"]
    for done, following in pairwise(PLAN):
        assert f"Next action: {following}" in repo.ok("settle", "--done", done)
    assert "No step is left" in repo.ok("settle", "--done", PLAN[-1])
    repo.update(*steps(NEXT, "Tag v2.1 on main"))
    assert loaded(repo).plan == [NEXT, "Tag v2.1 on main"]
    assert all(step in loaded(repo).source.text for step in PLAN)


@every_dialect
@pytest.mark.parametrize(
    "given",
    [
        ["1. {}\n2. {}\n3. {}"],
        ["1) {}\r\n\r\n2) {}\r\n  3) {}\r\n"],
        ["1. {} 2. {} 3. {}"],
        ["1. {0}", "2. {1}", "3. {2}"],
        ["{0}", "1. {1}\n2. {2}"],
    ],
)
def test_a_numbered_list_is_a_plan(repo, dialect, given):
    saved(repo, *steps(*(each.format(*PLAN) for each in given)), dialect=dialect)
    assert (loaded(repo).plan, "&#" in loaded(repo).source.text) == (PLAN, False)


@pytest.mark.parametrize("update", [[], ["--update"]])
def test_a_numbered_list_under_its_lead_stays_under_it(repo, update):
    repo.save() if update else None
    saved(
        repo,
        *update,
        "--next",
        "Migrate:\n1. {}\n2. {}".format(*PLAN),
        "--progress",
        "Read:\n1. The schema\n2. The log",
    )
    assert "Migrate:\n" in repo.read(NOTE) and f"1. {PLAN[0]}\n" in repo.read(NOTE)
    assert "- Read:\n  1. The schema\n  2. The log\n" in repo.read(NOTE)
    assert loaded(repo).next_action == f"Migrate:\n{PLAN[0]}"


@pytest.mark.parametrize("text", ["2026. The rates change then", "Upgrade to version 2. Then rerun `make lint`"])
def test_a_number_in_a_sentence_is_no_list(repo, text):
    saved(repo, "--next", text)
    assert loaded(repo).plan == [text]


@every_dialect
@pytest.mark.parametrize(
    ("given", "result"),
    [
        ([NEXT], [NEXT, *PLAN]),
        ([PLAN[1]], [PLAN[1], PLAN[0], PLAN[2]]),
        ([PLAN[0]], PLAN),
        (PLAN[:2], PLAN[:2]),
        ([PLAN[2], NEXT], [PLAN[2], NEXT]),
    ],
)
def test_a_plan_replaces_a_saved_plan_and_one_step_does_not(repo, dialect, given, result):
    saved(repo, *steps(*PLAN), dialect=dialect)
    repo.update(*steps(*given))
    assert loaded(repo).plan == result


def test_a_plan_is_still_the_saves_own_after_a_step_is_settled(repo):
    saved(repo, *steps(*PLAN))
    repo.ok("settle", "--done", PLAN[0], "--replace", PLAN[1], "Backfill the rows of 2025 first")
    repo.update(*steps(NEXT, "Tag v2.1 on main"))
    assert f"1. [x] {PLAN[0]}\n2. {NEXT}\n3. Tag v2.1 on main\n" in repo.read(NOTE)


@pytest.mark.parametrize(
    "layout",
    [
        "## Next\n1. Mail the bank\n2. {}\n",
        "- Next:\n  - [ ] Mail the bank\n  - [ ] {}\n",
        "## TODO\n- Mail the bank\n",
    ],
)
def test_a_persons_plan_is_kept_behind_the_new_one_and_no_step_stands_twice(folder, layout):
    folder.write(HANDOFF, "# Refunds\n\n" + layout.format(PLAN[1]))
    folder.update(*steps(*PLAN), name=HANDOFF)
    assert folder.workspace.load(HANDOFF).plan[:3] == PLAN
    assert (folder.read(HANDOFF).count("Mail the bank"), folder.read(HANDOFF).count(PLAN[1])) == (1, 1)


def test_json_takes_a_plan_and_the_new_fields(repo):
    fields = {"name": "cents", "task": "Cents", "next_action": PLAN, "now": "Reading", "constraints": ["No floats"]}
    repo.ok("save", "--from-json", "-", stdin=json.dumps(fields))
    assert (loaded(repo).plan, loaded(repo).texts("constraints")) == (PLAN, ["No floats"])


def test_a_ledgers_confirmation_counts_what_is_done(repo):
    saved(repo, *steps(*PLAN), "--progress", "Read the schema", "--progress", "Wrote 3 tests", dialect="ledger")
    repo.ok("settle", "--done", PLAN[0])
    assert "Done: 3 items\nNow: The backfill\n" in repo.update("--now", "The backfill")


def test_a_timeline_has_a_comment_beside_each_file(repo):
    repo.write("src/orders.py", "changed")
    repo.write("src/a # b.py", "new")
    files = ["src/billing.py", "src/orders.py", "src/a # b.py", 'src/billing.py:3-4 # the rates: <!-- "old"\nones']
    repo.save("refund-rounding", *TIMELINE, *(word for each in files for word in ("--file", each)))
    repo.update("--file", "src/orders.py # places an order")
    lines = [line.strip() for line in loaded(repo).body.splitlines() if line.strip().startswith('- "src/')]
    assert lines == [
        '- "src/billing.py"  # "unmodified when saved"',
        '- "src/orders.py"  # "places an order"',
        '- "src/a # b.py"  # "new when saved"',
        '- "src/billing.py:3-4"  # "the rates: \\u003c!-- \\"old\\" ones"',
    ]
    assert repo.checked(repo.latest())["freshness"] == "verified"


def test_a_files_remark_stands_after_it_in_markdown(repo):
    repo.ok("save", "cents", "--task", "Cents", "--next", NEXT, "--file", "orders.py # places an order", cwd="src")
    assert loaded(repo).texts("files") == ["`src/orders.py` — places an order"]


@pytest.mark.parametrize("name", [HANDOFF, "refund-rounding"])
def test_a_long_step_is_not_doubted_for_the_change_that_finished_it(repo, name):
    step = "Add the column, " + "and mind the old rows, " * 10 + "\nin `src/orders.py`"
    repo.write(HANDOFF, handoff(step.replace("\n", "\n  "), NEXT))
    saved(repo, *steps(step, NEXT))
    repo.commit()
    repo.work("Tidy", "src/orders.py")
    assert "in doubt" not in repo.ok("settle", name, "--done", "Add the column")


def test_the_plan_that_is_being_worked_through_leads_until_it_ends_or_another_is_saved(repo):
    saved(repo, *steps(*PLAN))
    repo.save("voucher-expiry")
    repo.ok("settle", "refund-rounding", "--done", PLAN[0])
    assert repo.latest() == NOTE
    repo.update("--progress", "Wrote 3 tests", name="voucher-expiry")
    assert repo.latest() != NOTE
    repo.ok("settle", "refund-rounding", "--done", PLAN[1], "--done", PLAN[2])
    assert repo.latest() != NOTE
