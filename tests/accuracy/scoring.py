"""Compares what the product says with the labels, which hold only paths, commits and line numbers.

repositories.json:

- `commit`: where the repository is read.
- `notes`: the files that must be listed.
- `either`: files that may be listed. A name that ends in `/` covers its folder. Any other listed file is a false find.
- `current`: the note that `restore` must choose when it is given no name.
- `first_step`, `also_right`: ranges of lines that are a right `next_action`.
- `must_know`: lines whose loss would mislead the next agent.

histories.json has the last three too, and:

- `path`, `written`, `resumed`: a note, the commit that wrote it, and the commit at which it is read again.
- `step_commits`: the commits that did the first step. The briefing must give their subjects.
- `false_lines`: lines that are no longer true at `resumed`. A mark on one of the `unsure_lines` counts neither way.
- `open_todo_lines`: lines that are still to do at `resumed`, and so must not have `maybe-done`.

In steps.json, each of a note's `steps` has its `line` and the `commits` that did it. `set` names the note's table.
"""

import json
import re
from dataclasses import dataclass
from enum import Enum

from tests.accuracy.clones import scratch

SMALL_NOTE_BYTES = 5000
RULES_FOR_FALSE_LINES = {"maybe-done", "stale-git-state", "dead-link", "dead-symbol", "dead-command"}
RULES_FOR_VAGUE_PHRASES = {"progress": {"vague-progress"}, "next": {"missing-next-action", "vague-next-action"}}
CJK = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
NOTE_FOR_A_PHRASE = """\
# Checkpoint: {name}

**Created:** 2026-03-01 14:30 GMT+8
**Task:** Move order exports from cron to the job queue

## Progress
- {progress}

## Next Action
{next}
"""
SPECIFIC_PHRASES = {
    "progress": "Replaced the cron entry with a queue worker; all 14 export tests pass",
    "next": "Run `pytest -k export` and fix the timeout in the retry test",
}


class Measure(Enum):
    """The rows of the tables, in their order."""

    NOTE_FOUND = "Notes found"
    NO_FALSE_FIND = "Repositories where no other file was taken for a note"
    CURRENT_NOTE = "Current note chosen"
    FIRST_STEP = "First step right"
    MUST_KNOW = "Lines that the next agent must know, delivered"
    WHOLE_NOTE = "Notes of up to 5,000 bytes delivered whole"
    COMMIT_NAMED = "Commits that did the first step, named in the briefing"
    FIRST_STEP_COMMIT = "First steps whose commit is among the five that `review` gives"
    OUTDATED_NOTE = "Outdated notes with a false line marked"
    RIGHT_MARK = "Marked lines that are false"
    OPEN_TODO = "Open to-dos left unmarked"
    STEP_LISTED = "Finished steps that `review` lists"
    STEP_COMMIT = "Steps whose commit is among the five given"
    STEP_COMMIT_FIRST = "Steps whose commit is the first given"
    NOTE_COMMITS = "Notes in which every step's commit is given"
    VAGUE_PHRASE = "Vague phrases caught"
    SPECIFIC_PHRASE = "Specific phrases left alone"


@dataclass
class Outcome:
    measure: Measure
    is_right: bool
    detail: str


class CannotScore(Exception):
    """The product gave no answer, or a labelled note is not there."""


def ask(command, work, *arguments):
    """Run the product, and give its JSON. A `restore` that finds nothing to restore gives an empty object."""
    done = work.run(*command, *arguments, "--format", "json")
    if done.stdout.startswith("{"):
        return json.loads(done.stdout)
    if arguments[0] == "restore" and done.returncode == 1 and "Traceback" not in done.stderr:
        return {}
    raise CannotScore(f"`{arguments[0]}` gave no JSON, and exit code {done.returncode}:\n{done.stderr}")


def read_lines(work, path):
    if not (work.root / path).is_file():
        raise CannotScore(f"{path} could not be checked out. Was the clone made with --filter?")
    return re.split(r"\r\n|\r|\n", (work.root / path).read_bytes().decode("utf-8-sig", "replace"))


def words(text):
    """The words of a text. In Chinese, Japanese and Korean, each pair of characters counts as one."""
    pairs = {run[at : at + 2] for run in re.findall(f"[{CJK}]+", text) for at in range(len(run) - 1)}
    return pairs | set(re.findall(rf"[^\W_{CJK}]{{2,}}", text.lower()))


def share_in(text, other):
    """The share of a text's words that another has too."""
    return len(words(text) & words(other)) / max(len(words(text)), 1)


def is_same_step(said, passage):
    """Whether the next action is mostly from the passage, or holds most of it and not far more."""
    return share_in(said, passage) >= 0.7 or (share_in(passage, said) >= 0.7 and share_in(said, passage) >= 0.25)


def score_briefing(case, path, lines, answer):
    """Score how much of a note `restore` has delivered."""
    name, briefing = f"{case['repo']} {path}", answer.get("briefing") or ""
    if case["first_step"]:
        said = (answer.get("checkpoint") or {}).get("next_action") or ""
        passages = ["\n".join(lines[first - 1 : last]) for first, last in [case["first_step"], *case["also_right"]]]
        is_right = any(is_same_step(said, passage) for passage in passages)
        yield Outcome(Measure.FIRST_STEP, is_right, f"{name}: wanted line {case['first_step'][0]}, got {said[:70]!r}")
    for number in case["must_know"]:
        if words(lines[number - 1]):
            is_given = any(share_in(lines[number - 1], line) >= 0.8 for line in briefing.splitlines())
            yield Outcome(Measure.MUST_KNOW, is_given, f"{name}: line {number}")
    body = re.sub(r"(?s)\A---\n.*?\n---\n|<!--.*?-->", "", "\n".join(lines))
    if len(body.encode()) <= SMALL_NOTE_BYTES:
        share = share_in(body, briefing)
        yield Outcome(Measure.WHOLE_NOTE, share >= 0.97, f"{name}: {share:.0%} of its words")


