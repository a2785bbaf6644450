"""The text of a plan that a host keeps in a file, taken from the calls that wrote it. The file is never read."""

from pathlib import PureWindowsPath

from ..payload import first_text
from ..tool_call import ToolCall

_MOST_DRAFTS = 8


class PlanDrafts:
    """The Markdown files that the agent wrote last, by their names."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}

    def follow(self, call: ToolCall) -> None:
        """Apply a call that has succeeded, if it writes or edits such a file."""
        path = first_text(call.input, call.host.path_keys)
        if not path.endswith(".md") or not call.edited_paths:
            return
        name = _name_of(path)
        old, new = (first_text(call.input, keys) for keys in (call.host.old_text_keys, call.host.new_text_keys))
        before = self._texts.pop(name, "")
        self._texts[name] = before.replace(old, new, 1) if old else first_text(call.input, ("content",)) or new
        if len(self._texts) > _MOST_DRAFTS:
            del self._texts[next(iter(self._texts))]

    def text_of(self, path: str) -> str:
        """Return what the agent wrote into this file, or nothing if that is not known."""
        return self._texts.get(_name_of(path), "")

    def newest(self) -> str:
        """Return the text of the file that was written last."""
        return next(reversed(self._texts.values()), "")


def _name_of(path: str) -> str:
    return PureWindowsPath(path).name  # which takes either separator
