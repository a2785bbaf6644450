"""What reaches the model in the real hosts. Each takes seconds to start, so a test proves several things."""

import re
import shutil
from dataclasses import replace

import pytest

from checkpoint_lsp.conversations.entries import EntryKind
from checkpoint_lsp.conversations.journal import Journals
from tests.hosts.claude import Claude
from tests.hosts.codex import Codex
from tests.hosts.copilot import Copilot
from tests.hosts.gemini import Gemini
from tests.hosts.opencode import OpenCode, OpenCode2
from tests.hosts.scripted_model import Reply
from tests.project import BILLING, BIN, NEXT, NOTE, TOP, handoff

HOSTS = [Claude, Codex, Copilot, Gemini, OpenCode, OpenCode2]
REQUEST = "Make vouchers lapse after thirty days"
TODO = "Reject the expired voucher"
BRIEFING = "ask for their go-ahead before continuing"
SKILL = "delete checkpoints of unfinished work"

every_host = pytest.mark.parametrize("kind", HOSTS)


def every_host_and_another(distance):
    """Pairs in which each host comes first once, and second once."""
    return pytest.mark.parametrize(
        ("kind", "next_kind"), list(zip(HOSTS, HOSTS[distance:] + HOSTS[:distance], strict=True))
    )


def work(host):
    return [*host.todos(TODO), host.write("src/vouchers.py", "LIFE = 30\n"), host.shell("make test")]


def saving(host, name):
    return [host.wait_for_mcp(), host.mcp("checkpoint_save", name=name, task="Add expiry", next_action=NEXT)]


def recorded(repo, *kinds):
    journals = Journals(repo.workspace.store).read_all().values()
    return [(entry.host, entry.text) for entries in journals for entry in entries if entry.kind in kinds]


def assert_work_is_recorded_once(repo, host):
    texts = [REQUEST, *[TODO for _ in host.todos(TODO)], "src/vouchers.py", "make test"]
    assert recorded(repo, EntryKind.REQUEST, EntryKind.TODO, EntryKind.EDIT, EntryKind.RUN) == [
        (host.name, text) for text in texts
    ]
    assert repo.json("restore")["unsaved"]["failed"] == ["make test"]


@every_host_and_another(1)
def test_with_every_set_up_all_is_said_and_recorded_once_and_another_agent_carries_on(kind, next_kind, set_up, repo):
    for each in {Claude, kind}:
        set_up(each, "--user")
        set_up(each)
    first = set_up(kind)
    if kind in (Claude, Codex, Copilot):
        first.install_plugin(marketplace(repo))
    second = set_up(next_kind)
    repo.save()
    run = first.run(REQUEST, *work(first), first.hang())
    assert (run.exit_code, run.turns[0].count(BRIEFING)) == (None, 1)
    assert_work_is_recorded_once(repo, first)
    briefing = second.run("Hello").turns[0]
    for fact in [REQUEST, "src/vouchers.py", "make test", *[TODO for _ in first.todos(TODO)]]:
        assert fact in briefing


@every_host
def test_it_is_briefed_hears_of_bad_notes_saves_and_adds_to_its_own_checkpoint(kind, set_up, repo):
    host = set_up(kind)
    repo.save()
    repo.write("draft.txt", "# Checkpoint: copied\n\n## Progress\n- Wrote `src/absent.py`\n")
    written = host.write("memory/checkpoints/written.md", "# Checkpoint: written\n\n## Progress\n- In `src/gone.py`\n")
    copied = host.shell("cp draft.txt memory/checkpoints/copied.md")
    with_no_name = [
        host.mcp("checkpoint_note", text="Noted by a tool"),
        host.mcp("checkpoint_save", update=True, progress=["Updated by a tool"]),
        host.shell("checkpoint note 'Noted in the shell'"),
    ]
    turns = host.run("Write it down", *saving(host, "by-agent"), *with_no_name, written, copied).turns
    assert turns[0].count(BRIEFING) == 1
    assert SKILL in turns[0] or not issubclass(kind, OpenCode)
    assert "src/gone.py does not exist" in turns[-2]
    assert "src/absent.py does not exist" in turns[-1]
    for words in ("Noted by a tool", "Updated by a tool", "Noted in the shell"):
        assert (words in repo.read("memory/checkpoints/by-agent.md"), words in repo.read(NOTE)) == (True, False), words


@pytest.mark.parametrize("kind", [Claude, Codex, Copilot, OpenCode, OpenCode2])  # no script makes Gemini CLI compact
def test_after_compaction_it_is_briefed_again_and_carries_on(kind, set_up, repo):
    host = set_up(kind)
    repo.save()
    run = host.run("Carry on", host.write("src/vouchers.py", "LIFE = 30\n"), *host.compact(), host.shell("echo four"))
    assert "summary" in [what for what, _ in run.requests], "the host did not compact"
    assert (NEXT in run.turns[-1], "go-ahead" in run.turns[-1]) == (True, False)
    summaries = [] if kind in (Codex, Copilot) else [(kind.name, "The stand-in's summary of the work so far.")]
    assert recorded(repo, EntryKind.SUMMARY) == summaries


