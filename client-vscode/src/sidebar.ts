/** The Checkpoints view: unsaved work, and the checkpoints by group, each with its next action, files and history. */
import * as vscode from "vscode";
import { type Checkpoints, describe, nameOf } from "./checkpoints";
import { versionRows } from "./history";
import { Row, extensionCommand, createView } from "./rows";
import type { Server } from "./server";
import type { Checkpoint, CitedFile, Folder } from "./types";
import { type Icon, openCommand, STANDING_ICONS } from "./ui";

const GROUPS = { branch: "This Branch", other: "Other Branches", found: "Found Notes", archived: "Archived" } as const;
const FILE_ICONS: Record<CitedFile["state"], Icon> = {
  unchanged: ["check", "testing.iconPassed"],
  unverified: ["question", "descriptionForeground"],
  moved: ["arrow-both", "descriptionForeground"],
  changed: ["diff-modified", "list.warningForeground"],
  renamed: ["diff-renamed", "list.warningForeground"],
  missing: ["diff-removed", "list.errorForeground"],
};

export function showSidebar(server: Server, checkpoints: Checkpoints): vscode.TreeView<Row> {
  const changed = new vscode.EventEmitter<void>();
  const view = createView(
    "checkpoint.list",
    () => (server.failure ? failureRows() : top(server, checkpoints)),
    changed.event,
  );
  const update = () => {
    changed.fire();
    if ((view.message || undefined) !== server.failure) view.message = server.failure; // setting it delays the rows
  };
  checkpoints.onDidChange(update);
  server.onDidChangeState(update);
  return view;
}

function failureRows(): Row[] {
  return [
    new Row("Try Again", { icon: ["refresh"], command: extensionCommand("restartServer") }),
    new Row("Show Logs", { icon: ["output"], command: extensionCommand("showLogs") }),
  ];
}

function top(server: Server, { folders }: Checkpoints): Row[] {
  const filled = folders
    .map((folder) => ({ folder, rows: folderRows(server, folder) }))
    .filter(({ rows }) => rows.length);
  if (folders.length === 1) return filled.flatMap(({ rows }) => rows);
  return filled.map(
    ({ folder: { root }, rows }) =>
      new Row(nameOf(root), { id: root, icon: ["root-folder"], children: () => rows, isOpen: true }),
  );
}

function folderRows(server: Server, folder: Folder): Row[] {
  const groups = Object.entries(GROUPS).flatMap(([group, title]) => {
    const members = folder.checkpoints.filter((each) => each.group === group);
    const isOwn = group === "branch";
    const rows = [...(isOwn ? draftRows(folder) : []), ...stackRows(server, members)];
    if (rows.length === 0) return [];
    return new Row(isOwn && !folder.branch ? "Checkpoints" : title, {
      id: `${folder.root} ${group}`,
      description: [isOwn && folder.branch, members.length].filter(Boolean).join(" · "),
      children: () => rows,
      isOpen: isOwn || group === "found" || members.some((each) => each.latest),
    });
  });
  return [...unsavedRows(folder), ...groups];
}

function unsavedRows({ root, unsaved }: Folder): Row[] {
  const target = { uri: root };
  const rows = unsaved.map(({ title, host, age }) => {
    const options = { description: `${host} · ${age}`, tooltip: title, icon: ["edit-session"] as const };
    return new Row(title, { ...options, traits: ["unsaved"], target, command: extensionCommand("restore", target) });
  });
  return rows.length ? [new Row("Unsaved Work", { id: `${root} unsaved`, children: () => rows, isOpen: true })] : [];
}

function draftRows({ draft }: Folder): Row[] {
  if (!draft) return [];
  const options = { description: "not saved yet", icon: ["edit"] as const, traits: ["draft"] };
  return [new Row("Draft", { ...options, target: { uri: draft }, command: openCommand(draft) })];
}

/** Returns rows with each checkpoint under its parent. Only an older one counts, so that no cycle can hide a row. */
function stackRows(server: Server, members: Checkpoint[]): Row[] {
  const parents = new Map(
    members.map((child, at) => [child, members.find((each, other) => other > at && each.name === child.parent)]),
  );
  const under = (parent?: Checkpoint) => members.filter((each) => parents.get(each) === parent);
  const leadsToLatest = (each: Checkpoint): boolean => each.latest || under(each).some(leadsToLatest);
  const rowOf = (each: Checkpoint): Row =>
    new Row(each.name, {
      id: each.uri,
      description: describe(each),
      tooltip: [each.task, each.standing_reason, [each.path, each.origin_reason].filter(Boolean).join(", ")].join("\n"),
      icon: STANDING_ICONS[each.standing],
      traits: ["checkpoint", each.group, each.can_refresh && "changed", each.has_snapshot && "snapshot"],
      target: { uri: each.uri },
      command: openCommand(each.uri),
      children: () => [...details(server, each), ...under(each).map(rowOf)],
      isOpen: leadsToLatest(each),
    });
  return under(undefined).map(rowOf);
}

function details(server: Server, checkpoint: Checkpoint): Row[] {
  const { uri, root, name, path, group, next_action, files } = checkpoint;
  const next = new Row(next_action?.replaceAll("`", "") ?? "No next action", {
    tooltip: next_action ?? undefined,
    icon: ["arrow-right"],
    command: extensionCommand("restore", { uri }),
  });
  const history = new Row("History", {
    id: `${uri} history`,
    icon: ["history"],
    children: () => versionRows(server, { uri: root, name: group === "archived" ? name : path }),
  });
  return [next, ...files.map((file) => fileRow(uri, file)), history];
}

function fileRow(checkpoint: string, { uri, path, line, lines, state, detail }: CitedFile): Row {
  return new Row(path, {
    description: [lines, state].filter(Boolean).join(" · "),
    tooltip: `${path}\n${detail}`,
    icon: FILE_ICONS[state],
    traits: ["file", (state === "changed" || state === "moved") && "changed"],
    target: { uri: checkpoint, accept: [{ path }] },
    command: state === "missing" || state === "renamed" ? undefined : openCommand(uri, line),
  });
}
