/** The server's overview, shared by the side bar, the status bar, the marks and the pickers. */
import * as vscode from "vscode";
import { messageOf } from "./process";
import type { Server } from "./server";
import type { Target } from "./target";
import type { Checkpoint, Folder } from "./types";
import { coalesced, plainText, STANDING_ICONS } from "./ui";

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
    await vscode.commands.executeCommand("setContext", "checkpoint.listed", true);
    this.changed.fire();
  }

  async pick(placeHolder: string, filter = isLive, others: (vscode.QuickPickItem & Target)[] = []) {
    const items = this.all
      .filter(filter)
      .toSorted((a, b) => Number(b.latest) - Number(a.latest))
      .map((each) => ({
        label: `$(${STANDING_ICONS[each.standing][0]}) ${plainText(each.name)}`,
        description: [this.folders.length > 1 && nameOf(each.root), describe(each)].filter(Boolean).join(" · "),
        detail: plainText(each.task),
        uri: each.uri,
      }));
    if (items.length + others.length > 0) {
      const options = { placeHolder, matchOnDetail: true, ignoreFocusOut: true }; // a tree that refreshes takes the focus
      const picked = await vscode.window.showQuickPick([...others, ...items], options);
      return picked && { uri: picked.uri };
    }
    if (this.all.length) void vscode.window.showInformationMessage("There is no checkpoint to which that applies.");
    else if (await vscode.window.showInformationMessage("There are no checkpoints here yet.", "Save a Checkpoint"))
      void vscode.commands.executeCommand("checkpoint.save");
    return undefined;
  }

  /** A pick for each folder that has unsaved work but no latest checkpoint, whose briefing would include that work. */
  get unsavedWithoutCheckpoint(): (vscode.QuickPickItem & Target)[] {
    return this.folders
      .filter(({ checkpoints }) => !checkpoints.some((each) => each.latest))
      .flatMap(({ root, unsaved }) => unsaved.slice(0, 1).map((work) => ({ uri: root, ...work })))
      .map(({ uri, title, host, age }) => ({
        uri,
        label: "$(edit-session) Unsaved work",
        description: `${host} · ${age}`,
        detail: plainText(title),
      }));
  }
}

export function describe({ latest, standing, age, branch, group }: Checkpoint): string {
  return plainText([group === "other" && branch, latest && "latest", standing, age].filter(Boolean).join(" · "));
}

export function nameOf(root: string): string {
  const uri = vscode.Uri.parse(root);
  return plainText(vscode.workspace.getWorkspaceFolder(uri)?.name ?? uri.path.split("/").at(-1) ?? "");
}

function isLive(checkpoint: Checkpoint): boolean {
  return checkpoint.group !== "archived";
}
