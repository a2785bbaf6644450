// `make docs` generates this file from schemas/.

/** The argument of each checkpoint.server.* command, by its name. */
export interface Arguments {
  save: {
    uri?: string;
    name?: string;
    editors?: Array<EditorTab>;
    layout?: Layout;
    unsaved?: Array<string>;
    force?: boolean;
    update?: boolean;
    dialect?: "named" | "timeline" | "team" | "ledger";
    task?: string;
    next_action?: string | Array<string>;
    now?: string;
    constraints?: Array<string>;
    questions?: Array<string>;
    progress?: Array<string>;
    blockers?: Array<string>;
    decisions?: Array<string>;
    tried?: Array<string>;
    files?: Array<string>;
    parent?: string;
  };
  note: {
    uri?: string;
    name?: string;
    unsaved?: Array<string>;
    /** The line to add. */
    text: string;
  };
  targets: {
    uri?: string;
    resumed?: string;
  };
  autosave: {
    uri?: string;
    reason?: string;
  };
  activity: {
    uri?: string;
    editors?: Array<EditorTab>;
    layout?: Layout;
    /** A terminal command that has ended. */
    command?: string;
    exit_code?: number;
  };
  openDraft: {
    uri?: string;
    conversation?: string;
    resumed?: string;
    force?: boolean;
    /** Starts a new checkpoint. */
    fresh?: boolean;
    /** Reopens the discarded draft. */
    undo?: boolean;
    failed_command?: string;
    problems?: Array<Problem>;
  };
  saveDraft: {
    uri?: string;
    editors?: Array<EditorTab>;
    layout?: Layout;
    unsaved?: Array<string>;
    force?: boolean;
  };
  discardDraft: {
    uri?: string;
  };
  restore: {
    uri?: string;
    conversation?: string;
    name?: string;
    from?: string;
  };
  page: {
    uri?: string;
    conversation?: string;
    name?: string;
    from?: string;
  };
  list: {
    uri?: string;
  };
  overview: {
    uri?: string;
    /** Checks all checkpoints anew. */
    fresh?: boolean;
  };
  status: {
    uri?: string;
    /** Leaves out no note, conversation or branch. */
    all?: boolean;
  };
  replay: {
    uri?: string;
    name?: string;
  };
  agents: {
    uri?: string;
    name?: string;
    conversation?: string;
  };
  diff: {
    uri?: string;
    name?: string;
  };
  review: {
    uri?: string;
    name?: string;
    /** Whether the server asks about each line, and settles them. */
    ask?: boolean;
    unsaved?: Array<string>;
  };
  settle: {
    uri?: string;
    name?: string;
    unsaved?: Array<string>;
    /** Each line by its id, or by words that only it has. */
    done?: Array<string>;
    open?: Array<string>;
    drop?: Array<string>;
    replace?: Array<Rewording>;
  };
  refresh: {
    uri?: string;
    name?: string;
    ask?: boolean;
    unsaved?: Array<string>;
    /** The entries of `pending`, as `diff` gave them, that `refresh` is to accept. */
    accept?: Array<{
      path: string;
      state?: string;
    }>;
  };
  showCommit: {
    uri?: string;
    commit: string;
  };
  placeCursor: {
    uri: string;
    /** With `character`, a position as LSP counts it. */
    line: number;
    character: number;
  };
  done: {
    uri?: string;
    conversation?: string;
    name?: string;
    unsaved?: Array<string>;
  };
  unarchive: {
    uri?: string;
    conversation?: string;
    name?: string;
    unsaved?: Array<string>;
  };
  delete: {
    uri?: string;
    from?: string;
    name?: string;
    unsaved?: Array<string>;
  };
  prune: {
    uri?: string;
    keep?: number;
  };
  adopt: {
    uri: string;
  };
  ignore: {
    uri: string;
  };
  history: {
    uri?: string;
    /** Lists only the turns that a rewind can undo. */
    turns?: boolean;
    /** Lists only so many of the newest versions. */
    limit?: number;
    name?: string;
    /** Lists only what can be undone. */
    undo?: boolean;
  };
  showVersion: {
    uri?: string;
    from: string;
  };
  undo: {
    uri?: string;
    from?: string;
    unsaved?: Array<string>;
    force?: boolean;
  };
  undelete: {
    uri?: string;
    name?: string;
    from?: string;
    unsaved?: Array<string>;
  };
  bringBack: {
    uri?: string;
    from: string;
    unsaved?: Array<string>;
  };
  restoreFiles: {
    uri?: string;
    name?: string;
    from?: string;
    unsaved?: Array<string>;
    yes?: boolean;
    ask?: boolean;
    /** Takes the last restore back. */
    undo?: boolean;
  };
  rewind: {
    uri?: string;
    /** With `ask`: the paths to which the user has agreed already. */
    paths?: Array<string>;
    from?: string;
    unsaved?: Array<string>;
    yes?: boolean;
    ask?: boolean;
  };
}

