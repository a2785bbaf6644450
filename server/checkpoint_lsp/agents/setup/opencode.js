// Written by `checkpoint init`. Delete this line to keep your own edits.
// Passes OpenCode's events to `checkpoint hook`, and its answers to the model. Without that command it does nothing.
import { execFile } from "node:child_process";

const HOOK = ["checkpoint", "hook", "--host", "opencode"];
const TOOLS = /^(bash|question)$|write|edit|create|replace|patch|insert|checkpoint_(save|note|settle|restore)$/i;

const isTyped = (part) => part.type === "text" && !part.synthetic && !part.ignored;

export const Checkpoint = async ({ directory }) => {
  const parents = new Map();
  const created = new Set();
  const started = new Set();
  const lastTexts = new Map();
  const afterCompaction = new Map();

  // What a subagent does belongs to the conversation that started it.
  const conversationOf = (session) => (parents.has(session) ? conversationOf(parents.get(session)) : session);

  const fire = (event, session, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10_000, windowsHide: true };
      const child = execFile(HOOK[0], HOOK.slice(1), options, (_, answer) => resolve(answer));
      const payload = { hook_event_name: event, session_id: conversationOf(session), cwd: directory, ...fields };
      if (parents.has(session)) payload.agent_id = session;
      child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
    })
      .then((answer) => JSON.parse(answer).hookSpecificOutput.additionalContext)
      .catch(() => "");

  return {
    config: async (config) => {
      config.mcp = { checkpoint: { type: "local", command: [HOOK[0], "mcp"] }, ...config.mcp };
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
      const prompt = parts.flatMap((part) => (isTyped(part) ? [part.text] : [])).join("\n");
      const source = created.has(sessionID) ? "startup" : "resume";
      const text = started.has(sessionID) ? "" : await fire("SessionStart", sessionID, { source });
      started.add(sessionID);
      lastTexts.delete(sessionID);
      await fire("UserPromptSubmit", sessionID, { prompt });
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
