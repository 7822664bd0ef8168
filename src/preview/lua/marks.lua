-- The statuses of files with pending changes, for file trees and status lines.
local M = {}

local pending = {}

-- Returns a table from absolute path to "modified", "created" or "deleted".
function M.get_pending()
  return vim.deepcopy(pending)
end

-- A directory that contains a pending change is "modified". Every path in a deleted directory is "deleted".
function M.get_status(path)
  path = vim.fs.normalize(path, { expand_env = false })
  local status = pending[path]
  for other_path, other_status in pairs(status and {} or pending) do
    if other_status == "deleted" and vim.startswith(path, other_path .. "/") then
      return "deleted"
    elseif vim.startswith(other_path, path .. "/") then
      status = "modified"
    end
  end
  return status
end

function M.publish(statuses)
  if vim.deep_equal(statuses, pending) then
    return
  end
  pending = statuses
  -- Scheduled, so that an error in a listener is shown to the user and does not reach the hook.
  vim.schedule(function()
    vim.api.nvim_exec_autocmds("User", { pattern = "PithPending", modeline = false, data = statuses })
  end)
end

return M
