"""Whatever is done to a repository, `verified` means that each cited file holds what it did for its line's author.

The oracle only remembers, for each line, what its author or a refresh saw.
"""

import os
import random
import re
import subprocess
from contextlib import suppress

import pytest

from checkpoint_lsp.actions.check.check import check
from checkpoint_lsp.actions.save.buffers import check_buffer
from checkpoint_lsp.rules.fixes import edits_of
from checkpoint_lsp.text.source import apply_edits
from tests.project import HANDOFF, NEXT, NOTE

TEAM, COPY, AUTOSAVE = "docs/SESSION-CHECKPOINT.md", "memory/checkpoints/copy.md", "memory/checkpoints/autosave.md"
NOTES = (HANDOFF, NOTE, TEAM, COPY, AUTOSAVE)
CLAIM = re.compile(r"([A-Z][a-z]{23})\s+is\s+worke?d\s+out\s+in\s+`([^`:]+)(?::[\d,-]+)?`")
RANGES = (None, None, [(2, 4)], [(8, 10)], [(2, 4), (8, 10)])
STEPS = 16
RUNS = int(os.environ.get("EXAMPLES", "150")) // 5


class World:
    def __init__(self, repo, seed):
        self.repo, self.random, self.seen, self.clock = repo, random.Random(seed), {}, 1_750_000_000
        for name in "ab":
            repo.write(f"lib/{name}.py", "".join(f"{name}_{n} = 0\n" for n in range(1, 13)))
        self.commit()
        self.git("switch", "-c", "topic")

    def git(self, *arguments):
        """Git may refuse, as when there is nothing to stash."""
        self.clock += 60
        with suppress(subprocess.CalledProcessError):
            return self.repo.git(*arguments, date=f"{self.clock} +0000")
        return None

    def file(self):
        return "lib/" + self.random.choice(sorted(path.name for path in self.repo.root.glob("lib/*.py")))

    def notes(self):
        return [path for path in NOTES if self.repo.exists(path)]

    def some_note(self):
        return self.random.choice(self.notes() or [None])

    def new_line(self):
        word = "".join(self.random.choices("bcdfghklmnprstvz", k=24)).capitalize()
        path, ranges = self.file(), self.random.choice(RANGES)
        self.seen[word] = [self.cited(path, ranges)]
        numbers = ":" + ",".join(f"{first}-{last}" for first, last in ranges) if ranges else ""
        return f"{word} is worked out in `{path}{numbers}` for every refund"

    def cited(self, path, ranges):
        lines = self.repo.read(path).splitlines()
        return ["\n".join(lines[first - 1 : last]) for first, last in ranges] if ranges else lines

    def with_new_line(self):
        old = self.repo.read(HANDOFF) if self.repo.exists(HANDOFF) else f"## Next\n{NEXT}\n\n## Progress\n"
        self.repo.write(HANDOFF, f"{old}- {self.new_line()}\n")
        return old

    def edit(self):
        """There are few values, so that files often return to an earlier state."""
        path, number = self.file(), self.random.choice([3, 9, 12])
        self.repo.write(path, re.sub(rf"(?<=_{number} = )\d", lambda old: str(1 - int(old[0])), self.repo.read(path)))

    def shift(self):
        path = self.file()
        self.repo.write(path, "".join(f"new_{self.random.random()}\n" for _ in range(6)) + self.repo.read(path))

    def rename(self):
        self.git("mv", self.file(), f"lib/{self.random.choice('cdefg')}.py")

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Work")

    def commit_code(self):
        self.git("commit", "-m", "Code", "--", "lib")

    def amend(self):
        self.git("commit", "--all", "--amend", "--no-edit", *self.random.choice([[], ["--reset-author"]]))

    def rebase(self):
        self.commit()
        self.git("switch", "main")
        self.edit()
        self.commit_code()
        self.git("switch", "topic")
        if self.git("rebase", "main") is None:
            self.git("rebase", "--abort")

    def squash(self):
        self.commit()
        self.git("reset", "--soft", self.git("merge-base", "main", "HEAD").strip())
        self.commit()

    def stash(self):
        self.git("stash", "--include-untracked")
        self.read()
        self.git("stash", "pop")

    def discard(self):
        self.git("checkout", "--", "lib")

    def save(self):
        step = f"Check: {self.new_line()}"
        answer = self.repo.ok("save", "refund-rounding", "--force", "--task", "Refunds", "--next", step)
        assert "noted line" in answer or self.repo.checked(NOTE)["freshness"] == "verified"

    def team_save(self):
        self.repo.save("refunds", "--dialect", "team", progress=self.new_line())

    def update(self):
        path, flag = self.random.choice([HANDOFF, NOTE]), self.random.choice(["--progress", "--next"])
        if self.repo.exists(path):
            self.repo.update(flag, f"Check: {self.new_line()}", name=path)
        else:
            self.save()

    def note(self):
        path = self.some_note()
        self.repo.ok("note", *(["--to", path] if path else []), self.new_line())

    def autosave(self):
        self.repo.ok("autosave")

    def write_in_editor(self):
        old = self.with_new_line()
        check_buffer(self.repo.workspace, HANDOFF, self.repo.read(HANDOFF), old)

    def write_and_read(self):
        self.with_new_line()
        self.read()

    def write_and_commit(self):
        self.with_new_line()
        self.commit()
        if self.random.random() < 0.5:
            self.read()

    def mend(self):
        """A typo or a new wrapping, in an editor or not."""
        if path := self.some_note():
            old = self.repo.read(path)
            mistyped = re.sub("worke?d", lambda word: "workd" if "e" in word[0] else "worked", old)
            wrapped = re.sub(r"\s+(?=in\s+`|for every)", self.random.choice([" ", "\n  "]), old)
            self.repo.write(path, self.random.choice([mistyped, wrapped]))
            if self.random.random() < 0.5:
                check_buffer(self.repo.workspace, path, self.repo.read(path), old)

    def copy(self):
        if path := self.some_note():
            self.repo.write(COPY, self.repo.read(path))

    def fix(self):
        self.repo.run("check", "--fix")

    def follow_rename(self):
        if path := self.some_note():
            checked = check(self.repo.workspace, self.repo.workspace.load(path))
            renamed = [each for each in checked.findings if "was renamed" in each.message and each.fixes]
            self.repo.write(
                path, apply_edits(self.repo.read(path), edits_of(renamed[0].fixes[0], checked) if renamed else [])
            )

    def refresh(self):
        if (path := self.some_note()) and self.repo.run("refresh", path).code == 0:
            for claim in CLAIM.finditer(self.repo.read(path)):
                ranges = [tuple(map(int, pair)) for pair in re.findall(r"(\d+)-(\d+)", claim[0])]
                if self.repo.exists(claim[2]):
                    self.seen[claim[1]].append(self.cited(claim[2], ranges))

    def read(self):
        for path in self.notes():
            if self.repo.checked(path)["freshness"] == "verified":
                for claim in CLAIM.finditer(self.repo.read(path)):
                    assert self.holds(claim), f"{path} is verified, but {claim[0]} is out of date"

    def holds(self, claim):
        text = self.repo.read(claim[2])
        if ":" not in claim[0]:
            return text.splitlines() in self.seen[claim[1]]
        return any(all(passage in text for passage in seen) for seen in self.seen[claim[1]])


WRITES = ["save", "team_save", "write_in_editor", "write_and_read", "write_and_commit", "update", "note"]
OTHERS = [
    *["edit", "commit", "mend", "read"] * 3,
    *["shift", "rename", "commit_code", "amend", "rebase", "squash", "stash", "discard"],
    *["autosave", "copy", "fix", "follow_rename", "refresh", "update", "note"],
]


@pytest.mark.parametrize("seed", range(RUNS))
def test_verified_is_never_false(repo, seed):
    world = World(repo, seed)
    write = WRITES[seed % len(WRITES)]
    for step in [write, *world.random.choices([write, write, *OTHERS], k=STEPS), "read"]:
        print(step)
        getattr(world, step)()
