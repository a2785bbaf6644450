import json
import os
import tomllib
from dataclasses import replace

import pytest

from checkpoint_lsp.actions.resume.restore import restore
from checkpoint_lsp.actions.select.catalog import Catalog
from checkpoint_lsp.workspace import discovery
from tests.project import NEXT, NOTE, automatic, note, posix_only

STATUS = f"# Refunds\n\n## Where we are\nRounding works per line.\n\n## Next steps\n- {NEXT}\n"
PLAN = (
    f"# Task Plan: refunds\n\n### Phase 1\n- [x] Add the table\n- **Status:** complete\n\n### Phase 2\n- [ ] {NEXT}\n"
)
TASKS = f"# Tasks\n\n- [x] 1. Add the table\n  - [ ]* 1.1 Write a property test\n- [ ] {NEXT}\n"
CURSOR = f"""---
name: Refunds
todos:
  - id: table
    content: Add the table
    status: completed
  - id: test
    content: "{NEXT}"
    status: pending
---
# Refunds
"""
GSD = {
    "phase_name": "Refunds 💶",
    "task": 3,
    "status": "paused",
    "remaining_tasks": [{"id": 4, "name": "Add the form", "status": "not_started"}],
    "blockers": None,
    "next_action": NEXT,
}
CONTINUOUS = f"---\ndate: 2026-03-01\nstatus: complete\n---\ngoal: Refunds\nnow: {NEXT}\nnext:\n  - Add the form\n"
HANDOFF = "thoughts/shared/handoffs/refunds/2026-03-01_10-00_rounding.yaml"


def listed(project):
    return {each["path"]: each for each in project.json("list")["checkpoints"]}


def commit_on(project, monkeypatch, moment, files):
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"2026-03-{moment}:00:00")
    for path, text in files.items():
        project.write(path, text)
    project.commit()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("memory-bank/activeContext.md", STATUS),
        ("apps/web/cline_docs/activeContext.md", STATUS),
        (".kilocode/rules/memory-bank/context.md", STATUS),
        ("task_plan.md", PLAN),
        (".planning/2026-03-01-refunds/task_plan.md", f"# Plan\n- [complete] Add the table\n- [in_progress] {NEXT}\n"),
        ("Handover.md", f"Next: {NEXT}"),
        ("SESSION_HANDOFF.md", STATUS.encode("utf-16")),
        ("docs/handoffs/refunds.md", STATUS),
        (".planning/STATE.md", f"# State\n\n## Current Position\n{NEXT}\n\n### Todos\n- None\n"),
        (".planning/HANDOFF.json", json.dumps(GSD, indent="\t")),
        (".planning/HANDOFF.json", json.dumps(GSD)),
        (".continue-here.md", f"---\ntask: 3\n---\n<next_action>\n{NEXT}\n</next_action>\n"),
        (HANDOFF, CONTINUOUS),
        (HANDOFF, CONTINUOUS + 'worked:\n  - "Cents" beat floats\n'),
        ("handoff.json", json.dumps({"nextSteps": [NEXT]})),
        ("claude-progress.txt", f"Done: the table\r\nNEXT STEPS:\r\n1. {NEXT}\r\n"),
        (".remember/remember.md", STATUS),
        (".cursor/plans/refunds_1a2b3c4d.plan.md", CURSOR),
        (".kiro/specs/refunds/tasks.md", TASKS),
        ("specs/001-refunds/tasks.md", TASKS),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value and len(value) < 70 else "",
)
def test_a_convention(repo, path, text):
    repo.write(path, text)
    found = repo.json("restore")["checkpoint"]
    assert (found["path"], found["origin"], found["next_action"]) == (path, "found", NEXT)
    assert found["task"] != "3"


