"""The published templates, from schemas/dialects.json."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from ..text import resources
from .roles import Role

DONE_CELL = "✅ Done"
"""The status of a row in a table of completed work."""


class Dialect(StrEnum):
    """The kind of template that a note follows."""

    NAMED = auto()
    TIMELINE = auto()
    TEAM = auto()
    LEDGER = auto()
    HANDOFF = auto()


class Style(StrEnum):
    """How a section's texts are laid out."""

    BULLETS = auto()
    NUMBERED = auto()
    PARAGRAPH = auto()
    TABLE = auto()


class Slot(NamedTuple):
    """A section that a template provides for."""

    role: Role
    heading: str
    style: Style
    columns: tuple[str, ...]
    optional: bool

    @property
    def title(self) -> str:
        return self.heading.lstrip("# ")


class Template(NamedTuple):
    """Where a dialect's notes are kept, and how they are laid out."""

    locations: tuple[str, ...]
    title: str | None
    fields: dict[Role, str]
    field_style: str
    slots: tuple[Slot, ...]
    yaml_keys: dict[Role, str]
    """Empty, unless the template is YAML."""
    optional_keys: tuple[Role, ...]
    """Those that are written only when they hold something."""
    marks: tuple[str, ...]
    """Labels by which a file is seen to follow it."""
    required: tuple[str, ...]

    def slot(self, role: Role) -> Slot:
        return next(slot for slot in self.slots if slot.role is role)


def _slot(entry: dict[str, Any]) -> Slot:
    style = Style(entry.get("style", Style.BULLETS))
    return Slot(Role(entry["role"]), entry["heading"], style, tuple(entry.get("columns", ())), "optional" in entry)


def _template(entry: dict[str, Any]) -> Template:
    return Template(
        locations=tuple(entry["locations"]),
        title=entry.get("title"),
        fields={Role(role): label for role, label in entry.get("fields", {}).items()},
        field_style=entry.get("field_style", ""),
        slots=tuple(map(_slot, entry.get("sections", ()))),
        yaml_keys={Role(role): key for role, key in entry.get("keys", {}).items()},
        optional_keys=tuple(map(Role, entry.get("optional_keys", ()))),
        marks=tuple(entry.get("marks", ())),
        required=tuple(entry.get("required", ())),
    )


TEMPLATES = {Dialect(name): _template(entry) for name, entry in resources.load("dialects").items()}
