"""The times that transcripts hold."""

from contextlib import suppress
from datetime import UTC, datetime

_LAST_SECOND = 2**34


def seconds_of(stamp: object) -> float:
    """Return a time in ISO 8601, seconds or milliseconds as seconds, or 0 if it is none of these."""
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if isinstance(stamp, str):
            parsed = datetime.fromisoformat(stamp)
            seconds = (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
        elif isinstance(stamp, int | float):
            seconds = stamp / 1000 if stamp > _LAST_SECOND else float(stamp)
    return seconds if 0 < seconds < _LAST_SECOND else 0
