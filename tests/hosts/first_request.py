"""For the editor's test: prints what Claude Code sends its model. Takes a repository, a home folder, and PATH.

Where PATH is given, it has our command, and the model waits for our MCP tools.
"""

import json
import sys
from pathlib import Path

from tests.hosts.claude import Claude

if __name__ == "__main__":
    repository, home, *folders = map(Path, sys.argv[1:])
    claude = Claude(repository, home, folders)
    run = claude.run("Hello", *([claude.wait_for_mcp()] if folders else []))
    print(json.dumps([body for kind, body in run.requests if kind == "turn"][-1]))
