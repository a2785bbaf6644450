// Waiting for a condition. No step waits for a fixed time, and none does anything twice.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** In milliseconds. Only a failing step waits this long. */
export const TIMEOUT = Number(process.env.E2E_TIMEOUT ?? 90_000);
const POLL_MS = 50;

/** Returns the condition's first true value. The condition must only read. */
export async function until(condition, describe = () => condition) {
  const deadline = Date.now() + TIMEOUT;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) assert.fail(`timed out waiting for ${describe()}`);
    await sleep(POLL_MS);
  }
}

/** Whether the text has this string, or matches this regular expression. */
export function matches(text, wanted) {
  return wanted instanceof RegExp ? wanted.test(text) : text.includes(wanted);
}

/** Waits until the list that `read` gives has a match, and returns it. An object is matched by its `text`. */
export function untilSome(read, wanted) {
  return untilListed(read, wanted, (found) => found, "");
}

/** Waits until the list that `read` gives has no match. Without `wanted`, until it is empty. */
export function untilNone(read, wanted = "") {
  return untilListed(read, wanted, (found) => found === undefined, "no ");
}

function untilListed(read, wanted, judge, no) {
  let list;
  const textOf = (each) => each.text ?? each;
  return until(
    async () => judge((list = await read()).find((each) => matches(textOf(each), wanted))),
    () => `${no}${wanted} among:\n${list.map((each) => `  ${textOf(each)}\n`).join("")}`,
  );
}
