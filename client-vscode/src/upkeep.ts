/** Commands that the server carries out whole, after any question of its own. */
import * as vscode from "vscode";
import type { Checkpoints } from "./checkpoints";
import type { Server } from "./server";
import type { Report, Target } from "./types";
import { closeTabs, isFile, tell, unsavedFiles } from "./ui";

export async function carryOut(server: Server, verb: string, target: Target & { undo?: boolean }): Promise<void> {
  tell(target.uri, await server.ask<Report | null>(verb, { ...target, ask: true, unsaved: unsavedFiles() }));
}

/** For a command after which the file is gone from its place. */
export async function takeAway(server: Server, verb: string, { uri }: Target, message?: string): Promise<void> {
  const report = await server.ask<Report>(verb, { uri, unsaved: unsavedFiles() });
  await closeTabs(uri);
  tell(uri, { ...report, message: message ?? report.message });
}

/** A rename leaves the server's edits unsaved, but agents read the file. Checkpoints that had no other edits are saved. */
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
