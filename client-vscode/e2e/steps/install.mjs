import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { STATUS, TOAST } from "../workbench.mjs";

export const machine = { has: "nothing" };

export default (bench) => {
  const list = bench.view();
  const [empty, saved, noted] = ["empty", "saved", "noted"].map((name) => new Project(bench, name));
  /** On activation the extension searches for notes. A later search ends after that one. */
  const openAndLetSearch = async (project) => {
    await project.open();
    await bench.run(({ workspace }) => workspace.findFiles("**/*.md"));
  };
  return {
    async "a workspace with no checkpoints starts nothing"() {
      await openAndLetSearch(empty);
      await bench.editor.open("src/billing.py");
      assert.ok(!fs.existsSync(bench.storage));
    },

    async "a failed install names its cause, in a toast and in the side bar"() {
      bench.site.admit = () => false;
      await list.show();
      await bench.see(TOAST, "could not get a Python. The download failed");
      await bench.see(".sidebar .message", "The download failed");
      await bench.screenshot("install-failed");
      await bench.clearToasts();
    },

    async "Try Again installs with no Python on PATH, and the side bar says so meanwhile"() {
      let admit;
      const admitted = new Promise((resolve) => (admit = resolve));
      bench.site.admit = () => admitted;
      await list.click("Try Again");
      await bench.see(".welcome-view", "Installing the Checkpoint server");
      await bench.gone(".welcome-view", "No checkpoints yet");
      await bench.screenshot("installing");
      admit(true);
      await bench.find(".welcome-view", "No checkpoints yet").waitFor({ timeout: 900_000 });
      await bench.screenshot("none");
      assert.ok(fs.realpathSync(`/proc/${bench.serverId()}/exe`).startsWith(path.join(bench.storage, "python")));
    },

    async "the first checkpoint starts the server"() {
      await openAndLetSearch(saved);
      saved.save();
      await bench.see(STATUS, "refund-rounding");
    },

    async "so does the first note"() {
      await openAndLetSearch(noted);
      noted.write(
        "docs/NOTES.md",
        "# Dutch VAT\n\n## Done\n- Rates are in `src/taxes.py`\n\n## Next\n- Add NL at 21%\n",
      );
      await bench.see(STATUS, "NOTES");
    },

    async "the server restarts after a crash"() {
      const crashed = bench.serverId();
      process.kill(crashed, "SIGKILL");
      await until(() => bench.serverId() && bench.serverId() !== crashed);
      noted.write("HANDOFF.md", "# Invoices\n\n## Next\n- Print the VAT number\n");
      await list.show();
      await list.row("HANDOFF");
    },
  };
};
