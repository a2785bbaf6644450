/** Telling the server what the user is doing, for its autosaves. This never starts it. */
import * as vscode from "vscode";
import type { EditorTracker } from "./editorState";
import { messageOf } from "./process";
import type { Server } from "./server";
import type { Arguments } from "./types";

const INTERRUPTED = 130;

export class Activity {
  failedCommand?: string;
  private timer?: NodeJS.Timeout;
  private readonly listeners = [
    vscode.window.onDidChangeTextEditorSelection(() => this.reportSoon()),
    vscode.window.tabGroups.onDidChangeTabs(() => this.reportSoon()),
    vscode.window.onDidEndTerminalShellExecution((event) => this.commandEnded(event)),
  ];

  constructor(
    private readonly server: Server,
    private readonly tracker: EditorTracker,
  ) {}

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.forEach((listener) => void listener.dispose());
  }

  private reportSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      for (const folder of vscode.workspace.workspaceFolders ?? []) this.report(folder, {});
    }, 2000);
  }

  private commandEnded({ execution, exitCode }: vscode.TerminalShellExecutionEndEvent): void {
    const command = execution.commandLine.value;
    if (!command || exitCode === undefined || exitCode === INTERRUPTED) return;
    if (exitCode !== 0) this.failedCommand = command;
    else if (command === this.failedCommand) this.failedCommand = undefined;
    const folder = execution.cwd
      ? vscode.workspace.getWorkspaceFolder(execution.cwd)
      : vscode.workspace.workspaceFolders?.[0];
    if (folder) this.report(folder, { command, exit_code: exitCode });
  }

  private report(folder: vscode.WorkspaceFolder, terminal: Arguments["activity"]): void {
    if (!this.server.isRunning) return;
    this.tracker
      .snapshot()
      .then((state) => this.server.execute("activity", { uri: folder.uri.toString(), ...state, ...terminal }))
      .catch((error) => this.server.log.warn(messageOf(error)));
  }
}
