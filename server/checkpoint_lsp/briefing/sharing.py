"""Sharing a number of bytes between sections whose quotations can be longer or shorter."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from ..text.shortening import ends_within, redacted_for
from .budget import MAX_BYTES, one_line_redacted, quote_redacted, size, titled
from .parts import LongQuote, Share

_LEAST_QUOTED = 160
"""A quotation that could get fewer bytes than these, and than it asks for, is left out."""
_LEAST_ROOM = 20
_LEFT_OUT = "({} more left out)"


class Demand(NamedTuple):
    """Lines that ask for room. `text` gives them for a number of bytes, which fixed lines ignore."""

    shares: Sequence[Share]
    text: Callable[[int], str]
    is_context: bool = False


def demand_of(long_quote: LongQuote, *, is_whole: bool = False) -> Demand:
    """Return a long quote's demand. Its text is redacted once, and only if it gets room."""

    @cache
    def lines() -> str:
        longest = len(long_quote.text) if is_whole else min(long_quote.shares[-1].size, MAX_BYTES)
        return "\n".join(line.rstrip() for line in redacted_for(long_quote.text, longest).splitlines() if line.strip())

    def text(limit: int) -> str:
        label, quoted = f"{one_line_redacted(long_quote.label)}:", quote_redacted(lines())
        if not is_whole:
            quoted = ends_within(quoted, limit, tail_only=long_quote.is_context)
        return f"{label}\n{quoted if quoted.startswith('>') else f'> {quoted}'}"

    return Demand(long_quote.shares, text, long_quote.is_context)


def share_out(sections: Sequence[tuple[str, Sequence[Demand]]], room: int) -> list[str]:
    """Return the sections' lines that fit. The shares are granted by rank, and the lines keep their order."""
    texts = [[""] * len(demands) for _, demands in sections]
    room -= sum(size(titled(title, [_LEFT_OUT.format(len(demands))])) for title, demands in sections if demands)
    turns = sorted(
        (share.rank, section, at, share.size)
        for section, (_, demands) in enumerate(sections)
        for at, demand in enumerate(demands)
        for share in demand.shares
    )
    for _, section, at, wanted in turns:
        old = size([texts[section][at]]) if texts[section][at] else 0
        new = _within(sections[section][1][at], wanted, room + old) if room > _LEAST_ROOM else ""
        if new and size([new]) > old:
            texts[section][at], room = new, room + old - size([new])
    lines = []
    for (title, demands), own in zip(sections, texts, strict=True):
        missing = sum(not (text or demand.is_context) for demand, text in zip(demands, own, strict=True))
        lines += titled(title, [*filter(None, own), *([_LEFT_OUT.format(missing)] if missing else [])])
    return lines


def _within(demand: Demand, wanted: int, room: int) -> str:
    """Return the demand's lines at the wanted size, or else as long as fits, or else nothing."""
    text = demand.text(wanted)
    if (excess := size([text]) - room) > 0:
        shorter = min(wanted, len(text.partition("\n")[2].encode())) - excess - 2
        text = demand.text(shorter) if shorter >= _LEAST_QUOTED else ""
    return text if size([text]) <= room else ""
