"""The page's parts, in the order of the agent's briefing."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ...analysis.findings import Finding, Severity
from ...note.commit import Commit
from ...rules.model import Checked
from ...rules.wording import Standing, standing_of, subject_of
from ...text.format_time import age
from ...text.redaction import sanitize
from ...text.source import plural
from ..budget import Part
from ..cautions import about_encoding, about_git
from ..choice import in_another_work_tree, why_found
from ..conventions import convention_parts
from ..lead import doubts_about_next_action
from ..model import BriefingInput, Since, Unsaved, Why
from ..resume import from_autosave
from ..since import by_relevance, state_of_repository
from ..verdicts import urgent_findings
from .nodes import Node, Tone, badge, element, listed, remark, section, to_file, words
from .note import note_nodes

_MOST_LISTED = 12
_STANDINGS: dict[Standing, Tone] = {Standing.VERIFIED: "good", Standing.STALE: "warning", Standing.INCOMPLETE: "error"}
_SEVERITIES: dict[Severity, Tone] = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "info"}


def note_page(material: BriefingInput) -> list[Node]:
    checked, checkpoint = material.checked, material.checked.checkpoint
    task = element("p", *words(checkpoint.task)) if checkpoint.task else remark("Not stated.")
    warnings: list[list[Node]] = [[in_another_work_tree(each, checked.now)] for each in material.elsewhere]
    others = [*from_autosave(material), *convention_parts(checked)]
    return [
        *_heading(material),
        *_cautions([*about_git(material.since), *about_encoding(checkpoint)]),
        *section("Task", [task]),
        *section("Next action", _next_action(checked)),
        *section("Warnings", _few([*warnings, *(_warning(checked, each) for each in urgent_findings(checked))])),
        *section("Since then", _since(material)),
        *section("Unsaved work", _unsaved(material.unsaved, checked.now)),
        *(node for part in others for node in _as_section(part)),
        *section("The note", [element("article", *note_nodes(checked))]),
        *section("Read with it", listed([[to_file(each.path, None)] for each in material.beside])),
    ]


def journal_page(unsaved: Sequence[Unsaved], since: Since, now: datetime) -> list[Node]:
    return [
        element("h1", "Unsaved work"),
        remark("No checkpoint covers this work. It is from the journal of an agent's conversation."),
        *_cautions(about_git(since)),
        *section("What was under way", _unsaved(unsaved, now)),
        *section("In the repository", _repository(since, since.commits, "The last commits", now)),
    ]


def _heading(material: BriefingInput) -> list[Node]:
    checked, checkpoint = material.checked, material.checked.checkpoint
    standing, why = standing_of(checked)
    saved = f"{'Autosaved' if checkpoint.is_autosave else 'Saved'} {age(material.times[checkpoint.path], checked.now)}"
    branch: list[Node] = [" on ", element("code", sanitize(checkpoint.branch))] if checkpoint.branch else []
    facts: list[Node] = [saved, *branch, ", in ", to_file(checkpoint.path, None), f". {why}"]
    if checkpoint.found:
        facts.append(sanitize(f" It was found {why_found(checkpoint.found)}."))
    if material.choice.why is Why.FROM_HISTORY:
        facts.append(" This is a version from the history.")
    return [
        element("h1", sanitize(checkpoint.name), badge(standing, _STANDINGS.get(standing, "quiet"))),
        remark(*facts),
    ]


def _cautions(lines: list[str]) -> list[Node]:
    return [element("blockquote", *words(line), tone="warning") for line in lines]


def _next_action(checked: Checked) -> list[Node]:
    checkpoint = checked.checkpoint
    if not checkpoint.next_action:
        return [remark("None: the work is done." if checkpoint.is_done else "None is marked as such.")]
    doubts = [_as_paragraph(line) for line in doubts_about_next_action(checked)]
    return [element("blockquote", *words(checkpoint.next_action), tone="warning" if doubts else "info"), *doubts]


def _warning(checked: Checked, finding: Finding) -> list[Node]:
    line = checked.checkpoint.source.line_number(finding.span.start)
    place = to_file(checked.checkpoint.path, line, f"Line {line}")
    commit: list[Node] = [" ", _to_commit(finding.commit)] if finding.commit else []
    return [place, badge(finding.rule, _SEVERITIES[finding.severity]), " ", *words(finding.message), *commit]


def _since(material: BriefingInput) -> list[Node]:
    since, now = material.since, material.checked.now
    shown_first = set(by_relevance(material.checked, since.commits)[:_MOST_LISTED])
    commits = sorted(since.commits, key=lambda commit: commit not in shown_first)
    found = _repository(since, commits, plural(since.commit_count or 0, "commit"), now)
    return found or [remark("Nothing has been committed since, and nothing is uncommitted.")]


def _repository(since: Since, commits: Sequence[Commit], title: str, now: datetime) -> list[Node]:
    nodes: list[Node] = [element("p", *words(fact)) for fact in state_of_repository(since, now)]
    if commits:
        lines: list[list[Node]] = [
            [_to_commit(each), f" {subject_of(each)} ", element("span", age(each.time, now), tone="quiet")]
            for each in commits
        ]
        nodes += [element("h3", title), *_few(lines)]
    return nodes + _files(f"{plural(len(since.uncommitted), 'file')} uncommitted", since.uncommitted)


def _unsaved(unsaved: Sequence[Unsaved], now: datetime) -> list[Node]:
    return [node for work in unsaved for node in _of_conversation(work, now)]


def _of_conversation(work: Unsaved, now: datetime) -> Iterator[Node]:
    cut_off = " Its turn was cut off, or is still at work." if work.is_mid_turn else ""
    yield remark(f"In {work.host.capitalize()}, last active {age(work.time, now)}.{cut_off}")
    for title, texts in (("Asked", work.requests), ("The agent's last message", [work.message])):
        if any(texts):
            yield from (element("h3", title), *(element("blockquote", *words(text)) for text in texts))
    todos = [words(f"☐ {text}") for text in work.todos] + [words(f"☑ {text}") for text in work.done]
    failed: list[list[Node]] = [[element("code", sanitize(command))] for command in work.failed]
    for title, items in (("To-dos", todos), ("Failed, and not seen to pass since", failed)):
        if items:
            yield from (element("h3", title), *_few(items))
    yield from _files(f"{plural(len(work.files), 'file')} edited", work.files)


def _files(title: str, paths: Sequence[str]) -> list[Node]:
    return [element("h3", title), *_few([[to_file(path, None)] for path in paths])] if paths else []


def _few(items: list[list[Node]]) -> list[Node]:
    """The rest of a long list is folded away."""
    first, rest = items[:_MOST_LISTED], items[_MOST_LISTED:500]
    folded = element("details", element("summary", f"{len(items) - len(first)} more"), *listed(rest))
    return [*listed(first), folded] if rest else listed(first)


def _to_commit(commit: Commit) -> Node:
    return element("a", element("code", commit.id[:7]), link={"commit": commit.id})


def _as_section(part: Part) -> list[Node]:
    return section(part.title, list(map(_as_paragraph, part.lines)))


def _as_paragraph(line: str) -> Node:
    """A line of the agent's briefing, where `>` opens a quotation."""
    if not line.startswith(">"):
        return element("p", *words(line))
    return element("blockquote", *words("\n".join(each[2:] for each in line.split("\n")).removeprefix("- ")))
