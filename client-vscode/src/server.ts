/** Starting the language server on demand, one start or restart at a time, and running its commands. */
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  ShowMessageNotification,
  ShowMessageRequest,
  type ShowMessageRequestParams,
  State,
} from "vscode-languageclient/node";
import { findServer, Missing } from "./install";
import { DOCUMENTS } from "./presence";
import { environmentWithout, messageOf } from "./process";
import type { Arguments, Results } from "./types";
import { plainText } from "./ui";

const NEXT_STEPS = {
  python: [
    "Get uv",
    () => vscode.env.openExternal(vscode.Uri.parse("https://docs.astral.sh/uv/getting-started/installation/")),
  ],
  setting: ["Open Settings", () => vscode.commands.executeCommand("workbench.action.openSettings", "checkpoint.p")],
  install: ["Show Logs", () => vscode.commands.executeCommand("checkpoint.showLogs")],
} as const;

/** A failure to start, of which the user has been told. */
export class NotRunning extends Error {}

interface Running {
  client: LanguageClient;
  command: string;
}

export class Server {
  readonly log = vscode.window.createOutputChannel("Checkpoint", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** The server has started, or its checkpoints have changed. */
  readonly onDidChange = this.changed.event;
  private readonly stateChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.stateChanged.event;
  /** Why it is not running, in words. */
  failure?: string;
  private starting?: Promise<Running>;
  private found?: Promise<string>;
  private restarting: Promise<unknown> = Promise.resolve();
  private client?: LanguageClient;
  private crashes: number[] = [];

  constructor(private readonly context: vscode.ExtensionContext) {}

  get storage(): string {
    return this.context.globalStorageUri.fsPath;
  }

  get isRunning(): boolean {
    return this.client?.state === State.Running;
  }

  get wasStarted(): boolean {
    return this.starting !== undefined;
  }

  start(): Promise<Running> {
    return (this.starting ??= this.launch());
  }

  /** Returns the `checkpoint` command without starting the server. After a failure, only a start tries again. */
  command(): Promise<string> {
    return (this.found ??= this.find());
  }

  restart(): Promise<unknown> {
    return (this.restarting = this.restarting
      .then(() => this.stop())
      .then(() => this.start())
      .catch(() => undefined));
  }

  async stop(): Promise<void> {
    const running = await this.starting?.catch(() => undefined);
    this.starting = this.client = undefined;
    await running?.client.dispose(5000).catch(() => undefined);
  }

  /** Runs `checkpoint.server.<name>`, starting the server or trying it again if need be. */
  async execute<Name extends keyof Arguments>(name: Name, argument: Arguments[Name]): Promise<Results[Name]> {
    if (this.starting && (this.failure || this.client?.state === State.Stopped)) await this.restart();
    const { client } = await this.start();
    const params = { command: `checkpoint.server.${name}`, arguments: [argument] };
    return (await client.sendRequest(ExecuteCommandRequest.type, params)) as Results[Name];
  }

  private async launch(): Promise<Running> {
    this.setFailure(undefined);
    try {
      await this.found?.catch(() => undefined); // an install that is under way
      const command = await this.find();
      const options = { cwd: this.storage, env: environmentWithout(distrustedFolders()) };
      const client: LanguageClient = new LanguageClient(
        "checkpoint",
        "Checkpoint",
        { command, args: ["lsp"], options },
        {
          documentSelector: DOCUMENTS,
          initializationOptions: { extension: true },
          outputChannel: this.log,
          // By default, a write that meets a dead server's pipe stops the client for good.
          errorHandler: {
            error: () => ({ action: ErrorAction.Continue, handled: true }),
            closed: () => {
              if (this.client === client) setTimeout(() => this.recover());
              return { action: CloseAction.DoNotRestart, handled: true };
            },
          },
        },
      );
      client.onNotification("checkpoint/changed", () => this.changed.fire());
      await client.start();
      client.onRequest(ShowMessageRequest.type, askInDialog);
      // The server sends only warnings. They name files, and a name must not become a link.
      client.onNotification(ShowMessageNotification.type, ({ message }) => {
        void vscode.window.showWarningMessage(plainText(message));
      });
      this.client = client;
      this.changed.fire();
      return { client, command };
    } catch (error) {
      void this.showFailure(error);
      throw new NotRunning(messageOf(error));
    }
  }

  private recover(): void {
    this.crashes = [...this.crashes.filter((time) => time > Date.now() - 180_000), Date.now()];
    if (this.crashes.length < 5) return void this.restart();
    void this.showFailure(new Error("the server crashed five times in three minutes."));
  }

  private find() {
    const settings = vscode.workspace.getConfiguration("checkpoint");
    const options = { location: vscode.ProgressLocation.Notification, title: "Installing Checkpoint" };
    return findServer({
      path: settings.get("path", ""),
      python: settings.get("python", ""),
      bundled: this.context.asAbsolutePath("bundled"),
      storage: this.storage,
      distrusted: distrustedFolders(),
      log: (line) => this.log.info(line),
      withProgress: async (work) => {
        await vscode.commands.executeCommand("setContext", "checkpoint.installing", true);
        try {
          await vscode.window.withProgress(options, (bar) => work((message) => bar.report({ message })));
        } finally {
          await vscode.commands.executeCommand("setContext", "checkpoint.installing", false);
        }
      },
    });
  }

  private setFailure(failure: string | undefined): void {
    this.failure = failure;
    this.stateChanged.fire();
  }

  private async showFailure(error: unknown): Promise<void> {
    this.log.error(messageOf(error));
    const [label, nextStep] = NEXT_STEPS[error instanceof Missing ? error.what : "install"];
    const message = error instanceof Missing ? error.message : `Checkpoint could not start: ${messageOf(error)}`;
    this.setFailure(message);
    const choice = await vscode.window.showErrorMessage(plainText(message), "Try Again", label);
    await (choice === label ? nextStep() : choice && this.restart());
  }
}

/** Asks the server's question, the message's first line, in a dialog, since a toast could be overlooked. */
function askInDialog({ message, actions }: ShowMessageRequestParams) {
  const [question = "", ...detail] = message.split("\n");
  return vscode.window
    .showWarningMessage(plainText(question), { modal: true, detail: detail.join("\n") }, ...(actions ?? []))
    .then((choice) => choice ?? null);
}

function distrustedFolders(): string[] {
  return vscode.workspace.isTrusted ? [] : (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}
