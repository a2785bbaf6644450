"""What ten times the input costs in time and memory. Each case fills a repository, and gives the command to measure."""

import statistics
import subprocess
import sys
import time

from tests.benchmarks import journals, versions, workload
from tests.benchmarks.workload import git, write

PEAK = """
import os, sys
usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2]
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=sys.stderr)
"""
"""A child's peak starts at its parent's size, so the parent is a small one."""


def save(root, ours, progress):
    command = [ours, "save", "table", "--task", "Move exports", "--next", "Run `pytest`", "--progress", progress]
    subprocess.run(command, cwd=root, check=True, capture_output=True)


def log_entries(root, ours, count):
    entry = "## Session {0}\n\n### Done\n- Export job {0} retries its uploads\n\n### Next\n- Retry job {0} twice\n\n"
    write(root, "HANDOFF.md", "# Exports\n\n" + "".join(map(entry.format, range(count))))
    return ["restore", "HANDOFF.md"], b"Retry job"


def sections(root, ours, count):
    parts = "".join(f"## Part {n}\nJob {n} holds.\n\n" for n in range(count))
    write(root, "HANDOFF.md", f"# Exports\n\n## Next\n- Retry job 1 twice\n\n{parts}")
    return ["restore", "HANDOFF.md"], b"Retry job"


def references(root, ours, count):
    for n in range(count):
        write(root, f"jobs/unit{n // 25}/job_{n}.py", f"job = {n}\n")
    git(root, "add", "jobs")
    git(root, "commit", "-qm", "Add jobs")
    lines = "".join(f"- Job {n} retries twice, in `jobs/unit{n // 25}/job_{n}.py`\n" for n in range(count))
    write(root, "HANDOFF.md", f"# Exports\n\n## Done\n{lines}\n## Next\n- Run `pytest`\n")
    git(root, "add", "HANDOFF.md")
    git(root, "commit", "-qm", "Hand over")
    return ["restore", "HANDOFF.md"], b"verified"


def changed_file(root, ours, count):
    write(root, "table.csv", "".join(f"{n},{n % 97}\n" for n in range(count)))
    git(root, "add", "table.csv")
    git(root, "commit", "-qm", "Add the table")
    save(root, ours, "The rates are in `./table.csv`")
    write(root, "table.csv", "".join(f"{n},{n % 97 + (n % 10 == 0)}\n" for n in range(count)))
    return ["check", "memory/checkpoints/table.md"], f"+{count // 10} -{count // 10}".encode()


def repetitive_file(root, ours, count):
    rows = "0,0,0\n" * (count // 2)
    write(root, "table.csv", f"{rows}1,2,3\n{rows}")
    git(root, "add", "table.csv")
    git(root, "commit", "-qm", "Add the table")
    save(root, ours, f"The odd row is in `table.csv:{count * 9 // 20}-{count * 11 // 20}`")
    write(root, "table.csv", f"x,y,z\n{rows}1,2,3\n{rows}")
    return ["check", "memory/checkpoints/table.md"], b"moved-lines"


def checkpoints(root, ours, count):
    workload.add_checkpoints(root, count)
    return ["check"], f"Checked {count} checkpoints".encode()


def commits(root, ours, count):
    workload.add_commits(root, count)
    return ["restore"], b"0 commits"


def history(root, ours, count):
    versions.add_versions(root, count)
    return ["history", "--format", "json"], b"export_1"


def journal(root, ours, count):
    journals.add_journal(root, "long", count // 8)
    return ["restore"], b"last test run"


CASES = {
    "a log's entries, unparsed": (log_entries, 1000),
    "a note's sections, unparsed": (sections, 3000),
    "references, unparsed": (references, 1000),
    "lines of a cited file, a tenth of them changed": (changed_file, 50_000),
    "lines of a repetitive file, a tenth of them cited and moved": (repetitive_file, 50_000),
    "checkpoints": (checkpoints, 100),
    "commits since the note": (commits, 1000),
    "versions": (history, 500),
    "a journal's entries": (journal, 200),
}


def cost(ours, root, arguments, expected):
    """Seconds and bytes."""
    if "HANDOFF.md" in arguments:  # the cases about a note's own size
        for parsed in root.parent.glob("state/*/parsed/*"):
            parsed.unlink()
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", PEAK, ours, *arguments], cwd=root, capture_output=True, check=True
    )
    seconds = time.perf_counter() - start
    assert expected in done.stdout, done
    return seconds, int(done.stderr.split()[-1])


def table(ours, scratch, only=""):
    print("\n| input | size | time | at ten times | ratio | memory | at ten times | ratio |\n" + "|---" * 8 + "|")
    for name, (fill, size) in CASES.items():
        if only in name:
            roots = {
                count: workload.repository(scratch / f"{fill.__name__}-{count}", 1000, ours)
                for count in (size, size * 10)
            }
            commands = [(ours, root, *fill(root, ours, count)) for count, root in roots.items()]
            runs = [[cost(*command) for command in commands] for _ in range(3)]
            (short, small), (long, large) = (
                map(statistics.median, zip(*each, strict=True)) for each in zip(*runs, strict=True)
            )
            times = f"{short:.2f} s | {long:.2f} s | {long / short:.1f}x"
            print(
                f"| {name} | {size:,} | {times} | {small / 1e6:.0f} MB | {large / 1e6:.0f} MB | {large / small:.1f}x |",
                flush=True,
            )
