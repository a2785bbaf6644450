/** The Checkpoints view, which shows what `status` does: work trees, other branches and overlaps, and the archive. */
import * as vscode from "vscode";
import { type Checkpoints, nameOf } from "./checkpoints";
import { keyOf, type LinesOfWork } from "./linesOfWork";
import { Row, extensionCommand, createView } from "./rows";
import type { Server } from "./server";
import type { Checkpoint, Folder, Overlap, TreeRows } from "./types";
import { type Icon, iconOf, openCommand } from "./ui";
import { checkpointRows, lostRow, workRow } from "./workRows";

export function showSidebar(server: Server, checkpoints: Checkpoints, lines: LinesOfWork): vscode.TreeView<Row> {
  const changed = new vscode.EventEmitter<void>();
  const top = () => (server.failure ? failureRows() : new TopRows(server, checkpoints.folders, lines).rows());
  const view = createView("checkpoint.list", top, changed.event);
  const update = () => {
    changed.fire();
    // Until the editor has fetched rows it shows the welcome text, which would be untrue and would take the focus.
    void vscode.commands.executeCommand("setContext", "checkpoint.isEmpty", top().length === 0);
    if ((view.message || undefined) !== server.failure) view.message = server.failure; // setting it delays the rows
  };
  checkpoints.onDidChange(update);
  lines.onDidChange(update);
  server.onDidChangeState(update);
  return view;
}

/** Makes the top rows. Two open folders may be work trees of one repository, whose other rows are shown once. */
class TopRows {
  private readonly shown: Set<string>;

  constructor(
    private readonly server: Server,
    private readonly folders: Folder[],
    private readonly lines: LinesOfWork,
  ) {
    this.shown = new Set(folders.map(({ root }) => root));
  }

  rows(): Row[] {
    const own = this.folders.map((folder) => ({ folder, rows: this.ownRows(folder) }));
    const others = this.folders.flatMap((folder) => this.otherRows(folder));
    if (others.length === 0 && own.every(({ rows }) => rows.length === 0)) return []; // the welcome text shows
    return [...own.map(({ folder, rows }) => this.ownTree(folder, rows)), ...others];
  }

  private ownTree({ root, branch }: Folder, rows: Row[]): Row {
    const [tree, isOneOfMany] = [this.lines.of(root)?.trees[0], this.folders.length > 1];
    const save = new Row("Save a Checkpoint", { icon: ["add"], command: extensionCommand("save", { uri: root }) });
    return new Row(isOneOfMany || !branch ? nameOf(root) : branch, {
      id: root,
      description: [isOneOfMany && branch, tree?.about ?? "here"].filter(Boolean).join(" · "),
      icon: ["folder-active"],
      children: () => (rows.length ? rows : [save]),
      isOpen: true,
    });
  }

  private ownRows(folder: Folder): Row[] {
    const { root, draft, recoverable } = folder;
    const [tree, notes] = [this.lines.of(root)?.trees[0], this.notesOf(folder)];
    const draftRow = (uri: string) =>
      new Row("Draft", {
        id: uri,
        description: "not saved yet",
        icon: ["edit"],
        traits: ["draft"],
        target: { uri },
        command: openCommand(uri),
      });
    return [
      ...(draft ? [draftRow(draft)] : []),
      ...recoverable.filter((each) => each.needs_attention).map((each) => lostRow(root, each)),
      ...(tree ? treeContents(tree) : []),
      ...checkpointRows(this.server, notes.own),
      ...group(root, "Autosaves", ["save"], checkpointRows(this.server, notes.autosaves)),
    ];
  }

