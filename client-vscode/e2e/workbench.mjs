// A real VS Code workbench (code-server in headless Chromium) with the packaged extension installed.
// Steps act and read through VS Code's API. Only what has none is read from the page.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { startCodeServer } from "./codeServer.mjs";
import { Editor } from "./editor.mjs";
import { ExtensionHost } from "./extensionHost.mjs";
import { COMMAND, PYTHON, pythonSite, userEnvironment } from "./machine.mjs";
import { EXTENSION, paletteCommand } from "./manifest.mjs";
import { View } from "./view.mjs";
import { TIMEOUT, until } from "./waiting.mjs";

export const ROW = ".sidebar .monaco-list-row";
export const LENS = ".codelens-decoration";
export const TOAST = ".notification-toast";
export const DIALOG = ".monaco-dialog-box";
export const PICK = ".quick-input-list .monaco-list-row";
export const STATUS = ".statusbar-item";
export const SQUIGGLE = ".monaco-editor .squiggly-warning";
const ASIDE = [20, 330]; // where the mouse raises no tooltip, in a small window too
const WINDOW = { width: 1280, height: 800 };
const THEMES = { light: ".vs", dark: ".vs-dark" };

export class Workbench {
  editor = new Editor(this);

  /**
   * `machine.has` is "server" (this checkout's, named in a setting), "server on PATH", "python" or "nothing".
   * With the last two, the extension installs its own server.
   * With `machine.asksForTrust`, folders open in Restricted Mode.
   */
  static async start({ scratch, browser, extensions, takesScreenshots, takesPictures }, machine = {}) {
    const { has = "server", asksForTrust = false } = machine;
    const bench = Object.assign(new Workbench(), { scratch, extensions, takesScreenshots, takesPictures });
    const [data, PROBE_SOCKET] = [path.join(scratch, "data"), path.join(scratch, "probe")];
    bench.storage = path.join(data, "User/globalStorage", EXTENSION);
    bench.env = userEnvironment(scratch);
    bench.host = new ExtensionHost(PROBE_SOCKET);
    if (has === "nothing") bench.site = await pythonSite(scratch);
    if (has === "python") fs.symlinkSync(path.join(PYTHON, "bin/python3"), path.join(scratch, "bin/python3"));
    if (has === "server on PATH") fs.symlinkSync(COMMAND, path.join(scratch, "bin/checkpoint"));
    const machineSettings = has === "server" ? { "checkpoint.path": COMMAND } : {};
    const downloads = bench.site?.env ?? { UV_PYTHON_DOWNLOADS: "never" }; // only ever from our own stand-in
    const env = { ...bench.env, ...downloads, PROBE_SOCKET };
    bench.server = await startCodeServer({ data, extensions, env, machineSettings, asksForTrust });
    bench.page = await browser.newPage({
      viewport: WINDOW,
      colorScheme: "dark",
      deviceScaleFactor: takesPictures ? 2 : 1,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    bench.page.on("dialog", (leaving) => leaving.accept());
    bench.page.setDefaultTimeout(TIMEOUT);
    return bench;
  }

  async stop() {
    await this.server.stop();
    this.host.close();
  }

  open(query) {
    return this.load(() => this.page.goto(`${this.server.url}?${query}`));
  }

  reload() {
    return this.load(() => this.begin("workbench.action.reloadWindow"));
  }

  /** Does what loads a window, and waits until our extension is active in it. */
  async load(action) {
    await Promise.all([this.host.nextWindow(), action()]);
    await until(() => this.run((vscode, id) => vscode.extensions.getExtension(id)?.isActive, EXTENSION));
  }

  /** Waits until the editor has backed up an unsaved buffer that has this text. */
  untilBackedUp(text) {
    const folder = path.join(this.scratch, "data/User/Backups");
    const files = () =>
      fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
    const hasText = ({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name), "utf8").includes(text);
    return until(() => {
      try {
        return files().some(hasText);
      } catch (error) {
        if (error.code !== "ENOENT") throw error; // the editor is still writing
      }
    });
  }

  /** Of the language server that the extension has installed. */
  serverId() {
    const processes = String(execFileSync("ps", ["-eo", "pid,args", "-ww"])).split("\n");
    return Number.parseInt(processes.findLast((line) => line.includes(this.storage) && line.endsWith(" lsp")));
  }

  // Through the API

  /** Calls `work(vscode, ...args)` in the extension host, and returns its result. Both ways, values go as JSON. */
  run(work, ...args) {
    return this.host.run(work, ...args);
  }

  /** Runs a command by its id, to its end. */
  command(id, ...args) {
    return this.run(async (vscode, ...call) => void (await vscode.commands.executeCommand(...call)), id, ...args);
  }

  /** Starts a command by its id, and leaves the step to answer its questions and to wait for its effect. */
  begin(id, ...args) {
    return this.run((vscode, ...call) => void vscode.commands.executeCommand(...call), id, ...args);
  }

  /** Starts the command of ours that the palette offers under this title, such as "Checkpoint: Save". */
  async palette(title) {
    const context = await this.run(({ window, workspace }) => ({
      resourceFilename: window.activeTextEditor?.document.uri.path.split("/").at(-1) ?? "",
      isWorkspaceTrusted: workspace.isTrusted,
    }));
    await this.begin(paletteCommand(title, context));
  }

  view(title = "Checkpoints") {
    return new View(this, title);
  }

  async clearToasts() {
    await this.command("notifications.clearAll");
    await this.gone(TOAST);
  }

  // On the page

  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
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

  /** Clicks without the mouse, so that no tooltip or toast can be in the way. */
  click(selector, text) {
    return this.find(selector, text).dispatchEvent("click");
  }

  get input() {
    return this.page.locator(".quick-input-widget .quick-input-box input");
  }

  /** Takes the quick pick's item that has this text. In a list with boxes, this ticks or unticks it. */
  choose(text) {
    return this.click(PICK, text);
  }

  /** Accepts a quick pick as it is. */
  accept() {
    return this.command("workbench.action.acceptSelectedQuickOpenItem");
  }

  /** Answers the input box that has this text in its title or prompt. */
  async answer(question, text) {
    await this.see(".quick-input-title, .quick-input-message", question);
    await this.input.fill(text);
    await this.input.press("Enter");
  }

  toastButton(text, button) {
    return this.find(TOAST, text).locator(".monaco-button", { hasText: button }).dispatchEvent("click");
  }

  /** Answers the dialog that has this text, with the button that has the focus unless another is named. */
  async agree(text, button) {
    const dialog = await this.find(DIALOG, text).elementHandle();
    await this.click(`${DIALOG} .monaco-button${button ? "" : ":focus"}`, button);
    await dialog.waitForElementState("hidden");
  }

  /** The page inside the briefing's panel. */
  get briefing() {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 3 });
    await this.page.mouse.up();
    await this.page.mouse.move(...ASIDE);
  }

