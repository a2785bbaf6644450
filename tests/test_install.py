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

    assert run("-c", "from checkpoint_lsp.document import data; print(data.FOLDER)").startswith(str(target))
    assert "Freshness: verified" in run("-m", "checkpoint_lsp", "restore")
    assert "SKILL.md" in run("-m", "checkpoint_lsp", "init", "--agent", "cursor")
