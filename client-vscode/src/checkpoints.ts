/** The server's list of checkpoints, shared by the side bar, the status bar and the pickers. */
import * as vscode from "vscode";
import { messageOf } from "./process";
import type { Server } from "./server";
import type { Checkpoint, Target } from "./types";
import { plain, STATUS_ICONS } from "./ui";

export class Checkpoints {
  /** Newest first. */
  all: Checkpoint[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: Server) {}

  /** In a multi-root workspace, that of the active editor's folder. */
  get latest(): Checkpoint | undefined {
    const active = vscode.window.activeTextEditor?.document.uri;
    const folder = active && vscode.workspace.getWorkspaceFolder(active);
    const latest = this.all.filter((each) => each.latest);
    return (
      latest.find((each) => vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(each.uri)) === folder) ?? latest[0]
    );
  }

  /** Never starts the server. */
  reloadSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.server.isRunning) this.reload().catch((error) => this.server.log.warn(messageOf(error)));
    }, 150);
  }

  async pick(placeHolder: string): Promise<Target | undefined> {
    await this.reload();
    if (this.all.length === 0) {
      const choice = await vscode.window.showInformationMessage(
        "There are no checkpoints here yet.",
        "Save a Checkpoint",
      );
      return void (choice && vscode.commands.executeCommand("checkpoint.save"));
    }
    const items = this.all
      .toSorted((a, b) => Number(b.latest) - Number(a.latest))
      .map((each) => ({
        label: `$(${STATUS_ICONS[each.status][0]}) ${plain(each.name)}`,
        description: describe(each),
        detail: plain(each.task),
        uri: each.uri,
      }));
    return vscode.window.showQuickPick(items, { placeHolder, matchOnDetail: true });
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  async reload(): Promise<void> {
    const all = (await this.server.ask<{ checkpoints: Checkpoint[] }>("list")).checkpoints.toReversed();
    if (JSON.stringify(all) === JSON.stringify(this.all)) return;
    this.all = all;
    this.changed.fire();
  }
}

export function describe(checkpoint: Checkpoint): string {
  const isMultiRoot = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  const folder = isMultiRoot && vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(checkpoint.uri))?.name;
  const parts = [folder, checkpoint.latest && "latest", checkpoint.status, checkpoint.age, checkpoint.branch];
  return plain(parts.filter(Boolean).join(" · "));
}
