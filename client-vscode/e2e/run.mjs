// A new user's first days, from the platform's .vsix on a machine with no Python.
// Arguments name the files of steps/ to run. With --screenshots, the pictures in media/ are replaced by this run's.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Workbench } from "./workbench.mjs";

const ALL = ["install", "saving", "briefing", "upkeep", "sidebar", "agents", "onlyExtension", "workspaces"];
const named = process.argv.slice(2).filter((word) => !word.startsWith("--"));
if (named.length === 0) fs.rmSync("e2e/output", { recursive: true, force: true });

/** A step goes on from the one before it, so the first failure ends its file. */
async function passes(bench, file) {
  const { default: stepsWith } = await import(`./steps/${file}.mjs`);
  try {
    for (const [name, step] of Object.entries(stepsWith(bench))) {
      await step();
      console.log(`ok - ${file}: ${name}`);
    }
    return true;
  } catch (error) {
    console.error(`not ok - ${file}: ${error.stack}`);
    await bench.page?.screenshot({ path: `e2e/output/failure-${file}.png` });
    fs.cpSync(path.join(bench.scratch, "data/logs"), "e2e/output/logs", { recursive: true });
    return false;
  }
}

/** In one new workbench. */
async function failuresAmong(files) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "checkpoint-e2e-")));
  const bench = await Workbench.start(scratch, { takesPictures: process.argv.includes("--screenshots") });
  const failed = [];
  try {
    for (const file of files) if (!(await passes(bench, file))) failed.push(file);
  } finally {
    await bench.stop();
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
  }
  return failed;
}

// The workbench moves the focus when it likes, which can swallow a key. So a file that fails gets one more run.
const once = await failuresAmong(named.length ? named : ALL);
const twice = once.length ? await failuresAmong(once) : [];
console.log(`e2e: failed once: ${once.join(", ") || "none"}; failed twice: ${twice.join(", ") || "none"}`);
process.exitCode = twice.length ? 1 : 0;
