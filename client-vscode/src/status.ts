/** The latest checkpoint in the status bar, and the one offer to resume it. */
import * as vscode from "vscode";
import type { Checkpoints } from "./checkpoints";
import type { Checkpoint } from "./types";
import { plainText, STANDING_ICONS } from "./ui";

export function showStatus(checkpoints: Checkpoints): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("checkpoint", vscode.StatusBarAlignment.Left);
  item.name = "Checkpoint";
  const update = () => {
    const { latest } = checkpoints;
    if (!latest) return item.hide();
    item.text = `$(${STANDING_ICONS[latest.standing][0]}) ${plainText(latest.name).slice(0, 40)}`;
    item.tooltip = plainText(
      `Checkpoint: ${latest.standing}, saved ${latest.age}. Next: ${latest.next_action ?? "not recorded"}`,
    );
    item.command = { title: "Open the Briefing", command: "checkpoint.restore", arguments: [{ uri: latest.uri }] };
    item.show();
  };
  return [item, checkpoints.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update)];
}

/** Offers to open the briefing, at most once for each checkpoint. */
export async function offerToResume(latest: Checkpoint | undefined, state: vscode.Memento): Promise<void> {
  const settings = vscode.workspace.getConfiguration("checkpoint");
  const identity = latest && `${latest.uri} ${latest.created}`;
  if (!latest?.recent || !settings.get("offerResume") || state.get("offered") === identity) return;
  await state.update("offered", identity);
  const message = plainText(`Unfinished work, saved ${latest.age}: ${(latest.task || latest.name).slice(0, 120)}`);
  const choice = await vscode.window.showInformationMessage(message, "Open the Briefing", "Don't Offer Again");
  if (choice === "Open the Briefing") await vscode.commands.executeCommand("checkpoint.restore", { uri: latest.uri });
  else if (choice) await settings.update("offerResume", false, vscode.ConfigurationTarget.Global);
}
