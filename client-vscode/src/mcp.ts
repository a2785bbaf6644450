/** Giving the editor's own agent our MCP server. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser/lib/esm/main.js";
import * as vscode from "vscode";
import { cursor, type CursorApi, inCursorsFolder } from "./cursor";
import { launcherIn } from "./install";
import type { Server } from "./server";

export function registerMcp(server: Server): vscode.Disposable[] {
  if (cursor?.mcp) return registerWithCursor(server, cursor.mcp);
  if (!("registerMcpServerDefinitionProvider" in vscode.lm)) return [];
  const changed = new vscode.EventEmitter<void>();
  const provider: vscode.McpServerDefinitionProvider<vscode.McpStdioServerDefinition> = {
    onDidChangeMcpServerDefinitions: changed.event,
    // The command is found, or installed, only when the agent first wants the server.
    provideMcpServerDefinitions: () =>
      serversToRegister(".vscode").map(
        ({ name, args }) => new vscode.McpStdioServerDefinition(name, launcherIn(server.storage), args),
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
    const [{ command }, servers] = [await server.start(), cursorHasOurs() ? [] : serversToRegister(".cursor")];
    const identity = JSON.stringify([command, servers]);
    if (identity === registered) return;
    registered = identity;
    clear();
    servers.forEach(({ name, args }) => mcp.registerServer({ name, server: { command, args, env: {} } }));
    names = servers.map(({ name }) => name);
  };
  const users = new vscode.RelativePattern(vscode.Uri.file(inCursorsFolder()), "mcp.json");
  const updateSoon = () => void update();
  return [
    server.onDidChange(update),
    ...onWorkspaceChange(updateSoon),
    ...onFileChange(users, updateSoon),
    { dispose: clear },
  ];
}

/** Whether Cursor has our server for every project: from the user's settings, or from an installed plugin. */
function cursorHasOurs(): boolean {
  const cache = inCursorsFolder("plugins", "cache");
  const sources = [inCursorsFolder("plugins", "local"), ...namesIn(cache).map((name) => path.join(cache, name))];
  return hasOurServer(inCursorsFolder("mcp.json")) || sources.some((each) => existsSync(path.join(each, "checkpoint")));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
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
    const settings = parse(readFileSync(file, "utf8")) as Record<string, { checkpoint?: unknown } | undefined>;
    return Boolean(settings.mcpServers?.checkpoint ?? settings.servers?.checkpoint);
  } catch {
    return false;
  }
}

function onWorkspaceChange(listener: () => void): vscode.Disposable[] {
  const { onDidChangeWorkspaceFolders, onDidGrantWorkspaceTrust } = vscode.workspace;
  const ofFiles = onFileChange("**/{.vscode,.cursor}/mcp.json", listener);
  return [...ofFiles, onDidChangeWorkspaceFolders(listener), onDidGrantWorkspaceTrust(listener)];
}

function onFileChange(pattern: vscode.GlobPattern, listener: () => void): vscode.Disposable[] {
  const files = vscode.workspace.createFileSystemWatcher(pattern);
  return [files, ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((on) => on(listener))];
}
