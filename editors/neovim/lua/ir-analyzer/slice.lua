-- Highlights a slice and lists it in the quickfix list. An edit clears the highlights, which may no longer be true.

local quickfix = require("ir-analyzer.quickfix")

local M = {}

local namespace = vim.api.nvim_create_namespace("ir-analyzer.slice")
local group = vim.api.nvim_create_augroup("ir-analyzer.slice", {})
---@type integer? The buffer that shows a slice.
local shown
-- Only the newest request may draw.
local newest = 0

function M.clear()
  newest = newest + 1
  if shown and vim.api.nvim_buf_is_valid(shown) then vim.api.nvim_buf_clear_namespace(shown, namespace, 0, -1) end
  vim.api.nvim_clear_autocmds({ group = group })
  shown = nil
end

---@param buffer integer
---@param title string
---@param items vim.quickfix.entry[]
local function draw(buffer, title, items)
  shown = buffer
  for _, item in ipairs(items) do
    local mark = { end_row = item.end_lnum - 1, end_col = item.end_col - 1, hl_group = "IrAnalyzerSlice" }
    vim.api.nvim_buf_set_extmark(buffer, namespace, item.lnum - 1, item.col - 1, mark)
  end
  vim.api.nvim_create_autocmd({ "TextChanged", "TextChangedI" }, { group = group, buffer = buffer, callback = M.clear })
  quickfix.show(title, items)
end

---@param direction "backward"|"forward"
---@param mode? "dependence"|"use-def"
function M.show(direction, mode)
  M.clear()
  local buffer, request, tick = vim.api.nvim_get_current_buf(), newest, vim.b.changedtick
  local client = vim.lsp.get_clients({ name = "ir-analyzer", bufnr = buffer })[1]
  if not client then return vim.notify("ir-analyzer is not running for this buffer", vim.log.levels.WARN) end
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local argument = vim.tbl_extend("error", place, { direction = direction, mode = mode })
  local params = { command = "ir-analyzer.slice", arguments = { argument } }
  client:request("workspace/executeCommand", params, function(failure, locations)
    if request ~= newest or not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then return end
    if failure then return vim.notify("ir-analyzer: " .. failure.message, vim.log.levels.ERROR) end
    if not locations or #locations == 0 then return vim.notify("There is no value or operation here") end
    draw(buffer, direction .. " slice", vim.lsp.util.locations_to_items(locations, client.offset_encoding))
  end, buffer)
end

return M
