/** Wiring. Everything about checkpoints themselves is decided by the server. */
import * as vscode from "vscode";
import { Activity } from "./activity";
import { registerMcp, setUpAgents } from "./agents";
import { Checkpoints } from "./checkpoints";
import { mayHaveCheckpoints, onFirstSign } from "./presence";
import { messageOf } from "./process";
import { restore, restoreFiles, undoRestoreFiles } from "./restore";
import { save } from "./save";
import { NotRunning, Server } from "./server";
import { Sidebar } from "./sidebar";
import { offerToResume, showStatus } from "./status";
import type { Target } from "./types";
import { plain, Views } from "./ui";
import { markDone, refresh, remove, saveAfterRenames, showChanges } from "./upkeep";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const [checkpoints, views, activity] = [new Checkpoints(server), new Views(), new Activity(server)];
  const tree = vscode.window.createTreeView("checkpoint.list", { treeDataProvider: new Sidebar(checkpoints) });
  const onPicked = (question: string, action: (target: Target) => Promise<void>) => async (given?: Target) => {
    const target = typeof given?.uri === "string" ? given : await checkpoints.pick(question);
    if (target) await action({ uri: target.uri });
  };
  const commands: Record<string, (target?: Target) => unknown> = {
    save: (target) => save(server, context.workspaceState, activity.failedCommand, target),
    restore: onPicked("Restore which checkpoint?", (target) => restore(server, views, target)),
    diff: onPicked("Show the changes since which checkpoint?", (target) => showChanges(server, views, target)),
    refresh: onPicked("Refresh which checkpoint?", (target) => refresh(server, views, target)),
    done: onPicked("Which checkpoint is done?", (target) => markDone(server, target)),
    delete: onPicked("Delete which checkpoint?", (target) => remove(server, target)),
    restoreFiles: onPicked("Restore the files of which checkpoint?", (target) => restoreFiles(server, target)),
    undoRestoreFiles: () => undoRestoreFiles(server),
    setUpAgents: () => setUpAgents(server),
    showLogs: () => server.log.show(),
    restartServer: () => server.restart(),
  };
  const restartIfWanted = () => server.wasWanted && server.restart();
  const reload = () => checkpoints.reloadSoon();
  const ageing = setInterval(() => vscode.window.state.focused && reload(), 60_000);

  context.subscriptions.push(
    ...Object.entries(commands).map(([name, command]) => register(name, command)),
    ...[tree, activity, checkpoints, server.log, { dispose: () => clearInterval(ageing) }],
    ...showStatus(checkpoints),
    ...saveAfterRenames(checkpoints),
    ...registerMcp(server, context.globalStorageUri.fsPath),
    ...onFirstSign(() => void server.start().catch(() => undefined)),
    vscode.workspace.registerTextDocumentContentProvider(Views.scheme, views),
    server.onDidChange(reload),
    tree.onDidChangeVisibility(reload),
    vscode.workspace.onDidSaveTextDocument(() => tree.visible && reload()),
    vscode.workspace.onDidChangeWorkspaceFolders(reload),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfWanted),
    vscode.workspace.onDidChangeConfiguration(
      (event) => ["path", "python"].some((key) => event.affectsConfiguration(`checkpoint.${key}`)) && restartIfWanted(),
    ),
  );
  greet(checkpoints, context.workspaceState).catch((error) => server.log.warn(messageOf(error)));
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

async function greet(checkpoints: Checkpoints, state: vscode.Memento): Promise<void> {
  if (!(await mayHaveCheckpoints())) return;
  await vscode.window.withProgress({ location: { viewId: "checkpoint.list" } }, () => checkpoints.reload());
  await offerToResume(checkpoints.latest, state);
}

function register(name: string, command: (target?: Target) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`checkpoint.${name}`, async (target?: Target) => {
    try {
      await command(target);
    } catch (error) {
      if (!(error instanceof NotRunning)) void vscode.window.showErrorMessage(plain(messageOf(error)));
    }
  });
}
