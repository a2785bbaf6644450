"""The language server beside its peers."""

import shutil
import time
from functools import partial
from pathlib import Path

import psutil

from tests.benchmarks import workload
from tests.benchmarks.client import Client
from tests.benchmarks.measure import in_turns, row
from tests.benchmarks.workload import CITED, NOTE

EMPTY_SERVER = "from pygls.lsp.server import LanguageServer; LanguageServer('empty', '0').start_io()"


def edited(text, number):
    """The text with one reference changed to a path that has not been seen before."""
    return text.replace(f"twice, in `{CITED[1]}`", f"twice, in `{CITED[1][:-3]}_{number}.py`", 1)


def linked(text, number):
    """The same for a Markdown link, which is all that marksman reads."""
    return f"{text}\nSee [the plan](plan-{number}.md).\n"


def keystrokes(commands, root, count=200, edit=edited):
    """Each server's times. They take turns of ten keystrokes, with a pause in which the full check starts."""
    text = (root / NOTE).read_text("utf-8")
    with Client(commands[0], root) as ours, Client(commands[1], root) as peer:
        samples = {ours: [], peer: []}
        for client in samples:
            client.open(root / NOTE, edit(text, count))
        time.sleep(3)
        for first in range(0, count, 10):
            for client, times in samples.items():
                for number in range(first, first + 10):
                    times.append(client.type(edit(text, number)))
                    time.sleep(0.03)
                time.sleep(0.5 if client is ours else 0.17)  # so that our check does not slow the peer
        return samples.values()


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


def table(tools, root):
    ours, empty = [str(tools / "checkpoint"), "lsp"], [tools / "python", "-c", EMPTY_SERVER]
    row("keystroke to diagnostics", *keystrokes([ours, [tools / "rumdl", "server"]], root), "rumdl")
    if marksman := shutil.which("marksman"):
        row("keystroke in a link", *keystrokes([ours, [marksman, "server"]], root, 30, linked), "marksman")
    both = in_turns(10, partial(start_up, ours, root), partial(start_up, empty, root, False))
    row("start to first diagnostics", *both, "an empty pygls server")
    live_server(ours, root)
    commit_to_mark(ours, root)
