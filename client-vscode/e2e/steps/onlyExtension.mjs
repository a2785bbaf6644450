// A user who has only the extension, in a repository whose team has committed its set-up.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { NEXT, Project } from "../project.mjs";
import { DIALOG, PICK, STATUS, TOAST } from "../workbench.mjs";

export const machine = { has: "python" };

export default (bench) => {
  const project = new Project(bench, "from-the-team");
  const agents = bench.view("Agents");
  const userFolder = path.join(bench.env.HOME, ".local/bin");
  /** What the real Claude Code sends to a scripted model, with these folders on PATH besides the system's. */
  const toldByClaude = (...folders) => {
    const args = ["-m", "tests.hosts.first_request", project.root, bench.env.HOME, ...folders];
    return String(execFileSync(path.resolve("../.venv/bin/python"), args, { cwd: ".." }));
  };
  return {
    async "the team's files are said to need the command on PATH, and no repair is offered"() {
      const servers = { checkpoint: { command: "checkpoint", args: ["mcp"] }, db: { command: "db" } };
      project.write(".mcp.json", JSON.stringify({ mcpServers: servers }));
      project.write(".cursor/hooks.json", JSON.stringify({ version: 1, hooks: { stop: [{ command: "true" }] } }));
      project.save();
      project.commit("Share the set-up");
      await project.open();
      await agents.show();
      await bench.find(STATUS, "refund-rounding").waitFor({ timeout: 900_000 }); // the server is installed
      const { buttons } = await agents.row("Claude Code needs the command on PATH");
      assert.deepEqual(buttons, ["Set Up Agents", "Put the Command on PATH", "Remove"]);
      await bench.clearToasts();
    },

    async "Claude Code is set up for the user, who chooses what is recorded"() {
      await agents.act("Claude Code", "Set Up Agents");
      await bench.see(`${PICK}.focused`, "For me");
      await bench.screenshot("set-up-where");
      await bench.choose("For me");
      await bench.see(DIALOG, /what may be recorded.*your messages.*whichever company.*~\/\.claude\/settings\.json/s);
      await bench.screenshot("set-up-recording");
      await bench.agree("what may be recorded", "Record Facts Only");
      await bench.see(TOAST, "Checkpoint is set up for Claude Code. This project's own settings need");
      await agents.row(/Claude Code.*project · user/);
      await bench.screenshot("set-up-done");
      assert.equal(project.git("status", "--porcelain", "--ignored"), "");
      assert.match(
        project.checkpoint(["init", "--user", "--dry-run"]),
        /journals hold edited files and test runs, and/,
      );
    },

    async "the real Claude Code is briefed"() {
      assert.ok(toldByClaude().includes(NEXT));
    },

    async "a set-up in a tracked file says first what it lacks"() {
      await bench.clearToasts();
      await agents.act("Cursor not set up", "Set Up Agents");
      await bench.choose("For this project");
      await bench.see(`${DIALOG} .monaco-button:focus`, "Record Facts Only");
      await bench.agree("Would update .cursor/hooks.json");
      await bench.see(
        `${TOAST} .notification-list-item-message`,
        /^\.cursor\/hooks\.json cannot work yet: checkpoint is not on PATH/,
      );
      await bench.screenshot("set-up-lacks-path");
    },

    async "with the command on PATH, the team's files work too"() {
      await bench.toastButton("cannot work yet", "Put on PATH");
      await bench.see(DIALOG, "~/.local/bin");
      await bench.screenshot("set-up-path");
      await bench.agree("~/.local/bin");
      await bench.see(TOAST, "is on PATH now");
      await agents.row("Claude Code works · project · user");
      await agents.row("Cursor works · project");
      assert.equal(fs.realpathSync(path.join(userFolder, "checkpoint")), path.join(bench.storage, "bin/checkpoint"));
      assert.match(toldByClaude(userFolder), /mcp__checkpoint__checkpoint_save/);
    },
  };
};
