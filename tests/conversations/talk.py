"""Conversations that a host has stored, with no hook and no set-up."""

from tests.transcripts.writers.claude import Claude

REQUEST = "Make vouchers lapse after thirty days"
RULE = "Don't touch src/billing.py"
VOUCHERS = "src/vouchers.py"
FAILURE = "..F\nFAILED tests/test_vouchers.py::test_leap_day - assert 29 == 30\n1 failed, 2 passed in 0.1s"


def at_work(project, request=REQUEST, path=VOUCHERS, kind=Claude, **options):
    """A conversation that has been asked for something, and has really written a file. It is not stored yet."""
    writer = kind(project.root, **options).user(request)
    project.write(path, f"# {len(request)}\n")
    return writer.edit(path)


def leading(project, *arguments):
    """The JSON of the conversation that leads the briefing, or None."""
    return project.json("restore", *arguments)["conversation"]


def is_unfinished(project):
    return project.json("restore")["unsaved"] is not None
