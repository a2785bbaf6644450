"""The one model that every dialect is read into."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from ..text.encoding import Encoding
from ..text.source import Source, Span
from .dialects import Dialect
from .header_records import NO_HEADER, Header
from .language.conventions import Convention
from .language.phrases import is_placeholder, says_nothing
from .names import name_of
from .reference import Reference
from .roles import STEP_ROLES, Role, Synonyms

MAX_SIZE = 1024 * 1024

LONGEST_STEP = 8
"""How many items the first step may have."""


class ItemKind(StrEnum):
    """What an item is in its section."""

    TEXT = auto()
    LEAD = auto()
    """It introduces what follows: a subheading, or a line that ends with a colon."""
    ROW = auto()
    CODE = auto()


class Item(NamedTuple):
    """A list item, paragraph, table row or line of code."""

    text: str
    span: Span
    depth: int = 0
    kind: ItemKind = ItemKind.TEXT
    checked: bool | None = None
    cells: tuple[tuple[str, str], ...] = ()
    is_listed: bool = False
    """Whether it has a bullet or a number."""

    @property
    def is_filled(self) -> bool:
        """Whether it says something, and is neither "None" nor a placeholder."""
        return not says_nothing(self.text) and not is_placeholder(self.text)


class Section(NamedTuple):
    """What stands under a heading, label, tag or key. Text that stands under none is a section with no label."""

    role: Role | None
    """None if the label is not a known one."""
    label: str
    label_span: Span
    """The label's own line, up to the value."""
    span: Span
    """All of it, from its label to the end of its last subsection."""
    depth: int
    """How many labelled sections are around it."""
    inside: Role | None
    """The role of the nearest section around it that has one."""
    inline: bool
    """Whether its text starts on the label's line."""
    items: tuple[Item, ...]
    """A section with a role also takes the items of its unknown subsections, which are then left with none."""


class LogEntry(NamedTuple):
    """One entry of a running log, or another part of a note that is about the past."""

    title: str
    span: Span
    time: datetime | None = None


class NoteSign(StrEnum):
    """What shows that a file outside the configured locations is a note."""

    CONVENTION = auto()
    PLAN = auto()
    """A tool's plan or task list, while it has open steps."""
    POINTER = auto()
    NAME = auto()
    """Its name or title is that of a hand-off."""
    CONTENT = auto()
    """Its name only hints, as `STATUS.md` does."""
    USE = auto()
    """Conversations read it at their start, or write it at their end."""


class FoundBy(NamedTuple):
    """Why a file outside the configured locations counts as a note."""

    sign: NoteSign
    source: str = ""
    """The convention's name, or the path of the file that points to it."""


class Problem(NamedTuple):
    """Something that is wrong at a span of the note."""

    span: Span
    message: str


class ParseOptions(NamedTuple):
    """How a workspace wants a file read."""

    synonyms: Synonyms = ()
    required: tuple[str, ...] = ()
    dialect: Dialect | None = None
    """The dialect that the file's location suggests."""
    task: str = ""
    """The task, where its convention keeps that in another file."""


