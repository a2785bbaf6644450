"""Searching git's lists of paths as the single strings that they come as, which is quick however long they are."""

import re


def paths_ending_with(listed: str, endings: tuple[str, ...]) -> list[str]:
    """Return the paths with one of these file endings, in any case. A NUL stands before and after each path."""
    pattern = rf"\.(?i:{'|'.join(re.escape(ending[1:]) for ending in endings)})\0"
    ends = [match.end() - 1 for match in re.finditer(pattern, listed)]
    return [listed[listed.rfind("\0", 0, end) + 1 : end] for end in ends]
