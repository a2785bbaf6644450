/** Cursor's own extension API, and the plugin that we register through it. */
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";

export interface CursorApi {
  mcp?: {
    registerServer(config: { name: string; server: { command: string; args: string[]; env: object } }): void;
    unregisterServer(name: string): void;
  };
  /** Documented, but some builds lack it. */
  plugins?: { registerPath(folder: string): void; unregisterPath(folder: string): void };
}

export const cursor = (vscode as unknown as { cursor?: CursorApi }).cursor;

export function inCursorsFolder(...names: string[]): string {
  return path.join(os.homedir(), ".cursor", ...names);
}

/** The plugin that `init --extension` writes. It is there only if the user has agreed to it. */
export class CursorPlugin {
  static readonly isPossible = typeof cursor?.plugins?.registerPath === "function";
  private readonly folder = inCursorsFolder("checkpoint-extension");
  private isRegistered = false;

  /** Registers the plugin anew if it is there, so that Cursor reads it again. Returns whether it is registered. */
  update(): boolean {
    this.dispose();
    if (!CursorPlugin.isPossible || !existsSync(path.join(this.folder, "checkpoint", "hooks"))) return false;
    cursor?.plugins?.registerPath(this.folder);
    return (this.isRegistered = true);
  }

  dispose(): void {
    if (this.isRegistered) cursor?.plugins?.unregisterPath(this.folder);
    this.isRegistered = false;
  }
}
