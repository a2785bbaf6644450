import assert from "node:assert/strict";
import { NEXT, NOTE, Project, until } from "../project.mjs";
import { DIALOG, LENS, ROW, SQUIGGLE, TOAST } from "../workbench.mjs";

const [LINE, DRAFT] = [".editor-group-container.active .view-line", "CHECKPOINT_DRAFT.md"];
const CHOICE = ".quick-input-list .label-name";

export default (bench) => {
  const project = new Project(bench, "shop");
  const runSave = async () => {
    await bench.press("F1");
    await bench.input.fill(">Checkpoint: Save");
    while (!(await bench.find(".quick-input-list .focused .label-name", /^Checkpoint: Save$/).isVisible()))
      await bench.press("ArrowDown");
    await bench.press("Enter");
  };
  const openDraft = async () => {
    await runSave();
    await bench.see(".tab.active", DRAFT);
    await bench.see(LENS, "Discard the Draft");
  };
  const add = async (after, text) => {
    await bench.toEndOf(after);
    await bench.type(`\n${text}`);
  };
  return {
    async "Save opens a draft that is filled in, and checked as it is typed"() {
      project.git("checkout", "-qb", "feat/refund-rounding");
      project.write("SESSION-STATE.md", "## Current Task\nRound refunds per line item\n");
      project.write("src/rates.json", "{ broken\n");
      project.agentEdits("Make refunds round half up", "src/orders.py");
      await project.open();
      await bench.openFile("src/rates.json");
      await bench.see(".monaco-editor .squiggly-error");
      await openDraft();
      for (const text of [/Checkpoint:\srefund-rounding/, /Round\srefunds/, /Error\sin.*rates/, /src\/orders/])
        await bench.see(LINE, text);
      await bench.see(LENS, "Save as refund-rounding");
      await bench.type("- Worked on refunds\n");
      await bench.see(SQUIGGLE);
      await bench.press("Control+Enter");
      await bench.see(TOAST, "The next action is not filled in");
      await bench.screenshot("draft-refused");
      await bench.clearToasts();
      assert.ok(!project.exists(NOTE));
    },

    async "a draft survives a reload, and belongs to its branch"() {
      await add("## Next Action", NEXT);
      await bench.page.waitForTimeout(2500); // the editor backs up an unsaved buffer after a second or two
      await bench.reload();
      await bench.see(LINE, /half-cent/);
      await bench.see(LENS, "Save as refund-rounding");
      project.git("checkout", "-qb", "feat/dutch-vat");
      await bench.command("Checkpoint: Save the Draft");
      await bench.see(TOAST, "belongs to feat/refund-rounding");
      await bench.command("View: Close All Editors");
      await openDraft();
      await bench.see(LENS, "Save as dutch-vat");
      await bench.gone(LINE, /half-cent/);
      await bench.command("Checkpoint: Discard the Draft");
      await bench.gone(".tab", DRAFT);
      project.git("checkout", "-q", "feat/refund-rounding");
      await bench.focusRows();
      await bench.toRow("not saved yet");
      await bench.press("Enter");
      await bench.see(LINE, /half-cent/);
    },

    async "it saves any number of lines, word for word"() {
      await bench.command("View: Focus Active Editor Group");
      await bench.toEndOf("Worked on refunds");
      await bench.press("Shift+Home");
      await bench.type("- Each line is rounded first, in `src/billing.py:8-10`\n- Tax rates are in `src/taxs.py`");
      await bench.see(SQUIGGLE);
      for (const error of ["Property keys", "Colon expected"]) {
        await bench.toEndOf(error);
        await bench.press("Control+Shift+K");
      }
      await add("## Key Decisions", "- Round per line, because the gateway does\n- Keep cents, because floats drift");
      await add("## Tried and Failed", "- Rounding the sum was off by a cent");
      await bench.clearToasts();
      await bench.screenshot("draft");
      await bench.command("View: Toggle Primary Side Bar Visibility");
      await bench.press("Control+Home");
      await bench.picture("save", ".part.editor", { height: 520 });
      await bench.command("View: Toggle Primary Side Bar Visibility");
      await bench.command("View: Focus Active Editor Group");
      await bench.toEndOf("src/taxs.py");
      await bench.codeAction("Change to src/taxes.py");
      await bench.gone(SQUIGGLE);
      await bench.press("Control+Enter");
      await bench.see(TOAST, `Saved ${NOTE}`);
      await bench.gone(".tab", DRAFT);
      assert.match(
        project.read(NOTE),
        /rounded first[^]*taxes[^]*pytest[^]*gateway does\n- Keep cents[^]*off by a cent/,
      );
      await bench.see(ROW, "latest · verified");
      await bench.screenshot("one");
    },

    async "saving again updates it, and keeps what Add Note wrote meanwhile"() {
      await openDraft();
      await bench.see(LENS, `Save into ${NOTE}`);
      await bench.type("\n- Half cents round up");
      await bench.command("Checkpoint: Add Note");
      await bench.see(".quick-input-title", `Add a note to ${NOTE}`);
      await bench.input.fill("The sandbox clock runs fast");
      await bench.screenshot("add-note");
      await bench.press("Enter");
      await bench.see(TOAST, "Noted in");
      await bench.command("Checkpoint: Save the Draft");
      await bench.gone(".tab", DRAFT);
      assert.match(project.read(NOTE), /taxes.py`\n- Half cents round up[^]*Keep cents[^]*clock runs fast/);
      assert.equal(project.git("ls-files", "-o", "--exclude-standard", "memory"), `${NOTE}\n`);
    },

    async "a discarded draft comes back, and a new one asks before it takes its place"() {
      await openDraft();
      await bench.type("\n- Words that were nearly lost");
      await bench.command("Checkpoint: Discard the Draft");
      await bench.gone(".tab", DRAFT);
      await bench.command("Checkpoint: Reopen the Discarded Draft");
      await bench.see(LINE, /nearly\slost/);
      await bench.codeAction("Start a New Checkpoint Instead");
      await bench.see(DIALOG, "has a draft that is not saved yet");
      await bench.agree("Discard");
      await bench.gone(LINE, /nearly\slost/);
      await bench.see(LENS, "Save as round-refunds");
      await bench.command("Checkpoint: Discard the Draft");
      await bench.gone(".tab", DRAFT);
    },

    async "a failed test in the terminal autosaves, and is offered as a blocker"() {
      await bench.press("Control+Shift+Backquote");
      await bench.see(".terminal-command-decoration");
      await bench.page.keyboard.type("make test\n");
      await until(() => project.exists("memory/checkpoints/autosave.md"));
      await bench.command("View: Toggle Panel Visibility");
      await openDraft();
      await bench.see(LINE, /Last\sfailed\scommand.*make\stest/);
      await bench.command("Checkpoint: Discard the Draft");
    },

    async "the light bulb's Save saves the file that it is in, and the header is folded when it opens again"() {
      project.write(
        "HANDOFF.md",
        "# Dutch VAT\n\nRates are in `src/taxes.py`\n\n## Next\n- Add NL at 21% to `RATES`\n",
      );
      await bench.clearToasts();
      await bench.openFile("HANDOFF.md");
      await bench.see(LENS, "Open the Briefing");
      await bench.codeAction("Checkpoint: Save");
      await until(() => project.read("HANDOFF.md").includes('{path: "src/taxes.py"'));
      await bench.openFile(NOTE);
      await bench.see(".editor-group-container.active .inline-folded");
      await bench.see(LINE, /Checkpoint:\srefund-rounding/);
      await bench.gone(LINE, /checkpoint_lsp/);
      await bench.screenshot("folded");
    },

    async "with two checkpoints on the branch, Add Note and Save ask which one is meant"() {
      await bench.command("Checkpoint: Add Note");
      await bench.see(CHOICE, "refund-rounding");
      await bench.see(CHOICE, "HANDOFF");
      await bench.screenshot("which-checkpoint");
      await bench.input.fill("Dutch");
      await bench.gone(CHOICE, "refund-rounding");
      await bench.press("Enter");
      await bench.see(".quick-input-title", "Add a note to HANDOFF.md");
      await bench.input.fill("The rate changes in January");
      await bench.press("Enter");
      await bench.see(TOAST, "Noted in HANDOFF.md");
      assert.doesNotMatch(project.read(NOTE), /January/);
      await bench.clearToasts();
      await runSave();
      await bench.see(CHOICE, "New Checkpoint");
      await bench.input.fill("refund-rounding");
      await bench.gone(CHOICE, "HANDOFF");
      await bench.press("Enter");
      await bench.see(LENS, `Save into ${NOTE}`);
      await bench.command("Checkpoint: Discard the Draft");
      await bench.gone(".tab", DRAFT);
    },

    async "on a new branch, Save starts a new checkpoint and Add Note leaves the old branch's alone"() {
      project.git("add", "-A");
      project.git("commit", "-qm", "Hand over");
      project.git("checkout", "-qb", "feat/gift-cards");
      await bench.command("Checkpoint: Add Note");
      await bench.see(".quick-input-title", "Add a note to an autosave");
      await bench.input.fill("Cards never expire");
      await bench.screenshot("add-note-first");
      await bench.press("Enter");
      await bench.see(TOAST, "Noted in");
      await bench.clearToasts();
      await openDraft();
      await bench.see(LENS, "Save as gift-cards");
      await bench.see(LINE, /Cards\snever\sexpire/);
      await bench.screenshot("new-branch");
      assert.equal(project.git("status", "--porcelain"), "");
    },
  };
};