  // Pictures

  /** With --screenshots, calls `prepare` and writes e2e/output/NAME-light.png and NAME-dark.png. */
  async screenshot(name, prepare) {
    if (!this.takesScreenshots) return;
    await prepare?.();
    await this.saveBothThemes(`e2e/output/${name}`);
  }

  /** With --pictures, writes one part of a small window to media/. The walkthrough and the README show it some 600 pixels wide. */
  async picture(name, part, { width = 690, height = 470, before } = {}) {
    if (!this.takesPictures) return;
    await this.#resize({ width, height });
    await before?.();
    await this.page.mouse.move(...ASIDE);
    await this.saveBothThemes(`media/${name}`, await this.find(part).boundingBox());
    await this.#resize(WINDOW);
  }

  /** The theme follows the browser's colour scheme. A picture is saved once two in a row are the same. */
  async saveBothThemes(stem, clip) {
    fs.mkdirSync(path.dirname(stem), { recursive: true });
    for (const [colorScheme, theme] of Object.entries(THEMES)) {
      await this.page.emulateMedia({ colorScheme });
      await this.see(`.monaco-workbench${theme}`);
      if (await this.find("iframe.webview.ready").isVisible())
        await this.briefing.locator(`body.vscode-${colorScheme}`).waitFor({ state: "attached" });
      let [before, now] = [];
      await until(async () => {
        [before, now] = [now, await this.page.screenshot({ clip, animations: "disabled" })];
        return before?.equals(now);
      });
      fs.writeFileSync(`${stem}-${colorScheme}.png`, now);
    }
  }

  async #resize(size) {
    await this.page.setViewportSize(size);
    await until(async () => {
      const { y, width, height } = await this.find(".part.statusbar").boundingBox();
      return width === size.width && y + height === size.height;
    });
  }
}
