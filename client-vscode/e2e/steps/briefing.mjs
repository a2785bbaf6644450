import assert from "node:assert/strict";
import { LONG_NOTE, writeLongNote } from "../longNote.mjs";
import { NEXT, NOTE, Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { PICK, TOAST } from "../workbench.mjs";

const ODD = "Showed <img src=x onerror=alert(1)> and [a link](command:workbench.action.quit) as typed";

export default (bench) => {
  const { editor } = bench;
  const project = new Project(bench, "briefed");
  const inPage = (selector, hasText) => bench.briefing.locator(selector, { hasText }).first();
  const section = (title) => bench.briefing.locator(`section:has(> h2:text-is("${title}"))`);
  const press = (name) => bench.briefing.locator("nav").getByRole("button", { name }).dispatchEvent("click");
  const stepButton = (step, name) =>
    section("Open steps").locator("li", { hasText: step }).getByRole("button", { name });
  const show = async (file, title) => {
    await bench.command("checkpoint.restore", { uri: project.uri(file) });
    await inPage("h1", title).waitFor();
  };
  const showShort = () => show(NOTE, "refund-rounding");
  const showLong = () => show(LONG_NOTE, "HANDOFF");
  const closeAll = () => bench.command("workbench.action.closeAllGroups");
  const isIdle = () => bench.briefing.locator('main[aria-busy="false"]').waitFor();
  return {
    async "a save records splits, cursors and selections, of tabs not visited since a reload too"() {
      writeLongNote(project);
      project.save("refund-rounding", "--progress", ODD);
      await project.open();
      await editor.open("src/billing.py", 9);
      await editor.open("src/taxes.py", 3);
      await bench.command("workbench.action.newGroupBelow");
      await editor.open("src/orders.py", 2);
      await bench.command("cursorDownSelect");
      await until(async () => (await editor.active()).selected);
      await bench.reload();
      await editor.activeTab("orders.py");
      await bench.command("checkpoint.continue", { uri: project.uri(NOTE) });
      await editor.lens("Save into");
      await bench.command("checkpoint.saveDraft");
      assert.match(project.read(NOTE), /path: "src\/billing.py", line: 9, column: 1, group: 1, tab: 1/);
      assert.match(
        project.read(NOTE),
        /path: "src\/orders.py", line: 3, column: 1, group: 2, tab: 1, selections: "2:1-3:1"/,
      );
      assert.match(project.read(NOTE), /editors:\s+- \{path: "src\/orders.py"/); // the focused tab comes first
    },

    async "the briefing is rendered, with verdicts beside their lines and the note's text as text"() {
      project.replace("src/billing.py", "ROUND_HALF_UP)", "ROUND_HALF_EVEN)");
      project.commit("Round half to even", "src");
      await closeAll();
      await bench.clearToasts();
      await bench.view().show();
      await showShort();
      await inPage("blockquote", NEXT.replaceAll("`", "")).waitFor();
      await inPage("article li", "Each line is rounded").locator("mark.warning", { hasText: "changed" }).waitFor();
      await inPage("article li", "Refunds are in").locator("mark.good", { hasText: "unchanged" }).waitFor();
      await inPage("article li", "<img src=x onerror=alert(1)> and a link as typed").waitFor();
      assert.equal(await bench.briefing.locator("img, a:has-text('a link')").count(), 0);
      await bench.screenshot("briefing");
    },

    async "its files and commits open, it follows the code, and it survives a reload"() {
      await inPage("article a", "src/billing.py:8-10").dispatchEvent("click");
      await editor.activeTab("billing.py");
      await until(async () => (await editor.active())?.line === 8);
      await showShort();
      await inPage("a", project.git("rev-parse", "--short=7", "HEAD").trim()).dispatchEvent("click");
      await editor.activeTab("Round half to even");
      await showShort();
      await press("Show Changes");
      await editor.activeTab("since refund-rounding");
      await showShort();
      await bench.command("workbench.action.closeOtherEditors");
      project.write("src/orders.py", `${project.read("src/orders.py")}# later\n`);
      await inPage("article li", "Refunds are in").locator("mark.warning").waitFor();
      await bench.reload();
      await inPage("h1", "refund-rounding").waitFor();
    },

    async "Copy and Send to Chat hand over the agent's briefing, unsent"() {
      await press("Copy");
      await until(async () => (await bench.run(({ env }) => env.clipboard.readText())).startsWith("# Checkpoint:"));
      await press("Send to Chat");
      await bench.see(".interactive-input-part .view-lines", /Checkpoint:|go-ahead/);
      assert.equal(await bench.page.locator(".interactive-request").count(), 0);
      await bench.command("workbench.action.closeAuxiliaryBar");
    },

    async "Resume brings back the split, the tabs, the cursors and the selection"() {
      await press("Resume");
      await until(async () => {
        const active = await editor.active();
        return active?.path.endsWith("orders.py") && active.line === 3 && active.selected;
      });
      const layout = await bench.run(({ commands }) => commands.executeCommand("vscode.getEditorLayout"));
      assert.deepEqual([layout.orientation, layout.groups.length], [1, 2]);
      const upper = (await editor.tabs()).filter(({ group, text }) => group === 1 && text.endsWith(".py"));
      assert.deepEqual(
        upper.map(({ text }) => text),
        ["billing.py", "taxes.py"],
      );
    },

    async "Mark Done archives it"() {
      await closeAll();
      await showShort();
      await press("Mark Done");
      await inPage("p", "no longer there").waitFor();
      assert.ok(project.exists("memory/checkpoints/archive/refund-rounding.md"));
    },

    async "the first screen of a long note has its next action, its cautions and its worst doubts"() {
      await bench.clearToasts();
      await showLong();
      const wanted = [
        section("Next action").locator("strong", { hasText: "idempotency key" }),
        section("Keep in mind").locator("li", { hasText: "Do not deploy" }),
        section("In doubt").locator("li", { hasText: "4 cited paths in src/export/ have been deleted" }),
        section("In doubt").locator("li", { hasText: "Makefile no longer defines" }),
      ];
      for (const each of wanted)
        assert.ok(await each.first().evaluate((it) => it.getBoundingClientRect().bottom < globalThis.innerHeight));
      assert.ok(await inPage("nav").evaluate((nav) => nav.scrollWidth === nav.clientWidth && nav.offsetHeight < 50));
      await bench.screenshot("briefing-long");
      await bench.picture("restore", ".part.editor", { width: 1100, height: 640 });
    },

    async "a double click on Done settles one step, the page keeps its place, and Undo takes it back"() {
      const before = project.read(LONG_NOTE);
      const top = () => section("Open steps").evaluate((it) => Math.round(it.getBoundingClientRect().top));
      await section("Open steps").evaluate((it) => it.scrollIntoView({ block: "center" }));
      const was = await top();
      await stepButton("Translate the receipt", "Done").dblclick();
      await stepButton("Translate the receipt", "Done").waitFor({ state: "detached" });
      await isIdle();
      assert.equal(project.read(LONG_NOTE).match(/\[x\]|~~.*~~|✅/g).length, 1);
      assert.ok(Math.abs((await top()) - was) <= 1);
      assert.ok(await stepButton("Reject a refund", "Done").evaluate((it) => it === it.ownerDocument.activeElement));
      await bench.screenshot("briefing-steps");
      await bench.toastButton("Done: Translate the receipt", "Undo");
      await stepButton("Translate the receipt", "Done").waitFor();
      assert.equal(project.read(LONG_NOTE), before);
    },

    async "with unsaved edits in the note, Done changes the buffer and says so"() {
      const before = project.read(LONG_NOTE);
      await editor.open(LONG_NOTE);
      await editor.replace("four minutes", "five minutes");
      await showLong();
      await stepButton("Write the announcement", "Done").dispatchEvent("click");
      await bench.see(TOAST, "unsaved edits");
      await isIdle();
      await editor.open(LONG_NOTE);
      await editor.shows(/(\[x\] |~~)Write the announcement[^]*five minutes/);
      assert.equal(project.read(LONG_NOTE), before);
      await bench.command("workbench.action.files.revert");
    },

    async "Review walks through the lines, opens a commit, and writes the answers together"() {
      await bench.clearToasts();
      await showLong();
      await press("Review");
      await bench.see(PICK, "Add an idempotency key");
      await bench.choose("Skip");
      await bench.see(PICK, "This may be done");
      await bench.screenshot("review");
      await bench.choose(/Translate the receipt into Dutch.*src\/receipt.py/);
      await editor.activeTab("Translate the receipt into Dutch");
      await bench.choose("Mark it as finished");
      await bench.see(PICK, "Reject a refund");
      await bench.choose("Take it out");
      await bench.see(PICK, "Show refunded lines");
      await bench.command("workbench.action.closeQuickOpen");
      await bench.see(TOAST, "Settled 2 lines");
      assert.match(project.read(LONG_NOTE), /(\[x\] |~~)Translate the receipt/);
      assert.doesNotMatch(project.read(LONG_NOTE), /Reject a refund/);
    },

    async "Review hands all the lines to the chat, unsent"() {
      await bench.begin("checkpoint.review", { uri: project.uri(LONG_NOTE) });
      await bench.choose("Send to Chat");
      await bench.see(".interactive-input-part .view-lines", /handoff.note|still.holds/);
      assert.equal(await bench.page.locator(".interactive-request").count(), 0);
      await bench.command("workbench.action.closeAuxiliaryBar");
    },

    async "a conversation has its own page, whose buttons act on it and on no other"() {
      const failure = "Exit code 1\nFAILED tests/test_vouchers.py::test_leap_day - assert 29 == 30\n1 failed in 0.1s";
      const conversation = project.agentDies([
        ["user", "Make vouchers lapse after **thirty days**. Leave the old ones alone."],
        ["assistant", "The date is stored. Shall I also:\n1. email the holder\n2. show it in the `<basket>`?"],
        ["user", "Only 2"],
        ["assistant", [{ type: "tool_use", id: "a", name: "Bash", input: { command: "pytest -k voucher" } }]],
        ["user", [{ type: "tool_result", tool_use_id: "a", is_error: true, content: failure }]],
      ]);
      project.agentEdits("Charge Dutch VAT on shipping", "src/taxes.py");
      await closeAll();
      await bench.clearToasts();
      await bench.command("checkpoint.restore", { uri: project.uri(), conversation });
      await inPage("blockquote", "test_leap_day").waitFor();
      await bench.screenshot("conversation");
      await press("Dismiss");
      await inPage("nav button", "Dismiss").waitFor({ state: "hidden" });
      const { conversations } = JSON.parse(project.checkpoint(["status", "--format", "json"])).work_trees[0];
      assert.deepEqual(
        conversations.filter(({ unfinished }) => unfinished).map(({ task }) => task),
        ["Charge Dutch VAT on shipping"],
      );
    },
  };
};
