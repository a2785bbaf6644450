"""The short hash by which the store names things."""

import hashlib


def digest(content: bytes | str) -> str:
    """Return the first 20 hexadecimal digits of the content's SHA-256."""
    raw = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(raw).hexdigest()[:20]
