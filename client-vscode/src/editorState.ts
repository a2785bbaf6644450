/** Recording and reopening what is open: the splits, their tabs, and each tab's cursors and selections. */
import * as vscode from "vscode";
import type { EditorTab, Layout, SavedEditors, SavedTab } from "./types";

interface Place {
  line: number;
  column: number;
  selections?: string;
  /** When it last had the focus. */
  seen: number;
}

const [MOST_GROUPS, MOST_SELECTIONS] = [9, 50];

/** Remembers each tab's cursors, across reloads too, since the editor gives those of visible tabs only. */
export class EditorTracker {
  private readonly places: Record<string, Place>;
  private timer?: NodeJS.Timeout;
  private readonly listeners = [
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.remember(textEditor)),
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach((each) => this.remember(each))),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.remember(editor)),
  ];

  constructor(private readonly state: vscode.Memento) {
    this.places = { ...state.get<Record<string, Place>>("places") };
    vscode.window.visibleTextEditors.forEach((editor) => this.remember(editor));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.forEach((listener) => void listener.dispose());
  }

  /** Returns the tabs and the layout. The front tab of each group comes first, and of those the focused one. */
  async snapshot(): Promise<{ editors: EditorTab[]; layout?: Layout }> {
    const groups = vscode.window.tabGroups.all.filter((group) => Number(group.viewColumn) <= MOST_GROUPS);
    const stacks = groups.toSorted((a, b) => Number(b.isActive) - Number(a.isActive)).map((each) => this.stack(each));
    const editors = [...stacks.flatMap((stack) => stack.slice(0, 1)), ...stacks.flatMap((stack) => stack.slice(1))];
    if (groups.length < vscode.window.tabGroups.all.length) return { editors };
    return { editors, layout: await vscode.commands.executeCommand<Layout>("vscode.getEditorLayout") };
  }

  /** Returns a group's tabs, the most recently focused first. */
  private stack(group: vscode.TabGroup): EditorTab[] {
    const tabs = group.tabs.flatMap((tab, index) => {
      if (!(tab.input instanceof vscode.TabInputText) || tab.input.uri.scheme !== "file") return [];
      const { seen, ...place } = this.placeOf(tab.input.uri, group.viewColumn);
      const editor = { uri: tab.input.uri.toString(), group: group.viewColumn, tab: index + 1, ...place };
      return [{ editor, seen: tab.isActive ? Number.MAX_SAFE_INTEGER : seen }];
    });
    return tabs.sort((a, b) => b.seen - a.seen).map(({ editor }) => editor);
  }

  /** Returns a tab's remembered cursor, which it keeps when it moves to another group. */
  private placeOf(uri: vscode.Uri, group: number): Place {
    const [own, any] = [keyOf(uri, group), keyOf(uri)];
    return this.places[own] ?? this.places[any] ?? { line: 1, column: 1, seen: 0 };
  }

  private remember(editor: vscode.TextEditor): void {
    const { document, selection, selections, viewColumn } = editor;
    if (document.uri.scheme !== "file" || viewColumn === undefined) return;
    const ranges = selections
      .slice(0, MOST_SELECTIONS)
      .map(({ anchor, active }) => `${formatPosition(anchor)}-${formatPosition(active)}`);
    this.places[keyOf(document.uri, viewColumn)] = this.places[keyOf(document.uri)] = {
      line: selection.active.line + 1,
      column: selection.active.character + 1,
      selections: selections.length > 1 || !selection.isEmpty ? ranges.join(" ") : undefined,
      seen: Date.now(),
    };
    this.timer ??= setTimeout(() => this.store(), 300);
  }

  private store(): void {
    this.timer = undefined;
    const newest = Object.entries(this.places).sort(([, a], [, b]) => b.seen - a.seen);
    void this.state.update("places", Object.fromEntries(newest.slice(0, 400)));
  }
}

export async function reopen({ editors, layout }: SavedEditors): Promise<void> {
  if (layout) await vscode.commands.executeCommand("vscode.setEditorLayout", layout);
  const byTab = editors.toSorted((a, b) => (a.group ?? 1) - (b.group ?? 1) || (a.tab ?? 0) - (b.tab ?? 0));
  for (const editor of byTab) await show(editor);
  const fronts = editors.filter((editor) => editor === editors.find(({ group }) => group === editor.group));
  for (const editor of fronts.toReversed()) await show(editor);
}

/** Opens a tab. A cursor at the very start may mean that none was known, and is left to the editor's own memory. */
async function show({ uri, group, line, column, selections }: SavedTab): Promise<void> {
  const options = { viewColumn: group, preview: false };
  const editor = await vscode.window.showTextDocument(vscode.Uri.parse(uri), options).then(undefined, () => undefined);
  if (!editor || (line === 1 && column === 1 && !selections)) return;
  editor.selections = (selections ?? `${line}:${column}-${line}:${column}`).split(" ").map((text) => {
    const [fromLine = 0, fromColumn = 0, toLine = 0, toColumn = 0] = text.split(/[:-]/).map((each) => Number(each) - 1);
    return new vscode.Selection(fromLine, fromColumn, toLine, toColumn);
  });
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

function keyOf(uri: vscode.Uri, group = 0): string {
  return `${group} ${uri.toString()}`;
}

function formatPosition(position: vscode.Position): string {
  return `${position.line + 1}:${position.character + 1}`;
}
