// Written by `checkpoint init`. Delete this line to keep your own edits.
// Passes OpenCode's events to `checkpoint hook`, and its answers to the model. Without that command it does nothing.
import { execFile } from "node:child_process";

const HOOK = ["checkpoint", "hook", "--host", "opencode"];
const TOOLS = /^(bash|shell|question)$|write|edit|create|replace|patch|insert|checkpoint_(save|note|settle|restore)$/i;
const TURN_ENDS = /^session\.execution\.(succeeded|failed|interrupted)$/;
const MCP_SERVER = { type: "local", command: [HOOK[0], "mcp"] };

const isTyped = (part) => part.type === "text" && !part.synthetic && !part.ignored;
const isSaid = (message) => ["user", "assistant", "compaction"].includes(message.type);
const textOf = (parts) => parts.flatMap((part) => (isTyped(part) ? [part.text] : [])).join("\n");

// Runs the hook, and gives its text for the model. What a subagent does belongs to the conversation that started it.
const runHook = (directory, event, conversation, session, fields) =>
  new Promise((resolve) => {
    const options = { cwd: directory, timeout: 10_000, windowsHide: true };
    const child = execFile(HOOK[0], HOOK.slice(1), options, (_, answer) => resolve(answer));
    const payload = { hook_event_name: event, session_id: conversation, cwd: directory, ...fields };
    if (session !== conversation) payload.agent_id = session;
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then((answer) => JSON.parse(answer).hookSpecificOutput.additionalContext)
    .catch(() => "");

// For version 1. Early releases, such as 1.3.2, call each export in the order of their names, and stop at `default`.
export const Checkpoint = async ({ directory }) => {
  const parents = new Map();
  const created = new Set();
  const started = new Set();
  const lastTexts = new Map();
  const afterCompaction = new Map();

  const conversationOf = (session) => (parents.has(session) ? conversationOf(parents.get(session)) : session);
  const fire = (event, session, fields) => runHook(directory, event, conversationOf(session), session, fields);

  return {
    config: async (config) => {
      config.mcp = { checkpoint: { ...MCP_SERVER }, ...config.mcp };
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") {
        created.add(properties.info.id);
        if (properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      } else if (type === "session.idle" && !parents.has(properties.sessionID)) {
        await fire("Stop", properties.sessionID, { last_assistant_message: lastTexts.get(properties.sessionID) });
      } else if (type === "session.compacted" && !parents.has(properties.sessionID)) {
        const session = properties.sessionID;
        afterCompaction.set(session, fire("SessionStart", session, { source: "compact" }));
        await fire("PostCompact", session, { compact_summary: lastTexts.get(session) });
      }
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (parents.has(sessionID)) return;
      const source = created.has(sessionID) ? "startup" : "resume";
      const text = started.has(sessionID) ? "" : await fire("SessionStart", sessionID, { source });
      started.add(sessionID);
      lastTexts.delete(sessionID);
      await fire("UserPromptSubmit", sessionID, { prompt: textOf(parts) });
      const id = `${parts.at(-1)?.id ?? "prt_"}0`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (TOOLS.test(tool))
        await fire("PreToolUse", sessionID, { tool_name: tool, tool_input: args, tool_use_id: callID });
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!TOOLS.test(tool)) return;
      const response = { output: result?.output, exit: result?.metadata?.exit, answers: result?.metadata?.answers };
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID, tool_response: response };
      const text = await fire("PostToolUse", sessionID, call);
      if (text && typeof result?.output === "string") result.output += `\n\n${text}`;
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      lastTexts.set(sessionID, text);
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      if (!parents.has(sessionID)) await fire("PreCompact", sessionID, {});
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const text = await afterCompaction.get(sessionID);
      if (text) system.push(text);
    },
  };
};