@pytest.mark.parametrize(
    ("path", "state", "heading"),
    [
        ("docs/STATUS.md", "Done", "Next"),
        ("notes/当前进度.md", "已完成", "下一步"),
        ("作業状況.md", "完了した作業", "次のステップ"),
        ("docs/진행상황.md", "완료된 작업", "다음 단계"),
        ("docs/статус.md", "Сделано", "Что дальше"),
        ("estado-del-proyecto.md", "Hecho", "Próximos pasos"),
        ("doc/avancement.md", "Ce qui a été fait", "Prochaines étapes"),
        ("Übergabe.md", "Erledigt", "Nächste Schritte"),
        ("docs/sessões/2026-03-01.md", "O que foi feito", "Próximos passos"),
        ("work/rounding.md", "Done on 1 March\nDate: 2026-03-01", "Next session"),
    ],
)
def test_a_name_and_content_in_each_language(repo, path, state, heading):
    repo.write(path, f"# Refunds\n\n## {state}\n- `src/billing.py`\n\n## {heading}\n- {NEXT}\n")
    assert list(listed(repo)) == [path]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("ROADMAP.md", STATUS),
        ("CHANGELOG.md", STATUS),
        ("docs/handoffs/README.md", STATUS),
        ("docs/handoffs/TEMPLATE.md", STATUS),
        ("docs/session-management.md", STATUS),
        ("docs/handoff-guide.md", STATUS),
        ("docs/status.md", "# Status codes\n\n## Next steps\n- [Errors](errors.md)\n- Read the reference\n"),
        (".claude/commands/handoff.md", STATUS),
        ("third_party/lib/HANDOVER.md", STATUS),
        ("docs/_archive/STATUS.md", STATUS),
        ("HANDOVER.md", "# Handover: [Project Name]\n\n## Next steps\n- Say what is next\n"),
        ("memory-bank/activeContext.md", "# Active Context\n\n## Next Steps\n- [Step 1]\n- [Step 2]\n"),
        (".cursor/plans/refunds.plan.md", CURSOR.replace("pending", "completed")),
        (".kiro/specs/refunds/tasks.md", TASKS.replace("- [ ] ", "- [x] ")),
        ("SESSION-STATE.md", "## Current Task\nRound refunds\n"),
        ("HANDOVER.md", ""),
        ("HANDOVER.md", b"\x89PNG\0\0\x01\x02" * 40),
        ("HANDOVER.md", STATUS + "x" * 2**20),
        ("handoff.json", "[" * 5000),
    ],
    ids=lambda value: value if isinstance(value, str) and value.endswith((".md", ".json")) else "",
)
def test_what_is_no_note_is_passed_over(repo, path, text):
    repo.write(path, text)
    assert (listed(repo), repo.run("check", "--strict").code) == ({}, 0)


@pytest.mark.parametrize(
    ("rule_file", "rule"),
    [
        ("AGENTS.md", "Read [the bench](./docs/deep/er/bench.md) first."),
        ("CLAUDE.md", "@docs/deep/er/Bench.md"),
        (".cursor/rules/start.mdc", "## At the start of a session\n1. `docs\\deep\\er\\bench.md`"),
        (".claude/CLAUDE.md", "开始前先读../docs/deep/er/bench.md。"),
        ("AGENTS.md", "See [the bench](./docs/deep/er/bench.md#next-steps)."),
        (".cursor/rules/work.mdc", 'See [the bench](../../docs/deep/er/bench.md "Bench").'),
        (".cursor/rules/work.mdc", "See [the bench](mdc:docs/deep/er/bench.md)."),
        (".github/copilot-instructions.md", "See [the bench][b].\n\n[b]: /docs/deep/er/bench.md?plain=1"),
    ],
)
def test_a_pointer(repo, rule_file, rule):
    repo.write(rule_file, f"{rule}\n\n## Layout\nThe desk is `docs/deep/er/desk.md`.\nRead ../out.md first.\n")
    for path in ("docs/deep/er/bench.md", "docs/deep/er/desk.md", "../out.md"):
        repo.write(path, STATUS)
    assert list(listed(repo)) == ["docs/deep/er/bench.md"]
    assert f"docs/deep/er/bench.md, found because {rule_file} points to it" in repo.ok("list")


