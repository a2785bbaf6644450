/** The server's overview, shared by the side bar, the status bar, the marks and the pickers. */
import * as vscode from "vscode";
import { messageOf } from "./process";
import type { Server } from "./server";
import type { Checkpoint, Folder } from "./types";
import { coalesced, plainText } from "./ui";

export class Checkpoints {
  folders: Folder[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Reloads soon, if the server is running already. */
  readonly reloadSoon = coalesced(async () => {
    if (this.server.isRunning) await this.reload().catch((error) => this.server.log.warn(messageOf(error)));
  }, 100);

  constructor(private readonly server: Server) {}

  /** The checkpoints of all folders. Each folder's are newest first. */
  get all(): Checkpoint[] {
    return this.folders.flatMap((folder) => folder.checkpoints);
  }

  /** The latest checkpoint. In a multi-root workspace, that of the active editor's folder. */
  get latest(): Checkpoint | undefined {
    const active = vscode.window.activeTextEditor?.document.uri;
    const folder = active && vscode.workspace.getWorkspaceFolder(active);
    const latest = this.all.filter((each) => each.latest);
    return (
      latest.find((each) => vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(each.uri)) === folder) ?? latest[0]
    );
  }

  /** Asks the server for the overview. With `fresh`, what nothing is watching is checked too. */
  async reload(fresh = false): Promise<void> {
    const { folders } = await this.server.execute("overview", { fresh });
    if (JSON.stringify(folders) === JSON.stringify(this.folders)) return;
    this.folders = folders;
    this.changed.fire();
  }
}

export function nameOf(root: string): string {
  const uri = vscode.Uri.parse(root);
  return plainText(vscode.workspace.getWorkspaceFolder(uri)?.name ?? uri.path.split("/").at(-1) ?? "");
}
