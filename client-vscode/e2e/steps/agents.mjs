import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Project, until } from "../project.mjs";
import { DIALOG, ROW, TOAST } from "../workbench.mjs";

const HOOKS = ".github/hooks/checkpoint.json";

export default (bench) => {
  const project = new Project(bench, "with-agents");
  const inThisProject = async () => {
    await bench.see(".quick-input-list .monaco-list-row.focused", "For me");
    await bench.press("ArrowDown");
    await bench.choose("For this project");
  };
  return {
    async "the editor's own MCP support calls checkpoint_restore"() {
      project.save();
      // The editor's watcher misses this folder now and then. Here it always does.
      project.write(".vscode/settings.json", JSON.stringify({ "files.watcherExclude": { "**/.github/**": true } }));
      await project.open();
      await bench.see(TOAST, "Unfinished work");
      await bench.clearToasts();
      await bench.command("MCP: List Servers");
      await bench.see(".quick-input-list .monaco-list-row", "Checkpoint");
      await bench.input.fill("Checkpoint");
      await bench.choose("Checkpoint");
      await bench.choose("Start Server");
      await bench.see(".part.panel .view-line", /Discovered\s11\stools/); // the panel takes the focus as it opens
      await bench.command("Probe: Call the restore tool");
      const said = bench.see(TOAST, /Tool said:.*half-cent/s);
      await Promise.race([
        said,
        bench
          .find(`${DIALOG} .monaco-button`, "Yes")
          .click()
          .catch(() => {}),
      ]);
      await said;
      await bench.command("View: Toggle Panel Visibility");
      await bench.clearToasts();
    },

    async "agents are set up, and their hook runs through the launcher"() {
      await bench.command("Checkpoint: Set Up Agents");
      await bench.see(".quick-input-list .monaco-list-row", "Claude Code");
      await bench.screenshot("set-up");
      await bench.press("Enter");
      await inThisProject();
      await bench.agree(HOOKS);
      await bench.see(TOAST, "is set up");
      const [{ command }] = JSON.parse(project.read(HOOKS)).hooks.SessionStart;
      const options = { cwd: project.root, env: bench.env, input: JSON.stringify({ hook_event_name: "SessionStart" }) };
      assert.match(String(execFileSync("sh", ["-c", command], options)), /half-cent/);
      assert.doesNotMatch(project.git("status", "--porcelain", "-uall"), /hooks|mcp\.json/);
    },

    async "the side bar shows each agent's state, and sets up, repairs and removes"() {
      await bench.focusView("Agents");
      await bench.see(ROW, /Copilot\s*works · project/);
      await bench.rowAction(/Claude Code\s*not set up/, "Set Up", "Agents");
      await inThisProject();
      await bench.agree(".claude/settings");
      await bench.see(ROW, /Claude Code\s*works/);
      const { SessionStart, ...others } = JSON.parse(project.read(HOOKS)).hooks;
      project.write(HOOKS, JSON.stringify({ version: 1, hooks: others }));
      await bench.see(ROW, "the one for SessionStart is missing");
      await bench.clearToasts();
      await bench.widenSidebar();
      const { y } = await bench.find(".sidebar .pane-header", "Agents").boundingBox();
      await bench.drag([200, y], [200, 290]);
      await bench.screenshot("agents");
      await bench.picture("agents", ".part.sidebar", { width: 1280, height: 560 });
      await bench.rowAction(/Copilot\s*broken/, "Repair", "Agents");
      await bench.agree(HOOKS);
      await bench.see(ROW, /Copilot\s*works/);
      assert.deepEqual(JSON.parse(project.read(HOOKS)).hooks.SessionStart, SessionStart);
      await bench.rowAction(/Copilot\s*works/, "Remove", "Agents");
      await bench.agree(HOOKS);
      await until(() => !project.exists(HOOKS));
      await bench.see(ROW, /Copilot\s*not set up/);
    },

    async "a work tree that git's hook missed is set up when it is opened"() {
      const side = Object.assign(Object.create(project), { root: `${project.root}-side` });
      project.git("worktree", "add", "--no-checkout", side.root);
      side.git("reset", "--hard");
      assert.ok(!side.exists(".mcp.json"));
      await side.open();
      await until(() => side.exists(".mcp.json"));
      await bench.focusView("Agents");
      await bench.see(ROW, /Claude Code\s*works · project/);
      assert.equal(side.git("status", "--porcelain").trim(), "");
    },
  };
};
