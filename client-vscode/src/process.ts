/** Finding and running programs. */
import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";

/** `init` and `doctor` try each hook and the MCP server. */
export const SET_UP_TIMEOUT = 300_000;

class Failed extends Error {
  constructor(
    message: string,
    readonly stdout: string,
  ) {
    super(message);
  }
}

/** Runs a program without a shell. Rejects with the end of its output. */
export function run(program: string, args: string[], cwd: string, timeout = 20_000, more = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { cwd, timeout, env: { ...process.env, ...more }, windowsHide: true, maxBuffer: 1 << 24 },
      (error, out, err) => {
        if (error) reject(new Failed(`${out}${err}`.trim().slice(-4000) || error.message, out));
        else resolve(out);
      },
    );
    child.stdin?.end();
  });
}

/** Runs a command of ours with `--format json`. It also prints its report when it exits with 1. */
export async function runForReport<Report>(program: string, args: string[], cwd: string): Promise<Report> {
  const output = await run(program, [...args, "--format", "json"], cwd, SET_UP_TIMEOUT).catch((error) => {
    if (error instanceof Failed && error.stdout) return error.stdout;
    throw error;
  });
  return JSON.parse(output) as Report;
}

/** Returns PATH without its relative entries, and without those inside `distrusted` folders. */
function trustedPath(distrusted: string[]): string[] {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !distrusted.some((outer) => isInside(folder, outer)));
}

/** Returns this process's environment, in which no program is found in the `distrusted` folders. */
export function environmentWithout(distrusted: string[]): NodeJS.ProcessEnv {
  const key = Object.keys(process.env).find((name) => name.toUpperCase() === "PATH") ?? "PATH"; // "Path" on Windows
  return { ...process.env, [key]: trustedPath(distrusted).join(path.delimiter) };
}

export function findOnPath(name: string, distrusted: string[]): string[] {
  return trustedPath(distrusted)
    .map((folder) => path.join(folder, executable(name)))
    .filter(isProgram);
}

export function executable(name: string): string {
  return process.platform === "win32" ? `${name}.exe` : name;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isInside(folder: string, outer: string): boolean {
  const relative = path.relative(outer, folder);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
