// The user's machine: a scratch home, a PATH with no Python or agent, and a stand-in for the site from which uv gets a Python.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

export const PYTHON = path.resolve("../.tools/python");
export const COMMAND = path.resolve("../.venv/bin/checkpoint");

/** Returns the environment of the editor and of all else that the user runs. Stand-in programs go into `scratch`/bin. */
export function userEnvironment(scratch) {
  const home = path.join(scratch, "home");
  const PATH = [pathWithoutPython(scratch), path.join(home, ".local/bin")].join(path.delimiter);
  const env = { ...process.env, HOME: home, PATH, EXTENSIONS_GALLERY: "{}" };
  for (const kind of ["CONFIG", "DATA", "STATE", "CACHE"]) env[`XDG_${kind}_HOME`] = path.join(home, kind);
  const elsewhere = /^(?:CHECKPOINT|CLAUDE|CODEX|COPILOT|GEMINI|OPENCODE|OPENCLAW|VIRTUAL_ENV|CONDA|PYENV)/;
  for (const name of Object.keys(env)) if (elsewhere.test(name)) delete env[name];
  env.CHECKPOINT_HOOK_SECONDS = "60"; // so that a slow machine changes no answer
  fs.mkdirSync(home);
  fs.writeFileSync(path.join(home, ".profile"), `export PATH='${PATH}'\n`); // the editor asks a login shell
  return env;
}

/** A folder with every other program of the system's, but no coding agent. */
function pathWithoutPython(scratch) {
  const bin = path.join(scratch, "bin");
  fs.mkdirSync(bin);
  for (const name of fs.readdirSync("/usr/bin")) {
    if (!/^(?:py|pip|uv|checkpoint|claude|codex|copilot|cursor|gemini|opencode)/.test(name))
      fs.symlinkSync(path.join("/usr/bin", name), path.join(bin, name));
  }
  return bin;
}

/** Each download waits for `admit`, and fails if that gives false. */
export async function pythonSite(scratch) {
  const archive = path.join(scratch, "python.tar");
  execFileSync("tar", ["-cf", archive, "-C", path.dirname(PYTHON), "python"]);
  const site = { admit: () => true };
  const server = http.createServer(async (request, response) => {
    if (await site.admit()) fs.createReadStream(archive).pipe(response);
    else request.destroy();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const version = String(execFileSync(path.join(PYTHON, "bin/python"), ["-V"]));
  const [major, minor, patch] = version.match(/\d+/g).map(Number);
  const family = { x64: "x86_64", arm64: "aarch64" }[process.arch];
  const url = `http://127.0.0.1:${server.address().port}/python.tar`;
  const download = { name: "cpython", arch: { family }, os: "linux", libc: "gnu", major, minor, patch, url };
  const list = path.join(scratch, "pythons.json");
  fs.writeFileSync(list, JSON.stringify({ [`cpython-${major}.${minor}.${patch}-linux-${family}-gnu`]: download }));
  return Object.assign(site, { env: { UV_PYTHON_DOWNLOADS_JSON_URL: list } });
}
