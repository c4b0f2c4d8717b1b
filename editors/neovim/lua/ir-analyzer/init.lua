-- Starts ir-analyzer for buffers of MLIR and LLVM IR, and gives them its folds, slices, dimming and passes. Needs Neovim 0.11.

local debug_info = require("ir-analyzer.debug_info")
local passes = require("ir-analyzer.passes")
local slice = require("ir-analyzer.slice")

local M = {}

---@class IrAnalyzerOptions
---@field cmd? string[] The server's command.
---@field trusted_folders? string[] Projects in these folders may run their own programs, such as their `*-opt`.
---@field settings? table The keys of `ir-analyzer.toml`.
---@field folds? boolean `false` leaves 'foldmethod' alone.

---@param root? string
---@param folders string[]
---@return boolean
local function is_trusted(root, folders)
  return root ~= nil and vim.iter(folders):any(function(folder) return vim.fs.relpath(folder, root) ~= nil end)
end

---@param client vim.lsp.Client
---@param buffer integer
local function fold(client, buffer)
  if not client:supports_method("textDocument/foldingRange") then return end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    local options = vim.wo[window][0]
    options.foldlevel, options.foldexpr, options.foldmethod = 99, "v:lua.vim.lsp.foldexpr()", "expr"
  end
end

---@param buffer integer
local function add_commands(buffer)
  vim.api.nvim_buf_create_user_command(buffer, "IrSlice", function(command)
    slice.show(command.fargs[1] or "backward", command.fargs[2])
  end, {
    nargs = "*",
    desc = "Show the slice at the cursor",
    complete = function() return { "backward", "forward", "use-def" } end,
  })
  vim.api.nvim_buf_create_user_command(buffer, "IrSliceClear", slice.clear, { desc = "Clear the slice" })
  vim.api.nvim_buf_create_user_command(buffer, "IrDebugInfo", debug_info.toggle, { desc = "Dim or show debug info" })
end

-- A log can have any name, so these belong to no buffer.
local function add_log_commands()
  vim.api.nvim_create_user_command("IrPasses", function(command) passes.passes(command.fargs[1], command.bang) end, {
    nargs = "?",
    bang = true,
    desc = "List the passes that changed a function",
  })
  vim.api.nvim_create_user_command("IrPassDiff", passes.diff, { desc = "Show what the pass at the cursor changed" })
  vim.api.nvim_create_user_command("IrHistory", passes.history, { desc = "List what each pass did to the operation" })
end

---@param options? IrAnalyzerOptions
function M.setup(options)
  options = options or {}
  -- Neovim's own guess for `.ll` is LifeLines, unless the first line gives it away.
  vim.filetype.add({
    extension = { mlir = "mlir", ttir = "mlir", ttgir = "mlir", fir = "mlir", ll = "llvm", llir = "llvm" },
  })
  vim.api.nvim_set_hl(0, "IrAnalyzerDebugInfo", { link = "NonText", default = true })
  vim.api.nvim_set_hl(0, "IrAnalyzerSlice", { link = "LspReferenceText", default = true })
  vim.lsp.config("ir-analyzer", {
    cmd = options.cmd or { "ir-analyzer" },
    filetypes = { "mlir", "llvm" },
    root_markers = { "ir-analyzer.toml", ".git" },
    settings = { ["ir-analyzer"] = options.settings },
    before_init = function(params, config)
      params.initializationOptions = { trusted = is_trusted(config.root_dir, options.trusted_folders or {}) }
      -- A Neovim that cannot be told to pull again would miss what a dialect or `*-opt` adds later. It gets them pushed.
      if not vim.tbl_get(params.capabilities, "workspace", "diagnostics", "refreshSupport") then
        params.capabilities.textDocument.diagnostic = nil
      end
    end,
    -- The server's code actions for slices lead here too.
    commands = {
      ["ir-analyzer.listBackwardSlice"] = function() slice.show("backward") end,
      ["ir-analyzer.listForwardSlice"] = function() slice.show("forward") end,
    },
    on_attach = function(client, buffer)
      add_commands(buffer)
      if options.folds ~= false then fold(client, buffer) end
    end,
  })
  add_log_commands()
  vim.lsp.enable("ir-analyzer")
end

return M
