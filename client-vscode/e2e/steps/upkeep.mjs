import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { NOTE, Project } from "../project.mjs";
import { until, untilSome } from "../waiting.mjs";
import { DIALOG, LENS, PICK, TOAST } from "../workbench.mjs";

const MARK = '.view-overlays [class*="TextEditorDecorationType"]';
const OURS = /^Round refunds/;

export default (bench) => {
  const project = new Project(bench, "kept");
  const [{ editor }, list, history] = [bench, bench.view(), bench.view("History")];
  const billing = project.read("src/billing.py");
  const changed = billing.replace("ROUND_HALF_UP)", "ROUND_HALF_EVEN)");
  const marks = (count) => until(async () => (await bench.page.locator(MARK).count()) === count);
  const showHover = () => bench.command("editor.action.showHover");
  /** Waits for the command's end, since a second call before that would count as a double click. */
  const undo = (what, ...answers) => Promise.all([bench.command("checkpoint.undo"), bench.choose(what), ...answers]);
  return {
    async "cited lines are marked, with the note's line on hover, until a setting says no"() {
      project.git("checkout", "-qb", "feat/refund-rounding");
      project.save();
      await project.open();
      await bench.see(TOAST, "Unfinished work");
      await bench.clearToasts();
      await editor.open("src/billing.py", 9, 8);
      await marks(3);
      await showHover();
      await bench.see(".monaco-hover", "Each line is rounded before summing");
      await bench.screenshot("marks");
      const mark = (vscode, isOn) => vscode.workspace.getConfiguration("checkpoint").update("markCitedLines", isOn);
      await bench.run(mark, false);
      await marks(0);
      await bench.run(mark, true);
      await marks(3);
    },

    async "an edit from outside makes the warning come and go, and each lens says what it does"() {
      await editor.open(NOTE);
      await bench.see(LENS, "Open the Briefing (verified");
      project.write("src/billing.py", changed);
      await editor.diagnostic("src/billing.py");
      project.write("src/billing.py", billing);
      await editor.noDiagnostic();
      project.write("src/billing.py", changed);
      await bench.see(LENS, /Open the Briefing \(stale.*Show Changes in 1 File.*Review and Refresh/);
      await editor.moveTo("summing, in `src/bill");
      await editor.diagnostic("changed since this was saved (+1 -1)");
      await bench.command("workbench.action.closeSidebar");
      await bench.picture("stale", ".monaco-workbench", { width: 720, height: 560, before: showHover });
      await bench.screenshot("stale", showHover);
    },

    async "Refresh shows each change, accepts only the ticked files, and keeps the branch"() {
      project.write("src/orders.py", `${project.read("src/orders.py")}# later\n`);
      project.git("checkout", "-qb", "other");
      await list.show();
      await list.row(/^other/);
      await list.act(OURS, "Refresh");
      for (const name of ["billing.py", "orders.py"]) await bench.see(".multiDiffEntry .header", name);
      await bench.see(".multiDiffEntry .editor.original .view-line", "ROUND_HALF_UP)");
      await bench.see(PICK, "src/orders.py changed");
      await bench.screenshot("refresh");
      for (const key of ["ArrowDown", "ArrowDown", "Space"]) await bench.press(key);
      await editor.activeTab("orders.py (since");
      await bench.see(".quick-input-count", "1 Selected");
      await bench.accept();
      await bench.see(TOAST, "Refreshed src/billing.py in refund-rounding");
      await list.row([OURS, "billing.py unchanged"]);
      project.write("[big](command:x).dat", "x".repeat(3_000_000));
      await list.act([OURS, "orders.py changed"], "Refresh");
      await bench.see(".quick-input-count", "1 Selected");
      await bench.accept();
      await until(() => project.read(NOTE).includes("refreshed:"));
      await bench.see(TOAST, "leaves out 1 file (too large to keep): [big] (command:x).dat");
      await bench.screenshot("left-out");
      project.git("clean", "-fq", "*.dat");
      assert.match(project.read(NOTE), /branch: "feat\/refund-rounding"/);
      project.git("checkout", "-q", "feat/refund-rounding");
      await list.row(/^feat\/refund-rounding/);
      await list.row(/\bverified/);
    },

    async "bringing back the work files lists what it overwrites"() {
      project.write("src/billing.py", "broken\n");
      project.write("src/created_since.py", "new\n");
      await list.act("stale", "Bring Back Saved Work Files");
      await bench.see(DIALOG, "src/created_since.py (created since)");
      await bench.screenshot("files");
      await bench.agree("src/billing.py");
      await until(() => project.read("src/billing.py") === changed);
    },

    async "that, Delete, Refresh and Mark Done can each be undone after a reload"() {
      await list.act(/\bverified/, "Delete");
      await bench.see(TOAST, "Deleted");
      assert.ok(!project.exists(NOTE));
      await bench.reload();
      await history.show();
      await history.row(/^Brought back.*billing/);
      await bench.screenshot("history-all");
      await history.act("Deleted: Round refunds", "Undo");
      await until(() => project.exists(NOTE));
      await undo(/Brought back.*billing/, bench.agree("Overwrite 1 file with what was there before"));
      await until(() => project.read("src/billing.py") === "broken\n");
      project.write("src/billing.py", changed);
      await undo("Accepted: src/orders.py");
      await until(() => !project.read(NOTE).includes("refreshed:"));
      await bench.clearToasts();
      await list.act("stale", "Mark Done");
      await bench.see(TOAST, "is done");
      assert.ok(!project.exists(NOTE));
      await bench.toastButton("is done", "Undo");
      await until(() => project.exists(NOTE) && !project.exists("memory/checkpoints/archive/refund-rounding.md"));
    },

    async "a checkpoint's history previews a version, and brings it back"() {
      project.checkpoint(["note", "The sandbox clock runs fast"]);
      await bench.clearToasts();
      await list.noRow(/^Archived/);
      await list.row([OURS, "History", /^Added.*clock runs fast/]);
      await list.click([OURS, "History", /^Saved/]);
      await editor.activeTab("↔ now");
      await bench.screenshot("history");
      await list.act([OURS, "History", /^Saved/], "Bring Back This Version");
      await until(() => !project.read(NOTE).includes("clock runs fast"));
    },

    async "Refresh asks before it gives a note a header"() {
      const text = "# Dutch VAT\n\nRates are in `src/taxes.py`\n\n## Next\n- Add NL at 21% to `RATES`\n";
      project.write("HANDOFF.md", text);
      assert.ok((await list.row("HANDOFF")).actions.includes("Refresh"));
      const refreshed = bench.command("checkpoint.refresh", { uri: project.uri("HANDOFF.md") });
      await bench.see(PICK, "src/taxes.py");
      await bench.accept();
      await bench.agree("HANDOFF.md has no header yet", "Cancel");
      await refreshed;
      assert.equal(project.read("HANDOFF.md"), text);
    },

    async "Refresh does not claim to have accepted a deleted file"() {
      const orders = project.read("src/orders.py");
      await bench.clearToasts();
      project.write("src/billing.py", billing);
      fs.rmSync(path.join(project.root, "src/orders.py"));
      await list.row([OURS, "orders.py missing"]);
      await bench.begin("checkpoint.refresh", { uri: project.uri(NOTE), accept: [{ path: "src/orders.py" }] });
      await bench.see(TOAST, /Nothing was refreshed in refund-rounding\. It is still stale at line \d+/);
      project.write("src/orders.py", orders);
      await list.noRow([OURS, "orders.py missing"]);
    },

    async "renaming a file in the editor updates the checkpoint"() {
      await bench.run(({ workspace, Uri, WorkspaceEdit }) => {
        const [edit, { uri }] = [new WorkspaceEdit(), workspace.workspaceFolders[0]];
        edit.renameFile(Uri.joinPath(uri, "src/orders.py"), Uri.joinPath(uri, "src/sales.py"));
        void workspace.applyEdit(edit);
      });
      await bench.agree("wants to make refactoring changes", "OK");
      await until(() => project.read(NOTE).includes("src/sales.py"));
    },

    async "the fix that adds the next action's section puts the cursor in it, and a rename changes the title too"() {
      const note = "# Checkpoint: task\n\n**Task:** Print VAT numbers\n\n## Progress\n- Rates are in `src/taxes.py`\n";
      project.write("memory/checkpoints/task.md", note);
      await editor.open("memory/checkpoints/task.md");
      await editor.codeAction('Add the "Next Action" section');
      await editor.shows("## Next Action");
      await until(async () => {
        const { text, line } = await editor.active();
        return (
          text.split("\n").slice(0, line).join("\n").trimEnd().endsWith("## Next Action") && !text.split("\n")[line - 1]
        );
      });
      await editor.moveTo("# Checkpoint: ta");
      await untilSome(() => editor.codeActions(), "Rename the file to");
      // The API would give this action's edits in another order, so the editor applies it.
      await bench.command("editor.action.codeAction", { kind: "quickfix", apply: "first" });
      await editor.activeTab("print-vat-numbers.md");
      await editor.shows("# Checkpoint: print-vat-numbers");
    },
  };
};
