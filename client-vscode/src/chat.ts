/** The editor's own chat. */
import * as vscode from "vscode";
import { cursor } from "./cursor";

const LONGEST_LINK = 10_000;
/** What Cursor is known to refuse in a link: an environment file, an invisible character, or talk of taking secrets. */
const REFUSED = [
  /\.env\b/i,
  /[^\P{C}\t\r\n]/u,
  /id_rsa|(?:dump|exfiltrate|extract|leak|upload).*(?:credential|password|secret|token)/i,
];

/** Puts the text into the chat's input without submitting it, or else on the clipboard. */
export async function prefillChat(text: string, what = "briefing"): Promise<void> {
  const isSent = await (cursor ? sendToCursor(text) : sendToVsCode(text)).catch(() => false); // no chat is installed
  if (isSent && !cursor) return;
  // Cursor does not tell us whether it took the link.
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage(
    isSent
      ? `The ${what} is also copied, in case Cursor refuses it.`
      : `The ${what} is copied. Paste it into the chat.`,
  );
}

async function sendToVsCode(text: string): Promise<boolean> {
  await vscode.commands.executeCommand("workbench.action.chat.open", { query: text, isPartialQuery: true });
  return true;
}

async function sendToCursor(text: string): Promise<boolean> {
  const link = `${vscode.env.uriScheme}://anysphere.cursor-deeplink/prompt?text=${encodeURIComponent(text)}`;
  if (link.length > LONGEST_LINK || REFUSED.some((pattern) => pattern.test(text))) return false;
  // A Uri holds its query decoded once, so it is encoded twice for the link to keep "&" and "#".
  return vscode.env.openExternal(vscode.Uri.parse(link.replaceAll("%", "%25")));
}
