// Three work trees and two conversations that were cut off, in a project that has no note of its own.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { PICK, STATUS, TOAST } from "../workbench.mjs";

const [VOUCHERS, INVOICES] = ["Make vouchers lapse after thirty days", "Print the VAT number on each invoice"];

/** Leaves a conversation that was killed just after it had written a file. */
function dies(tree, request, file, minutesAgo) {
  tree.write(file, `# ${request}\n`);
  const input = { file_path: path.join(tree.root, file), content: "" };
  const steps = [
    ["user", request],
    ["assistant", [{ type: "tool_use", id: "1", name: "Write", input }]],
    ["user", [{ type: "tool_result", tool_use_id: "1", content: "Written" }]],
  ];
  return tree.agentDies(steps, { minutesAgo });
}

export default (bench) => {
  const [project, list, { editor }] = [new Project(bench, "shop"), bench.view(), bench];
  const [refunds, vouchers] = [project.addWorkTree("refunds"), project.addWorkTree("vouchers")];
  const started = path.join(bench.scratch, "started");
  let lapsing;
  return {
    async "a conversation that was cut off starts the server, and shows in the status bar"() {
      lapsing = dies(vouchers, VOUCHERS, "src/orders.py", 0);
      await project.open();
      await bench.see(STATUS, "Claude Code: cut off");
    },

    async "the side bar has every work tree, the other branches and the overlaps"() {
      project.git("switch", "-qc", "dutch-rate");
      project.checkpoint(["save", "dutch-rate", "--task", "Charge Dutch VAT", "--next", "Add NL at 21% to `RATES`"]);
      project.commit("Leave a note");
      project.git("switch", "-q", "main");
      refunds.replace("src/orders.py", "\n", "\nROUNDING = 'half up'\n");
      refunds.save();
      dies(vouchers, INVOICES, "src/invoices.py", 0);
      await list.show();
      await list.row(["vouchers", /^Make vouchers.* cut off · now · Claude Code$/]);
      await list.row(["vouchers", /^Print the VAT.* cut off/]);
      await list.row(["refunds", /^Round refunds per.* verified/]);
      await list.row(["Other Branches", /^Charge Dutch VAT dutch-rate/]);
      await list.row(["Overlaps", /^orders.py refunds, vouchers$/]);
      await bench.see(STATUS, "2 conversations cut off");
      await bench.screenshot("work-trees", async () => {
        await bench.click(`${STATUS} a`, "2 conversations");
        await bench.see(PICK, VOUCHERS);
      });
      await bench.command("workbench.action.closeQuickOpen");
    },

    async "each row opens its own briefing, and an overlap its diff"() {
      await list.click("orders.py refunds");
      await editor.activeTab("refunds ↔ vouchers");
      await bench.command("workbench.action.closeActiveEditor");
      for (const task of ["Charge Dutch VAT", "Round refunds per line item", INVOICES, VOUCHERS]) {
        await list.click(task.slice(0, 16));
        await bench.briefing.locator("main", { hasText: task }).waitFor();
      }
      await bench.screenshot("conversation");
      await bench.picture("status", ".monaco-workbench", { width: 1080, height: 560 });
    },

    async "Continue in Agent starts the chosen agent in the conversation's work tree"() {
      const script = `#!/bin/sh\n{ pwd; echo "$@"; } > '${started}.new'; mv '${started}.new' '${started}'; exec sleep 600\n`;
      fs.writeFileSync(path.join(bench.scratch, "bin/codex"), script, { mode: 0o755 });
      await list.act("Make vouchers", "Continue in Agent…");
      await bench.see(PICK, /Codex\s*starts with the briefing/);
      await bench.screenshot("continue-in-agent");
      await bench.choose("Codex");
      await until(() => fs.existsSync(started));
      const [folder, ...prompt] = fs.readFileSync(started, "utf8").split("\n");
      assert.deepEqual([folder, prompt.join("\n").includes(lapsing.slice(0, 8))], [vouchers.root, true]);
      await bench.command("workbench.action.terminal.killAll");
      await list.act("Make vouchers", "Continue in Agent…");
      await bench.choose("Gemini");
      await bench.see(TOAST, "is not installed");
      await bench.clearToasts();
    },

    async "a conversation is dismissed alone, and Undo offers it again"() {
      await list.act("Print the VAT", "Dismiss");
      await list.noRow("Print the VAT");
      await bench.see(STATUS, "Claude Code: cut off");
      await bench.toastButton("no longer offered", "Undo");
      await list.row("Print the VAT");
    },

    async "the older conversation is saved in its own work tree, and the other stays"() {
      await list.act("Make vouchers", "Save as Checkpoint");
      assert.doesNotMatch(await editor.shows(VOUCHERS), /VAT number/);
      await editor.replace(/## Next Action\n.*\n/, "## Next Action\nRun `pytest -k voucher`\n");
      await bench.command("checkpoint.saveDraft");
      await list.row(["vouchers", /^Make vouchers.* · make-vouchers/]);
      await list.noRow(/^Make vouchers.* cut off/);
      await list.row(/^Print the VAT.* cut off/);
      assert.deepEqual([vouchers.exists("memory"), project.exists("memory/checkpoints/dutch-rate.md")], [true, false]);
    },

    async "a work tree opens in a new window"() {
      const opened = bench.page.context().waitForEvent("page");
      await list.act(/^refunds /, "Open in New Window");
      const window = await opened;
      await window.waitForURL((url) => url.searchParams.get("folder") === refunds.root, { waitUntil: "commit" });
      await window.close();
    },
  };
};
