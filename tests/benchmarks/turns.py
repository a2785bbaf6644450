"""What the snapshots at requests cost, in time and in the store."""

import itertools
import random

from checkpoint_lsp.store.store import Store
from tests.benchmarks.workload import CITED, SOURCE, write

REQUEST = {"hook_event_name": "UserPromptSubmit", "session_id": "turns", "prompt": "Retry each failed upload"}
REPLY = {"hook_event_name": "Stop", "session_id": "turns"}
COMMAND = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "python export.py"}}
CHANGED = CITED[:20]

_numbers = itertools.count()


def change(root, paths):
    for path in paths:
        write(root, path, f"{SOURCE}more = {next(_numbers)}\n")


def bytes_per_turn(root, fire, size, turns=200):
    """Each turn writes another file, so the uncommitted ones grow in number. Random bytes do not compress."""

    def stored():
        return sum(file.stat().st_size for file in Store(root).folder.rglob("*") if file.is_file())

    chance = random.Random(size)
    fire(REQUEST)
    before = stored()
    for number in range(turns):
        (root / f"pkg0/made_{number}.bin").write_bytes(chance.randbytes(size))
        fire(REPLY)
        fire(REQUEST)
    assert sum(version.event == "turn" for version in Store(root).log.read().versions) == turns + 1
    return (stored() - before) / turns
