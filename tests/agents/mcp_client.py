"""An MCP client that may answer as the official one refuses to."""

import json
import os
import subprocess


def call_tool(command, folder, tool, arguments, *, roots=None, name="test", variables=None):
    """Start a server, and return a tool's result. `roots` is the whole answer to `roots/list`, or {} for none ever."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=folder, env=os.environ | (variables or {}), **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def request(method, params):
            send(id=method, method=method, params=params)
            for message in map(json.loads, server.stdout):
                if message.get("id") == method:
                    return message["result"]
                if message.get("method") == "roots/list" and roots:
                    send(id=message["id"], **roots)
            raise AssertionError(f"The server ended during {method}")

        offers, client = {} if roots is None else {"roots": {}}, {"name": name, "version": "1.0.0"}
        request("initialize", {"protocolVersion": "2025-06-18", "capabilities": offers, "clientInfo": client})
        send(method="notifications/initialized")
        return request("tools/call", {"name": tool, "arguments": arguments})


def listing(*roots):
    return {"result": {"roots": [{"uri": str(root)} for root in roots]}}
