"""The page of a briefing's facts."""

from collections.abc import Sequence
from datetime import datetime

from ..build import journal_briefing, note_briefing
from ..model import BriefingInput, BriefingOptions, Since, Unsaved
from .nodes import Node
from .printer import briefing_page


def note_page(facts: BriefingInput) -> list[Node]:
    return briefing_page(note_briefing(facts, BriefingOptions()))


def journal_page(unsaved: Sequence[Unsaved], since: Since, now: datetime) -> list[Node]:
    return briefing_page(journal_briefing(unsaved, since, [], now, BriefingOptions()))
