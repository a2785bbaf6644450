"""Running the manual's `console` blocks, and what people and agents do between them."""

import os
import re
import shlex
import subprocess

from tests.conversations.talk import FAILURE, at_work
from tests.project import COMMAND

CONVERSATION = "4f1c9a20-77d3-4e0b-9c55-0a6b2d8e1f37"
GAP = "…"
_VARYING = (
    (r"\b[0-9a-f]{7,8}\b(?!-)", "ID"),
    (r"\d{4}-\d\d-\d\d \d\d:\d\d", "TIME"),
    (r"just now|\d+ (?:minute|hour|day)s? ago|(?<=  )(?:now|\d+[mhdwy])$", "AGE"),
)


def lose_a_conversation(project):
    """Claude Code stops at a usage limit, and no hook has seen any of it."""
    writer = at_work(project, name=CONVERSATION).user("And don't touch billing.py")
    writer.run("pytest -k voucher", 1, FAILURE)
    writer.agent("Leap days are counted twice. I will fix that in `lapse()`.").limit().store()


def start_with_nothing_of_ours(project):
    project.git("rm", "-rq", "memory", ".checkpoint.toml")
    project.write("HANDOFF.md", "# Dutch VAT\n## Done\n- Rates are in `src/tax.py`\n## Next\n- Add NL to `RATES`\n")
    project.commit(date="2026-12-01T17:30:00Z")
    lose_a_conversation(project)
    project.ok("init", "--user", "--agent", "claude")


def work_side_by_side(project):
    """Two agents have changed one file in their own work trees, and a teammate has left a note on a branch."""
    project.git("rm", "-rq", "memory")
    project.commit()
    project.git("switch", "-qc", "dutch-rate")
    project.ok("save", "dutch-rate", "--task", "Charge Dutch VAT", "--next", "Add NL at 21% to `RATES`")
    project.commit()
    project.git("switch", "-q", "main")
    refunds, vouchers = map(project.add_work_tree, ("refunds", "vouchers"))
    refunds.write("src/orders.py", "ROUNDING = 'half up'\n")
    refunds.ok("save", "refund-rounding", "--task", "Round refunds per line item", "--next", "Run `pytest -k refund`")
    at_work(vouchers, path="src/orders.py", name=CONVERSATION).limit().store()


def wreck_the_sources(project):
    """In one turn, an agent changes a file, deletes one and creates one."""
    project.turn("Tidy the sources")
    project.write("src/billing.py", "# tidied\n")
    (project.root / "src/orders.py").unlink()
    project.write("src/extra.py", "# new\n")
    project.hook("Stop")


def set_up_and_wreck_the_sources(project):
    project.ok("init", "--user", "--agent", "claude")
    wreck_the_sources(project)


def finish_the_morning(project):
    project.ok("done", "refund-rounding", "--conversation", CONVERSATION)
    project.commit("Make vouchers lapse")


def add_the_dutch_rate(project):
    project.commit("Plan Dutch VAT")
    project.replace("src/taxes.py", '"0.20"', '"0.20", "NL": "0.21"')
    project.commit("Add the Dutch rate")


def start_a_second_agent(project):
    """Both work trees then have a change to `src/billing.py`."""
    project.commit("Tick the first step")
    project.git("worktree", "add", "-q", "-b", "invoices", "../invoices", "main")
    invoices = type(project)(project.root.with_name("invoices"))
    for each, line in ((invoices, "FIRST_NUMBER = 1\n"), (project, "SHOW_VAT = True\n")):
        each.write("src/billing.py", each.read("src/billing.py") + line)
    invoices.ok("save", "invoice-numbers", "--task", "Number the invoices", "--next", "Run `pytest -k invoice`")


def merge_the_branch(project):
    project.commit("Show the VAT")
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-ff", "-m", "Merge Dutch VAT", "vat")


BEFORE = {
    ("README.md", "Checkpoint", 0): start_with_nothing_of_ours,
    ("README.md", "Checkpoint", 2): wreck_the_sources,
    ("guide.md", "Hand over a lost conversation", 0): lose_a_conversation,
    ("guide.md", "Save a note, and add to it", 0): finish_the_morning,
    ("guide.md", "See what went false, and settle it", 0): add_the_dutch_rate,
    ("guide.md", "Run several agents at once", 0): start_a_second_agent,
    ("guide.md", "Undo a turn", 0): wreck_the_sources,
    ("guide.md", "Finish", 0): merge_the_branch,
    ("conversations.md", "The briefing", 0): lose_a_conversation,
    ("lines-of-work.md", "See all the work", 0): work_side_by_side,
    ("rewind.md", "Undo an agent's turn", 0): set_up_and_wreck_the_sources,
}
"""What happens before a command, by its page, its heading, and its place under that heading."""


def steps_of(page):
    """Yield each command of a page with its key for `BEFORE` and the lines that are shown under it."""
    heading, place = "", 0
    for title, language, block in re.findall(r"(?ms)^#+ ([^\n]+)|^```(\w*)\n(.*?)^```$", page.read_text("utf-8")):
        if title:
            heading, place = title, 0
        for step in block.replace("\\\n", "").split("\n$ ") if language == "console" else ():
            command, *shown = step.removeprefix("$ ").splitlines()
            yield (page.name, heading, place), command, shown
            place += 1


def run_step(project, command, shown):
    """Run a command, answer yes to any question, and return the lines that a terminal would show.

    `cat` writes the file that it shows, and `continue` starts no agent.
    """
    program, *arguments = shlex.split(command, comments=True)
    if program == "cat":
        project.write(arguments[0], "\n".join(shown) + "\n")
        return shown
    if program == "echo":
        text, _, path = arguments
        project.write(path, (project.read(path) if project.exists(path) else "") + text + "\n")
        return []
    words = [{"checkpoint": COMMAND, "git": "git"}[program], *arguments, *["--print"] * (arguments[:1] == ["continue"])]
    done = subprocess.run(
        words,
        cwd=project.root,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        input="y\n",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, f"$ {command}\n{done.stdout}"
    return done.stdout.replace("[y/N] \n", "[y/N] y\n").splitlines()


def first_missing(shown, printed):
    """Return the first shown line that is not printed after the one before it. Ids, times and ages may differ."""
    rest = map(_without_varying, printed)
    return next((line for line in shown if line != GAP and _without_varying(line) not in rest), None)


def _without_varying(line):
    for pattern, word in _VARYING:
        line = re.sub(pattern, word, line)
    return line
