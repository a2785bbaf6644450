"""`make bench`: the installed wheel and its peers, in one run. See docs/performance.md."""

import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

from checkpoint_lsp.store.store import Store
from tests.benchmarks import growth, journals, turns, versions, workload
from tests.benchmarks.client import Client
from tests.benchmarks.workload import CITED, NOTE

TOP = Path(__file__).parent.parent.parent
EMPTY_SERVER = "from pygls.lsp.server import LanguageServer; LanguageServer('empty', '0').start_io()"
RUMDL = "rumdl==0.3.5"


def install(scratch):
    uv, environment = Path(sys.executable).with_name("uv"), scratch / "env"
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, environment], check=True)
    packages = ["-r", TOP / "server/requirements.txt", *TOP.glob("dist/*.whl"), RUMDL]
    subprocess.run([uv, "pip", "install", "-q", "--compile-bytecode", "--python", environment, *packages], check=True)
    return environment / ("Scripts" if os.name == "nt" else "bin")


def row(measure, samples, against=None, peer=""):
    median, p95 = statistics.median(samples), sorted(samples)[min(len(samples) - 1, int(len(samples) * 0.95))]
    ratio = (
        f"{median / statistics.median(against):.2f}x {peer} ({statistics.median(against) * 1000:.1f} ms)"
        if against
        else ""
    )
    print(f"| {measure} | {median * 1000:.1f} ms | {p95 * 1000:.1f} ms | {ratio} |", flush=True)


def timed(command, root, payload=None, expect=b""):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, input=json.dumps(payload).encode(), capture_output=True, check=True)
    seconds = time.perf_counter() - start
    assert expect in done.stdout, done
    return seconds


def in_turns(times, *measures):
    """Alternate the measures, so that a slow spell of the machine falls on all of them."""
    return list(zip(*([measure() for measure in measures] for _ in range(times)), strict=True))


def edited(text, number):
    """The text with one reference changed to a path that has not been seen before."""
    return text.replace(f"twice, in `{CITED[1]}`", f"twice, in `{CITED[1][:-3]}_{number}.py`", 1)


def linked(text, number):
    """The same for a Markdown link, which is all that marksman reads."""
    return f"{text}\nSee [the plan](plan-{number}.md).\n"


def keystrokes(command, root, count=200, edit=edited):
    text = (root / NOTE).read_text("utf-8")
    with Client(command, root) as client:
        client.open(root / NOTE, edit(text, count))
        time.sleep(3)
        samples = []
        for number in range(count):
            samples.append(client.type(edit(text, number)))
            time.sleep(0.2 if number % 10 == 9 else 0.03)  # a pause lets the full check start
        return samples


def start_up(command, root, opens=True):
    with Client(command, root) as client:
        return (
            client.open(root / NOTE, (root / NOTE).read_text("utf-8")) if opens else client.initialized
        ) - client.started


def live_server(command, root):
    text, cited = (root / NOTE).read_text("utf-8"), root / CITED[1]
    content, samples = cited.read_bytes(), []
    with Client(command, root) as client:
        client.open(root / NOTE, text)
        time.sleep(3)
        for number in range(30):
            client.drain()
            is_stale, start = number % 2 == 0, time.perf_counter()
            cited.write_bytes(content + b"more\n" * is_stale)
            samples.append(
                client.diagnostics(lambda found, stale=is_stale: stale == any(d["code"] == "stale-file" for d in found))
                - start
            )
            time.sleep(0.3)
        row("cited file changed to diagnostic", samples)
        time.sleep(3)
        process = psutil.Process(client.process.pid)
        process.cpu_percent()
        time.sleep(20)
        watches = sum(
            info.read_text("ascii").count("inotify wd:") for info in Path(f"/proc/{process.pid}/fdinfo").glob("*")
        )
        print(
            f"| idle for 20 s | {process.cpu_percent():.2f}% CPU | {process.memory_info().rss / 1e6:.0f} "
            f"MB | {watches} watches |"
        )
        sizes = []
        for number in range(10_000):
            client.type(edited(text, number))
            if number % 200 == 199:
                time.sleep(0.6)
                sizes.append(process.memory_info().rss / 1e6)
        print(
            "| memory after 2,000, 6,000 and 10,000 edits | "
            + " | ".join(f"{sizes[n]:.0f} MB" for n in (9, 29, 49))
            + " |"
        )


