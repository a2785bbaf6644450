import assert from "node:assert/strict";
import { NEXT, NOTE, Project } from "../project.mjs";
import { until } from "../waiting.mjs";
import { DIALOG, LENS, PICK, TOAST } from "../workbench.mjs";

const [LINE, DRAFT] = [".editor-group-container.active .view-line", "CHECKPOINT_DRAFT.md"];

export default (bench) => {
  const project = new Project(bench, "shop");
  const [{ editor }, list] = [bench, bench.view()];
  const openDraft = async () => {
    await bench.command("checkpoint.save");
    await editor.activeTab(DRAFT);
    await editor.lens("Discard the Draft");
  };
  const saveDraft = () => bench.palette("Checkpoint: Save the Draft as a Checkpoint");
  const discardDraft = async () => {
    await bench.palette("Checkpoint: Discard the Draft");
    await editor.noTab(DRAFT);
  };
  const add = (after, text) => editor.replace(after, `${after}\n${text}`);
  const text = async () => (await editor.active()).text;
  return {
    async "Save opens a draft that is filled in, and checked as it is typed"() {
      project.git("checkout", "-qb", "feat/refund-rounding");
      project.write("SESSION-STATE.md", "## Current Task\nRound refunds per line item\n");
      project.write("src/rates.json", "{ broken\n");
      project.agentEdits("Make refunds round half up", "src/orders.py");
      await project.open();
      await editor.open("src/rates.json");
      await editor.diagnostic("Colon expected");
      await openDraft();
      for (const wanted of [/Checkpoint: refund-rounding/, /Round refunds/, /Error in.*rates/, /src\/orders/])
        assert.match(await text(), wanted);
      await editor.lens("Save as refund-rounding");
      await editor.insert("- Worked on refunds\n");
      const { line } = await editor.active();
      await until(async () => (await editor.diagnostics()).some((each) => each.line === line - 1));
      await saveDraft();
      await bench.see(TOAST, "The next action is not filled in");
      await bench.screenshot("draft-refused");
      await bench.clearToasts();
      assert.ok(!project.exists(NOTE));
    },

    async "a draft survives a reload, and belongs to its branch"() {
      await add("## Next Action", NEXT);
      await bench.untilBackedUp(NEXT);
      await bench.reload();
      await editor.shows(NEXT);
      await editor.lens("Save as refund-rounding");
      project.git("checkout", "-qb", "feat/dutch-vat");
      await saveDraft();
      await bench.see(TOAST, "belongs to feat/refund-rounding");
      await bench.command("workbench.action.closeAllEditors");
      await openDraft();
      await editor.lens("Save as dutch-vat");
      assert.doesNotMatch(await text(), /half-cent/);
      await discardDraft();
      project.git("checkout", "-q", "feat/refund-rounding");
      await list.show();
      await list.click("not saved yet");
      await editor.shows(NEXT);
    },

    async "it saves any number of lines, word for word"() {
      const progress = "- Each line is rounded first, in `src/billing.py:8-10`\n- Tax rates are in `src/taxs.py`";
      await editor.replace("- Worked on refunds", progress);
      await editor.diagnostic("src/taxs.py");
      for (const error of [/.*Property keys.*\n/, /.*Colon expected.*\n/]) await editor.replace(error, "");
      await add("## Key Decisions", "- Round per line, because the gateway does\n- Keep cents, because floats drift");
      await add("## Tried and Failed", "- Rounding the sum was off by a cent");
      await bench.clearToasts();
      await bench.screenshot("draft");
      await bench.command("workbench.action.closeSidebar");
      await bench.picture("save", ".part.editor", { height: 520, before: () => editor.moveTo("#") });
      await list.show();
      await editor.moveTo("src/taxs");
      await editor.codeAction("Change to src/taxes.py");
      await editor.noDiagnostic("src/taxs.py");
      await saveDraft();
      await bench.see(TOAST, `Saved ${NOTE}`);
      await editor.noTab(DRAFT);
      assert.match(
        project.read(NOTE),
        /rounded first[^]*taxes[^]*pytest[^]*gateway does\n- Keep cents[^]*off by a cent/,
      );
      await list.row(/\bverified/);
      await bench.screenshot("one");
    },

    async "saving again updates it, and keeps what Add Note wrote meanwhile"() {
      await openDraft();
      await editor.lens(`Save into ${NOTE}`);
      await editor.insert("\n- Half cents round up");
      await bench.palette("Checkpoint: Add Note");
      await bench.screenshot("add-note", () => bench.input.fill("The sandbox clock runs fast"));
      await bench.answer(`Add a note to ${NOTE}`, "The sandbox clock runs fast");
      await bench.see(TOAST, "Noted in");
      await saveDraft();
      await editor.noTab(DRAFT);
      assert.match(project.read(NOTE), /taxes.py`\n- Half cents round up[^]*Keep cents[^]*clock runs fast/);
      assert.equal(project.git("ls-files", "-o", "--exclude-standard", "memory"), `${NOTE}\n`);
    },

    async "a discarded draft comes back, and a new one asks before it takes its place"() {
      await openDraft();
      await editor.insert("\n- Words that were nearly lost");
      await discardDraft();
      await bench.palette("Checkpoint: Reopen the Discarded Draft");
      await editor.shows("nearly lost");
      await editor.codeAction("Start a New Checkpoint Instead");
      await bench.see(DIALOG, "has a draft that is not saved yet");
      await bench.agree("Discard");
      await editor.lens("Save as round-refunds");
      assert.doesNotMatch(await text(), /nearly lost/);
      await discardDraft();
    },

    async "a second Save or Discard in the same moment gives no error"() {
      for (const command of ["checkpoint.saveDraft", "checkpoint.discardDraft"]) {
        await bench.clearToasts();
        await openDraft();
        await editor.insert(`\n- Tried ${command} twice`);
        const twice = ({ commands }, id) => Promise.all([commands.executeCommand(id), commands.executeCommand(id)]);
        await bench.run(twice, command);
        await bench.command(command);
        await bench.see(TOAST, /Saved|is discarded/);
        assert.equal(await bench.page.locator(`${TOAST} .codicon-error`).count(), 0);
      }
      await bench.toastButton("is discarded", "Undo");
      await editor.shows("Tried checkpoint.discardDraft twice");
    },

    async "a draft asks which next action to keep, and whether to reopen a checkpoint that is done"() {
      await bench.clearToasts();
      await editor.replace(NEXT, "Run `pytest -k rates` and fix the Dutch rate");
      project.checkpoint(["save", "refund-rounding", "--update", "--next", "Run `pytest -k orders` and fix the total"]);
      await saveDraft();
      await bench.see(DIALOG, /Dutch rate.*fix the total|fix the total.*Dutch rate/s);
      await bench.screenshot("draft-conflict");
      await bench.agree("fix the total", "Keep the Draft's");
      await editor.noTab(DRAFT);
      assert.match(project.read(NOTE), /fix the Dutch rate/);
      await openDraft();
      await editor.insert("\n- Found one more case");
      project.checkpoint(["done", "refund-rounding"]);
      await saveDraft();
      await bench.screenshot("draft-of-done", () => bench.see(DIALOG));
      await bench.agree("done", "Reopen It");
      await editor.noTab(DRAFT);
      assert.match(project.read(NOTE), /one more case/);
      assert.ok(!project.exists("memory/checkpoints/archive/refund-rounding.md"));
    },

    async "a failed test in the terminal autosaves, and is offered as a blocker"() {
      await bench.run(({ window }) => window.createTerminal().show());
      await until(() => bench.run(({ window }) => Boolean(window.terminals[0].shellIntegration)));
      await bench.run(({ window }) => void window.terminals[0].shellIntegration.executeCommand("make test"));
      await until(() => project.exists("memory/checkpoints/autosave.md"));
      await bench.command("workbench.action.closePanel");
      await openDraft();
      assert.match(await text(), /Last failed command.*make test/);
      await discardDraft();
    },

    async "the light bulb's Save saves the file that it is in, and the header is folded when it opens again"() {
      project.write(
        "HANDOFF.md",
        "# Dutch VAT\n\nRates are in `src/taxes.py`\n\n## Next\n- Add NL at 21% to `RATES`\n",
      );
      await bench.clearToasts();
      await editor.open("HANDOFF.md");
      await bench.see(LENS, "Open the Briefing");
      await editor.codeAction(/^Checkpoint: Save$/);
      await until(() => project.read("HANDOFF.md").includes('{path: "src/taxes.py"'));
      await editor.open(NOTE);
      await bench.see(LINE, /Checkpoint:\srefund-rounding/);
      await bench.see(".editor-group-container.active .inline-folded");
      await bench.gone(LINE, /checkpoint_lsp/);
      await bench.screenshot("folded");
    },

    async "with two checkpoints on the branch, Add Note and Save ask which one is meant"() {
      await bench.palette("Checkpoint: Add Note");
      await bench.see(PICK, "refund-rounding");
      await bench.screenshot("which-checkpoint");
      await bench.input.fill("Dutch");
      await bench.gone(PICK, "refund-rounding");
      await bench.choose("HANDOFF");
      await bench.answer("Add a note to HANDOFF.md", "The rate changes in January");
      await bench.see(TOAST, "Noted in HANDOFF.md");
      assert.doesNotMatch(project.read(NOTE), /January/);
      await bench.clearToasts();
      await bench.palette("Checkpoint: Save");
      await bench.see(PICK, "New Checkpoint");
      await bench.choose("refund-rounding");
      await editor.lens(`Save into ${NOTE}`);
      await discardDraft();
    },

    async "on a new branch, Save starts a new checkpoint and Add Note leaves the old branch's alone"() {
      project.commit("Hand over");
      project.git("checkout", "-qb", "feat/gift-cards");
      await bench.palette("Checkpoint: Add Note");
      await bench.screenshot("add-note-first", () => bench.input.fill("Cards never expire"));
      await bench.answer("Add a note to an autosave", "Cards never expire");
      await bench.see(TOAST, "Noted in");
      await bench.clearToasts();
      await openDraft();
      await editor.lens("Save as gift-cards");
      assert.match(await text(), /Cards never expire/);
      await bench.screenshot("new-branch");
      assert.equal(project.git("status", "--porcelain"), "");
    },

    async "the cursor starts in an empty Task, and a draft whose branch was renamed can be saved"() {
      await discardDraft();
      project.git("rm", "-q", "SESSION-STATE.md");
      project.commit("Forget the task");
      project.git("checkout", "-qb", "feat/vouchers");
      await bench.command("checkpoint.new");
      await editor.insert("Sell vouchers");
      await editor.shows(/\*\*Task:\*\* Sell vouchers/);
      await add("## Next Action", NEXT);
      await add("## Progress", "- Voucher totals are in `src/orders.py`");
      project.git("branch", "-m", "feat/coupons");
      await saveDraft();
      await bench.agree("Save it on feat/coupons?", "Save Here");
      await bench.see(TOAST, "Saved memory/checkpoints/");
      await list.row("Sell vouchers");
    },

    async "Resume finds the cursor's code after its lines have moved and its file was renamed"() {
      const note = `memory/checkpoints/${(await list.row("Sell vouchers")).description.split(" · ").at(-1)}.md`;
      await bench.command("workbench.action.closeAllEditors");
      await editor.open("src/billing.py", 9);
      await bench.command("checkpoint.continue", { uri: project.uri(note) });
      await editor.insert("\n- Vouchers are rounded like refunds");
      await bench.command("checkpoint.saveDraft");
      await bench.command("workbench.action.closeAllEditors");
      project.git("mv", "src/billing.py", "src/totals.py");
      project.write("src/totals.py", `# One\n# Two\n${project.read("src/totals.py")}`);
      await list.act("Sell vouchers", "Open the Briefing");
      await bench.briefing.getByRole("button", { name: "Resume", exact: true }).dispatchEvent("click");
      await editor.activeTab("totals.py");
      await until(async () => (await editor.active())?.line === 11);
    },
  };
};
