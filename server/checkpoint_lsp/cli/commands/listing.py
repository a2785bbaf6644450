"""`checkpoint list`."""

from ... import output
from ...actions.catalog import Catalog
from ...actions.overview import archive_overview, overview
from ...workspace.view import Workspace
from ..progress import with_progress
from ..streams import print_json
from ..table import print_table


def list_checkpoints(workspace: Workspace, format: str, with_archive: bool) -> None:
    catalog = Catalog(workspace)
    entries = list(with_progress(overview(catalog), len(catalog.checkpoints)))
    if with_archive:
        entries += archive_overview(catalog)
    if format == "json":
        print_json(output.listing(map(output.entry, entries)))
    else:
        print_table(entries)
