"""One small LSP client, used for every server that is measured."""

import json
import queue
import subprocess
import threading
import time


class Client:
    def __init__(self, command, root):
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.inbox, self.version = queue.Queue(), 0
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {"textDocument": {"publishDiagnostics": {"versionSupport": True, "relatedInformation": True}}}
        folders = [{"uri": root.as_uri(), "name": root.name}]
        self.send(
            "initialize",
            {"processId": None, "rootUri": root.as_uri(), "workspaceFolders": folders, "capabilities": capabilities},
            id=1,
        )
        self.initialized = self.wait(lambda message: message.get("id") == 1)
        self.send("initialized", {})

    def send(self, method, params, **more):
        self._write({"method": method, "params": params, **more})

    def open(self, file, text):
        self.uri = file.as_uri()
        self.send(
            "textDocument/didOpen",
            {"textDocument": {"uri": self.uri, "languageId": "markdown", "version": 0, "text": text}},
        )
        return self.diagnostics(lambda found: True)

    def type(self, text):
        """Seconds from the change to this version's diagnostics."""
        self.drain()
        self.version += 1
        start = time.perf_counter()
        self.send(
            "textDocument/didChange",
            {"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [{"text": text}]},
        )
        return self.diagnostics(lambda found: True) - start

    def diagnostics(self, wanted):
        def matches(message):
            params = message.get("params") or {}
            is_ours = message.get("method") == "textDocument/publishDiagnostics" and params["uri"] == self.uri
            return is_ours and params.get("version", self.version) == self.version and wanted(params["diagnostics"])

        return self.wait(matches)

    def wait(self, matches):
        """When the first matching message arrived."""
        while True:
            arrived, message = self.inbox.get(timeout=60)
            if matches(message):
                return arrived

    def drain(self):
        while not self.inbox.empty():
            self.inbox.get()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _write(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        length = 0
        for line in iter(self.process.stdout.readline, b""):
            if line.lower().startswith(b"content-length"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                body = self.process.stdout.read(length)
                arrived, message = time.perf_counter(), json.loads(body)
                if "method" in message and "id" in message:
                    self._write(
                        {"id": message["id"], "result": [None] if "configuration" in message["method"] else None}
                    )
                else:
                    self.inbox.put((arrived, message))
