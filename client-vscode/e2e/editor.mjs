// The editor's documents, tabs and terminals, through VS Code's API. Lines and columns count from 1.
import { until, untilNone, untilSome } from "./waiting.mjs";

export class Editor {
  constructor(bench) {
    this.run = (...args) => bench.run(...args);
  }

  /** Opens a file, by its full path or that in the first folder, in a tab that stays. */
  async open(file, line = 1, column = 1) {
    const open = async (vscode, file, line, column) => {
      const { Uri, Range, workspace, commands } = vscode;
      const uri = file.startsWith("/") ? Uri.file(file) : Uri.joinPath(workspace.workspaceFolders[0].uri, file);
      const selection = new Range(line - 1, column - 1, line - 1, column - 1);
      await commands.executeCommand("vscode.open", uri, { preview: false, selection });
      return uri.path;
    };
    const opened = await this.run(open, file, line, column);
    await until(async () => (await this.active())?.path === opened);
  }

  /** Returns the active text editor's `path`, `text`, `isDirty`, cursor `line` and `column`, and `selected` text. */
  active() {
    return this.run(({ window: { activeTextEditor: editor } }) => {
      if (!editor) return undefined;
      const { document, selection } = editor;
      const [line, column] = [selection.active.line + 1, selection.active.character + 1];
      const [text, selected] = [document.getText(), document.getText(selection)];
      return { path: document.uri.path, text, isDirty: document.isDirty, line, column, selected };
    });
  }

  /** Waits until the active editor's text matches. */
  shows(wanted) {
    return untilSome(async () => [(await this.active())?.text ?? ""], wanted);
  }

  /** Puts the cursor after the first occurrence of this text. */
  async moveTo(text) {
    await this.shows(text);
    await this.run(({ window: { activeTextEditor: editor }, Selection }, text) => {
      const place = editor.document.positionAt(editor.document.getText().indexOf(text) + text.length);
      editor.selection = new Selection(place, place);
      editor.revealRange(editor.selection);
    }, text);
  }

  /** Inserts text at the cursor. */
  insert(text) {
    return this.run(async ({ window: { activeTextEditor: editor } }, text) => {
      if (!(await editor.edit((edit) => edit.insert(editor.selection.active, text)))) throw new Error("Not edited");
    }, text);
  }

  /** Replaces the first match of a string or a regular expression in the active editor. */
  async replace(old, text) {
    const before = await this.shows(old);
    const found = old instanceof RegExp ? old.exec(before) : Object.assign([old], { index: before.indexOf(old) });
    const replace = async ({ window: { activeTextEditor: editor }, Range }, start, end, text) => {
      const range = new Range(editor.document.positionAt(start), editor.document.positionAt(end));
      if (!(await editor.edit((edit) => edit.replace(range, text)))) throw new Error("Not edited");
    };
    await this.run(replace, found.index, found.index + found[0].length, text);
  }

  /** Returns the active editor's diagnostics, each with its message as `text`, and `code`, `severity` and `line`. */
  diagnostics() {
    return this.run(({ window: { activeTextEditor: editor }, languages, DiagnosticSeverity }) =>
      (editor ? languages.getDiagnostics(editor.document.uri) : []).map(({ message, code, severity, range }) => ({
        text: message,
        code: code?.value ?? code,
        severity: DiagnosticSeverity[severity],
        line: range.start.line + 1,
      })),
    );
  }

  diagnostic(wanted) {
    return untilSome(() => this.diagnostics(), wanted);
  }

  noDiagnostic(wanted) {
    return untilNone(() => this.diagnostics(), wanted);
  }

  /** Returns the titles of the active editor's lenses. */
  lenses() {
    return this.run(async ({ window: { activeTextEditor: editor }, commands }) => {
      const asked = editor && commands.executeCommand("vscode.executeCodeLensProvider", editor.document.uri);
      const lenses = await asked?.catch((error) => (editor.document.isClosed ? [] : Promise.reject(error)));
      return (lenses ?? []).map(({ command }) => command?.title ?? "");
    });
  }

  lens(wanted) {
    return untilSome(() => this.lenses(), wanted);
  }

  /** Waits for a hover at the cursor, and returns its Markdown without the escapes. A decoration's is not among them. */
  hover(wanted) {
    const hovers = async ({ window: { activeTextEditor: editor }, commands }) => {
      const at = [editor.document.uri, editor.selection.active];
      const found = await commands.executeCommand("vscode.executeHoverProvider", ...at);
      return found.flatMap(({ contents }) => contents.map(({ value }) => value.replace(/\\(\W)/g, "$1")));
    };
    return untilSome(() => this.run(hovers), wanted);
  }

  /** Returns the light bulb's actions at the cursor, each with its title as `text`. */
  codeActions() {
    return this.run(async function ({ window: { activeTextEditor: editor }, commands }) {
      const at = [editor.document.uri, editor.selection];
      const actions = await commands.executeCommand("vscode.executeCodeActionProvider", ...at, undefined, 100);
      return actions.map((action) => ({ text: action.title, index: this.push(action) - 1 }));
    });
  }

  /** Waits for the action at the cursor, applies its edit, and starts its command. */
  async codeAction(wanted) {
    const { index } = await untilSome(() => this.codeActions(), wanted);
    await this.run(async function ({ workspace, commands }, index) {
      const { edit, command } = this[index];
      if (edit && !(await workspace.applyEdit(edit))) throw new Error("Not edited");
      if (command) void commands.executeCommand(command.command, ...(command.arguments ?? []));
    }, index);
  }

  /** Returns the tabs, each with its label as `text`, its `group`, and `isActive` for the one in front of all. */
  tabs() {
    return this.run(({ window }) =>
      window.tabGroups.all.flatMap(({ tabs, viewColumn, isActive }) =>
        tabs.map((tab) => ({ text: tab.label, group: viewColumn, isActive: isActive && tab.isActive })),
      ),
    );
  }

  activeTab(wanted) {
    return untilSome(async () => (await this.tabs()).filter(({ isActive }) => isActive), wanted);
  }

  noTab(wanted) {
    return untilNone(() => this.tabs(), wanted);
  }

  /** Returns the terminals, each with its name as `text`, and the `cwd`, `shellPath` and `shellArgs` that it was given. */
  terminals() {
    return this.run(({ window }) =>
      window.terminals.map(({ name, creationOptions: { cwd, shellPath, shellArgs } }) => ({
        text: name,
        cwd: cwd?.fsPath ?? cwd,
        shellPath,
        shellArgs,
      })),
    );
  }
}
