// What package.json offers: the commands of the palette, and the actions of a row.
import assert from "node:assert/strict";
import fs from "node:fs";

const { publisher, name, contributes } = JSON.parse(fs.readFileSync("package.json", "utf8"));
const { commands, menus, views } = contributes;

export const EXTENSION = `${publisher}.${name}`;
export const [WALKTHROUGH] = contributes.walkthroughs;

export function viewId(title) {
  const view = views.checkpoint.find((each) => each.name === title);
  return view?.id ?? assert.fail(`No view is called ${title}`);
}

/** Returns the id of the command that the palette lists under this title, such as "Checkpoint: Save". */
export function paletteCommand(title, context) {
  const isListed = ({ command }) => holds(menus.commandPalette.find((each) => each.command === command)?.when, context);
  const found = commands.find((each) => `${each.category}: ${each.title}` === title && isListed(each));
  return found?.command ?? assert.fail(`The palette does not offer ${title}`);
}

/** Returns the enabled entries of a row's menu and its inline buttons, each with `command`, `title` and `isInline`. */
export function rowMenu(context) {
  return menus["view/item/context"]
    .filter(({ when }) => holds(when, context))
    .map(({ command, group }) => ({ ...commands.find((each) => each.command === command), group }))
    .filter(({ enablement }) => holds(enablement, context))
    .toSorted((a, b) => a.group.localeCompare(b.group, "en", { numeric: true }))
    .map(({ command, title, group }) => ({ command, title, isInline: group.startsWith("inline") }));
}

const TERM = /([\w.]+)(?:\s*=~\s*\/((?:\\.|[^/])+)\/(i?)|\s*([=!]=)\s*'?([\w.-]+)'?)?/g;

/** Evaluates a `when` clause: each term becomes true or false, and the operators left are JavaScript's too. */
function holds(when = "true", context) {
  const known = { true: true, false: false, ...context };
  const terms = when.replace(TERM, (_, key, pattern, flags, operator, value) => {
    assert.ok(key in known, `The tests do not know the context key ${key}`);
    if (pattern) return new RegExp(pattern, flags).test(known[key] ?? "");
    return operator ? (String(known[key]) === value) === (operator === "==") : Boolean(known[key]);
  });
  return new Function(`return ${terms}`)();
}
