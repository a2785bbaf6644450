"""The repositories and checkpoints that are measured."""

import json
import subprocess
import time

NOTE = "memory/checkpoints/export-queue.md"
CITED = [f"pkg{n % 8}/part{n % 5}/module_{n}.py" for n in range(40)]
SOURCE = "".join(f"value_{n} = compute({n})\n" for n in range(200))
DEAD = "pkg0/part0/retired_exporter.py"


def progress(references=140):
    """Lines of about 85 bytes. Every fourth cites a range, and the last is the dead link."""
    paths = [CITED[n % 40] + (f":{n % 150 + 1}-{n % 150 + 9}" if n % 4 == 0 else "") for n in range(references - 1)]
    return [
        f"Export job {n} now retries its failed uploads twice, in `{path}`" for n, path in enumerate([*paths, DEAD])
    ]


def by_hand(references=140):
    lines = "".join(f"- {line}\n" for line in progress(references))
    return (
        f"# Checkpoint: export-queue\n\n**Task:** Move exports\n\n## Progress\n{lines}\n## Next Action\nRun "
        "`pytest -k export`\n"
    )


def git(root, *arguments):
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def write(root, path, text):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(text.encode())


def add_documents(root, count=5000):
    """A manual in which a hundred pages have names that could be notes', and a month of session notes."""
    page = "# {}\n\n" + "## Options\nEach option has a default, which the config can override.\n\n" * 30
    for n in range(count - 31 - len(list(root.rglob("*.md")))):
        name = f"{('session', 'status', 'context')[n % 3]}-api-{n}" if n % 10 == 0 else f"page-{n}"
        write(root, f"docs/part{n // 100}/{name}.md", page.format(name))
    for day in range(1, 31):
        done = "".join(f"- {line}\n" for line in progress(12))
        text = f"# Session log\n\n## Done\n{done}\n## Next steps\n- Retry export job {day}\n"
        write(root, f"docs/sessions/2025-06-{day:02}.md", text)
    write(root, "AGENTS.md", "Read `docs/sessions/2025-06-30.md` first.\n")
    git(root, "add", "docs", "AGENTS.md")
    git(root, "commit", "-qm", "Add documents")


def add_checkpoints(root, count):
    """Beside the saved one, with no line or header the same as another's."""
    saved = (root / NOTE).read_text("utf-8")
    for number in range(1, count):
        text = saved.replace("Export job", f"Export {number} job").replace("format: 1", f"format: 1 # {number}")
        write(root, f"memory/checkpoints/export-{number}.md", text)


def add_commits(root, count):
    """The first four change cited files, and each of the others one of 200 files that no note cites."""
    stream, now = [], int(time.time()) + 2
    for n in range(count):
        path = CITED[n % 4] if n < 4 else f"lib/history/part{n % 8}/file_{n % 200}.py"
        subject, content = f"Tune widget {n} for batch {n % 37}", f"{SOURCE}more = {n}\n"
        parent = "from refs/heads/main^0\n" if n == 0 else ""
        stream.append(
            f"commit refs/heads/main\ncommitter bench <bench@example.invalid> {now + n} +0000\n"
            f"data {len(subject)}\n{subject}\n{parent}M 644 inline {path}\ndata {len(content)}\n{content}\n"
        )
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream).encode(), cwd=root, check=True)
    git(root, "repack", "-adfq")
    git(root, "reset", "-q", "--hard")


def reorganise(root, notes=20, added=3000):
    """Commit notes one by one, and then replace the cited files with many others that are a little like them."""
    for number in range(notes):
        write(root, f"memory/checkpoints/export-{number}.md", by_hand().replace("Export job", f"Export {number} job"))
        git(root, "add", "memory")
        git(root, "commit", "-qm", f"Checkpoint {number}")
    git(root, "rm", "-q", *CITED)
    for number in range(added):
        write(root, f"new/part{number // 25}/unit_{number}.py", SOURCE.replace("compute", f"unit_{number}"))
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Reorganise")


def put_empty_commit_first(root):
    """Make the repository's files those of its second commit."""
    git(root, "checkout", "-q", "--orphan", "second")
    git(root, "commit", "-q", "--allow-empty", "--only", "-m", "Begin")
    git(root, "commit", "-qm", "Start")


def repository(root, files, command=None):
    """A git repository with 25 files to a folder, and with `command` a saved checkpoint."""
    for n in range(files - len(CITED)):
        write(root, f"lib/group{n // 2500}/unit{n // 25}/file_{n}.{'md' if n % 25 == 0 else 'py'}", "")
    for path in CITED:
        write(root, path, f"# {path}\n{SOURCE}")
    write(root, ".gitignore", "__pycache__/\n*.log\nbuild/\n")
    git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    if command:
        fields = {
            "name": "export-queue",
            "task": "Move exports",
            "next_action": "Run `pytest -k export`",
            "progress": progress(),
        }
        subprocess.run(
            [command, "save", "--from-json", "-"],
            input=json.dumps(fields).encode(),
            cwd=root,
            check=True,
            capture_output=True,
        )
    return root
