-- A stock Neovim attaches to the server, gets a hover, and shuts it down. The argument is the server's path.

local status
vim.cmd.edit("examples/tour.mlir")
local id = vim.lsp.start({
  name = "ir-analyzer",
  cmd = { arg[1] },
  on_exit = function(code, signal) status = code + signal end,
})
local client = assert(vim.lsp.get_client_by_id(id), "the server did not start")
assert(vim.wait(20000, function() return client.initialized end), "the server did not initialize")

assert(vim.fn.search("%energy =") > 0, "the tour has no %energy")
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local hover = client:request_sync("textDocument/hover", position, 20000, 0).result.contents.value
assert(hover:find("%energy", 1, true) and hover:find("Dead", 1, true), "wrong hover: " .. hover)

client:stop()
assert(vim.wait(20000, function() return status ~= nil end), "the server did not stop")
assert(status == 0, "the server ended with status " .. status)
print("Neovim: hover passed\n")
