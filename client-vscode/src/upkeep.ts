/** Showing changes, refreshing, finishing and deleting. */
import * as vscode from "vscode";
import type { Checkpoints } from "./checkpoints";
import type { Server } from "./server";
import type { Target } from "./types";
import { plain, unsavedFiles, type Views } from "./ui";

interface Changes {
  name: string;
  text: string;
  changes: { uri: string; path: string; summary: string; old: string | null }[];
}

export async function showChanges(server: Server, views: Views, target: Target): Promise<void> {
  const found = await server.ask<Changes>("diff", target);
  if (!(await openDiffs(views, found))) void vscode.window.showInformationMessage(plain(found.text));
}

export async function refresh(server: Server, views: Views, target: Target): Promise<void> {
  const found = await server.ask<Changes>("diff", target);
  if (await openDiffs(views, found)) {
    const question = plain(`Do the notes in ${found.name} still hold? Refreshing accepts these changes.`);
    if ((await vscode.window.showInformationMessage(question, "Refresh", "Cancel")) !== "Refresh") return;
  }
  const open = () =>
    vscode.workspace.textDocuments.find((each) => each.uri.fsPath === vscode.Uri.parse(target.uri).fsPath);
  const hadOwnEdits = open()?.isDirty;
  await server.ask("refresh", target);
  if (!hadOwnEdits && open()?.isDirty) await open()?.save();
  vscode.window.setStatusBarMessage(plain(`Refreshed ${found.name}`), 4000);
}

export async function markDone(server: Server, target: Target): Promise<void> {
  const { message } = await server.ask<{ message: string }>("done", target);
  await closeTabs(target);
  void vscode.window.showInformationMessage(plain(message.replaceAll("`", "")));
}

export async function remove(server: Server, target: Target): Promise<void> {
  await server.ask("delete", target);
  await closeTabs(target);
  const name = vscode.workspace.asRelativePath(vscode.Uri.parse(target.uri));
  if (await vscode.window.showInformationMessage(plain(`Deleted ${name}.`), "Undo"))
    await server.ask("undelete", target);
}

/** A rename leaves the server's edits unsaved, but agents read the file. Checkpoints that had no other edits are saved. */
export function saveAfterRenames(checkpoints: Checkpoints): vscode.Disposable[] {
  let alreadyUnsaved: string[] = [];
  const saveEdited = () => {
    for (const document of vscode.workspace.textDocuments) {
      const isCheckpoint = checkpoints.all.some(({ uri }) => vscode.Uri.parse(uri).fsPath === document.uri.fsPath);
      if (isCheckpoint && document.isDirty && !alreadyUnsaved.includes(document.uri.toString())) void document.save();
    }
  };
  return [
    vscode.workspace.onWillRenameFiles(() => (alreadyUnsaved = unsavedFiles())),
    vscode.workspace.onDidRenameFiles(saveEdited),
  ];
}

/** The editor's own diff, checkpoint time against now. Gives false if nothing has changed. */
async function openDiffs(views: Views, { name, text, changes }: Changes): Promise<boolean> {
  const pairs = new Map<string, [vscode.Uri, vscode.Uri, vscode.Uri]>();
  for (const { uri, path, old } of changes) {
    if (old === null) continue;
    const file = vscode.Uri.parse(uri);
    const present = await vscode.workspace.fs.stat(file).then(
      () => file,
      () => views.put(file.path, "", "deleted"),
    );
    pairs.set(path, [file, views.put(file.path, old, `at ${name}`), present]);
  }
  if (changes.some((change) => change.old === null)) {
    await vscode.window.showTextDocument(views.put(`/${name}.diff`, text), { preview: false });
  }
  const [first, second] = pairs;
  if (second) await vscode.commands.executeCommand("vscode.changes", `Since ${name}`, [...pairs.values()]);
  else if (first)
    await vscode.commands.executeCommand("vscode.diff", first[1][1], first[1][2], `${first[0]} (${name} ↔ now)`);
  return changes.length > 0;
}

async function closeTabs({ uri }: Target): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const { fsPath } = vscode.Uri.parse(uri);
  await vscode.window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === fsPath),
  );
}
