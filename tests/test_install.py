import os
import shutil
import subprocess
import sys

import pytest

from tests.project import BIN, TOP, Project


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works_outside_the_checkout(tmp_path, source):
    copy = Project(tmp_path / "copy")
    for name in ("server", "schemas"):
        shutil.copytree(TOP / name, copy.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(TOP / name, copy.root)
    if source == "wheel":
        subprocess.run([BIN / "uv", "build", "--quiet"], cwd=copy.root, check=True)  # by way of the sdist
        (requirement,) = copy.root.glob("dist/*.whl")
    else:
        copy.git("init", "-q")
        copy.commit()
        requirement = f"git+{copy.root.as_uri()}"
    target = tmp_path / "installed"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, requirement], check=True
    )
    example = shutil.copytree(TOP / "docs/example", tmp_path / "example")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(target)}
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=example,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=True,
        ).stdout

    assert run("-c", "from checkpoint_lsp.text import resources; print(resources.FOLDER)").startswith(str(target))
    assert "Condition: verified" in run("-m", "checkpoint_lsp", "restore")
    assert "SKILL.md" in run("-m", "checkpoint_lsp", "init", "--agent", "cursor")


@pytest.mark.parametrize("runner", [("uvx", "--from"), ("pipx", "run", "--spec")], ids=["uvx", "pipx"])
def test_the_built_wheel_runs_with_no_install(tmp_path, runner):
    subprocess.run([BIN / "uv", "build", "--quiet", "--wheel", "-o", tmp_path], cwd=TOP, check=True)
    example = shutil.copytree(TOP / "docs/example", tmp_path / "example")
    command = [BIN / runner[0], *runner[1:], *tmp_path.glob("*.whl"), "checkpoint-lsp", "restore"]
    environment = os.environ | {"UV_PYTHON": sys.executable}
    done = subprocess.run(command, cwd=example, env=environment, capture_output=True, encoding="utf-8", check=False)
    assert "Condition: verified" in done.stdout, done.stderr
