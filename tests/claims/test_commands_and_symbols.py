import json

import pytest

from tests.project import HANDOFF, NOTE, handoff

RUNNERS = [
    ("make {}", "Makefile", ".PHONY: lint\nlint {}: deps\n\tpython seed.py\n"),
    ("just {}", "justfile", "@{} count='3':\n    python seed.py\n"),
    ("npm run {}", "web/package.json", json.dumps({"scripts": {"{}": "node seed.js"}})),
    ("pnpm {}", "package.json", json.dumps({"scripts": {"{}": "node seed.js"}})),
    ("deno task {}", "deno.json", json.dumps({"tasks": {"{}": "deno run seed.ts"}})),
    ("composer {}", "composer.json", json.dumps({"scripts": {"{}": ["php seed.php"]}})),
    ("task {}", "Taskfile.yml", "version: '3'\ntasks:\n  {}:\n    cmds:\n      - ./seed\n"),
    ("task {}", "Taskfile.yaml", "x: &run [./seed]\ntasks: {'{}': {cmds: *run}}\n"),
    ("poe {}", "pyproject.toml", '[tool.poe.tasks]\n{} = "python seed.py"\n'),
]
HELPERS = "def to_cents(amount):\n    return amount * 100\n"


def fixed(repo, rule):
    text = repo.read(HANDOFF)
    (finding,) = [each for each in repo.report(text, HANDOFF).findings if each.rule == rule]
    assert not finding.has_safe_fix
    return repo.fixed(text, rule, HANDOFF)


@pytest.mark.parametrize(("call", "path", "content"), RUNNERS, ids=[each[0] for each in RUNNERS])
def test_a_renamed_task(repo, call, path, content):
    repo.write(path, content.replace("{}", "seed"))
    repo.write(HANDOFF, handoff(f"Run `{call.format('seed')}` first", f"Run `{call.format('foreign')}` there"))
    repo.commit()
    assert repo.findings("dead-command") == []
    repo.write(path, content.replace("{}", "fill-db"))
    assert f"`{call.format('fill-db')}` first" in fixed(repo, "dead-command")


@pytest.mark.parametrize(
    ("line", "now", "is_dead"),
    [
        ("Then:\n```sh\nmake sure\n```", {"Makefile": "other:\n"}, True),
        ("Do make sure of the cents", {"Makefile": "other:\n"}, False),
        ("Remove the `make sure` target", {"Makefile": "other:\n"}, False),
        ("Run `make sure`", {"Makefile": "include more.mk\n", "more.mk": "sure:\n"}, False),
        ("Run `make sure`", {"Makefile": "%:\n\t./run $@\n"}, False),
        ("Run `make sure`", {"Makefile": "ALL = sure\n$(ALL):\n\t./run $@\n"}, False),
    ],
)
def test_a_target_that_left_its_makefile(repo, line, now, is_dead):
    repo.write("Makefile", "sure:\n\t./check\n")
    repo.write(HANDOFF, handoff(line))
    repo.commit()
    for path, content in now.items():
        repo.write(path, content)
    repo.commit()
    assert bool(repo.findings("dead-command")) == is_dead


def test_a_package_file_that_is_being_edited_kills_nothing(repo):
    repo.write("package.json", '{"scripts": {"seed": "node seed.js"}}')
    repo.write(HANDOFF, handoff("Run `npm run seed`"))
    repo.commit()
    repo.write("package.json", '{"scripts": {"seed": ')
    assert repo.findings("dead-command") == []


@pytest.mark.parametrize("cited", ["to_cents", "to_cents()", "money.to_cents(amount)"])
def test_a_renamed_symbol(repo, cited):
    repo.write("src/money.py", HELPERS)
    repo.write("CHANGELOG.md", "Added to_cents\n")
    repo.write(HANDOFF, handoff(f"Teach `{cited}` about yen"))
    repo.commit()
    repo.replace("src/money.py", "to_cents", "to_minor_units")
    assert f"`{cited.replace('to_cents', 'to_minor_units')}`" in fixed(repo, "dead-symbol")


@pytest.mark.parametrize(
    ("line", "moved_to"),
    [
        ("Teach `to_cents` about yen", "src/units.py"),
        ("Remove `to_cents`", None),
        ("Rename `to_cents` to `to_minor_units`", None),
        ("The `amount` is a float", None),
        ("Compare with `from_cents` of the vendor", None),
    ],
)
def test_what_is_no_dead_symbol(repo, line, moved_to):
    repo.write("src/money.py", HELPERS)
    repo.write(HANDOFF, handoff(line))
    repo.commit()
    repo.work("Tidy", "src/money.py")
    if moved_to:
        repo.write(moved_to, HELPERS)
    assert repo.findings("dead-symbol") == []


def test_a_save_knows_the_names_of_uncommitted_work(repo):
    repo.write("src/money.py", HELPERS)
    repo.write("src/billing.py", "")
    repo.save(progress="`to_cents` does what `value_3` did")
    assert repo.findings("dead-symbol", NOTE) == []
    repo.write("src/money.py", "")
    (finding,) = repo.findings("dead-symbol", NOTE)
    assert finding["message"].startswith("to_cents was in src/money.py")


def test_a_later_edit_of_another_line_does_not_hide_it(repo):
    repo.write("src/money.py", HELPERS)
    repo.write(HANDOFF, handoff("Teach `to_cents` about yen"))
    repo.commit()
    repo.work("Tidy", "src/money.py")
    repo.write(HANDOFF, handoff("Teach `to_cents` about yen", "Ask why `to_cents` went"))
    repo.commit()
    assert repo.lines_with("dead-symbol") == ["Teach `to_cents` about yen"]


@pytest.mark.parametrize("setting", ["submodule.recurse", "grep.lineNumber", "grep.fullName"])
def test_gits_settings_do_not_hide_a_dead_symbol(repo, setting):
    repo.git("config", setting, "true")
    repo.write("src/helpers.py", HELPERS)
    repo.write(HANDOFF, handoff(state="Amounts go through `to_cents`"))
    repo.commit()
    repo.work("Drop the helper", "src/helpers.py")
    assert repo.rules(HANDOFF) == ["dead-symbol"]


def test_a_name_that_moved_into_a_file_marked_as_binary_is_not_dead(repo):
    repo.write(".gitattributes", "src/generated.py -diff\n")
    repo.write("src/helpers.py", HELPERS)
    repo.write(HANDOFF, handoff(state="Amounts go through `to_cents`"))
    repo.commit()
    repo.write("src/generated.py", f"# generated\n{HELPERS}")
    repo.work("Drop the helper", "src/helpers.py")
    assert repo.rules(HANDOFF) == []