def commit_to_mark(command, root):
    """The step's work is committed while its note is open, and then taken back."""
    text, samples = "# Exports\n\n## Next steps\n- Retry each failed upload of an export job\n", []
    workload.write(root, "HANDOFF.md", text)
    with Client(command, root) as client:
        client.open(root / "HANDOFF.md", text)
        for _ in range(10):
            time.sleep(3)
            client.drain()
            workload.git(root, "commit", "-q", "--allow-empty", "-m", "Retry failed uploads of export jobs")
            start = time.perf_counter()
            samples.append(client.diagnostics(lambda found: any(d["code"] == "maybe-done" for d in found)) - start)
            workload.git(root, "reset", "-q", "--soft", "HEAD~1")
    (root / "HANDOFF.md").unlink()
    row("commit to `maybe-done`", samples)


def at_size(tools, root):
    ours, python = str(tools / "checkpoint"), str(tools / "python")
    typing = keystrokes([ours, "lsp"], root)
    row("keystroke to diagnostics", typing, keystrokes([tools / "rumdl", "server"], root), "rumdl")
    if marksman := shutil.which("marksman"):
        both = (keystrokes(command, root, 30, linked) for command in ([ours, "lsp"], [marksman, "server"]))
        row("keystroke in a link", *both, "marksman")
    first, empty = in_turns(
        10, lambda: start_up([ours, "lsp"], root), lambda: start_up([python, "-c", EMPTY_SERVER], root, False)
    )
    row("start to first diagnostics", first, empty, "an empty pygls server")
    live_server([ours, "lsp"], root)
    commit_to_mark([ours, "lsp"], root)
    hook, idle = (
        [ours, "hook", "--host", "claude"],
        {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}},
    )
    bare, *others = in_turns(
        30,
        lambda: timed([python, "-c", "pass"], root),
        lambda: timed([ours, "restore"], root, expect=b"dead-link"),
        lambda: timed(hook, root, {"hook_event_name": "SessionStart", "session_id": "a"}, b"dead-link"),
        lambda: timed(hook, root, idle),
        lambda: restore_unseen(ours, root),
    )
    measures = ("`checkpoint restore`", "start hook", "hook with no work", "`checkpoint restore`, text not seen before")
    for measure, samples in zip(measures, others, strict=True):
        row(measure, samples, bare, "`python -c pass`")
    saved = (root / NOTE).read_text("utf-8")
    workload.write(root, NOTE, workload.by_hand())
    workload.git(root, "add", NOTE)
    workload.git(root, "commit", "-qm", "Checkpoint")
    bare, restore = in_turns(
        30, lambda: timed([python, "-c", "pass"], root), lambda: timed([ours, "restore"], root, expect=b"dead-link")
    )
    row("`checkpoint restore`, no header, committed", restore, bare, "`python -c pass`")
    workload.write(root, NOTE, saved)


def restore_unseen(ours, root):
    workload.write(root, NOTE, (root / NOTE).read_text("utf-8") + "\n")
    return timed([ours, "restore"], root, expect=b"dead-link")


def at_requests(tools, root):
    """The hooks that take a snapshot, with 20 changed files that all differ from the last one."""

    def hook(payload):
        turns.change(root, turns.CHANGED)
        return timed([tools / "checkpoint", "hook", "--host", "claude"], root, payload)

    bare, status, *hooks = in_turns(
        30,
        partial(timed, [tools / "python", "-c", "pass"], root),
        partial(timed, ["git", "status"], root),
        *(partial(hook, payload) for payload in (turns.REQUEST, turns.COMMAND, turns.REPLY)),
    )
    assert [each.files for each in Store(root).log.read().versions if each.event == "turn"] == [20] * 30
    allowed = [git + 15 * python for git, python in zip(status, bare, strict=True)]
    for name, samples in zip(("request hook", "hook before a risky command", "reply hook"), hooks, strict=True):
        row(f"{name}, 20 changed files", samples, allowed, "`git status` plus 15x `python -c pass`")
    workload.git(root, "checkout", "-q", "--", *turns.CHANGED)


def by_turns(tools, scratch):
    for size in (20_000, 2_000):
        root = workload.repository(scratch / f"turns-{size}", 1000)
        cost = turns.bytes_per_turn(
            root, partial(timed, [tools / "checkpoint", "hook", "--host", "claude"], root), size
        )
        print(
            f"| each of 200 turns, file of {size:,} bytes | {cost:.0f} bytes | | {cost / size:.2f}x the changed file |"
        )
    row("`history`, 200 turns", [timed([tools / "checkpoint", "history"], root) for _ in range(5)])


def among_documents(tools, root):
    """The start hook where there are notes to find. The saved checkpoint is still the one that it gives."""
    workload.add_documents(root)
    hook, start = [tools / "checkpoint", "hook", "--host", "claude"], {"hook_event_name": "SessionStart"}
    first = [timed(hook, root, start, b"docs/sessions/")]
    bare, warm = in_turns(
        30, lambda: timed([tools / "python", "-c", "pass"], root), lambda: timed(hook, root, start, b"docs/sessions/")
    )
    row("start hook, 5,000 Markdown files", warm, bare, "`python -c pass`")
    row("the same, when none has been read before", first, bare, "`python -c pass`")


