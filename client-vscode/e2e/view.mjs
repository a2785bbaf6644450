// One of our side bar's views, read from the rows that the extension gives the editor.
import assert from "node:assert/strict";
import { EXTENSION, rowMenu, viewId } from "./manifest.mjs";
import { matches, untilNone, untilSome } from "./waiting.mjs";

/**
 * A row is named by a string or a regular expression for its `text`, which is its label, a space and its description.
 * Rows inside open rows are found too. One inside a closed row needs a path, such as ["Archived", "refund-rounding"].
 */
export class View {
  constructor(bench, title) {
    [this.bench, this.id] = [bench, viewId(title)];
  }

  /** Shows the view, which starts the server. */
  show() {
    return this.bench.command(`${this.id}.focus`);
  }

  /**
   * Returns the rows as they are now, at the top or under the row at this path, from top to bottom. Each has `text`,
   * `label`, `description`, `tooltip`, `icon`, `contextValue`, `depth`, and the titles of its `actions` and `buttons`.
   */
  async rows(...path) {
    let rows = await this.#under(null);
    for (const name of path) {
      const parent = rows.find(({ text }) => matches(text, name));
      rows = parent ? await this.#under(parent.index) : [];
    }
    return rows;
  }

  /** Waits for the row, and returns it. */
  row(name) {
    const path = [name].flat();
    return untilSome(() => this.rows(...path.slice(0, -1)), path.at(-1));
  }

  noRow(name) {
    const path = [name].flat();
    return untilNone(() => this.rows(...path.slice(0, -1)), path.at(-1));
  }

  /** Starts the row's own command, as a click does. */
  async click(name) {
    await this.bench.run(
      function (vscode, index) {
        const { command, arguments: args = [] } = this[index].command;
        void vscode.commands.executeCommand(command, ...args);
      },
      (await this.row(name)).index,
    );
  }

  /** Starts the action with this title on the real row, once package.json offers it there. */
  async act(name, title) {
    const path = [name].flat();
    const offered = async () => {
      const row = (await this.rows(...path.slice(0, -1))).find(({ text }) => matches(text, path.at(-1)));
      return row?.menu.map((entry) => ({ ...entry, text: entry.title, index: row.index })) ?? [];
    };
    await this.row(name);
    const { command, index } = await untilSome(offered, new RegExp(`^${title.replace(/\W/g, "\\$&")}$`));
    await this.bench.run(
      function (vscode, command, index) {
        void vscode.commands.executeCommand(command, this[index]);
      },
      command,
      index,
    );
  }

  async #under(parent) {
    const { rows, isWorkspaceTrusted } = await this.bench.run(readRows, EXTENSION, this.id, parent);
    assert.ok(rows, `The extension has not created ${this.id}`);
    return rows.map((row) => {
      const menu = rowMenu({ view: this.id, viewItem: row.contextValue, isWorkspaceTrusted });
      const titles = (isInline) => menu.filter((each) => each.isInline === isInline).map(({ title }) => title);
      const text = [row.label, row.description].filter(Boolean).join(" ");
      return { ...row, text, menu, actions: titles(false), buttons: titles(true) };
    });
  }
}

async function readRows(vscode, extension, view, parent) {
  const read = async (children, depth) => {
    const rows = [];
    for (const row of (await children?.()) ?? []) {
      const { label, description, tooltip, contextValue, iconPath } = row;
      rows.push({ label, description, tooltip, contextValue, icon: iconPath?.id, depth, index: this.push(row) - 1 });
      if (row.collapsibleState === vscode.TreeItemCollapsibleState.Expanded)
        rows.push(...(await read(row.children, depth + 1)));
    }
    return rows;
  };
  const top = vscode.extensions.getExtension(extension).exports.topRows.get(view);
  const rows = top && (await read(parent === null ? top : this[parent].children, 0));
  return { rows, isWorkspaceTrusted: vscode.workspace.isTrusted };
}
