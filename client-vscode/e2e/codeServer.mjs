// code-server, which is VS Code's workbench and extension host behind a web server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

const HOME = path.resolve(process.env.CODE_SERVER ?? "../.tools/code-server");
const [NODE, ENTRY] = ["bin/node", "share/code-server/out/node/entry.js"].map((file) => path.join(HOME, file));
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "editor.minimap.enabled": false,
  "editor.hover.above": false,
  "editor.cursorBlinking": "solid",
  "breadcrumbs.enabled": false,
  "diffEditor.useInlineViewWhenSpaceIsLimited": false,
  "diffEditor.wordWrap": "on",
  "window.menuBarVisibility": "hidden",
  "git.openRepositoryInParentFolders": "never",
  "files.autoSave": "off",
  "window.autoDetectColorScheme": true,
  "terminal.integrated.defaultProfile.linux": "bash",
};

/** Installs this platform's .vsix and the probe, and returns the folder of extensions. */
export function installExtensions(scratch) {
  const extensions = path.join(scratch, "extensions");
  fs.cpSync("e2e/probe", path.join(extensions, "probe"), { recursive: true }); // the first run adopts what it finds
  const install = ["--install-extension", `checkpoint-linux-${process.arch}.vsix`];
  const env = { HOME: scratch, EXTENSIONS_GALLERY: "{}" };
  execFileSync(NODE, [ENTRY, "--extensions-dir", extensions, ...install], { env, stdio: "pipe" });
  return extensions;
}

/** Starts it with its user's data in `data`. Returns its `url`, and a function to `stop` it and all that it started. */
export async function startCodeServer({ data, extensions, env, machineSettings, asksForTrust }) {
  // A remote window ignores a machine's setting among the user's, as soon as it has learnt that setting's scope.
  for (const [folder, values] of Object.entries({ User: SETTINGS, Machine: machineSettings })) {
    fs.mkdirSync(path.join(data, folder), { recursive: true });
    fs.writeFileSync(path.join(data, folder, "settings.json"), JSON.stringify(values));
  }
  const args = [ENTRY, "--user-data-dir", data, "--extensions-dir", extensions];
  args.push("--bind-addr", "127.0.0.1:0", "--auth", "none");
  args.push("--disable-telemetry", "--disable-update-check", "--disable-proxy");
  if (!asksForTrust) args.push("--disable-workspace-trust");
  const child = spawn(NODE, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const kill = () => child.exitCode === null && process.kill(-child.pid, "SIGKILL");
  process.once("exit", kill);
  const url = await new Promise((resolve, reject) => {
    let said = "";
    child.stdout.on("data", (more) => {
      const found = /listening on (http:\S+)\s/.exec((said += more));
      if (found) resolve(found[1]);
    });
    void exited.then(() => reject(new Error(`code-server did not start: ${said}`)));
  });
  const stop = () => {
    process.off("exit", kill);
    kill();
    return exited;
  };
  return { url, stop };
}
