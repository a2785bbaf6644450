/** Showing what has changed since a checkpoint or in a commit, and accepting changes. */
import * as vscode from "vscode";
import type { Server } from "./server";
import type { Target } from "./target";
import type { Changes, Pending } from "./types";
import { editAndSave, plainText, showReport } from "./ui";
import { NOT_SHOWN, type Pair, showDiffs, type Views } from "./views";

export async function showChanges(server: Server, views: Views, target: Target): Promise<void> {
  const found = await changesOf(server, target);
  if (found.changes.length) await openDiffs(views, found);
  else void vscode.window.showInformationMessage(plainText(found.text));
}

export async function refresh(server: Server, views: Views, target: Target): Promise<void> {
  const found = await changesOf(server, target);
  const { uri } = target;
  // With nothing to accept, the server only says what is still stale.
  if (found.pending.length === 0) return showReport(uri, await server.execute("refresh", { uri, accept: [] }));
  const accept = await pickAccepted(found, await openDiffs(views, found));
  if (accept.length === 0) return;
  showReport(uri, await editAndSave(uri, () => server.execute("refresh", { uri, accept, ask: true })));
}

export async function showCommit(server: Server, views: Views, { uri, from }: Target): Promise<void> {
  if (!from) return;
  const { id, subject, files } = await server.execute("showCommit", { uri, commit: from });
  const title = plainText(`${id.slice(0, 7)} ${subject}`);
  if (files.length === 0) return void vscode.window.showInformationMessage(`${title}: no file here was changed.`);
  const pairs = files.map((each) => {
    const file = vscode.Uri.parse(each.uri);
    const old = views.put(file.path, each.old ?? "", `before ${id}`);
    return { file, old, new: views.put(file.path, each.new ?? NOT_SHOWN, id) };
  });
  await showDiffs(title, pairs);
}

/** Returns the changes in the files that the target names, or else in all. */
async function changesOf(server: Server, { uri, accept }: Target): Promise<Changes> {
  const found = await server.execute("diff", { uri });
  const isWanted = ({ path }: { path: string }) => accept?.some((each) => each.path === path) ?? true;
  return { ...found, changes: found.changes.filter(isWanted), pending: found.pending.filter(isWanted) };
}

/** Opens the editor's own diffs of then and now, and returns each path's pair. */
async function openDiffs(views: Views, { name, text, changes }: Changes): Promise<Map<string, Pair>> {
  const pairs = new Map<string, Pair>();
  for (const { uri, path, old } of changes) {
    if (old !== null) pairs.set(path, await views.pairWithFile(uri, old, `at ${name}`));
  }
  if (changes.some((change) => change.old === null)) {
    await vscode.window.showTextDocument(views.put(`/${name}.diff`, text), { preview: false });
  }
  await showDiffs(`since ${name}`, [...pairs.values()]);
  return pairs;
}

/** Asks which files to accept. Moving through the list shows each file's diff by itself. */
function pickAccepted({ name, pending }: Changes, pairs: Map<string, Pair>): Promise<Pending[]> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & Pending>();
  picker.title = plainText(`Refresh ${name}: accept the files for which the note still holds`);
  picker.placeholder = "Arrow keys show each change, and Space unticks it";
  picker.canSelectMany = picker.ignoreFocusOut = true;
  picker.items = pending.map((each) => ({ ...each, label: plainText(each.summary) }));
  picker.selectedItems = picker.items;
  picker.onDidChangeActive(([item]) => {
    const pair = item && pairs.get(item.path);
    if (pair && pairs.size > 1) void showDiffs(`since ${name}`, [pair], { preserveFocus: true, preview: true });
  });
  return new Promise<Pending[]>((resolve) => {
    picker.onDidAccept(() => resolve([...picker.selectedItems]));
    picker.onDidHide(() => resolve([]));
    picker.show();
  }).finally(() => void picker.dispose());
}
