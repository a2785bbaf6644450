"""`init` and `doctor` try each set-up, which takes seconds. Hundreds of tests would try the same few."""

import os
import shutil
from pathlib import Path

from checkpoint_lsp.agents.setup.smoke_test import SmokeTest
from tests.project import COMMAND

_passed = set()


class RememberingSmokeTest(SmokeTest):
    """Does not repeat what has passed in this process, with the installed command and the same environment.

    Any other program is always tried, since a test may change it.
    """

    def hooks(self, found):
        case = (found.host.name, found.lines, repr(found.host.hook_runners()))
        return _once(found.words, case, lambda: SmokeTest.hooks(self, found))

    def server(self, words):
        return _once(words, "server", lambda: SmokeTest.server(self, words))


def _once(words, case, attempt):
    if shutil.which(words[0]) != COMMAND or "SHELL" in os.environ:
        return attempt()
    home = str(Path.home())
    variables = {name: value.replace(home, "~") for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    key = (words, case, frozenset(variables.items()))
    if key in _passed:
        return None
    if (problem := attempt()) is None:
        _passed.add(key)
    return problem
