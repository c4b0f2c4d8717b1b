-- Dims debug info in every window, until it is toggled again. Only what is near the viewport is asked for.

local M = {}

local MARGIN_LINES = 200

local namespace = vim.api.nvim_create_namespace("ir-analyzer.debug_info")
local group = vim.api.nvim_create_augroup("ir-analyzer.debug_info", {})
local is_on = false

---@param window integer
local function paint(window)
  local buffer = vim.api.nvim_win_get_buf(window)
  local client = vim.lsp.get_clients({ name = "ir-analyzer", bufnr = buffer })[1]
  if not client then return end
  local tick = vim.b[buffer].changedtick
  local first, last = math.max(0, vim.fn.line("w0", window) - MARGIN_LINES), vim.fn.line("w$", window) + MARGIN_LINES
  local near = { start = { line = first, character = 0 }, ["end"] = { line = last, character = 0 } }
  local argument = { textDocument = vim.lsp.util.make_text_document_params(buffer), range = near }
  local params = { command = "ir-analyzer.noise", arguments = { argument } }
  client:request("workspace/executeCommand", params, function(_, found)
    if not is_on or not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then return end
    local function column(position)
      local line = vim.api.nvim_buf_get_lines(buffer, position.line, position.line + 1, false)[1] or ""
      return vim.str_byteindex(line, client.offset_encoding, position.character, false)
    end
    vim.api.nvim_buf_clear_namespace(buffer, namespace, first, last)
    for _, range in ipairs(found or {}) do
      local mark = { end_row = range["end"].line, end_col = column(range["end"]), hl_group = "IrAnalyzerDebugInfo" }
      vim.api.nvim_buf_set_extmark(buffer, namespace, range.start.line, column(range.start), mark)
    end
  end, buffer)
end

local function paint_visible()
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    paint(window)
  end
end

function M.toggle()
  is_on = not is_on
  vim.api.nvim_clear_autocmds({ group = group })
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
  if not is_on then return end
  local events = { "WinScrolled", "BufWinEnter", "TabEnter", "TextChanged", "InsertLeave", "LspAttach" }
  vim.api.nvim_create_autocmd(events, { group = group, callback = vim.schedule_wrap(paint_visible) })
  paint_visible()
end

return M
