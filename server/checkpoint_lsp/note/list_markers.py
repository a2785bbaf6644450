"""The marks that open an item of a list, as fragments of regular expressions.

The digests in `analysis/line_identity.py`, which are stored in users' headers, depend on `LIST_MARKER`. Add a new
kind of marker beside it, as `CJK_NUMBER` is, and not to it.
"""

BULLET = "[-*+•]"
NUMBER = r"\d{1,3}[.)]"
LIST_MARKER = f"(?:{BULLET}|{NUMBER})"
"""Either of those. It needs white space after it."""
CJK_NUMBER = r"\d{1,3}、"
"""It needs none."""
