"""`restore` among many conversations of other projects, and on very large transcripts."""

import os
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

from tests.benchmarks import workload
from tests.benchmarks.measure import heading, in_turns, row, timed
from tests.transcripts.writers.claude import Claude
from tests.transcripts.writers.codex import Codex
from tests.transcripts.writers.copilot import Copilot
from tests.transcripts.writers.gemini import Gemini
from tests.transcripts.writers.opencode import OpenCode

REQUEST = "Make the export skip empty rows"
OTHERS, PROJECTS, SIZE = 10_000, 500, 100 * 1024**2
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def table(tools, scratch, _):
    root, restore = workload.repository(scratch / "talked", 1000), [tools / "checkpoint", "restore"]
    heading("`restore` with transcripts")
    for kind in (Claude, Codex, Copilot, Gemini, OpenCode):
        homes = [
            home_with(scratch / name, partial(among_others, kind, root, count))
            for name, count in (("many", OTHERS), ("one", 0))
        ]
        both = in_turns(15, *(partial(timed, restore, root, expect=REQUEST.encode(), **each) for each in homes))
        row(f"{kind.reader.title}, {OTHERS:,} conversations of other projects", *both, "none")
        for size in (1024**2, 4096):
            home = home_with(scratch / "large", partial(very_large, kind, root, size))
            samples = [timed(restore, root, expect=REQUEST.encode(), **home) for _ in range(3)]
            peak = subprocess.check_output([sys.executable, "-c", PEAK, *restore], cwd=root, env=os.environ | home)
            row(f"{kind.reader.title}, 100 MB with outputs of {size // 1024:,} KB: {int(peak)} MB of memory", samples)
    home = home_with(scratch / "many", lambda: [talk(Claude(root), 150, 4096).store() for _ in range(100)])
    both = in_turns(9, partial(timed, restore, root, **home), partial(timed, restore, root, **homes[1]))
    row("Claude Code, 100 conversations of 1 MB in this project", *both, "one short one")


def home_with(folder, write):
    """Make a home folder anew, let `write` fill it, and give the variables that lead to it."""
    shutil.rmtree(folder, ignore_errors=True)
    variables = {"HOME": str(folder), "USERPROFILE": str(folder)}
    with patch.dict(os.environ, variables):
        write()
    return variables


def among_others(kind, root, count):
    for number in range(count):
        folder = Path(root.parent, "elsewhere", f"project-{number % PROJECTS}")
        kind(folder, start=time.time() - 60 * number).user("Another project's request").reply("Done.").store()
    kind(root).user(REQUEST).edit("src/export.py").store()


def very_large(kind, root, size):
    sample = talk(kind(root, "sample"), 20, size).store()
    rounds = 20 * SIZE // sample.file.stat().st_size
    shutil.rmtree(Path.home())
    talk(kind(root), rounds, size).store()


def talk(writer, rounds, size):
    """Each round has a remark, an edit and a command, and every tenth a further message."""
    output = ("collected a line of output\n" * size)[:size]
    writer.user(REQUEST)
    for number in range(rounds):
        writer.agent(f"Case {number} needs the header to be read first.").edit(f"src/part_{number % 60}.py")
        writer.run(f"pytest -k case_{number % 9} 2>&1 | tail -200", 0, f"{output}\n1 failed, 3 passed in 0.2s")
        if number % 10 == 9:
            writer.reply("That part is done.").user(f"Now do the same for the case after {number}")
    return writer
