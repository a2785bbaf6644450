"""A scratch workspace, and the ways in which tests drive the product in it."""

import contextlib
import functools
import io
import json
import math
import os
import shutil
import stat
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import pytest

from checkpoint_lsp.actions.check.check import check
from checkpoint_lsp.actions.history.query import read_log
from checkpoint_lsp.agents.hooks.dispatch import respond
from checkpoint_lsp.agents.hooks.events import HookEvent
from checkpoint_lsp.agents.hooks.work import work_for
from checkpoint_lsp.cli.main import main
from checkpoint_lsp.hosts import HOSTS
from checkpoint_lsp.rules.fixes import edits_of
from checkpoint_lsp.store.snapshots import get_snapshot
from checkpoint_lsp.text.source import apply_edits
from checkpoint_lsp.workspace.workspace import Workspace

TOP = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
COMMAND = str(BIN / ("checkpoint.exe" if os.name == "nt" else "checkpoint"))
NOTE = "memory/checkpoints/refund-rounding.md"
HANDOFF = "HANDOFF.md"
LONG_AGO = "2025-03-01T10:00:00Z"
NEXT = "Run `pytest -k refund` and fix the first failure"
BILLING = "".join(f"value_{n} = {n}\n" for n in range(1, 81))
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs symlinks, pipes or signals")


def need_sh():
    """Git reaches another repository through it. Git for Windows has one, and the git of `make windows` has not."""
    if not shutil.which("sh"):
        pytest.skip("needs sh")


def note(progress="Refunds round per line item", next_action=NEXT, *, created="2026-03-01 14:30 GMT+8", extra=""):
    fields = f"**Created:** {created}\n**Task:** Round refunds per line item\n"
    return (
        f"# Checkpoint: refund-rounding\n\n{fields}\n## Progress\n- {progress}\n\n## Next Action\n"
        f"{next_action}\n{extra}"
    )


def handoff(*steps, state="Cents are kept as integers", blocker="None"):
    listed = "".join(f"- {step}\n" for step in steps or [NEXT])
    return f"# Refunds\n\n## State\n- {state}\n\n## Blockers\n- {blocker}\n\n## Next steps\n{listed}"


def automatic(day):
    """An autosave of that day in March."""
    return '---\ncheckpoint_lsp:\n  format: 1\n  autosave: "interval"\n---\n' + note(created=f"2026-03-{day:02} 12:00")


def validate(schema, value):
    _validator(schema).validate(value)
    return value


@functools.cache
def _validator(schema):
    name, _, definition = schema.partition("#")
    whole = json.loads((TOP / "schemas" / f"{name}.schema.json").read_bytes())
    part = whole["definitions"][definition] if definition else whole
    kind = jsonschema.validators.validator_for(part)
    kind.check_schema(part)
    return kind(part)


@dataclass
class Result:
    code: int
    out: str
    err: str


