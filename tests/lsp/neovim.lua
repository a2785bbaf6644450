-- Runs after the set-up from docs/editor.md: sees a dead link, fixes it, saves and restores by code action.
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
