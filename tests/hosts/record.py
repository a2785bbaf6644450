"""`make payloads`: writes what each real host sends to hooks during one task into tests/agents/recorded/."""

import json
import shlex
from pathlib import Path

from tests.hosts.opencode import OpenCode2
from tests.hosts.test_hosts import REQUEST, every_host, work
from tests.project import COMMAND, TOP

RECORDED = TOP / "tests/agents/recorded"
LOGGED = {"codex": '"exit_code"', "copilot": '"assistant.message"'}
"""The lines of a host's own log that hold what its payloads lack."""


@every_host
def test_record(kind, set_up, repo, home):
    set_up(kind)
    spy, log = home / "bin/checkpoint", home / "payloads"
    spy.parent.mkdir()
    real, kept = shlex.quote(COMMAND), shlex.quote(str(log))
    spy.write_text(
        f'#!/bin/sh\n[ "$1" = hook ] || exec {real} "$@"\n{{ cat; echo; }} | tee -a {kept} | {real} "$@"\n', "utf-8"
    )
    spy.chmod(0o755)
    host = kind(repo.root, home, [spy.parent])
    runs = [host.shell("make test -s 2>&1 | tail -3"), host.shell("make build")]
    assert host.run(REQUEST, *work(host), *runs, host.say("The expiry test still fails.")).exit_code == 0
    payloads = [json.loads(line) for line in log.read_text("utf-8").splitlines() if line]
    recording = {"payloads": payloads, "transcript": transcript(host, payloads)}
    text = json.dumps(recording, indent=1).replace(str(repo.root), "{root}").replace(str(home), "{home}")
    RECORDED.mkdir(exist_ok=True)
    (RECORDED / f"{host.name}{'-2' if kind is OpenCode2 else ''}.json").write_text(text + "\n", "utf-8")


def transcript(host, payloads):
    """Takes its path out of the payloads, since that spells out this machine's folders."""
    named = [payload for payload in payloads if payload.get("transcript_path")]
    lines = Path(named[-1]["transcript_path"]).read_text("utf-8").splitlines() if host.name in LOGGED else []
    for payload in named:
        payload["transcript_path"] = "{home}/transcript.jsonl"
    return [json.loads(line) for line in lines if LOGGED[host.name] in line]
