"""A work file's content, in which line ends do not count."""

from pathlib import Path

from .read import read_if_possible


def read_content(root: Path, path: str) -> bytes | None:
    """Return a file's normalised content, or None if it cannot be read."""
    raw = read_if_possible(root, path)
    return None if raw is None else normalise(raw)


def normalise(content: bytes) -> bytes:
    """Return text with LF line ends and no byte order mark. Binary content stays as it is."""
    if b"\0" in content:
        return content
    text = content.removeprefix(b"\xef\xbb\xbf")
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def split_lines(content: bytes) -> list[bytes]:
    return content.removesuffix(b"\n").split(b"\n") if content else []


def share_of_lines(one: bytes, other: bytes) -> float:
    """Return how much two contents have in common, from 0 to 1."""
    return share_of_sets(distinct_lines(one), distinct_lines(other))


def distinct_lines(content: bytes) -> set[bytes]:
    """Return the lines that are not blank."""
    return set(filter(bytes.strip, split_lines(content)))


def share_of_sets(ours: set[bytes], theirs: set[bytes]) -> float:
    """Return `share_of_lines` for two results of `distinct_lines`."""
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def count_lines(content: bytes) -> int:
    """Count the lines of normalised content."""
    ends = content.count(b"\n")
    return ends if not content or content.endswith(b"\n") else ends + 1