/** The result of each checkpoint.server.* command, by its name. */
export interface Results {
  save: Report & {
    uri: string;
    checkpoint?: CheckedNote;
  };
  note: Saved;
  targets: {
    checkpoints: Array<{
      uri: string;
      name: string;
      path: string;
      task: string;
    }>;
    draft: boolean;
  };
  autosave: null;
  activity: null;
  openDraft: {
    uri: string;
    line: number;
    column: number;
  };
  saveDraft: Saved | null;
  discardDraft: Report & {
    can_undo: boolean;
    root: string;
  };
  restore: {
    version: 1;
    checkpoint: CheckedNote | null;
    reason: string;
    briefing: string;
    /** The parts of the note that the briefing leaves out. */
    omitted?: Array<{
      title: string;
      line: number;
      end_line: number;
    }>;
    /** What has happened since the note was written. Null if git cannot tell. */
    since?: {
      /** Newest first. Of more than 100, those that bear most on the note. */
      commits: Array<{
        id: string;
        /** Redacted and clipped. */
        subject: string;
        time: string;
      }>;
      /** Without merges and commits that only touch notes. */
      commit_count: number;
      /** At most 500. */
      uncommitted: Array<string>;
      /** Against the upstream branch, as of the last fetch. Null without one. */
      ahead: number | null;
      /** Against the upstream branch, as of the last fetch. Null without one. */
      behind: number | null;
      last_test: {
        command: string;
        /** `passed`, `failed` or `unknown`. */
        outcome: string;
        time: string;
      } | null;
    } | null;
    /** The work of the unfinished conversation that leads the briefing, or else of the newest. */
    unsaved?: {
      /** The host's. `--conversation` takes any unique start of it. */
      id?: string;
      host: string;
      state?: "working" | "cut-off" | "rate-limited" | "ended";
      unfinished?: boolean;
      /** When it was last active. ISO 8601. */
      time: string;
      /** The request in hand. Null where words are not known, or not passed on. */
      task?: string | null;
      /** The user's words, oldest first, redacted and clipped. */
      requests: Array<string>;
      /** Those that are open. */
      todos: Array<string>;
      /** Edited and not committed, newest first. */
      files: Array<string>;
      /** Test and build commands that were not seen to pass since. */
      failed: Array<string>;
    } | null;
    recoverable?: Array<{
      name: string;
      path: string;
      version: string;
    }>;
    /** The conversation that gives the task and the next action, if one does. */
    conversation?: ConversationSummary | null;
    /** Where the note is. Absent if it is in this work tree. */
    place?: {
      branch: string | null;
      /** Null if the note was read from a branch that is not checked out. */
      work_tree: string | null;
    };
  } & SavedEditors;
  page: Page | null;
  list: {
    version: 1;
    checkpoints: Array<CheckedNote & ListedFields>;
  };
  overview: {
    folders: Array<Folder>;
  };
  status: LinesOfWork & {
    rows: StatusRows;
  };
  replay: {
    prompt: string;
  };
  agents: {
    task: string;
    /** Where the `checkpoint` command is to be run. */
    root: string;
    /** Where the work is. */
    work_tree: string;
    briefing: string;
    agents: Array<StartableAgent>;
  };
  diff: Changes;
  review: EditorReview;
  settle: Report;
  refresh: Changes & Report;
  showCommit: {
    id: string;
    subject: string;
    files: Array<FileTexts>;
  };
  placeCursor: null;
  done: Report;
  unarchive: Report;
  delete: Report;
  prune: {
    paths: Array<string>;
  };
  adopt: Report;
  ignore: Report;
  history: {
    version: 1;
    versions: Array<Version>;
    dropped: {
      versions?: number;
      /** The time of the newest of them. */
      until?: string;
    } | null;
    has_newer_format?: boolean;
  };
  showVersion: {
    uri: string;
    text: string;
    present: string;
  };
  undo: Report | RestorePlan | null;
  undelete: Report;
  bringBack: Report;
  restoreFiles: RestorePlan | null;
  rewind: RestorePlan | null;
}

