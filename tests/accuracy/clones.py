"""Finds the maintainer's clones, and checks their commits out in scratch folders. The clones are only read."""

import os
import shlex
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "TEMP", "TMP")


@dataclass
class Scratch:
    """An empty work folder, and a home of its own for whatever runs there."""

    root: Path
    home: Path

    def run(self, *command, check=False):
        environment = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        environment |= {"HOME": str(self.home), "USERPROFILE": str(self.home), "GIT_CONFIG_NOSYSTEM": "1"}
        environment |= {"CHECKPOINT_STATE_DIR": str(self.home / "state"), "LANG": "C.UTF-8", "TZ": "UTC0"}
        return subprocess.run(
            command,
            cwd=self.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=check,
        )

    def borrow_objects(self, git_folder):
        """Start a repository that reads another's commits, and has none of its branches or settings."""
        self.run("git", "init", "-q", "-b", "main", check=True)
        (self.root / ".git/objects/info/alternates").write_bytes(f"{git_folder.as_posix()}/objects\n".encode())


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        made = Scratch(Path(folder, "work"), Path(folder, "home"))
        made.root.mkdir()
        made.home.mkdir()
        yield made


@dataclass
class Clones:
    """A folder that has an ordinary or a bare clone of each repository, at `OWNER+NAME` or `OWNER+NAME/repo`."""

    folder: Path

    def place_of(self, repository):
        return self.folder.resolve() / repository.replace("/", "+")

    def git_folder(self, repository):
        candidates = (self.place_of(repository) / below for below in (".git", ".", "repo/.git", "repo"))
        return next((each for each in candidates if (each / "objects").is_dir() and (each / "HEAD").is_file()), None)

    def commands_to_complete(self, repository, commits):
        """The git commands that would bring these commits here, with their history. Empty if they are here."""
        git_folder = self.git_folder(repository)
        url = f"https://github.com/{repository}.git"
        if git_folder is None:
            return [shlex.join(["git", "clone", "--bare", url, self.place_of(repository).as_posix()])]
        fetch = ["git", "--git-dir", git_folder.as_posix(), "fetch"]
        if (git_folder / "shallow").exists():
            return [shlex.join([*fetch, "--unshallow", url, *commits])]
        with scratch() as work:
            work.borrow_objects(git_folder)
            missing = [each for each in commits if work.run("git", "cat-file", "-e", f"{each}^{{commit}}").returncode]
        return [shlex.join([*fetch, url, *missing])] if missing else []

    @contextmanager
    def checkout(self, repository, commit):
        """A fresh repository whose only branch ends at the commit."""
        with scratch() as work:
            work.borrow_objects(self.git_folder(repository))
            if work.run("git", "reset", "-q", "--hard", commit).returncode:
                # A clone may lack its largest files, and a system may refuse some names. The rest is checked out.
                work.run("git", "reset", "-q", commit, check=True)
                work.run("git", "checkout-index", "-aqf")
            yield work
