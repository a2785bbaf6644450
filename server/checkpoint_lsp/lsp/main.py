"""Starting the server, and the protocol's lifecycle and document events."""

import ctypes
import gc
import logging
import os
import platform
import sys
from contextlib import suppress

from lsprotocol import types

from ..git.ls_files import Listing
from . import cited_lines, code_actions, commands, completion, lenses, navigation
from .convert import Client
from .server import Server

_M_MMAP_THRESHOLD = -3
"""glibc's option for the size from which a freed block goes back to the system."""
_EVERY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**"), "file")]
)


def serve(listing: Listing | None = None) -> int:
    """Run the server on standard input and output, and return its exit code."""
    protocol_out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not reach the client
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("pygls").setLevel(logging.ERROR)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(commands.is_unexpected)
    server = Server(listing)
    _register(server)
    _tune_runtime()
    server.start_io(sys.stdin.buffer, protocol_out)
    with suppress(OSError, RuntimeError, ValueError):  # the client may be gone without having said so
        server.close_all()
    return server.protocol.exit_code


def _tune_runtime() -> None:
    """Set the process up for a long life of quick answers."""
    gc.freeze()  # so that no collection during a keystroke walks all that was imported
    gc.set_threshold(700)  # Python's own, which `__main__` raised
    sys.setswitchinterval(0.001)  # a check in a thread must not hold up a keystroke
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        # Unless this is fixed, glibc raises it to the size of git's list of files, and every thread then keeps the
        # memory of the lists that it has freed.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 128 * 1024)


def _register(server: Server) -> None:
    on = server.feature
    on(types.INITIALIZE)(initialize)
    on(types.INITIALIZED)(initialized)
    on(types.SHUTDOWN)(shutdown)
    on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(folders_changed)
    on(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(lambda ls, params: None)
    on(types.TEXT_DOCUMENT_DID_OPEN)(did_open)
    on(types.TEXT_DOCUMENT_DID_CHANGE)(did_change)
    on(types.TEXT_DOCUMENT_DID_SAVE)(did_save)
    on(types.TEXT_DOCUMENT_DID_CLOSE)(did_close)
    for event in (types.WORKSPACE_DID_CREATE_FILES, types.WORKSPACE_DID_DELETE_FILES, types.WORKSPACE_DID_RENAME_FILES):
        on(event, _EVERY_FILE)(lambda ls, params: files_changed(ls))
    on(types.WORKSPACE_WILL_RENAME_FILES, _EVERY_FILE)(code_actions.will_rename)
    on(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_actions.KINDS))(code_actions.code_actions)
    on(types.TEXT_DOCUMENT_CODE_LENS)(lenses.code_lenses)
    on(types.TEXT_DOCUMENT_HOVER)(navigation.hover)
    on(types.TEXT_DOCUMENT_INLAY_HINT)(cited_lines.inlay_hints)
    on(types.TEXT_DOCUMENT_FOLDING_RANGE)(navigation.header_fold)
    on(types.TEXT_DOCUMENT_DEFINITION)(navigation.definition)
    on(types.TEXT_DOCUMENT_DOCUMENT_LINK)(navigation.links)
    on(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["/", "`", "#"]))(
        completion.completions
    )
    commands.register(server)


def initialize(ls: Server, params: types.InitializeParams) -> None:
    encoding = ls.workspace.position_encoding
    ls.client = Client.of(params, getattr(encoding, "value", encoding) or "utf-16")


def initialized(ls: Server, params: types.InitializedParams) -> None:
    for uri in [folder.uri for folder in ls.workspace.folders.values()] or filter(None, [ls.workspace.root_uri]):
        ls.add_workspace_folder(uri)
    ls.early_listing = None  # it would be old by the time that another folder opens


def shutdown(ls: Server, params: None) -> None:
    ls.close_all()


def folders_changed(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.added:
        ls.add_workspace_folder(folder.uri)
    for folder in params.event.removed:
        ls.remove_workspace_folder(folder.uri)


def files_changed(ls: Server) -> None:
    for folder in ls.folders.values():
        folder.rescan()


def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.untrack(params.text_document.uri)  # some clients open a document again without closing it
    ls.track(params.text_document.uri)


def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    if folder := ls.open_notes.get(uri):
        folder.record_activity()
        folder.checker.edited(uri, ls.workspace.get_text_document(uri).source, params.text_document.version)


def did_save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    if folder := ls.open_notes.get(params.text_document.uri):
        folder.checker.saved(params.text_document.uri)
    ls.track(params.text_document.uri)  # its new text may make it a note, or no longer one


def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.untrack(params.text_document.uri)
