"""`checkpoint lsp`. Most clients start it in the workspace, whose files git can list while the server is imported."""

from pathlib import Path

from ..git.ls_files import start_listing


def start(stdio: bool) -> int:
    """Run the server. `stdio` is ignored: some clients pass that flag, and there is no other transport."""
    listing = start_listing(Path.cwd())
    from .main import serve

    return serve(listing)
