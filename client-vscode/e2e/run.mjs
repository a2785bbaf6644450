// Runs the files of steps/, two at a time, each in a process of its own. Arguments name some of them.
// --screenshots saves each screen in e2e/output/, and --pictures replaces the pictures in media/.
import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { installExtensions } from "./codeServer.mjs";

const options = { screenshots: { type: "boolean" }, pictures: { type: "boolean" }, jobs: { type: "string" } };
const { values: flags, positionals: named } = parseArgs({ options, allowPositionals: true });
const files = named.length ? named : fs.readdirSync("e2e/steps").map((file) => path.parse(file).name);
if (named.length === 0) fs.rmSync("e2e/output", { recursive: true, force: true });

const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "checkpoint-e2e-")));
const [waiting, failed, stopping] = [[...files], [], new AbortController()];
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopping.abort());

async function runWaitingFiles(shared) {
  while (waiting.length) {
    const file = waiting.shift();
    const scratch = fs.mkdtempSync(path.join(top, `${file}-`));
    const child = fork("e2e/runFile.mjs", [JSON.stringify({ file, scratch, ...shared })], { signal: stopping.signal });
    if ((await once(child, "exit"))[0] !== 0) failed.push(file);
  }
}

try {
  const extensions = installExtensions(top);
  const shared = { extensions, takesScreenshots: flags.screenshots, takesPictures: flags.pictures };
  await Promise.all(Array.from({ length: Number(flags.jobs ?? 2) }, () => runWaitingFiles(shared)));
} finally {
  fs.rmSync(top, { recursive: true, force: true, maxRetries: 10 });
}
console.log(`e2e: ${files.length} files in ${Math.round(process.uptime())} s; failed: ${failed.join(", ") || "none"}`);
process.exitCode = failed.length ? 1 : 0;
