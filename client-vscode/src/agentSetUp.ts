/** Setting agents up with `checkpoint init`: the questions before it, and what to tell afterwards. */
import * as vscode from "vscode";
import { CursorPlugin } from "./cursor";
import { isOnPath } from "./install";
import { run, runForReport, SET_UP_TIMEOUT } from "./process";
import type { Server } from "./server";
import type { Agent, SetUpReport } from "./types";
import { plainText } from "./ui";

export type Verb = "Set Up" | "Repair" | "Remove";
type Scope = Agent["scopes"][number];
type Capture = SetUpReport["capture"];
/** An agent, and where it is to be set up. */
export type Placement = [agent: Agent, scope: Scope];

const PLACES: (vscode.QuickPickItem & { scope: Scope })[] = [
  { scope: "user", label: "For me", detail: "In all my projects. No file in any project is changed." },
  {
    scope: "extension",
    label: "For me, with a plugin for Cursor",
    detail: "It works in Cursor's editor while this extension is on, and leaves Cursor's settings alone.",
  },
  {
    scope: "project",
    label: "For this project",
    detail: "In files to commit. Teammates need the checkpoint command on PATH.",
  },
];
const RECORD: Record<Capture, string> = {
  words: "Record Words and Facts",
  facts: "Record Facts Only",
  off: "Record Nothing",
};
const MOST_CHANGES = 6;
const PUT_ON_PATH = "Put on PATH";

export class AgentSetUp {
  constructor(
    private readonly server: Server,
    private readonly plugin: CursorPlugin,
    /** Called once files have changed. */
    private readonly onDidChange: () => void,
  ) {}

  /** Asks where the agents are to be set up, and does that. */
  async setUp(folder: vscode.WorkspaceFolder, agents: Agent[]): Promise<void> {
    const hasPlugin = ({ name }: Agent) => name === "cursor" && CursorPlugin.isPossible;
    const places = PLACES.filter(({ scope }) => scope !== "extension" || agents.some(hasPlugin));
    const place = await vscode.window.showQuickPick(places, { title: `Set up ${titlesOf(agents)}` });
    if (!place) return;
    const scopeOf = (agent: Agent) => (place.scope === "extension" && !hasPlugin(agent) ? "user" : place.scope);
    await this.init(
      folder,
      "Set Up",
      agents.map((agent) => [agent, scopeOf(agent)]),
    );
  }

  /** Runs `init` for each scope, once the user has agreed to what a dry run shows. */
  async init(folder: vscode.WorkspaceFolder, verb: Verb, placements: Placement[]): Promise<void> {
    const { command } = await this.server.start();
    const common = verb === "Remove" ? ["--remove"] : isOnPath(command) ? [] : ["--command", command];
    const all = async (...more: string[]) => {
      const reports: SetUpReport[] = [];
      for (const flags of callsFor(placements))
        reports.push(await runForReport(command, ["init", ...flags, ...common, ...more], folder.uri.fsPath));
      return reports;
    };
    const agents = placements.map(([agent]) => agent);
    const ask = verb === "Remove" ? askToRemove : askToRecord;
    const agreed = await ask(`${verb} ${titlesOf(agents)}`, await all("--dry-run"));
    if (!agreed) return;
    const progress = { location: vscode.ProgressLocation.Window, title: "Checkpoint: trying the set-up" };
    const reports = await vscode.window.withProgress(progress, () => all(...agreed).finally(this.onDidChange));
    if (placements.some(([, scope]) => scope === "extension")) this.plugin.update();
    void this.tell(verb, agents, reports, command);
  }

  /** Puts the extension's own copy of the command on PATH, once the user has agreed. */
  async putOnPath(): Promise<void> {
    const { command } = await this.server.start();
    const how =
      process.platform === "win32"
        ? "Its folder is added to your PATH."
        : "A link to it is made in ~/.local/bin. If that folder is not on PATH, your shell's start-up files get a line that adds it.";
    const detail = `A project's committed hooks and MCP settings call it by name, and so do agents in their shell.\n\n${how}`;
    const question = "Put the checkpoint command on PATH?";
    if (!(await vscode.window.showInformationMessage(question, { modal: true, detail }, PUT_ON_PATH))) return;
    const said = await run(command, ["add-to-path"], this.server.storage, SET_UP_TIMEOUT).finally(this.onDidChange);
    void vscode.window.showInformationMessage(inWords(said), "OK");
  }

