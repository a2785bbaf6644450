/** The editor's own chat. */
import * as vscode from "vscode";
import { cursor } from "./mcp";

/** Puts the text into the chat's input without submitting it. */
export async function prefillChat(text: string): Promise<void> {
  const link = `${vscode.env.uriScheme}://anysphere.cursor-deeplink/prompt?text=${encodeURIComponent(text)}`;
  try {
    if (!cursor)
      return await vscode.commands.executeCommand("workbench.action.chat.open", { query: text, isPartialQuery: true });
    // A Uri holds its query decoded once, so it is encoded twice for the link to keep "&" and "#".
    if (link.length <= 10_000 && (await vscode.env.openExternal(vscode.Uri.parse(link.replaceAll("%", "%25"))))) return;
  } catch {
    // No chat is installed.
  }
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage("The briefing is copied. Paste it into the chat.");
}
