"""Results as JSON data. The shapes are public: see schemas/output.schema.json."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from .analysis.findings import Finding
from .briefing.choice import NOTHING, why_found
from .briefing.conversation_model import ConversationWork
from .briefing.model import LastTest, ListedCheckpoint, Since
from .briefing.relevance import by_relevance
from .briefing.restored import Restored
from .briefing.review import Review
from .claims.file.evidence import present_lines
from .claims.model import Outcome
from .note.commit import Commit
from .rules.condition import file_state_of, freshness_of, status_of
from .rules.model import Checked
from .rules.wording import subject_of
from .text.display import well_formed
from .text.format_time import age
from .text.redaction import redact, redact_command
from .text.shortening import redacted_ends
from .text.source import Source

Json = dict[str, Any]

_MAX_COMMITS = 100
_MAX_UNCOMMITTED = 500
_MAX_PATHS = 20
_MAX_REQUESTS = 100
_MAX_MESSAGE = 2000


def listing(rows: Iterable[Json]) -> Json:
    return {"version": 1, "checkpoints": list(rows)}


def checks(results: Sequence[Checked]) -> Json:
    """Return the result of `check`: the notes, and apart from them the instruction files."""
    files = [each for each in results if each.checkpoint.is_instructions]
    instructions = [
        {
            "path": each.checkpoint.path,
            "findings": [finding(each.checkpoint.source, found) for found in each.findings],
            "unchecked": each.why_unchecked,
        }
        for each in files
    ]
    notes = listing(checkpoint(each) for each in results if not each.checkpoint.is_instructions)
    return notes | {"instructions": instructions}


def entry(listed: ListedCheckpoint) -> Json:
    """Return one row of `listing`."""
    row = checkpoint(listed.checked, listed.when) | {"latest": listed.is_latest}
    return row if listed.number is None else row | {"number": listed.number}


def restored(result: Restored | None) -> Json:
    """Return the result of `restore`. None means that there was nothing to restore."""
    nothing: Json = {
        "checkpoint": None,
        "reason": NOTHING,
        "briefing": "",
        "omitted": [],
        "since": None,
        "unsaved": None,
        "conversation": None,
    }
    if result is None:
        return {"version": 1, **nothing}
    return {
        "version": 1,
        "checkpoint": result.checked and checkpoint(result.checked, result.when),
        "reason": result.reason,
        "briefing": result.briefing,
        "omitted": [block._asdict() for block in result.omitted],
        "since": result.checked and since(result.checked, result.since),
        "unsaved": next((_unsaved(work) for work in result.conversations.all if work.is_unfinished), None),
        "conversation": conversation(leading) if (leading := result.conversations.leading) else None,
    } | ({"place": result.place._asdict()} if result.place else {})


def since(checked: Checked, facts: Since) -> Json | None:
    """Return what has happened since the note, or None if the history is not known."""
    if facts.commit_count is None:
        return None
    chosen, test = list(facts.commits), facts.last_test
    if len(chosen) > _MAX_COMMITS:
        chosen = sorted(by_relevance(checked, chosen)[:_MAX_COMMITS], key=facts.commits.index)
    return {
        "commits": [_commit(commit) for commit in chosen],
        "commit_count": facts.commit_count,
        "uncommitted": list(facts.uncommitted[:_MAX_UNCOMMITTED]),
        "ahead": facts.upstream.ahead if facts.upstream else None,
        "behind": facts.upstream.behind if facts.upstream else None,
        "last_test": _test(test) if test else None,
    }


def checkpoint(checked: Checked, when: datetime | None = None) -> Json:
    """Return a checked checkpoint with its findings. Its age counts from `when`, or else from its stated date."""
    found = checked.checkpoint
    freshness, why = freshness_of(checked)
    when = when or found.created
    return {
        "path": found.path,
        "name": found.name,
        "origin": "found" if found.found else "located",
        "origin_reason": _text(f"found {why_found(found.found)}") if found.found else None,
        "dialect": found.dialect.value,
        "status": status_of(checked).value,
        "freshness": freshness.value,
        "freshness_reason": why,
        "task": _text(found.task),
        "created": found.created.isoformat() if found.created else None,
        "age": age(when, checked.now) if when else "undated",
        "branch": _text(found.branch) if found.branch else None,
        "parent": found.header.parent,
        "autosave": found.is_autosave,
        "next_action": _text(found.next_action) if found.next_action else None,
        "findings": [finding(found.source, each) for each in checked.findings],
    }


def finding(source: Source, found: Finding) -> Json:
    (line, column), (end_line, end_column) = map(source.position, found.span)
    return {
        "rule": found.rule,
        "severity": found.severity.value,
        "message": found.with_hint,
        "line": line + 1,
        "column": column + 1,
        "end_line": end_line + 1,
        "end_column": end_column + 1,
        "fixes": [{"title": fix.title, "safe": fix.safe} for fix in found.fixes],
    }


def review(result: Review) -> Json:
    """Return the result of `review`."""
    items = [
        {
            "id": line.id,
            "line": line.number,
            "kind": line.line.kind.value,
            "text": _text(line.text),
            "findings": list(dict.fromkeys(each.rule for each in line.doubts)),
            "commits": [
                {"id": commit.id, "subject": subject_of(commit), "paths": list(map(_text, paths[:_MAX_PATHS]))}
                for commit, _, paths in commits
            ],
        }
        for line, commits in result.items
    ]
    return {"version": 1, "path": result.checked.checkpoint.path, "items": items, "remarks": list(result.remarks)}


def cited_files(checked: Checked) -> list[Json]:
    """Return each cited file and range once, with its state."""
    files: dict[object, Json] = {}
    for verdict in checked.files:
        key = (verdict.evidence.path, verdict.claim.asserts.lines)
        if key not in files and (verdict.evidence.is_file or verdict.outcome is Outcome.GONE):
            state, detail = file_state_of(verdict)
            lines = present_lines(verdict)
            files[key] = {
                "path": verdict.evidence.path,
                "line": lines.first if lines else None,
                "state": state,
                "detail": detail,
                "lines": lines.words if lines else None,
            }
    return list(files.values())


def conversation(work: ConversationWork) -> Json:
    """Return which conversation it is, and how it stands."""
    return {
        "id": work.conversation.shown_id,
        "host": work.conversation.host,
        "state": work.conversation.state.value,
        "unfinished": work.is_unfinished,
        "time": work.time.isoformat(timespec="seconds"),
        "task": _message(work.task) if work.task else None,
    }


def _unsaved(work: ConversationWork) -> Json:
    requests = work.requests[:1] + work.requests[1:][1 - _MAX_REQUESTS :]
    return conversation(work) | {
        "requests": list(map(_message, requests)),
        "todos": [_message(each.text) for each in work.digest.todos],
        "files": list(map(_text, work.unsaved_paths)),
        "failed": [well_formed(redact_command(each.run.text)) for each in work.failures],
    }


def _message(text: str) -> str:
    return redacted_ends(text, _MAX_MESSAGE)


def _commit(commit: Commit) -> Json:
    return {"id": commit.id, "subject": subject_of(commit), "time": commit.time.isoformat()}


def _test(test: LastTest) -> Json:
    return {
        "command": _text(test.command),
        "outcome": str(test.outcome),
        "time": test.time.isoformat(timespec="seconds"),
    }


def _text(text: str) -> str:
    return well_formed(redact(text))
