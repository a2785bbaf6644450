import pytest

from tests.project import NOTE, note

FOUND = [
    NOTE, ".session/checkpoints/cp-1.md", ".session/cp-2.md", "docs/SESSION-CHECKPOINT.md", ".agents/session_ledger.md",
    "CONTINUITY.md", "thoughts/ledgers/a.md", "handoff.md", "docs/Checkpoint.md", ".ai/SESSION_CHECKPOINT.md",
    ".claude/handoffs/a.md", ".claude/checkpoints/a.md", ".agents/handoffs/a.md", "thoughts/shared/handoffs/x/y/a.md",
    ".planning/.continue-here.md", ".planning/phases/1/.continue-here.md", "packages/api/HANDOFF.md",
    "packages/web/memory/checkpoints/a.md",
]  # fmt: skip
NOT_FOUND = [
    "memory/checkpoints/README.md", "memory/checkpoints/autosave-log.md", "memory/checkpoints/archive/a.md",
    ".session/current.md", "SESSION-STATE.md", "docs/training/checkpoint.md", "node_modules/x/memory/checkpoints/a.md",
    "packages/api/package.json", "other/.checkpoint.toml", "other/memory/checkpoints/a.md",
]  # fmt: skip


@pytest.mark.parametrize("kind", ["folder", "repo"])
def test_locations(request, kind):
    project = request.getfixturevalue(kind)
    for path in FOUND + NOT_FOUND:
        project.write(path)
    assert [found["path"] for found in project.json("check", cwd="src")["checkpoints"]] == sorted(FOUND)


def test_ignored_checkpoints_are_found(repo):
    repo.write(".gitignore", ".claude/\n")
    repo.write(".claude/handoffs/a.md", note())
    assert repo.latest() == ".claude/handoffs/a.md"


def test_a_reference_resolves_from_its_package(repo):
    repo.write("packages/api/package.json")
    repo.write("packages/api/src/billing.py", "one line\n")
    assert repo.marked(note("See src/billing.py:40"), "dead-lines", "packages/api/HANDOFF.md") == ["src/billing.py:40"]


def test_a_config_makes_a_root_inside_a_repository(repo):
    repo.write("app/.checkpoint.toml")
    repo.write("app/a.py", "1\n")
    repo.write("app/HANDOFF.md", note("Rounding is in `a.py`"))
    repo.commit()
    repo.write("app/a.py", "2\n")
    (found,) = repo.json("check", cwd="app")["checkpoints"]
    assert (found["path"], found["findings"][0]["rule"]) == ("HANDOFF.md", "stale-file")


def test_a_teams_own_template(folder):
    folder.write(
        ".checkpoint.toml",
        '[templates.standup]\nlocations = ["notes/*.md"]\nrequired = ["Risks"]\nsections = { next = ["Morning"] }\n',
    )
    folder.write("notes/monday.md", "# Monday\n## Morning\nTag v2.1 on main\n")
    (found,) = folder.json("list")["checkpoints"]
    assert (found["next_action"], [f["rule"] for f in found["findings"]]) == ("Tag v2.1 on main", ["missing-section"])


def test_grades_exclusions_and_ignored_references(folder):
    folder.write(
        ".checkpoint.toml",
        'exclude = ["docs/"]\nignore_references = ["gen/**"]\n[rules]\ndead-link = "error"\nvague-progress = "off"\n',
    )
    folder.write("docs/checkpoint.md")
    folder.write(NOTE, note("Did stuff\n- src/gone.py, gen/api.py"))
    (found,) = folder.json("check")["checkpoints"]
    assert (found["status"], [(f["rule"], f["severity"]) for f in found["findings"]]) == (
        "incomplete",
        [("dead-link", "error")],
    )


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (
            ".checkpoint.toml",
            "\n[rules]\ndead-lnk = 'off'",
            ".checkpoint.toml:3: `rules.dead-lnk` is not the name of a rule",
        ),
        (".checkpoint.toml", "[rules]\n\nsecret = 'loud'", ".checkpoint.toml:3: `rules.secret` must be one of"),
        (".checkpoint.toml", "# keep = 1\n[autosave]\nkeep = 0", ".checkpoint.toml:3: `autosave.keep`"),
        (".checkpoint.toml", "\ndialekt = 'team'", ".checkpoint.toml:2: `dialekt` is not a known key"),
        (".checkpoint.toml", "[sections]\nnxt = ['A']", ".checkpoint.toml:2: `sections.nxt` is not a known key"),
        (".checkpoint.toml", "\n[rules\n", ".checkpoint.toml:2: not valid TOML"),
        (".session/config.json", '{\n"intervalMinutes": "30"}', "config.json:2: `intervalMinutes` must be number"),
        (
            ".agents.yml",
            "session:\n  ledger_path: ../x.md",
            ".agents.yml:2: `session.ledger_path` must be a path inside",
        ),
    ],
)
def test_a_bad_config_names_its_key_and_line(folder, file, text, message):
    folder.write(file, text)
    result = folder.run("check")
    assert result.code == 2
    assert message in result.err


def test_a_remembered_parse_never_outlives_its_inputs(folder):
    folder.write(NOTE, "## Morning\nTag v2.1 on main\n")
    assert folder.checked()["next_action"] is None
    folder.write(".checkpoint.toml", '[sections]\nnext = ["Morning"]')
    assert folder.checked()["next_action"] == "Tag v2.1 on main"
    folder.replace(NOTE, "2.1", "2.2")
    assert folder.checked()["next_action"] == "Tag v2.2 on main"
    for entry in (folder.workspace.store.folder / "parsed").iterdir():
        entry.write_bytes(entry.read_bytes()[:40])
    assert folder.checked()["next_action"] == "Tag v2.2 on main"


@pytest.mark.parametrize("pattern", ["notes/", "./notes/**", "notes/**.md", "notes**", "NOTES/**/*.md", "notes\\\\**"])
def test_a_location_as_people_write_it(folder, pattern):
    folder.write(".checkpoint.toml", f'locations = ["{pattern}"]')
    for path in ("notes/a.md", "notes/2026/b.md", "other/c.md"):
        folder.write(path, note())
    assert [found["path"] for found in folder.json("check")["checkpoints"]] == ["notes/2026/b.md", "notes/a.md"]


@pytest.mark.parametrize(
    "text",
    [
        "---\nsession:\n  ledger: true\n  ledger_path: a.md\n...\n",
        "reviewer: !custom x\n---\nsession: {ledger: true, ledger_path: a.md}\n---\n",
        "session:\n  ledger: true\n---\n- a list\n---\nsession:\n  ledger_path: a.md\n",
    ],
    ids=range(3),
)
def test_the_ledgers_keys_may_stand_in_any_document(folder, text):
    folder.write(".agents.yml", text)
    assert folder.save("refunds", "--dialect", "ledger").startswith("Saved a.md.\n")
