-- Opening and closing a split equalizes the user's windows. This module restores their sizes.
local api = vim.api
local M = {}

local saved

local function get_layout()
  return { vim.fn.winlayout(), vim.o.lines, vim.o.columns, #api.nvim_list_tabpages() }
end

-- winrestcmd() is unsuitable: it numbers floating windows too, so after one closes its size is applied to a split.
function M.save()
  saved = { layout = get_layout(), sizes = {} }
  for _, window in ipairs(api.nvim_tabpage_list_wins(0)) do
    if api.nvim_win_get_config(window).relative == "" then
      table.insert(saved.sizes, { window, api.nvim_win_get_height(window), api.nvim_win_get_width(window) })
    end
  end
end

-- Does nothing if the user has rearranged the windows since, and nothing a second time.
function M.restore()
  local sizes = saved and vim.deep_equal(saved.layout, get_layout()) and saved.sizes or {}
  saved = nil
  -- Resizing one window changes its neighbors, which the second pass corrects.
  for _ = 1, 2 do
    for _, size in ipairs(sizes) do
      api.nvim_win_set_height(size[1], size[2])
      api.nvim_win_set_width(size[1], size[3])
    end
  end
end

return M
