/** Commands that the server runs by itself, asking any question that it has, and saving after a rename. */
import * as vscode from "vscode";
import type { Checkpoints } from "./checkpoints";
import type { Server } from "./server";
import type { Target } from "./target";
import { closeTabs, isFile, plainText, showReport, unsavedFiles } from "./ui";

export type ServerAction = "adopt" | "ignore" | "bringBack" | "delete" | "restoreFiles" | "undo" | "undelete";

export async function runOnServer(
  server: Server,
  name: ServerAction,
  target: Target & { undo?: boolean },
): Promise<void> {
  const argument = { from: "", ...target, ask: true, unsaved: unsavedFiles() };
  showReport(target.uri, await server.execute(name, argument));
}

/** Runs a command that moves or deletes a note, and closes its tabs. */
export async function runAndClose(
  server: Server,
  name: "done" | "unarchive" | "delete",
  { uri, conversation }: Target,
): Promise<void> {
  const report = await server.execute(name, { uri, conversation, unsaved: unsavedFiles() });
  await closeTabs(uri);
  showReport(uri, report);
}

/** Stops offering a conversation. The toast's Undo offers it again. */
export async function dismissConversation(server: Server, { uri, conversation }: Target): Promise<void> {
  const { message } = await server.execute("done", { uri, conversation });
  void vscode.window
    .showInformationMessage(plainText(message ?? ""), "Undo")
    .then((choice) => choice && vscode.commands.executeCommand("checkpoint.unarchive", { uri, conversation }));
}

/** Saves the checkpoints that a rename has edited, unless they had other edits, since agents read the file. */
export function saveAfterRenames(checkpoints: Checkpoints): vscode.Disposable[] {
  let alreadyUnsaved: string[] = [];
  const saveEdited = () => {
    for (const document of vscode.workspace.textDocuments) {
      const isCheckpoint = checkpoints.all.some(({ uri }) => isFile(document.uri, uri));
      if (isCheckpoint && document.isDirty && !alreadyUnsaved.includes(document.uri.toString())) void document.save();
    }
  };
  return [
    vscode.workspace.onWillRenameFiles(() => (alreadyUnsaved = unsavedFiles())),
    vscode.workspace.onDidRenameFiles(saveEdited),
  ];
}
