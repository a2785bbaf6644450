/** Small pieces that several commands share. */
import * as vscode from "vscode";
import type { Checkpoint, Cursor } from "./types";

export const STATUS_ICONS = {
  valid: ["pass", "testing.iconPassed"],
  stale: ["warning", "list.warningForeground"],
  incomplete: ["error", "list.errorForeground"],
  done: ["archive", "disabledForeground"],
} as const satisfies Record<Checkpoint["status"], readonly [string, string]>;

/** Text on one line, in which notifications find no link and labels no icon. */
export function plain(text: string): string {
  return text.replace(/\s+/g, " ").replaceAll("](", "] (").replaceAll("$(", "$\u200b(");
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** The folder of the active editor, or the only one, or the one that the user picks. */
export async function chooseFolder(near?: string): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error("Open a folder first: checkpoints belong to a project.");
  const uri = near ? vscode.Uri.parse(near) : vscode.window.activeTextEditor?.document.uri;
  const holding = uri && vscode.workspace.getWorkspaceFolder(uri);
  return holding ?? (folders.length === 1 ? folders[0] : vscode.window.showWorkspaceFolderPick());
}

export function unsavedFiles(): string[] {
  const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && !document.isUntitled);
  return unsaved.map((document) => document.uri.toString());
}

const cursors = new Map<string, vscode.Position>();

/** The editor tells the cursors of visible editors only, so those of the other tabs are remembered. */
export function rememberCursor(editor: vscode.TextEditor): void {
  cursors.set(editor.document.uri.toString(), editor.selection.active);
}

/** The open files, the active one first. */
export function openEditors(): Cursor[] {
  vscode.window.visibleTextEditors.forEach(rememberCursor);
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const uris = tabs.map((tab) => (tab.input instanceof vscode.TabInputText ? tab.input.uri : undefined));
  const files = [vscode.window.activeTextEditor?.document.uri, ...uris].filter((uri) => uri?.scheme === "file");
  return [...new Set(files.map(String))].map((uri) => {
    const cursor = cursors.get(uri) ?? new vscode.Position(0, 0);
    return { uri, line: cursor.line + 1, column: cursor.character + 1 };
  });
}

/** Read-only documents: briefings, and files as they were at a checkpoint. */
export class Views implements vscode.TextDocumentContentProvider {
  static readonly scheme = "checkpoint";
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "";
  }

  /** `version` tells texts of one path apart, since the editor shows a diff between two paths as a rename. */
  put(path: string, text: string, version = ""): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: Views.scheme, path, query: version });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    return uri;
  }
}
