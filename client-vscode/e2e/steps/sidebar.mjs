import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Project, until } from "../project.mjs";
import { LENS, ROW, SQUIGGLE, TOAST } from "../workbench.mjs";

const GREEN = ".codicon-pass";
const WORK = ["refunds", "invoices", "shipping", "coupons", "taxes", "receipts", "payouts", "carts", "stock", "emails"];

export default (bench) => {
  const project = new Project(bench, "fifty");
  const handed = new Project(bench, "handed-over");
  const timed = async (what, change, wait) => {
    await sleep(3000);
    change();
    const began = performance.now();
    await bench.page.waitForFunction(wait);
    console.log(`# ${what} after ${Math.round(performance.now() - began)} ms`);
  };
  const someRow = (text) => `[...document.querySelectorAll("${ROW}")].some((row) => ${text}.test(row.textContent))`;
  return {
    async "fifty checkpoints are grouped, and only the verified are green"() {
      const names = ["test", "log", "cache", "export", "retry"].flatMap((verb) =>
        WORK.map((noun) => `${verb}-${noun}`),
      );
      for (const name of names) project.write(`src/${name}.py`, `# ${name}\n`);
      project.commit("Add the modules");
      for (const [number, name] of names.slice(0, 48).entries()) {
        if (number === 0 || number === 8) project.git("checkout", "-qb", number ? "feat/billing" : "feat/search");
        project.save(name, "--file", `src/${name}.py`, ...(number === 47 ? ["--parent", names[46]] : []));
        if (number > 7 && number < 12) project.checkpoint(["done", name]);
      }
      const old = "# Checkpoint: old-idea\n\n**Created:** 2025-01-05 10:00\n**Task:** Split invoices\n\n## Progress\n";
      project.write(
        "memory/checkpoints/old-idea.md",
        `${old}- Invoices have a parent id\n\n## Next Action\nRun \`pytest\`\n`,
      );
      project.write(
        "claude-progress.txt",
        "2026-01-05\n\nDone: rates are in src/tax.py\n\nNext: charge Dutch VAT at 21%\n",
      );
      await project.open();
      await bench.see(TOAST, "Unfinished work");
      await bench.clearToasts();
      await bench.focusView();
      await bench.see(ROW, /This Branch\s*feat\/billing · 37/);
      await bench.widenSidebar();
      await bench.screenshot("fifty");
      await bench.focusRows();
      await bench.toRow("old-idea");
      assert.equal(await bench.find(ROW, "old-idea").locator(GREEN).count(), 0);
      assert.equal(await bench.find(ROW, "log-shipping").locator(GREEN).count(), 1);
      await bench.press("End");
      await bench.see(ROW, /claude-progress/);
      await bench.press("End"); // a group is filled once it is in sight, which pushes the last row down
      for (const group of [/Other Branches\s*8/, /Found Notes\s*1/, /claude-progress/, /Archived\s*4/])
        await bench.see(ROW, group);
      await bench.screenshot("fifty-end");
    },

    async "an old row follows a change, and so do all at once"() {
      await timed(
        "one row of 50 changed",
        () => project.write("src/log-shipping.py", "x\n"),
        someRow(/log-shipping\s*stale/),
      );
      await timed("all rows changed", () => project.write("src/orders.py", "x\n"), someRow(/log-coupons\s*stale/));
      project.git("checkout", "-q", "src/orders.py");
      await bench.see(ROW, /log-coupons\s*verified/);
    },

    async "an archived checkpoint comes back"() {
      await bench.focusRows();
      await bench.expand("Archived");
      await bench.rowAction("test-stock", "Unarchive");
      await until(() => project.exists("memory/checkpoints/test-stock.md"));
      await bench.see(ROW, /Archived\s*3/);
    },

    async "a found note is checked, and can be adopted or ignored"() {
      await bench.clearToasts();
      await bench.openFile("claude-progress.txt");
      await bench.see(SQUIGGLE);
      await bench.see(LENS, "found note");
      await bench.rowAction("claude-progress", "Adopt");
      await until(
        () => project.exists(".checkpoint.toml") && /locations.*claude-pro/.test(project.read(".checkpoint.toml")),
      );
      await bench.gone(LENS, "found note");
      project.write("STATUS.md", "# Status\n\n## Done\n- Rates are in `src/taxes.py`\n\n## Next\n- Add NL at 21%\n");
      await bench.focusRows();
      await bench.toRow("Found Notes");
      await bench.rowAction("STATUS", "Ignore");
      await until(() => /exclude.*STATUS/.test(project.read(".checkpoint.toml")));
    },

    async "committing a step's work marks it in the open note, and the fix ticks it"() {
      handed.write("AGENTS.md", "# Shop\n"); // Quick Open may miss a file that is created after its first use
      handed.commit("Add instructions");
      const next = "## Next\n- [ ] Charge Dutch VAT on shipping\n- [ ] Print the VAT number on each invoice\n";
      handed.write("HANDOFF.md", `# Dutch VAT\n\nThe rate table is still uncommitted.\n\n${next}`);
      await handed.open();
      await bench.see(TOAST, "Unfinished work");
      await bench.clearToasts();
      await bench.openFile("HANDOFF.md", 6);
      await bench.see(LENS, "Open the Briefing");
      handed.write("src/shipping.py", "DUTCH_VAT = 21\n");
      const commit = () => handed.commit("Charge Dutch VAT on shipping costs");
      await timed("a step was marked", commit, 'document.querySelector(".monaco-editor .squiggly-info")');
      await bench.see(SQUIGGLE);
      await bench.press("End");
      await bench.command("Show or Focus Hover");
      await bench.see(".monaco-hover", "It changed HANDOFF.md, src/shipping.py");
      await bench.press("Escape");
      await bench.codeAction("Checkpoint: Restore");
      await bench.briefing.locator("p", { hasText: "Check that first" }).waitFor();
      await bench.screenshot("maybe-done");
      await bench.openFile("HANDOFF.md", 6);
      await bench.press("Control+.");
      await bench.see(".action-widget .monaco-list-row", "Checkpoint: Still Open");
      await bench.screenshot("settle");
      await bench.press("Escape");
      await bench.codeAction("Checkpoint: Done");
      await bench.see(".view-line", /\[x\]\sCharge/);
      await bench.gone(".monaco-editor .squiggly-info");
      await bench.see(TOAST, "Done: Charge");
      await until(() => handed.read("HANDOFF.md").includes("[x] Charge"));
    },

    async "an instruction file is marked where the code has left it behind, and has no commands of a note"() {
      handed.write(
        "AGENTS.md",
        "# Shop\n\nShipping is in `src/shipping.py`. Name a test like `tests/test_thing.py`.\n",
      );
      handed.commit("Instruct");
      handed.git("mv", "src/shipping.py", "src/delivery.py");
      handed.commit("Rename");
      await bench.clearToasts();
      await bench.openFile("AGENTS.md", "3:22");
      await until(async () => (await bench.page.locator(SQUIGGLE).count()) === 1);
      await bench.command("Show or Focus Hover");
      await bench.see(".monaco-hover", "was renamed to src/delivery.py");
      await bench.screenshot("instructions");
      await bench.press("Escape");
      await bench.codeAction("Change to src/delivery.py");
      await bench.gone(SQUIGGLE);
      await bench.press("Control+S");
    },
  };
};
