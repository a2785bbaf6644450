// The notes of one work tree in the side bar, and found notes and instruction files in the editor.
import assert from "node:assert/strict";
import { Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { LENS, ROW, STATUS, TOAST } from "../workbench.mjs";

const HANDOFF = `# Dutch VAT

The rate table is still uncommitted.

## Next
- [ ] Charge Dutch VAT on shipping
- [ ] Print the VAT number on each invoice
`;

/** Whether the first word of a row's description, and an ellipsis after it, end within the row. It runs in the page. */
function isStateInSight(row) {
  const [text, range] = [row.querySelector(".label-description").firstChild, row.ownerDocument.createRange()];
  range.setStart(text, 0);
  range.setEnd(text, text.data.indexOf(" · ") + 3);
  const room = row.querySelector(".monaco-icon-label-container").getBoundingClientRect();
  return range.getBoundingClientRect().right <= room.right;
}

export default (bench) => {
  const [project, list, { editor }] = [new Project(bench, "shop"), bench.view(), bench];
  const save = (name, task, ...more) => {
    project.write(`src/${name}.py`, `# ${name}\n`);
    project.checkpoint(["save", name, "--task", task, "--next", "Run `pytest`", "--file", `src/${name}.py`, ...more]);
  };
  return {
    async "with nothing, the view says how to begin"() {
      await project.open();
      await list.show();
      await bench.see(".welcome-view", "No checkpoints yet");
      await bench.screenshot("nothing");
    },

    async "a note's row leads with its task, and the status bar has its state"() {
      project.save();
      const row = await list.row(/^Round refunds per.* verified · now · refund-rounding$/);
      assert.equal(row.icon, "pass");
      await bench.see(STATUS, "refund-rounding · verified");
      await editor.open("memory/checkpoints/refund-rounding.md");
      await bench.see(LENS, "(verified");
      await bench.screenshot("one-note");
    },

    async "another branch's note is not called verified"() {
      project.git("switch", "-qc", "billing");
      await bench.see(STATUS, "refund-rounding · from main");
      await bench.see(LENS, "(unverified");
      assert.notEqual((await list.row(/^Round refunds.* unverified · now · main$/)).icon, "pass");
    },

    async "notes are grouped, each under its parent, and an older row follows its file"() {
      save("exports", "Export the invoices of a whole year as one archive for the accountant");
      save("csv", "Write invoices as CSV", "--parent", "exports");
      save("stock", "Count the stock");
      project.checkpoint(["done", "stock"]);
      const [parent, child] = [await list.row(/^Export the.*… verified/), await list.row("Write invoices")];
      assert.deepEqual([parent.depth, child.depth], [1, 2]);
      assert.match(parent.tooltip, /for the accountant/);
      await list.row(["Other Branches", "Round refunds"]);
      project.write("src/exports.py", "changed\n");
      await list.row(/^Export the.* stale/);
      save("loud", "MOVE WAREHOUSE MANAGEMENT TO MYSQL WORKMEN");
      save("chinese", "把退款按每一行商品分别四舍五入到分，然后再求和");
      for (const text of [/^Export the.*stale/, /^MOVE.*verified/, /^把退款.*verified/, /^Round refunds.*unverified/])
        assert.ok(await bench.find(ROW, text).evaluate(isStateInSight), `${text} is cut off`);
      await bench.screenshot("several-notes");
    },

    async "an archived checkpoint comes back"() {
      await list.act(["Archived", "Count the stock"], "Unarchive");
      await list.noRow("Archived");
      assert.ok(project.exists("memory/checkpoints/stock.md"));
    },

    async "a found note is checked, and can be adopted or ignored"() {
      project.write("claude-progress.txt", "2026-01-05\n\nDone: rates are in src/tax.py\n\nNext: charge NL at 21%\n");
      project.write("STATUS.md", "# Status\n\n## Done\n- Rates are in `src/taxes.py`\n\n## Next\n- Add NL at 21%\n");
      await editor.open("claude-progress.txt");
      await editor.diagnostic("src/tax.py");
      await editor.lens("found note");
      await list.act("claude-progress", "Adopt");
      await until(async () => (await editor.lenses()).every((title) => !title.includes("found note")));
      assert.match(project.read(".checkpoint.toml"), /locations.*claude-progress/);
      await list.act(/STATUS$/, "Ignore");
      await list.noRow(/STATUS$/);
      assert.match(project.read(".checkpoint.toml"), /exclude.*STATUS/);
    },

    async "committing a step's work marks it in the open note, and Done ticks it"() {
      await bench.clearToasts();
      project.commit("Save the notes");
      project.write("HANDOFF.md", HANDOFF);
      await editor.open("HANDOFF.md", 6, 12);
      await editor.lens("Open the Briefing");
      project.write("src/shipping.py", "DUTCH_VAT = 21\n");
      project.commit("Charge Dutch VAT on shipping costs");
      await editor.diagnostic("Charge Dutch VAT on shipping costs");
      await editor.hover("It changed HANDOFF.md, src/shipping.py");
      await editor.codeAction("Checkpoint: Done");
      await bench.see(TOAST, "Done: Charge");
      await editor.noDiagnostic("Charge Dutch VAT on shipping costs");
      await until(() => project.read("HANDOFF.md").includes("[x] Charge"));
    },

    async "an instruction file is marked where it names a file that has moved"() {
      project.write(
        "AGENTS.md",
        "# Shop\n\nShipping is in `src/shipping.py`. Name a test like `tests/test_thing.py`.\n",
      );
      project.commit("Instruct");
      project.git("mv", "src/shipping.py", "src/delivery.py");
      project.commit("Rename");
      await editor.open("AGENTS.md", 3, 22);
      await editor.diagnostic("was renamed to src/delivery.py");
      assert.deepEqual([(await editor.diagnostics()).length, await editor.lenses()], [1, []]);
      await editor.codeAction("Change to src/delivery.py");
      await editor.noDiagnostic();
    },
  };
};
