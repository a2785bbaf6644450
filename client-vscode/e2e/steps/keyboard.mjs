// One walk through the daily work with no mouse and no API. The API only reads here.
import assert from "node:assert/strict";
import { NEXT, NOTE, Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { LENS, PICK, ROW, STATUS, TOAST } from "../workbench.mjs";

const OURS = /Round refunds/;
const MOST_PRESSES = 60;

export default (bench) => {
  const project = new Project(bench, "by-keyboard");
  const { editor, page } = bench;
  const type = (text) => page.keyboard.insertText(text);

  /** Presses the key until the focus, which it moves, has come to what is wanted. */
  const move = async (key, hasArrived) => {
    for (let presses = 0; !(await hasArrived()); presses++) {
      assert.ok(presses < MOST_PRESSES, `${key} does not lead to ${hasArrived}`);
      await bench.press(key);
    }
  };
  const pick = async (label) => {
    await bench.see(`${PICK} .label-name`, label);
    await move("ArrowDown", () => bench.find(`${PICK}.focused .label-name`, label).isVisible());
    await bench.press("Enter");
  };
  const command = async (title) => {
    await bench.press("F1");
    await bench.see(".quick-input-box input:focus");
    await type(title);
    await bench.see(`${PICK}.focused .highlight`);
    await pick(new RegExp(`^${title}$`));
  };

  return {
    async "a draft is written and saved"() {
      project.git("checkout", "-qb", "feat/refund-rounding");
      project.write("SESSION-STATE.md", "## Current Task\nRound refunds per line item\n");
      await project.open();
      await command("Checkpoint: Save");
      await bench.see(LENS, "Save as refund-rounding");
      await type("- Each line is rounded first, in `src/billing.py:8-10`");
      await editor.shows("rounded first");
      const { text } = await editor.active();
      const heading = text.split("\n").indexOf("## Next Action") + 1;
      await bench.press("Control+G");
      await bench.see(".quick-input-box input:focus");
      await type(String(heading));
      await pick(`line ${heading}`);
      await until(async () => (await editor.active()).line === heading);
      await bench.press("End");
      await type(`\n${NEXT}`);
      await editor.shows(NEXT);
      await bench.press("Control+Enter");
      await bench.see(TOAST, `Saved ${NOTE}`);
      await editor.noTab("CHECKPOINT_DRAFT.md");
    },

    async "it goes stale, and the briefing's link leads to the changed lines"() {
      project.replace("src/billing.py", "ROUND_HALF_UP)", "ROUND_HALF_EVEN)");
      await bench.see(STATUS, "refund-rounding · stale");
      await command("Checkpoint: Restore");
      await pick(OURS);
      const link = bench.briefing.locator("article a", { hasText: "src/billing.py:8-10" }).first();
      await link.waitFor();
      await until(() => link.evaluate(({ ownerDocument }) => ownerDocument.hasFocus()));
      await move("Tab", () => link.evaluate((each) => each.matches(":focus")));
      await bench.press("Enter");
      await editor.activeTab("billing.py");
      await bench.see(STATUS, "Ln 8, Col 1");
    },

    async "its row's menu in the side bar marks it done"() {
      await command("Checkpoints: Focus on Checkpoints View");
      await bench.see(".sidebar .monaco-list:focus .monaco-list-row", /stale/);
      await move("ArrowDown", () => bench.find(`${ROW}.focused`, /stale/).isVisible());
      await bench.press("Shift+F10");
      await bench.see(".monaco-menu .action-item", "Mark Done");
      await move("ArrowDown", () => bench.find(".monaco-menu .action-item.focused", "Mark Done").isVisible());
      await bench.press("Enter");
      await bench.see(TOAST, "is done");
      assert.ok(!project.exists(NOTE));
    },

    async "Undo brings it back"() {
      await command("Checkpoint: Undo");
      await pick(/done/i);
      await until(() => project.exists(NOTE));
      await bench.see(ROW, /stale/);
    },
  };
};