export type EditorTab = {
  uri: string;
  line?: number;
  column?: number;
  /** Which of the split editor's groups it is in. */
  group?: number;
  /** Its place among that group's tabs. */
  tab?: number;
  /** Each is LINE:COLUMN-LINE:COLUMN, from its anchor to its cursor. */
  selections?: string;
};

/** Groups side by side (orientation 0) or one above another (1). Those within a group run the other way. */
export type Layout = {
  orientation?: 0 | 1;
  size?: number;
  groups?: Array<Layout>;
};

export type Problem = {
  uri: string;
  line: number;
  message: string;
};

export type Rewording = {
  line: string;
  text: string;
};

export type Report = {
  message: string | null;
  /** The version by which the command is taken back. */
  undo: string | null;
};

export type CheckedNote = {
  path: string;
  name: string;
  /** A file that is named by its path is located. */
  origin?: "located" | "found";
  /** Why it was found, in words. */
  origin_reason?: string | null;
  dialect: "named" | "timeline" | "team" | "ledger" | "handoff";
  status: "valid" | "unchecked" | "stale" | "incomplete" | "done";
  freshness: "changed" | "verified" | "unknown";
  freshness_reason: string;
  task: string;
  created: string | null;
  age: string;
  branch: string | null;
  parent: string | null;
  autosave: boolean;
  next_action: string | null;
  findings: Array<{
    rule: string;
    severity: "error" | "warning" | "info";
    message: string;
    line: number;
    column: number;
    end_line: number;
    end_column: number;
    fixes: Array<{
      title: string;
      safe: boolean;
    }>;
  }>;
  /** list only: what restore N takes. */
  number?: number;
  /** list only. */
  latest?: boolean;
  /** The Python API's `save` only: what could not be kept in the history. */
  warnings?: Array<string>;
};

export type Saved = Report & {
  uri: string;
  checkpoint: CheckedNote;
};

export type ConversationSummary = {
  /** The host's. `--conversation` takes any unique start of it. */
  id: string;
  host: string;
  state: "working" | "cut-off" | "rate-limited" | "ended";
  unfinished: boolean;
  /** When it was last active. ISO 8601. */
  time: string;
  /** The request in hand. Null where words are not known, or not passed on. */
  task: string | null;
};

export type SavedEditors = {
  editors: Array<SavedTab>;
  layout: Layout | null;
};

export type SavedTab = EditorTab & {
  path: string;
  line: number;
  column: number;
};

export type Page = SavedEditors & {
  name: string;
  uri: string | null;
  root: string;
  nodes: Array<PageNode>;
  briefing: string;
  has_changes: boolean;
  is_live: boolean;
  target: {
    uri: string;
    name?: string;
    conversation?: string;
    from?: string;
  };
  buttons: Array<PageButton>;
};

export type PageNode = string | {
  tag: string;
  children: Array<PageNode>;
  tone?: "quiet" | "good" | "info" | "warning" | "error";
  title?: string;
  link?: Link;
  layout?: "row" | "rows" | "indented" | "clamped" | "line" | "summary" | "wide";
  settle?: Settling;
};

export type Link = {
  path: string;
  line: number | null;
  work_tree?: string;
} | {
  commit: string;
} | {
  url: string;
};

export type Settling = {
  ruling: Ruling;
  id: string;
};

export type Ruling = "done" | "open" | "drop";

export type PageButton = "bringBack" | "resume" | "continueInAgent" | "chat" | "copy" | "review" | "diff" | "continue" | "dismiss" | "done";

/** What the server adds to a row of `checkpoint list`. */
export type ListedFields = {
  uri: string;
  root: string;
  files: Array<CitedFile>;
  has_snapshot: boolean;
  recent: boolean;
  latest: boolean;
};

export type CitedFile = {
  uri: string;
  path: string;
  line: number | null;
  lines: string | null;
  state: FileState;
  detail: string;
};

export type FileState = "unchanged" | "unverified" | "moved" | "changed" | "renamed" | "missing";

export type Folder = {
  root: string;
  branch: string | null;
  /** Newest first, then the archived ones. */
  checkpoints: Array<Checkpoint>;
  unsaved: Array<{
    title: string;
    host: string;
    age: string;
  }>;
  /** The URI of the edited draft of this branch, or of one that is gone. */
  draft: string | null;
  recoverable: Array<LostNote>;
  history_changed: number;
  citations: Array<Citation>;
};

