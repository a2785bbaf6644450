"""For a process that others are forked from: most of a command's time goes on imports and on compiling patterns."""

import os
import tempfile
import threading
from pathlib import Path

from tests.project import NEXT, Project

with tempfile.TemporaryDirectory() as scratch:
    os.environ["CHECKPOINT_STATE_DIR"] = os.path.join(scratch, "state")
    project = Project.create(Path(scratch, "shop"))
    project.save()
    project.update("--next", NEXT)
    project.turn()
    project.write("src/billing.py", "changed")
    project.run("rewind", "--yes")
    project.run("restore", "--files", "--yes")
    project.run("prune")
    project.run("check")
    project.run("restore")
    project.run("status")
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()  # a fork copies the locks that other threads hold
