/** The rows and the tree view that the three views are made of. */
import * as vscode from "vscode";
import type { Target } from "./target";
import { type Icon, plainText } from "./ui";

const REMINDER_MS = 1000;

type Children = () => Row[] | Promise<Row[]>;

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

/**
 * Creates a tree view.
 * The editor can lose a change that arrives while it is fetching rows, which leaves open groups empty.
 * So a change after which it has not asked for the top rows is announced once more.
 */
export function createView(id: string, top: Children, onDidChange: vscode.Event<void>): vscode.TreeView<Row> {
  topRows.set(id, top);
  const changed = new vscode.EventEmitter<void>();
  let reminder: NodeJS.Timeout | undefined;
  onDidChange(() => {
    clearTimeout(reminder);
    reminder = setTimeout(() => changed.fire(), REMINDER_MS);
    changed.fire();
  });
  const getChildren = (row?: Row) => {
    if (row) return row.children?.();
    clearTimeout(reminder);
    return top();
  };
  return vscode.window.createTreeView(id, {
    treeDataProvider: { onDidChangeTreeData: changed.event, getChildren, getTreeItem: (row) => row },
  });
}

export function extensionCommand(name: string, target?: Target): vscode.Command {
  return { title: name, command: `checkpoint.${name}`, arguments: target ? [target] : [] };
}
