"""OpenCode."""

import hashlib
import json
import sqlite3
from contextlib import closing

from checkpoint_lsp.hosts.opencode.transcripts import OpenCodeReader
from tests.transcripts.writer import SUBAGENTS_READ, Writer

SESSIONS = "(id text primary key, parent_id text, directory text, revert text, time_updated integer)"
ROWS = "id text primary key, session_id text, time_created integer, time_updated integer, data text"


def compact(value):
    return json.dumps(value, separators=(",", ":"))


class OpenCode(Writer):
    """The tables of 1.x."""

    reader = OpenCodeReader()
    shell, path_key, subagent_tool = "bash", "filePath", "task"
    report = "<task_result>\nTwo callers\n</task_result>"
    sessions = "session"
    schema = f"""
        create table if not exists session {SESSIONS};
        create table if not exists message ({ROWS});
        create table if not exists part (id text primary key, message_id text, session_id text, data text);
        create index if not exists message_session on message (session_id, time_created, id);
        create index if not exists part_message on part (message_id, id);
    """

    def __init__(self, *arguments, parent=None, **named):
        super().__init__(*arguments, **named)
        self.data = self.home / ".local/share/opencode"
        self.file, self.parent, self.revert = self.data / "opencode.db", parent, None
        self.messages, self.children = [], []

    def now(self):
        return int(self.tick() * 1000)

    def message(self, role, *parts, is_complete=True, **more):
        now = self.now()
        time = {"created": now} | ({"completed": now} if is_complete and role == "assistant" else {})
        self.messages.append((f"msg_{self.count:06}_{self.id}", {"role": role, "time": time} | more, parts))
        return self

    def tool(self, tool, arguments, status="completed", **state):
        time = {"start": self.now()} | ({} if status == "running" else {"end": self.now()})
        state = {"status": status, "input": arguments, "time": time} | state
        return {"type": "tool", "tool": tool, "callID": f"call_{self.count}", "state": state}

    def use(self, tool, arguments, status="completed", **state):
        self.message("assistant", is_complete=status != "running", finish="tool-calls")
        name, info, _ = self.messages.pop()
        self.messages.append((name, info, [{"type": "step-start"}, self.tool(tool, arguments, status, **state)]))
        return self

    def user(self, text):
        return self.message("user", {"type": "text", "text": text})

    def agent(self, text):
        return self.message("assistant", {"type": "text", "text": text}, finish="tool-calls")

    def reply(self, text):
        return self.message("assistant", {"type": "text", "text": text}, finish="stop")

    def read(self, path):
        return self.use("read", {self.path_key: str(self.folder / path)}, output="Text")

    def attach(self, path):
        text = f"Called the Read tool with the following input: {compact({'filePath': str(self.folder / path)})}"
        return self.message(
            "user", {"type": "text", "synthetic": True, "text": text}, {"type": "text", "text": "Go on"}
        )

    def edit(self, path):
        return self.use("write", {self.path_key: str(self.folder / path), "content": ""}, output="Written")

    def run(self, command, code=0, output=""):
        return self.use(self.shell, {"command": command}, output=output, metadata={"exit": code})

    def start(self, command, output=""):
        return self.use(self.shell, {"command": command}, "running", metadata={"output": output})

    def todos(self, *items):
        return self.use("todowrite", {"todos": [{"content": text, "status": status} for text, status in items]})

    def answer(self, question, text):
        return self.use("question", {"questions": [{"question": question}]}, metadata={"answers": [[text]]})

    def subagent(self, prompt, path):
        inner = type(self)(self.folder, f"{self.id}-{self.count}", None if self._is_live else self.time, parent=self.id)
        inner.user(prompt).agent("Subagent's words").todos(("Subagent's to-do", "pending")).read(SUBAGENTS_READ).edit(
            path
        )
        self.children.append(inner)
        self.time = inner.time
        return self.use(self.subagent_tool, {"description": "Find callers", "prompt": prompt}, output=self.report)

    def compaction(self, summary, *, overflow=False):
        self.message("user", {"type": "compaction", "auto": True, "overflow": overflow})
        return self.message("assistant", {"type": "text", "text": summary}, summary=True, finish="stop")

    def limit(self):
        return self.message("assistant", error={"name": "APIError", "data": {"message": "Wait", "statusCode": 429}})

    def store(self):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file)) as connection:
            connection.execute("pragma synchronous = off")
            connection.execute("pragma journal_mode = wal")
            self.insert(connection)
        return self

    def insert(self, connection):
        connection.executescript(self.schema)
        with connection:
            for each in (self, *self.children):
                row = (each.id, each.parent, str(each.folder), compact(each.revert), int(each.time * 1000))
                connection.execute(f"replace into {self.sessions} values (?, ?, ?, ?, ?)", row)
                each.insert_messages(connection)

    def insert_messages(self, connection):
        for table in ("message", "part"):
            connection.execute(f"delete from {table} where session_id = ?", (self.id,))
        for name, info, parts in self.messages:
            time = info["time"]["created"]
            connection.execute("insert into message values (?, ?, ?, ?, ?)", (name, self.id, time, time, compact(info)))
            rows = [(f"{name}_{number:03}", name, self.id, compact(part)) for number, part in enumerate(parts)]
            connection.executemany("insert into part values (?, ?, ?, ?)", rows)


