"""Reading shell commands: tests and their outcomes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.conversations.shell import may_write
from checkpoint_lsp.conversations.test_runs import checks_in, is_test, outcome, settles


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
    ],
)
def test_a_pass_settles_only_what_it_ran(passed, failed, is_settled):
    assert settles(passed, failed) == is_settled


@given(
    st.lists(st.sampled_from([*"'\"\\|&;()<>#\n ", "pytest", "bash -c ", "uv run ", "cd ", "<<A", "python -m ", "-n "]))
)
def test_any_line_can_be_read_and_a_passed_one_settles_itself(pieces):
    line = "".join(pieces)
    assert may_write(line) or not checks_in(line)
    if checks_in(line):
        assert outcome(line, None, "") == "unknown"
        assert settles(line, line)
