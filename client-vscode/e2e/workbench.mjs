// A real VS Code workbench (code-server in headless Chromium) with the packaged extension installed.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

const CODE_SERVER = path.resolve(process.env.CODE_SERVER ?? "../.tools/code-server");
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "editor.minimap.enabled": false,
  "diffEditor.useInlineViewWhenSpaceIsLimited": false,
  "diffEditor.wordWrap": "on",
  "files.autoSave": "off",
  "window.autoDetectColorScheme": true,
  "terminal.integrated.defaultProfile.linux": "bash",
};

export class Workbench {
  static async start(scratch, settings) {
    const bench = new Workbench();
    fs.mkdirSync(path.join(scratch, "data/User"), { recursive: true });
    fs.writeFileSync(path.join(scratch, "data/User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
    const home = path.join(scratch, "home");
    const clean = process.env.PATH.split(path.delimiter).filter(
      (folder) => !fs.existsSync(path.join(folder, "checkpoint")),
    );
    const env = { ...process.env, HOME: home, PATH: clean.join(path.delimiter), EXTENSIONS_GALLERY: "{}" };
    for (const kind of ["CONFIG", "DATA", "STATE", "CACHE"]) env[`XDG_${kind}_HOME`] = path.join(home, kind);
    delete env.CHECKPOINT_STATE_DIR;
    fs.mkdirSync(home);
    const node = path.join(CODE_SERVER, "bin/node");
    const args = [path.join(CODE_SERVER, "share/code-server/out/node/entry.js")];
    args.push("--user-data-dir", path.join(scratch, "data"), "--extensions-dir", path.join(scratch, "extensions"));
    const probe = path.join(scratch, "probe.vsix");
    const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license", "-o", probe];
    execFileSync(path.resolve("node_modules/.bin/vsce"), ["package", ...flags], { cwd: "e2e/probe", stdio: "pipe" });
    execFileSync(node, [...args, "--install-extension", "checkpoint.vsix", "--install-extension", probe], {
      env,
      stdio: "pipe",
    });
    args.push("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check");
    bench.program = { node, args: [...args, "--disable-proxy"], env };
    await bench.listen("--disable-workspace-trust");
    return bench;
  }

  async listen(...flags) {
    const { node, args, env } = this.program;
    this.server = spawn(node, [...args, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    do this.url = /listening on (http:\S+)/.exec(await once(this.server.stdout, "data"))?.[1];
    while (!this.url);
    this.server.stdout.resume();
  }

  /** From here on, folders open in Restricted Mode. */
  async restartWithoutTrust() {
    await this.stop();
    await this.listen();
  }

  async open(query) {
    const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
    const quiet = ["gpu", "quic", "sync", "background-networking", "component-update"].map(
      (name) => `--disable-${name}`,
    );
    this.browser ??= await chromium.launch({
      executablePath: process.env.CHROMIUM ?? candidates.find(fs.existsSync),
      args: [...quiet, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page ??= await this.browser.newPage({ viewport: { width: 1280, height: 720 }, colorScheme: "dark" });
    this.page.setDefaultTimeout(Number(process.env.E2E_TIMEOUT ?? 90_000));
    await this.page.goto(`${this.url}?${query}`);
    await this.page.locator(".monaco-workbench .statusbar").waitFor();
  }

  async stop() {
    await this.browser?.close();
    this.browser = this.page = undefined;
    process.kill(-this.server.pid, "SIGTERM");
    await once(this.server, "exit");
  }

  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).first();
  }

  see(selector, text) {
    return this.find(selector, text).waitFor();
  }

  gone(selector, text) {
    return this.find(selector, text).waitFor({ state: "hidden" });
  }

  press(key) {
    return this.page.keyboard.press(key);
  }

  get input() {
    return this.page.locator(".quick-input-widget .quick-input-box input");
  }

  async command(title) {
    await this.page.mouse.move(20, 500); // away from anything with a tooltip
    await this.press("F1");
    await this.input.fill(`>${title}`);
    await this.choose(title);
  }

  async choose(text) {
    await this.see(".quick-input-list .monaco-list-row.focused", text);
    await this.press("Enter");
  }

  async openFile(name, line = 1) {
    await this.press("Control+P");
    await this.input.fill(`${name}:${line}`);
    await this.choose(path.basename(name));
    await this.see(".tab.active", path.basename(name));
  }

  async answer(prompt, text) {
    await this.see(".quick-input-message", prompt);
    if (text !== undefined) await this.input.fill(text);
    await this.press("Enter");
  }

  toastButton(text, button) {
    return this.find(".notification-toast", text).locator(".monaco-button", { hasText: button }).click();
  }

  dialogButton(button) {
    return this.find(".monaco-dialog-box .monaco-button", button).click();
  }

  async codeAction(title) {
    await this.press("Control+.");
    await this.see(".action-widget .monaco-list-row", title);
    while (!(await this.find(".action-widget .monaco-list-row.focused", title).isVisible()))
      await this.press("ArrowDown");
    await this.press("Enter");
  }

  async widenSidebar() {
    const { x, width } = await this.find(".part.sidebar").boundingBox();
    await this.page.mouse.move(x + width, 400);
    await this.page.mouse.down();
    await this.page.mouse.move(450, 400, { steps: 3 });
    await this.page.mouse.up();
  }

  async rowAction(row, action) {
    await this.find(".sidebar .monaco-list-row", row).hover();
    await this.find(".sidebar .monaco-list-row", row).locator(`.action-label[aria-label*="${action}"]`).click();
  }

  /** Writes e2e/output/NAME-dark.png and NAME-light.png. The theme follows the browser's colour scheme. */
  async screenshot(name) {
    for (const [colorScheme, theme] of [
      ["light", ".vs"],
      ["dark", ".vs-dark"],
    ]) {
      await this.page.emulateMedia({ colorScheme });
      await this.see(`.monaco-workbench${theme}`);
      await this.page.waitForTimeout(400);
      await this.page.screenshot({ path: `e2e/output/${name}-${colorScheme}.png` });
    }
  }
}
