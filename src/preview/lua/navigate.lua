local api = vim.api
local layout = require("pith.layout")
local M = {}

local function get_change_starts(pane)
  return #pane.starts > 0 and pane.starts or { 1 }
end

local function move_cursor(pane, line)
  api.nvim_win_call(pane.window, function()
    api.nvim_win_set_cursor(0, { line, 0 })
    local top = vim.wo.foldenable and line <= 8 and 1 or math.max(1, line - 4)
    vim.fn.winrestview({ topline = top, topfill = vim.fn.diff_filler(top) })
  end)
end

function M.scroll_to_first_change(panes)
  for _, pane in ipairs(panes) do
    move_cursor(pane, get_change_starts(pane)[1])
  end
end

-- Returns one pane for each file, and the index of the file under the cursor.
local function list_targets(panes)
  local current = api.nvim_get_current_buf()
  local targets, current_index = {}, nil
  for _, pane in ipairs(vim.tbl_filter(layout.is_open, panes)) do
    if pane.buffer == current then
      current_index = #targets + 1
    end
    if pane.side ~= "current" then
      targets[#targets + 1] = pane
    end
  end
  return targets, current_index
end

-- Moves by `step` files, wrapping around: to the first change if `step` is positive, otherwise to the last.
function M.go_to_file(panes, step)
  local targets, current_index = list_targets(panes)
  if #targets > 0 then
    local pane = targets[((current_index or (step > 0 and 0 or 1)) + step - 1) % #targets + 1]
    local lines = get_change_starts(pane)
    api.nvim_set_current_win(pane.window)
    api.nvim_win_set_cursor(0, { lines[step > 0 and 1 or #lines], 0 })
  end
end

function M.go_to_change(panes, step)
  for _, pane in ipairs(panes) do
    if pane.buffer == api.nvim_get_current_buf() then
      local lines, cursor = get_change_starts(pane), vim.fn.line(".")
      for index = step > 0 and 1 or #lines, step > 0 and #lines or 1, step do
        if (lines[index] - cursor) * step > 0 then
          return api.nvim_win_set_cursor(0, { lines[index], 0 })
        end
      end
    end
  end
  M.go_to_file(panes, step)
end

return M
