"""Whether a word has the shape of a file's path, going by the lists in schemas/paths.json."""

import re

from ...text.resources import words
from ..reference import Certainty

ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:[/\\]")

_NO_PATH = re.compile(r"[<>$%?]|^~|^-|^//|\{[^,}]*\}|(?<!^[A-Za-z]):|\0")
_MADE_UP_PATH = re.compile(r"\*|\bpath/to\b|XX|YYYY|NNN|\bfoo\b")
_NAME_PATTERN = re.compile(r"^\.|^_(?:test|spec)\.|XX|YYYY|NNN|[-_][NX]\.|[()*\[]")


def certainty_of(path: str, in_code: bool) -> Certainty | None:
    """Return how sure it is that `path` means a file here, or None if it cannot."""
    if _NO_PATH.search(path) or not any(c.isalpha() for c in path):
        return None
    *folders, name = path.split("/")
    if not folders:
        return _of_bare_name(name, in_code)
    if _is_doubtful(path, folders):
        return Certainty.TENTATIVE
    if is_known_name(name):
        return Certainty.ANCHORED if path.startswith("/") else Certainty.FILE
    if not name:
        return Certainty.ANCHORED if in_code or len(folders) > 1 else Certainty.TENTATIVE
    stem, extension = _split(name)
    if stem and extension.isalpha() and extension.islower() and len(extension) < 5:
        return Certainty.TENTATIVE if extension in words("doubtful_extensions") else Certainty.ANCHORED
    return Certainty.TENTATIVE if in_code or "." in name else None


def is_known_name(name: str) -> bool:
    """Whether it is a well-known file's name, or has a known extension."""
    stem, extension = _split(name)
    return name in words("names") or (bool(stem) and extension.lower() in words("extensions"))


def _split(name: str) -> tuple[str, str]:
    """Return the stem and the extension, which is the first one in `a.{c,h}`."""
    stem, _, extension = name.rstrip("}").rpartition(".")
    return stem, extension.lstrip("{").split(",")[0]


def _of_bare_name(name: str, in_code: bool) -> Certainty | None:
    if is_known_name(name):
        return Certainty.FILE if _is_plain_name(name, in_code) else Certainty.TENTATIVE
    stem, extension = _split(name)
    if "." in name and (extension in words("doubtful_extensions") or (in_code and not stem)):
        return Certainty.TENTATIVE
    return None


def _is_doubtful(path: str, folders: list[str]) -> bool:
    """Whether it is a pattern, a made-up example, build output, or alternatives such as `a.js/b.js`."""
    if _MADE_UP_PATH.search(path):
        return True
    if not ABSOLUTE.match(path) and not words("generated_folders").isdisjoint(folders):
        return True
    return any("." in folder[1:] and folder.rpartition(".")[2] in words("extensions") for folder in folders)


def _is_plain_name(name: str, in_code: bool) -> bool:
    """Whether a name without a folder is a file's, and not an attribute's, a product's or a kind of file."""
    if name in words("names"):
        return in_code
    stem, extension = _split(name)
    receiver = stem.split(".")[0]
    is_product = extension in ("js", "cpp") and stem.lower() in words("products")
    is_attribute = receiver in words("receivers") and extension in words("attribute_extensions")
    if is_product or is_attribute or _NAME_PATTERN.search(name) or extension[0].isupper():
        return False
    if extension in words("wordlike_extensions"):
        is_source_file = len(stem) > 2 and extension in ("go", "rs", "sh", "c", "h")
        return len(receiver) > 1 and (in_code or is_source_file)
    return extension not in words("data_extensions")
