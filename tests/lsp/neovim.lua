-- Runs after the set-up from docs/other-editors.md: sees a dead link, fixes it, and saves, restores, drafts, refreshes and
-- undoes by code action. Last, it rewinds the turn in which a file was changed.
local function wait(what, condition)
  assert(vim.wait(20000, condition, 10), "timed out: " .. what)
end
local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
end

vim.cmd.edit("memory/checkpoints/refund-rounding.md")
wait("a diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
vim.api.nvim_win_set_cursor(0, { vim.diagnostic.get(0)[1].lnum + 1, 0 })
act("Change to src/billing.py")
wait("the fix", function() return #vim.diagnostic.get(0) == 0 end)
act("Checkpoint: Save")
wait("the header", function() return vim.fn.getline(2) == "checkpoint_lsp:" end)
vim.cmd.write()
act("Checkpoint: Restore")
wait("the briefing", function() return vim.fn.getline(1) == "# Checkpoint: refund-rounding" end)

local NOTE = "memory/checkpoints/refund-rounding.md"
local function on_disk(text) return table.concat(vim.fn.readfile(NOTE), "\n"):find(text, 1, true) ~= nil end
local function go_to(text) vim.fn.cursor(vim.fn.search(text, "w"), 1) end
local function attached() wait("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end) end
vim.cmd("%bwipeout!")
vim.cmd.edit(NOTE)
attached()
wait("the folded header", function() return vim.fn.foldclosed(2) == 1 end)
act("Checkpoint: Continue in a Draft")
wait("the draft", function() return vim.fn.expand("%:t") == "CHECKPOINT_DRAFT.md" end)
attached()
assert(#vim.lsp.get_clients({ name = "checkpoint" }) == 1, "the draft has started a second server")
vim.fn.append(".", "- Orders are placed in `src/ordres.py`")
wait("its diagnostics", function() return #vim.diagnostic.get(0) > 0 end)
vim.fn.setline(vim.fn.line(".") + 1, "- Orders are placed in `src/orders.py:1-2`")
wait("none", function() return #vim.diagnostic.get(0) == 0 end)
act("Checkpoint: Save into " .. NOTE)
wait("the save", function() return on_disk("Orders are placed") end)

vim.cmd("%bwipeout!")
vim.cmd.edit("src/orders.py")
attached()
wait("the mark", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 1 end)

vim.fn.writefile({ "changed" }, "src/billing.py")
vim.cmd.edit(NOTE)
wait("the warning", function() return #vim.diagnostic.get(0) == 1 end)
local note = vim.api.nvim_get_current_buf()
local function has(text) return table.concat(vim.api.nvim_buf_get_lines(note, 0, -1, true), "\n"):find(text) end
vim.ui.select = function(items, _, choose) choose(items[1], 1) end
vim.fn.inputlist = function() return 1 end
go_to("Rounding is in")
act("Checkpoint: Refresh")
wait("the refresh", function() return has("refreshed:") end)
vim.api.nvim_set_current_buf(note)
vim.cmd.write()
act("Checkpoint: Undo…")
wait("the undo", function() return not on_disk("refreshed:") end)

vim.lsp.get_clients({ name = "checkpoint" })[1]:exec_cmd({ command = "checkpoint.server.openDraft" })
wait("a draft by command", function() return vim.fn.expand("%:t") == "CHECKPOINT_DRAFT.md" end)

vim.lsp.get_clients({ name = "checkpoint" })[1]:exec_cmd({ command = "checkpoint.server.rewind", arguments = { { ask = true } } })
wait("the rewind", function() return vim.fn.readfile("src/billing.py")[1] ~= "changed" end)
