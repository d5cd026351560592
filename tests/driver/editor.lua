-- Drives `rhipcc lsp` through Neovim's own client. A failed assertion leaves Neovim to exit with an error.
local patience = 120000

vim.fn.writefile({ '#define TILE 256' }, 'tile.h')
vim.fn.writefile({
  '#include <hip/hip_runtime.h>',
  '#include <iostream>',
  '#include "tile.h"',
  '__global__ void reverse(float* data) {',
  '  __shared__ float tile[TILE];',
  '  /* 😀 é */ tile[threadIdx.x] = data[threadIdx.x];',
  '  __syncthreads();',
  '  data[threadIdx.x] = tile[TILE - 1 - threadIdx.x];',
  '}',
  'void run(float* data) {',
  '  std::cout << "😀"; reverse<<<1, TILE>>>(data);',
  '}',
}, 'main.hip')

local published, exit_code = {}, nil
local client = vim.lsp.start_client({
  cmd = { vim.env.RHIPCC, 'lsp' },
  root_dir = vim.fn.getcwd(),
  flags = { debounce_text_changes = 0 },
  on_exit = function(code) exit_code = code end,
  handlers = {
    ['textDocument/publishDiagnostics'] = function(error, result, ...)
      published[vim.uri_to_bufnr(result.uri)] = true
      vim.lsp.diagnostic.on_publish_diagnostics(error, result, ...)
    end,
  },
})

local function open(name)
  vim.cmd('hide edit ' .. name)
  vim.lsp.buf_attach_client(0, client)
  return vim.api.nvim_get_current_buf()
end

local main = open('main.hip')

local function line(number) return vim.fn.getbufline(main, number)[1] end

local function has(text, part) assert(text:find(part, 1, true), ('no "%s" in: %s'):format(part, text)) end

local function await_diagnostics(count)
  local arrived = vim.wait(patience, function() return published[main] and #vim.diagnostic.get(main) == count end)
  assert(arrived, vim.inspect(vim.diagnostic.get(main)))
  return vim.diagnostic.get(main)
end

-- Asks with the cursor on `word`, which Neovim converts to UTF-16.
local function ask(method, number, word, more)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(word, 1, true) - 1 })
  local params = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), more or {})
  return assert(vim.lsp.buf_request_sync(main, 'textDocument/' .. method, params, patience)[client].result, method)
end

await_diagnostics(0)
has(ask('hover', 6, 'tile').contents.value, '1024 bytes')
has(ask('codeLens', 4, 'reverse')[1].command.title, '1024 B shared')
assert(ask('documentSymbol', 4, 'reverse')[2].name == 'run')
assert(#ask('references', 6, 'tile', { context = { includeDeclaration = true } }) == 3)
assert(ask('completion', 6, 'x]').items[2].label == 'y')
has(ask('signatureHelp', 11, 'data').signatures[1].label, 'reverse(float* data)')

local definition = ask('definition', 7, '__syncthreads')[1]
has(vim.fn.readfile(vim.uri_to_fname(definition.uri))[definition.range.start.line + 1], '__syncthreads')

vim.lsp.util.apply_workspace_edit(ask('rename', 4, 'reverse', { newName = 'flip' }), 'utf-16')
assert(line(11) == '  std::cout << "😀"; flip<<<1, TILE>>>(data);', line(11))

-- A typing mistake after wide characters, and its quick fix.
local column = line(6):find('];', 1, true) - 1
local whole = line(6)
vim.api.nvim_buf_set_text(main, 5, column, 5, column + 1, {})
local mistake = await_diagnostics(1)[1]
assert(mistake.lnum == 5 and mistake.col == column, vim.inspect(mistake))
local range = { start = { line = 5, character = 0 }, ['end'] = { line = 5, character = 0 } }
vim.lsp.util.apply_workspace_edit(ask('codeAction', 6, 'tile', { range = range })[1].edit, 'utf-16')
assert(line(6) == whole, line(6))
await_diagnostics(0)

-- An edit to a header that is never saved.
vim.api.nvim_buf_set_lines(open('tile.h'), 0, 1, true, { '#define TILE 100000' })
has(await_diagnostics(1)[1].message, 'shared')

vim.lsp.stop_client(client)
assert(vim.wait(patience, function() return exit_code ~= nil end) and exit_code == 0)
io.stderr:write('all steps passed\n')
vim.cmd('qall!')
