-- Neovim with the plugin hovers, folds and slices in both tours, and shuts the server down. The argument is the server's path.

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

vim.cmd.cclose()
vim.cmd.edit("examples/tour.ll")
wait_for("server for LLVM IR", function() return vim.fn.exists(":IrSlice") == 2 end)
go_to("%size =")
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
hover = client:request_sync("textDocument/hover", place, 20000, 0).result.contents.value
assert(hover:find("42", 1, true), "wrong hover: " .. hover)

expected = { go_to("%rows ="), go_to("%size ="), go_to("%empty =") }
vim.cmd("IrSlice backward use-def")
wait_for("slice in LLVM IR", function() return #highlighted() > 0 end)
assert(vim.deep_equal(highlighted(), expected), "wrong highlights: " .. vim.inspect(highlighted()))

local function dimmed()
  local dimming = vim.api.nvim_get_namespaces()["ir-analyzer.debug_info"]
  local function text(mark) return vim.api.nvim_buf_get_text(0, mark[2], mark[3], mark[4].end_row, mark[4].end_col, {})[1] end
  return table.concat(vim.tbl_map(text, vim.api.nvim_buf_get_extmarks(0, dimming, 0, -1, { details = true })), "\n")
end
vim.cmd.IrDebugInfo()
wait_for("dimming", function() return dimmed():find("#dbg_value", 1, true) ~= nil end)
assert(dimmed():find("!dbg !5", 1, true) and not dimmed():find("tbaa"), "wrong dimming: " .. dimmed())
vim.cmd.IrDebugInfo()
assert(dimmed() == "", "the dimming was not cleared")

client:stop()
wait_for("exit", function() return status ~= nil end)
assert(status == 0, "the server ended with status " .. status)
print("Neovim: hover, folds, slices and dimming passed\n")
