"""Moving the cursor after a fix, in a client that takes no snippet edits."""

from lsprotocol import types

from .arguments import PlaceCursorArguments
from .context import CommandContext


async def place_cursor(context: CommandContext, arguments: PlaceCursorArguments) -> None:
    """Ask the client to show the document with the cursor there. Only a document that it has open is shown."""
    if arguments.uri in context.server.open_notes:
        place = types.Position(arguments.line, arguments.character)
        params = types.ShowDocumentParams(arguments.uri, take_focus=True, selection=types.Range(place, place))
        context.server.window_show_document(params)
