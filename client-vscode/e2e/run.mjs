// A new user's first days, from the platform's .vsix on a machine with no Python.
// Arguments name the files of steps/ to run. With --screenshots, the pictures in media/ are replaced by this run's.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Workbench } from "./workbench.mjs";

const ALL = ["install", "saving", "briefing", "upkeep", "sidebar", "agents", "workspaces"];
const named = process.argv.slice(2).filter((word) => !word.startsWith("--"));
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "checkpoint-e2e-")));
if (named.length === 0) fs.rmSync("e2e/output", { recursive: true, force: true });

const bench = await Workbench.start(scratch, { takesPictures: process.argv.includes("--screenshots") });
let [passed, failed] = [0, 0];

/** A step goes on from the one before it, so the first failure ends its file. */
async function runSteps(file) {
  const { default: stepsWith } = await import(`./steps/${file}.mjs`);
  try {
    for (const [name, step] of Object.entries(stepsWith(bench))) {
      await step();
      console.log(`ok ${++passed} - ${name}`);
    }
  } catch (error) {
    console.error(`not ok - ${file}: ${error.stack}`);
    [failed, process.exitCode] = [failed + 1, 1];
    await bench.page?.screenshot({ path: `e2e/output/failure-${file}.png` });
    fs.cpSync(path.join(scratch, "data/logs"), "e2e/output/logs", { recursive: true });
  }
}

try {
  for (const file of named.length ? named : ALL) await runSteps(file);
} finally {
  await bench.stop();
  console.log(`e2e: ${passed} passed, ${failed} failed`);
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
