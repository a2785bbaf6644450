// The installer with the real wheel and a real uv. The real-editor test covers the carried uv, and no Python.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { findServer, isOnPath } from "../dist/install.cjs";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "checkpoint install "));
const venv = path.resolve("../.venv", process.platform === "win32" ? "Scripts" : "bin");
const program = (name) => (process.platform === "win32" ? `${name}.exe` : name);
const python = String(
  execFileSync(path.join(venv, "python"), ["-c", "import sys; print(sys._base_executable)"]),
).trim();
after(() => fs.rmSync(scratch, { recursive: true }));

function search(name, folders, more = {}) {
  process.env.PATH = folders.join(path.delimiter);
  const [log, storage] = [[], path.join(scratch, name)];
  const base = { path: "", python: "", bundled: path.resolve("bundled"), storage, distrusted: [] };
  return { ...base, log: (line) => log.push(line), lines: log, withProgress: (work) => work(() => {}), ...more };
}

function onlyUv() {
  const folder = path.join(scratch, "uv");
  fs.cpSync(path.join(venv, program("uv")), path.join(folder, program("uv")));
  return [folder, path.dirname(python)];
}

test("two windows install once, and an interrupted install is made anew", async () => {
  const both = search("two", onlyUv());
  const [first, second] = await Promise.all([findServer(both), findServer(both)]);
  const installs = () => both.lines.filter((line) => line.includes("pip install")).length;
  assert.deepEqual([second, installs()], [first, 1]);

  const environment = path.join(both.storage, "envs", fs.readdirSync(path.join(both.storage, "envs"))[0]);
  fs.rmSync(path.join(environment, "complete"));
  fs.mkdirSync(path.join(both.storage, "lock"));
  fs.utimesSync(path.join(both.storage, "lock"), 1, 1);
  assert.deepEqual([await findServer(both), installs()], [first, 2]);
  assert.match(String(execFileSync(first, ["rule"])), /dead-link/);
});

test("the launcher's path survives an update, also when the launcher is on PATH", async () => {
  const bundled = path.join(scratch, "update-bundle");
  fs.cpSync("bundled", bundled, { recursive: true });
  const update = search("update", onlyUv(), { bundled });
  const command = await findServer(update);
  const before = fs.readFileSync(command);
  assert.equal(isOnPath(command), false);
  process.env.PATH += path.delimiter + path.dirname(command);
  assert.equal(isOnPath(command), true);
  fs.appendFileSync(path.join(bundled, "requirements.txt"), "# newer\n");
  assert.equal(await findServer(update), command);
  assert.notDeepEqual(fs.readFileSync(command), before);
});

test("ours on PATH is used, unless an untrusted workspace supplies it", async () => {
  assert.equal(isOnPath(await findServer(search("path", [venv]))), true);
  await assert.rejects(findServer(search("path", [venv], { distrusted: [path.resolve("..")] })), { what: "python" });
});

test("a server that is older than the extension is passed over", { skip: process.platform === "win32" }, async () => {
  const withVersion = (version) => {
    fs.mkdirSync(path.join(scratch, version));
    const script = `#!/bin/sh\necho "checkpoint-lsp ${version}"\n`;
    fs.writeFileSync(path.join(scratch, version, "checkpoint"), script, { mode: 0o755 });
    return path.join(scratch, version);
  };
  const [old, newer] = [withVersion("0.1.0"), withVersion("0.100.0")];
  assert.equal(await findServer(search("versions", [old, newer])), path.join(newer, "checkpoint"));
  const named = search("versions", [], { path: path.join(old, "checkpoint") });
  await assert.rejects(findServer(named), { what: "setting", message: /Checkpoint 0\.1\.0.* or newer/ });
});

test("a bare Python installs it with pip", async () => {
  const command = await findServer(search("pip", [path.dirname(python)]));
  assert.match(String(execFileSync(command, ["rule"])), /dead-link/);
});

test("a package that cannot be built is named, and the network is not blamed", async () => {
  const [bundled, source] = [path.join(scratch, "unbuildable-bundle"), path.join(scratch, "needs-rust")];
  fs.cpSync("bundled", bundled, { recursive: true });
  fs.mkdirSync(source);
  const project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n';
  fs.writeFileSync(path.join(source, "pyproject.toml"), project);
  fs.writeFileSync(path.join(source, "backend.py"), 'raise SystemExit("error: no Rust compiler")\n');
  fs.writeFileSync(path.join(bundled, "requirements.txt"), `needs-rust @ ${pathToFileURL(source)}\n`);
  await assert.rejects(findServer(search("build", onlyUv(), { bundled })), /needs-rust has no ready-made build/);
  await assert.rejects(findServer(search("build", [], { bundled, python })), /has no ready-made build/);
});

test("what is missing is named", async () => {
  await assert.rejects(findServer(search("none", [])), { what: "python" });
  await assert.rejects(findServer(search("other", [], { path: process.execPath })), { what: "setting" });
  await assert.rejects(findServer(search("old", [], { python: process.execPath })), /is not a Python 3.11/);
  Object.assign(process.env, { UV_OFFLINE: "1", UV_NO_CACHE: "1" });
  await assert.rejects(findServer(search("offline", onlyUv())), { what: "install", message: /Check the network/ });
});
