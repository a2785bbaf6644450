"""The history as JSON data. The shapes are public: see schemas/output.schema.json."""

from datetime import UTC, datetime

from .actions.resume.lost_notes import LostNote
from .output import Json
from .store.versions import Version, VersionHistory


def history(found: VersionHistory) -> Json:
    dropped = found.dropped and {"versions": found.dropped.versions, "until": _iso_time(found.dropped.until)}
    later = {"has_newer_format": True} if found.has_later_format else {}
    return {"version": 1, "versions": list(map(_version, found.versions)), "dropped": dropped} | later


def recoverable(lost: list[LostNote]) -> Json:
    """Return the key that `list` and `restore` have if a checkpoint is gone and can be brought back."""
    entries = [{"name": each.name, "path": each.path, "version": each.version} for each in lost]
    return {"recoverable": entries} if entries else {}


def _version(version: Version) -> Json:
    optional = {
        key: getattr(version, key) for key in ("branch", "host", "changed", "changed_count", "problem", "work_tree")
    }
    return {
        "id": version.id,
        "time": _iso_time(version.time),
        "event": version.event.value,
        "path": version.path,
        "files": version.files,
        "name": version.name,
        "summary": version.summary,
    } | {key: value for key, value in optional.items() if value is not None}


def _iso_time(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")