def score_repository(command, clones, case):
    """Score which notes are found in a repository, which one is chosen, and its briefing."""
    name = case["repo"]
    with clones.checkout(name, case["commit"]) as work:
        listed = {found["path"] for found in ask(command, work, "list")["checkpoints"]}
        for path in case["notes"]:
            yield Outcome(Measure.NOTE_FOUND, path in listed, f"{name} {path}")
        folders = tuple(path for path in case["either"] if path.endswith("/"))
        wrong = sorted(path for path in listed - {*case["notes"], *case["either"]} if not path.startswith(folders))
        yield Outcome(Measure.NO_FALSE_FIND, not wrong, f"{name} {wrong[:3]}")
        if current := case["current"]:
            chosen = (ask(command, work, "restore").get("checkpoint") or {}).get("path")
            yield Outcome(Measure.CURRENT_NOTE, chosen == current, f"{name}: wanted {current}, got {chosen}")
            lines = read_lines(work, current)
            yield from score_briefing(case, current, lines, ask(command, work, "restore", f"./{current}"))


def score_history(command, clones, case):
    """Score what `restore` says of a note some commits after it was written."""
    path, name = case["path"], f"{case['repo']} {case['path']}"
    with clones.checkout(case["repo"], case["resumed"]) as work:
        lines = read_lines(work, path)
        answer = ask(command, work, "restore", f"./{path}")
        items = ask(command, work, "review", f"./{path}")["items"] if case["step_commits"] else []
        log = work.run(
            "git", "log", "--no-merges", "--format=%H %s", f"{case['written']}^!", case["resumed"], check=True
        )
    yield from score_briefing(case, path, lines, answer)
    for commit, _, subject in (line.partition(" ") for line in log.stdout.splitlines()):
        if commit in case["step_commits"]:
            is_named = any(share_in(subject[:60], line) >= 0.8 for line in (answer.get("briefing") or "").splitlines())
            yield Outcome(Measure.COMMIT_NAMED, is_named, f"{name}: {commit[:7]}")
    if case["step_commits"]:
        first, last = case["first_step"]
        given = [each["id"] for item in items if first <= item["line"] <= last for each in item["commits"][:5]]
        yield Outcome(Measure.FIRST_STEP_COMMIT, not set(given).isdisjoint(case["step_commits"]), name)
    yield from score_marks(case, name, (answer.get("checkpoint") or {}).get("findings", []))


def score_marks(case, name, findings):
    """Score the lines that are marked as no longer true."""
    marked = {finding["line"]: finding["rule"] for finding in findings if finding["rule"] in RULES_FOR_FALSE_LINES}
    false = set(case["false_lines"])
    if false:
        yield Outcome(Measure.OUTDATED_NOTE, bool(false & set(marked)), f"{name}: lines {sorted(false)[:8]}")
    for line, rule in marked.items():
        # The labels do not cover paths that never existed, so a dead link cannot count as a wrong mark.
        if line not in case["unsure_lines"] and (rule != "dead-link" or line in false):
            yield Outcome(Measure.RIGHT_MARK, line in false, f"{name}: line {line}, {rule}")
    for line in case["open_todo_lines"]:
        yield Outcome(Measure.OPEN_TODO, marked.get(line) != "maybe-done", f"{name}: line {line}")


def score_steps(command, clones, case):
    """Score the commits that `review` gives for steps that were done. A step that it does not list is a miss."""
    with clones.checkout(case["repo"], case["resumed"]) as work:
        items = {item["line"]: item for item in ask(command, work, "review", f"./{case['path']}")["items"]}
    are_given = []
    for step in case["steps"]:
        name = f"{case['repo']} {case['path']}: line {step['line']}"
        are_right = [commit["id"] in step["commits"] for commit in items.get(step["line"], {}).get("commits", [])]
        are_given.append(any(are_right[:5]))
        yield Outcome(Measure.STEP_LISTED, step["line"] in items, name)
        yield Outcome(Measure.STEP_COMMIT, are_given[-1], name)
        yield Outcome(Measure.STEP_COMMIT_FIRST, any(are_right[:1]), name)
    yield Outcome(Measure.NOTE_COMMITS, all(are_given), f"{case['repo']} {case['path']}")


def score_phrases(command, phrases):
    """Score which phrases are called vague. Each is put in a note that is specific otherwise."""
    by_path = {f"memory/checkpoints/export-queue-{number}.md": phrase for number, phrase in enumerate(phrases)}
    with scratch() as work:
        (work.root / "memory/checkpoints").mkdir(parents=True)
        for path, phrase in by_path.items():
            file = work.root / path
            fields = SPECIFIC_PHRASES | {phrase["section"]: phrase["text"].removeprefix("- ")}
            file.write_bytes(NOTE_FOR_A_PHRASE.format(name=file.stem, **fields).encode())
        findings = {each["path"]: each["findings"] for each in ask(command, work, "check")["checkpoints"]}
    for path, phrase in by_path.items():
        is_flagged = any(finding["rule"] in RULES_FOR_VAGUE_PHRASES[phrase["section"]] for finding in findings[path])
        if phrase["label"] == "vague":
            yield Outcome(Measure.VAGUE_PHRASE, is_flagged, phrase["text"])
        else:
            yield Outcome(Measure.SPECIFIC_PHRASE, not is_flagged, phrase["text"])
