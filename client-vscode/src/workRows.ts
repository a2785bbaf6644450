/** The side bar's rows for a note or a conversation. Each leads with its task, and its state stays in sight. */
import { versionRows } from "./history";
import { keyOf } from "./linesOfWork";
import { Row, extensionCommand } from "./rows";
import type { Server } from "./server";
import type { Checkpoint, CitedFile, LostNote, WorkRow } from "./types";
import { type Icon, iconOf, openCommand, shortened } from "./ui";

/** The average letters that a row in a group has room for, at the side bar's default width. */
const WIDTH = 30.5;
const FILE_ICONS: Record<CitedFile["state"], Icon> = {
  unchanged: ["check", "testing.iconPassed"],
  unverified: ["question", "descriptionForeground"],
  moved: ["arrow-both", "descriptionForeground"],
  changed: ["diff-modified", "list.warningForeground"],
  renamed: ["diff-renamed", "list.warningForeground"],
  missing: ["diff-removed", "list.errorForeground"],
};

type Options = ConstructorParameters<typeof Row>[1];

/** Returns the rows of an open folder's notes, each under its parent. Only an older one counts, so no cycle hides one. */
export function checkpointRows(server: Server, members: Checkpoint[]): Row[] {
  const parents = new Map(
    members.map((child, at) => [child, members.find((each, other) => other > at && each.name === child.parent)]),
  );
  const under = (parent?: Checkpoint) => members.filter((each) => parents.get(each) === parent);
  const leadsToLatest = (each: Checkpoint): boolean => each.latest || under(each).some(leadsToLatest);
  const rowOf = (each: Checkpoint, depth: number): Row => {
    const { uri, title, state, short_age, name, group, branch, path, age, standing_reason, origin_reason } = each;
    const place = [path, group === "other" && `written on ${branch}`, origin_reason, age].filter(Boolean).join(", ");
    return taskRow(
      title,
      [state, short_age, group === "other" ? branch : name],
      `${place}. ${standing_reason}`,
      depth,
      {
        id: uri,
        traits: ["checkpoint", group, each.can_refresh && "changed", each.has_snapshot && "snapshot"],
        target: { uri },
        command: openCommand(uri),
        children: () => [...details(server, each), ...under(each).map((child) => rowOf(child, depth + 1))],
        isOpen: leadsToLatest(each),
      },
    );
  };
  return under(undefined).map((each) => rowOf(each, 0));
}

/** Returns the row of a conversation, or of a note in another work tree or on another branch. */
export function workRow(row: WorkRow): Row {
  const { kind, task, state, age, source, detail, target } = row;
  const traits = {
    conversation: ["conversation"],
    note: ["elsewhere", "closable"],
    found: ["elsewhere"],
    branch: ["onBranch"],
  };
  return taskRow(task, kind === "branch" ? [source, age] : [state, age, source], detail, 0, {
    id: keyOf(row),
    icon: iconOf(state),
    traits: traits[kind],
    target,
    command: extensionCommand("read", target),
  });
}

export function lostRow(root: string, { title, short_age, name, version, detail }: LostNote): Row {
  const target = { uri: root, from: version };
  const options = { id: `${root} ${version}`, traits: ["lost"], target, command: extensionCommand("read", target) };
  return taskRow(title, ["deleted", short_age, name], detail, 0, options);
}

/** The editor cuts a row's description first, so the task is shortened until the first fact fits. */
function taskRow(task: string, facts: (string | null)[], detail: string, depth: number, options: Options): Row {
  const state = facts[0] ?? "";
  const row = new Row(shortened(task, WIDTH - depth - Math.min(state.length, 12)), {
    description: facts.filter(Boolean).join(" · "),
    tooltip: `${task}\n${detail}`,
    icon: iconOf(state),
    ...options,
  });
  row.accessibilityInformation = { label: [task, ...facts].filter(Boolean).join(", ") };
  return row;
}

function details(server: Server, checkpoint: Checkpoint): Row[] {
  const { uri, root, name, path, group, next_words, files } = checkpoint;
  const next = new Row(next_words ?? "No next action", {
    id: `${uri} next`,
    tooltip: next_words ?? undefined,
    icon: ["arrow-right"],
    command: extensionCommand("read", { uri }),
  });
  const history = new Row("History", {
    id: `${uri} history`,
    icon: ["history"],
    children: () => versionRows(server, root, group === "archived" ? name : path),
  });
  return [next, ...files.map((file) => fileRow(checkpoint, file)), history];
}

function fileRow(checkpoint: Checkpoint, { uri, path, line, lines, state, detail }: CitedFile): Row {
  const cut = path.lastIndexOf("/", path.length - 2);
  return new Row(shortened(path.slice(cut + 1), WIDTH - 1 - state.length), {
    description: [state, lines, path.slice(0, Math.max(cut, 0))].filter(Boolean).join(" · "),
    tooltip: `${path}\n${detail}`,
    icon: FILE_ICONS[state],
    traits: [
      "file",
      (state === "changed" || state === "moved") && "changed",
      state === "missing" && checkpoint.has_snapshot && "snapshot",
    ],
    target: { uri: checkpoint.uri, accept: [{ path }] },
    command: state === "missing" || state === "renamed" ? undefined : openCommand(uri, line),
  });
}
