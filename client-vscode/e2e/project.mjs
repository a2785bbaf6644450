// A scratch repository with the example's code in it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const NOTE = "memory/checkpoints/refund-rounding.md";
export const NEXT = "Run `pytest -k refund` and fix the half-cent case";

export class Project {
  constructor(bench, name) {
    [this.bench, this.root] = [bench, path.join(bench.scratch, name)];
    fs.cpSync("../docs/example/src", path.join(this.root, "src"), { recursive: true });
    this.git("init", "-q", "-b", "main");
    this.commit("Start");
  }

  read(file) {
    return fs.readFileSync(path.join(this.root, file), "utf8");
  }

  exists(file) {
    return fs.existsSync(path.join(this.root, file));
  }

  write(file, text, options) {
    fs.mkdirSync(path.dirname(path.join(this.root, file)), { recursive: true });
    fs.writeFileSync(path.join(this.root, file), text, options);
  }

  replace(file, old, text) {
    assert.ok(this.read(file).includes(old), `${file} lacks ${old}`);
    this.write(file, this.read(file).replace(old, text));
  }

  git(...args) {
    const who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    return String(execFileSync("git", [...who, ...args], { cwd: this.root }));
  }

  commit(subject, paths = ".") {
    this.git("add", "-A", paths);
    this.git("commit", "-qm", subject);
  }

  /** The command line, with the editor's own store. */
  checkpoint(args, input) {
    const options = { cwd: this.root, env: this.bench.env, input };
    return String(execFileSync(path.resolve("../.venv/bin/checkpoint"), args, options));
  }

  save(name = "refund-rounding", ...more) {
    const progress = [
      "Each line is rounded before summing, in `src/billing.py:8-10`",
      "Refunds are in `src/orders.py`",
    ];
    const fields = ["--task", "Round refunds per line item", "--next", NEXT];
    this.checkpoint(["save", name, ...fields, ...progress.flatMap((line) => ["--progress", line]), ...more]);
  }

  /** What Claude Code tells its hooks of a request and one edit. */
  agentEdits(request, file) {
    const tell = (event) =>
      this.checkpoint(["hook", "--host", "claude"], JSON.stringify({ session_id: "a", cwd: this.root, ...event }));
    this.checkpoint(["init", "--capture", "words"]);
    tell({ hook_event_name: "UserPromptSubmit", prompt: request });
    this.write(file, `${this.read(file)}# edited\n`);
    tell({ hook_event_name: "PostToolUse", tool_name: "Edit", tool_input: { file_path: path.join(this.root, file) } });
  }

  /** Leaves what Claude Code does when it is killed, with no hook installed. Each step is a role and its content. */
  agentDies(...steps) {
    const folder = path.join(this.bench.env.HOME, ".claude/projects", this.root.replace(/[^A-Za-z0-9]/g, "-"));
    const common = { cwd: this.root, timestamp: new Date().toISOString() };
    const lines = steps.map(([type, content]) => JSON.stringify({ type, message: { content }, ...common }));
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "4f1c9a20-77d3-4e0b-9c55-0a6b2d8e1f37.jsonl"), lines.join("\n"));
  }

  open() {
    return this.bench.open(`folder=${this.root}`);
  }
}

export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 600, `timed out: ${condition}`);
    await sleep(100);
  }
}
