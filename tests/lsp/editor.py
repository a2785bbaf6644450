"""A real server process, driven as an editor would."""

import ast
import asyncio
import contextlib

import jsonschema
import pytest_lsp
import referencing
from lsprotocol import types

from tests.forked_server import server_command
from tests.generated_types import ARGUMENTS, OUTPUT, PAGE, RESULTS, load
from tests.project import NOTE

SCHEMAS = referencing.Registry().with_contents((file, load(file)) for file in (ARGUMENTS, RESULTS, PAGE, OUTPUT))


class Editor:
    def __init__(self, client, project):
        self.client, self.project = client, project
        self.texts, self.version = {}, 0
        self.questions, self.answers = [], []
        """What the server has asked, and how each coming answer starts. With none left, the user declines."""
        self.changed = asyncio.Event()

    def uri(self, path=NOTE):
        return (self.project.root / path).as_uri()

    def id(self, path=NOTE):
        return types.TextDocumentIdentifier(self.uri(path))

    def open(self, text=None, path=NOTE):
        self.texts[self.uri(path)] = text = self.project.read(path) if text is None else text
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(self.uri(path), "markdown", 0, text))
        )

    def type(self, text, uri=None):
        uri, self.version = uri or self.uri(), self.version + 1
        self.texts[uri] = text
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(self.version, uri), [change])
        )

    def save(self, path=NOTE):
        self.project.write(path, self.texts[self.uri(path)])
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.id(path)))

    def apply(self, edit):
        for uri, edits in edit.changes.items():
            self.type(edited(self.texts[uri], edits), uri)

    async def shows(self, *rules, path=NOTE):
        """Wait until exactly these rules are reported."""

        def current():
            found = self.client.diagnostics.get(self.uri(path))
            return None if found is None else tuple(diagnostic.code for diagnostic in found)

        await until(lambda: current() == rules, lambda: f"{current()} instead of {rules}")
        return self.client.diagnostics[self.uri(path)]

    async def actions(self, where=None, path=NOTE, only=None):
        where = where or types.Range(types.Position(0, 0), types.Position(0, 0))
        params = types.CodeActionParams(self.id(path), where, types.CodeActionContext([], only))
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def command(self, verb, **argument):
        """Run a server command. Its result must follow the schema that the extension's types come from."""
        result = await self.client.workspace_execute_command_async(
            types.ExecuteCommandParams(f"checkpoint.server.{verb}", [argument])
        )
        jsonschema.Draft7Validator({"$ref": f"{RESULTS}#/properties/{verb}"}, registry=SCHEMAS).validate(result)
        return result

    async def run(self, action):
        command = ast.literal_eval(action.command)  # lsprotocol reads an action's command as a string
        return await self.command(command["command"].removeprefix("checkpoint.server."), **command["arguments"][0])


def edited(text, edits):
    """For text in which a character is one unit."""
    lines = text.splitlines(keepends=True)
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = (len("".join(lines[: at.line])) + at.character for at in (edit.range.start, edit.range.end))
        text = text[:start] + edit.new_text + text[end:]
    return text


async def until(condition, problem=lambda: "it did not happen"):
    for _ in range(2000):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise AssertionError(problem())


@contextlib.asynccontextmanager
async def editor_for(project, *others, profile="neovim@v0.11.0", encoding="utf-16", command=None):
    client = await pytest_lsp.ClientServerConfig(server_command=list(command or server_command())).start()
    editor = Editor(client, project)

    @client.feature(types.WORKSPACE_APPLY_EDIT)
    def apply_edit(params):
        editor.apply(params.edit)
        return types.ApplyWorkspaceEditResult(applied=True)

    @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
    def answer(params):
        editor.questions.append(params.message)
        wanted = editor.answers.pop(0) if editor.answers else None
        return wanted and next(action for action in params.actions if action.title.startswith(wanted))

    client.feature("checkpoint/changed")(lambda params: editor.changed.set())
    client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda params: None)
    capabilities = pytest_lsp.client_capabilities(profile) if profile else types.ClientCapabilities()
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    folders = [types.WorkspaceFolder(each.root.as_uri(), each.root.name) for each in (project, *others)]
    await client.initialize_session(types.InitializeParams(capabilities, workspace_folders=folders))
    try:
        yield editor
    finally:
        await client.shutdown_session()
        await client.stop()
