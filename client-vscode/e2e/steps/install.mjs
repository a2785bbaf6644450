import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Project, until } from "../project.mjs";
import { ROW, TOAST } from "../workbench.mjs";

export default (bench) => ({
  async "a workspace with no checkpoints starts nothing"() {
    await new Project(bench, "empty").open();
    await bench.openFile("src/billing.py");
    await bench.untilActive();
    assert.ok(!fs.existsSync(bench.storage));
  },

  async "a failed install names its cause, in a toast and in the side bar"() {
    bench.site.admit = () => false;
    await bench.focusView();
    await bench.see(TOAST, "could not get a Python. The download failed");
    await bench.see(".sidebar .message", "The download failed");
    await bench.screenshot("install-failed");
    await bench.clearToasts();
  },

  async "a retry installs with no Python on PATH, and the side bar says so meanwhile"() {
    let admit;
    const admitted = new Promise((resolve) => (admit = resolve));
    bench.site.admit = () => admitted;
    await bench.focusRows();
    await bench.toRow("Try Again");
    await bench.press("Enter");
    await bench.see(".welcome-view", "Installing the Checkpoint server");
    await bench.gone(".welcome-view", "No checkpoints yet");
    await bench.screenshot("installing");
    admit(true);
    await bench.find(".welcome-view", "No checkpoints yet").waitFor({ timeout: 900_000 });
    await bench.screenshot("none");
    assert.ok(fs.realpathSync(`/proc/${bench.serverId()}/exe`).startsWith(path.join(bench.storage, "python")));
  },

  async "the first checkpoint starts the server, and so does a note"() {
    const note = "# Dutch VAT\n\n## Done\n- Rates are in `src/taxes.py`\n\n## Next\n- Add NL at 21%\n";
    for (const [name, create] of [
      ["refund-rounding", (project) => project.save()],
      ["NOTES", (project) => project.write("docs/NOTES.md", note)],
    ]) {
      const project = new Project(bench, `first-${name}`);
      await project.open();
      await bench.untilActive();
      create(project);
      await bench.see(".statusbar-item", name);
    }
  },

  async "the server restarts after a crash"() {
    const crashed = bench.serverId();
    process.kill(crashed, "SIGKILL");
    await until(() => bench.serverId() > crashed);
    fs.writeFileSync(path.join(bench.scratch, "first-NOTES/HANDOFF.md"), "# VAT\n\n## Next\n- Print the VAT number\n");
    await bench.focusView();
    await bench.see(ROW, "HANDOFF");
  },
});
