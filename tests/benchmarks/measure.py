"""Timing commands, and printing the rows of a table."""

import json
import os
import statistics
import subprocess
import time


def heading(title):
    print(f"\n| {title} | median | p95 | ratio |\n|---|---|---|---|")


def row(measure, samples, against=None, peer=""):
    median, p95 = statistics.median(samples), sorted(samples)[min(len(samples) - 1, int(len(samples) * 0.95))]
    ratio = (
        f"{median / statistics.median(against):.2f}x {peer} ({statistics.median(against) * 1000:.1f} ms)"
        if against
        else ""
    )
    print(f"| {measure} | {median * 1000:.1f} ms | {p95 * 1000:.1f} ms | {ratio} |", flush=True)


def timed(command, root, payload=None, expect=b"", **variables):
    start = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=root,
        input=json.dumps(payload).encode(),
        capture_output=True,
        check=True,
        env=os.environ | variables,
    )
    seconds = time.perf_counter() - start
    assert expect in done.stdout, done
    return seconds


def in_turns(times, *measures):
    """Alternate the measures, so that a slow spell of the machine falls on all of them."""
    return list(zip(*([measure() for measure in measures] for _ in range(times)), strict=True))
