/** Continue in Agent: starting the chosen agent on the work in a terminal, or filling the editor's chat. */
import * as vscode from "vscode";
import { prefillChat } from "./chat";
import { isInside } from "./process";
import type { Server } from "./server";
import type { Target } from "./target";
import type { Results, StartableAgent } from "./types";
import { plainText, shortened } from "./ui";

type Item = vscode.QuickPickItem & { agent?: StartableAgent };

export async function continueInAgent(server: Server, { uri, name, conversation }: Target): Promise<void> {
  const work = await server.execute("agents", { uri, name, conversation });
  const title = plainText(`Continue: ${shortened(work.task, 80)}`);
  const placeHolder = plainText(`Which agent goes on, in ${vscode.Uri.parse(work.work_tree).fsPath}?`);
  const picked = await vscode.window.showQuickPick(itemsFor(work), { title, placeHolder, ignoreFocusOut: true });
  if (!picked) return;
  const { agent } = picked;
  if (!agent) return prefillChat(work.briefing);
  if (!agent.is_installed) throw new Error(`${agent.title} is not installed. To get it: ${agent.install}`);
  vscode.window
    .createTerminal({
      name: agent.title,
      shellPath: (await server.start()).command,
      shellArgs: agent.arguments,
      cwd: vscode.Uri.parse(work.root),
      iconPath: new vscode.ThemeIcon("hubot"),
      isTransient: true, // otherwise the editor would start the agent again, unasked, when it is next opened
    })
    .show();
}

function itemsFor({ agents, work_tree }: Results["agents"]): Item[] {
  const isOpen = vscode.workspace.workspaceFolders?.some(({ uri }) =>
    isInside(uri.fsPath, vscode.Uri.parse(work_tree).fsPath),
  );
  const chat = {
    label: "$(comment-discussion) This Editor's Chat",
    description: isOpen ? "gets the briefing, unsent" : "works in this window's folder, which is another work tree",
  };
  const item = (agent: StartableAgent): Item => ({
    agent,
    label: `$(terminal) ${agent.title}`,
    description: agent.is_installed ? (agent.reopens ? "reopens its conversation" : "starts with the briefing") : "",
  });
  const missing = agents.filter((each) => !each.is_installed).map(item);
  const separator = { label: "not installed", kind: vscode.QuickPickItemKind.Separator };
  return [
    ...agents.filter((each) => each.is_installed).map(item),
    chat,
    ...(missing.length ? [separator] : []),
    ...missing,
  ];
}