@dataclass
class Project:
    root: Path

    @staticmethod
    def create(root):
        root.mkdir(parents=True)
        project = Project(root.resolve())
        project.write("src/billing.py", BILLING)
        project.write("src/orders.py", "def place():\n    return 1\n")
        return project

    def write(self, path, content=""):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def exists(self, path):
        return (self.root / path).exists()

    def touch(self, path, seconds_from_now):
        os.utime(self.root / path, (time.time() + seconds_from_now,) * 2)

    def tree(self):
        files = (path for path in self.root.rglob("*") if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}

    def git(self, *arguments, date=None):
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else {}
        return subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env=os.environ | dates,
            check=True,
            capture_output=True,
            encoding="utf-8",
        ).stdout

    def commit(self, subject="work", date=None):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject, date=date)

    def work(self, subject, path=None, date=None):
        """Commit one file of code, and nothing else."""
        path = path or f"src/part_{len(list(self.root.glob('src/*')))}_{len(subject)}.py"
        self.write(path, f"# {subject}\n")
        self.git("add", path)
        self.git("commit", "-q", "-m", subject, "--", path, date=date)

    def add_remote(self):
        need_sh()
        self.git("init", "-q", "--bare", "../remote.git")
        self.git("remote", "add", "origin", "../remote.git")
        self.git("push", "-q", "-u", "origin", "HEAD")

    def clone(self, *flags):
        need_sh()
        target = self.root.with_name(self.root.name + "-clone")
        self.git("clone", "-q", *flags, self.root.as_uri(), str(target))
        return Project(target)

    @property
    def workspace(self):
        return Workspace.open(self.root)

    def run(self, *arguments, stdin="", cwd="."):
        """The command line, in this process."""
        out, err, real_stdin = io.StringIO(), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
        try:
            with contextlib.chdir(self.root / cwd), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                code = main(list(arguments))
        except SystemExit as stop:
            code = stop.code
        finally:
            sys.stdin = real_stdin
        return Result(code, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, stdin=b"", **options):
        """The installed command, in a process of its own."""
        done = subprocess.run(
            [COMMAND, *arguments], cwd=self.root, input=stdin, capture_output=True, check=False, **options
        )
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    def ok(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert result.code == 0, result
        return result.out

    def json(self, *arguments, **options):
        result = self.run(*arguments, "--format", "json", **options)
        assert result.out, result
        return validate("output", json.loads(result.out))

    def save(self, name="refund-rounding", *flags, progress="Rounding moved into `src/billing.py`"):
        return self.ok("save", name, "--task", "Round refunds", "--next", NEXT, "--progress", progress, *flags)

    def update(self, *flags, name="refund-rounding"):
        return self.ok("save", name, "--update", *flags)

    def turn(self, request="Tidy the sources", conversation="one"):
        """What a hook does at a request, in this process. Gives what it tells the agent."""
        return self.hook("UserPromptSubmit", conversation, prompt=request)

    def hook(self, event, conversation="one", deadline=math.inf, **fields):
        payload = {"hook_event_name": event, "session_id": conversation, "cwd": str(self.root), **fields}
        event = HookEvent(HOSTS["claude"], payload)
        work = work_for(event)
        return respond(event, HOSTS["claude"], None, deadline, lambda _: None, work) if any(work) else ""

    def add_work_tree(self, name):
        self.git("worktree", "add", "-q", "-b", name, f"../{name}")
        return Project(self.root.with_name(name))

    def add_submodule(self, folder):
        """Commit a new repository as one. It has the same two files of code."""
        library = Project.create(self.root.with_name("library"))
        library.git("init", "-q")
        library.commit()
        self.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), folder)
        self.commit()

    def code(self):
        """The files outside `.git` and the checkpoints' folder."""
        return {path: each for path, each in self.tree().items() if not path.startswith((".git/", "memory/"))}

    def versions(self, *name):
        return self.json("history", *name)["versions"]

    def events(self, *name):
        return [version["event"] for version in self.versions(*name)]

    def kept(self):
        """Every text and work file that the history holds, as path and bytes."""
        store, found = self.workspace.store, set()
        for version in read_log(self.workspace).versions:
            files = get_snapshot(store, version.snapshot).files if version.snapshot else {}
            blobs = [(version.path, version.text), *((path, kept.blob) for path, kept in files.items())]
            found |= {(path, store.blob(blob)) for path, blob in blobs if blob}
        assert all(content is not None for _, content in found)
        return found

    def mode(self, path):
        return stat.S_IMODE((self.root / path).stat().st_mode)

    def checked(self, path=NOTE):
        return self.json("check", path)["checkpoints"][0]

    def rules(self, path=NOTE):
        return [finding["rule"] for finding in self.checked(path)["findings"]]

    def findings(self, rule, path=HANDOFF):
        return [finding for finding in self.checked(path)["findings"] if finding["rule"] == rule]

    def lines_with(self, rule, path=HANDOFF):
        """The lines of the file that a rule marks, without their bullets."""
        lines = self.read(path).splitlines()
        return [lines[finding["line"] - 1].removeprefix("- ") for finding in self.findings(rule, path)]

    def section(self, title, *name):
        return self.ok("restore", *name).partition(f"## {title}\n")[2].partition("\n## ")[0]

    def latest(self):
        return self.json("restore")["checkpoint"]["path"]

    def report(self, text, path=NOTE):
        """Check a text. No rule may crash, and the preferred fixes must settle."""
        workspace = self.workspace
        first = report = check(workspace, workspace.parse(path, text), on_disk=False)
        for _ in range(len(first.findings) + 3):
            assert not report.failures
            fix = next((f.fixes[0] for f in report.findings if f.fixes and not f.fixes[0].rename_to), None)
            if fix is None:
                return first
            text = apply_edits(text, edits_of(fix, report))
            report = check(workspace, workspace.parse(path, text), on_disk=False)
        raise AssertionError(f"the fixes do not settle: {text!r}")

    def fixed(self, text, rule, path=NOTE):
        """The text after the preferred fix of a rule's first finding."""
        report = self.report(text, path)
        finding = next(each for each in report.findings if each.rule == rule)
        return apply_edits(text, edits_of(finding.fixes[0], report))

    def marked(self, text, rule, path=NOTE):
        """The pieces of the text that a rule marks."""
        return [text[slice(*finding.span)] for finding in self.report(text, path).findings if finding.rule == rule]
