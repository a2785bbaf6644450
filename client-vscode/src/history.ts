/** The history in the side bar: what each version changed, its preview, and the ways back to it. */
import * as vscode from "vscode";
import { type Checkpoints, nameOf } from "./checkpoints";
import { Row, extensionCommand, createView } from "./rows";
import type { Server } from "./server";
import type { Target } from "./target";
import type { Arguments, Version } from "./types";
import { chooseFolder, plural, plainText } from "./ui";
import { showDiffs, type Views } from "./views";

const MOST_ROWS = 100;
const ICONS: Partial<Record<Version["event"], string>> = {
  turn: "comment-discussion",
  command: "terminal",
  autosave: "save",
  delete: "trash",
  prune: "trash",
  done: "archive",
  undelete: "discard",
  restore: "discard",
  rewind: "discard",
  undo: "discard",
};

/** Returns a row for each of the newest versions of one checkpoint, or of all. */
export async function versionRows(server: Server, uri: string, name?: string): Promise<Row[]> {
  const rows = (await versions(server, { uri, name, limit: MOST_ROWS })).map((each) => rowOf(uri, each, name));
  return rows.length || !name ? rows : [new Row("No versions are stored on this machine", {})];
}

export function showHistory(server: Server, checkpoints: Checkpoints): vscode.Disposable {
  const top = () => {
    const roots = server.isRunning ? checkpoints.folders.map(({ root }) => root) : [];
    if (roots.length === 1) return versionRows(server, roots[0] as string);
    return roots.map(
      (root) => new Row(nameOf(root), { id: root, children: () => versionRows(server, root), isOpen: true }),
    );
  };
  return createView("checkpoint.actions", top, checkpoints.onDidChange);
}

export async function pickAction(server: Server, near?: string): Promise<Target | undefined> {
  const uri = (await chooseFolder(near))?.uri.toString();
  if (!uri) return undefined;
  const items = (await versions(server, { uri, undo: true })).map(({ change, age, name, id }) => ({
    label: plainText(change),
    detail: plainText([age, name].filter(Boolean).join(" · ")),
    from: id,
  }));
  if (items.length === 0) return void vscode.window.showInformationMessage("There is nothing to undo.");
  const options = { placeHolder: "Undo what?", matchOnDetail: true, ignoreFocusOut: true };
  const picked = await vscode.window.showQuickPick(items, options);
  return picked && { uri, from: picked.from };
}

/** Shows the version's text beside the file as it is now. */
export async function previewVersion(server: Server, views: Views, { uri, from }: Target): Promise<void> {
  if (!from) return;
  const version = await server.execute("showVersion", { uri, from });
  const file = vscode.Uri.parse(version.uri);
  const [old, now] = [views.put(file.path, version.text, from), views.put(file.path, version.present, "now")];
  await showDiffs(`version ${from} ↔ now`, [{ file, old, new: now }]);
}

async function versions(server: Server, argument: Arguments["history"]): Promise<Version[]> {
  return (await server.execute("history", argument)).versions;
}

/** `within` is the checkpoint under whose row this one stands. */
function rowOf(uri: string, version: Version, within?: string): Row {
  const { id, time, age, event, name, path, title, change, files, can_undo, problem } = version;
  const target = { uri, from: id, name: path ?? undefined };
  const isTurn = (event === "turn" || event === "command") && !problem;
  const held = problem ? `No snapshot: ${problem}` : files > 0 && `With ${plural(files, "work file")}`;
  const click = isTurn ? "rewind" : path !== null && "previewVersion";
  return new Row(change, {
    id: `${uri} ${within} ${id}`,
    description: [age, !within && name].filter(Boolean).join(" · "),
    tooltip: [change, `${title}, ${new Date(time).toLocaleString()}`, held].filter(Boolean).join("\n"),
    icon: [ICONS[event] ?? "edit"],
    traits: [
      "version",
      can_undo && "action",
      isTurn && "turn",
      path !== null && "text",
      path !== null && files > 0 && "snapshot",
    ],
    target,
    command: click ? extensionCommand(click, target) : undefined,
  });
}
