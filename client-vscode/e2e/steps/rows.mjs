// src/rows.ts in views of the probe's, whose rows are ready, and change, at the moments that are worst for the editor.
import assert from "node:assert/strict";
import path from "node:path";
import { buildSync } from "esbuild";
import { Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { ROW } from "../workbench.mjs";

export default (bench) => {
  const outfile = path.join(bench.extensions, "probe/rows.cjs"); // the editor gives a module the API of its extension
  const show = async (name) => {
    await bench.command("setContext", "probe.shows", name);
    await bench.command(`probe.${name}.focus`);
  };
  return {
    async "a change in the moment of the first answer is not lost"() {
      buildSync({
        entryPoints: ["src/rows.ts"],
        bundle: true,
        platform: "node",
        external: ["vscode"],
        outfile,
      });
      await new Project(bench, "rows").open();
      await bench.run(({ EventEmitter }, file) => {
        const [{ Row, createView }, changed] = [require(file), new EventEmitter()];
        let label = "old row";
        const change = async () => {
          for (let hops = 0; hops < 100; hops++) await null; // after the answer is queued, and before it is sent
          label = "new row";
          changed.fire();
        };
        const top = () => {
          if (label === "old row") void change();
          const rows = [new Row(label, {})];
          return [new Row("Group", { id: "group", children: () => rows, isOpen: true })];
        };
        createView("probe.early", top, changed.event);
      }, outfile);
      await show("early");
      await bench.see(ROW, "new row");
    },

    async "an action gets its row while new rows are being made"() {
      await bench.run(function ({ EventEmitter, commands }, file) {
        const [{ Row, createView }, changed] = [require(file), new EventEmitter()];
        const slow = (this.slow = { names: ["first", "second"], changed, asked: 0, got: [] });
        const top = async () => {
          slow.asked++;
          await slow.ready;
          return slow.names.map((name) => new Row(name, { id: name, description: slow.state, target: { uri: name } }));
        };
        createView("probe.slow", top, changed.event);
        commands.registerCommand("probe.act", (row) => slow.got.push(row?.target.uri ?? "no row"));
      }, outfile);
      await show("slow");
      await bench.see(ROW, "second");
      await bench.run(function () {
        this.slow.ready = new Promise((resolve) => (this.slow.finish = resolve));
        Object.assign(this.slow, { names: ["second", "third"], asked: 0 }).changed.fire();
      });
      const read = (key) =>
        bench.run(function (_, key) {
          return this.slow[key];
        }, key);
      await until(() => read("asked"));
      await bench.find(ROW, "second").locator(".action-label").dispatchEvent("click");
      assert.equal(await until(async () => (await read("got"))[0]), "second");
      await bench.run(function () {
        this.slow.finish();
      });
      await bench.see(ROW, "third");
      await bench.gone(ROW, "first");
    },

    async "a row's own change is drawn, and so is one that was made while the view was hidden"() {
      const change = (state) =>
        bench.run(function (_, state) {
          Object.assign(this.slow, { state }).changed.fire();
        }, state);
      await change("stale");
      await bench.see(ROW, /third\s*stale/);
      await bench.command("workbench.action.closeSidebar");
      await change("verified");
      await show("slow");
      await bench.see(ROW, /third\s*verified/);
    },
  };
};
