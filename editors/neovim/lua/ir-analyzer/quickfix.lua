local M = {}

---Opens the list, and leaves the cursor where it is.
---@param title string
---@param items vim.quickfix.entry[]
function M.show(title, items)
  vim.fn.setqflist({}, " ", { title = title, items = items })
  local window = vim.api.nvim_get_current_win()
  vim.cmd("botright copen")
  vim.api.nvim_set_current_win(window)
end

return M
