-- Neovim with the plugin lists the passes of a log and the history of an operation. The argument is the server's path.

local function wait_for(what, is_so) assert(vim.wait(20000, is_so), "no " .. what) end

local function dump(pass, body)
  return ("// -----// IR Dump After %s //----- //\nfunc.func @f(%%arg0: i32) -> i32 {\n%s}\n\n"):format(pass, body)
end
local twice = "  %0 = arith.muli %arg0, %arg0 : i32\n  %1 = arith.muli %arg0, %arg0 : i32\n"
  .. "  %2 = arith.addi %0, %1 : i32\n  return %2 : i32\n"
local once = "  %0 = arith.muli %arg0, %arg0 : i32\n  %1 = arith.addi %0, %0 : i32\n  return %1 : i32\n"
local log = dump("Inliner (inline)", twice) .. dump("SCCP (sccp)", twice) .. dump("CSE (cse)", once)

--- Runs `command`, and returns each entry of the list that it makes as `line text`.
local function listed(command)
  local before = vim.fn.getqflist({ id = 0 }).id
  vim.cmd(command)
  wait_for("list from " .. command, function() return vim.fn.getqflist({ id = 0 }).id ~= before end)
  return vim.tbl_map(function(item) return item.lnum .. " " .. item.text end, vim.fn.getqflist())
end
local function assert_same(actual, expected) assert(vim.deep_equal(actual, expected), vim.inspect(actual)) end

vim.opt.runtimepath:prepend("editors/neovim")
require("ir-analyzer").setup({ cmd = { arg[1] } })
local path = vim.fn.tempname() .. "-out.log"
vim.fn.writefile(vim.split(log, "\n"), path)
vim.cmd.edit(path)

assert_same(listed("IrPasses @f"), { "2 Inliner: first", "18 CSE: +0 -1" })
vim.fn.cursor(5, 8)
assert_same(listed("IrPasses!"), { "2 Inliner: first", "10 SCCP: unchanged", "18 CSE: +0 -1" })
assert(vim.fn.getqflist({ title = 0 }).title == "passes of @f", "the function at the cursor was not picked")

local history = listed("IrHistory")
assert(history[1]:find("^5 After Inliner") and history[#history]:find("^20 CSE: .*arith.addi %%0, %%0"), vim.inspect(history))

vim.cmd.clast()
vim.cmd.IrPassDiff()
wait_for("diff", function() return vim.wo.diff and #vim.api.nvim_tabpage_list_wins(0) == 2 end)
local function multiplications(window)
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  return #vim.tbl_filter(function(line) return line:find("arith.muli") ~= nil end, lines)
end
assert_same(vim.tbl_map(multiplications, vim.api.nvim_tabpage_list_wins(0)), { 2, 1 })

vim.cmd.tabnew()
vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(dump("CSE (cse)", once) .. dump("Unfold (unfold)", twice), "\n"))
assert_same(listed("IrPasses @f"), { "2 CSE: first", "9 Unfold: +1 -0" })

print("Neovim: passes, history and diffs passed\n")
