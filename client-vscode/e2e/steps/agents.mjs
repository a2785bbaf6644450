import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { PICK, ROW, TOAST } from "../workbench.mjs";

const HOOKS = ".github/hooks/checkpoint.json";

export default (bench) => {
  const project = new Project(bench, "with-agents");
  const agents = bench.view("Agents");
  return {
    async "the editor's own MCP support calls checkpoint_restore"() {
      project.save();
      // The editor's watcher misses this folder now and then. Here it always does.
      project.write(".vscode/settings.json", JSON.stringify({ "files.watcherExclude": { "**/.github/**": true } }));
      await project.open();
      await bench.begin("workbench.mcp.listServer");
      await bench.choose("Checkpoint");
      await bench.choose("Start Server");
      const tools = await until(async () => {
        const ours = await bench.run(({ lm }) => lm.tools.map(({ name }) => name).filter((name) => /^mcp_/.test(name)));
        return ours.length > 0 && ours;
      });
      assert.equal(tools.length, 11);
      const call = ({ lm }, name) => lm.invokeTool(name, { input: {} }).then(({ content }) => content[0].value);
      const restore = tools.find((name) => name.endsWith("checkpoint_restore"));
      assert.match(await bench.run(call, restore), /half-cent/);
      await bench.command("workbench.action.closePanel");
      await bench.clearToasts();
    },

    async "agents are set up, and their hook runs a command that is not on PATH"() {
      await bench.palette("Checkpoint: Set Up Agents");
      await bench.see(PICK, "Claude Code");
      await bench.see(".quick-input-count", "1 Selected");
      await bench.screenshot("set-up");
      await bench.accept();
      await bench.choose("For this project");
      await bench.agree(HOOKS);
      await bench.see(TOAST, "is set up");
      const [{ command }] = JSON.parse(project.read(HOOKS)).hooks.SessionStart;
      const options = { cwd: project.root, env: bench.env, input: JSON.stringify({ hook_event_name: "SessionStart" }) };
      assert.match(String(execFileSync("sh", ["-c", command], options)), /half-cent/);
      assert.doesNotMatch(project.git("status", "--porcelain", "-uall"), /hooks|mcp\.json/);
    },

    async "the side bar shows each agent's state, and sets up, repairs and removes"() {
      await agents.show();
      await bench.see(ROW, /Copilot\s*works · project/);
      await agents.act("Claude Code not set up", "Set Up Agents");
      await bench.choose("For this project");
      await bench.agree(".claude/settings");
      await bench.see(ROW, /Claude Code\s*works/);
      const { SessionStart, ...others } = JSON.parse(project.read(HOOKS)).hooks;
      project.write(HOOKS, JSON.stringify({ version: 1, hooks: others }));
      await bench.see(ROW, "the one for SessionStart is missing");
      await bench.clearToasts();
      const makeRoom = async () => {
        const { x, width } = await bench.find(".part.sidebar").boundingBox();
        await bench.drag([x + width, 400], [450, 400]);
        const { y } = await bench.find(".sidebar .pane-header", "Agents").boundingBox();
        await bench.drag([200, y], [200, 290]);
      };
      await bench.screenshot("agents");
      await bench.picture("agents", ".part.sidebar", { width: 1280, height: 560, before: makeRoom });
      await agents.act("Copilot broken", "Repair");
      await bench.agree(HOOKS);
      await bench.see(ROW, /Copilot\s*works/);
      assert.deepEqual(JSON.parse(project.read(HOOKS)).hooks.SessionStart, SessionStart);
      await agents.act("Copilot works", "Remove");
      await bench.agree(HOOKS);
      await agents.row("Copilot not set up");
      assert.ok(!project.exists(HOOKS));
    },

    async "a work tree that git's hook missed is set up when it is opened"() {
      const side = project.addWorkTree("side", "--no-checkout");
      side.git("reset", "--hard");
      assert.ok(!side.exists(".mcp.json"));
      await side.open();
      await until(() => side.exists(".mcp.json"));
      await agents.show();
      await bench.see(ROW, /Claude Code\s*works · project/);
      assert.equal(side.git("status", "--porcelain").trim(), "");
    },
  };
};
