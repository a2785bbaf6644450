/** The Agents view, which shows what `checkpoint doctor` finds, and the commands of its rows. */
import * as fs from "node:fs";
import { isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { AgentSetUp, type Placement } from "./agentSetUp";
import { cursor, type CursorPlugin } from "./cursor";
import { messageOf, run, runForReport, SET_UP_TIMEOUT } from "./process";
import { Row, createView } from "./rows";
import type { Server } from "./server";
import type { Target } from "./target";
import type { Agent, AgentCheck, DoctorReport } from "./types";
import { chooseFolder, type Icon, plainText } from "./ui";
import { isWorkTreeOfSetUpRepository } from "./workTrees";

const STATES: Record<Agent["state"], [words: string, icon: Icon]> = {
  works: ["works", ["pass", "testing.iconPassed"]],
  outdated: ["out of date", ["warning", "list.warningForeground"]],
  slow: ["too slow to answer", ["watch", "list.warningForeground"]],
  broken: ["broken", ["error", "list.errorForeground"]],
  unchecked: ["set up, not checked", ["question", "descriptionForeground"]],
  absent: ["not set up", ["circle-large-outline", "disabledForeground"]],
};
const PARTS = { hooks: "Hooks", mcp: "MCP server" };
const SETTINGS = ["**/{.claude,.codex,.cursor,.gemini,.github/hooks,.opencode/plugins}/*", "**/{mcp,.mcp}.json"];
const [POLL_MS, SETTLE_MS] = [1000, 200];
const IN_VIEW = { location: { viewId: "checkpoint.agents" } };

export class Agents {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view = createView("checkpoint.agents", () => this.top(), this.changed.event);
  private readonly watchers = SETTINGS.map((glob) => vscode.workspace.createFileSystemWatcher(glob));
  private readonly reports = new Map<string, Promise<DoctorReport>>();
  private readonly polled = new Set<string>();
  private refreshedAt = 0;
  private readonly setUps: AgentSetUp;

  constructor(
    private readonly server: Server,
    plugin: CursorPlugin,
  ) {
    this.setUps = new AgentSetUp(server, plugin, () => void this.refresh());
    const events = this.watchers.flatMap((each) => [each.onDidCreate, each.onDidChange, each.onDidDelete]);
    for (const on of events) on(() => this.refresh());
    server.onDidChangeState(() => this.refresh());
  }

  dispose(): void {
    vscode.Disposable.from(this.view, ...this.watchers).dispose();
    for (const file of this.polled) fs.unwatchFile(file, this.onPolled);
  }

  /** Runs `doctor` again and updates the rows, once the files have stopped changing and the view is visible. */
  async refresh(): Promise<void> {
    const refreshedAt = (this.refreshedAt = Date.now());
    this.reports.clear();
    await sleep(SETTLE_MS);
    if (refreshedAt === this.refreshedAt) this.changed.fire();
  }

  /** Gives each linked work tree the set-up that its repository has, in case git's hook did not. */
  async completeWorkTrees(): Promise<void> {
    for (const { uri } of this.folders().filter(({ uri }) => isWorkTreeOfSetUpRepository(uri.fsPath))) {
      await run((await this.server.start()).command, ["hook", "--git"], uri.fsPath, SET_UP_TIMEOUT);
      void this.refresh();
    }
  }

  async setUp(target?: Target): Promise<void> {
    const folder = await chooseFolder(target?.uri);
    if (!folder) return;
    const agents = target?.agent ? await this.named(folder, target.agent) : await this.pick(folder);
    if (agents.length) await this.setUps.setUp(folder, agents);
  }

  async change(verb: "Repair" | "Remove", target: Target): Promise<void> {
    const folder = await chooseFolder(target.uri);
    const [agent] = folder ? await this.named(folder, target.agent) : [];
    if (!folder || !agent) return;
    const scopes = verb === "Repair" ? agent.to_repair : agent.scopes.filter((scope) => scope !== "plugin");
    const placements = scopes.map((scope): Placement => [agent, scope]);
    if (placements.length) await this.setUps.init(folder, verb, placements);
  }

  putOnPath(): Promise<void> {
    return this.setUps.putOnPath();
  }

  private async named(folder: vscode.WorkspaceFolder, name?: string): Promise<Agent[]> {
    return (await this.reportFor(folder)).agents.filter((each) => each.name === name);
  }

  private async pick(folder: vscode.WorkspaceFolder): Promise<Agent[]> {
    const items = this.reportFor(folder).then(({ agents }) =>
      agents.map((agent) => ({
        agent,
        label: agent.title,
        description: STATES[agent.state][0],
        picked: agent.name === (cursor ? "cursor" : "copilot"),
      })),
    );
    const placeHolder = "Which agents should save and read checkpoints?";
    const picked = await vscode.window.showQuickPick(items, { canPickMany: true, title: "Set up agents", placeHolder });
    return picked?.map(({ agent }) => agent) ?? [];
  }

  private reportFor(folder: vscode.WorkspaceFolder): Promise<DoctorReport> {
    const key = folder.uri.toString();
    const report = this.reports.get(key) ?? doctor(this.server, folder).then((found) => this.poll(folder, found));
    this.reports.set(key, report);
    return report;
  }

  /** Polls the set-up files. On Linux, the editor's watcher can miss a folder that is made along with its parent. */
  private poll(folder: vscode.WorkspaceFolder, found: DoctorReport): DoctorReport {
    const inProject = found.checks.filter(({ path }) => !isAbsolute(path) && !path.startsWith("~/"));
    for (const file of inProject.map(({ path }) => join(folder.uri.fsPath, path))) {
      if (!this.polled.has(file)) fs.watchFile(file, { interval: POLL_MS, persistent: false }, this.onPolled);
      this.polled.add(file);
    }
    return found;
  }

  /** Refreshes for a change that the watcher has missed. Node also calls it once for a file that never was there. */
  private readonly onPolled = (now: fs.Stats, before: fs.Stats): void => {
    if (now.isFile() ? now.ctimeMs > this.refreshedAt : before.isFile()) void this.refresh();
  };

  private folders(): readonly vscode.WorkspaceFolder[] {
    return vscode.workspace.isTrusted && !this.server.failure ? (vscode.workspace.workspaceFolders ?? []) : [];
  }

  private top(): Row[] | Promise<Row[]> {
    const folders = this.folders();
    const rowsOf = (folder: vscode.WorkspaceFolder) =>
      this.reportFor(folder).then(
        (found) => agentRows(folder.uri.toString(), found),
        (error) => [new Row(messageOf(error), { icon: STATES.broken[1] })],
      );
    if (folders.length === 1) return rowsOf(folders[0] as vscode.WorkspaceFolder);
    return folders.map((folder) => new Row(folder.name, { children: () => rowsOf(folder), isOpen: true }));
  }
}

async function doctor(server: Server, folder: vscode.WorkspaceFolder): Promise<DoctorReport> {
  const { command } = await server.start();
  return vscode.window.withProgress(IN_VIEW, () => runForReport(command, ["doctor"], folder.uri.fsPath));
}

function agentRows(uri: string, { agents, checks, warnings }: DoctorReport): Row[] {
  const rows = agents
    .toSorted((a, b) => Number(a.state === "absent") - Number(b.state === "absent"))
    .map(({ name, title, state, scopes, to_repair, needs_path, version }) => {
      const own = checks.filter(({ agent }) => agent === name);
      const stateInWords = needs_path ? "needs the command on PATH" : STATES[state][0];
      return new Row(title, {
        id: `${uri} ${name} ${state}`,
        description: [stateInWords, ...scopes].join(" · "),
        tooltip: version ? `${title} ${version}` : undefined,
        icon: STATES[state][1],
        traits: [
          "agent",
          !(scopes.includes("project") && scopes.includes("user")) && "canSetUp",
          to_repair.length > 0 && "repairable",
          needs_path && "needsPath",
          scopes.some((scope) => scope !== "plugin") && "removable",
        ],
        target: { uri, agent: name },
        children: own.length ? () => own.map(checkRow) : undefined,
        isOpen: state === "broken",
      });
    });
  return [...warnings.map((text) => new Row(text, { tooltip: text, icon: STATES.outdated[1] })), ...rows];
}

function checkRow({ part, path, health, problem, remedy, last_fired }: AgentCheck): Row {
  const used = last_fired ? `last used ${new Date(last_fired).toLocaleString()}` : "not used so far";
  const tooltip = [path, problem, remedy && plainText(remedy), used].filter(Boolean).join("\n");
  return new Row(PARTS[part], { description: problem ?? `${path} · ${used}`, tooltip, icon: STATES[health][1] });
}