@pytest.mark.parametrize(
    "link", ["[it](work/my%20bench.md)", "[it](<work/my bench.md>)", "[it]\n\n[it]: <work/my bench.md>"]
)
def test_a_long_document_needs_more_than_a_link_even_where_git_ignores_it(repo, link):
    repo.write(".gitignore", "work/\n")
    repo.write(path := "work/my bench.md", STATUS)
    repo.write("AGENTS.md", f"See {link}")
    assert list(listed(repo)) == [path]
    repo.write(path, STATUS + "\n## Design\n" + "Cents are kept as integers.\n" * 300)
    assert listed(repo) == {}
    repo.write("AGENTS.md", f"Read {link}")
    assert list(listed(repo)) == [path]


def test_a_link_that_leads_elsewhere_is_not_followed(repo):
    for path in ("work/a/b.md", "../work/a/b.md"):
        repo.write(path, STATUS)
    targets = ("https://example.com/../../work/a/b.md", "//work/a/b.md", "%2e%2e/work/a/b.md", "a%00.md", "//[", "")
    repo.write("AGENTS.md", "".join(f"- [a]({each})\n" for each in targets) + "\n```\n[a](work/a/b.md)\n```\n")
    assert listed(repo) == {}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("NEXT.md", f"- {NEXT}\n- Add the form\n"),
        ("docs/next-steps.md", f"# Next steps\n\n1. {NEXT}\n2. Add the form\n"),
        ("notes.md", f"# Refunds\n- [x] Add the table\n- [ ] {NEXT}\n"),
        ("docs/handoffs/refunds.md", f"# Refunds\n\n1. {NEXT}\n2. Add the form\n"),
        ("HANDOFF.md", f"1. ~~Add the table~~\n2. {NEXT}\n"),
        ("TODO.md", f"# Refunds\n- {NEXT}\n"),
        ("work/a/refunds.md", f"- [x] Add the table\n- [ ] {NEXT}\n"),
    ],
)
def test_a_list_of_steps_is_a_note(repo, path, text):
    repo.write("AGENTS.md", "Read TODO.md and work/a/refunds.md first.")
    repo.write(path, text)
    assert {path: each["next_action"] for path, each in listed(repo).items()} == {path: NEXT}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("work/a/commits.md", "# Commits\n1. Run the tests\n2. Push\n"),
        ("work/a/commits.md", "# Commits\n- [ ] Run the tests\n- [ ] Push\n"),
        ("notes.md", "1. Cents are integers\n2. The gateway rounds\n"),
        ("docs/notes/ssh.md", "- [x] Make a key\n- [ ] Copy it\n"),
        ("docs/next-steps.md", "# Next steps\n- [Errors](errors.md)\n- [Limits](limits.md)\n"),
        ("NEXT.md", "- Add a feature\n" * 50),
        ("TODO.md", f"- [ ] {NEXT}\n"),
        ("docs/handoffs/all.md", "- [Refunds](refunds.md)\n- [Tax](tax.md)\n"),
    ],
)
def test_another_list_is_no_note(repo, path, text):
    repo.write("AGENTS.md", "Read work/a/commits.md first.")
    repo.write(path, text)
    assert listed(repo) == {}


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("PROGRESS.md", "Order Management System"),
        ("docs/sessions/2026-03-01-api-design.md", "API design"),
        ("SESSION_4_API.md", "API review"),
        ("docs/handoffs/2026-03-01-deployment.md", "Deployment"),
    ],
)
def test_a_word_such_as_design_may_be_what_the_work_is_about(repo, path, title):
    for each in (path, "notes/2026-03-01-api-design.md"):
        repo.write(each, STATUS.replace("Refunds", title))
    assert list(listed(repo)) == [path]


def test_a_hand_off_of_bare_bullets_is_a_note_with_no_made_up_step(repo):
    repo.write("docs/handoffs/refunds.md", f"# Refunds\n- Cents are integers\n- {NEXT}\n")
    assert [each["next_action"] for each in listed(repo).values()] == [None]


def test_a_note_that_git_ignores_is_found_but_not_one_of_another_workspace(repo):
    repo.write(".gitignore", ".remember/\n.claude/\nHANDOVER.md\n")
    for path in (".remember/remember.md", "HANDOVER.md", ".claude/copy/HANDOVER.md", "other/STATUS.md"):
        repo.write(path, STATUS)
    repo.write(".claude/copy/.git", "gitdir: elsewhere")
    repo.write("other/.checkpoint.toml")
    assert set(listed(repo)) == {".remember/remember.md", "HANDOVER.md"}


