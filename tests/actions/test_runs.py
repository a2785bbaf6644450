"""Reading shell commands: tests and their outcomes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.conversations.entries import Entry, EntryKind, EntryState
from checkpoint_lsp.conversations.risky_commands import risky_program
from checkpoint_lsp.conversations.shell import may_write
from checkpoint_lsp.conversations.test_runs import (
    checks_in,
    is_run,
    is_test,
    makes_commit,
    only_checks,
    outcome,
    still_failing,
)


def settles(passed, failed, root=""):
    runs = [Entry(EntryKind.RUN, failed, EntryState.FAILED), Entry(EntryKind.RUN, passed, EntryState.PASSED)]
    return not still_failing(runs, root=root)


@pytest.mark.parametrize(
    "command",
    [
        "pytest -k refund", "cd api && uv run --with x pytest", "CI=1 npx vitest run", "python3 -m unittest",
        ".venv/bin/pytest 2>&1 | tail", "npm run test:unit", "./gradlew :app:test", "bash -lc 'cargo test'",
        "timeout 60 go test ./...", "bundle exec rspec", "python manage.py test", "make -j4 check",
    ],
)  # fmt: skip
def test_these_run_tests(command):
    assert is_test(command)


@pytest.mark.parametrize(
    "command",
    [
        "grep -r pytest .", "git commit -m 'make pytest pass'", "pip install pytest", "npm install jest",
        "echo npm test", "which pytest", "pytest --version", "cat pytest.ini", "ls # then pytest",
        "cat > run.sh <<'EOF'\npytest\nEOF", "python test.py", "test -f a",
    ],
)  # fmt: skip
def test_these_only_mention_one(command):
    assert checks_in(command) == ()


@pytest.mark.parametrize(
    ("command", "code", "output", "state"),
    [
        ("pytest", 1, "", "failed"),
        ("pytest", 0, "", "passed"),
        ("pytest", 0, "log: 2 failed logins\n.\n3 passed", "passed"),
        ("pytest | tail", 0, "1 failed, 3 passed in 0.1s", "failed"),
        ("pytest | tail", 0, "\x1b[32m3 passed\x1b[0m in 0.1s", "passed"),
        ("pytest | head -1", 0, "session starts", "unknown"),
        ("pytest || true", 0, "", "unknown"),
        ("cargo test; echo done", 0, "test result: FAILED. 1 passed; 1 failed\ndone", "failed"),
        ("pytest | grep FAILED", 1, "", "unknown"),
        ("./seed.sh && pytest", 1, "", "failed"),
        ("pytest && git push", 1, "3 passed\nfatal: no remote", "unknown"),
        ("pytest", 127, "pytest: command not found", "unknown"),
        ("pytest", None, "", "unknown"),
        ("go test ./...", None, "--- FAIL: TestRefund\nFAIL", "failed"),
        ("pytest &", 0, "", "unknown"),
        ('pytest && echo "$(date)"', 0, "", "passed"),
        ('echo "$(pytest)"', 0, "", "unknown"),
        ("rails test | tail", 0, "4 runs, 9 assertions, 0 failures, 2 errors, 0 skips", "failed"),
        ("rails test | tail", 0, "4 runs, 9 assertions, 0 failures, 0 errors, 0 skips", "passed"),
        ("pytest | tail", 0, "== 3 passed, 1 error in 0.2s ==", "failed"),
        ("mvn test | tail", 0, "Tests run: 4, Failures: 0, Errors: 2, Skipped: 0", "failed"),
        ("vitest | tail", 0, "  Tests  4 passed (4)\n  Errors  1 error\n  Duration 1s", "failed"),
        ("rspec | tail", 0, "0 examples, 0 failures, 1 error occurred outside of examples", "failed"),
        ("bun test | tail", 0, " 3 pass\n 1 fail\nRan 4 tests", "failed"),
        ("turbo test | tail", 0, "web:test: FAIL src/a.test.ts\nweb:test: more", "failed"),
        ("ruff check; pytest | tail", 0, "Found 1 error.\n3 passed in 0.1s", "passed"),
        ("go test ./... | tail", 0, "ok  \tshop/cart\t0.1s", "passed"),
        ("go test ./... | head -1", 0, "ok  \tshop/cart\t0.1s", "unknown"),
        ("go test ./... | grep ok | tail", 0, "ok  \tshop/cart\t0.1s", "unknown"),
        ("go test ./...", None, "ok  \tshop/cart\t0.1s\n... [90 lines truncated] ...", "unknown"),
        ("cargo test | head", 0, "test result: ok. 3 passed; 0 failed; finished in 0.1s", "unknown"),
        ("mocha | grep passing", 0, "  3 passing (4ms)", "unknown"),
        ("jest | tail", 0, "PASS src/a.test.js", "unknown"),
        ("turbo test | head", 0, "web:test: Tests: 3 passed, 3 total", "unknown"),
        ("pytest | head -50", 0, "== 3 passed in 0.1s ==", "passed"),
        ("set -o pipefail; pytest | tail -1", 0, "", "passed"),
        ("docker exec -d web pytest", 0, "", "unknown"),
        ("ssh ci 'pytest | head'", 0, "", "unknown"),
        ("make lint | head", 0, "ruff .", "unknown"),
        ("make lint 2>/dev/null | tail", 0, "ruff .", "unknown"),
        ("make lint > log; echo done", 0, "done", "unknown"),
        ("make lint 2>&1 | tail", 0, "bash: make: command not found", "unknown"),
        ("make lint; pytest", 0, "make: *** [lint] Error 1\n3 passed in 1s", "failed"),
    ],
)
def test_outcomes(command, code, output, state):
    assert outcome(command, code, output) == state


@pytest.mark.parametrize(
    ("passed", "failed", "is_settled"),
    [
        ("uv run pytest -q tests/a.py | tail", "pytest tests/a.py -x", True),
        ("pytest tests", "pytest tests/a.py::test_b", True),
        ("npm run test", "npm test -- refund", True),
        ("pytest tests/a.py", "pytest", False),
        ("pytest tests -k other", "pytest tests/a.py", False),
        ("cd web && npm test", "cd api && npm test", False),
        ("make build", "make test", False),
        ("make build", "make build test", False),
        ("make -j 4 lint docs", "gmake docs", True),
        ("make test", "make clean && make test", True),
        ("make -C api lint", "make -C web lint", False),
        ("docker compose run --rm web pytest", "docker compose exec web pytest -k a", True),
        ("docker compose exec api pytest", "docker compose exec web pytest", False),
        ("pytest", "ssh ci pytest", False),
        ("cd . && pytest", "pytest -k a", True),
        ("cd /code/shop/ && pytest", "pytest -k a", True),
        ("cd /code/shop/api && pytest", "cd ./api && pytest -k a", True),
        ("cd api && cd .. && pytest", "pytest -k a", True),
        ('cd "$(git rev-parse --show-toplevel)" && pytest', "pytest -k a", True),
        ("pytest tests", "pytest /code/shop/tests/a.py", True),
        ("cd /code/other && pytest", "pytest -k a", False),
        ("cd /code/shop/api && pytest", "pytest -k a", False),
    ],
)
def test_a_pass_settles_only_what_it_ran(passed, failed, is_settled):
    assert settles(passed, failed, root="/code/shop") == is_settled


@pytest.mark.parametrize("folder", ["C:/code/shop", "'c:\\code\\shop'", "/c/code/shop"])
def test_each_spelling_of_a_windows_root_is_the_root(folder):
    assert settles(f"cd {folder} && pytest", "pytest -k a", root="C:\\code\\shop")


def failing_after(*results):
    runs = [Entry(EntryKind.RUN, line, outcome(line, code, text)) for line, code, text in results if is_run(line)]
    return [run.text for run in still_failing(runs)]


@pytest.mark.parametrize(
    "command",
    [
        "docker compose -f a.yml exec -T web pytest", "docker-compose run --rm -e A=1 web bundle exec rspec",
        "docker exec -it web bash -c 'cd app && npm test'", "podman run --rm -v .:/app image go test ./...",
        "kubectl -n ci exec pod -c app -- pytest", "ssh -p 22 ci 'cd app && docker exec web pytest'",
        "ssh ci <<EOF\npytest\nEOF", "docker compose run --rm tests", "rtk test cargo test", "rtk vitest run",
        "npx turbo run build test --filter=web", "pnpm turbo test", "nx test web", "nx run web:test", "lerna run test",
        "nx run-many -t test", "nx affected --target=test", "lerna exec -- jest", "pnpm --filter web exec vitest",
        "mise run test:unit", "mise test", "mise r test", "devbox run test", "pdm run test", "poetry run poe test",
        "devcontainer exec --workspace-folder . pytest", "gmake test",
    ],
)  # fmt: skip
def test_a_test_behind_a_wrapper_fails_and_is_settled(command):
    assert is_test(command)
    assert may_write(command)
    assert only_checks(command)
    assert failing_after((command, 1, "")) == [command]
    assert failing_after((command, 1, ""), (command, 0, "")) == []


@pytest.mark.parametrize(
    "command",
    [
        "docker exec web cat test", "ssh test ls", "mise use jest", "mise tasks ls", "rtk grep pytest", "npm run dev",
        "pnpm install", "pnpm outdated", "yarn", "make -n test", "nx g lib test", "turbo prune web", "cat build.log",
    ],
)  # fmt: skip
def test_these_are_no_run(command):
    assert not is_run(command)


@pytest.mark.parametrize(
    ("task", "error"),
    [
        ("make lint", "make: *** [Makefile:4: lint] Error 1"),
        ("gmake ci", "gmake[1]: *** [Makefile:9: vet] Error 2\ngmake[1]: Leaving directory '/a'"),
        ("just lint", "error: Recipe `lint` failed on line 2 with exit code 1"),
        ("task docs", 'task: Failed to run task "docs": exit status 1'),
        ("mise run lint", "[lint] ERROR task failed"),
        ("pnpm lint", "\u2009ELIFECYCLE\u2009 Command failed with exit code 1."),
        ("npm run lint", "npm error Lifecycle script `lint` failed with error:"),
        ("yarn lint", "error Command failed with exit code 1."),
    ],
)
@pytest.mark.parametrize("form", ["{} 2>&1 | tail", "{}; echo done"])
def test_a_task_fails_by_its_runners_error_line(task, error, form):
    line = form.format(task)
    failure = (line, 0, f"a.py has a flaw\n{error}\ndone")
    assert failing_after(failure) == [line]
    assert failing_after(failure, (task, 0, "")) == []
    may_fail_silently = task.startswith(("npm", "yarn"))
    assert failing_after(failure, (line, 0, "done")) == ([line] if may_fail_silently else [])


@pytest.mark.parametrize("command", ["make clean", "make clean test", "npm run format", "mise run deploy"])
def test_another_task_may_still_edit_and_discard(command):
    assert risky_program(command)
    assert not only_checks(command)


def test_separate_passes_settle_a_line_with_two_checks():
    results = [("tsc && jest", 1, ""), ("tsc", 0, ""), ("jest", 0, "")]
    assert (failing_after(*results[:2]), failing_after(*results)) == (["tsc && jest"], [])


def test_the_commands_that_make_a_commit():
    making = [
        "git -C a commit -n -m --abort", "git merge topic", "git cherry-pick a1", "git revert HEAD", "git am a.patch",
        "GIT_EDITOR=true git rebase --continue", "rtk git commit", "docker exec dev git commit -m a",
    ]  # fmt: skip
    others = [
        "git commit --dry-run", "git merge --abort", "git merge --squash a", "git merge --ff-only a", "git revert -n a",
        "git rebase --abort", "git merge-base a b", "echo git commit", "git",
    ]  # fmt: skip
    assert list(filter(makes_commit, making + others)) == making


@given(
    st.lists(st.sampled_from([*"'\"\\|&;()<>#\n ", "pytest", "bash -c ", "uv run ", "cd ", "<<A", "python -m ", "-n "]))
)
def test_any_line_can_be_read_and_a_passed_one_settles_itself(pieces):
    line = "".join(pieces)
    assert may_write(line) or not checks_in(line)
    if checks_in(line):
        assert outcome(line, None, "") == "unknown"
        assert settles(line, line)