def among_checkpoints(tools, scratch):
    """The start hook among 1,000 checkpoints. It gives the newest, whether or not it has parsed them."""
    root = workload.repository(scratch / "unparsed", 1000, tools / "checkpoint")
    workload.add_checkpoints(root, 1000)
    hook = [tools / "checkpoint", "hook", "--host", "claude"]
    start = partial(timed, hook, root, {"hook_event_name": "SessionStart"}, b"dead-link")
    row("start hook, 1,000 checkpoints that were never parsed", [start()])
    timed([tools / "checkpoint", "restore"], root)
    row("the same, parsed", [start() for _ in range(5)])


def by_age(tools, scratch):
    """The same note with 100 and with 10,000 commits after it."""
    ours = tools / "checkpoint"
    claims = "- Add `retry_upload` after `make export`\n- All is uncommitted\n- `value_3` is too low\n"
    for kind in ("saved", "committed", "untracked"):
        roots = []
        for count in (10_000, 100):
            root = workload.repository(scratch / f"{kind}-{count}", 1000, ours if kind == "saved" else None)
            text = (root / NOTE).read_text("utf-8") if kind == "saved" else workload.by_hand()
            workload.write(root, NOTE, f"{text}\n## Remaining\n{claims}")
            if kind == "committed":
                workload.git(root, "add", NOTE)
                workload.git(root, "commit", "-qm", "Checkpoint")
            workload.add_commits(root, count)
            roots.append(root)
        measures = [partial(timed, [ours, "restore"], root, expect=b"0 commits") for root in roots]
        row(f"`restore`, {kind}, 10,000 commits old", *in_turns(10, *measures), "100")


def by_versions(tools, scratch):
    """The same commands with 5,000 and with 50 versions in the history."""
    ours, roots = tools / "checkpoint", []
    for count in (5000, 50):
        roots.append(workload.repository(scratch / f"versions-{count}", 1000, ours))
        versions.add_versions(roots[-1], count)
    save = ["save", "export-retry", "--force", "--task", "Retry", "--next", "Run `pytest`", "--file", CITED[0]]
    for command in (["history"], ["history", "--format", "json"], save):
        measures = [partial(timed, [ours, *command], root) for root in roots]
        row(f"`{' '.join(command[:3])}`, 5,000 versions", *in_turns(15, *measures), "50")
    row("`prune`, 5,000 versions", [timed([ours, "prune"], roots[0]) for _ in range(5)])
    cost = versions.bytes_per_autosave(workload.repository(scratch / "autosaves", 1000, ours), 1000)
    print(f"| each of 1,000 autosaves | {cost:.0f} bytes | | {cost / versions.FILE_SIZE:.2f}x the changed file |")


def by_journal(tools, scratch):
    """Hooks that only append, to a new journal and to one of 2,000 entries, and a start among 50 of those."""
    root = workload.repository(scratch / "journals", 1000, tools / "checkpoint")
    hook, bare = (
        [tools / "checkpoint", "hook", "--host", "claude"],
        partial(timed, [tools / "python", "-c", "pass"], root),
    )
    start = partial(timed, hook, root, {"hook_event_name": "SessionStart", "session_id": "next"}, b"dead-link")
    without = [start() for _ in range(15)]
    journals.add_journal(root, "long", 250)
    for what, payload in journals.APPENDING.items():
        measures = [partial(timed, hook, root, payload | {"session_id": name}) for name in ("new", "long")]
        python, *both = in_turns(60, bare, *measures)
        for name, samples in zip(("new", "long"), both, strict=True):
            row(f"hook that appends {what}, {name} journal", samples, python, "`python -c pass`")
    for number in range(49):
        journals.add_journal(root, f"earlier-{number}", 250)
    row("start hook, 50 long journals", [start() for _ in range(15)], without, "none")


def main():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["CHECKPOINT_STATE_DIR"] = str(scratch / "state")
        tools = install(scratch)
        print(
            f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python "
            f"{platform.python_version()}, {RUMDL}"
        )
        for files in map(int, sys.argv[1:] or [100_000]):
            root = workload.repository(scratch / str(files), files, tools / "checkpoint")
            print(f"\n| {files:,} files | median | p95 | ratio |\n|---|---|---|---|")
            at_size(tools, root)
        at_requests(tools, root)
        among_documents(tools, root)
        among_checkpoints(tools, scratch)
        by_age(tools, scratch)
        by_versions(tools, scratch)
        by_turns(tools, scratch)
        by_journal(tools, scratch)
        growth.table(str(tools / "checkpoint"), scratch)


if __name__ == "__main__":
    main()