@posix_only
def test_pipes_and_links_are_passed_over(folder, tmp_path):
    os.mkfifo(folder.root / "HANDOVER.md")
    os.mkfifo(folder.root / "AGENTS.md")
    (folder.root / "STATUS.md").symlink_to(folder.write("../outside.md", STATUS))
    (folder.root / "PROGRESS.md").symlink_to(folder.write("docs/STATUS.md", STATUS))
    assert list(listed(folder)) == ["docs/STATUS.md"]


def test_an_edit_decides_anew(repo):
    repo.write("STATUS.md", "# Status\nAll systems are up.\n")
    assert listed(repo) == {}
    repo.write("STATUS.md", STATUS)
    assert list(listed(repo)) == ["STATUS.md"]


def test_past_a_limit_the_last_by_name_stay(repo, monkeypatch):
    monkeypatch.setattr(discovery, "MOST_HINTED", 2)
    for day in range(1, 5):
        repo.write(f"sessions/2026-03-0{day}.md", STATUS)
    assert list(listed(repo)) == ["sessions/2026-03-03.md", "sessions/2026-03-04.md"]


def test_past_the_deadline_a_located_checkpoint_is_still_given_but_not_called_verified(repo):
    repo.save()
    repo.write("HANDOVER.md", STATUS)
    text = restore(Catalog(replace(repo.workspace, deadline=0))).briefing
    assert ("Condition: unchecked (the time ran out)" in text, "HANDOVER" in text, NEXT in text) == (
        True,
        False,
        True,
    )


def test_a_found_note_is_the_users_document(repo):
    repo.write("STATUS.md", STATUS + "\n## Done\n- See `src/billing.py:3-4`\n<<<<<<< ours\n>>>>>>> theirs\n")
    repo.commit()
    repo.write("src/billing.py", "import decimal\n" + repo.read("src/billing.py"))
    before = repo.tree()
    assert {"moved-lines", "merge-conflict"} <= {each["rule"] for each in listed(repo)["STATUS.md"]["findings"]}
    assert "leaves out 1 found note" in repo.ok("check", "--strict", "--fix")
    assert "merge-conflict" not in repo.ok("check", "--format", "github")
    repo.ok("prune", "--keep", "0")
    assert repo.tree() == before
    assert repo.run("check", ".", "STATUS.md", "--fix").code == 1
    assert "src/billing.py:4-5" in repo.read("STATUS.md")
    assert repo.checked("STATUS.md")["origin"] == "located"
    assert "Deleted STATUS.md" in repo.ok("delete", "STATUS")


def test_adopt_and_ignore_keep_the_configs_layout_and_undo_each_other(repo):
    config = '# Ours\r\ndialect = "named"  # stays\r\n\r\n[rules]\r\ndead-link = "error"\r\n'
    repo.write(".checkpoint.toml", config.encode("utf-8-sig"))
    path = 'docs/[wip] "a".md' if os.name != "nt" else "docs/[wip] a.md"
    repo.write(path, STATUS)
    for verb, origin in (("adopt", "located"), ("ignore", None), ("ignore", None), ("adopt", "located")):
        repo.ok(verb, path.removeprefix("docs/"), cwd="docs")
        assert listed(repo).get(path, {}).get("origin") == origin
    text = repo.read(".checkpoint.toml")
    assert [line for line in config.splitlines(keepends=True) if line not in text] == []
    assert (text[0], tomllib.loads(text[1:])["exclude"]) == ("\ufeff", [])


@pytest.mark.parametrize("path", ["SESSION-STATE.md", "docs/archive/STATUS.md", "claude-progress.txt"])
def test_any_note_can_be_adopted(repo, path):
    repo.write(path, STATUS)
    assert "switches autosave on" in repo.ok("adopt", path)
    assert listed(repo)[path]["origin"] == "located"


