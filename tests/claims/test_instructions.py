"""Files such as AGENTS.md are checked unasked, and only for what git shows to have existed."""

import os

import pytest

from tests.project import NOTE, posix_only


def found(project, *arguments):
    files = project.json("check", *arguments)["instructions"]
    return [
        (file["path"], each["rule"], each["message"].partition(" by commit")[0])
        for file in files
        for each in file["findings"]
    ]


@pytest.mark.parametrize(
    "path",
    [
        "AGENTS.md",
        "CLAUDE.md",
        "GEMINI.md",
        ".cursorrules",
        ".cursor/rules/web/style.mdc",
        ".github/copilot-instructions.md",
        "src/AGENTS.md",
    ],
)
def test_a_renamed_file_is_marked_and_an_example_is_not(repo, path):
    repo.write(path, "Orders are in `src/orders.py`.\nName a migration like `src/0001_example.sql`.\n")
    repo.commit()
    repo.git("mv", "src/orders.py", "src/sales.py")
    repo.commit()
    expected = [(path, "dead-link", "src/orders.py was renamed to src/sales.py. Update the path.")]
    assert found(repo) == found(repo, path) == expected
    assert (repo.run("check").code, repo.run("check", path).code, repo.run("check", "--strict").code) == (0, 0, 1)
    assert (repo.json("check", path)["checkpoints"], repo.json("list")["checkpoints"]) == ([], [])
    assert repo.ok("check", "--format", "github").startswith(f"::warning file={path},line=1")


def test_commands_and_names_are_marked_and_nothing_about_steps_or_style(repo):
    repo.write("Makefile", "seed:\n")
    text = "Status: done\n\nRun `make seed` or `make never`. `value_3` is in `src/billing.py:900`, and uncommitted.\n"
    repo.write("CLAUDE.md", f"{text}\n## Next\n- Shorten the billing module\n")
    repo.commit()
    repo.write("Makefile", "")
    repo.work("Shorten the billing module", "src/billing.py")
    assert [rule for _, rule, _ in found(repo)] == ["dead-command", "dead-symbol"]
    assert "Checked 1 instruction file: 2 warnings." in repo.ok("check")


@pytest.mark.parametrize(
    ("line", "is_marked"),
    [
        ("See `src/orders.py`", True),
        ("See `orders.py`", True),
        ("See [the orders](./src/orders.py)", True),
        ("```\n├── orders.py\n```", True),
        ("Code is in `src/`", True),
        ("Run `python src/...`", False),
        ("```\nsrc/\n```", False),
        ("`src/orders.py` was removed", False),
        ("See `lib/orders.py`", False),
    ],
)
@pytest.mark.parametrize("is_committed", [True, False])
def test_what_counts_as_a_deleted_file(repo, line, is_marked, is_committed):
    repo.write("AGENTS.md", f"# Shop\n\n{line}\n")
    repo.commit()
    repo.git("rm", "-qr", "src")
    repo.commit() if is_committed else None
    assert len(found(repo)) == is_marked


def test_a_bare_name_that_was_gone_before_its_line_and_a_folder_that_files_pass_through_are_left_alone(repo):
    repo.git("rm", "-q", "src/orders.py")
    repo.commit()
    repo.write("AGENTS.md", "A plugin has an `orders.py`. New tasks go into `tasks/todo/`.\n")
    for number in range(2):
        repo.write(f"tasks/todo/{number}.txt")
        repo.commit()
        repo.git("rm", "-qr", "tasks")
        repo.commit()
    assert found(repo) == []


@pytest.mark.parametrize("name", ["orders.py", ".config"])
def test_a_bare_name_is_left_alone_while_another_file_or_folder_has_it(repo, name):
    repo.write("AGENTS.md", f"See `{name}`\n")
    for path in (".config/rates.txt", "shop/.config/rates.txt", "shop/orders.py"):
        repo.write(path, f"# {path}\n")
    repo.commit()
    repo.git("rm", "-qr", ".config", "src/orders.py")
    repo.commit()
    assert found(repo) == []
    repo.git("rm", "-qr", "shop")
    assert len(found(repo)) == 1


def test_a_link_is_marked_although_another_file_has_its_name(repo):
    repo.write("src/web/AGENTS.md", "See [the orders](../orders.py)\n")
    repo.write("shop/orders.py", "# Another file\n")
    repo.commit()
    repo.git("rm", "-q", "src/orders.py")
    repo.commit()
    assert [(path, rule) for path, rule, _ in found(repo)] == [("src/web/AGENTS.md", "dead-link")]


@pytest.mark.parametrize("is_ignored", [True, False])
def test_a_deleted_file_that_git_now_ignores_is_left_alone(repo, is_ignored):
    repo.write("AGENTS.md", "See `src/orders.py` and `orders.py`\n")
    repo.commit()
    repo.git("rm", "-q", "src/orders.py")
    repo.write(".gitignore", "/src/orders.py\n" if is_ignored else "")
    repo.commit()
    assert len(found(repo)) == (0 if is_ignored else 2)


def test_the_end_of_a_path_means_only_a_file_in_the_folder_that_is_governed(repo):
    for path in ("src/AGENTS.md", "web/AGENTS.md"):
        repo.write(path, "See `routes.py`\n")
    repo.write("src/api/routes.py", "routes = []\n")
    repo.commit()
    repo.git("rm", "-q", "src/api/routes.py")
    repo.commit()
    assert [path for path, _, _ in found(repo)] == ["src/AGENTS.md"]


def test_templates_and_excluded_files_are_checked_only_when_named(repo):
    for path in ("templates/AGENTS.md", "GEMINI.md"):
        repo.write(path, "See `src/orders.py`\n")
    repo.write(".checkpoint.toml", 'exclude = ["GEMINI.md"]\n')
    repo.git("rm", "-q", "src/orders.py")
    assert (found(repo), len(found(repo, "templates/AGENTS.md", "GEMINI.md"))) == ([], 2)


@posix_only
def test_a_link_to_another_instruction_file_is_not_reported_twice(repo):
    repo.write("CLAUDE.md", "See `src/orders.py`\n")
    os.symlink("CLAUDE.md", repo.root / "AGENTS.md")
    repo.git("rm", "-q", "src/orders.py")
    assert [path for path, _, _ in found(repo)] == ["CLAUDE.md"]


def test_the_briefing_says_nothing_of_them(repo):
    repo.save()
    repo.write("AGENTS.md", "## Next steps\n- Mend `src/orders.py`\n")
    repo.git("rm", "-q", "src/orders.py")
    assert (repo.latest(), "Mend" in repo.ok("restore")) == (NOTE, False)


def test_review_and_settle_take_one_by_name_and_see_no_steps_in_it(repo):
    repo.write("AGENTS.md", "- See `src/orders.py`\n- See `src/billing.py`\n\n## Next steps\n- Read the guide\n")
    repo.commit()
    repo.git("mv", "src/orders.py", "src/sales.py")
    repo.work("Shorten", "src/billing.py")
    assert [(each["line"], each["findings"]) for each in repo.json("review", "AGENTS.md")["items"]] == [
        (1, ["dead-link"])
    ]
    answer = repo.ok("settle", "AGENTS.md", "--replace", "orders.py", "See `src/sales.py`")
    assert (answer.splitlines()[2:], found(repo)) == ([], [])
