/** The server's `status` for each folder: the work trees, their conversations, other branches and overlaps. */
import * as vscode from "vscode";
import type { Checkpoints } from "./checkpoints";
import { messageOf } from "./process";
import type { Server } from "./server";
import type { StatusRows, WorkRow } from "./types";
import { coalesced } from "./ui";

export class LinesOfWork {
  /** By the root of each folder. */
  private rows: Record<string, StatusRows> = {};
  private showsAll = false;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Reloads soon, if the server is running already. It takes longer than the overview, which does not wait for it. */
  readonly reloadSoon = coalesced(async () => {
    if (this.server.isRunning) await this.reload().catch((error) => this.server.log.warn(messageOf(error)));
  }, 500);

  constructor(
    private readonly server: Server,
    private readonly checkpoints: Checkpoints,
  ) {}

  of(root: string): StatusRows | undefined {
    return this.rows[root];
  }

  /** The conversations, and the notes that are in no open folder, each once and the newest first. */
  get all(): WorkRow[] {
    const roots = this.checkpoints.folders.map(({ root }) => root);
    const rows = Object.values(this.rows).flatMap(({ trees, branches }) => [
      ...trees.flatMap(({ uri, rows }, at) => (at > 0 && roots.includes(uri) ? [] : rows)),
      ...branches,
    ]);
    return [...new Map(rows.map((row) => [keyOf(row), row])).values()].sort((a, b) => b.time - a.time);
  }

  async reload(): Promise<void> {
    const ask = async (uri: string) => (await this.server.execute("status", { uri, all: this.showsAll })).rows;
    const entries = this.checkpoints.folders.map(async ({ root }) => [root, await ask(root)] as const);
    const rows = Object.fromEntries(await Promise.all(entries));
    if (JSON.stringify(rows) === JSON.stringify(this.rows)) return;
    this.rows = rows;
    await vscode.commands.executeCommand("setContext", "checkpoint.listed", true);
    this.changed.fire();
  }

  /** From now on, leaves out no older note, conversation or branch. */
  showAll(): Promise<void> {
    this.showsAll = true;
    return this.reload();
  }
}

export function keyOf({ target, time }: WorkRow): string {
  return target.conversation ?? (target.name ? `${target.name} ${time}` : target.uri);
}
