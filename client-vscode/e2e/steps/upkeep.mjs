import assert from "node:assert/strict";
import { NOTE, Project, until } from "../project.mjs";
import { DIALOG, LENS, ROW, SQUIGGLE, TOAST } from "../workbench.mjs";

const MARK = '.view-overlays [class*="TextEditorDecorationType"]';
const PICK = ".quick-input-list .monaco-list-row";

export default (bench) => {
  const project = new Project(bench, "kept");
  const billing = project.read("src/billing.py");
  const changed = billing.replace("ROUND_HALF_UP)", "ROUND_HALF_EVEN)");
  const undo = async (what) => {
    await bench.command("Checkpoint: Undo");
    await bench.see(PICK, what);
    await bench.input.fill(what);
    await bench.choose(what);
  };
  return {
    async "cited lines are marked, with the note's line on hover, until a setting says no"() {
      project.git("checkout", "-qb", "feat/refund-rounding");
      project.save();
      await project.open();
      await bench.see(TOAST, "Unfinished work");
      await bench.clearToasts();
      await bench.openFile("src/billing.py", "9:8");
      await until(async () => (await bench.page.locator(MARK).count()) === 3);
      await bench.command("Show or Focus Hover");
      await bench.see(".monaco-hover", "Each line is rounded before summing");
      await bench.screenshot("marks");
      await bench.press("Escape");
      project.write(".vscode/settings.json", '{"checkpoint.markCitedLines": false}');
      await until(async () => (await bench.page.locator(MARK).count()) === 0);
      project.write(".vscode/settings.json", "{}");
    },

    async "an edit from outside makes the warning come and go, and each lens says what it does"() {
      await bench.openFile(NOTE);
      await bench.see(LENS, "Open the Briefing (verified");
      project.write("src/billing.py", changed);
      await bench.see(SQUIGGLE);
      project.write("src/billing.py", billing);
      await bench.gone(SQUIGGLE);
      project.write("src/billing.py", changed);
      await bench.see(LENS, /Open the Briefing \(stale.*Show Changes in 1 File.*Review and Refresh/);
      await bench.command("View: Toggle Primary Side Bar Visibility");
      await bench.toEndOf("Each line");
      await bench.press("Control+ArrowLeft");
      await bench.press("Control+ArrowLeft");
      await bench.picture("stale", ".monaco-workbench", {
        width: 720,
        height: 560,
        before: () => bench.command("Show or Focus Hover"),
      });
      await bench.command("Show or Focus Hover");
      await bench.see(".monaco-hover", "changed since this was saved (+1 -1)");
      await bench.screenshot("stale");
      await bench.press("Escape");
    },

    async "Refresh shows each change, accepts only the ticked files, and keeps the branch"() {
      project.write("src/orders.py", `${project.read("src/orders.py")}# later\n`);
      project.git("checkout", "-qb", "other");
      await bench.focusView();
      await bench.see(ROW, "Other Branches");
      await bench.rowAction("refund-rounding", "Refresh");
      for (const name of ["billing.py", "orders.py"]) await bench.see(".multiDiffEntry .header", name);
      await bench.see(".multiDiffEntry .editor.original .view-line", "ROUND_HALF_UP)");
      await bench.see(PICK, "src/orders.py changed");
      await bench.screenshot("refresh");
      for (const key of ["ArrowDown", "ArrowDown", "Space"]) await bench.press(key);
      await bench.see(".tab.active", "orders.py (since");
      await bench.see(".quick-input-count", "1 Selected");
      await bench.press("Enter");
      await bench.see(TOAST, "Refreshed src/billing.py in refund-rounding");
      await bench.see(ROW, /billing.py.*· unchanged/);
      await bench.see(ROW, /orders.py\s*changed/);
      project.write("[big](command:x).dat", "x".repeat(3_000_000));
      await bench.rowAction("src/orders.py", "Refresh");
      await bench.see(PICK, "src/orders.py changed");
      await bench.press("Enter");
      await until(() => project.read(NOTE).includes("refreshed:"));
      await bench.see(TOAST, "leaves out 1 file (too large to keep): [big] (command:x).dat");
      await bench.screenshot("left-out");
      project.git("clean", "-fq", "*.dat");
      assert.match(project.read(NOTE), /branch: "feat\/refund-rounding"/);
      project.git("checkout", "-q", "feat/refund-rounding");
      await bench.see(ROW, "latest · verified");
    },

    async "Restore Files lists what it overwrites"() {
      project.write("src/billing.py", "broken\n");
      project.write("src/created_since.py", "new\n");
      await bench.rowAction("latest · stale", "Restore Files");
      await bench.see(DIALOG, "src/created_since.py (created since)");
      await bench.screenshot("files");
      await bench.agree("src/billing.py");
      await until(() => project.read("src/billing.py") === changed);
    },

    async "Delete, Restore Files, Refresh and Mark Done can each be undone after a reload"() {
      await bench.rowAction("latest · verified", "Delete");
      await until(() => !project.exists(NOTE));
      await bench.reload();
      await bench.focusView("Recent Actions");
      await bench.see(ROW, "Restored files: refund-rounding");
      await bench.screenshot("actions");
      await bench.rowAction("Deleted: refund-rounding", "Undo", "Recent Actions");
      await until(() => project.exists(NOTE));
      await undo("Restored files");
      await bench.agree("Overwrite 1 file with what was there before");
      await until(() => project.read("src/billing.py") === "broken\n");
      project.write("src/billing.py", changed);
      await undo("Refreshed");
      await until(() => !project.read(NOTE).includes("refreshed:"));
      await bench.rowAction("latest · stale", "Mark Done");
      await until(() => !project.exists(NOTE));
      await bench.toastButton("is done", "Undo");
      await until(() => project.exists(NOTE) && !project.exists("memory/checkpoints/archive/refund-rounding.md"));
    },

    async "a checkpoint's history previews a version, and restores it"() {
      project.checkpoint(["note", "The sandbox clock runs fast"]);
      await bench.clearToasts();
      await bench.focusRows();
      await bench.see(ROW, /refund-rounding\s*latest/);
      await bench.gone(ROW, /^Archived/);
      await bench.press("End");
      await bench.expandFocused("History");
      await bench.see(".sidebar .monaco-list:focus .monaco-list-row", "Added a note"); // Recent Actions has one too
      await bench.toRow(/^Saved/);
      await bench.press("Enter");
      await bench.see(".tab.active", "↔ now");
      await bench.screenshot("history");
      await bench.rowAction(/^Saved/, "Restore This Text");
      await until(() => !project.read(NOTE).includes("clock runs fast"));
    },

    async "Refresh asks before it gives a note a header"() {
      const text = "# Dutch VAT\n\nRates are in `src/taxes.py`\n\n## Next\n- Add NL at 21% to `RATES`\n";
      project.write("HANDOFF.md", text);
      await bench.see(ROW, "HANDOFF");
      await bench.rowAction("HANDOFF", "Refresh");
      await bench.see(PICK, "src/taxes.py");
      await bench.press("Enter");
      await bench.see(DIALOG, "HANDOFF.md has no header yet");
      await bench.press("Escape");
      await bench.gone(DIALOG);
      await bench.page.waitForTimeout(500);
      assert.equal(project.read("HANDOFF.md"), text);
    },

    async "renaming a file in the editor updates the checkpoint"() {
      await bench.openFile("src/orders.py");
      await bench.command("File: Reveal Active File in Explorer View");
      await bench.see(".explorer-folders-view .monaco-list-row.focused", "orders.py");
      const rename = async () => {
        await bench.press("F2");
        await bench.page.locator(".explorer-folders-view input").fill("sales.py", { timeout: 10_000 });
        await bench.press("Enter");
        await bench.find(DIALOG).waitFor({ timeout: 20_000 });
      };
      // The explorer now and then drops the key or closes its box, and nothing is renamed.
      await rename().catch((error) => (project.exists("src/orders.py") ? rename() : Promise.reject(error)));
      await bench.agree("OK");
      await until(() => project.read(NOTE).includes("src/sales.py"));
    },
  };
};
