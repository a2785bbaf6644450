/** Whether a workspace may have checkpoints, which decides whether Python is started unasked. */
import path from "node:path";
import * as vscode from "vscode";
import dialects from "../../schemas/dialects.json";
import notes from "../../schemas/notes.json";
import { coalesced } from "./ui";

export const DRAFT_NAME = "CHECKPOINT_DRAFT.md";

const anyCase = (glob: string) =>
  glob.replace(/\[.*?\]|[a-z]/gi, (part) => (part.length > 1 ? "?" : `[${part.toLowerCase()}${part.toUpperCase()}]`));
const conventions = notes.conventions.flatMap((convention) => convention.files);
const locations = Object.values(dialects).flatMap((dialect) => dialect.locations);
const configs = [".checkpoint.toml", ".session/config.json", ".agents.yml"];
const names = [...locations, ...conventions, ...notes.start_editor_for].map(anyCase);
const GLOB = `**/{${[...names, ...notes.rule_files, ...configs].join(",")}}`;

/** The documents that the server is told of. It decides which are notes. */
export const DOCUMENTS = [
  { scheme: "file", language: "markdown" },
  // The editor gives some of these a language of their own.
  ...notes.rule_files.map((glob) => ({ scheme: "file", pattern: `**/${glob}` })),
  ...["*.txt", ...conventions.filter((glob) => !/\.(md|txt)$/.test(glob))].map((glob) => ({
    scheme: "file",
    pattern: `**/${anyCase(glob)}`,
  })),
];

export async function mayHaveCheckpoints(): Promise<boolean> {
  return (await vscode.workspace.findFiles(GLOB, "**/node_modules/**", 1)).length > 0;
}

/** Calls back once, when the first checkpoint may have appeared. */
export function onFirstNote(listener: () => void): vscode.Disposable {
  const found = () => {
    watching.dispose();
    listener();
  };
  const search = coalesced(async () => (await mayHaveCheckpoints()) && found(), 2000);
  const files = vscode.workspace.createFileSystemWatcher(GLOB, false, true, true);
  const anything = vscode.workspace.createFileSystemWatcher("**", false, true, true);
  const watching = vscode.Disposable.from(
    ...[files, anything],
    files.onDidCreate(found),
    // Of a new folder and the files in it, the editor may report the folder alone.
    anything.onDidCreate((uri) => path.extname(uri.path) === "" && setTimeout(search, 500)),
    vscode.workspace.onDidChangeWorkspaceFolders(search),
  );
  return watching;
}
