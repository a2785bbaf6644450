/** The editor's own agent: its MCP server, its chat, and "Checkpoint: Set Up Agents". */
import { readFileSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { launcherIn } from "./install";
import { run } from "./process";
import type { Server } from "./server";
import { chooseFolder, plain } from "./ui";

interface CursorApi {
  mcp?: {
    registerServer(config: { name: string; server: { command: string; args: string[]; env: object } }): void;
    unregisterServer(name: string): void;
  };
}

const cursor = (vscode as unknown as { cursor?: CursorApi }).cursor;
const HOSTS = {
  cursor: "Cursor",
  copilot: "Copilot",
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  opencode: "OpenCode",
  openclaw: "OpenClaw",
};
/** `init` ends by trying each hook and the MCP server. */
const INIT_TIMEOUT = 120_000;

export function registerMcp(server: Server, storage: string): vscode.Disposable[] {
  if (cursor?.mcp) return registerWithCursor(server, cursor.mcp);
  if (!("registerMcpServerDefinitionProvider" in vscode.lm)) return [];
  const changed = new vscode.EventEmitter<void>();
  const provider: vscode.McpServerDefinitionProvider<vscode.McpStdioServerDefinition> = {
    onDidChangeMcpServerDefinitions: changed.event,
    // The command is found, or installed, only when the agent first wants the server.
    provideMcpServerDefinitions: () =>
      wanted(".vscode").map(({ name, args }) => new vscode.McpStdioServerDefinition(name, launcherIn(storage), args)),
    resolveMcpServerDefinition: async (definition) =>
      Object.assign(definition, { command: (await server.start()).command }),
  };
  return [
    vscode.lm.registerMcpServerDefinitionProvider("checkpoint", provider),
    ...onWorkspaceChange(() => changed.fire()),
  ];
}

export async function setUpAgents(server: Server): Promise<void> {
  const folder = await chooseFolder();
  if (!folder) return;
  const items = Object.entries(HOSTS).map(([host, label]) => ({
    host,
    label,
    picked: host === (cursor ? "cursor" : "copilot"),
  }));
  const placeHolder = "Which agents should save and read checkpoints in this project?";
  const picked = await vscode.window.showQuickPick(items, { canPickMany: true, title: "Set up agents", placeHolder });
  if (!picked?.length) return;
  const { command, onPath } = await server.start();
  const args = ["init", ...picked.flatMap(({ host }) => ["--agent", host]), ...(onPath ? [] : ["--command", command])];
  const plan = await run(command, [...args, "--dry-run"], folder.uri.fsPath);
  if (!(await vscode.window.showInformationMessage("Set up these agents?", { modal: true, detail: plan }, "Set Up")))
    return;
  server.log.info(await run(command, args, folder.uri.fsPath, INIT_TIMEOUT));
  const names = picked.map(({ label }) => label).join(", ");
  if (await vscode.window.showInformationMessage(plain(`Checkpoint is set up for ${names}.`), "Details"))
    server.log.show();
}

/** Puts the text into the chat's input without submitting it. */
export async function prefillChat(text: string): Promise<void> {
  const link = `${vscode.env.uriScheme}://anysphere.cursor-deeplink/prompt?text=${encodeURIComponent(text)}`;
  try {
    if (!cursor)
      return await vscode.commands.executeCommand("workbench.action.chat.open", { query: text, isPartialQuery: true });
    // A Uri holds its query decoded once, so it is encoded twice for the link to keep "&" and "#".
    if (link.length <= 10_000 && (await vscode.env.openExternal(vscode.Uri.parse(link.replaceAll("%", "%25"))))) return;
  } catch {
    // No chat is installed.
  }
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage("The briefing is copied. Paste it into the chat.");
}

/** Cursor starts a server as soon as it is registered, so that waits until ours is running anyway. */
function registerWithCursor(server: Server, mcp: NonNullable<CursorApi["mcp"]>): vscode.Disposable[] {
  let [names, registered] = [[] as string[], ""];
  const clear = () => names.forEach((name) => mcp.unregisterServer(name));
  const update = async () => {
    if (!server.isRunning) return;
    const [{ command }, servers] = [await server.start(), wanted(".cursor")];
    const identity = JSON.stringify([command, servers]);
    if (identity === registered) return;
    registered = identity;
    clear();
    servers.forEach(({ name, args }) => mcp.registerServer({ name, server: { command, args, env: {} } }));
    names = servers.map(({ name }) => name);
  };
  return [server.onDidChange(update), ...onWorkspaceChange(() => void update()), { dispose: clear }];
}

/** One server for each folder whose own mcp.json does not have ours already. */
function wanted(settingsFolder: string): { name: string; args: string[] }[] {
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
