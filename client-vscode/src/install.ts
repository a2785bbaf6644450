/** Finding the server, or installing the one that the extension carries. Nothing here depends on the editor. */
import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import lockfile from "proper-lockfile";
import { version as OLDEST_SERVER } from "../package.json";
import { pythons, unfit } from "../platforms.json";
import { causeIn } from "./causes";
import { executable, findOnPath, isProgram, messageOf, run } from "./process";

export interface Search {
  /** The settings `checkpoint.path` and `checkpoint.python`. */
  path: string;
  python: string;
  bundled: string;
  storage: string;
  distrusted: string[];
  log: (line: string) => void;
  /** Wraps the slow part, so that the editor can show progress. */
  withProgress: (work: (report: (step: string) => void) => Promise<void>) => PromiseLike<void>;
}

export class Missing extends Error {
  constructor(
    readonly what: "setting" | "python" | "install",
    message: string,
  ) {
    super(message);
  }
}

const INSTALL_TIMEOUT = 15 * 60_000;
/** The Python versions for which every pin is known to have a wheel. */
const PYTHONS = [
  `>=${pythons[0]},<=${pythons.at(-1)}.99`,
  ...unfit
    .filter(({ target }) => target === `${process.platform}-${process.arch}`)
    .map(({ python }) => `!=${python}.*`),
].join(",");
const MONTH = 30 * 86_400_000;

/** Returns the `checkpoint` command to run. Our own launcher on PATH is passed over, since it may need an update. */
export async function findServer(search: Search): Promise<string> {
  await fs.mkdir(search.storage, { recursive: true });
  if (search.path) {
    const version = await versionOf(search.path, search);
    if (isRecent(version)) return search.path;
    const fault = version
      ? `names Checkpoint ${version}, and this extension needs ${OLDEST_SERVER} or newer`
      : "does not name the checkpoint command";
    throw new Missing("setting", `The setting checkpoint.path ${fault}: ${search.path}`);
  }
  for (const command of findOnPath("checkpoint", search.distrusted)) {
    if (isSameFile(command, launcherIn(search.storage))) break;
    const version = await versionOf(command, search);
    if (isRecent(version)) return command;
    if (version) search.log(`${command} is passed over, since it is older than ${OLDEST_SERVER}.`);
  }
  return ownServer(search);
}

/** Whether the name `checkpoint` leads to this command. */
export function isOnPath(command: string): boolean {
  return findOnPath("checkpoint", [])
    .slice(0, 1)
    .some((first) => isSameFile(first, command));
}

function isSameFile(one: string, other: string): boolean {
  return existsSync(other) && realpathSync(one) === realpathSync(other);
}

/** Returns the path of the launcher. Hooks call it, so it stays the same across updates. */
export function launcherIn(storage: string): string {
  return path.join(storage, "bin", executable("checkpoint"));
}

/** Returns the version of our server that the command is, or undefined if it is another program. */
async function versionOf(command: string, search: Search): Promise<string | undefined> {
  const answer = await run(command, ["--version"], search.storage).catch(messageOf);
  search.log(`${command}: ${answer.trim()}`);
  return /^checkpoint-lsp (\S+)/.exec(answer)?.[1];
}

function isRecent(version: string | undefined): boolean {
  return version !== undefined && version.localeCompare(OLDEST_SERVER, "en", { numeric: true }) >= 0;
}

async function ownServer(search: Search): Promise<string> {
  const wheel = (await fs.readdir(search.bundled)).find((name) => name.endsWith(".whl")) ?? "";
  const carried = [wheel, "requirements.txt"].map((name) => path.join(search.bundled, name)) as [string, string];
  const hash = createHash("sha256");
  for (const file of carried) hash.update(await fs.readFile(file));
  const environment = path.join(search.storage, "envs", hash.digest("hex").slice(0, 12));
  const [entry, marker] = [programIn(environment, "checkpoint"), path.join(environment, "complete")];
  const isInstalled = async () => (await read(marker)) !== undefined && isRecent(await versionOf(entry, search));

  if (!(await isInstalled())) {
    await search.withProgress(async (report) => {
      // The lock of a window that was killed goes stale, and without the marker its half-made folder is made anew.
      const retries = { retries: INSTALL_TIMEOUT / 500, factor: 1, minTimeout: 500 };
      const options = { stale: 15_000, retries, onCompromised: (error: Error) => search.log(error.message) };
      const release = await lockfile.lock(search.storage, {
        ...options,
        lockfilePath: path.join(search.storage, "lock"),
      });
      try {
        if (await isInstalled()) return;
        await fs.rm(environment, { recursive: true, force: true });
        await install(environment, carried, search, report);
        await fs.writeFile(marker, "");
        await removeOldEnvironments(path.dirname(environment));
      } finally {
        await release().catch(() => undefined);
      }
    });
  }
  await updateLauncher(entry, launcherIn(search.storage)).catch((error) => search.log(messageOf(error)));
  return launcherIn(search.storage);
}

