/** Settling a note's lines: one from a button or a code action, or all in turn. */
import * as vscode from "vscode";
import { prefillChat } from "./chat";
import type { Server } from "./server";
import type { Target } from "./target";
import type { EditorReview, ReviewQuestion, Ruling } from "./types";
import { documentAt, editAndSave, plainText, showReport, unsavedFiles } from "./ui";

const ICONS: Record<Ruling, string> = { done: "check", open: "circle-large-outline", drop: "trash" };
const SHOW_LINE = "show line";

/** A row of the picker. It answers the question, opens something, or ends the review. */
interface Choice extends vscode.QuickPickItem {
  answer?: Ruling | "skip";
  opens?: string;
  isChat?: boolean;
}

/** Settles the lines whose ids are in the target. */
export async function settle(server: Server, { uri, done, open, drop }: Target): Promise<void> {
  const report = await editAndSave(uri, () =>
    server.execute("settle", { uri, done, open, drop, unsaved: unsavedFiles() }),
  );
  const reminder = documentAt(uri)?.isDirty ? " (The note has unsaved edits. Save it to update the briefing.)" : "";
  showReport(uri, { ...report, message: report.message + reminder });
}

/** Asks about each open or doubted line. The answers are written together at the end, so one Undo takes them back. */
export async function review(server: Server, target: Target): Promise<void> {
  const found = await server.execute("review", { uri: target.uri, name: target.name });
  const { uri, name, questions } = found;
  if (questions.length === 0)
    return void vscode.window.showInformationMessage(plainText(`${name} has no open step and no line in doubt.`));
  const { answers, isChat } = await ask(found);
  const [done, open, drop] = (["done", "open", "drop"] as const).map((ruling) =>
    questions.filter((_, number) => answers[number] === ruling).map(({ id }) => id),
  );
  const isAnswered = answers.some((each) => each !== "skip");
  if (isAnswered) await settle(server, { uri, done, open, drop });
  if (isChat) await prefillChat((isAnswered ? await server.execute("review", { uri }) : found).prompt, "review");
}

function ask(found: EditorReview): Promise<{ answers: (Ruling | "skip")[]; isChat: boolean }> {
  const { uri, name, questions } = found;
  const picker = vscode.window.createQuickPick<Choice>();
  const result = { answers: [] as (Ruling | "skip")[], isChat: false };
  const showNext = () => {
    const question = questions[result.answers.length];
    if (!question) return picker.hide();
    picker.title = plainText(`Review ${name}: ${question.question}`);
    [picker.step, picker.totalSteps, picker.value] = [result.answers.length + 1, questions.length, ""];
    picker.placeholder = "Escape ends the review, and keeps your answers";
    picker.buttons = result.answers.length ? [vscode.QuickInputButtons.Back] : [];
    picker.items = choicesFor(question, found.remarks);
    void showLine(uri, question.line);
  };
  picker.ignoreFocusOut = true;
  picker.onDidTriggerButton(() => (result.answers.pop(), showNext()));
  picker.onDidAccept(async () => {
    const { answer, opens, isChat } = picker.selectedItems[0] ?? {};
    if (answer) return (result.answers.push(answer), showNext());
    if (isChat) return ((result.isChat = true), picker.hide());
    if (opens === SHOW_LINE) return showLine(uri, questions[result.answers.length]?.line ?? 1);
    if (!opens) return;
    await vscode.commands.executeCommand("checkpoint.showCommit", { uri, from: opens });
    picker.show(); // the diff has taken the focus
  });
  return new Promise<typeof result>((resolve) => {
    picker.onDidHide(() => resolve(result));
    showNext();
    picker.show();
  }).finally(() => void picker.dispose());
}

function choicesFor({ line, words, doubt, answers, commits }: ReviewQuestion, remarks: string[]): Choice[] {
  const separator = (label = "") => ({ label, kind: vscode.QuickPickItemKind.Separator });
  return [
    {
      label: `$(quote) ${plainText(words)}`,
      detail: plainText(
        doubt || (commits.length ? "" : (remarks[0] ?? "")) || `Line ${line}. Nothing speaks against it.`,
      ),
      opens: SHOW_LINE,
    },
    separator(),
    ...answers.map(({ ruling, label, effect }) => ({
      label: `$(${ICONS[ruling]}) ${label}`,
      description: effect,
      answer: ruling,
    })),
    { label: "$(arrow-right) Skip", description: "Leave it as it is", answer: "skip" },
    { label: "$(comment-discussion) Send to Chat", description: "Have the agent review all the lines", isChat: true },
    separator("commits that may bear on it"),
    ...commits.map(({ id, subject, about }) => ({
      label: `$(git-commit) ${plainText(subject)}`,
      detail: plainText(`${id.slice(0, 7)} · ${about}`),
      opens: id,
    })),
  ];
}

/** Selects the line in the note, behind the picker. */
async function showLine(uri: string, line: number): Promise<void> {
  const editor = await vscode.window.showTextDocument(vscode.Uri.parse(uri), { preserveFocus: true, preview: true });
  const { range } = editor.document.lineAt(Math.min(line, editor.document.lineCount) - 1);
  editor.selection = new vscode.Selection(range.start, range.end);
  // The picker covers the upper half of the editor.
  const above = Math.max(line - 1 - 24, 0);
  editor.revealRange(new vscode.Range(above, 0, above, 0), vscode.TextEditorRevealType.AtTop);
  editor.revealRange(range);
}
