/** Activating the extension and connecting its parts. Everything about checkpoints themselves is decided by the server. */
import * as vscode from "vscode";
import { Activity } from "./activity";
import { Agents } from "./agents";
import { Briefing } from "./briefing";
import { Checkpoints } from "./checkpoints";
import { registerCommands } from "./commands";
import { onFirstConversation } from "./conversations";
import { CursorPlugin } from "./cursor";
import { EditorTracker } from "./editorState";
import { Drafts, showSaveButton } from "./draft";
import { LinesOfWork } from "./linesOfWork";
import { showHistory } from "./history";
import { showMarks } from "./marks";
import { registerMcp } from "./mcp";
import { DRAFT_NAME, mayHaveCheckpoints, onFirstNote } from "./presence";
import { messageOf } from "./process";
import { topRows } from "./rows";
import { Server } from "./server";
import { showSidebar } from "./sidebar";
import { offerToResume, showStatus } from "./status";
import { saveAfterRenames } from "./lifecycle";
import { Views } from "./views";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): { topRows: typeof topRows } {
  const [tracker, views] = [new EditorTracker(context.workspaceState), new Views()];
  const server = (running = new Server(context));
  const [checkpoints, activity, plugin] = [new Checkpoints(server), new Activity(server, tracker), new CursorPlugin()];
  const agents = new Agents(server, plugin);
  const drafts = new Drafts(server, tracker, () => activity.failedCommand);
  const media = vscode.Uri.joinPath(context.extensionUri, "media");
  const briefing = new Briefing(server, media, (uri) => (drafts.resumed = uri ?? undefined));
  const lines = new LinesOfWork(server, checkpoints);
  const sidebar = showSidebar(server, checkpoints, lines);

  const warn = (error: unknown) => server.log.warn(messageOf(error));
  const start = () => void server.start().catch(() => undefined);
  const startIfShown = () => (sidebar.visible || hasDraftTab()) && vscode.workspace.workspaceFolders && start();
  const restartIfStarted = () => server.wasStarted && server.restart();
  const recheck = () =>
    server.isRunning && vscode.window.state.focused && checkpoints.reload(sidebar.visible).catch(warn);
  const completeSetUp = () => void agents.completeWorkTrees().catch(warn);
  const recheckTimer = setInterval(() => void recheck(), 60_000);

  context.subscriptions.push(
    ...registerCommands({ server, checkpoints, lines, views, drafts, briefing, agents }),
    ...[sidebar, tracker, activity, agents, plugin, server.log, { dispose: () => clearInterval(recheckTimer) }],
    ...showStatus(checkpoints, lines),
    ...showMarks(checkpoints),
    ...saveAfterRenames(checkpoints),
    ...registerMcp(server),
    showHistory(server, checkpoints),
    briefing.register(),
    ...showSaveButton(),
    onFirstNote(start),
    onFirstConversation(server, context.storageUri, start),
    vscode.workspace.registerTextDocumentContentProvider(Views.scheme, views),
    server.onDidChange(checkpoints.reloadSoon),
    server.onDidChange(lines.reloadSoon),
    checkpoints.onDidChange(lines.reloadSoon),
    server.onDidChange(briefing.updateSoon),
    sidebar.onDidChangeVisibility(startIfShown),
    vscode.workspace.onDidSaveTextDocument(() => sidebar.visible && checkpoints.reloadSoon()),
    vscode.workspace.onDidChangeWorkspaceFolders(checkpoints.reloadSoon),
    vscode.workspace.onDidChangeWorkspaceFolders(completeSetUp),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfStarted),
    vscode.workspace.onDidGrantWorkspaceTrust(completeSetUp),
    vscode.workspace.onDidChangeConfiguration(
      (event) =>
        ["path", "python"].some((key) => event.affectsConfiguration(`checkpoint.${key}`)) && restartIfStarted(),
    ),
  );
  if (plugin.update() && vscode.workspace.workspaceFolders) start(); // the plugin's MCP server is registered once ours runs
  startIfShown();
  completeSetUp();
  loadAndOfferResume(checkpoints, context.workspaceState).catch(warn);
  return { topRows };
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

async function loadAndOfferResume(checkpoints: Checkpoints, state: vscode.Memento): Promise<void> {
  if (!(await mayHaveCheckpoints())) return;
  await checkpoints.reload();
  await offerToResume(checkpoints.latest, state);
}

function hasDraftTab(): boolean {
  return vscode.window.tabGroups.all.some(({ tabs }) => tabs.some(({ label }) => label === DRAFT_NAME));
}
