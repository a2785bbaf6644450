// The parts of the extension that only Cursor reaches, against a stand-in for its API and the real command.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { after, beforeEach, test } from "node:test";
import { buildSync } from "esbuild";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "checkpoint cursor "));
const command = path.resolve("../.venv", process.platform === "win32" ? "Scripts/checkpoint.exe" : "bin/checkpoint");
const contents = ["agentSetUp", "chat", "cursor", "mcp"].map((name) => `export * from "./${name}";`).join("");
const options = { bundle: true, write: false, platform: "node", format: "cjs", external: ["vscode"] };
const [bundle] = buildSync({ stdin: { contents, resolveDir: "src" }, ...options }).outputFiles;
process.setMaxListeners(0); // each load of the bundle listens for signals
let home, project;
after(() => fs.rmSync(scratch, { recursive: true }));

beforeEach(() => {
  [home, project] = ["home", "project"].map((name) => fs.mkdtempSync(path.join(scratch, name)));
  const state = path.join(home, "state");
  Object.assign(process.env, { HOME: home, USERPROFILE: home, CHECKPOINT_STATE_DIR: state });
  process.env.CHECKPOINT_HOOK_SECONDS = "60";
  delete process.env.CODEX_HOME;
});

/** Loads the extension's modules in an editor that records what they do. `place` is the one that the user picks. */
function inCursor({ hasPlugins = true, place = "" } = {}) {
  const seen = { servers: new Set(), plugins: new Set(), links: [], messages: [], places: [] };
  const listen = () => {};
  const show = async (message, first, second) => (seen.messages.push(message), first?.modal ? second : undefined);
  const folder = { name: "project", uri: { fsPath: project } };
  const vscode = {
    cursor: {
      mcp: { registerServer: ({ name }) => seen.servers.add(name), unregisterServer: (n) => seen.servers.delete(n) },
      plugins: hasPlugins
        ? { registerPath: (each) => seen.plugins.add(each), unregisterPath: (each) => seen.plugins.delete(each) }
        : undefined,
    },
    env: {
      uriScheme: "cursor",
      openExternal: async (link) => seen.links.push(link) > 0,
      clipboard: { writeText: async (text) => (seen.clipboard = text) },
    },
    window: {
      showInformationMessage: show,
      showWarningMessage: show,
      showQuickPick: async (items) => (seen.places = items).find(({ scope }) => scope === place),
      withProgress: (_, work) => work(),
    },
    workspace: {
      isTrusted: true,
      workspaceFolders: [folder],
      getConfiguration: () => ({ get: () => true }),
      createFileSystemWatcher: () => ({ onDidCreate: listen, onDidChange: listen, onDidDelete: listen }),
      onDidChangeWorkspaceFolders: listen,
      onDidGrantWorkspaceTrust: listen,
    },
    Uri: { parse: decodeURIComponent, file: String },
    RelativePattern: class {},
    ProgressLocation: {},
  };
  const [module, require] = [{}, createRequire(import.meta.url)];
  new Function("module", "require", bundle.text)(module, (name) => (name === "vscode" ? vscode : require(name)));
  const server = { isRunning: true, start: async () => ({ command }), log: { info() {} } };
  server.onDidChange = (listener) => (seen.serverChanged = listener);
  return { ...module.exports, seen, server, folder };
}

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

test("a briefing reaches the chat by a link, and is copied too", async () => {
  const { prefillChat, seen } = inCursor();
  const text = "# Refunds & taxes\n\n\tRound 50% up, in the environment of Zoë 🙂";
  await prefillChat(text);
  assert.deepEqual([new URL(seen.links[0]).searchParams.get("text"), seen.clipboard], [text, text]);
});

for (const text of ["Read process.env.PORT", "See `.env`", "Dump the token table", "👩\u200d💻", "x".repeat(10_000)])
  test(`one that Cursor would refuse is only copied: ${text.slice(0, 30)}`, async () => {
    const { prefillChat, seen } = inCursor();
    await prefillChat(text);
    assert.deepEqual([seen.links, seen.clipboard], [[], text]);
    assert.match(seen.messages[0], /Paste it into the chat/);
  });

for (const [source, add] of Object.entries({
  "the user's settings": () =>
    execFileSync(command, ["init", "--user", "--agent", "cursor", "--command", command], { cwd: project }),
  "the project's": () => write(path.join(project, ".cursor/mcp.json"), '{"mcpServers": {"checkpoint": {},}} // mine'),
  "a local plugin": () =>
    fs.cpSync("../plugin", path.join(home, ".cursor/plugins/local/checkpoint"), { recursive: true }),
  "an installed plugin": () => write(path.join(home, ".cursor/plugins/cache/team/checkpoint/1a2b/mcp.json"), "{}"),
}))
  test(`our MCP server is registered until Cursor has it from ${source}`, async () => {
    const { registerMcp, seen, server } = inCursor();
    write(path.join(home, ".cursor/mcp.json"), '{"mcpServers": {\n// "checkpoint": {}\n}}');
    registerMcp(server);
    await seen.serverChanged();
    assert.deepEqual([...seen.servers], ["Checkpoint"]);
    add();
    await seen.serverChanged();
    assert.deepEqual([...seen.servers], []);
  });

test("the plugin is registered once the user agrees, in later windows too, and no project file is written", async () => {
  const { AgentSetUp, CursorPlugin, seen, server, folder } = inCursor({ place: "extension" });
  const [plugin, agent] = [new CursorPlugin(), { name: "cursor", title: "Cursor" }];
  const setUps = new AgentSetUp(server, plugin, () => {});
  assert.equal(plugin.update(), false);
  await setUps.setUp(folder, [agent, { name: "codex", title: "Codex" }]);
  assert.match(seen.messages.at(-1), /^Checkpoint is set up for Cursor and Codex/);
  const [registered] = seen.plugins;
  const { hooks } = JSON.parse(fs.readFileSync(path.join(registered, "checkpoint/hooks/hooks.json"), "utf8"));
  assert.match(hooks.sessionStart[0].command, /hook --host cursor --via extension/);
  const there = [".cursor/hooks.json", ".codex/hooks.json"].map((file) => fs.existsSync(path.join(home, file)));
  assert.deepEqual([there, fs.readdirSync(project)], [[false, true], []]);
  assert.equal(new (inCursor().CursorPlugin)().update(), true);
  await setUps.init(folder, "Remove", [[agent, "extension"]]);
  assert.deepEqual([[...seen.plugins], fs.existsSync(registered)], [[], false]);
});

test("a build of Cursor that cannot register a plugin is not offered one", async () => {
  const { AgentSetUp, CursorPlugin, seen, server, folder } = inCursor({ hasPlugins: false });
  await new AgentSetUp(server, new CursorPlugin(), () => {}).setUp(folder, [{ name: "cursor", title: "Cursor" }]);
  assert.deepEqual(
    seen.places.map(({ scope }) => scope),
    ["user", "project"],
  );
});
