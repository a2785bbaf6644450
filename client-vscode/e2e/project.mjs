// A scratch repository with the example's code in it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { COMMAND } from "./machine.mjs";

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

  uri(file = ".") {
    return pathToFileURL(path.join(this.root, file)).href;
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
    return String(execFileSync("git", [...who, ...args], { cwd: this.root, env: this.bench.env }));
  }

  commit(subject, paths = ".") {
    this.git("add", "-A", paths);
    this.git("commit", "-qm", subject);
  }

  /** Returns a new linked work tree on a new branch, as a project of its own, in a folder beside this one. */
  addWorkTree(branch, ...flags) {
    const root = `${this.root}-${path.basename(branch)}`;
    this.git("worktree", "add", "-q", ...flags, "-b", branch, root);
    return Object.assign(Object.create(Project.prototype), { bench: this.bench, root });
  }

  /** The command line, with the editor's own store. */
  checkpoint(args, input) {
    const options = { cwd: this.root, env: this.bench.env, input };
    return String(execFileSync(COMMAND, args, options));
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
  agentEdits(request, file, id = "a") {
    const tell = (event) =>
      this.checkpoint(["hook", "--host", "claude"], JSON.stringify({ session_id: id, cwd: this.root, ...event }));
    this.checkpoint(["init", "--capture", "words"]);
    tell({ hook_event_name: "UserPromptSubmit", prompt: request });
    this.write(file, `${this.read(file)}# edited\n`);
    tell({ hook_event_name: "PostToolUse", tool_name: "Edit", tool_input: { file_path: path.join(this.root, file) } });
  }

  /**
   * Leaves what Claude Code does when it is killed in this work tree, with no hook installed, and returns the
   * conversation's id. Each step is a role and its content.
   */
  agentDies(steps, { id = randomUUID(), minutesAgo = 0 } = {}) {
    const folder = path.join(this.bench.env.HOME, ".claude/projects", this.root.replace(/[^A-Za-z0-9]/g, "-"));
    const [file, time] = [path.join(folder, `${id}.jsonl`), new Date(Date.now() - minutesAgo * 60_000)];
    const gitBranch = this.git("branch", "--show-current").trim();
    const common = { sessionId: id, cwd: this.root, gitBranch, timestamp: time.toISOString() };
    const lines = steps.map(([type, content]) => JSON.stringify({ type, message: { content }, ...common }));
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(file, `${lines.join("\n")}\n`);
    fs.utimesSync(file, time, time);
    return id;
  }

  open() {
    return this.bench.open(`folder=${this.root}`);
  }
}
