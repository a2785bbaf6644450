"""What `doctor` says of a set-up, beside what the real host does with it."""

import json

import pytest

from checkpoint_lsp.hosts import HOSTS
from tests.agents.hooks import FILES
from tests.hosts.claude import Claude
from tests.hosts.codex import Codex
from tests.hosts.copilot import Copilot
from tests.hosts.gemini import Gemini
from tests.hosts.opencode import OpenCode, OpenCode2
from tests.hosts.test_hosts import BRIEFING
from tests.project import COMMAND


def doctor(host):
    """The host's summary, with its installed copy on PATH. That is started, so `doctor` runs in the sandbox too."""
    variables = {"PATH": ":".join(map(str, [host.installed, *host.path]))}
    report = json.loads(host.execute(["doctor", "--format", "json"], variables, program=COMMAND).output)
    return next(each for each in report["agents"] if each["name"] == host.name)


def assert_version_is_known(host, summary):
    pins = json.loads((host.installed.parents[1] / "package.json").read_bytes())["dependencies"]
    assert summary["version"] in pins.values()
    assert HOSTS[host.name].newest_tested == (2 if type(host) is OpenCode else int(summary["version"].split(".")[0]))


def is_briefed(host):
    return any(BRIEFING in turn for turn in host.run("Hello").turns)


@pytest.mark.parametrize("kind", [Claude, Codex, Copilot, Gemini])
def test_it_agrees_with_the_host_on_a_comment_in_the_settings(kind, set_up, repo):
    host = set_up(kind)
    repo.save()
    repo.write(FILES[kind.name], "// mine\n" + repo.read(FILES[kind.name]))
    summary = doctor(host)
    assert (is_briefed(host), summary["state"]) == ((True, "works") if kind is Gemini else (False, "broken"))
    assert_version_is_known(host, summary)


@pytest.mark.parametrize("kind", [OpenCode, OpenCode2])
def test_it_agrees_with_opencode_on_a_script_for_version_1_alone(kind, set_up, repo):
    host, script = set_up(kind), ".opencode/plugins/checkpoint.js"
    repo.save()
    repo.replace(script, "export default {", "const unused = {")
    expected = (True, "outdated") if kind is OpenCode else (False, "broken")
    summary = doctor(host)
    assert (is_briefed(host), summary["state"], summary["to_repair"]) == (*expected, ["project"])
    assert_version_is_known(host, summary)
