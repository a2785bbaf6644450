/** The rows and the tree view that the three views are made of. */
import * as vscode from "vscode";
import { type Children, RowTree } from "./rowTree";
import type { Target } from "./target";
import { coalesced, type Icon, plainText } from "./ui";

interface RowOptions extends Pick<vscode.TreeItem, "id" | "command"> {
  description?: string;
  tooltip?: string;
  icon?: Icon;
  /** The words that the menus in package.json go by. */
  traits?: (string | false)[];
  target?: Target;
  children?: Children;
  isOpen?: boolean;
}

export class Row extends vscode.TreeItem {
  readonly target?: Target;
  readonly children?: Children;

  constructor(label: string, { icon, traits, isOpen, description, ...options }: RowOptions) {
    const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    super(plainText(label), options.children ? (isOpen ? Expanded : Collapsed) : None);
    ({ id: this.id, command: this.command, target: this.target, children: this.children } = options);
    this.description = description && plainText(description);
    this.tooltip = options.tooltip;
    this.contextValue = traits?.filter(Boolean).join(" ");
    this.iconPath = icon && new vscode.ThemeIcon(icon[0], icon[1] ? new vscode.ThemeColor(icon[1]) : undefined);
    this.accessibilityInformation = { label: [label, description].filter(Boolean).join(", ") };
  }
}

/** Each view's top rows, by its id. The extension exports this, since the editor has no API that reads a view. */
export const topRows = new Map<string, Children>();

/** Creates a tree view. `top` is called only while the view is visible, and only the rows that differ are drawn again. */
export function createView(id: string, top: Children, onDidChange: vscode.Event<void>): vscode.TreeView<Row> {
  topRows.set(id, top);
  const tree = new RowTree(top);
  const view = vscode.window.createTreeView(id, { treeDataProvider: tree });
  let isDue = false;
  const updateIfDue = coalesced(async () => {
    if (!isDue || !view.visible) return;
    isDue = false;
    await tree.update();
  }, 0);
  view.onDidChangeVisibility(updateIfDue);
  onDidChange(() => {
    isDue = true;
    updateIfDue();
  });
  return view;
}

export function extensionCommand(name: string, target?: Target): vscode.Command {
  return { title: name, command: `checkpoint.${name}`, arguments: target ? [target] : [] };
}