def test_adopt_refuses_clearly_and_discover_switches_finding_off(repo):
    repo.write("docs/STATUS.md", STATUS)
    repo.write("HANDOVER.md", STATUS)
    repo.write("logo.png", b"\x89PNG\0\0\x01\x02" * 40)
    repo.ok("ignore", "docs")
    assert list(listed(repo)) == ["HANDOVER.md"]
    before = repo.tree()
    for path, cause in (("docs/STATUS.md", "wider"), ("no.md", "not exist"), ("..", "outside"), ("logo.png", "binary")):
        assert cause in repo.run("adopt", path).err
    assert repo.tree() == before
    repo.write(".checkpoint.toml", "discover = false\n")
    assert listed(repo) == {}


@pytest.mark.parametrize(
    ("path", "hour", "wins"),
    [("HANDOVER.md", "01T20", False), ("HANDOVER.md", "03T10", True), ("SESSION-STATE.md", "09T10", False)],
)
def test_only_a_clearly_newer_note_displaces_a_located_checkpoint(repo, monkeypatch, path, hour, wins):
    commit_on(repo, monkeypatch, hour, {NOTE: note(created="2026-03-01 14:30"), path: STATUS})
    assert repo.latest() == (path if wins else NOTE)


def test_a_hand_off_wins_over_a_slightly_newer_plan_or_status_file(repo, monkeypatch):
    commit_on(repo, monkeypatch, "01T10", {"HANDOVER.md": STATUS})
    commit_on(repo, monkeypatch, "01T15", {"STATUS.md": STATUS, ".cursor/plans/a.plan.md": CURSOR})
    assert repo.latest() == "HANDOVER.md"
    assert "STATUS.md, " in repo.ok("restore").partition("## Other live checkpoints")[2]
    commit_on(repo, monkeypatch, "09T10", {"STATUS.md": STATUS + "- Add the form\n"})
    assert repo.latest() == "STATUS.md"


def test_a_note_that_is_called_current_wins_over_the_same_days_log(repo, monkeypatch):
    commit_on(repo, monkeypatch, "01T10", {"docs/NOW.md": STATUS})
    commit_on(repo, monkeypatch, "01T12", {"docs/session-log.md": STATUS})
    assert repo.latest() == "docs/NOW.md"


def test_the_last_session_of_a_day_wins_whenever_it_was_committed(repo, monkeypatch):
    commit_on(repo, monkeypatch, "01T10", {f"sessions/2026-02-2{day}.md": STATUS for day in range(4)})
    commit_on(repo, monkeypatch, "01T15", {"sessions/2026-03-01.md": STATUS})
    commit_on(repo, monkeypatch, "04T10", {f"sessions/2026-03-01-{n}.md": STATUS for n in (2, 10, 9)})
    assert repo.clone().latest() == "sessions/2026-03-01-10.md"


def test_a_found_note_is_held_back_only_by_a_branch_that_is_not_merged(repo):
    repo.write("sessions/2026-03-01.md", STATUS)
    repo.write("sessions/2026-03-02.md", "**Branch:** refunds\n" + STATUS)
    repo.commit()
    assert repo.latest() == "sessions/2026-03-02.md"
    repo.git("checkout", "-qb", "refunds")
    repo.commit()
    repo.git("checkout", "-q", "main")
    assert repo.latest() == "sessions/2026-03-01.md"


def test_an_autosave_yields_to_a_found_note_of_any_age(repo):
    repo.write("memory/checkpoints/autosave.md", automatic(5))
    repo.write("HANDOVER.md", f"Date: 2026-01-02\n{STATUS}")
    assert repo.latest() == "HANDOVER.md"


def test_a_name_and_bare_files_still_mean_the_located_checkpoint(repo):
    repo.save("status")
    repo.write("docs/status.md", STATUS)
    repo.touch("docs/status.md", 3 * 86400)
    repo.write("src/billing.py", "broken")
    assert (repo.latest(), repo.json("restore", "status")["checkpoint"]["origin"]) == ("docs/status.md", "located")
    repo.ok("restore", "--files", "--yes")
    assert repo.read("src/billing.py") != "broken"
