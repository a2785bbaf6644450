"""Only what a shell line runs counts. A word in an argument, a string, a here-document or a comment is no program."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.agents.hooks.events import HookEvent
from checkpoint_lsp.agents.hooks.work import work_for
from checkpoint_lsp.cli.arguments import build_parser
from checkpoint_lsp.conversations.risky_commands import risky_program
from checkpoint_lsp.conversations.shell import calls_in, may_write
from checkpoint_lsp.conversations.test_runs import checks_in
from checkpoint_lsp.conversations.triggers import trigger_before
from checkpoint_lsp.hosts import HOSTS, hook_commands, our_calls

RUNS = [
    "{}", "cd x && {}", "env A=1 {}", "A='b c' {}", "sudo {}", "sudo -n -u deploy {}", "time {}", "timeout 5 {}",
    "npx {}", "uv run --with x {}", "bash -lc '{}'", "bash -euo pipefail -c '{}'", "bash <<EOF\n{}\nEOF", "/usr/bin/{}",
    "ls | {}", "{} 2>&1 | tail", "(cd x; {})", "echo $({})", 'echo "$({})"', "echo `{}`", "diff <({}) b",
    "if true; then {}; fi", "ls \\\n  && {}", "ls\r\n{}\r\n", "ls # it's fine\n{}", "echo 'a << b'\n{}",
    "cat <<'EOF'\nit's \"\nEOF\n{}", "cat <<<word\n{}", "ls | xargs -n 1 {}", "find . -exec {} \\;", "eval '{}'",
    "& {}", "$env:A='1'; {}", "$out = {}", "pwsh -NoProfile -Command '{}'", "cmd /c {}", "C:\\tools\\{}",
    "gci | ForEach-Object {{ {} ; }}", 'cd "C:\\work\\"; {}', "rtk {}", "uv run rtk proxy {}",
    "mise exec node@22 -- {}", "mise x -c '{}'", "dotenv -e .env.test -- {}", "dotenv -f .env run {}",
    "direnv exec . {}", "nix develop .#ci -c {}", "nix-shell --run '{}'", "devbox run -- {}", "doppler run -- {}",
]  # fmt: skip
MENTIONS = [
    "echo {}", 'echo "{}"', "echo 'a; {}'", 'echo "a && ({})"', "echo '$({})'", 'echo "\\`{}\\`"', "echo $'it\\'s; {}'",
    "grep -rn '{}' src", 'git commit -m "{}"', "git log --grep='{}'", "ls # {}", "ls # a; {}", "cat <<EOF\n{}\nEOF",
    "cat <<-'THE END'\n\t{}\n\tTHE END", "git commit -m \"$(cat <<'EOF'\nSay \"no\" :)\n{}\nEOF\n)\"", "which {}",
    "command -v {}", "gh pr create --body 'a\n{}'", "echo @'\nit's\n{}\n'@", "echo a\\; {}", "steps=({})",
    "bash -c 'echo {}'", 'echo "<({})"',
]  # fmt: skip
TRIGGERS = {
    "rm -rf x": "before_risky_change",
    "git reset --hard": "before_risky_change",
    "rails db:migrate": "before_risky_change",
    "sed -i s/a/b/ NOTES.md": "before_refactor",
    "gradlew build": "long_command",
}


def event(command, name="PreToolUse"):
    payload = {"hook_event_name": name, "tool_name": "Bash", "tool_input": {"command": command}}
    return HookEvent(HOSTS["claude"], payload)


def is_idle(command):
    """But for the time of a commit, which is recorded."""
    works = [work_for(event(command, name)) for name in ("PreToolUse", "PostToolUse")]
    is_commit = str(command).startswith("git commit")
    return not any(any(work._replace(needs_store=False) if is_commit else work) for work in works)


@pytest.mark.parametrize("form", RUNS)
def test_a_program_is_seen_wherever_it_runs(form):
    assert {command: trigger_before(form.format(command)) for command in TRIGGERS} == TRIGGERS
    assert risky_program(form.format("git reset --hard")) == "git reset"
    assert [each.runner[0] for each in checks_in(form.format("pytest"))] == ["pytest"]
    assert [call[::2] for call in event(form.format("checkpoint save refunds")).our_calls] == [("save", "refunds")]
    assert event(form.format("rm NOTES.md")).threatened_paths == ("NOTES.md",)


@pytest.mark.parametrize("form", MENTIONS)
def test_a_mention_leaves_a_hook_idle(form):
    commands = [*TRIGGERS, "pytest", "checkpoint save refunds", "tee NOTES.md", "psql -c DROP TABLE a"]
    assert [command for command in commands if not is_idle(form.format(command))] == []


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn migrate src", "cat gradlew", "git log --grep=deploy", "ls checkpoints/", "cat checkpoint",
        "Get-ChildItem src", "ls db/migrate", "git grep rm", "git commit -m apply", "sed --silent p NOTES.md",
        "echo 'a > NOTES.md'", "cat NOTES.md | grep python", "gh issue list --label checkout", "checkpoint list",
        "checkpoint save --help", "echo $((1 << 2))", "ls 2>/dev/null >&2", ["grep", "a; rm NOTES.md", "src"],
    ],
    ids=str,
)  # fmt: skip
def test_these_only_read(command):
    assert is_idle(command)


@pytest.mark.parametrize(
    "command",
    [
        "python train.py --checkpoint x", "python train.py -m checkpoint save x", "python train.py --stage migrate",
        "python train.py --split test", "./checkpoint.sh save x", "python lint.py db/migrate.py", "mkdir migrate",
        "cp -r migrate gradlew", "chmod +x gradlew", "npm uninstall migrate", "man git reset", "docker rm test-db",
        "docker exec web grep -rn migrate src", "docker run build", "ssh web cat gradlew", "perl -Mstrict tidy.pl",
        "vim sleep 60", "psql -c 'select 1'; grep 'DROP TABLE' a.sql", "kubectl get pod delete",
        "git commit -m 'a\n" + "rm -rf x\n" * 500 + "'",
    ],
    ids=lambda command: command[:40],
)  # fmt: skip
def test_another_programs_arguments_pull_no_trigger(command):
    assert (trigger_before(command), event(command).our_calls, checks_in(command)) == (None, [], ())


@pytest.mark.parametrize(
    ("trigger", "commands"),
    [
        ("before_risky_change", [
            "rm src/a.py", "rmdir a", "Remove-Item -Recurse a", "find . -name '*.tmp' -delete", "git checkout a.py",
            "git -C . reset --hard", "git.exe push -f", "git branch -D old", "git rm a", "alembic -c a upgrade head",
            "python3 manage.py migrate", "php artisan migrate:fresh", "npx prisma@5 migrate dev", "make -C db migrate",
            "npm run --silent db:reset", "flask db upgrade", "dotnet ef database update", "diesel migration run",
            "typeorm migration:revert", "goose -dir db postgres 'user=a' up", "dbmate down", "drizzle-kit push",
            "./scripts/migrate.sh", "node db/migrate.js", "go run ./cmd/migrate", "migrate -path db up", "dropdb shop",
            "terraform -chdir=infra apply", "kubectl -n shop delete pod a", "liquibase update", "pnpm prisma db push",
            "psql -c 'DROP TABLE a'", "sqlite3 a.db <<EOF\nalter table a add b;\nEOF", "echo 'drop table a' | mysql",
            "docker compose -f a.yml run --rm web python manage.py migrate", "docker exec -it -u me db rm -rf /data",
            "docker exec -i db psql <<EOF\nDROP TABLE a;\nEOF", "kubectl exec web -- rails db:migrate",
            "ssh -i key web 'cd app && rake db:migrate'", "heroku run rails db:migrate",
        ]),
        ("before_refactor", [
            "git mv a b", "sed -Ei.bak s/a/b/ *.py", "sed --in-place s/a/b/ a", "perl -0pi -e s/a/b/ a", "cargo fix",
            "ruff check --fix .", "pnpm eslint . --fix", "rubocop -A", "npx jscodeshift -t a.js src",
        ]),
        ("long_command", [
            "npm ci", "npm run build:prod", "cargo +nightly build", "docker build .", "docker compose -f a.yml up -d",
            "cmake --build out", "./mvnw verify", "sh gradlew", ".\\gradlew.bat", "python -m pip install a", "uv sync",
            "uv pip install a", "sudo apt-get -y install a", "sleep 45", "sleep 2m", "timeout 60 bash -c ./soak",
        ]),
        (None, ["ls migrations", "docker run --rm x", "sed -n 1p a", "sleep 2", "git status", "git push", "ruff ."]),
    ],
)  # fmt: skip
def test_triggers(trigger, commands):
    assert [command for command in commands if trigger_before(command) != trigger] == []


@pytest.mark.parametrize(
    ("command", "action", "name"),
    [
        ("uvx checkpoint-lsp save a", "save", "a"),
        ("uvx --from checkpoint-lsp==0.2 checkpoint resume", "restore", None),
        ("pipx run checkpoint-lsp rollback --format json 2", "restore", "2"),
        ("python3.12 -u -m checkpoint_lsp save --task 'a; b' --force c > log", "save", "c"),
        ("& 'C:\\Program Files\\checkpoint.exe' restore --full 'my notes.md'", "restore", "my notes.md"),
        ('"/opt/my tools/checkpoint" save --update --next=a 2>&1', "save", None),
        ("checkpoint save --progress '--from the top' a", "save", "a"),
    ],
)
def test_our_commands(command, action, name):
    assert [(call.action, call.name) for call in event(command).our_calls] == [(action, name)]


def test_our_flags_without_a_value_are_those_of_the_command_line():
    commands = build_parser()._subparsers._group_actions[0].choices
    actions = [action for name in ("save", "restore") for action in commands[name]._actions if action.nargs == 0]
    assert {flag for action in actions for flag in action.option_strings} == {*our_calls.SWITCHES, "-h", "--help"}


@pytest.mark.parametrize(
    ("command", "written", "threatened"),
    [
        ("cat > 'my notes.md' <<EOF\nSee a.md > b.md\nEOF", ["my notes.md"], []),
        ("echo a | tee -a a.md b.md", ["a.md", "b.md"], []),
        ("(echo a; cat b.md) >>a.md", ["a.md"], []),
        ("> a.md", ["a.md"], []),
        ("cat a.md; rm my\\ b.md", [], ["my b.md"]),
        ("git checkout -- a.md", [], ["a.md"]),
        ("Remove-Item docs\\a.md,b.py", [], ["docs\\a.md"]),
        ("python - <<EOF\nopen('a.md', 'w')\nEOF", [], ["a.md"]),
        ("for each in *.md; do mv $each old; done", [], ["*.md"]),
        ("ls a.md | xargs sed -i s/a/b/", [], ["a.md"]),
        ("pip install -r requirements.txt", [], []),
    ],
)
def test_the_notes_that_a_line_may_change(command, written, threatened):
    found = event(command)
    assert (list(found.written_paths), list(found.threatened_paths)) == (written, written + threatened)
    assert may_write(command) or command.startswith("git")


@pytest.mark.parametrize(
    "program", ["checkpoint", "/opt/my tools/cp", "C:/it's here/checkpoint.exe", "/a$b/checkpoint"]
)
def test_a_hook_line_gives_back_its_program(program):
    call = hook_commands.call(program, "claude", "user")
    for line in (hook_commands.for_cursor_too(call, before_tool=True), hook_commands.in_any_shell(call)):
        assert (hook_commands.is_ours(line), hook_commands.program_in(line)) == (True, program)
        assert (hook_commands.is_ours(f"uv run {line}"), hook_commands.program_in(f"uv run {line}")) == (True, None)


@pytest.mark.parametrize("line", ["echo checkpoint hook --host claude", "./notify # checkpoint hook --host claude"])
def test_a_users_hook_that_mentions_ours_is_not_ours(line):
    assert not hook_commands.is_ours(line)


PIECES = [*"'\"\\|&;()<>#`$\n -=2", "$(", "@'\n", "<<A", "A", "bash -c ", "eval ", "uv run ", "timeout ", "python -m "]


@given(
    st.lists(st.sampled_from([*PIECES, "git ", "find -exec ", "ssh a ", "docker exec ", "checkpoint save ", "sleep "]))
)
def test_any_line_can_be_read(pieces):
    line = "".join(pieces)
    assert all(call.words for call in calls_in(line))
    assert is_idle(line) <= (not may_write(line))


@pytest.mark.parametrize("opening", ["$(", '"$(', "eval ", "find -exec ", "sudo ", "(", "ssh a "])
def test_deep_nesting_is_no_error(opening):
    assert risky_program(opening * (3900 // len(opening)) + "rm a")
    assert not is_idle(opening * 4001)
