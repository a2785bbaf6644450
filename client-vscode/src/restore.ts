/** Restoring a checkpoint's context, and its files. */
import * as vscode from "vscode";
import { prefillChat } from "./agents";
import type { Server } from "./server";
import type { Cursor, Target } from "./types";
import { chooseFolder, count, plain, unsavedFiles, type Views } from "./ui";

interface Restored {
  checkpoint: { name: string };
  briefing: string;
  editors: Cursor[];
}

export async function restore(server: Server, views: Views, target: Target): Promise<void> {
  const { checkpoint, briefing, editors } = await server.ask<Restored>("restore", target);
  await vscode.window.showTextDocument(views.put(`/${checkpoint.name} briefing.md`, briefing), { preview: false });
  const question = plain(
    `Resume ${checkpoint.name}?${editors.length ? ` This reopens ${count(editors.length, "editor")}.` : ""}`,
  );
  const choice = await vscode.window.showInformationMessage(question, "Resume", "To Chat", "Copy", "Archive");
  if (choice === "Archive") await vscode.commands.executeCommand("checkpoint.done", target);
  if (choice === "Copy") await vscode.env.clipboard.writeText(briefing);
  if (choice === "Resume" || choice === "To Chat") await reopen(editors);
  if (choice === "To Chat") await prefillChat(briefing);
}

interface FilePlan {
  paths: string[];
  skipped: { path: string; detail: string }[];
}

export async function restoreFiles(server: Server, target: Target, undo = false): Promise<void> {
  const ask = (yes: boolean) => server.ask<FilePlan>("restoreFiles", { ...target, undo, yes, unsaved: unsavedFiles() });
  const { paths, skipped } = await ask(false);
  const left = skipped.map(({ path, detail }) => `${path} (${detail})`);
  if (paths.length === 0) {
    const message = left.length ? `Nothing to restore. Left alone: ${firstOf(left, 3).join(", ")}` : undefined;
    return void vscode.window.showInformationMessage(plain(message ?? "The files are already in that state."));
  }
  const question = `Overwrite ${count(paths.length, "file")} with ${undo ? "what was there before" : "the checkpoint's copy"}?`;
  const detail = [...firstOf(paths, 30), ...(left.length ? ["", "Left alone:", ...firstOf(left, 10)] : [])].join("\n");
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, "Overwrite"))) return;
  const written = (await ask(true)).paths;
  if (await vscode.window.showInformationMessage(`Restored ${count(written.length, "file")}.`, "Undo")) {
    await server.ask("restoreFiles", { ...target, undo: true, yes: true, unsaved: unsavedFiles() });
  }
}

export async function undoRestoreFiles(server: Server): Promise<void> {
  const folder = await chooseFolder();
  if (folder) await restoreFiles(server, { uri: folder.uri.toString() }, true);
}

function firstOf(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;
}

async function reopen(editors: Cursor[]): Promise<void> {
  for (const { uri, line, column } of editors.toReversed()) {
    const selection = new vscode.Range(line - 1, column - 1, line - 1, column - 1);
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri), { selection, preview: false });
  }
}
