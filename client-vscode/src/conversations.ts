/** Whether an agent has worked in a folder, which decides whether the server is started where there is no note. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import notes from "../../schemas/notes.json";
import { messageOf, runForReport } from "./process";
import type { Server } from "./server";
import type { Results } from "./types";
import { coalesced } from "./ui";

const [PAUSE_MS, INTERVAL_MS] = [10_000, 60_000];

/**
 * Calls back when `checkpoint status` first finds a conversation. That command is run now, when the window gets the
 * focus, when a terminal's command ends, and each minute in a focused window, until the server has been started.
 */
export function onFirstConversation(server: Server, storage: vscode.Uri | undefined, listener: () => void) {
  const search = async () => {
    if (server.wasStarted || !vscode.workspace.isTrusted || !hasAgent(storage)) return;
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      if (await hasConversation(await server.command(), uri.fsPath)) return listener();
    }
  };
  const searchSoon = coalesced(() => search().catch((error) => server.log.warn(messageOf(error))), PAUSE_MS);
  const searchIfFocused = () => vscode.window.state.focused && searchSoon();
  const timer = setInterval(searchIfFocused, INTERVAL_MS);
  searchSoon();
  return vscode.Disposable.from(
    { dispose: () => clearInterval(timer) },
    vscode.window.onDidChangeWindowState(searchIfFocused),
    vscode.window.onDidEndTerminalShellExecution(searchSoon),
    vscode.workspace.onDidGrantWorkspaceTrust(searchSoon),
  );
}

/** Whether any agent keeps data on this machine, so that nothing is installed or run for a user who has none. */
function hasAgent(storage: vscode.Uri | undefined): boolean {
  return [
    ...notes.agent_folders.map((folder) => path.join(homedir(), folder)),
    ...notes.agent_variables.map(([name = "", below = ""]) => process.env[name] && path.join(process.env[name], below)),
    storage && path.join(storage.fsPath, "..", "chatSessions"), // the editor's own chats in this workspace
  ].some((place) => place && existsSync(place));
}

async function hasConversation(command: string, folder: string): Promise<boolean> {
  const status = await runForReport<Results["status"]>(command, ["status"], folder);
  return status.work_trees.some(({ conversations }) => conversations.length > 0);
}
