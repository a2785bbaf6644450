/** Folding our header away when a note opens. The server's only fold is that one. */
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { FoldingRangeProviderMiddleware } from "vscode-languageclient";

/** The editor drops a fold that is asked for while it is still gathering the ranges. */
const PAUSES_MS = [0, 200, 400, 800, 1600];

export class HeaderFolds {
  private readonly waiting = new WeakMap<vscode.TextDocument, vscode.FoldingRange>();
  private readonly seen = new WeakSet<vscode.TextDocument>();
  private readonly listener = vscode.window.onDidChangeActiveTextEditor(() => this.fold());

  readonly middleware: FoldingRangeProviderMiddleware = {
    provideFoldingRanges: async (document, context, token, next) => {
      const ranges = await next(document, context, token);
      if (ranges?.[0] && !this.seen.has(document)) {
        this.seen.add(document);
        this.waiting.set(document, ranges[0]);
        void this.fold();
      }
      return ranges;
    },
  };

  dispose(): void {
    this.listener.dispose();
  }

  /** Folds the header in the active editor, the only one that can be folded, unless its cursor is in the header. */
  private async fold(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const header = editor && this.waiting.get(editor.document);
    if (!header || editor.viewColumn === undefined) return;
    this.waiting.delete(editor.document);
    for (const pause of PAUSES_MS) {
      await sleep(pause);
      const { line } = editor.selection.active;
      if (editor !== vscode.window.activeTextEditor || (line > header.start && line <= header.end)) return;
      if (editor.visibleRanges.some((range) => range.end.line === header.start)) return;
      await vscode.commands.executeCommand("editor.fold", {
        levels: 1,
        direction: "down",
        selectionLines: [header.start],
      });
    }
  }
}
