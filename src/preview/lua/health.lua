-- :checkhealth pith. `client` is set by the hook at the start of each turn.
local M = {}

-- :checkhealth searches 'runtimepath' for this file before it calls `require`, which `package.preload` then serves.
function M.add_to_runtimepath()
  if #vim.api.nvim_get_runtime_file("lua/pith/health.lua", false) == 0 then
    local directory = vim.fn.tempname()
    vim.fn.mkdir(directory .. "/lua/pith", "p")
    vim.fn.writefile({}, directory .. "/lua/pith/health.lua")
    vim.opt.runtimepath:append(directory)
  end
end

local function check_server()
  local address = vim.v.servername
  if vim.fn.has("win32") == 1 or vim.uv.fs_stat(address) then
    vim.health.ok(("listening on %s, for projects at %s"):format(address, vim.fn.getcwd()))
  else
    vim.health.error(("the socket %q does not exist, so no hook can connect"):format(address), "Restart Neovim.")
  end
end

local function check_client()
  if not M.client then
    return vim.health.info("no turn has started since pith was loaded")
  end
  local keys = vim.iter(M.client.keys):map(function(name, key) return ("%s=%s"):format(name, key) end):totable()
  table.sort(keys)
  vim.health.ok(("latest turn: %s in %s"):format(M.client.host, M.client.cwd))
  vim.health.info(("layout %s, gate %s"):format(M.client.layout, M.client.gate))
  vim.health.info("keys: " .. table.concat(keys, " "))
  for _, problem in ipairs(M.client.problems) do
    vim.health.warn(problem)
  end
end

function M.check()
  local previews = require("pith.previews")
  vim.health.start("pith preview")
  check_server()
  if previews.is_enabled() then
    vim.health.ok("previews are on")
  else
    vim.health.warn("previews are off, and no edit is held for review", "Run :PithToggle.")
  end
  check_client()
  local review_count = #vim.tbl_filter(previews.is_awaited, previews.list)
  vim.health.info(("pending calls: %d, waiting for a verdict: %d"):format(#previews.list, review_count))
  local neo_tree_error = require("pith.neo_tree").last_error
  if neo_tree_error then
    vim.health.warn("neo-tree could not show the marks: " .. neo_tree_error)
  elseif package.loaded["neo-tree"] then
    vim.health.ok("neo-tree is loaded")
  end
end

return M