  /** Leads with what went wrong, since a toast shows only the start of its text. The log has the rest. */
  private async tell(verb: Verb, agents: Agent[], reports: SetUpReport[], command: string): Promise<void> {
    const titles = titlesOf(agents);
    const { changes, problems, checks, afterwards } = merged(reports);
    const broken = checks.filter(({ health }) => health === "broken");
    const faults = [...problems, ...broken.map(({ path, problem }) => `${path} cannot work yet: ${problem}.`)];
    const remedies = broken.flatMap(({ remedy }) => remedy ?? []);
    this.server.log.info([...changes, ...faults, ...new Set(remedies), ...afterwards].join("\n"));
    const offersPath = verb !== "Remove" && !isOnPath(command);
    const buttons = offersPath ? [PUT_ON_PATH, "Details"] : ["Details"];
    const done = verb === "Remove" ? `The set-up of ${titles} is removed.` : `Checkpoint is set up for ${titles}.`;
    const needer = agents.some(({ needs_path }) => needs_path)
      ? "This project's own settings need"
      : "A terminal needs";
    const aboutPath = offersPath ? [`${needer} the checkpoint command on PATH.`] : [];
    const choice = await (faults.length
      ? vscode.window.showWarningMessage(inWords(firstOf(faults, 2).join(" ")), ...buttons)
      : vscode.window.showInformationMessage(inWords([done, ...afterwards, ...aboutPath].join(" ")), ...buttons));
    if (choice === PUT_ON_PATH) await vscode.commands.executeCommand("checkpoint.putOnPath");
    else if (choice) this.server.log.show();
  }
}

/** Returns the flags of one call of `init` for each scope. */
function callsFor(placements: Placement[]): string[][] {
  return [...new Set(placements.map(([, scope]) => scope))].map((wanted) => [
    ...(wanted === "project" ? [] : [`--${wanted}`]),
    ...placements.flatMap(([{ name }, scope]) => (scope === wanted ? ["--agent", name] : [])),
  ]);
}

/** Asks what may be recorded, with the present choice as the default. Returns the flags for the answer. */
async function askToRecord(action: string, reports: SetUpReport[]): Promise<string[] | undefined> {
  const { capture, recorded, notice, changes, problems } = merged(reports);
  const detail = [
    `Words and facts: ${recorded.words}.\nFacts only: ${recorded.facts}.`,
    notice.join(" "),
    [...problems, ...firstOf(changes, MOST_CHANGES)].join("\n"),
  ].join("\n\n");
  const choices = [...new Set([capture, ...(Object.keys(RECORD) as Capture[])])];
  const answer = await vscode.window.showInformationMessage(
    `${action.replace("Set Up", "Set up")}: what may be recorded of your conversations, in every project?`,
    { modal: true, detail: detail.replaceAll("`", "") },
    ...choices.map((value) => ({ title: RECORD[value], value })),
  );
  return answer && ["--capture", answer.value];
}

async function askToRemove(action: string, reports: SetUpReport[]): Promise<string[] | undefined> {
  const { changes, problems } = merged(reports);
  const detail = [...problems, ...changes].join("\n");
  const answer = await vscode.window.showInformationMessage(`${action}'s set-up?`, { modal: true, detail }, "Remove");
  return answer && [];
}

function merged(reports: SetUpReport[]): SetUpReport {
  const all = <Key extends "notice" | "changes" | "problems" | "afterwards">(key: Key) => [
    ...new Set(reports.flatMap((report) => report[key])),
  ];
  return {
    ...(reports[0] as SetUpReport),
    notice: all("notice"),
    changes: all("changes"),
    problems: all("problems"),
    afterwards: all("afterwards"),
    checks: reports.flatMap(({ checks }) => checks),
  };
}

function firstOf(lines: string[], most: number): string[] {
  return lines.length > most + 1 ? [...lines.slice(0, most), `And ${lines.length - most} more.`] : lines;
}

function titlesOf(agents: Agent[]): string {
  return new Intl.ListFormat("en-GB").format(new Set(agents.map(({ title }) => title)));
}

function inWords(text: string): string {
  return plainText(text.replaceAll("`", "").trim());
}