export type Checkpoint = ListedFields & {
  path: string;
  name: string;
  origin: "located" | "found";
  origin_reason: string | null;
  dialect: "named" | "timeline" | "team" | "ledger" | "handoff";
  status: "valid" | "unchecked" | "stale" | "incomplete" | "done";
  freshness: "changed" | "verified" | "unknown";
  freshness_reason: string;
  task: string;
  created: string | null;
  age: string;
  branch: string | null;
  parent: string | null;
  autosave: boolean;
  next_action: string | null;
  number?: number;
  group: "branch" | "other" | "found" | "archived";
  standing: "checking" | "verified" | "unverified" | "stale" | "incomplete" | "done";
  standing_reason: string;
  /** The standing, or `merged`. */
  state: string;
  /** The task without its Markdown, or what stands in for it. */
  title: string;
  /** The next action without its Markdown. */
  next_words: string | null;
  short_age: string;
  time: number;
  can_refresh: boolean;
};

export type LostNote = {
  name: string;
  path: string;
  version: string;
  title: string;
  short_age: string;
  time: number;
  detail: string;
  /** Whether a status bar should show it. */
  needs_attention: boolean;
};

/** Lines of code that the latest checkpoint cites. */
export type Citation = {
  uri: string;
  path: string;
  first: number;
  last: number;
  state: FileState;
  note: string;
  note_line: number;
  said: string;
  hover: string;
};

export type LinesOfWork = {
  version: 1;
  /** The main one first. */
  work_trees: Array<WorkTreeSummary>;
  /** The unmerged branches that are not checked out and have a note of their own, newest first. */
  branches: Array<{
    branch: string;
    checkpoints: Array<NoteSummary>;
  }>;
  /** The files that several work trees have changed since their branches parted. */
  overlaps: Array<{
    path: string;
    work_trees: Array<string>;
  }>;
  /** The older branches that may have notes, and were not read. */
  branches_left_out: number;
  /** What could not be read, such as a transcript. */
  problems: Array<string>;
  /** The command that the user most likely wants. */
  next_command: string;
};

export type WorkTreeSummary = {
  /** Absolute. */
  path: string;
  /** Null on a detached HEAD, and without git. */
  branch: string | null;
  current: boolean;
  /** Without checkpoints. At most 500. */
  uncommitted: Array<string>;
  checkpoints: Array<NoteSummary>;
  /** Newest first. */
  conversations: Array<ConversationSummary>;
  locked: boolean;
  /** Why it was not read in full, as when it is missing or slow. */
  problem: string | null;
  left_out: {
    uncommitted: number;
    checkpoints: number;
    conversations: number;
  };
};

export type NoteSummary = {
  name: string;
  path: string;
  task: string;
  next_action: string | null;
  status: "valid" | "unchecked" | "stale" | "incomplete";
};

export type StatusRows = {
  /** The current one first, without its notes. */
  trees: Array<TreeRows>;
  branches: Array<WorkRow>;
  overlaps: Array<Overlap>;
  /** The paths of notes that belong to another work tree or branch. */
  inherited: Array<string>;
  /** Whether `all` would give more. */
  has_more: boolean;
};

export type TreeRows = {
  uri: string;
  title: string;
  about: string;
  problem: string | null;
  rows: Array<WorkRow>;
};

export type WorkRow = {
  kind: "conversation" | "note" | "found" | "branch";
  task: string;
  state: string;
  age: string;
  source: string;
  detail: string;
  time: number;
  /** Whether a status bar should show it. */
  needs_attention: boolean;
  target: {
    uri: string;
    name?: string;
    conversation?: string;
  };
};

export type Overlap = {
  path: string;
  trees: Array<{
    title: string;
    root: string;
  }>;
};

export type StartableAgent = {
  name: string;
  title: string;
  is_installed: boolean;
  install: string;
  /** Whether it reopens its own conversation, and gets no briefing. */
  reopens: boolean;
  arguments: Array<string>;
};

export type Changes = {
  name: string;
  text: string;
  changes: Array<{
    uri: string;
    path: string;
    summary: string;
    old: string | null;
  }>;
  /** What a refresh would accept. */
  pending: Array<Pending>;
};

export type Pending = {
  path: string;
  summary: string;
  state: string;
};

