/** The status bar, with the work that most needs the user, and the one offer to resume. */
import * as vscode from "vscode";
import type { Checkpoints } from "./checkpoints";
import type { LinesOfWork } from "./linesOfWork";
import type { Target } from "./target";
import type { Checkpoint } from "./types";
import { iconOf, plainText, shortened } from "./ui";

interface Shown {
  state: string;
  text: string;
  tooltip: string;
  /** Without one, a click lists all the work. */
  target?: Target;
}

/** Shows the latest checkpoint, and beside it any conversation that was cut off or checkpoint that was lost. */
export function showStatus(checkpoints: Checkpoints, lines: LinesOfWork): vscode.Disposable[] {
  const [note, alert] = [
    statusItem("checkpoint", "Checkpoint"),
    statusItem("checkpoint.lost", "Checkpoint: Lost Work"),
  ];
  alert.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
  const update = () => {
    show(note, checkpoints.latest && latestNote(checkpoints.latest));
    show(alert, lostNote(checkpoints) ?? interrupted(lines));
  };
  const events = [checkpoints.onDidChange, lines.onDidChange, vscode.window.onDidChangeActiveTextEditor];
  return [note, alert, ...events.map((on) => on(update))];
}

/** Offers to open the briefing, at most once for each checkpoint. */
export async function offerToResume(latest: Checkpoint | undefined, state: vscode.Memento): Promise<void> {
  const settings = vscode.workspace.getConfiguration("checkpoint");
  const identity = latest && `${latest.uri} ${latest.created}`;
  if (!latest?.recent || latest.state === "merged" || !settings.get("offerResume")) return;
  if (state.get("offered") === identity) return;
  await state.update("offered", identity);
  const message = plainText(`Unfinished work, saved ${latest.age}: ${shortened(latest.title, 120)}`);
  const choice = await vscode.window.showInformationMessage(message, "Open the Briefing", "Don't Offer Again");
  if (choice === "Open the Briefing") await vscode.commands.executeCommand("checkpoint.restore", { uri: latest.uri });
  else if (choice) await settings.update("offerResume", false, vscode.ConfigurationTarget.Global);
}

function latestNote({ uri, name, title, state, group, branch, age, standing_reason, next_words }: Checkpoint): Shown {
  const word = group === "other" && state !== "merged" ? `from ${shortened(branch ?? "", 24)}` : state;
  const tooltip = `${title}. Saved ${age}. ${standing_reason} Next: ${next_words ?? "not recorded"}`;
  return { state, text: `${shortened(name, 32)} · ${word}`, tooltip, target: { uri } };
}

function lostNote({ folders, latest }: Checkpoints): Shown | undefined {
  const since = latest && !latest.autosave ? latest.time : 0;
  for (const { root, recoverable } of folders) {
    const lost = recoverable.find(({ needs_attention, time }) => needs_attention && time >= since);
    if (!lost) continue;
    const [text, tooltip] = [`${shortened(lost.name, 32)} was deleted`, `${lost.detail} It can be brought back.`];
    return { state: "deleted", text, tooltip, target: { uri: root, from: lost.version } };
  }
  return undefined;
}

function interrupted(lines: LinesOfWork): Shown | undefined {
  const rows = lines.all.filter(({ needs_attention }) => needs_attention);
  const [first, second] = rows;
  if (!first) return undefined;
  const { state, source, task, detail, target } = first;
  if (!second) return { state, text: `${source}: ${state}`, tooltip: `${task} (${detail})`, target };
  const tooltip = rows.map((each) => `${each.source}: ${shortened(each.task, 80)}`).join("; ");
  return { state: "cut off", text: `${rows.length} conversations cut off`, tooltip };
}

function statusItem(id: string, name: string): vscode.StatusBarItem {
  return Object.assign(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left), { name });
}

function show(item: vscode.StatusBarItem, shown: Shown | undefined): void {
  if (!shown) return item.hide();
  item.text = `$(${iconOf(shown.state)[0]}) ${plainText(shown.text)}`;
  item.tooltip = plainText(shown.tooltip);
  item.command = { title: "Open the Briefing", command: "checkpoint.restore", arguments: [shown.target] };
  item.show();
}
