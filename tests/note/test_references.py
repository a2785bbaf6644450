import pytest

from checkpoint_lsp.note.parser.parse import parse
from tests.project import note


@pytest.mark.parametrize(
    ("text", "path", "lines"),
    [
        ("`src/a.py:45-120`", "src/a.py", (45, 120)),
        ("see src/a.py:45:7.", "src/a.py", (45, 45)),
        ("[code](src/a.py#L45-L50)", "src/a.py", (45, 50)),
        ("`src/a.py` lines 45-120, done", "src/a.py", (45, 120)),
        ("src/a.py (line 9)", "src/a.py", (9, 9)),
        ("lines 3 to 5 of `src/a.py`", "src/a.py", (3, 5)),
        ("修改了src/a.py第3-5行", "src/a.py", (3, 5)),
        ("| x | **src/a.py** |", "src/a.py", None),
        ("`pytest tests/test_a.py::test_one -q`", "tests/test_a.py", None),
        ("src\\deep\\a.py", "src/deep/a.py", None),
        ("(in `pkg/__init__.py`)", "pkg/__init__.py", None),
    ],
)
def test_forms(text, path, lines):
    assert [(r.path, r.lines) for r in parse(text, "HANDOFF.md").references] == [(path, lines)]


EXISTING = [
    "docs/plan(v2).md",
    "docs/my plan.md",
    "docs/plan.md",
    "docs/to buy.md",
    "app/[id]/page.tsx",
    "app/(shop)/cart.tsx",
    "docs/设计.md",
    "src/deep/er/tax.py",
    "Team Notes.md",
]


@pytest.mark.parametrize(
    ("written", "path"),
    [
        ("`docs/plan(v2).md`", "docs/plan(v2).md"),
        ("[plan](docs/plan(v2).md)", "docs/plan(v2).md"),
        ("[plan](docs/my%20plan.md)", "docs/my plan.md"),
        ("[plan](<../../docs/my plan.md>)", "docs/my plan.md"),
        ("`docs/my plan.md`", "docs/my plan.md"),
        ("docs/to buy.md now", "docs/to buy.md"),
        ("`Team Notes.md`", "Team Notes.md"),
        ("`/docs/plan.md`", "docs/plan.md"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx"),
        ("(app/(shop)/cart.tsx)", "app/(shop)/cart.tsx"),
        ("更新了docs/设计.md文件", "docs/设计.md"),
        ("tax.py", "src/deep/er/tax.py"),
        ("`er/tax.py`", "src/deep/er/tax.py"),
        ("`src/.../tax.py`", "src/deep/er/tax.py"),
        ("`src/{billing,deep/er/tax}.py`", "src/deep/er/tax.py"),
        ("`{root}/docs/plan.md`", "docs/plan.md"),
        ("@docs/plan.md", "docs/plan.md"),
    ],
)
def test_alive_until_removed(folder, written, path):
    for name in EXISTING:
        folder.write(name)
    text = note(f"Tax rules are in {written}".replace("{root}", folder.root.as_posix()))
    assert folder.marked(text, "dead-link") == []
    (folder.root / path).unlink()
    assert len(folder.marked(text, "dead-link")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "`GET /api/orders.json` and `/api/v1/users` and `/robots.txt`",
        "`src/**/*.rs`, `*.py`, `feat/login`, `origin/main`, `@scope/pkg`, `lodash/fp`",
        "Next.js, Node.js, `console.log`, `process.env`, `res.json()`, `self.db`, v1.2.3, e.g. and/or TCP/IP",
        "https://example.com/a/b.py, example.com/x.html, http://[broken, file://, git@example.com:a/b.git",
        "`~/notes/a.md`, `/etc/nginx/nginx.conf`, `../other/a.py`, `C:\\Program Files\\x\\y.py`, `$HOME/a.sh`",
        "Deleted `src/old.py` and `src/older.py`",
        "`src/old.py` was removed; `src/a.py` → `src/billing.py`",
        "Renamed `src/old.py` to `src/billing.py`",
        "删除了 `src/old.py`",
        "Names follow `_test.go`, `phase-N.md` and `[name].md`; `a.b.c`; `import x from './util.js'`",
        "Don't create `src/x.py`",
        "`src/<name>.py`, `path/to/file.py`, `dist/app.js`",
        "`private/keys.json` and `private/`",
        "x\n\n### Files to create\n- `src/new.py`",
        "x\n<!-- src/gone.py -->\n```py\nimport a.b\nopen('data/in.json')\n```",
    ],
)
def test_not_dead(repo, text):
    repo.write(".gitignore", "private/\n")
    assert repo.marked(note(text), "dead-link") == []


def test_planned_files_are_not_dead_but_files_to_change_are(folder):
    text = note(next_action="Create `src/tax.py`, then add a rate to `src/gone.py`. Run `pytest src/tax.py`")
    assert folder.marked(text, "dead-link") == ["src/gone.py"]


def test_removing_something_from_a_file_still_needs_the_file(folder):
    assert folder.marked(note("Removed the cache from `src/gone.py:3-4`"), "dead-link") == ["src/gone.py:3-4"]


def test_a_broken_uri_hides_nothing_else(folder):
    assert folder.marked(note("http://[::1 and [x](%zz%) and src/gone.py, `src/lost/`"), "dead-link") == [
        "src/gone.py",
        "src/lost/",
    ]


def test_an_ignored_file_is_found_by_its_bare_name(repo):
    repo.write(".gitignore", "local/\n")
    repo.write("local/seed.sql")
    assert repo.marked(note("Loaded `seed.sql` and `local/seed.sql`"), "dead-link") == []


def test_did_you_mean(folder):
    (finding,) = folder.report(note("Rounding is in [billing](../../src/biling.py)")).findings
    assert "Did you mean src/billing.py?" in finding.message
    assert finding.fixes[0].change.text == "../../src/billing.py"
    assert not finding.fixes[0].safe


@pytest.mark.parametrize(
    "line",
    [
        "`src/gone.py` never flushes the buffer",
        "`src/gone.py` is missing a retry",
        "`src/gone.py` no longer logs the token",
        "`src/gone.py` dropped the header on redirects",
        "`src/gone.py` removed duplicate rows",
        "`src/gone.py` does not yet handle refunds",
        "`src/gone.py` has optional arguments",
        "Removed the lock, so `src/gone.py` hangs",
        "Removed `src/gone.py`'s retry loop",
        "Deleted the cache that `src/gone.py` reads",
        "The bug looks like `src/gone.py` again",
        "`src/gone.py` 缺失空值检查",
        "删除了 `src/gone.py` 中的缓存",
    ],
)
def test_a_cue_about_something_else_excuses_nothing(folder, line):
    assert folder.marked(note(line), "dead-link") == ["src/gone.py"]


@pytest.mark.parametrize(
    "line",
    [
        "`src/gone.py` is missing",
        "`src/gone.py` was never created",
        "`src/gone.py` never existed",
        "`src/gone.py` no longer exists",
        "`src/gone.py` (removed in the cleanup)",
        "`src/gone.py` has been deleted, since nothing imports it",
        "`src/gone.py` does not exist yet",
        "Removed the unused `src/gone.py`",
        "`src/gone.py` 已删除",
    ],
)
def test_a_cue_about_the_path_excuses_it(folder, line):
    assert folder.marked(note(line), "dead-link") == []
