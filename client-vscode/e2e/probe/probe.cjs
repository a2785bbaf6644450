// Runs the tests' functions in the real extension host. Requests and answers are lines of JSON on a local socket.
const net = require("node:net");
const readline = require("node:readline");
const vscode = require("vscode");

/** Objects that cannot be sent, such as rows and code actions. A function has this as `this`, and sends their indexes. */
const kept = [];

async function answer({ id, source, args }) {
  try {
    const work = new Function("require", `return ${source}`)(require);
    return JSON.stringify({ id, result: await work.call(kept, vscode, ...args) });
  } catch (error) {
    return JSON.stringify({ id, error: error?.stack ?? String(error) });
  }
}

exports.activate = () => {
  const socket = net.connect(process.env.PROBE_SOCKET);
  readline.createInterface(socket).on("line", async (line) => socket.write(`${await answer(JSON.parse(line))}\n`));
};
