-- The user's own buffers.
local api = vim.api
local M = {}

local function resolve_path(path)
  return vim.uv.fs_realpath(path) or vim.fs.normalize(path, { expand_env = false })
end

local function list_loaded_files()
  local buffers_by_path = {}
  for _, buffer in ipairs(api.nvim_list_bufs()) do
    if api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == "" then
      buffers_by_path[resolve_path(api.nvim_buf_get_name(buffer))] = buffer
    end
  end
  return buffers_by_path
end

-- Returns the buffers of loaded files, indexed by any path that resolves to the file.
function M.index_by_path()
  local buffers_by_path = list_loaded_files()
  return setmetatable({}, { __index = function(_, path) return buffers_by_path[resolve_path(path)] end })
end

function M.is_visible(buffer)
  return buffer ~= nil and vim.fn.bufwinid(buffer) ~= -1
end

-- :checktime asks what to do without 'autoread', and for a file that did not exist when its buffer was opened.
-- No API reports the second case, but such a buffer is empty.
local function reload_buffer(buffer, mark)
  local is_new = mark.status == "created" or api.nvim_buf_get_offset(buffer, api.nvim_buf_line_count(buffer)) <= 1
  local autoread = api.nvim_get_option_value("autoread", { buf = buffer })
  vim.bo[buffer].autoread = true
  api.nvim_buf_call(buffer, function()
    pcall(vim.cmd, is_new and "silent edit" or "silent checktime " .. buffer)
    vim.cmd(autoread == nil and "set autoread<" or autoread and "" or "setlocal noautoread")
  end)
end

-- Unsaved changes are never replaced, and the buffer of a deleted file stays as it is. A mark may be a directory.
function M.reload_marked(marks)
  local buffers_by_path = list_loaded_files()
  for _, mark in ipairs(marks) do
    local prefix = resolve_path(mark.path) .. "/"
    for path, buffer in pairs(buffers_by_path) do
      if vim.startswith(path .. "/", prefix) and vim.uv.fs_stat(path) then
        -- An autocommand of an earlier buffer may have wiped this one.
        pcall(function() return vim.bo[buffer].modified or reload_buffer(buffer, mark) end)
      end
    end
  end
end

return M
