"""The present time."""

from datetime import datetime


def now() -> datetime:
    """Return the local time, with its offset."""
    return datetime.now().astimezone()
