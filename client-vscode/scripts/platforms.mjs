// Packages the extension once for each platform, with that platform's uv out of its wheel. "here" names this one.
// It follows `npm run package`, which fills bundled/ and dist/.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";

const { targets, pythons } = JSON.parse(fs.readFileSync("platforms.json", "utf8"));
const [pin] = /^uv==\S+/m.exec(fs.readFileSync("../tests/requirements.txt", "utf8"));
const uv = path.resolve("../.venv", process.platform === "win32" ? "Scripts" : "bin", "uv");
const wanted = process.argv.slice(2).map((name) => (name === "here" ? `${process.platform}-${process.arch}` : name));

for (const target of wanted.length ? wanted : Object.keys(targets)) {
  if (!targets[target]) throw new Error(`${target} is not in platforms.json.`);
  const unpacked = fs.mkdtempSync(path.join(os.tmpdir(), "checkpoint-uv-"));
  const platform = ["--python-platform", targets[target], "--python-version", pythons.at(-1)];
  execFileSync(uv, ["pip", "install", "--quiet", "--only-binary", ":all:", "--target", unpacked, ...platform, pin]);
  const program = target.startsWith("win32") ? "uv.exe" : "uv";
  const files = fs.readdirSync(unpacked, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const carried = files.filter(({ name }) => name === program || name.startsWith("LICENSE"));
  try {
    fs.mkdirSync("bundled/uv");
    for (const { parentPath, name } of carried) fs.copyFileSync(path.join(parentPath, name), `bundled/uv/${name}`);
    fs.chmodSync(`bundled/uv/${program}`, 0o755);
    const flags = { dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false };
    await createVSIX({ target, packagePath: `checkpoint-${target}.vsix`, ...flags });
  } finally {
    for (const folder of ["bundled/uv", unpacked]) fs.rmSync(folder, { recursive: true, force: true });
  }
}
