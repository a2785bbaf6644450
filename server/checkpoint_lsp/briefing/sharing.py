"""Sharing a number of bytes between sections whose quotations can be longer or shorter."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from ..text.shortening import ends_within, redacted_for
from .budget import MAX_BYTES, one_line_redacted, quote_redacted, size, titled
from .parts import Passage, Share

_LEAST_QUOTED = 160
"""A quotation that could get fewer bytes than these, and than it asks for, is left out."""
_LEAST_ROOM = 20
_LEFT_OUT = "({} more left out)"


class Claim(NamedTuple):
    """Lines that ask for room. `text` gives them for a number of bytes, which fixed lines ignore."""

    shares: Sequence[Share]
    text: Callable[[int], str]
    is_context: bool = False


def passage_claim(passage: Passage, *, is_whole: bool = False) -> Claim:
    """Return a passage's claim. Its text is redacted once, and only if it gets room."""

    @cache
    def lines() -> str:
        longest = len(passage.text) if is_whole else min(passage.shares[-1].size, MAX_BYTES)
        return "\n".join(line.rstrip() for line in redacted_for(passage.text, longest).splitlines() if line.strip())

    def text(limit: int) -> str:
        label, quoted = f"{one_line_redacted(passage.label)}:", quote_redacted(lines())
        if not is_whole:
            quoted = ends_within(quoted, limit, tail_only=passage.is_context)
        return f"{label}\n{quoted if quoted.startswith('>') else f'> {quoted}'}"

    return Claim(passage.shares, text, passage.is_context)


def share_out(sections: Sequence[tuple[str, Sequence[Claim]]], room: int) -> list[str]:
    """Return the sections' lines that fit. The shares are granted by rank, and the lines keep their order."""
    texts = [[""] * len(claims) for _, claims in sections]
    room -= sum(size(titled(title, [_LEFT_OUT.format(len(claims))])) for title, claims in sections if claims)
    turns = sorted(
        (share.rank, section, at, share.size)
        for section, (_, claims) in enumerate(sections)
        for at, claim in enumerate(claims)
        for share in claim.shares
    )
    for _, section, at, wanted in turns:
        old = size([texts[section][at]]) if texts[section][at] else 0
        new = _within(sections[section][1][at], wanted, room + old) if room > _LEAST_ROOM else ""
        if new and size([new]) > old:
            texts[section][at], room = new, room + old - size([new])
    lines = []
    for (title, claims), own in zip(sections, texts, strict=True):
        missing = sum(not (text or claim.is_context) for claim, text in zip(claims, own, strict=True))
        lines += titled(title, [*filter(None, own), *([_LEFT_OUT.format(missing)] if missing else [])])
    return lines


def _within(claim: Claim, wanted: int, room: int) -> str:
    """Return the claim's lines at the wanted size, or else as long as fits, or else nothing."""
    text = claim.text(wanted)
    if (excess := size([text]) - room) > 0:
        shorter = min(wanted, len(text.partition("\n")[2].encode())) - excess - 2
        text = claim.text(shorter) if shorter >= _LEAST_QUOTED else ""
    return text if size([text]) <= room else ""
