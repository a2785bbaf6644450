-- Runs after the set-up from docs/other-editors.md: adds the missing next action, types it, and renames the note.
local function wait(what, condition)
  assert(vim.wait(20000, condition, 10), "timed out: " .. what)
end
local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, title) end })
end

vim.cmd.edit("memory/checkpoints/task.md")
wait("both errors", function() return #vim.diagnostic.get(0) == 2 end)
act('Add the "Next Action" section')
wait("the cursor", function() return vim.fn.getline(vim.fn.line(".") - 1) == "## Next Action" end)
vim.cmd.normal("iRun `make lint`")
wait("one error", function() return #vim.diagnostic.get(0) == 1 end)
vim.api.nvim_win_set_cursor(0, { 1, 0 })
act("Rename the file")
wait("the new name", function() return vim.fn.expand("%:t") ~= "task.md" end)
vim.cmd("write!")
