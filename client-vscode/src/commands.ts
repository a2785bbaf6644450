/** The extension's commands: what each calls, and how it gets a subject when it is run from the palette. */
import * as vscode from "vscode";
import type { Agents } from "./agents";
import type { Briefing } from "./briefing";
import { refresh, showChanges, showCommit } from "./changes";
import type { Checkpoints } from "./checkpoints";
import { activeDraft, type Drafts, saveFile } from "./draft";
import { pickAction, previewVersion } from "./history";
import { continueInAgent } from "./handOver";
import type { LinesOfWork } from "./linesOfWork";
import { Picker } from "./picker";
import { rewind } from "./rewind";
import { messageOf } from "./process";
import { review, settle } from "./review";
import { Row } from "./rows";
import { NotRunning, type Server } from "./server";
import type { Target } from "./target";
import type { Checkpoint } from "./types";
import { chooseFolder, plainText } from "./ui";
import { dismissConversation, runAndClose, runOnServer, type ServerAction } from "./lifecycle";
import type { Views } from "./views";
import { openWalkthrough } from "./walkthrough";

export interface Services {
  server: Server;
  checkpoints: Checkpoints;
  lines: LinesOfWork;
  views: Views;
  drafts: Drafts;
  briefing: Briefing;
  agents: Agents;
}

type Command = (target?: Target) => unknown;
type Action = (target: Target) => Promise<void>;

export function registerCommands({
  server,
  checkpoints,
  lines,
  views,
  drafts,
  briefing,
  agents,
}: Services): vscode.Disposable[] {
  const picker = new Picker(checkpoints, lines);
  const orElse =
    (choose: (near?: string) => Promise<Target | undefined>, action: Action): Command =>
    async (given) => {
      const target = given ?? (await choose());
      if (target) await action(target);
    };
  const picked = (question: string, action: Action, filter?: (each: Checkpoint) => boolean) =>
    orElse(() => picker.checkpoint(question, filter), action);
  const given = (action: Action) => orElse(() => Promise.resolve(undefined), action);
  const inFolder = (action: Action) =>
    orElse(() => chooseFolder().then((each) => each && { uri: String(each.uri) }), action);
  const onServer = (name: ServerAction) => (target: Target) => runOnServer(server, name, target);
  const read = (target: Target) => briefing.show(target);
  const isFound = (each: Checkpoint) => each.group === "found";

  const commands: Record<string, Command> = {
    save: (target) => (!target && activeDraft() ? drafts.save() : drafts.open(target)),
    new: () => drafts.open({ fresh: true }),
    continue: given((target) => drafts.open(target)),
    saveDraft: (target) => drafts.save(target),
    discardDraft: (target) => drafts.discard(target),
    reopenDraft: inFolder((target) => drafts.open(target, true)),
    saveFile: given((target) => saveFile(server, target)),
    addNote: (target) => drafts.addNote(target),
    restore: orElse(() => picker.work("Open the briefing of which work?", { elsewhere: true }), read),
    read: given(read),
    continueInAgent: orElse(
      () => picker.work("Continue which work?"),
      (target) => continueInAgent(server, target),
    ),
    saveConversation: given((target) => drafts.open(target)),
    dismiss: given((target) =>
      target.conversation ? dismissConversation(server, target) : runOnServer(server, "delete", target),
    ),
    openWorkTree: given(async ({ uri }) => {
      await vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.parse(uri), { forceNewWindow: true });
    }),
    compareWorkTrees: (target) => target?.overlap && views.compareWorkTrees(target.overlap),
    showAll: () => lines.showAll(),
    rewind: inFolder((target) => rewind(server, views, target)),
    bringBack: orElse(() => picker.lost("Bring back which checkpoint?"), onServer("bringBack")),
    diff: picked("Show the changes since which checkpoint?", (target) => showChanges(server, views, target)),
    refresh: picked("Refresh which checkpoint?", (target) => refresh(server, views, target)),
    review: picked("Review which checkpoint?", (target) => review(server, target)),
    settle: given((target) => settle(server, target)),
    showCommit: given((target) => showCommit(server, views, target)),
    done: picked("Which checkpoint is done?", (target) =>
      target.conversation ? dismissConversation(server, target) : runAndClose(server, "done", target),
    ),
    unarchive: picked(
      "Unarchive which checkpoint?",
      (target) => runAndClose(server, "unarchive", target),
      (each) => each.group === "archived",
    ),
    delete: picked("Delete which checkpoint?", (target) => runAndClose(server, "delete", target)),
    adopt: picked("Adopt which note?", onServer("adopt"), isFound),
    ignore: picked("Ignore which file?", onServer("ignore"), isFound),
    restoreFiles: picked("Bring back the work files of which checkpoint?", onServer("restoreFiles")),
    undoRestoreFiles: inFolder((target) => runOnServer(server, "restoreFiles", { ...target, undo: true })),
    undo: async (target) => {
      const action = target?.from ? target : await pickAction(server, target?.uri);
      if (action) await runOnServer(server, "undo", action);
    },
    previewVersion: given((target) => previewVersion(server, views, target)),
    restoreVersion: given(onServer("undelete")),
    setUpAgents: (target) => agents.setUp(target),
    repairAgent: given((target) => agents.change("Repair", target)),
    removeAgent: given((target) => agents.change("Remove", target)),
    putOnPath: () => agents.putOnPath(),
    checkAgents: () => agents.refresh(),
    getStarted: openWalkthrough,
    showLogs: () => server.log.show(),
    restartServer: () => server.restart(),
  };
  const running = new Set<string>();
  return Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`checkpoint.${name}`, async (argument?: unknown) => {
      const target = targetOf(name, argument);
      const call = JSON.stringify([name, target]);
      if (running.has(call)) return; // a double click, or a key that was held
      running.add(call);
      try {
        await command(target);
      } catch (error) {
        // A toast with no button shows only the start of its text.
        const message = plainText(messageOf(error).replaceAll("\n- ", " ").replaceAll("`", ""));
        if (!(error instanceof NotRunning)) void vscode.window.showErrorMessage(message, "OK");
      } finally {
        running.delete(call);
      }
    }),
  );
}

/** Returns a command's target. A view's title bar passes the selected row, which Save and Add Note are not about. */
function targetOf(name: string, argument: unknown): Target | undefined {
  if (argument instanceof Row) return ["save", "addNote"].includes(name) ? undefined : argument.target;
  if (argument instanceof vscode.Uri) return { uri: argument.toString() };
  return typeof (argument as Partial<Target> | undefined)?.uri === "string" ? (argument as Target) : undefined;
}
