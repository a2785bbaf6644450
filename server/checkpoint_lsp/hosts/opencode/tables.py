"""The conversations in OpenCode's database. An upgraded one has the tables of both 1.x and 2.x.

It also holds credentials, so no other table is read.
"""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..editor_data import path_of
from ..payload import Payload, as_object, as_objects, as_text, first_text
from ..reading.files import database, parse_record
from ..reading.model import Folders, Transcript, UnknownFormat
from ..reading.recorder import Recorder
from ..reading.times import seconds_of
from .replay import SESSION_ID, Message, OpenCodeReplay

if TYPE_CHECKING:
    from sqlite3 import Connection

_MESSAGES = """
    select id, time_created, case when data like '{"role":"user"%' then '{"role":"user"}' else data end
    from message where session_id = ? order by time_created, id
"""
"""A user's message holds the differences of its whole turn, and none of its words."""
_PARTS = "select cast(data as blob) from part where message_id = ? and data is not null order by id"
_BULK = re.compile(rb'\{"type":"(?:step-|reasoning|patch|file|tool",(?:"callID":"[^"]*",)?"tool":"(?:grep|glob)")')
"""Parts that tell nothing. A `patch` lists all that changed during a step, even by the user's own hand."""


class _Layout(NamedTuple):
    sessions: str
    last_change: str
    """The query for the time of the last message of the session `s`."""
    messages: Callable[["Connection", str], Iterator[Message]]


def in_database(file: Path, folders: Folders) -> list[Transcript]:
    """Return the conversations that started in these folders, those of 2.x first. Raises Unreadable."""
    found = []
    with database(file) as connection:
        tables = {name for (name,) in connection.execute("select name from sqlite_master where type = 'table'")}
        layouts = [layout for needed, layout in _LAYOUTS.items() if tables.issuperset(needed)]
        if tables and not layouts:
            raise UnknownFormat
        connection.create_function("admits", 1, lambda folder: folders.admits(folder.decode("utf-8", "replace")))
        for layout in layouts:
            query = f"""
                select id, directory, time_updated, ({layout.last_change}) from {layout.sessions} s
                where +parent_id is null and typeof(directory) = 'text' and admits(cast(directory as blob))
            """
            for name, folder, updated, last in connection.execute(query):
                if last is not None and isinstance(name, str) and SESSION_ID.fullmatch(name):
                    modified, read = seconds_of(last) or seconds_of(updated), partial(_read, file, layout, name)
                    found.append(Transcript(name, os.path.normpath(folder), modified, 0, file, read))
    return found


def _read(file: Path, layout: _Layout, name: str, recorder: Recorder) -> None:
    with database(file) as connection:
        connection.execute("begin")  # so that all queries see the same moment
        row = connection.execute(f"select revert from {layout.sessions} where id = ?", (name,)).fetchone()
        OpenCodeReplay(recorder).read(layout.messages(connection, name), as_object(row[0] if row else None))
        descendants = f"""
            with recursive family(id) as (
                select :name union select s.id from {layout.sessions} s join family on s.parent_id = family.id
            ) select id from family where id != :name
        """
        for (child,) in connection.execute(descendants, {"name": name}).fetchall():
            with recorder.subagent(is_apart=True):
                OpenCodeReplay(recorder).read(layout.messages(connection, child), {})


def _messages_1(connection: "Connection", session: str) -> Iterator[Message]:
    for name, created, data in connection.execute(_MESSAGES, (session,)):
        rows = connection.execute(_PARTS, (name,))
        parts = (parse_record(part) or {} for (part,) in rows if not _BULK.match(part))
        yield Message(name, created, as_object(data), parts)


def _messages_2(connection: "Connection", session: str) -> Iterator[Message]:
    """Yield the messages of 2.x in the shape of 1.x."""
    query = "select id, time_created, type, data from session_message where session_id = ? {} order by seq"
    first_move = connection.execute(query.format("and type = 'location-switched'"), (session,)).fetchone()
    if first_move:  # the session's own folder is the last one
        yield Message("", None, _moved(as_object(as_object(first_move[3]).get("previous"))), ())
    for name, created, kind, text in connection.execute(query.format(""), (session,)):
        data = as_object(text)
        if kind == "user":
            yield Message(
                name, created, {"role": kind}, [*_attached_2(data), {"type": "text", "text": data.get("text")}]
            )
        elif kind == "synthetic" and (notice := as_object(data.get("metadata"))).get("source") == "shell":
            yield Message(name, created, notice | {"role": "job", "text": data.get("text")}, ())
        elif kind == "assistant":
            parts = [_tool_2(each) if each.get("type") == "tool" else each for each in as_objects(data.get("content"))]
            error = data.get("error") or (None if parts else as_object(data.get("retry")).get("error"))
            yield Message(name, created, data | {"role": kind, "error": error}, parts)
        elif kind == "compaction" and data.get("status", "completed") == "completed":
            summary = {"type": "text", "text": data.get("summary")}
            yield Message(name, created, {"role": "assistant", "summary": True, "finish": "stop"}, [summary])
        elif kind == "idle" and data.get("outcome") != "failed":
            yield Message(name, created, {"role": kind}, ())
        elif kind == "location-switched":
            yield Message(name, created, _moved(data), ())


def _attached_2(message: Payload) -> Iterator[Payload]:
    for file in as_objects(message.get("files")):
        uri = first_text(as_object(file.get("source")), ("uri",))
        if uri.startswith("file:///"):
            yield {"type": "attached", "text": path_of(re.split("[?#]", uri)[0])}


def _moved(place: Payload) -> Payload:
    return {"role": "location", "path": {"cwd": first_text(as_object(place.get("location")), ("directory",))}}


def _tool_2(part: Payload) -> Payload:
    state, time = as_object(part.get("state")), as_object(part.get("time"))
    changed = {
        "output": as_text(state.get("content")),
        "error": as_object(state.get("error")).get("message"),
        "metadata": state.get("metadata") or state.get("structured"),
        "time": {"start": time.get("ran") or time.get("created"), "end": time.get("completed")},
    }
    return {"type": "tool", "tool": part.get("name"), "callID": part.get("id"), "state": state | changed}


_LAST = "select time_updated from {} where session_id = s.id order by {} desc limit 1"
_LAYOUTS = {
    ("session_v2", "session_message"): _Layout("session_v2", _LAST.format("session_message", "seq"), _messages_2),
    ("session", "message", "part"): _Layout("session", _LAST.format("message", "time_created"), _messages_1),
}
"""By the tables that each needs."""