// For version 2, whose one background server calls it for each folder, and again after an hour without work there.
const setup = async (host) => {
  const { directory } = host.location;
  const started = new Set();
  const inTurn = new Set();
  const compacting = new Set();
  const runningJobs = new Set();
  const afterCompaction = new Map();

  const infoOf = (sessionID) => host.session.get({ sessionID });
  const messagesOf = (sessionID) => host.session.context({ sessionID });
  const isSubagent = async (session) => Boolean((await infoOf(session)).parentID);
  const conversationOf = async (session) => {
    const { parentID } = await infoOf(session);
    return parentID ? conversationOf(parentID) : session;
  };
  const fire = async (event, session, fields) =>
    runHook(directory, event, await conversationOf(session), session, fields);

  // An error in a hook would fail the user's prompt or the tool's call.
  const on = (domain, name, handle) => domain.hook(name, (event) => handle(event).catch(() => {}));

  const endTurn = async (session) => {
    if (!inTurn.delete(session)) return;
    const { parentID, location } = await infoOf(session);
    if (parentID || location.directory !== directory) return;
    const messages = await messagesOf(session);
    const turn = messages.slice(messages.findLastIndex(({ type }) => type === "user") + 1);
    const texts = turn.flatMap(({ type, content }) => (type === "assistant" ? content.filter(isTyped) : []));
    await fire("Stop", session, { last_assistant_message: texts.at(-1)?.text });
  };

  const reportCompaction = async (session) => {
    const last = (await messagesOf(session)).findLast(({ type }) => type === "compaction");
    if (last?.status === "running" || !compacting.delete(session) || last?.status !== "completed") return;
    afterCompaction.set(session, fire("SessionStart", session, { source: "compact" }));
    await fire("PostCompact", session, { compact_summary: last.summary });
  };

  const reportJobs = async (session) => {
    for (const { type, metadata, text } of await messagesOf(session)) {
      if (type !== "synthetic" || !runningJobs.delete(metadata?.shellID)) continue;
      const response = { output: text, exit: metadata.exit, job: metadata.shellID };
      await fire("PostToolUse", session, { tool_name: "job", tool_use_id: response.job, tool_response: response });
    }
  };

  await host.mcp.transform((servers) => {
    // In code mode, a tool is called from a script, and the model gets neither its text nor the hook's.
    if (!servers.get("checkpoint")) servers.set("checkpoint", { ...MCP_SERVER, codemode: false });
  });

  await on(host.session, "prompt", async ({ sessionID, prompt: { text: prompt } }) => {
    if (await isSubagent(sessionID)) return;
    if (!started.has(sessionID)) {
      started.add(sessionID);
      const source = (await messagesOf(sessionID)).some(isSaid) ? "resume" : "startup";
      const text = await fire("SessionStart", sessionID, { source, prompt });
      if (text) await host.session.synthetic({ sessionID, text, resume: false });
    }
    await fire("UserPromptSubmit", sessionID, { prompt });
  });

  // Before each request to the model. Unlike an event, it is waited for.
  await on(host.session, "context", async ({ sessionID, system }) => {
    inTurn.add(sessionID);
    if (runningJobs.size) await reportJobs(sessionID);
    if (compacting.has(sessionID)) await reportCompaction(sessionID);
    const text = await afterCompaction.get(sessionID);
    if (text) system.push({ type: "text", text });
  });

  await on(host.session, "compaction", async ({ sessionID }) => {
    if (await isSubagent(sessionID)) return;
    compacting.add(sessionID);
    await fire("PreCompact", sessionID, {});
  });

  await on(host.session, "experimental.idle", ({ sessionID }) => endTurn(sessionID));

  await on(host.tool, "execute.before", async ({ tool, sessionID, id, input }) => {
    if (TOOLS.test(tool)) await fire("PreToolUse", sessionID, { tool_name: tool, tool_input: input, tool_use_id: id });
  });

  await on(host.tool, "execute.after", async (event) => {
    const { tool, sessionID, id, input, result } = event;
    if (!TOOLS.test(tool) || event.status !== "completed") return;
    const { exit, answers, status, shellID } = result.metadata ?? {};
    const job = status === "running" ? shellID : undefined;
    if (job) runningJobs.add(job);
    const content = typeof result.content === "string" ? [{ type: "text", text: result.content }] : result.content;
    const response = { output: textOf(content ?? []), exit, answers, job };
    const call = { tool_name: tool, tool_input: input, tool_use_id: id, tool_response: response };
    const text = await fire("PostToolUse", sessionID, call);
    if (text && content) event.result = { ...result, content: [...content, { type: "text", text }] };
  });

  // No hook follows a compaction that the user asked for, or a turn that was interrupted or has failed.
  const onEvent = async ({ type, data }) => {
    if (type === "session.compaction.ended" && compacting.has(data.sessionID)) await reportCompaction(data.sessionID);
    else if (TURN_ENDS.test(type)) await endTurn(data.sessionID);
  };
  const unloaded = new AbortController();
  const listen = async () => {
    for await (const event of host.event.subscribe({ signal: unloaded.signal })) onEvent(event).catch(() => {});
  };
  listen().catch(() => {});
  return () => unloaded.abort();
};

// Version 1 calls `server`, and version 2 `setup`. The second reports an error for two plugins with the same id.
export default {
  id: HOOK.includes("--via") ? "checkpoint-user" : "checkpoint",
  server: Checkpoint,
  setup,
};
