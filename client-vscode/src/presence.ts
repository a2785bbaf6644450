/** Whether a workspace may have checkpoints, which decides whether Python is started unasked. */
import * as vscode from "vscode";
import dialects from "../../schemas/dialects.json";

const anyCase = (glob: string) =>
  glob.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
const locations = Object.values(dialects)
  .flatMap((dialect) => dialect.locations)
  .map((glob) => (/[A-Z]/.test(glob) ? anyCase(glob.replace("[-_]", "?")) : glob));
const GLOB = `**/{${[...locations, ".checkpoint.toml", ".session/config.json", ".agents.yml"].join(",")}}`;

export async function mayHaveCheckpoints(): Promise<boolean> {
  return (await vscode.workspace.findFiles(GLOB, "**/node_modules/**", 1)).length > 0;
}

/** Calls back when a checkpoint may have appeared. */
export function onFirstSign(listener: () => void): vscode.Disposable[] {
  const watcher = vscode.workspace.createFileSystemWatcher(GLOB, false, true, true);
  const look = async () => (await mayHaveCheckpoints()) && listener();
  return [watcher, watcher.onDidCreate(listener), vscode.workspace.onDidChangeWorkspaceFolders(look)];
}
