// Rewinding an agent's turns, and getting back what `git clean` took.
import assert from "node:assert/strict";
import { NOTE, Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { DIALOG, PICK, ROW, STATUS, TOAST } from "../workbench.mjs";

export default (bench) => {
  const [project, list, history] = [new Project(bench, "shop"), bench.view(), bench.view("History")];
  const isEdited = (file) => project.read(file).endsWith("# edited\n");
  return {
    async "Rewind lists the turns, shows the diff, and puts the files back"() {
      project.write("src/refunds.py", "HALF_UP = True\n");
      project.save();
      project.agentEdits("Charge Dutch VAT", "src/taxes.py");
      project.agentEdits("Tidy up the orders", "src/orders.py");
      project.replace("src/orders.py", " and not order.is_refunded", "");
      await project.open();
      await list.show();
      await bench.see(TOAST, "Unfinished work");
      await bench.clearToasts();
      await bench.palette("Checkpoint: Rewind…");
      await bench.see(PICK, /Charge Dutch VAT.*1 file: src\/taxes.py/);
      await bench.screenshot("rewind-turns");
      await bench.choose("Tidy up the orders");
      await bench.editor.activeTab("orders.py (now ↔ after the rewind)");
      await bench.see(PICK, "Rewind 1 File");
      await bench.screenshot("rewind-diff");
      await bench.picture("rewind", ".monaco-workbench", { width: 960, height: 480 });
      assert.ok(isEdited("src/orders.py"));
      await bench.choose("Rewind 1 File");
      await bench.see(TOAST, "Wrote 1 file");
      assert.deepEqual([isEdited("src/orders.py"), isEdited("src/taxes.py")], [false, true]);
    },

    async "the rewind is undone, and then offers no Undo"() {
      assert.ok((await history.row("Rewound src/orders.py")).actions.includes("Undo"));
      await bench.toastButton("Wrote 1 file", "Undo");
      await bench.agree("Overwrite 1 file", "Overwrite");
      await until(async () => !(await history.row("Rewound src/orders.py")).actions.includes("Undo"));
      await history.row("Put back src/orders.py");
      assert.ok(isEdited("src/orders.py"));
    },

    async "a double click marks a checkpoint done once, with no error"() {
      await bench.clearToasts();
      const target = { uri: project.uri(NOTE) };
      await Promise.all([bench.command("checkpoint.done", target), bench.command("checkpoint.done", target)]);
      await bench.command("checkpoint.done", target);
      await bench.command("notifications.showList"); // of toasts that come at once, the editor shows only three
      await bench.see(".notification-list-item", "is no longer there");
      assert.equal(await bench.page.locator(".notification-list-item .codicon-error").count(), 0);
      await history.act("Marked done: Round refunds", "Undo");
      await until(() => project.exists(NOTE));
    },

    async "after git clean, the checkpoint and its work come back"() {
      await list.row(/^Round refunds.* refund-rounding$/);
      await bench.clearToasts();
      await bench.command("workbench.action.closeAllEditors");
      project.git("clean", "-fdq");
      await list.row(/^Round refunds.* deleted/);
      await bench.click(`${STATUS} a`, "refund-rounding was deleted");
      await bench.briefing.getByRole("button", { name: "Bring Back" }).waitFor();
      await bench.screenshot("git-clean", async () => {
        await history.show();
        await bench.see(ROW, "Put back");
      });
      await list.act(/ deleted/, "Bring Back a Deleted Checkpoint");
      await bench.see(DIALOG, "Missing: src/refunds.py");
      await bench.screenshot("bring-back");
      await bench.agree("work files too");
      await bench.gone(STATUS, "was deleted");
      await until(() => project.exists("src/refunds.py"));
      assert.deepEqual([project.exists(NOTE), isEdited("src/orders.py")], [true, true]);
    },
  };
};
