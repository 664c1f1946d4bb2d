-- Run by neovim.test.ts in a project with a mistyped dependency. A failed assertion exits with 1.
local setup, file = arg[1], '.tasks/build/hang-door.md'

local function wait(what, condition)
  assert(vim.wait(30000, condition, 20), 'Timed out waiting for ' .. what)
end

local function messages()
  return table.concat(vim.tbl_map(function(d) return d.message end, vim.diagnostic.get(0)), '\n')
end

local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
end

vim.cmd('filetype on')
dofile(setup)
vim.cmd.edit(file)

wait('the diagnostic', function() return messages() == 'There is no task "sand-dor"' end)
local found = vim.diagnostic.get(0)[1]
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, 0 })
act('Change to sand-door')
wait('the fix', function() return messages() == '' end)
vim.cmd('silent write')

assert(os.rename('.tasks/build/sand-door.md', 'sand-door.md'))
wait('the change on disk', function() return messages() == 'There is no task "sand-door"' end)
assert(os.rename('sand-door.md', '.tasks/build/sand-door.md'))
wait('the change back', function() return messages() == '' end)

vim.cmd.edit('.tasks/build/sand-door.md')
wait('the server to attach', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
for _, step in ipairs({ { 'Claim sand-door', 'IN_PROGRESS' }, { 'Finish sand-door', 'DONE' } }) do
  act(step[1])
  wait(step[1], function() return vim.fn.getline(4) == 'status: ' .. step[2] end)
end
