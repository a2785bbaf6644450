"""Moments in words."""

from datetime import datetime

from .source import plural


def age(moment: datetime, now: datetime) -> str:
    seconds = int((now - moment).total_seconds())
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return f"{plural(seconds // size, unit)} ago"
    return "just now"


def timestamp(moment: datetime) -> str:
    """The templates' spelling, such as `2026-03-01 14:30 GMT+8`."""
    offset = moment.strftime("%z")
    sign, hours, minutes = offset[0], int(offset[1:3]), offset[3:5]
    zone = f"GMT{sign}{hours}" if minutes == "00" else f"GMT{sign}{hours}:{minutes}"
    return f"{moment:%Y-%m-%d %H:%M} {zone}"