@dataclass(frozen=True)
class Checkpoint:
    """A parsed note, in whichever dialect."""

    path: str
    name: str
    source: Source
    encoding: Encoding = Encoding()  # noqa: RUF009 (a tuple)
    dialect: Dialect = Dialect.HANDOFF
    convention: Convention | None = None
    """The other tool's convention that it follows."""
    title: Span = Span(0, 0)  # noqa: RUF009 (a tuple)
    task: str = ""
    created: datetime | None = None
    created_span: Span | None = None
    branch: str | None = None
    branch_span: Span | None = None
    stated_commit: str | None = None
    """The commit that another tool's front matter says it was written on."""
    header: Header = NO_HEADER
    has_header: bool = False
    header_span: Span | None = None
    """With the fences, if no other tool shares them."""
    sections: tuple[Section, ...] = ()
    """Every section, known or not, in the author's order."""
    labels: frozenset[str] = frozenset()
    required: tuple[str, ...] = ()
    """Labels that its template demands."""
    references: tuple[Reference, ...] = ()
    steps: tuple[Item, ...] = ()
    """The work to do, the next action first."""
    open_work: tuple[Item, ...] = ()
    """The steps, blockers, empty boxes and items that are "not started", in the author's order."""
    newest_entry: LogEntry | None = None
    """Set if it is a running log."""
    older_entries: tuple[LogEntry, ...] = ()
    """The entries and sections that are about the past, the most recent first."""
    found: FoundBy | None = None
    """None if it is at a configured location, or was named by its path."""
    is_done: bool = False
    is_autosave: bool = False
    is_draft: bool = False
    """Whether it is an editor's draft, which is checked as the checkpoint that it would become."""
    is_instructions: bool = False
    """Whether it is checked as a file such as `AGENTS.md`: only its claims about the code count."""
    unreadable: str | None = None
    header_problem: Problem | None = None
    date_problem: Problem | None = None
    file_digest: str | None = field(default=None, compare=False)
    """Set if it was loaded from its file. It covers the bytes and the parse options, and keys the cached analysis."""

    def of_role(self, *roles: Role) -> list[Section]:
        """Return the sections that have any of the roles."""
        return [section for section in self.sections if section.role in roles]

    def items(self, role: Role) -> list[Item]:
        """Return the items of all the sections with that role."""
        return [item for section in self.of_role(role) for item in section.items]

    def texts(self, role: Role) -> list[str]:
        """Return what a role's sections say, without "None" and placeholders."""
        return [item.text for item in self.items(role) if item.is_filled]

    def is_in_future(self, now: datetime) -> bool:
        """Whether its date is more than a day ahead."""
        return self.created is not None and self.created > now + timedelta(days=1)

    @property
    def needs_next_action(self) -> bool:
        """Whether it has an author, and work that is still open."""
        return not (self.is_done or self.is_autosave)

    @property
    def body(self) -> str:
        """The text without our header."""
        if self.header_span is None:
            return self.source.text
        last = self.source.position(self.header_span.end)[0]
        rest = self.source.text[self.source.starts[last + 1] :] if last + 1 < len(self.source.starts) else ""
        return self.source.text[: self.header_span.start] + rest

    @property
    def last_save(self) -> str | None:
        """The time and the commit of its last save or update, which together distinguish it from any other."""
        time = self.header.updated or self.header.created
        return time and f"{time} {self.first_commit or ''}".strip()

    @property
    def first_commit(self) -> str | None:
        """The commit that it was last saved or updated on, however often it was refreshed."""
        header = self.header
        return header.base or (header.commit if header.created and not header.refreshed else None)

    @property
    def first_step(self) -> list[Item]:
        """The first thing to do, with the lines that introduce it and those under it."""
        taken: list[Item] = []
        step = None
        for item in self.steps[:LONGEST_STEP]:
            if step and not (item.depth > step.depth or item.kind is ItemKind.CODE):
                break
            taken.append(item)
            if step is None and item.kind is not ItemKind.LEAD:
                step = item
        following = self.steps[len(taken) : len(taken) + 1]
        if following and following[0].kind is ItemKind.CODE:  # a listing is too long to be part of a step
            return [item for item in taken if item.kind is not ItemKind.CODE] or taken
        return taken

    @property
    def next_action(self) -> str | None:
        return "\n".join(item.text for item in self.first_step) or None

    @property
    def plan(self) -> list[str]:
        """The next action, and the texts of the open steps after it."""
        later = self.steps[len(self.first_step) :]
        texts = [step.text for step in later if step.is_listed or step.kind not in (ItemKind.LEAD, ItemKind.CODE)]
        return [*filter(None, [self.next_action]), *texts]

    @property
    def step_sections(self) -> list[Section]:
        """The sections that hold work to do, in the order of `STEP_ROLES`."""
        return [section for role in STEP_ROLES for section in self.of_role(role)]


def unreadable(path: str, reason: str) -> Checkpoint:
    """Return an empty checkpoint for a file that cannot be read."""
    return Checkpoint(path, name_of(path), Source(""), unreadable=reason)
