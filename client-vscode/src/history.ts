/** The history in the side bar: versions as rows, their preview, and Recent Actions with its undo. */
import * as vscode from "vscode";
import { type Checkpoints, nameOf } from "./checkpoints";
import { Row, extensionCommand, createView } from "./rows";
import type { Server } from "./server";
import type { Target } from "./target";
import type { Arguments, Version } from "./types";
import { chooseFolder, plural, plainText } from "./ui";
import { showDiffs, type Views } from "./views";

const MOST_ROWS = 100;

/** Returns a row for each version of one checkpoint. */
export async function versionRows(server: Server, target: Target): Promise<Row[]> {
  const rows = (await versions(server, target)).slice(0, MOST_ROWS).map((each) => rowOf(target.uri, each, each.title));
  return rows.length ? rows : [new Row("No versions are stored on this machine", {})];
}

export function showRecentActions(server: Server, checkpoints: Checkpoints): vscode.Disposable {
  const rowsOf = async (uri: string) =>
    (await versions(server, { uri, undo: true })).map((each) => rowOf(uri, each, headline(each), "action"));
  const top = () => {
    const roots = server.isRunning ? checkpoints.folders.map(({ root }) => root) : [];
    if (roots.length === 1) return rowsOf(roots[0] as string);
    return roots.map((root) => new Row(nameOf(root), { id: root, children: () => rowsOf(root), isOpen: true }));
  };
  return createView("checkpoint.actions", top, checkpoints.onDidChange);
}

export async function pickAction(server: Server, near?: string): Promise<Target | undefined> {
  const uri = (await chooseFolder(near))?.uri.toString();
  if (!uri) return undefined;
  const items = (await versions(server, { uri, undo: true })).map((each) => ({
    label: plainText(headline(each)),
    description: each.age,
    detail: plainText(each.summary),
    from: each.id,
  }));
  if (items.length === 0) return void vscode.window.showInformationMessage("There is nothing to undo.");
  const picked = await vscode.window.showQuickPick(items, { placeHolder: "Undo what?", ignoreFocusOut: true });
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

function headline({ title, name }: Version): string {
  return name ? `${title}: ${name}` : title;
}

function rowOf(uri: string, version: Version, label: string, kind = "version"): Row {
  const { id, time, age, path, summary, files } = version;
  const target = { uri, from: id, name: path ?? undefined };
  return new Row(label, {
    description: [age, summary.replaceAll("`", "")].filter(Boolean).join(" · "),
    tooltip: [new Date(time).toLocaleString(), summary, files && `With ${plural(files, "work file")}`]
      .filter(Boolean)
      .join("\n"),
    icon: ["git-commit"],
    traits: [kind, path !== null && "text", files > 0 && "snapshot"],
    target,
    command: path === null ? undefined : extensionCommand("previewVersion", target),
  });
}
