import assert from "node:assert/strict";
import { NEXT, NOTE, Project, until } from "../project.mjs";
import { ROW, TOAST } from "../workbench.mjs";

const ODD = "Showed <img src=x onerror=alert(1)> and [a link](command:workbench.action.quit) as typed";

export default (bench) => {
  const project = new Project(bench, "briefed");
  const inPage = (selector, hasText) => bench.briefing.locator(selector, { hasText }).first();
  const restore = async () => {
    await bench.command("Checkpoint: Restore");
    await bench.choose("refund-rounding");
    await inPage("h1", "refund-rounding").waitFor();
  };
  return {
    async "a save records splits, cursors and selections, of tabs not visited since a reload too"() {
      project.save();
      await project.open();
      await bench.see(TOAST, "Unfinished work");
      await bench.clearToasts();
      for (const [file, line] of [
        ["src/billing.py", 9],
        ["src/taxes.py", 3],
      ]) {
        await bench.openFile(file, line);
        await bench.command("View: Keep Editor");
      }
      await bench.command("View: New Editor Group Below");
      await bench.openFile("src/orders.py", 2);
      await bench.command("View: Keep Editor");
      await bench.press("Shift+ArrowDown");
      await bench.page.waitForTimeout(1500);
      await bench.reload();
      await bench.see(".statusbar-item", "refund-rounding");
      await bench.rowAction("refund-rounding", "Continue in a Draft");
      await bench.see(".codelens-decoration", "Save into");
      await bench.type(`\n- ${ODD}`);
      await bench.press("Control+Enter");
      await bench.see(TOAST, "Saved");
      assert.match(project.read(NOTE), /path: "src\/billing.py", line: 9, column: 1, group: 1, tab: 1/);
      assert.match(
        project.read(NOTE),
        /path: "src\/orders.py", line: 3, column: 1, group: 2, tab: 1, selections: "2:1-3:1"/,
      );
      assert.match(project.read(NOTE), /editors:\s+- \{path: "src\/orders.py"/); // the focused tab comes first
    },

    async "the briefing is rendered, with verdicts beside their lines and the note's text as text"() {
      project.replace("src/billing.py", "ROUND_HALF_UP)", "ROUND_HALF_EVEN)");
      project.commit("Round half to even", "src");
      await bench.command("View: Close All Editor Groups");
      await bench.clearToasts();
      await restore();
      await inPage("blockquote", NEXT.replaceAll("`", "")).waitFor();
      await inPage("article li", "Each line is rounded").locator("mark.warning", { hasText: "changed" }).waitFor();
      await inPage("article li", "Refunds are in").locator("mark.good", { hasText: "unchanged" }).waitFor();
      await inPage("article li", "<img src=x onerror=alert(1)> and a link as typed").waitFor();
      assert.equal(await bench.briefing.locator("img, a:has-text('a link')").count(), 0);
      await bench.screenshot("briefing");
      await bench.command("View: Toggle Primary Side Bar Visibility");
      await bench.picture("restore", ".part.editor", { height: 560 });
      await inPage("article li", "as typed").scrollIntoViewIfNeeded();
      await bench.screenshot("briefing-note");
      await bench.command("View: Toggle Primary Side Bar Visibility");
    },

    async "its files and commits open, it follows the code, and it survives a reload"() {
      await bench.tabTo("src/billing.py:8-10");
      await bench.see(".tab.active", "billing.py");
      await bench.see(".statusbar-item", "Ln 8, Col 1");
      await restore();
      await bench.tabTo(project.git("rev-parse", "--short=7", "HEAD").trim());
      await bench.see(".monaco-diff-editor .editor.modified .view-line", "ROUND_HALF_EVEN)");
      await bench.see(".tab.active", "Round half to even");
      await restore();
      await bench.tabTo("Show Changes");
      await bench.see(".tab.active", "since refund-rounding");
      await restore();
      await bench.command("View: Close Other Editors in Group");
      project.write("src/orders.py", `${project.read("src/orders.py")}# later\n`);
      await inPage("article li", "Refunds are in").locator("mark.warning").waitFor();
      await bench.reload();
      await inPage("h1", "refund-rounding").waitFor();
    },

    async "Copy and Send to Chat hand over the agent's briefing, unsent"() {
      await bench.tabTo("Copy");
      await until(async () =>
        (await bench.page.evaluate("navigator.clipboard.readText()")).startsWith("# Checkpoint:"),
      );
      await bench.tabTo("Send to Chat");
      await bench.see(".interactive-input-part .view-lines", /Checkpoint:|go-ahead/);
      assert.equal(await bench.page.locator(".interactive-request").count(), 0);
      await bench.command("View: Toggle Secondary Side Bar Visibility");
    },

    async "Resume brings back the split, the tabs, the cursors and the selection"() {
      await bench.tabTo("Resume");
      await bench.see(".editor-group-container.active .tab.active", "orders.py");
      await bench.see(".statusbar-item", /Ln 3, Col 1 \(\d+ selected\)/);
      await bench.see(".editor-group-container:not(.active) .tab.active", "taxes.py");
      const [upper, lower] = await Promise.all(
        [0, 1].map((n) => bench.page.locator(".editor-group-container").nth(n).boundingBox()),
      );
      assert.ok(upper.x === lower.x && upper.y < lower.y);
      await bench.screenshot("resumed");
      await bench.see(".editor-group-container.active .tab.active", "orders.py"); // at the end, not only on the way
      await bench.command("View: Focus First Editor Group");
      await bench.command("View: Open Previous Editor in Group");
      await bench.see(".editor-group-container.active .tab.active", "billing.py");
      await bench.see(".statusbar-item", "Ln 9, Col 1");
    },

    async "Mark Done archives it"() {
      await restore();
      await bench.tabTo("Mark Done");
      await bench.see(ROW, "Archived");
      await inPage("p", "no longer there").waitFor();
      assert.ok(project.exists("memory/checkpoints/archive/refund-rounding.md"));
    },

    async "unsaved work shows with no checkpoint, and has a briefing"() {
      project.agentEdits("Charge Dutch VAT on shipping", "src/taxes.py");
      await bench.command("View: Close All Editor Groups");
      await bench.clearToasts();
      await bench.focusView();
      await bench.see(ROW, "Charge Dutch VAT");
      await bench.focusRows();
      await bench.toRow("Charge Dutch VAT");
      await bench.press("Enter");
      await inPage("blockquote", "Charge Dutch VAT on shipping").waitFor();
      await bench.screenshot("unsaved");
      await bench.tabTo("Resume");
      await bench.see(".tab.active", "taxes.py");
    },

    async "a conversation that only its host recorded is restored"() {
      const failure = "Exit code 1\nFAILED tests/test_vouchers.py::test_leap_day - assert 29 == 30\n1 failed in 0.1s";
      project.agentDies(
        ["user", "Make vouchers lapse after thirty days"],
        ["assistant", "The date is stored. Shall I also:\n1. email the holder\n2. show it in the `<basket>`?"],
        ["user", "Only 2"],
        ["assistant", [{ type: "tool_use", id: "a", name: "Bash", input: { command: "pytest -k voucher" } }]],
        ["user", [{ type: "tool_result", tool_use_id: "a", is_error: true, content: failure }]],
      );
      await bench.command("View: Close All Editor Groups");
      await bench.command("Checkpoint: Restore");
      await bench.choose("Unsaved work");
      await inPage("blockquote", "test_leap_day").waitFor();
      await bench.screenshot("conversation");
    },
  };
};
