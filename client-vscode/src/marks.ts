/** A quiet mark beside the lines of code that the current checkpoint cites. */
import * as vscode from "vscode";
import type { Checkpoints } from "./checkpoints";
import type { Citation } from "./types";
import { isFile } from "./ui";

export function showMarks(checkpoints: Checkpoints): vscode.Disposable[] {
  const [usual, changed] = [markIn("editorInfo.foreground"), markIn("editorWarning.foreground")];
  const draw = (editor: vscode.TextEditor) => {
    const isOn = vscode.workspace.getConfiguration("checkpoint", editor.document).get("markCitedLines");
    const all = isOn ? checkpoints.folders.flatMap((folder) => folder.citations) : [];
    const here = all.filter(({ uri }) => isFile(editor.document.uri, uri));
    editor.setDecorations(usual, here.filter(({ state }) => state !== "changed").map(decoration));
    editor.setDecorations(changed, here.filter(({ state }) => state === "changed").map(decoration));
  };
  const drawAll = () => vscode.window.visibleTextEditors.forEach(draw);
  // The server counts lines as they are on disk. In an edited file, the editor has moved the marks along.
  const drawSaved = () => vscode.window.visibleTextEditors.filter((each) => !each.document.isDirty).forEach(draw);
  return [
    ...[usual, changed],
    checkpoints.onDidChange(drawSaved),
    vscode.window.onDidChangeVisibleTextEditors(drawAll),
    // A file that is read anew from disk loses the marks on the lines that were replaced.
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => document.uri.scheme === "file" && !document.isDirty && drawSaved(),
    ),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("checkpoint") && drawAll()),
  ];
}

/** Creates a dotted left border. An icon in the gutter would be in the way of breakpoints. */
function markIn(colour: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderWidth: "0 0 0 2px",
    borderStyle: "dotted",
    borderColor: new vscode.ThemeColor(colour),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

function decoration({ first, last, hover, note, note_line }: Citation): vscode.DecorationOptions {
  const place = vscode.Uri.parse(note).with({ fragment: `L${note_line}` });
  const hoverMessage = new vscode.MarkdownString(`${hover} [Open the note](<${place.toString()}>)`);
  return { range: new vscode.Range(first - 1, 0, last - 1, Number.MAX_SAFE_INTEGER), hoverMessage };
}
