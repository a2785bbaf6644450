/** Get Started, which opens the walkthrough so that its pictures show. */
import * as vscode from "vscode";

const WALKTHROUGH = "checkpoint-lsp.checkpoint#start";

export async function openWalkthrough(): Promise<void> {
  const run = vscode.commands.executeCommand;
  // The editor reads extensions' walkthroughs at its first use of any, and opens its own while it lacks ours.
  // Starting from the first step is such a use. It is refused if the editor has not read that step yet.
  await run("welcome.markStepIncomplete", `${WALKTHROUGH}#status`).then(undefined, () => undefined);
  await run("workbench.action.closeSidebar"); // the editor hides the pictures where it has 950 pixels or fewer
  await run("workbench.action.openWalkthrough", WALKTHROUGH);
}
