-- Lists the passes of a log, or the history of one operation, in the quickfix window, and shows what a pass changed.
-- The server reads the log from disk, so the buffer may have any name and any file type.

local quickfix = require("ir-analyzer.quickfix")

local M = {}

---@param buffer integer
---@return vim.lsp.Client?
local function client_for(buffer)
  local attached = vim.lsp.get_clients({ name = "ir-analyzer", bufnr = buffer })[1]
  if attached then return attached end
  local config = vim.lsp.config["ir-analyzer"]
  config = vim.tbl_extend("force", config, { root_dir = vim.fs.root(buffer, config.root_markers) })
  local client = vim.lsp.get_client_by_id(vim.lsp.start(config, { bufnr = buffer, attach = false }) or -1)
  return client and vim.wait(10000, function() return client.initialized end) and client or nil
end

---@alias Ask fun(name: string, argument?: table): any

--- Runs `work` for the log in the current buffer. Its `ask` waits for the server without blocking Neovim, and ends `work` on a failure.
---@param work fun(ask: Ask, buffer: integer, cursor: table)
local function with_log(work)
  local buffer = vim.api.nvim_get_current_buf()
  local client = client_for(buffer)
  if not client then return vim.notify("ir-analyzer could not start", vim.log.levels.ERROR) end
  local unsaved = vim.bo[buffer].modified or not vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer))
  if unsaved then vim.lsp.buf_attach_client(buffer, client.id) end
  local log = { uri = vim.uri_from_bufnr(buffer), unsaved = unsaved }
  local cursor = { position = vim.lsp.util.make_position_params(0, client.offset_encoding).position }
  local thread = coroutine.create(work)
  local function ask(name, argument)
    local params = { command = "ir-analyzer." .. name, arguments = { vim.tbl_extend("error", log, argument or {}) } }
    client:request("workspace/executeCommand", params, function(failure, result)
      if failure then return vim.notify("ir-analyzer: " .. failure.message, vim.log.levels.ERROR) end
      if vim.api.nvim_buf_is_valid(buffer) then assert(coroutine.resume(thread, result)) end
    end, buffer)
    return coroutine.yield()
  end
  assert(coroutine.resume(thread, ask, buffer, cursor))
end

--- Some versions of Neovim give JSON's `null` as `vim.NIL`.
---@generic T
---@param value T
---@return T?
local function given(value)
  if value == vim.NIL then return nil end
  return value
end

---@param name? string The function. By default it is the one at the cursor, and outside any, the whole log.
---@param all boolean Whether to list the passes that changed nothing too.
function M.passes(name, all)
  with_log(function(ask, buffer, cursor)
    name = name or given((given(ask("logPlace", cursor)) or {})["function"])
    local items = {}
    repeat
      local part = { ["function"] = name, all = all, start = #items, lines = true }
      local page = ask("logPasses", part)
      for _, pass in ipairs(page.passes) do
        local subject = not name and given(pass.subject) and " on " .. pass.subject or ""
        local text = ("%s%s: %s"):format(pass.repeated and pass.title or pass.pass, subject, pass.summary)
        local place = given(pass.file) and { filename = vim.uri_to_fname(pass.file), lnum = pass.line + 1 }
          or { bufnr = buffer, lnum = pass.dump + pass.line + 1 }
        table.insert(items, vim.tbl_extend("error", place, { text = text, type = pass.failed and "E" or nil }))
      end
    until #items >= page.total or #page.passes == 0
    if #items == 0 then return vim.notify("There are no passes to list") end
    quickfix.show("passes of " .. (name or "the log"), items)
  end)
end

function M.history()
  with_log(function(ask, buffer, cursor)
    local history, items = ask("logHistory", cursor), {}
    for _, step in ipairs(history.steps) do
      if step.notable then
        local what = ("%s: %s%s"):format(step.cause, step.guess and "guess: " or "", step.summary)
        if #step.counterparts == 0 then table.insert(items, { bufnr = buffer, lnum = step.dump + 1, text = what }) end
        for _, counterpart in ipairs(step.counterparts) do
          local line = step.dump + counterpart.line + 1
          table.insert(items, { bufnr = buffer, lnum = line, text = what .. " | " .. counterpart.text })
        end
      end
    end
    quickfix.show("history of " .. history.operation, items)
  end)
end

---@param version table
---@param language? string
local function show_side(version, language)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(version.text, "\n", { trimempty = true }))
  vim.bo.buftype, vim.bo.bufhidden, vim.bo.swapfile, vim.bo.modifiable = "nofile", "wipe", false, false
  vim.bo.filetype = language or ""
  -- A `%` in the bar would start an expression.
  vim.wo[0][0].winbar = version.title:gsub("%%", "%%%%")
  vim.cmd.diffthis()
end

function M.diff()
  with_log(function(ask, _, cursor)
    local here = given(ask("logPlace", cursor))
    local diff = here and ask("logDiff", { dump = here.dump, ["function"] = given(here["function"]) })
    if not diff then return vim.notify("The cursor is not in a dump") end
    vim.cmd.tabnew()
    show_side(diff.before, given(here.language))
    vim.cmd("rightbelow vnew")
    show_side(diff.after, given(here.language))
  end)
end

return M
