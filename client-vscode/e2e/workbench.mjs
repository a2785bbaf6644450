// A real VS Code workbench (code-server in headless Chromium) with the packaged extension installed.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { pathWithoutPython, pythonSite } from "./machine.mjs";

export const ROW = ".sidebar .monaco-list-row";
export const LENS = ".codelens-decoration";
export const TOAST = ".notification-toast";
export const DIALOG = ".monaco-dialog-box";
export const SQUIGGLE = ".monaco-editor .squiggly-warning";
const OUR_ICON = '.activitybar .action-label[aria-label^="Checkpoints"]';
const ASIDE = [20, 330]; // where the mouse raises no tooltip, in a small window too
const WINDOW = { width: 1280, height: 720 };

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
  "editor.hover.above": false,
  "breadcrumbs.enabled": false,
  "diffEditor.useInlineViewWhenSpaceIsLimited": false,
  "diffEditor.wordWrap": "on",
  "window.menuBarVisibility": "hidden",
  "git.openRepositoryInParentFolders": "never",
  "files.autoSave": "off",
  "window.autoDetectColorScheme": true,
  "terminal.integrated.defaultProfile.linux": "bash",
};

export class Workbench {
  static async start(scratch, { takesPictures }) {
    const bench = Object.assign(new Workbench(), { scratch, takesPictures, site: await pythonSite(scratch) });
    bench.storage = path.join(scratch, "data/User/globalStorage/checkpoint-lsp.checkpoint");
    fs.mkdirSync(path.join(scratch, "data/User"), { recursive: true });
    fs.writeFileSync(path.join(scratch, "data/User/settings.json"), JSON.stringify(SETTINGS));
    const home = path.join(scratch, "home");
    const PATH = [pathWithoutPython(scratch), path.join(home, ".local/bin")].join(path.delimiter);
    const env = (bench.env = { ...process.env, ...bench.site.env, HOME: home, PATH, EXTENSIONS_GALLERY: "{}" });
    for (const kind of ["CONFIG", "DATA", "STATE", "CACHE"]) env[`XDG_${kind}_HOME`] = path.join(home, kind);
    const elsewhere = /^(?:CHECKPOINT|CLAUDE|CODEX|COPILOT|GEMINI|OPENCODE|OPENCLAW|VIRTUAL_ENV|CONDA|PYENV)/;
    for (const name of Object.keys(env)) if (elsewhere.test(name)) delete env[name];
    env.CHECKPOINT_HOOK_SECONDS = "60"; // so that a slow machine changes no answer
    fs.mkdirSync(home);
    fs.writeFileSync(path.join(home, ".profile"), `export PATH='${PATH}'\n`); // the editor asks a login shell
    const node = path.join(CODE_SERVER, "bin/node");
    const args = [path.join(CODE_SERVER, "share/code-server/out/node/entry.js")];
    args.push("--user-data-dir", path.join(scratch, "data"), "--extensions-dir", path.join(scratch, "extensions"));
    const probe = path.join(scratch, "probe.vsix");
    const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license", "-o", probe];
    execFileSync(path.resolve("node_modules/.bin/vsce"), ["package", ...flags], { cwd: "e2e/probe", stdio: "pipe" });
    execFileSync(
      node,
      [...args, "--install-extension", `checkpoint-linux-${process.arch}.vsix`, "--install-extension", probe],
      {
        env,
        stdio: "pipe",
      },
    );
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
    this.page ??= await this.browser.newPage({
      viewport: WINDOW,
      colorScheme: "dark",
      deviceScaleFactor: this.takesPictures ? 2 : 1,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.page.removeAllListeners("dialog");
    this.page.on("dialog", (leaving) => leaving.accept());
    this.page.setDefaultTimeout(Number(process.env.E2E_TIMEOUT ?? 90_000));
    await this.page.goto(`${this.url}?${query}`);
    await this.see(OUR_ICON);
  }

  async reload() {
    const loaded = this.page.waitForEvent("load");
    await this.command("Developer: Reload Window");
    await loaded;
    await this.see(OUR_ICON);
  }

  /** The extension has a log channel, and starts no server for it. The panel may not be ready for the first try. */
  async untilActive() {
    const show = async () => {
      await this.command("Checkpoint: Show Logs");
      await this.find(".part.panel .output-view").waitFor({ timeout: 15_000 });
    };
    await show().catch(show).catch(show);
    await this.page.waitForTimeout(1500);
    await this.command("View: Toggle Panel Visibility");
  }

  /** Of the server that the extension has installed. */
  serverId() {
    const processes = String(execFileSync("ps", ["-eo", "pid,args", "-ww"])).split("\n");
    return Number.parseInt(processes.findLast((line) => line.includes(this.storage) && line.endsWith(" lsp")));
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

  /** A palette that was opened before the extensions were there does not list their commands. */
  async command(title) {
    await this.page.mouse.move(...ASIDE);
    const open = async () => {
      await this.press("F1");
      await this.input.fill(`>${title}`, { timeout: 5000 });
      await this.find(".quick-input-list .monaco-list-row.focused", title).waitFor({ timeout: 5000 });
    };
    const again = () => this.press("Escape").then(open);
    await open().catch(again).catch(again).catch(again);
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

  /** The page inside the briefing's panel. */
  get briefing() {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  /** Tabs to a button or link of the briefing, and presses Enter. */
  async tabTo(text) {
    const wanted = this.briefing.locator("button:enabled, a", { hasText: text }).first();
    await wanted.waitFor();
    await this.command("View: Focus Active Editor Group");
    for (let tabs = 0; !(await wanted.evaluate((each) => each.matches(":focus"))); tabs++) {
      if (tabs > 60) throw new Error(`Tab does not reach ${text}`);
      await this.press("Tab");
    }
    await this.press("Enter");
  }

  type(text) {
    return this.page.keyboard.insertText(text);
  }

  /** Puts the cursor at the end of the active editor's line that has this text. */
  async toEndOf(text) {
    await this.press("Control+F");
    await this.page.locator(".editor-group-container.active .find-widget .find-part textarea").fill(text);
    await this.see(".editor-group-container.active .find-widget .matchesCount", /\d of \d/);
    while (await this.find(".editor-group-container.active .find-widget.visible").isVisible())
      await this.press("Escape");
    await this.press("End");
  }

  toastButton(text, button) {
    return this.find(".notification-toast", text).locator(".monaco-button", { hasText: button }).click();
  }

  /** Enter takes a dialog's first button. */
  async agree(text) {
    await this.see(DIALOG, text);
    await this.press("Enter");
    await this.gone(DIALOG, text);
  }

  clearToasts() {
    return this.command("Notifications: Clear All Notifications");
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
    await this.drag([x + width, 400], [450, 400]);
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 3 });
    await this.page.mouse.up();
    await this.page.mouse.move(...ASIDE);
  }

  focusView(name = "Checkpoints") {
    return this.command(`Focus on ${name} View`);
  }

  /** A view that is still loading gives the focus to its welcome text, and so is asked again once it has rows. */
  async focusRows(name = "Checkpoints") {
    await this.focusView(name);
    await this.see(`.sidebar .pane:has(.pane-header[aria-label="${name} Section"]) .monaco-list-row`);
    await this.focusView(name);
  }

  /** With the arrow keys, from the top of the view that has the focus. */
  async toRow(text) {
    const focused = this.page.locator(".sidebar .monaco-list:focus .monaco-list-row.focused", { hasText: text });
    await this.see(".sidebar .monaco-list:focus .monaco-list-row");
    for (let presses = 0; !(await focused.isVisible()); presses++) {
      if (presses > 400) throw new Error(`No row has ${text}`);
      await this.press(presses % 100 ? "ArrowDown" : "Home");
    }
  }

  async expand(text) {
    await this.toRow(text);
    await this.expandFocused(text);
  }

  /** The editor drops the key while it is fetching rows anew, so a row that stays shut gets it again. */
  async expandFocused(text) {
    const row = (isOpen) => this.find(`.sidebar .monaco-list:focus .focused[aria-expanded=${isOpen}]`, text);
    const open = async () => {
      if (await row(false).isVisible()) await this.press("ArrowRight");
      await row(true).waitFor({ timeout: 5000 });
    };
    await open().catch(open).catch(open);
  }

  /** From the row's context menu, by keyboard. */
  async rowAction(row, action, view = "Checkpoints") {
    await this.focusRows(view);
    await this.toRow(row);
    await this.page.waitForTimeout(500); // the editor gives an action no row while it is fetching them anew
    await this.press("Shift+F10");
    await this.see(".monaco-menu .action-item", action);
    while (!(await this.find(".monaco-menu .action-item.focused", action).isVisible())) await this.press("ArrowDown");
    await this.press("Enter");
  }

  /** Writes e2e/output/NAME-dark.png and NAME-light.png. The theme follows the browser's colour scheme. */
  async screenshot(name, folder = "e2e/output", clip = undefined) {
    for (const [colorScheme, theme] of [
      ["light", ".vs"],
      ["dark", ".vs-dark"],
    ]) {
      await this.page.emulateMedia({ colorScheme });
      await this.see(`.monaco-workbench${theme}`);
      await this.page.waitForTimeout(400);
      await this.page.screenshot({ path: `${folder}/${name}-${colorScheme}.png`, clip });
    }
  }

  /** For the walkthrough and the README, which show it some 600 pixels wide: one part of a small window. */
  async picture(name, part, { width = 690, height = 470, before } = {}) {
    if (!this.takesPictures) return;
    await this.page.setViewportSize({ width, height });
    await this.page.waitForTimeout(1000);
    await before?.();
    await this.page.mouse.move(...ASIDE);
    await this.screenshot(name, "media", await this.find(part).boundingBox());
    await this.page.setViewportSize(WINDOW);
  }
}
