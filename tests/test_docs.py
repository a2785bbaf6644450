import re
import shutil
import tomllib

import pytest

from checkpoint_lsp.lsp.commands import COMMANDS
from checkpoint_lsp.workspace.config import Config
from tests.generated_docs import pages
from tests.manual_sessions import BEFORE, first_missing, run_step, steps_of
from tests.project import TOP, Project

PAGES = [TOP / "README.md", TOP / "client-vscode/README.md", *sorted((TOP / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text("utf-8"))


def having(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def example(tmp_path):
    project = Project(shutil.copytree(TOP / "docs/example", tmp_path.resolve() / "example"))
    project.git("init", "-q", "-b", "main")
    project.commit()
    return project


def test_generated_pages_are_current():
    assert {file: file.read_text("utf-8") for file in pages()} == pages()


@having("console")
def test_sessions_run_as_shown(example, page):
    """Each page's commands run in order, in the example workspace. The lines shown must be printed, in that order."""
    for key, command, shown in steps_of(page):
        if key in BEFORE:
            BEFORE[key](example)
        printed = run_step(example, command, shown)
        assert first_missing(shown, printed) is None, "\n".join([f"$ {command}", *printed])


def test_each_event_between_commands_has_its_place_in_the_manual():
    assert set(BEFORE) - {key for page in PAGES for key, _, _ in steps_of(page)} == set()


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        (["Saved 2 days ago", "…", "Turn 5775a352"], None),
        (["Turn 5775a352", "Saved 2 days ago"], "Saved 2 days ago"),
        (["Noted", "Noted"], "Noted"),
        (["Deleted"], "Deleted"),
    ],
)
def test_shown_lines_must_be_printed_in_order(shown, missing):
    assert first_missing(shown, ["Saved just now", "Noted", "Turn c4c86d7c"]) == missing


@having("markdown")
def test_sample_checkpoints_are_valid(example, page):
    for text in blocks(page, "markdown"):
        assert example.report(text).findings == ()


@having("python")
def test_python_examples_run(example, page, monkeypatch, capsys):
    monkeypatch.chdir(example.root)
    for code in blocks(page, "python"):
        exec(code, {})
    assert "## Next action" in capsys.readouterr().out


def test_the_documented_configs_load_and_the_defaults_are_true(example):
    defaults, *others = blocks(TOP / "docs/configuration.md", "toml")
    example.write(".checkpoint.toml", defaults)
    assert example.workspace.config == Config(is_present=True)
    for text in others:
        example.write(".checkpoint.toml", text)
        assert len(example.workspace.config.templates) == len(tomllib.loads(text).get("templates", ()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!#|https:)([^)#]+)", re.sub(r"`[^`\n]*`", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.+)", re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_lead_to_one(page):
    links = re.findall(r"\]\(([\w./-]*)#([^)]+)\)", re.sub(r"`[^`\n]*`", "", page.read_text("utf-8")))
    assert [(path, name) for path, name in links if name not in anchors(page.parent / (path or page.name))] == []


def test_the_readme_lists_every_page():
    readme = (TOP / "README.md").read_text("utf-8")
    assert [page.name for page in (TOP / "docs").glob("*.md") if f"](docs/{page.name}) |" not in readme] == []


@pytest.mark.parametrize("name", ["architecture.md", "contributing.md"])
def test_the_named_modules_exist(name):
    paths = re.findall(r"`([\w/-]+(?:/|\.py))`", (TOP / "docs" / name).read_text("utf-8"))
    built = ("dist/", "client-vscode/e2e/output/")
    tops = (TOP, TOP / "server/checkpoint_lsp")
    assert paths
    assert [path for path in paths if path not in built and not any((top / path).exists() for top in tops)] == []


def test_every_server_command_is_documented():
    assert [name for name in COMMANDS if f"`{name}`" not in (TOP / "docs/other-editors.md").read_text("utf-8")] == []


def test_the_pre_commit_hook_fails_on_an_error(example):
    import yaml

    (hook,) = yaml.safe_load((TOP / ".pre-commit-hooks.yaml").read_bytes())
    arguments = hook["entry"].split()[1:]
    assert example.spawn(*arguments).code == 0
    example.write("HANDOFF.md", "No next action")
    assert example.spawn(*arguments).code == 1
