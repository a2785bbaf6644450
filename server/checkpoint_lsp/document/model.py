"""The one model that every dialect is read into."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from .text import Source, Span
from .vocabulary import STEP_ROLES, Synonyms, is_placeholder, says_nothing

Certainty = Literal["file", "anchored", "tentative", "excused"]
"""When a reference that cannot be found is dead: always, if its first folder exists, or never, because it may be no
file or because the text says that it is deleted or still to be made."""


ItemKind = Literal["text", "lead", "row", "code"]
"""A lead introduces what follows: a subheading, or a line that ends with a colon."""


class LineRange(NamedTuple):
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.first}-{self.last}"

    @property
    def words(self) -> str:
        return f"line {self.first}" if self.first == self.last else f"lines {self}"


class Reference(NamedTuple):
    """A mention of a file or folder."""

    path: str
    span: Span
    path_span: Span
    certainty: Certainty
    lines: LineRange | None = None
    lines_span: Span | None = None
    wider: tuple[str, ...] = ()
    """Other readings, which take in the words before it: a name may hold spaces."""
    claim: str = ""
    """The text around it, by which it is recognised in other versions of the checkpoint."""
    is_link: bool = False

    @property
    def may_be_dead(self) -> bool:
        return self.certainty in ("file", "anchored")

    @property
    def key(self) -> str:
        return f"{self.path}:{self.lines}" if self.lines else self.path


class Item(NamedTuple):
    """A list item, paragraph, table row or line of code."""

    text: str
    span: Span
    depth: int = 0
    kind: ItemKind = "text"
    checked: bool | None = None
    cells: tuple[tuple[str, str], ...] = ()

    @property
    def is_filled(self) -> bool:
        return not says_nothing(self.text) and not is_placeholder(self.text)


@dataclass
class Section:
    """What stands under a heading, label, tag or key. Only the parser changes it."""

    role: str
    label: str
    span: Span
    """The label's own line, up to the value."""
    end: int
    inside: str | None = None
    """The role of the section around it."""
    inline: bool = False
    """Whether its text starts on the label's line."""
    items: list[Item] = field(default_factory=list)


class Editor(NamedTuple):
    path: str
    line: int
    column: int


class Baseline(NamedTuple):
    """What a cited file, or a range of it, held."""

    path: str
    hash: str | None = None
    lines: LineRange | None = None
    size: int = 0
    copies: int = 1


@dataclass(frozen=True)
class Header:
    """See schemas/header.schema.json."""

    name: str | None = None
    created: str | None = None
    branch: str | None = None
    commit: str | None = None
    parent: str | None = None
    snapshot: str | None = None
    autosave: str | None = None
    conversation: str | None = None
    done: str | None = None
    refreshed: str | None = None
    editors: tuple[Editor, ...] = ()
    files: tuple[Baseline, ...] = ()
    unknown: tuple[tuple[str, object], ...] = ()
    """Keys of a later release, written back as they are."""


class Problem(NamedTuple):
    span: Span
    message: str


class Reading(NamedTuple):
    """How a workspace wants a file read."""

    synonyms: Synonyms = ()
    required: tuple[str, ...] = ()
    dialect: str | None = None
    """The dialect that the file's location suggests."""


@dataclass(frozen=True)
class Checkpoint:
    path: str
    name: str
    source: Source
    dialect: str = "handoff"
    title: Span = Span(0, 0)  # noqa: RUF009 (a tuple)
    task: str = ""
    created: datetime | None = None
    created_span: Span | None = None
    branch: str | None = None
    branch_span: Span | None = None
    header: Header | None = None
    sections: tuple[Section, ...] = ()
    labels: frozenset[str] = frozenset()
    required: tuple[str, ...] = ()
    """Labels that its template demands."""
    references: tuple[Reference, ...] = ()
    steps: tuple[Item, ...] = ()
    """The work to do, the next action first."""
    is_done: bool = False
    is_autosave: bool = False
    unreadable: str | None = None
    header_problem: Problem | None = None
    date_problem: Problem | None = None

    def of_role(self, *roles: str) -> list[Section]:
        return [section for section in self.sections if section.role in roles]

    def items(self, role: str) -> list[Item]:
        return [item for section in self.of_role(role) for item in section.items]

    def texts(self, role: str) -> list[str]:
        """What a role's sections say, without "None" and unfilled slots."""
        return [item.text for item in self.items(role) if item.is_filled]

    @property
    def first_step(self) -> list[Item]:
        """The first thing to do, with the lines that introduce it and those under it."""
        taken: list[Item] = []
        for item in self.steps[:8]:
            if taken and item.depth <= taken[0].depth and taken[-1].kind != "lead" and item.kind != "code":
                break
            taken.append(item)
        return taken

    @property
    def next_action(self) -> str | None:
        return "\n".join(item.text for item in self.first_step) or None

    @property
    def step_sections(self) -> list[Section]:
        return [section for role in STEP_ROLES for section in self.of_role(role)]

    @property
    def parent(self) -> str | None:
        return self.header.parent if self.header else None
