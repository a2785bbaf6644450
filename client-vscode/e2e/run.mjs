// A new user's first day, from the .vsix and a Python with nothing of ours in it.
// With --screenshots, the pictures in media/ are replaced by this run's.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Workbench } from "./workbench.mjs";

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "checkpoint-e2e-")));
const project = path.join(scratch, "shop");
const NOTE = "memory/checkpoints/refund-rounding.md";
const NEXT = "Run `pytest -k refund` and fix the half-cent case";
const ROW = ".sidebar .monaco-list-row";
const SQUIGGLE = ".monaco-editor .squiggly-warning";

const read = (file) => fs.readFileSync(path.join(project, file), "utf8");
const exists = (file) => fs.existsSync(path.join(project, file));
const write = (file, text) => fs.writeFileSync(path.join(project, file), text);
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], { cwd: project });
const storage = path.join(scratch, "data/User/globalStorage/checkpoint-lsp.checkpoint");

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 600, `timed out: ${condition}`);
    await sleep(100);
  }
}

function serverId() {
  const processes = String(execFileSync("ps", ["-eo", "pid,args", "-ww"])).split("\n");
  return Number.parseInt(processes.find((line) => line.includes(storage) && line.endsWith(" lsp")));
}

fs.rmSync("e2e/output", { recursive: true, force: true });
fs.cpSync("../docs/example/src", path.join(project, "src"), { recursive: true });
git("init", "-q", "-b", "main");
git("add", "-A");
git("commit", "-qm", "Start");
git("checkout", "-qb", "feat/refund-rounding");
write("src/orders.py", read("src/orders.py") + "\n\nREFUND_WINDOW_DAYS = 30\n");
const billing = read("src/billing.py");
const changedBilling = billing.replace("ROUND_HALF_UP)", "ROUND_HALF_EVEN)");
const python = String(execFileSync("../.venv/bin/python", ["-c", "import sys; print(sys._base_executable)"])).trim();