class OpenCode2(OpenCode):
    shell, path_key, subagent_tool = "shell", "path", "subagent"
    report = '<subagent sessionID="ses_child" state="completed">\nTwo callers\n</subagent>'
    sessions = "session_v2"
    schema = f"""
        create table if not exists session_v2 {SESSIONS};
        create table if not exists session_message ({ROWS}, type text, seq integer);
        create index if not exists session_message_seq on session_message (session_id, seq);
    """

    def tool(self, tool, arguments, status="completed", output="", **state):
        time = {"created": self.now()} | ({} if status == "running" else {"completed": self.now()})
        state = {"status": status, "input": arguments, "content": [{"type": "text", "text": output}]} | state
        return {"type": "tool", "id": f"call_{self.count}", "name": tool, "state": state, "time": time}

    def user(self, text):
        return self.message("user", text=text)

    def attach(self, path):
        source = {"type": "uri", "uri": f"{(self.folder / path).as_uri()}?start=1&end=2"}
        return self.message("user", text="Go on", files=[{"mime": "text/plain", "source": source}])

    def reply(self, text):
        return super().reply(text).message("idle", outcome="succeeded")

    def compaction(self, summary):
        return self.message("compaction", status="completed", summary=summary)

    def limit(self):
        self.message("assistant", error={"type": "provider.quota", "message": "Wait"}, finish="error")
        return self.message("idle", outcome="failed")

    def insert_messages(self, connection):
        connection.execute("delete from session_message where session_id = ?", (self.id,))
        for number, (name, info, parts) in enumerate(self.messages):
            data, time = info | {"content": parts}, info["time"]["created"]
            kind = data.pop("role")
            row = (name, self.id, time, time, compact(data), kind, number)
            connection.execute("insert into session_message values (?, ?, ?, ?, ?, ?, ?)", row)


class OlderOpenCode(OpenCode):
    """The JSON files of versions before 1.2."""

    def store(self):
        storage, project = self.data / "storage", hashlib.sha256(str(self.folder).encode()).hexdigest()[:40]
        self.write_lines(storage / f"project/{project}.json", [{"worktree": str(self.folder)}])
        for each in (*self.children, self):
            session = {"directory": str(each.folder), "parentID": each.parent, "revert": each.revert}
            time = {"time": {"updated": int(each.time * 1000)}}
            self.file = self.write_lines(storage / f"session/{project}/{each.id}.json", [session | time])
            for old in storage.glob(f"message/{each.id}/*"):
                old.unlink()
            for name, info, parts in each.messages:
                self.write_lines(storage / f"message/{each.id}/{name}.json", [info])
                for number, part in enumerate(parts):
                    self.write_lines(storage / f"part/{name}/prt_{number:03}.json", [part])
        return self


WRITERS = [OpenCode, OpenCode2, OlderOpenCode]
