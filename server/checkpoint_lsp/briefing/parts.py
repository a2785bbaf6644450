"""The typed parts that a briefing is built from, and that both printers read.

Parts hold raw text. Each printer quotes and redacts it, so a new section needs no code in either.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from ..analysis.findings import Finding
from ..note.commit import Commit
from ..note.model import Checkpoint, Item
from ..note.reference import LineRange
from ..rules.model import Checked
from ..text.source import Span
from .model import Since

Tone = Literal["quiet", "good", "info", "warning", "error"]
"""How the page colours something. The text has no tones."""


class Sentence(NamedTuple):
    """A line of our own, which may hold a name or a path of the user's."""

    text: str
    tone: Tone | None = None
    advice: str = ""
    """A further sentence that names a command, or tells the agent what to do. The page leaves it out."""


class Caution(NamedTuple):
    """A sentence that must be read before the briefing is trusted."""

    text: str
    on_page: str = ""
    """What a person is told instead, if the text names a command or is meant for an agent."""


class ListItem(NamedTuple):
    """A sentence in a list."""

    text: str
    on_page: str = ""
    """As in `Caution`."""


class Label(NamedTuple):
    """Our words that introduce the next part."""

    text: str


class Quote(NamedTuple):
    """Text from a note or a conversation."""

    text: str
    is_item: bool = False
    tone: Tone | None = None
    items: tuple[Item, ...] = ()
    """The note's items that it quotes, which the page gives their links, verdicts and buttons."""


class Share(NamedTuple):
    """The bytes that a long quote asks for when its rank's turn comes."""

    rank: float
    size: int


class LongQuote(NamedTuple):
    """A labelled quotation from a conversation. The text gives as much of its head and tail as there is room for."""

    label: str
    text: str
    shares: Sequence[Share]
    """Ever larger, at ever later ranks."""
    tone: Tone | None = None
    is_context: bool = False
    """Whether it only explains the next long quote. Then its tail is what is kept, and it is not missed if left out."""
    is_verbatim: bool = False
    """Whether it is a command or its output, and so no Markdown."""


class QuotedTodo(NamedTuple):
    text: str
    is_done: bool


class FileList(NamedTuple):
    label: str
    paths: Sequence[str]
    max_named: int | None
    """How many the text printer names. None for all."""
    work_tree: str = ""
    """Set if they are in another one than the briefing is about."""


class CommitList(NamedTuple):
    label: str
    commits: Sequence[Commit]
    """Newest first."""
    by_relevance: Sequence[Commit]
    """Those that the text may show, in the order in which they get room."""
    total: int = 0
    """How many the label counts, if it does."""
    named_above: int = 0
    """How many of those the text has already given."""


class FindingList(NamedTuple):
    checked: Checked
    findings: Sequence[Finding]
    since: Since = Since()
    """For the page to find the commit that has changed or deleted a file."""


class Group(NamedTuple):
    """Parts that the text printer keeps or drops together."""

    rank: float
    """Within a section, lower ranks get room first. A part outside any group has rank 0."""
    parts: "Sequence[Part]"


SimplePart = Sentence | Caution | ListItem | Label | Quote | QuotedTodo
Part = SimplePart | LongQuote | FileList | CommitList | FindingList | Group


class BriefingSection(NamedTuple):
    """A title and its parts. One with no parts is left out."""

    title: str
    parts: Sequence[Part]
    lines_per_turn: int = 1
    """Its share of the text's budget: see `budget.fit`."""
    if_empty: str = ""
    """What the page says instead of leaving it out."""


class TaskAndAction(NamedTuple):
    """The task and the next action."""

    task: Sequence[Part]
    action: Sequence[Part]
    doubts: Sequence[Part] = ()
    """The evidence that `action` has been done, and then what to do instead."""
    action_line: int | None = None
    """The line at which `action` starts in the note."""
    quoted: Sequence[tuple[Span, Part]] = ()
    """The places in the note that are quoted here word for word, each with its quotation."""
    findings: Sequence[Finding] = ()
    """Those that `doubts` gives, and `commits` the ones that it names. No other section repeats them."""
    commits: Sequence[Commit] = ()

    @property
    def sections(self) -> list[BriefingSection]:
        return [
            BriefingSection("Task", self.task),
            BriefingSection("Next action", [*self.action, *self.doubts]),
        ]


class RelatedNote(NamedTuple):
    """Working notes, or a convention's second file, to be read with the note."""

    title: str
    checkpoint: Checkpoint
    is_working_note: bool


class MainNote(NamedTuple):
    """The note that a briefing is about."""

    checked: Checked
    saved: str
    """Such as "Saved 3 days ago"."""
    why_found: str
    """A sentence, or nothing for a note in a known location."""
    why_chosen: str
    is_from_history: bool
    related: Sequence[RelatedNote]
    is_from_file: bool = True
    """If not, it was read from the history or from a branch, so its lines can be neither opened nor settled."""


class Briefing(NamedTuple):
    """A whole briefing, before it is printed."""

    title: str
    opening: Sequence[Part]
    """The lines under the title, which are never left out."""
    task_and_action: TaskAndAction
    before_note: Sequence[BriefingSection]
    note: MainNote | None
    now: datetime
    closing: str
    """What the agent is to do with it."""
    after_note: Sequence[BriefingSection] = ()
    conversation: Sequence[BriefingSection] = ()
    """The sections of a conversation that leads. They come first, and `task_and_action` is then about the note only."""
    offers: Sequence[str] = ()
    """What else the agent could do, just before the closing."""


class Omitted(NamedTuple):
    """A range of the note's lines that the text leaves out."""

    title: str
    line: int
    end_line: int

    @property
    def lines(self) -> LineRange:
        return LineRange(self.line, self.end_line)
