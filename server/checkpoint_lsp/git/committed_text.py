"""A note's text as a commit has it."""

from ..errors import Unreadable
from ..note.model import Checkpoint
from ..text.encoding import decode
from .repository import Git


def committed_text(git: Git, commit: str, path: str, present: Checkpoint) -> str:
    """Return the text of the note at `path` in a commit. It is empty if it is missing, or does not decode."""
    content = git.content(commit, path)
    if not content:
        return ""
    if content == present.encoding.encode(present.source.text):
        return present.source.text
    try:
        return decode(content).text
    except Unreadable:
        return ""
