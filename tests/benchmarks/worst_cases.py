"""The inputs that cost most, each beside an ordinary one."""

import json
import os
import statistics
import tempfile
from functools import partial
from pathlib import Path

from tests.accuracy.clones import Clones
from tests.benchmarks import server, workload
from tests.benchmarks.measure import heading, in_turns, row, timed
from tests.benchmarks.workload import NOTE

WORST_KNOWN = {"repo": "roethlar/Blit", "commit": "94efddb186d426f0567b420d5cf85b8fabba7f20"}
"""Its notes are up to 660 KB long, and cite many files that were deleted before 3,000 others were added."""


def first_list(ours, root):
    """The CPU seconds of `list` and its children, with an empty store."""
    with tempfile.TemporaryDirectory() as store:
        before = sum(os.times()[2:4])
        timed([ours, "list", "--format", "json"], root, expect=b"checkpoints", CHECKPOINT_STATE_DIR=store)
        return sum(os.times()[2:4]) - before


def after_many_renames(tools, scratch):
    """The shape of the worst known repository, for a run that has no clones."""
    ours, usual = tools / "checkpoint", workload.repository(scratch / "usual", 1000)
    workload.write(usual, NOTE, workload.by_hand())
    worst = workload.repository(scratch / "reorganised", 1000)
    workload.reorganise(worst)
    both = in_turns(3, partial(first_list, ours, worst), partial(first_list, ours, usual))
    row("CPU of the first `list`, 20 notes whose files were replaced by 3,000 others", *both, "one fresh note")


def in_real_repositories(tools, folder):
    """The worst known repository against the median of those that `make accuracy` scores."""
    clones, ours = Clones(Path(folder)), tools / "checkpoint"
    cases = json.loads((Path(__file__).parent.parent / "accuracy/repositories.json").read_bytes())
    missing = [
        line for each in (*cases, WORST_KNOWN) for line in clones.commands_to_complete(each["repo"], [each["commit"]])
    ]
    if missing:
        raise SystemExit("\n".join(["Some repositories are missing. These commands bring them:", *missing]))
    with clones.checkout(WORST_KNOWN["repo"], WORST_KNOWN["commit"]) as worst:
        costs, worst_costs = [], []
        for number, case in enumerate(cases):
            with clones.checkout(case["repo"], case["commit"]) as work:
                costs.append(first_list(ours, work.root))
            if number % 10 == 0:
                worst_costs.append(first_list(ours, worst.root))
    row(
        f"CPU of the first `list` in {WORST_KNOWN['repo']}",
        worst_costs,
        [statistics.median(costs)],
        f"the median of {len(cases)}",
    )


def restore_against_status(tools, root, measure):
    restore = partial(timed, [tools / "checkpoint", "restore"], root, expect=b"dead-link")
    restore()
    row(measure, *in_turns(30, restore, partial(timed, ["git", "status"], root)), "`git status`")


def in_one_commit(tools, scratch, files):
    """A note that came with all the files: in the repository's first commit, and in its second."""
    root = scratch / "imported"
    workload.write(root, NOTE, workload.by_hand())
    workload.repository(root, files)
    heading(f"{files:,} files, with the note in the commit that added them")
    restore_against_status(tools, root, "`restore`, first commit")
    server.table(tools, root)
    workload.put_empty_commit_first(root)
    restore_against_status(tools, root, "`restore`, second commit")


def hooks_with_misleading_words(tools, scratch):
    root = workload.repository(scratch / "words", 1000, tools / "checkpoint")

    def around(command):
        call = {"session_id": "a", "tool_name": "Bash", "tool_input": {"command": command}}
        hook = partial(timed, [tools / "checkpoint", "hook", "--host", "claude"], root)
        return lambda: sum(hook(call | {"hook_event_name": event}) for event in ("PreToolUse", "PostToolUse"))

    commands = ("ls checkpoints/", "grep -rn migrate src")
    plain, *others = in_turns(30, around("ls models/"), *map(around, commands))
    for command, samples in zip(commands, others, strict=True):
        row(f"hooks before and after `{command}`", samples, plain, "`ls models/`")


def table(tools, scratch, files):
    heading("worst cases")
    after_many_renames(tools, scratch)
    if folder := os.environ.get("REPOSITORIES"):
        in_real_repositories(tools, folder)
    hooks_with_misleading_words(tools, scratch)
    in_one_commit(tools, scratch, files)
