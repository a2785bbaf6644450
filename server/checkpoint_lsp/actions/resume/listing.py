"""What `list` shows."""

from collections.abc import Iterator

from ...briefing.model import ListedCheckpoint
from ..check.record_baselines import check_and_record
from ..select.catalog import Catalog
from ..select.latest import choose_latest


def overview(catalog: Catalog) -> Iterator[ListedCheckpoint]:
    """Yield the live checkpoints, oldest first. Each is checked when it is reached."""
    choice = choose_latest(catalog)
    latest = choice.chosen.checkpoint if choice else None
    workspace = catalog.workspace.for_checking(checkpoint.path for checkpoint in catalog.checkpoints)
    for number, checkpoint in enumerate(catalog.checkpoints, 1):
        checked = check_and_record(workspace, checkpoint)
        yield ListedCheckpoint(checked, catalog.when(checkpoint), number, checkpoint is latest)


def archive_overview(catalog: Catalog) -> Iterator[ListedCheckpoint]:
    """Yield the archived checkpoints, each checked when it is reached."""
    for checkpoint in catalog.archived:
        yield ListedCheckpoint(check_and_record(catalog.workspace, checkpoint), catalog.when(checkpoint), None, False)
