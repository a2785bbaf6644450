"""Telling where a conversation started, for hosts whose files are not sorted by folder."""

import json
import re
from contextlib import suppress

_CWD = re.compile(rb'"cwd": ?("(?:[^"\\\n]|\\.)*+")')


def folder_in(start: bytes) -> str:
    """Return the first `cwd` in the start of a file of JSON, or nothing. Parsing a whole line would cost far more."""
    if found := _CWD.search(start):
        with suppress(ValueError):
            return plain_folder(json.loads(found[1]))
    return ""


def plain_folder(folder: object) -> str:
    """Return a folder without the prefix by which Windows allows long paths. Any other value gives nothing."""
    if not isinstance(folder, str):
        return ""
    return f"\\\\{folder[8:]}" if folder.startswith("\\\\?\\UNC\\") else folder.removeprefix("\\\\?\\")
