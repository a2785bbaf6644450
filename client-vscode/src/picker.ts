/** Asking which checkpoint or conversation a command from the palette is about. */
import * as vscode from "vscode";
import { type Checkpoints, nameOf } from "./checkpoints";
import type { LinesOfWork } from "./linesOfWork";
import type { Target } from "./target";
import type { Checkpoint } from "./types";
import { iconOf, plainText } from "./ui";

type Item = vscode.QuickPickItem & { target: Target };

export class Picker {
  constructor(
    private readonly checkpoints: Checkpoints,
    private readonly lines: LinesOfWork,
  ) {}

  /** Asks for a checkpoint of an open folder. */
  async checkpoint(placeHolder: string, filter = isLive): Promise<Target | undefined> {
    await this.checkpoints.reload();
    return this.pick(placeHolder, this.checkpointItems(filter));
  }

  /** Asks for any work that has a briefing: conversations and other work trees too, and with `elsewhere` all else. */
  async work(placeHolder: string, { elsewhere = false } = {}): Promise<Target | undefined> {
    await this.checkpoints.reload();
    await this.lines.reload();
    const rows = this.lines.all.filter(({ kind }) => elsewhere || kind !== "branch");
    const items = (isUrgent: boolean) =>
      rows
        .filter(({ needs_attention }) => needs_attention === isUrgent)
        .map(({ task, state, age, source, target }) => item(task, state, [age, source], target));
    const lost = elsewhere ? this.lostItems() : [];
    return this.pick(placeHolder, [...items(true), ...this.checkpointItems(isLive), ...lost, ...items(false)]);
  }

  /** Asks for a checkpoint that something else has deleted. */
  async lost(placeHolder: string): Promise<Target | undefined> {
    await this.checkpoints.reload(true);
    if (this.lostItems().length) return this.pick(placeHolder, this.lostItems());
    void vscode.window.showInformationMessage("No checkpoint is missing. The History view has every earlier version.");
    return undefined;
  }

  private checkpointItems(filter: (each: Checkpoint) => boolean): Item[] {
    const { all, folders } = this.checkpoints;
    return all
      .filter(filter)
      .toSorted((a, b) => Number(b.latest) - Number(a.latest))
      .map(({ title, state, short_age, name, root, uri, group, branch }) =>
        item(title, state, [short_age, name, group === "other" && branch, folders.length > 1 && nameOf(root)], { uri }),
      );
  }

  private lostItems(): Item[] {
    return this.checkpoints.folders.flatMap(({ root, recoverable }) =>
      recoverable.map(({ title, short_age, name, version }) =>
        item(title, "deleted", [short_age, name], { uri: root, from: version }),
      ),
    );
  }

  private async pick(placeHolder: string, items: Item[]): Promise<Target | undefined> {
    const options = { placeHolder, matchOnDetail: true, ignoreFocusOut: true }; // a tree that refreshes takes the focus
    if (items.length) return (await vscode.window.showQuickPick(items, options))?.target;
    if (this.checkpoints.all.length)
      void vscode.window.showInformationMessage("There is no checkpoint to which that applies.");
    else
      void vscode.window
        .showInformationMessage("There are no checkpoints here yet.", "Save a Checkpoint")
        .then((choice) => choice && vscode.commands.executeCommand("checkpoint.save"));
    return undefined;
  }
}

function item(task: string, state: string, facts: (string | false | null)[], target: Target): Item {
  const detail = plainText([state, ...facts].filter(Boolean).join(" · "));
  return { label: `$(${iconOf(state)[0]}) ${plainText(task)}`, detail, target };
}

function isLive(checkpoint: Checkpoint): boolean {
  return checkpoint.group !== "archived";
}
