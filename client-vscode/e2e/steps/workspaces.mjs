import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { WALKTHROUGH } from "../manifest.mjs";
import { NEXT, NOTE, Project } from "../project.mjs";
import { TOAST } from "../workbench.mjs";

export default (bench) => {
  const [project, other] = [new Project(bench, "backend"), new Project(bench, "frontend")];
  const [{ editor }, list] = [bench, bench.view()];
  return {
    async "a multi-root window has each folder's checkpoints, and offers once to resume"() {
      project.save();
      other.checkpoint(["save", "checkout-page", "--task", "Build the checkout page", "--next", NEXT]);
      const workspace = path.join(bench.scratch, "both.code-workspace");
      fs.writeFileSync(workspace, JSON.stringify({ folders: [{ path: "backend" }, { path: "frontend" }] }));
      await bench.open(`workspace=${workspace}`);
      await bench.see(TOAST, "Unfinished work");
      await list.show();
      await list.row(["backend", "Round refunds"]);
      await list.row(["frontend", "Build the checkout"]);
      assert.equal(await bench.page.locator(TOAST).count(), 1);
      await bench.screenshot("multi-root");
    },

    async "a line is marked when another work tree changes the file that it cites"() {
      const vouchers = project.addWorkTree("vouchers");
      await editor.open(NOTE);
      await editor.lens("Open the Briefing");
      vouchers.write("src/orders.py", "LIFE = 30\n", { flag: "a" });
      await editor.diagnostic(/src\/orders.py has been changed in the work tree vouchers/);
      await bench.screenshot("overlap", () => bench.command("workbench.actions.view.problems"));
    },

    async "the walkthrough shows its pictures"() {
      await bench.clearToasts();
      await bench.command("workbench.action.closeAllEditors");
      await bench.palette("Checkpoint: Get Started");
      for (const { id, title, media } of WALKTHROUGH.steps) {
        await bench.click(".getting-started-step", title);
        await bench
          .find(`.getting-started-media img[srcset*="${path.basename(media.image.dark)}"]`)
          .evaluate((picture) => picture.decode());
        await bench.screenshot(`walkthrough-${id}`);
      }
    },
  };
};
