/** Giving the editor's own agent our MCP server. */
import { readFileSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { launcherIn } from "./install";
import type { Server } from "./server";

interface CursorApi {
  mcp?: {
    registerServer(config: { name: string; server: { command: string; args: string[]; env: object } }): void;
    unregisterServer(name: string): void;
  };
}

export const cursor = (vscode as unknown as { cursor?: CursorApi }).cursor;

export function registerMcp(server: Server, storage: string): vscode.Disposable[] {
  if (cursor?.mcp) return registerWithCursor(server, cursor.mcp);
  if (!("registerMcpServerDefinitionProvider" in vscode.lm)) return [];
  const changed = new vscode.EventEmitter<void>();
  const provider: vscode.McpServerDefinitionProvider<vscode.McpStdioServerDefinition> = {
    onDidChangeMcpServerDefinitions: changed.event,
    // The command is found, or installed, only when the agent first wants the server.
    provideMcpServerDefinitions: () =>
      serversToRegister(".vscode").map(
        ({ name, args }) => new vscode.McpStdioServerDefinition(name, launcherIn(storage), args),
      ),
    resolveMcpServerDefinition: async (definition) =>
      Object.assign(definition, { command: (await server.start()).command }),
  };
  return [
    vscode.lm.registerMcpServerDefinitionProvider("checkpoint", provider),
    ...onWorkspaceChange(() => changed.fire()),
  ];
}

/** Registers with Cursor once our language server is running, since Cursor starts a registered server at once. */
function registerWithCursor(server: Server, mcp: NonNullable<CursorApi["mcp"]>): vscode.Disposable[] {
  let [names, registered] = [[] as string[], ""];
  const clear = () => names.forEach((name) => mcp.unregisterServer(name));
  const update = async () => {
    if (!server.isRunning) return;
    const [{ command }, servers] = [await server.start(), serversToRegister(".cursor")];
    const identity = JSON.stringify([command, servers]);
    if (identity === registered) return;
    registered = identity;
    clear();
    servers.forEach(({ name, args }) => mcp.registerServer({ name, server: { command, args, env: {} } }));
    names = servers.map(({ name }) => name);
  };
  return [server.onDidChange(update), ...onWorkspaceChange(() => void update()), { dispose: clear }];
}

/** Returns one server for each folder whose own mcp.json does not have ours already. */
function serversToRegister(settingsFolder: string): { name: string; args: string[] }[] {
  const isOn = vscode.workspace.isTrusted && vscode.workspace.getConfiguration("checkpoint").get("registerMcpServer");
  const folders = isOn ? (vscode.workspace.workspaceFolders ?? []) : [];
  return folders
    .filter((folder) => !hasOurServer(path.join(folder.uri.fsPath, settingsFolder, "mcp.json")))
    .map(({ name, uri }) => ({
      name: folders.length > 1 ? `Checkpoint (${name})` : "Checkpoint",
      args: ["mcp", "--root", uri.fsPath],
    }));
}

function hasOurServer(file: string): boolean {
  try {
    return /"checkpoint"\s*:/.test(readFileSync(file, "utf8"));
  } catch {
    return false;
  }
}

function onWorkspaceChange(listener: () => void): vscode.Disposable[] {
  const files = vscode.workspace.createFileSystemWatcher("**/{.vscode,.cursor}/mcp.json");
  const { onDidChangeWorkspaceFolders, onDidGrantWorkspaceTrust } = vscode.workspace;
  const events: vscode.Event<unknown>[] = [files.onDidCreate, files.onDidChange, files.onDidDelete];
  return [files, ...[...events, onDidChangeWorkspaceFolders, onDidGrantWorkspaceTrust].map((on) => on(listener))];
}
