// Runs the files of steps/, each in a new workbench on a new machine. Arguments name some of them.
// --screenshots saves each screen in e2e/output/, and --pictures replaces the pictures in media/.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { installExtensions } from "./codeServer.mjs";
import { Workbench } from "./workbench.mjs";

const options = { screenshots: { type: "boolean" }, pictures: { type: "boolean" } };
const { values: flags, positionals: named } = parseArgs({ options, allowPositionals: true });
const files = named.length ? named : fs.readdirSync("e2e/steps").map((file) => path.parse(file).name);
if (named.length === 0) fs.rmSync("e2e/output", { recursive: true, force: true });

function launchBrowser() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const off = ["gpu", "quic", "sync", "background-networking", "component-update"].map((name) => `--disable-${name}`);
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? candidates.find(fs.existsSync),
    args: [...off, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

const secondsSince = (time) => `${((performance.now() - time) / 1000).toFixed(1)} s`;

/** A step goes on from the one before it, so the first failure ends its file. */
async function passes(file, shared) {
  let [bench, name, began] = [undefined, "starting", performance.now()];
  try {
    const { default: stepsWith, machine } = await import(`./steps/${file}.mjs`);
    bench = await Workbench.start(shared, machine);
    for (const [title, step] of Object.entries(stepsWith(bench))) {
      name = title;
      await step();
      console.log(`ok - ${file}: ${name} (${secondsSince(began)})`);
      began = performance.now();
    }
    return true;
  } catch (error) {
    console.error(`not ok - ${file}: ${name}\n${error.stack}`);
    if (bench) await keepEvidence(bench, `e2e/output/failure-${file}`).catch(console.error);
    return false;
  } finally {
    await bench?.stop();
  }
}

async function keepEvidence(bench, stem) {
  await bench.page.screenshot({ path: `${stem}.png` });
  fs.rmSync(`${stem}-logs`, { recursive: true, force: true });
  const logs = path.join(bench.scratch, "data/logs");
  if (fs.existsSync(logs)) fs.cpSync(logs, `${stem}-logs`, { recursive: true });
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1)); // which stops code-server
const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "checkpoint-e2e-")));
const [extensions, browser, failed] = [installExtensions(top), await launchBrowser(), []];
try {
  for (const file of files) {
    const scratch = path.join(top, file);
    fs.mkdirSync(scratch);
    const shared = { scratch, browser, extensions, takesScreenshots: flags.screenshots, takesPictures: flags.pictures };
    if (!(await passes(file, shared))) failed.push(file);
  }
} finally {
  await browser.close();
  fs.rmSync(top, { recursive: true, force: true, maxRetries: 10 });
}
console.log(`e2e: ${files.length} files in ${secondsSince(0)}; failed: ${failed.join(", ") || "none"}`);
process.exitCode = failed.length ? 1 : 0;
