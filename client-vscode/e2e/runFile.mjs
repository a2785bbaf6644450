// Runs one file of steps in a new workbench on a new machine. run.mjs starts this, with its options as JSON.
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { Workbench } from "./workbench.mjs";

const { file, ...options } = JSON.parse(process.argv[2]);

function launchBrowser() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const off = ["gpu", "quic", "sync", "background-networking", "component-update"].map((name) => `--disable-${name}`);
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? candidates.find(fs.existsSync),
    args: [...off, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

async function keepEvidence(bench, stem) {
  const logs = path.join(bench.scratch, "data/logs");
  fs.rmSync(`${stem}-logs`, { recursive: true, force: true });
  if (fs.existsSync(logs)) fs.cpSync(logs, `${stem}-logs`, { recursive: true });
  await bench.page.screenshot({ path: `${stem}.png` });
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1)); // which stops code-server
const { default: stepsWith, machine } = await import(`./steps/${file}.mjs`);
const browser = await launchBrowser();
let [bench, current, began] = [undefined, "starting", 0];
try {
  bench = await Workbench.start({ ...options, browser }, machine);
  // A step goes on from the one before it, so the first failure ends the file.
  for (const [title, step] of Object.entries(stepsWith(bench))) {
    current = title;
    await step();
    console.log(`ok - ${file}: ${title} (${((performance.now() - began) / 1000).toFixed(1)} s)`);
    began = performance.now();
  }
} catch (error) {
  console.error(`not ok - ${file}: ${current}\n${error.stack}`);
  process.exitCode = 1;
  if (bench) await keepEvidence(bench, `e2e/output/failure-${file}`);
} finally {
  await browser.close();
  await bench?.stop();
}
process.exit(); // a request to a closed window would keep its timer