export type EditorReview = Review & {
  name: string;
  uri: string;
  questions: Array<ReviewQuestion>;
  prompt: string;
};

export type Review = {
  version: 1;
  path: string;
  items: Array<{
    /** What `settle` takes. It stays the same while the line's words do. */
    id: string;
    line: number;
    kind: "step" | "blocker" | "question" | "claim";
    text: string;
    /** The rules that hold it against the code. */
    findings: Array<string>;
    /** At most five from after the line was written, the best first. */
    commits: Array<{
      id: string;
      subject: string;
      /** At most 20, the cited ones first. */
      paths: Array<string>;
    }>;
  }>;
  /** What limits the evidence. */
  remarks: Array<string>;
};

export type ReviewQuestion = {
  id: string;
  line: number;
  question: string;
  words: string;
  doubt: string;
  answers: Array<{
    ruling: Ruling;
    label: string;
    effect: string;
  }>;
  commits: Array<{
    id: string;
    subject: string;
    about: string;
  }>;
};

/** A text is null if the file is binary or may hold secrets. */
export type FileTexts = {
  uri: string;
  path: string;
  old: string | null;
  new: string | null;
};

export type Version = {
  id: string;
  /** ISO 8601. */
  time: string;
  /** What made it. See docs/history.md. */
  event: string;
  /** The checkpoint whose text it holds. Null if it holds only work files. */
  path: string | null;
  /** How many copies of work files it holds. */
  files: number;
  /** The checkpoint that it belongs to. */
  name?: string | null;
  /** For a turn, the opening of the request, where words are captured. */
  summary?: string;
  branch?: string;
  /** For a turn or a command. */
  host?: string;
  /** The first 50 files that a turn went on to change. */
  changed?: Array<string>;
  /** The number of all of them. */
  changed_count?: number;
  /** Why a hook took no snapshot. */
  problem?: string;
  /** The path of the removed work tree in which it was made. */
  work_tree?: string;
} & {
  name: string | null;
  summary: string;
  title: string;
  age: string;
  /** What the command or the turn changed. */
  change: string;
  can_undo: boolean;
};

export type RestorePlan = {
  from: string | null;
  about: Array<string>;
  paths: Array<string>;
  removed: Array<string>;
  skipped: Array<{
    path: string;
    reason: string;
    detail: string;
  }>;
  /** In the preview of a rewind. */
  files?: Array<FileTexts>;
  /** The version with what was overwritten. */
  kept: string | null;
  message?: string;
  undo?: string | null;
};

export type DoctorReport = {
  version: 1;
  capture: "words" | "facts" | "off";
  checks: Array<AgentCheck>;
  warnings: Array<string>;
  /** Every host that `init` knows, with its checks summed up. */
  agents: Array<Agent>;
};

export type AgentCheck = {
  agent: string;
  scope: "project" | "user" | "extension" | "plugin";
  part: "hooks" | "mcp";
  /** The file that sets it up. */
  path: string;
  health: "works" | "slow" | "broken" | "unchecked";
  /** Why it is slow, broken or unchecked. */
  problem: string | null;
  /** What to do, in words. */
  remedy: string | null;
  /** When the host last called it. ISO 8601. */
  last_fired: string | null;
  /** Whether it calls `checkpoint` by name, and PATH has none. */
  needs_path: boolean;
};

export type Agent = {
  name: string;
  title: string;
  state: "works" | "outdated" | "slow" | "broken" | "unchecked" | "absent";
  scopes: Array<"project" | "user" | "extension" | "plugin">;
  /** The scopes in which `init` would fix something. */
  to_repair: Array<"project" | "user" | "extension" | "plugin">;
  /** Whether a check of it does. */
  needs_path: boolean;
  /** Of the host's command on PATH, if the host is set up. */
  version: string | null;
};

export type SetUpReport = {
  version: 1;
  /** The choice that holds once it has run. */
  capture: "words" | "facts" | "off";
  /** What journals hold under each choice, in words. */
  recorded: {
    words: string;
    facts: string;
    off: string;
  };
  /** Sentences on where that goes, and on what else is kept. */
  notice: Array<string>;
  /** A line for each thing that was done, or would be. */
  changes: Array<string>;
  /** A sentence for each file that was left alone. */
  problems: Array<string>;
  checks: Array<AgentCheck>;
  /** What is left for the user to do. */
  afterwards: Array<string>;
};