  private otherRows(folder: Folder): Row[] {
    const { root, recoverable } = folder;
    const [status, notes] = [this.lines.of(root), this.notesOf(folder)];
    const isNew = (key: string) => !this.shown.has(key) && Boolean(this.shown.add(key));
    const trees = (status?.trees.slice(1) ?? []).filter(({ uri }) => isNew(uri));
    const branches = (status?.branches ?? []).filter((each) => isNew(keyOf(each)));
    const overlaps = (status?.overlaps ?? []).filter((each) => isNew(JSON.stringify(each)));
    const lost = recoverable.filter((each) => !each.needs_attention).map((each) => lostRow(root, each));
    const ofBranches = [...branches.map(workRow), ...checkpointRows(this.server, notes.ofOtherBranches)];
    const about = this.folders.length > 1 ? nameOf(root) : undefined;
    const more = new Row("Show Older Ones Too", { icon: ["ellipsis"], command: extensionCommand("showAll") });
    return [
      ...trees.map(treeRow),
      ...group(root, "Overlaps", ["diff-multiple"], overlaps.map(overlapRow), { about, isOpen: true }),
      ...group(root, "Other Branches", ["git-branch"], ofBranches, { about, isOpen: ofBranches.length <= 5 }),
      ...group(root, "Deleted", ["trash"], lost, { about }),
      ...group(root, "Archived", ["archive"], checkpointRows(this.server, notes.archived), { about }),
      ...(status?.has_more ? [more] : []),
    ];
  }

  /** Sorts a folder's notes into the view's groups. The latest is always among the work tree's own. */
  private notesOf({ root, checkpoints }: Folder) {
    const inherited = this.lines.of(root)?.inherited ?? [];
    const groupOf = ({ group, latest, autosave, path }: Checkpoint) => {
      if (latest || group === "archived") return latest ? "own" : "archived";
      if (inherited.includes(path)) return undefined;
      return autosave ? "autosaves" : group === "other" ? "ofOtherBranches" : "own";
    };
    const members = (name: ReturnType<typeof groupOf>) => checkpoints.filter((each) => groupOf(each) === name);
    return {
      own: members("own"),
      autosaves: members("autosaves"),
      ofOtherBranches: members("ofOtherBranches"),
      archived: members("archived"),
    };
  }
}

function treeRow(tree: TreeRows): Row {
  const rows = treeContents(tree);
  return new Row(tree.title, {
    id: `${tree.uri} ${rows.length > 0}`, // the editor keeps a row shut that had no children at first
    description: tree.about,
    tooltip: `${vscode.Uri.parse(tree.uri).fsPath}\n${tree.about}`,
    icon: ["root-folder"],
    traits: ["workTree"],
    target: { uri: tree.uri },
    children: rows.length ? () => rows : undefined,
    isOpen: true,
  });
}

function treeContents({ problem, rows }: TreeRows): Row[] {
  return [
    ...(problem ? [new Row(problem, { tooltip: problem, icon: iconOf("incomplete") })] : []),
    ...rows.map(workRow),
  ];
}

/** Returns the row of a file that several work trees have changed. A click compares the first two. */
function overlapRow({ path, trees }: Overlap): Row {
  const [names, name] = [trees.map(({ title }) => title).join(", "), path.split("/").at(-1) ?? path];
  const target = { uri: trees[0]?.root ?? "", overlap: { path, trees } };
  return new Row(name, {
    description: names,
    tooltip: `${path} is changed in each of these work trees: ${names}`,
    icon: iconOf("stale"),
    target,
    command: extensionCommand("compareWorkTrees", target),
  });
}

function group(
  root: string,
  title: string,
  icon: Icon,
  rows: Row[],
  options: { about?: string; isOpen?: boolean } = {},
) {
  if (rows.length === 0) return [];
  const description = [rows.length, options.about].filter(Boolean).join(" · ");
  return [new Row(title, { id: `${root} ${title}`, description, icon, children: () => rows, isOpen: options.isOpen })];
}

function failureRows(): Row[] {
  return [
    new Row("Try Again", { icon: ["refresh"], command: extensionCommand("restartServer") }),
    new Row("Show Logs", { icon: ["output"], command: extensionCommand("showLogs") }),
  ];
}
