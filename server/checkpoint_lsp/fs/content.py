"""A work file's content, in which line ends do not count."""

from pathlib import Path

from .read import read_if_possible


def read_content(root: Path, path: str) -> bytes | None:
    """Normalised, or None if the file cannot be read."""
    raw = read_if_possible(root, path)
    return None if raw is None else normalise(raw)


def normalise(content: bytes) -> bytes:
    if b"\0" in content:
        return content
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def split_lines(content: bytes) -> list[bytes]:
    return content.removesuffix(b"\n").split(b"\n") if content else []


def share_of_lines(one: bytes, other: bytes) -> float:
    """How much two contents have in common, from 0 to 1."""
    ours, theirs = ({line for line in split_lines(content) if line.strip()} for content in (one, other))
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def count_lines(content: bytes) -> int:
    """Of normalised content."""
    ends = content.count(b"\n")
    return ends if not content or content.endswith(b"\n") else ends + 1
