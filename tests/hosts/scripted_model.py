"""A model that plays a script, in the streaming formats of Anthropic's, OpenAI's and Google's APIs."""

import json
import re
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
PORT = 8399  # always free, since each run has a network of its own
URL = f"http://127.0.0.1:{PORT}"
WRITE_DELAY = 2  # Claude Code and Copilot CLI write their transcripts on a timer, and a script outruns that
UNKNOWN_TOOL = "unsupported call|No tool named|No such tool available"  # in Codex, OpenCode 2 and Claude Code
SUMMARY = "<summary>The stand-in's summary of the work so far.</summary>"
HEADING = "## Objective"  # OpenCode 2 refuses a summary that has no heading of its template


@dataclass(frozen=True)
class Reply:
    text: str = "Done."
    tool: str = ""  # the name, or its ending where the host adds a prefix
    arguments: Json | str = field(default_factory=dict)  # a string for a free-form tool
    namespace: str = ""  # of a tool that the host does not list
    tokens: int = 100  # the size of the prompt, as reported to the host
    hangs: bool = False
    is_limited: bool = False  # this and every later request get status 429
    waits_for_tool: bool = False  # this call is made until the host knows the tool, and its repeats use up no step
    beside: tuple[
        "Reply", ...
    ] = ()  # the steps of the subagent that this call starts, where that runs beside its parent


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, script: list[Reply], summary_request: str) -> None:
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.script, self.summary_request = iter(script), summary_request
        self.requests: list[tuple[str, Json]] = []
        self.over = threading.Event()
        self.is_limited = False
        self._beside: list[Reply] = []
        self._last_step = Reply()
        self._subagent_ended = threading.Event()

    def answer(self, body: Json) -> Reply:
        """Only the conversation's own turns use up the script: titles and summaries do not."""
        if self._last_step.waits_for_tool and body.get("tools") and _lacks_tool(body):
            self.requests.append(("aside", body))
            time.sleep(0.5)
            return self._last_step
        is_summary = re.search(self.summary_request, json.dumps(body))
        kind = "summary" if is_summary else "turn" if body.get("tools") else "aside"
        self.requests.append((kind, body))
        if is_summary:
            return Reply(f"{HEADING}\n{SUMMARY}" if HEADING in json.dumps(body) else SUMMARY)
        return self._next_step(body) if kind == "turn" else Reply("A title")

    def _next_step(self, body: Json) -> Reply:
        """A parent waits while its subagent has steps left. Only its own requests hold the call that began that."""
        if self._beside and all(item.get("name") != self._last_step.tool for item in body["input"]):
            step = self._beside.pop(0)
            if not self._beside:
                self._subagent_ended.set()
            return step
        if self._beside:
            self._subagent_ended.wait()
        step = next(self.script, Reply())
        self._beside, self._last_step = list(step.beside), step
        return step


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        formats = {"messages": _anthropic, "responses": _openai, "streamGenerateContent": _google}
        stream = formats.get(re.split("[/:]", self.path.split("?")[0])[-1])
        if stream is None:
            self.send_error(404)
            return
        reply = self.server.answer(body)
        if reply.hangs:
            time.sleep(WRITE_DELAY)
            self.server.over.set()
            threading.Event().wait()
        self.server.is_limited |= reply.is_limited
        if self.server.is_limited:
            self._refuse()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in stream(reply, _find_tool(reply, body), f"{len(self.server.requests):04}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def _refuse(self) -> None:
        body = json.dumps({"error": {"type": "usage_limit_reached", "message": "The usage limit is reached"}}).encode()
        self.send_response(429)
        headers = {"Content-Type": "application/json", "Content-Length": len(body), "x-should-retry": "false"}
        for name, value in (headers | {"Retry-After": 0, "retry-after-ms": 50}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def _lacks_tool(body: Json) -> bool:
    """Whether the last call failed for that reason. Codex may add a message after the result."""
    results = [each for each in body.get("input", []) if each.get("type") == "function_call_output"]
    return bool(re.search(UNKNOWN_TOOL, json.dumps((results or body.get("messages", []))[-1:])))


def _find_tool(reply: Reply, body: Json) -> Json:
    if reply.namespace:
        return {"name": reply.tool, "namespace": reply.namespace}
    offered = [
        {"name": tool.get("name", "")} | ({"namespace": group["name"]} if "tools" in group else {})
        for group in body.get("tools", [])
        for tool in group.get("tools") or group.get("functionDeclarations") or [group]
    ]
    matches = [tool for tool in offered if tool["name"].endswith(reply.tool)]
    return min(matches, key=lambda tool: len(tool["name"]), default={"name": reply.tool})


def _anthropic(reply: Reply, tool: Json, number: str) -> Iterator[Json]:
    usage = {"input_tokens": reply.tokens, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "stand-in", "content": []}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": reply.text}
    if reply.tool:
        block = {"type": "tool_use", "id": f"toolu_{number}", "input": {}} | tool
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if reply.tool else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _openai(reply: Reply, tool: Json, number: str) -> Iterator[Json]:
    item: Json = {"id": f"item_{number}", "status": "completed"}
    if not reply.tool:
        text = {"type": "output_text", "text": reply.text, "annotations": []}
        item |= {"type": "message", "role": "assistant", "content": [text]}
    elif isinstance(reply.arguments, str):
        item |= {"type": "custom_tool_call", "call_id": f"call_{number}", "input": reply.arguments} | tool
    else:
        item |= {"type": "function_call", "call_id": f"call_{number}", "arguments": json.dumps(reply.arguments)} | tool
    response = {"id": f"resp_{number}", "object": "response", "model": "stand-in", "created_at": 0}
    usage = {"input_tokens": reply.tokens, "output_tokens": 1, "total_tokens": reply.tokens + 1}
    yield {"type": "response.created", "response": response | {"status": "in_progress", "output": []}}
    yield {"type": "response.output_item.added", "output_index": 0, "item": item}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {
        "type": "response.completed",
        "response": response | {"status": "completed", "output": [item], "usage": usage},
    }


def _google(reply: Reply, tool: Json, number: str) -> Iterator[Json]:
    part = {"functionCall": tool | {"args": reply.arguments}} if reply.tool else {"text": reply.text}
    yield {
        "responseId": number,
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": reply.tokens, "totalTokenCount": reply.tokens + 1},
    }
