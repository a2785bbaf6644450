/** Read-only documents, such as files as they were at a checkpoint, and the editor's own diffs of them. */
import * as vscode from "vscode";
import type { FileTexts, Overlap } from "./types";

export const NOT_SHOWN = "(Not shown: it is binary, or may hold secrets.)";

export interface Pair {
  file: vscode.Uri;
  old: vscode.Uri;
  new: vscode.Uri;
}

export class Views implements vscode.TextDocumentContentProvider {
  static readonly scheme = "checkpoint";
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "";
  }

  /** Stores a text and returns its URI. `version` is not in the path, or a diff would be shown as a rename. */
  put(path: string, text: string, version = ""): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: Views.scheme, path, query: version });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    return uri;
  }

  /** Pairs an earlier text with the file, which may be gone. */
  async pairWithFile(uri: string, old: string, version: string): Promise<Pair> {
    const file = vscode.Uri.parse(uri);
    return { file, old: this.put(file.path, old, version), new: await this.orEmpty(file) };
  }

  /** Pairs two texts of a file that the server has given, each under the name of its version. */
  pairOf({ uri, old, new: now }: FileTexts, oldVersion: string, newVersion: string): Pair {
    const file = vscode.Uri.parse(uri);
    const isShown = old !== null && now !== null;
    const [before, after] = isShown ? [old, now] : ["", NOT_SHOWN];
    return { file, old: this.put(file.path, before, oldVersion), new: this.put(file.path, after, newVersion) };
  }

  /** Compares a file in the first of these work trees with the same file in each of the others. */
  async compareWorkTrees({ path, trees }: Overlap): Promise<void> {
    const files = trees.map(({ root }) => vscode.Uri.joinPath(vscode.Uri.parse(root), path));
    const [first, ...others] = await Promise.all(files.map((file) => this.orEmpty(file)));
    const pairs = first ? others.map((other) => ({ file: other, old: first, new: other })) : [];
    await showDiffs(trees.map(({ title }) => title).join(" ↔ "), pairs);
  }

  private async orEmpty(file: vscode.Uri): Promise<vscode.Uri> {
    return vscode.workspace.fs.stat(file).then(
      () => file,
      () => this.put(file.path, "", "deleted"),
    );
  }
}

export async function showDiffs(title: string, pairs: Pair[], options?: vscode.TextDocumentShowOptions): Promise<void> {
  const [first, second] = pairs;
  if (second) {
    const resources = pairs.map((pair) => [pair.file, pair.old, pair.new]);
    await vscode.commands.executeCommand("vscode.changes", title, resources);
  } else if (first) {
    const label = `${first.file.path.split("/").at(-1)} (${title})`;
    await vscode.commands.executeCommand("vscode.diff", first.old, first.new, label, options);
  }
}
