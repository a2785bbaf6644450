/**
 * Giving the editor a view's rows, and telling it which have changed.
 *
 * Two facts about the editor decide how. Once told that a list has changed, it forgets that list's rows but still shows
 * them until it has the new ones, and meanwhile an action on one gets no row. So the new rows are made first, and only
 * the lists and rows that differ are announced. And if an announcement reaches it together with a list that it had asked
 * for, it keeps that list, whose rows it has forgotten. So nothing is announced until it has taken in every answer.
 */
import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Row } from "./rows";

export type Children = () => Row[] | Promise<Row[]>;

/** A row, or the top of the view. */
interface Parent {
  readonly children?: Children;
}

export class RowTree implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly top: Parent;
  /** The lists that the editor has asked for. One that could not be made is undefined. */
  private readonly lists = new WeakMap<Parent, Promise<Row[] | undefined>>();
  private answers = 0;

  constructor(children: Children) {
    this.top = { children };
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(parent: Parent = this.top): Promise<Row[]> {
    const known = this.lists.get(parent) ?? Promise.resolve(undefined);
    const list = known.then((rows) => rows ?? parent.children?.() ?? []);
    this.lists.set(parent, list.catch(unknown));
    return list.finally(() => this.answers++);
  }

  /** Makes the rows anew, and announces what differs. One call must end before the next begins. */
  async update(): Promise<void> {
    const changed = await this.renew(this.top);
    if (changed.length === 0) return;
    await this.untilAnswersAreTakenIn();
    this.changed.fire(changed.includes(this.top) ? undefined : changed);
  }

  /** Renews the parent's list and those below it, and returns what must be drawn again. A row that stays keeps its object. */
  private async renew(parent: Parent): Promise<Parent[]> {
    if (!this.lists.has(parent)) return [];
    const before = await this.lists.get(parent);
    const fresh = await (async () => (await parent.children?.()) ?? [])().catch(unknown);
    const [unpaired, redrawn] = [[...(before ?? [])], [] as Parent[]];
    const rows = fresh?.map((row) => {
      const at = unpaired.findIndex((old) => isSameRow(old, row));
      const [old] = at < 0 ? [] : unpaired.splice(at, 1);
      if (old && !looksAlike(old, row)) redrawn.push(old);
      return old ? Object.assign(old, row) : row;
    });
    this.lists.set(parent, Promise.resolve(rows));
    const below = await Promise.all((rows ?? []).map((row) => this.renew(row)));
    const isSameList = rows && rows.length === before?.length && rows.every((row, at) => row === before[at]);
    return isSameList ? [...redrawn, ...below.flat()] : [parent];
  }

  /** The editor handles messages in order, so it has all answers that were sent before a command that it has run. */
  private async untilAnswersAreTakenIn(): Promise<void> {
    let answers;
    do {
      answers = this.answers;
      await nextTurn();
      await vscode.commands.executeCommand("noop");
    } while (answers !== this.answers);
  }
}

/** The editor knows a row by its id, or else by its label. */
function isSameRow(one: Row, other: Row): boolean {
  return (one.id ?? one.label) === (other.id ?? other.label) && one.collapsibleState === other.collapsibleState;
}

/** Whether the editor's copy of one would do for the other. It has no copy of `target` or `children`. */
function looksAlike(one: Row, other: Row): boolean {
  return isDeepStrictEqual(copyOf(one), copyOf(other));
}

function copyOf({ label, description, tooltip, iconPath, contextValue, command, accessibilityInformation }: Row) {
  // A URI caches its string forms in fields of its own, so it is compared as its text.
  const text = (value: unknown) => (value instanceof vscode.Uri ? value.toString() : value);
  const call = command && [command.command, command.arguments?.map(text)];
  return [label, description, tooltip, iconPath, contextValue, call, accessibilityInformation];
}

function unknown(): undefined {
  return undefined;
}