const bench = await Workbench.start(scratch, { "checkpoint.python": path.join(scratch, "python") });
const steps = {
  async "a workspace with no checkpoints starts no Python"() {
    await bench.open(`folder=${project}`);
    await bench.find('.activitybar .action-label[aria-label^="Checkpoint"]').click();
    await bench.see(".welcome-view", "No checkpoints yet");
    await bench.widenSidebar();
    await bench.screenshot("welcome");
    assert.ok(!fs.existsSync(storage));
  },

  async "a missing Python is named, and the server installs once there is one"() {
    await bench.command("Checkpoint: Save");
    await bench.see(".notification-toast", "is not a Python 3.11");
    await bench.screenshot("no-python");
    fs.symlinkSync(python, path.join(scratch, "python"));
    await bench.toastButton("is not a Python 3.11", "Try Again");
    await bench.see(".notification-toast", "downloading packages");
    await bench.find(".notification-toast", "Installing Checkpoint").waitFor({ state: "hidden", timeout: 900_000 });
    await until(serverId);
    write("SESSION-STATE.md", "## Current Task\nRound refunds per line item\n");
  },

  async "save validates, pre-fills, and keeps what was typed"() {
    await bench.openFile("src/billing.py", 9);
    await bench.command("Checkpoint: Save");
    await bench.see(".quick-input-message", "Name this checkpoint");
    assert.equal(await bench.input.inputValue(), "refund-rounding");
    await bench.input.fill("task");
    await bench.see(".quick-input-message", "does not say what the work is");
    await bench.input.fill("refund-rounding");
    await bench.answer("Name this checkpoint");
    await bench.answer("What is the task?");
    await bench.see(".quick-input-message", "1 changed file will be cited");
    await bench.input.fill("Worked on refunds");
    await bench.see(".quick-input-message", "cannot be checked");
    await bench.screenshot("save");
    await bench.input.fill("Each line is rounded before summing, in `src/billing.py:8-10`");
    await bench.see(".quick-input-message", "What is done?");
    await bench.press("Escape");
    await bench.command("Checkpoint: Save");
    for (const prompt of ["Name this checkpoint", "What is the task?", "What is done?"]) await bench.answer(prompt);
    await bench.answer("very next step", NEXT);
    await bench.toastButton("Saved checkpoint refund-rounding", "Open");
    await bench.see(".codelens-decoration", "Valid · files verified");
    assert.match(read(NOTE), /Round refunds per line item[^]*Each line is rounded[^]*pytest[^]*src\/orders\.py/);
    await bench.see(".statusbar-item", /^\s*refund-rounding\s*$/);
  },

  async "a dead link gets a squiggle and a fix"() {
    await bench.find(".monaco-editor .view-line", "Relevant Context").click();
    await bench.press("Control+End");
    await bench.page.keyboard.insertText("- Tax rates are in src/taxs.py");
    await bench.see(SQUIGGLE);
    await bench.codeAction("Change to src/taxes.py");
    await bench.gone(SQUIGGLE);
    await bench.press("Control+S");
    await until(() => read(NOTE).includes("src/taxes.py"));
  },

  async "an edit from outside makes the warning come and go"() {
    write("src/billing.py", changedBilling);
    await bench.see(SQUIGGLE);
    write("src/billing.py", billing);
    await bench.gone(SQUIGGLE);
    write("src/billing.py", changedBilling);
    await bench.see(ROW, "lines 8-10 · changed");
    await bench.openFile(
      NOTE,
      `${
        read(NOTE)
          .split("\n")
          .findIndex((line) => line.includes("Each line")) + 1
      }:50`,
    );
    await bench.see(".codelens-decoration", "Stale · files changed");
    await bench.command("Show or Focus Hover");
    await bench.see(".monaco-hover", "changed since this was saved (+1 -1)");
    await bench.screenshot("stale");
    await bench.press("Escape");
  },

  async "show changes opens the diff, and refresh accepts it"() {
    await bench.rowAction("refund-rounding", "Show Changes");
    await bench.see(".monaco-diff-editor .editor.original .view-line", "ROUND_HALF_UP)");
    await bench.rowAction("refund-rounding", "Refresh");
    await bench.see(".notification-toast", "still hold?");
    await bench.screenshot("changes");
    await bench.toastButton("still hold?", "Refresh");
    await bench.see(ROW, "latest · valid");
    await until(() => read(NOTE).includes("refreshed:"));
  },

  async "restore shows the briefing, asks, and reopens the editors"() {
    await bench.command("View: Close All Editors");
    await bench.command("Checkpoint: Restore");
    await bench.see(".quick-input-list .monaco-list-row", "valid");
    await bench.screenshot("pick");
    await bench.choose("refund-rounding");
    await bench.see(".monaco-editor .view-line", "half-cent");
    await bench.see(".notification-toast", "Resume refund-rounding?");
    await bench.screenshot("restore");
    await bench.toastButton("Resume refund-rounding?", "Resume");
    await bench.see(".tab.active", "billing.py");
    await bench.see(".statusbar-item", "Ln 9, Col 1");
  },

  async "restore is a code action too"() {
    await bench.openFile(NOTE);
    await bench.codeAction("Checkpoint: Restore");
    await bench.toastButton("Resume refund-rounding?", "Resume");
    await bench.see(".tab.active", "billing.py");
  },

  async "restoring files lists them and can be undone"() {
    write("src/billing.py", "broken\n");
    write("src/created_since.py", "new\n");
    await bench.command("Checkpoint: Restore Files");
    await bench.choose("refund-rounding");
    await bench.see(".monaco-dialog-box", "src/billing.py");
    await bench.see(".monaco-dialog-box", "src/created_since.py (created since)");
    await bench.screenshot("files");
    await bench.dialogButton("Overwrite");
    await until(() => read("src/billing.py") === changedBilling);
    await bench.toastButton("Restored 1 file", "Undo");
    await until(() => read("src/billing.py") === "broken\n");
    write("src/billing.py", changedBilling);
  },

  async "renaming a file in the editor updates the checkpoint"() {
    await bench.openFile("src/taxes.py");
    await bench.command("File: Reveal Active File in Explorer View");
    await bench.see(".explorer-folders-view .monaco-list-row.focused", "taxes.py");
    const rename = async () => {
      await bench.press("F2");
      await bench.page.locator(".explorer-folders-view input").fill("rates.py", { timeout: 10_000 });
      await bench.press("Enter");
      await bench.find(".monaco-dialog-box").waitFor({ timeout: 20_000 });
    };
    // The explorer now and then drops the key or closes its box, and nothing is renamed.
    await rename().catch((error) => (exists("src/taxes.py") ? rename() : Promise.reject(error)));
    await bench.dialogButton("OK");
    await until(() => read(NOTE).includes("src/rates.py"));
    await bench.command("Checkpoints: Focus on Checkpoints View");
  },

  async "a failed test in the terminal autosaves, and is suggested as a blocker"() {
    await bench.press("Control+Shift+Backquote");
    await bench.see(".terminal-command-decoration");
    await bench.page.keyboard.type("make test\n");
    await until(() => exists("memory/checkpoints/autosave.md"));
    await bench.command("Checkpoint: Save");
    await bench.answer("Name this checkpoint", "half-cent-case");
    await bench.answer("What is the task?");
    await bench.answer("What is done?", "");
    await bench.answer("very next step", "Add a test target to the Makefile");
    await bench.see(".quick-input-list .monaco-list-row", "make test");
    await bench.press("Enter");
    await until(() => exists("memory/checkpoints/half-cent-case.md"));
    assert.match(read("memory/checkpoints/half-cent-case.md"), /Last failed command: `make test`/);
    await bench.command("View: Toggle Panel Visibility");
  },

  async "the editor's own MCP support calls checkpoint_restore"() {
    await bench.command("MCP: List Servers");
    await bench.see(".quick-input-list .monaco-list-row", "Checkpoint");
    await bench.input.fill("Checkpoint");
    await bench.choose("Checkpoint");
    await bench.choose("Start Server");
    await bench.see(".part.panel .view-line", /Discovered\s8\stools/); // the panel takes the focus as it opens
    await bench.command("Probe: Call the restore tool");
    const said = bench.see(".notification-toast", /Tool said:.*half-cent/s);
    await Promise.race([said, bench.dialogButton("Yes").catch(() => {})]);
    await said;
    await bench.command("View: Toggle Panel Visibility");
    await bench.command("Notifications: Clear All Notifications");
  },

  async "agents are set up, and their hook runs through the launcher"() {
    await bench.command("Checkpoint: Set Up Agents");
    await bench.see(".quick-input-list .monaco-list-row", "Claude Code");
    await bench.screenshot("agents");
    await bench.press("Enter");
    await bench.dialogButton("Set Up");
    await bench.see(".notification-toast", "is set up");
    const [{ command }] = JSON.parse(read(".github/hooks/checkpoint.json")).hooks.SessionStart;
    const env = { ...process.env, CHECKPOINT_STATE_DIR: path.join(scratch, "hook-state") };
    const input = JSON.stringify({ hook_event_name: "SessionStart" });
    assert.match(String(execFileSync("sh", ["-c", command], { cwd: project, input, env })), /half-cent/);
    assert.doesNotMatch(String(git("status", "--porcelain", "-uall")), /hooks|mcp\.json/);
  },

  async "the server restarts after a crash"() {
    const crashed = serverId();
    process.kill(crashed, "SIGKILL");
    await until(() => serverId() && serverId() !== crashed);
    const file = "memory/checkpoints/half-cent-case.md";
    write(file, read(file).replace("  format: 1\n", '  format: 1\n  parent: "refund-rounding"\n'));
    await bench.see(`${ROW}[aria-level="2"]`, "half-cent-case");
  },

  async "a multi-root window offers once to resume"() {
    fs.cpSync("../docs/example", path.join(scratch, "example"), { recursive: true });
    const workspace = path.join(scratch, "both.code-workspace");
    fs.writeFileSync(workspace, JSON.stringify({ folders: [{ path: "example" }, { path: "shop" }] }));
    // The workbench now and then comes up without the workspace's folders.
    for (let tries = 0; tries < 3; tries++) {
      await bench.open(`workspace=${workspace}`);
      const folder = bench.find(".explorer-folders-view .monaco-list-row", "example").waitFor({ timeout: 15_000 });
      if ((await Promise.allSettled([folder]))[0].status === "fulfilled") break;
    }
    await bench.see(".notification-toast", "Unfinished work");
    await bench.command("Checkpoints: Focus on Checkpoints View");
    await bench.see(ROW, "example · latest");
    await bench.see(ROW, "shop · latest");
    await bench.screenshot("multi-root");
  },

  async "delete can be undone, and done archives"() {
    await bench.rowAction("half-cent-case", "Delete");
    await bench.gone(ROW, "half-cent-case");
    await bench.toastButton("Deleted", "Undo");
    await bench.rowAction("half-cent-case", "Mark Done");
    await bench.see(".notification-toast", "Back to refund-rounding");
    await bench.gone(ROW, "half-cent-case");
    assert.ok(exists("memory/checkpoints/archive/half-cent-case.md"));
  },

  async "restore pre-fills the chat without sending"() {
    await bench.rowAction("example · latest", "Restore");
    await bench.toastButton("Resume refund-rounding?", "To Chat");
    await bench.see(".interactive-input-part .view-lines", /Checkpoint:|go-ahead/);
    assert.equal(await bench.page.locator(".interactive-request").count(), 0);
  },

  async "changes to several files open in one editor"() {
    await bench.command("View: Toggle Secondary Side Bar Visibility");
    await bench.command("Notifications: Clear All Notifications");
    write("src/billing.py", billing);
    write("src/orders.py", read("src/orders.py").replace("DAYS = 30", "DAYS = 14"));
    await bench.see(ROW, "shop · latest · stale");
    await bench.rowAction("shop · latest", "Show Changes");
    for (const name of ["billing.py", "orders.py"]) await bench.see(".multiDiffEntry .header", name);
    await bench.see(".multiDiffEntry .editor.original .view-line", "ROUND_HALF_EVEN)");
    await bench.gone(".multiDiffEntry .header .status", "R");
    await bench.screenshot("several-changes");
  },

  async "the walkthrough shows its pictures"() {
    await bench.command("View: Toggle Primary Side Bar Visibility");
    await bench.command("Welcome: Open Walkthrough");
    await bench.see(".quick-input-list .monaco-list-row", "Get Started with");
    await bench.input.fill("Checkpoint");
    await bench.choose("Get Started with Checkpoint");
    await bench.find(".getting-started-step", "See what has gone stale").click();
    await bench.find('.getting-started-media img[alt^="A warning"]').evaluate((picture) => picture.decode());
    await bench.screenshot("walkthrough");
  },

  async "a note that was never meant for us is found, checked and adopted"() {
    const plain = path.join(scratch, "plain");
    fs.cpSync("../docs/example/src", path.join(plain, "src"), { recursive: true });
    const note = "Done: rates are in src/tax.py\n\nNext: charge Dutch VAT at 21%\n";
    fs.writeFileSync(path.join(plain, "claude-progress.txt"), note);
    await bench.open(`folder=${plain}`);
    await bench.see(".notification-toast", "Unfinished work");
    await bench.command("Notifications: Clear All Notifications");
    await bench.command("Checkpoints: Focus on Checkpoints View");
    await bench.see(ROW, "charge Dutch VAT");
    await bench.openFile("claude-progress.txt");
    await bench.see(SQUIGGLE);
    await bench.see(".codelens-decoration", "Found note");
    await bench.screenshot("found");
    await bench.codeAction("Checkpoint: Adopt This Note");
    await bench.see(".codelens-decoration", "Stale");
    assert.match(fs.readFileSync(path.join(plain, ".checkpoint.toml"), "utf8"), /locations.*claude-progress/);
  },

  async "committing a step's work marks it in the open note, and the fix ticks it"() {
    const folder = path.join(scratch, "handed-over");
    const commit = (subject) => {
      git("-C", folder, "add", "-A");
      git("-C", folder, "commit", "-qm", subject);
    };
    fs.cpSync("../docs/example/src", path.join(folder, "src"), { recursive: true });
    git("-C", folder, "init", "-q", "-b", "main");
    commit("Start");
    const next = "## Next\n- [ ] Charge Dutch VAT on shipping\n- [ ] Print the VAT number on each invoice\n";
    fs.writeFileSync(path.join(folder, "HANDOFF.md"), `# Dutch VAT\n\nThe rate table is still uncommitted.\n\n${next}`);
    await bench.open(`folder=${folder}`);
    await bench.see(".notification-toast", "Unfinished work");
    await bench.command("Notifications: Clear All Notifications");
    await bench.openFile("HANDOFF.md", 6);
    await bench.see(".codelens-decoration", "Valid");
    await sleep(2000);
    fs.writeFileSync(path.join(folder, "src/shipping.py"), "DUTCH_VAT = 21\n");
    commit("Charge Dutch VAT on shipping costs");
    const committed = performance.now();
    await bench.page.waitForFunction('document.querySelector(".monaco-editor .squiggly-info")');
    console.log(`# marked ${Math.round(performance.now() - committed)} ms after the commit`);
    await bench.see(SQUIGGLE);
    await bench.press("End");
    await bench.command("Show or Focus Hover");
    await bench.see(".monaco-hover", "It changed HANDOFF.md, src/shipping.py");
    await bench.screenshot("maybe-done");
    await bench.press("Escape");
    await bench.codeAction("Tick it as done");
    await bench.see(".view-line", /\[x\]\sCharge/);
    await bench.gone(".monaco-editor .squiggly-info");
  },

  async "Restricted Mode checks, and runs nothing from the workspace until it is trusted"() {
    const [bin, ran] = [path.join(project, "bin"), path.join(scratch, "ran")];
    fs.mkdirSync(bin);
    for (const name of ["checkpoint", "git"]) {
      fs.writeFileSync(path.join(bin, name), `#!/bin/sh\necho ${name} >> '${ran}'\n`, { mode: 0o755 });
    }
    fs.mkdirSync(path.join(project, ".vscode"), { recursive: true });
    write(".vscode/settings.json", JSON.stringify({ "checkpoint.path": path.join(bin, "checkpoint") }));
    fs.writeFileSync(path.join(scratch, "home/.profile"), `export PATH='${bin}':"$PATH"\n`);
    await bench.restartWithoutTrust();
    await bench.open(`folder=${project}`);
    await bench.see(".statusbar-item", "Restricted Mode");
    await bench.command("Checkpoints: Focus on Checkpoints View");
    await bench.see(ROW, "latest · stale");
    await bench.screenshot("restricted");
    assert.ok(!fs.existsSync(ran));
    write(".vscode/settings.json", "{}");
    await bench.command("Workspaces: Manage Workspace Trust");
    await bench.find(".workspace-trust-editor .monaco-button", /^\s*Trust\s*$/).click();
    await until(() => fs.existsSync(ran) && fs.readFileSync(ran, "utf8").includes("checkpoint"));
  },
};

let passed = 0;
try {
  for (const [name, step] of Object.entries(steps)) {
    await step();
    console.log(`ok ${++passed} - ${name}`);
  }
  for (const name of process.argv.includes("--screenshots") ? ["save", "stale", "changes", "restore", "agents"] : []) {
    fs.cpSync(`e2e/output/${name}-dark.png`, `media/${name}.png`);
  }
} catch (error) {
  console.error(error);
  await bench.page?.screenshot({ path: "e2e/output/failure.png" });
  fs.cpSync(path.join(scratch, "data/logs"), "e2e/output/logs", { recursive: true });
  process.exitCode = 1;
} finally {
  await bench.stop();
  console.log(`e2e: ${passed} passed, ${process.exitCode ?? 0} failed`);
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
