/** Helpers that several commands share. */
import * as vscode from "vscode";
import type { Report } from "./types";

export type Icon = readonly [name: string, colour?: string];

const [QUIET, WARNING, ERROR] = ["descriptionForeground", "list.warningForeground", "list.errorForeground"];
/** By the server's word for the state of a note or a conversation. */
const STATE_ICONS: Record<string, Icon> = {
  checking: ["ellipsis", QUIET],
  verified: ["pass", "testing.iconPassed"],
  stale: ["warning", WARNING],
  incomplete: ["error", ERROR],
  done: ["archive", QUIET],
  merged: ["git-merge", QUIET],
  deleted: ["trash", WARNING],
  "not checked out": ["git-branch", QUIET],
  working: ["comment-discussion", "editorInfo.foreground"],
  active: ["comment-discussion", "editorInfo.foreground"],
  "cut off": ["debug-disconnect", ERROR],
  "usage limit": ["watch", WARNING],
  unfinished: ["comment-discussion", WARNING],
  ended: ["comment-discussion", QUIET],
};

export function iconOf(state: string): Icon {
  return STATE_ICONS[state] ?? ["circle-large-outline", QUIET];
}

/** Returns the text cut to the width of about that many average letters. */
export function shortened(text: string, width: number): string {
  const characters = [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
  let used = 0;
  const fitting = characters.filter((each) => (used += widthOf(each)) <= width);
  return fitting.length < characters.length ? `${fitting.slice(0, -1).join("").trimEnd()}…` : text;
}

/** Returns a character's width in a proportional font, in average letters. From U+2E80 on, they are square. */
function widthOf(character: string): number {
  if (character >= "\u2e80") return 2;
  return /[\p{Lu}mw]/u.test(character) ? 1.5 : /[\p{P} fijlrt]/u.test(character) ? 0.65 : 1.15;
}

/** Returns the text on one line, in which notifications find no link and labels no icon. */
export function plainText(text: string): string {
  return text.replace(/\s+/g, " ").replaceAll("](", "] (").replaceAll("$(", "$\u200b(");
}

export function plural(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** Returns the folder that holds `near` or the active editor, or the only one, or the one that the user picks. */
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

/** Whether two URIs name the same file. The server may spell one otherwise than the editor does. */
export function isFile(uri: vscode.Uri, wanted: string): boolean {
  return uri.scheme === "file" && uri.fsPath === vscode.Uri.parse(wanted).fsPath;
}

export function documentAt(uri: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => isFile(document.uri, uri));
}

export function openCommand(uri: string, line?: number | null): vscode.Command {
  const options = line ? { selection: new vscode.Range(line - 1, 0, line - 1, 0) } : {};
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), options] };
}

export async function closeTabs(uri: string): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof vscode.TabInputText && isFile(input.uri, uri)),
  );
}

/** Lets the server edit an open note, and saves it unless it had edits of its own, since agents read the file. */
export async function editAndSave<T>(uri: string, edit: () => Promise<T>): Promise<T> {
  const hadOwnEdits = documentAt(uri)?.isDirty;
  const result = await edit();
  if (!hadOwnEdits && documentAt(uri)?.isDirty) await documentAt(uri)?.save();
  return result;
}

/** Says what was done. The toast's Undo is a short cut to the one in the history, which stays. */
export function showReport(uri: string, report: Partial<Report> | null): void {
  if (!report?.message) return;
  const message = plainText(report.message.replaceAll("`", ""));
  // A toast with no button shows only the start of its text.
  const buttons = report.undo ? ["Undo"] : message.length > 50 ? ["OK"] : [];
  void vscode.window.showInformationMessage(message, ...buttons).then((choice) => {
    if (choice === "Undo") void vscode.commands.executeCommand("checkpoint.undo", { uri, from: report.undo });
  });
}

/** Runs a job once after any number of calls, and never twice at a time. */
export function coalesced(job: () => Promise<unknown>, pause: number): () => void {
  let [isDue, isRunning] = [false, false];
  const run = async () => {
    isRunning = true;
    while (isDue) {
      isDue = false;
      await job().catch(() => undefined);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    isRunning = false;
  };
  return () => {
    isDue = true;
    if (!isRunning) void run();
  };
}
