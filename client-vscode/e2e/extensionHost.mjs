// The tests' end of the socket to the probe extension.
import { once } from "node:events";
import net from "node:net";
import readline from "node:readline";
import { TIMEOUT } from "./waiting.mjs";

export class ExtensionHost {
  #pending = new Map();
  #lastId = 0;
  #socket;
  #server = net.createServer((socket) => {
    this.#socket = socket.unref();
    const lines = readline.createInterface(socket).on("error", () => {}); // a window that closes resets its socket
    lines.on("line", (line) => {
      const answer = JSON.parse(line);
      this.#pending.get(answer.id)?.(answer);
    });
  });

  constructor(address) {
    this.#server.listen(address).unref();
  }

  /** Resolves when the next window's probe has connected. */
  nextWindow() {
    return once(this.#server, "connection", { signal: AbortSignal.timeout(TIMEOUT) });
  }

  /** Calls `work(vscode, ...args)` there. It is sent as text, so it sees no variable of the test's. */
  run(work, ...args) {
    const [id, failure] = [++this.#lastId, new Error()];
    this.#socket.write(`${JSON.stringify({ id, source: String(work), args })}\n`);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle({ error: `no answer to ${work} with ${JSON.stringify(args)}` }), TIMEOUT);
      const settle = ({ result, error }) => {
        clearTimeout(timer);
        this.#pending.delete(id);
        if (error === undefined) resolve(result);
        else reject(Object.assign(failure, { stack: `In the extension host: ${error}\n${failure.stack}` }));
      };
      this.#pending.set(id, settle);
    });
  }

  close() {
    this.#server.close();
  }
}
