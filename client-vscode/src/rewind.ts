/** Undoing an agent's turns: choosing one, looking at what would change, and agreeing. */
import * as vscode from "vscode";
import type { Server } from "./server";
import type { Target } from "./target";
import type { RestorePlan, Version } from "./types";
import { plainText, plural, showReport, unsavedFiles } from "./ui";
import { showDiffs, type Views } from "./views";

export async function rewind(server: Server, views: Views, { uri, from: given }: Target): Promise<void> {
  const from = given ?? (await pickTurn(server, uri));
  const plan = from && (await server.execute("rewind", { uri, from, unsaved: unsavedFiles() }));
  if (!plan) return;
  if (plan.paths.length) {
    const pairs = (plan.files ?? []).map((each) => views.pairOf(each, "now", `rewound to ${from}`));
    await showDiffs("now ↔ after the rewind", pairs);
    const answer = await confirm(plan);
    if (answer !== "rewind") return answer && rewind(server, views, { uri });
  }
  const argument = { uri, from, ask: true, paths: plan.paths, unsaved: unsavedFiles() };
  showReport(uri, await server.execute("rewind", argument));
}

async function pickTurn(server: Server, uri: string): Promise<string | undefined> {
  const { versions } = await server.execute("history", { uri, turns: true });
  // With no turn to list, the server refuses and says why.
  if (versions.length === 0) return (await server.execute("rewind", { uri }))?.from ?? undefined;
  const options = { placeHolder: "Put the files back as they were before which request?", matchOnDetail: true };
  return (await vscode.window.showQuickPick(versions.map(turnItem), { ...options, ignoreFocusOut: true }))?.id;
}

function turnItem({ id, summary, change, age, title, changed, changed_count }: Version) {
  return {
    id,
    label: plainText(summary || change),
    description: `${title} · ${age}`,
    detail: changed && plainText(`${plural(changed_count ?? changed.length, "file")}: ${changed.join(", ")}`),
  };
}

/** Asks in a list, which leaves the diff open to scrolling, as a dialog would not. */
async function confirm({ paths, removed, about }: RestorePlan): Promise<"rewind" | "back" | undefined> {
  const description = removed.length ? `${removed.length} of them will be deleted` : undefined;
  const items = [
    { answer: "rewind" as const, label: `$(discard) Rewind ${plural(paths.length, "File")}`, description },
    { answer: "back" as const, label: "$(arrow-left) Choose Another Turn" },
  ];
  const options = { title: plainText(about[0] ?? ""), placeHolder: "A rewind can be undone", ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, options))?.answer;
}
