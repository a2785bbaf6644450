/** Saving: in a draft, as one line, or the open file as it is. */
import * as vscode from "vscode";
import type { EditorTracker } from "./editorState";
import { DRAFT_NAME } from "./presence";
import type { Server } from "./server";
import type { Target } from "./target";
import type { Results } from "./types";
import { chooseFolder, closeTabs, plural, documentAt, editAndSave, plainText, showReport, unsavedFiles } from "./ui";

export class Drafts {
  /** The checkpoint that was last resumed, from which the next draft goes on. */
  resumed?: string;
  private typedNote = "";

  constructor(
    private readonly server: Server,
    private readonly tracker: EditorTracker,
    private readonly failedCommand: () => string | undefined,
  ) {}

  async open(target?: Partial<Target>, undo = false): Promise<void> {
    const chosen = target?.uri ? target : await this.chooseDraftTarget(target?.fresh);
    if (!chosen) return;
    await saveDraftFiles();
    const facts = { problems: currentErrors(), failed_command: this.failedCommand() };
    const { uri, fresh, conversation } = chosen;
    const argument = { uri, fresh, conversation, resumed: this.resumed, undo, ...facts };
    const draft = await this.server.execute("openDraft", argument);
    this.resumed = undefined;
    await showDraft(draft.uri, new vscode.Position(draft.line - 1, draft.column - 1));
  }

  async save(target?: Target): Promise<void> {
    const uri = target?.uri ?? activeDraft();
    await saveDraftFiles();
    if (!uri || !(await offerToSaveFiles())) return;
    const argument = { uri, ...(await this.tracker.snapshot()), unsaved: unsavedFiles() };
    const saved = await this.server.execute("saveDraft", argument);
    if (!saved) return;
    await closeTabs(uri);
    void vscode.window.showInformationMessage(plainText(saved.message ?? ""), "Open").then((choice) => {
      if (choice) void vscode.window.showTextDocument(vscode.Uri.parse(saved.uri));
    });
  }

  async discard(target?: Target): Promise<void> {
    const uri = target?.uri ?? activeDraft();
    if (!uri) return;
    await saveDraftFiles();
    const { can_undo, root } = await this.server.execute("discardDraft", { uri });
    await closeTabs(uri);
    if (!can_undo) return;
    void vscode.window.showInformationMessage("The draft is discarded.", "Undo").then((choice) => {
      if (choice) void vscode.commands.executeCommand("checkpoint.reopenDraft", { uri: root });
    });
  }

  /** Asks for a line and adds it. What is typed is kept until it has been added. */
  async addNote(target?: Target): Promise<void> {
    const subject = target ? { uri: target.uri, path: relative(target.uri) } : await this.chooseNoteTarget();
    if (!subject) return;
    const { uri, path } = subject;
    const text = await vscode.window.showInputBox({
      title: `Add a note to ${path ? plainText(path) : "an autosave"}`,
      prompt: path ? "One dated line" : "This branch has no checkpoint, so the next save will take this line",
      placeHolder: "The sandbox gateway rejects amounts under 50 cents",
      value: this.typedNote,
      ignoreFocusOut: true,
      validateInput: (value) => void (this.typedNote = value),
    });
    if (!text) return;
    const noted = await this.server.execute("note", { uri, text, unsaved: unsavedFiles() });
    this.typedNote = "";
    showReport(uri, noted);
  }

  /** Returns the folder, or the checkpoint that the user picks if the server finds several that could be meant. */
  private async chooseDraftTarget(fresh?: boolean): Promise<Partial<Target> | undefined> {
    const uri = (await chooseFolder())?.uri.toString();
    if (!uri || fresh) return uri ? { uri, fresh } : undefined;
    await saveDraftFiles();
    const { checkpoints, draft } = await this.targets(uri);
    if (draft || checkpoints.length < 2) return { uri };
    const rows = [...checkpoints.map(asRow), { label: "$(add) New Checkpoint", uri, fresh: true }];
    return pick<vscode.QuickPickItem & Target>(rows, "Save into which checkpoint?");
  }