async function install(
  environment: string,
  [wheel, pins]: [string, string],
  search: Search,
  report: (step: string) => void,
) {
  const step = (doing: string, program: string, args: string[], more = {}) => {
    search.log([program, ...args].join(" "));
    return run(program, args, search.storage, INSTALL_TIMEOUT, more).catch((error) => {
      search.log(messageOf(error));
      throw new Missing("install", `Checkpoint could not ${doing}. ${causeIn(messageOf(error))}`);
    });
  };
  const carried = path.join(search.bundled, "uv", executable("uv"));
  const [uv] = search.python ? [] : [carried, ...findOnPath("uv", search.distrusted)].filter(isProgram);
  // The uv that we carry leaves nothing outside our storage.
  const own = uv === carried ? { UV_PYTHON_INSTALL_DIR: path.join(search.storage, "python"), UV_NO_CACHE: "1" } : {};
  report("preparing Python");
  if (uv) await step("get a Python", uv, ["venv", "--no-project", "--python", PYTHONS, environment], own);
  else await step("make a virtual environment", await findPython(search), ["-I", "-m", "venv", environment]);
  report("downloading packages");
  const [python, packages] = [programIn(environment, "python"), ["--no-deps", "-r", pins, wheel]];
  const args = uv
    ? ["pip", "install", "--python", python, "--compile-bytecode"]
    : ["-I", "-m", "pip", "install", "--disable-pip-version-check", "--retries", "2"];
  await step("install its Python packages", uv ?? python, [...args, ...packages], own);
}

async function findPython(search: Search): Promise<string> {
  const names = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
  const candidates = search.python ? [search.python] : names.flatMap((name) => findOnPath(name, search.distrusted));
  for (const python of candidates) {
    const answer = await run(
      python,
      ["-I", "-c", "import sys; print(sys.version_info >= (3, 11))"],
      search.storage,
    ).catch(messageOf);
    search.log(`Is ${python} Python 3.11 or newer? ${answer.trim()}`);
    if (answer.trim() === "True") return python;
  }
  if (search.python)
    throw new Missing("setting", `The setting checkpoint.python is not a Python 3.11 or newer: ${search.python}`);
  throw new Missing(
    "python",
    "Checkpoint needs uv, or Python 3.11 or newer, and found neither. Install one, then try again.",
  );
}

/** Copies the entry point to the launcher. It names its own Python in full, so a copy works from anywhere. */
async function updateLauncher(entry: string, launcher: string): Promise<void> {
  const wanted = await fs.readFile(entry);
  if ((await read(launcher))?.equals(wanted)) return;
  const temporary = `${launcher}.${Math.random().toString(36).slice(2)}`;
  await fs.mkdir(path.dirname(launcher), { recursive: true });
  await fs.writeFile(temporary, wanted, { mode: 0o755 });
  // Windows lets a running program be renamed, but not replaced.
  if (process.platform === "win32") await fs.rename(launcher, `${temporary}.old`).catch(() => undefined);
  await fs.rename(temporary, launcher);
}

async function removeOldEnvironments(folder: string): Promise<void> {
  for (const name of await fs.readdir(folder)) {
    const old = path.join(folder, name);
    if ((await fs.stat(old)).mtimeMs < Date.now() - MONTH) await fs.rm(old, { recursive: true }).catch(() => undefined);
  }
}

function programIn(environment: string, name: string): string {
  return path.join(environment, process.platform === "win32" ? "Scripts" : "bin", executable(name));
}

function read(file: string): Promise<Buffer | undefined> {
  return fs.readFile(file).catch(() => undefined);
}
