/** What the server's commands give back. See schemas/output.schema.json and docs/editor.md. */

export interface CitedFile {
  uri: string;
  path: string;
  line: number | null;
  lines: string | null;
  state: "unchanged" | "unverified" | "moved" | "changed" | "renamed" | "missing";
  detail: string;
}

export interface Checkpoint {
  uri: string;
  root: string;
  path: string;
  name: string;
  origin_reason: string | null;
  task: string;
  group: "branch" | "other" | "found" | "archived";
  standing: "checking" | "verified" | "unverified" | "stale" | "incomplete" | "done";
  standing_reason: string;
  age: string;
  created: string | null;
  branch: string | null;
  parent: string | null;
  next_action: string | null;
  latest: boolean;
  recent: boolean;
  has_snapshot: boolean;
  can_refresh: boolean;
  files: CitedFile[];
}

export interface Citation {
  uri: string;
  first: number;
  last: number;
  state: CitedFile["state"];
  note: string;
  note_line: number;
  hover: string;
}

export interface Folder {
  root: string;
  branch: string | null;
  checkpoints: Checkpoint[];
  unsaved: { title: string; host: string; age: string }[];
  draft: string | null;
  citations: Citation[];
}

export interface Version {
  id: string;
  time: string;
  age: string;
  title: string;
  name: string | null;
  path: string | null;
  summary: string;
  files: number;
  can_undo: boolean;
}

export interface Editor {
  uri: string;
  line: number;
  column: number;
  group?: number;
  tab?: number;
  selections?: string;
}

/** The answer of a command that writes. `undo` is the version by which it is taken back. */
export interface Report {
  message: string | null;
  undo: string | null;
}

/** A command's subject: that of a side-bar row, or the argument of a code action or lens. */
export interface Target {
  uri: string;
  name?: string;
  from?: string;
  fresh?: boolean;
  accept?: { path: string }[];
  agent?: string;
}
