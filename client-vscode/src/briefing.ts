/** The briefing's panel. The server says what is on the page, and media/briefing.js draws it. */
import * as vscode from "vscode";
import { prefillChat } from "./chat";
import { reopen } from "./editorState";
import { messageOf } from "./process";
import { settle } from "./review";
import type { Server } from "./server";
import type { Target } from "./target";
import type { Link, Page, PageButton, Settling } from "./types";
import { coalesced, openCommand, plainText } from "./ui";

type Message = { link?: Link; button?: PageButton; settle?: Settling };

const VIEW_TYPE = "checkpoint.briefing";

export class Briefing implements vscode.WebviewPanelSerializer<{ target?: Target }> {
  private panel?: vscode.WebviewPanel;
  private target?: Target;
  private page?: Page;
  private requests = 0;
  private answered = 0;
  /** Updates an open briefing after the code has changed. */
  readonly updateSoon = coalesced(async () => this.panel?.visible && this.update(), 300);

  constructor(
    private readonly server: Server,
    private readonly media: vscode.Uri,
    private readonly onResume: (uri: string | null) => void,
  ) {}

  register(): vscode.Disposable {
    return vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this);
  }

  async show(target: Target): Promise<void> {
    const page = await this.server.execute("page", target);
    if (!page) return void vscode.window.showInformationMessage("There is no checkpoint to restore.");
    [this.target, this.page] = [target, page];
    if (this.panel) this.panel.reveal();
    else
      this.attach(
        vscode.window.createWebviewPanel(VIEW_TYPE, "", vscode.ViewColumn.Active, { enableFindWidget: true }),
      );
    this.draw();
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, state?: { target?: Target }): Promise<void> {
    if (this.panel || !state?.target) return void panel.dispose();
    this.target = state.target;
    this.attach(panel);
    await this.update();
  }

  private attach(panel: vscode.WebviewPanel): void {
    const { webview } = (this.panel = panel);
    const [style, script] = ["css", "js"].map((ending) =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.media, `briefing.${ending}`)).toString(),
    );
    panel.iconPath = vscode.Uri.joinPath(this.media, "icon.png");
    webview.options = { enableScripts: true, localResourceRoots: [this.media] };
    webview.html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
      <link rel="stylesheet" href="${style}"></head>
      <body><nav aria-label="Actions"></nav><main></main><script src="${script}"></script></body></html>`;
    webview.onDidReceiveMessage((message: Message) =>
      this.receive(message)
        .catch((error) => void vscode.window.showErrorMessage(plainText(messageOf(error).replaceAll("`", "")), "OK"))
        .finally(() => message.settle && this.panel?.webview.postMessage({ isSettled: true })),
    );
    panel.onDidChangeViewState(this.updateSoon);
    panel.onDidDispose(() => (this.panel = undefined));
  }

  /** Asks for the page again. An answer that a later request has overtaken is dropped. */
  private async update(): Promise<void> {
    const [{ target }, request] = [this, ++this.requests];
    const page = target && (await this.server.execute("page", target).catch(() => null));
    if (target !== this.target || request < this.answered) return;
    [this.page, this.answered] = [page ?? undefined, request];
    this.draw();
  }

  private draw(): void {
    const { panel, page, target } = this;
    if (panel && page) panel.title = `Briefing: ${page.name}`;
    const gone = [
      { tag: "p", tone: "quiet", children: ["This checkpoint is no longer there. The history may have it."] },
    ];
    void panel?.webview.postMessage({ target, buttons: page?.buttons ?? [], nodes: page?.nodes ?? gone });
  }

  /** Handles a click in the page. A page that has just loaded sends an empty message. */
  private async receive({ link, button, settle: line }: Message): Promise<unknown> {
    const { page } = this;
    if (!page) return this.draw();
    if (link) return openLink(link, page.root);
    if (line && page.uri) {
      await settle(this.server, { uri: page.uri, [line.ruling]: [line.id] });
      return this.update();
    }
    switch (button) {
      case undefined:
        return this.draw();
      case "resume":
        this.onResume(page.is_live ? page.uri : null);
        return reopen(page);
      case "chat":
        return prefillChat(page.briefing);
      case "copy":
        await vscode.env.clipboard.writeText(page.briefing);
        return vscode.window.setStatusBarMessage("The briefing is copied", 4000);
      default:
        await vscode.commands.executeCommand(`checkpoint.${button}`, page.target);
        if (button === "review") this.panel?.reveal(undefined, true); // the note and the diffs have covered it
        await this.update();
        // A note that has been brought back is shown from its file.
        if (button === "bringBack" && page.uri && this.page?.buttons.includes(button) === false)
          await this.show({ uri: page.uri });
    }
  }
}

function openLink(link: Link, root: string): Thenable<unknown> {
  if ("url" in link) return vscode.env.openExternal(vscode.Uri.parse(link.url));
  if ("commit" in link)
    return vscode.commands.executeCommand("checkpoint.showCommit", { uri: root, from: link.commit });
  const { command, arguments: given } = openCommand(
    vscode.Uri.joinPath(
      link.work_tree ? vscode.Uri.file(link.work_tree) : vscode.Uri.parse(root),
      link.path,
    ).toString(),
    link.line,
  );
  return vscode.commands.executeCommand(command, ...(given as unknown[]));
}
