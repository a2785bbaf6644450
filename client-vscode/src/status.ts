/** The latest checkpoint in the status bar, and the one offer to resume it. */
import * as vscode from "vscode";
import type { Checkpoints } from "./checkpoints";
import type { Checkpoint } from "./types";
import { plain, STATUS_ICONS } from "./ui";

export function showStatus(checkpoints: Checkpoints): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("checkpoint", vscode.StatusBarAlignment.Left);
  item.name = "Checkpoint";
  const update = () => {
    const { latest } = checkpoints;
    if (!latest) return item.hide();
    item.text = `$(${STATUS_ICONS[latest.status][0]}) ${plain(latest.name).slice(0, 40)}`;
    item.tooltip = plain(
      `Checkpoint: ${latest.status}, saved ${latest.age}. Next: ${latest.next_action ?? "not recorded"}`,
    );
    item.command = { title: "Restore", command: "checkpoint.restore", arguments: [{ uri: latest.uri }] };
    item.show();
  };
  return [item, checkpoints.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update)];
}

/** Each checkpoint is offered at most once. */
export async function offerToResume(latest: Checkpoint | undefined, state: vscode.Memento): Promise<void> {
  const settings = vscode.workspace.getConfiguration("checkpoint");
  const identity = latest && `${latest.uri} ${latest.created}`;
  if (!latest?.recent || !settings.get("offerResume") || state.get("offered") === identity) return;
  await state.update("offered", identity);
  const message = plain(`Unfinished work, saved ${latest.age}: ${(latest.task || latest.name).slice(0, 120)}`);
  const choice = await vscode.window.showInformationMessage(message, "Restore", "Don't Offer Again");
  if (choice === "Restore") await vscode.commands.executeCommand("checkpoint.restore", { uri: latest.uri });
  else if (choice) await settings.update("offerResume", false, vscode.ConfigurationTarget.Global);
}
