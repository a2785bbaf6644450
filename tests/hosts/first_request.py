"""For the editor's test: prints what Claude Code first sends its model. Takes a repository, a home folder, and PATH."""

import json
import sys
from pathlib import Path

from tests.hosts.claude import Claude

if __name__ == "__main__":
    repository, home, *folders = map(Path, sys.argv[1:])
    run = Claude(repository, home, folders).run("Hello")
    print(json.dumps(next(body for kind, body in run.requests if kind == "turn")))
