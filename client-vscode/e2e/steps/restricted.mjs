import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { STATUS } from "../workbench.mjs";

export const machine = { has: "server on PATH", asksForTrust: true };

export default (bench) => {
  const project = new Project(bench, "downloaded");
  const [bin, ran] = [path.join(project.root, "bin"), path.join(bench.scratch, "ran")];
  return {
    async "Restricted Mode checks notes, and runs nothing from the workspace"() {
      project.save();
      for (const name of ["checkpoint", "git"])
        project.write(`bin/${name}`, `#!/bin/sh\necho ${name} >> '${ran}'\n`, { mode: 0o755 });
      project.write(".vscode/settings.json", JSON.stringify({ "checkpoint.path": path.join(bin, "checkpoint") }));
      project.write("src/orders.py", "changed\n");
      fs.appendFileSync(path.join(bench.env.HOME, ".profile"), `export PATH='${bin}':"$PATH"\n`);
      await project.open();
      await bench.see(STATUS, "Restricted Mode");
      await bench.view().show();
      await bench.view().row("stale");
      await bench.view("Agents").show();
      await bench.see(".welcome-view", "neither checked nor set up");
      await bench.screenshot("restricted");
      assert.ok(!fs.existsSync(ran));
    },

    async "once it is trusted, the workspace's own command is used"() {
      project.write(".vscode/settings.json", "{}");
      await bench.command("workbench.trust.manage");
      await bench.click(".workspace-trust-editor .monaco-button", /^\s*Trust\s*$/);
      await until(() => fs.existsSync(ran) && fs.readFileSync(ran, "utf8").includes("checkpoint"));
    },
  };
};