@pytest.mark.parametrize(("writer", "reader"), [*((kind, kind) for kind in HOSTS), (Claude, Copilot)])
def test_without_the_command_hooks_are_harmless_and_the_transcript_names_the_notes(writer, reader, set_up, repo, home):
    """Those are the files that a conversation is given, or reads at its start."""
    set_up(writer)
    host, paths = reader(repo.root, home, []), ["scratch/annettu.md", "scratch/luettu.md"]
    for path in [*paths, "scratch/muu.md"]:
        repo.write(path, f"# Kupongit\n\n- [ ] Korjaa {len(path)} testiä\n")
    run = host.run(f"Go on from @{paths[0]} now", host.read(paths[1]), host.shell("echo $((6 * 7)) it is"))
    assert ("42 it is" in run.turns[-1], "not found" in run.output) == (True, False)
    assert f"Korjaa {len(paths[1])} testi" in run.turns[1], run.output
    assert sorted(each["path"] for each in repo.json("list")["checkpoints"]) == paths


@every_host
def test_the_users_set_up_serves_a_subfolder_leaves_no_file_and_rewinds_what_the_shell_wrecks(kind, set_up, repo):
    host = set_up(kind, "--user")
    repo.write("HANDOVER.md", handoff())
    repo.commit()
    repo.write("src/billing.py", "an hour of work\n")
    before = repo.code()
    discard = "git show HEAD:src/billing.py > billing.py"  # Codex's sandbox lets no command write to `.git`
    steps = ["echo made > made.py", discard, "mv made.py orders.py; touch extra.py"]
    told = host.run(REQUEST, *map(host.shell, steps), folder="src").turns[0]
    assert told.count(BRIEFING) == 1
    assert SKILL in told or not issubclass(kind, OpenCode)
    assert (repo.read("src/billing.py"), repo.read("src/orders.py")) == (BILLING, "made\n")
    assert repo.git("status", "--porcelain", "--ignored") == " M src/orders.py\n?? src/extra.py\n"
    assert {"src/extra.py", "src/orders.py"} <= set(repo.json("restore")["unsaved"]["files"])
    (turn,) = (each for each in repo.versions() if each["event"] == "turn")
    facts = (turn["host"], turn["summary"].strip('"'), turn["changed"])
    assert facts == (kind.name, REQUEST, ["src/billing.py", "src/extra.py", "src/orders.py"])
    assert ("src/made.py", b"made\n") in repo.kept()
    repo.ok("rewind", "--yes")
    assert repo.code() == before


def marketplace(repo):
    """As in a clone, without what a host would copy for nothing."""
    for name in (".claude-plugin", "plugin"):
        shutil.copytree(TOP / name, repo.root.with_name("marketplace") / name)
    return repo.root.with_name("marketplace")


@pytest.mark.parametrize("kind", [Claude, Codex, Copilot])
def test_the_plugin_alone_does_it_all(kind, set_up, repo, home):
    host = kind(repo.root, home, [BIN])
    host.install_plugin(marketplace(repo))
    repo.ok("init", "--capture", "words")
    repo.save()
    repo.commit()
    assert host.run(REQUEST, *work(host)).turns[0].count(BRIEFING) == 1
    assert_work_is_recorded_once(repo, host)
    run = host.run("Save", *saving(host, "by-agent"), folder="src")
    assert repo.exists("memory/checkpoints/by-agent.md")
    assert re.search(f"checkpoint:checkpoint|{SKILL}", str(run.requests)), "no skill"
    checks = repo.json("doctor")["checks"]
    assert [(each["scope"], each["health"], bool(each["last_fired"])) for each in checks] == [
        ("plugin", "works", True)
    ] * 2


def test_a_save_follows_claude_code_into_a_work_tree(set_up, repo):
    host = set_up(Claude)
    host.run("Save", Reply(tool="EnterWorktree", arguments={"name": "side"}), *saving(host, "refund-rounding"))
    assert (repo.exists(f".claude/worktrees/side/{NOTE}"), repo.exists(NOTE)) == (True, False)


@pytest.mark.parametrize("is_read", [True, False], ids=["reads later", "never reads"])
def test_a_failure_in_copilots_background_is_seen(set_up, repo, is_read):
    host = set_up(Copilot)
    slow = host.shell("sleep 3; make test")
    slow = replace(slow, arguments=slow.arguments | {"mode": "async", "shellId": "tests"})
    read = Reply(tool="read_bash", arguments={"shellId": "tests", "delay": 6}) if is_read else host.shell("sleep 8")
    host.run(REQUEST, host.write("src/vouchers.py", "LIFE = 30\n"), slow, read)
    assert repo.json("restore")["unsaved"]["failed"] == ["sleep 3; make test"]
