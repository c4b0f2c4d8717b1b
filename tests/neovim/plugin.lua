-- Neovim with the plugin hovers, folds and slices, and shuts the server down. The argument is the server's path.

local function wait_for(what, is_so) assert(vim.wait(20000, is_so), "no " .. what) end
local function go_to(text)
  local line = vim.fn.search(text, "cw")
  assert(line > 0, "the tour has no " .. text)
  return line
end

local status
vim.opt.runtimepath:prepend("editors/neovim")
vim.lsp.config("*", { on_exit = function(code, signal) status = code + signal end })
require("ir-analyzer").setup({ cmd = { arg[1] } })
vim.cmd.edit("examples/tour.mlir")
wait_for("server", function() return vim.fn.exists(":IrSlice") == 2 end)
local client = vim.lsp.get_clients({ name = "ir-analyzer" })[1]

go_to("%energy =")
vim.lsp.buf.hover()
wait_for("hover", function() return vim.b.lsp_floating_preview ~= nil end)
local popup = vim.b.lsp_floating_preview
local hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, true), "\n")
assert(hover:find("%energy", 1, true) and hover:find("Dead", 1, true), "wrong hover: " .. hover)
vim.api.nvim_win_close(popup, true)

local loop, inside = go_to("scf.for"), go_to("%total =")
wait_for("folds", function() return vim.fn.foldlevel(inside) == 2 end)
vim.cmd.foldclose()
assert(vim.fn.foldclosed(inside) >= loop and vim.fn.foldclosed(go_to("%energy =")) == -1, "the loop did not fold alone")
vim.cmd("%foldopen!")

local namespace = vim.api.nvim_get_namespaces()["ir-analyzer.slice"]
local function highlighted()
  local marks = vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, {})
  return vim.tbl_map(function(mark) return mark[2] + 1 end, marks)
end
local expected = { go_to("%rows ="), go_to("%cols ="), go_to("%size =") }
vim.cmd("IrSlice backward use-def")
wait_for("slice", function() return #highlighted() > 0 end)
assert(vim.deep_equal(highlighted(), expected), "wrong highlights: " .. vim.inspect(highlighted()))
local listed = vim.tbl_map(function(item) return item.lnum end, vim.fn.getqflist())
assert(vim.deep_equal(listed, expected), "wrong quickfix list: " .. vim.inspect(listed))
vim.cmd.IrSliceClear()
assert(#highlighted() == 0, "the slice was not cleared")

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == "List forward slice" end })
wait_for("slice from the code action", function() return vim.list_contains(highlighted(), loop) end)

client:stop()
wait_for("exit", function() return status ~= nil end)
assert(status == 0, "the server ended with status " .. status)
print("Neovim: hover, folds and slices passed\n")
