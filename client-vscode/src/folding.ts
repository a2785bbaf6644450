/** Folding our header away when a note opens. The server's only fold is that one. */
import * as vscode from "vscode";
import type { FoldingRangeProviderMiddleware } from "vscode-languageclient";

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
        setTimeout(() => this.fold());
      }
      return ranges;
    },
  };

  dispose(): void {
    this.listener.dispose();
  }

  /** Only the active editor can be folded. One that was opened at a line of the header is left so. */
  private fold(): void {
    const editor = vscode.window.activeTextEditor;
    const header = editor && this.waiting.get(editor.document);
    if (!header || editor.viewColumn === undefined) return;
    this.waiting.delete(editor.document);
    const { line } = editor.selection.active;
    if (line > header.start && line <= header.end) return;
    void vscode.commands.executeCommand("editor.fold", {
      levels: 1,
      direction: "down",
      selectionLines: [header.start],
    });
  }
}