  private async chooseNoteTarget(): Promise<{ uri: string; path?: string } | undefined> {
    const uri = (await chooseFolder())?.uri.toString();
    if (!uri) return undefined;
    const { checkpoints } = await this.targets(uri);
    if (checkpoints.length < 2) return checkpoints[0] ?? { uri };
    return pick(checkpoints.map(asRow), "Add a note to which checkpoint?");
  }

  private targets(uri: string) {
    return this.server.execute("targets", { uri, resumed: this.resumed });
  }
}

function asRow({ uri, name, path, task }: Results["targets"]["checkpoints"][number]) {
  return { label: plainText(name), detail: plainText(task), uri, path };
}

async function pick<Row extends vscode.QuickPickItem>(rows: Row[], placeHolder: string): Promise<Row | undefined> {
  return vscode.window.showQuickPick(rows, { placeHolder, matchOnDetail: true, ignoreFocusOut: true });
}

function relative(uri: string): string {
  return vscode.workspace.asRelativePath(vscode.Uri.parse(uri));
}

/** Saves the open note in place, for the light bulb's Save. */
export async function saveFile(server: Server, { uri }: Target): Promise<void> {
  await documentAt(uri)?.save();
  showReport(uri, await editAndSave(uri, () => server.execute("save", { uri })));
}

/** Shows a button that saves the checkpoint while a draft is in front, since saving the file only keeps the draft. */
export function showSaveButton(): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("checkpoint.draft", vscode.StatusBarAlignment.Left);
  item.name = "Checkpoint Draft";
  item.text = `$(check) Save Checkpoint (${process.platform === "darwin" ? "⌘Enter" : "Ctrl+Enter"})`;
  item.command = "checkpoint.saveDraft";
  item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
  const update = () => (activeDraft() ? item.show() : item.hide());
  update();
  return [item, vscode.window.onDidChangeActiveTextEditor(update)];
}

/**
 * Opens a draft, after closing any tab that has an earlier one.
 * A branch's drafts all have one path, and typing into a buffer of the last one would end in a conflict.
 * `showTextDocument` would keep such a buffer alive for minutes after its tab has closed.
 */
async function showDraft(uri: string, cursor: vscode.Position): Promise<void> {
  const file = vscode.Uri.parse(uri);
  if (documentAt(uri)?.getText() !== new TextDecoder().decode(await vscode.workspace.fs.readFile(file)))
    await closeTabs(uri);
  const selection = new vscode.Range(cursor, cursor);
  await vscode.commands.executeCommand("vscode.open", file, { preview: false, selection });
}

function isDraft(document: vscode.TextDocument): boolean {
  return document.uri.scheme === "file" && document.uri.path.endsWith(`/${DRAFT_NAME}`);
}

export function activeDraft(): string | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && isDraft(document) ? document.uri.toString() : undefined;
}

async function saveDraftFiles(): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    if (isDraft(document) && document.isDirty) await document.save();
  }
}

async function offerToSaveFiles(): Promise<boolean> {
  const unsaved = unsavedFiles();
  if (unsaved.length === 0) return true;
  const [message, detail] = [
    `Save ${plural(unsaved.length, "unsaved file")} first?`,
    "A checkpoint records files as they are on disk.",
  ];
  const choice = await vscode.window.showWarningMessage(message, { modal: true, detail }, "Save All", "Leave Unsaved");
  return choice === "Save All" ? vscode.workspace.saveAll(false) : choice !== undefined;
}

function currentErrors() {
  return vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) =>
    diagnostics
      .filter((each) => each.severity === vscode.DiagnosticSeverity.Error && each.source !== "checkpoint")
      .slice(0, 3)
      .map((each) => ({ uri: uri.toString(), line: each.range.start.line + 1, message: each.message })),
  );
}
