-- Opens and closes the windows of panes.
local api = vim.api
local M = {}

local MIN_ROWS = 8

-- A new window inherits the options of the current one, so these are reset.
local OPTIONS = {
  colorcolumn = "",
  conceallevel = 0,
  cursorbind = false,
  cursorline = false,
  diff = false,
  foldcolumn = "0",
  foldlevel = 0,
  foldmethod = "manual",
  foldtext = [['  ⋯ ' .. (v:foldend - v:foldstart + 1) .. ' unchanged lines']],
  -- ASCII, because 'ambiwidth' can make other characters too wide for this option.
  fillchars = "fold: ,diff:/,eob: ",
  list = false,
  number = false,
  relativenumber = false,
  scrollbind = false,
  signcolumn = "no",
  spell = false,
  statuscolumn = "",
  winfixwidth = false,
  winhighlight = "",
  -- No part of a line under review may be off screen.
  wrap = true,
  breakindent = true,
}

function M.set_options(pane, options)
  for name, value in pairs(options) do
    api.nvim_set_option_value(name, value, { scope = "local", win = pane.window })
  end
end

-- False once the user has closed the window, or put another buffer in it.
function M.is_open(pane)
  return pane.window ~= nil and api.nvim_win_is_valid(pane.window) and api.nvim_win_get_buf(pane.window) == pane.buffer
end

-- Moving a window to a new tab replaces it with another.
function M.refresh_window(pane)
  if not M.is_open(pane) then
    pane.window = vim.fn.win_findbuf(pane.buffer)[1]
  end
end

function M.is_in_view(pane)
  return M.is_open(pane) and api.nvim_win_get_tabpage(pane.window) == api.nvim_get_current_tabpage()
end

local function open_split(buffer, anchor_window, direction)
  local is_opened, window = pcall(api.nvim_open_win, buffer, false, { win = anchor_window, split = direction })
  return is_opened and window or nil
end

-- Neovim can open a tab only by entering it. Without autocommands, plugins observe no window change.
local function open_tab(buffer)
  local mode = vim.fn.mode()
  local window = api.nvim_win_call(0, function()
    vim.cmd("noautocmd keepalt keepjumps $tab sbuffer " .. buffer)
    return api.nvim_get_current_win()
  end)
  -- A new tab ends a selection.
  if mode:match("[vV\22sS\19]") then
    vim.cmd.normal({ mode:match("[sS\19]") and "gv\7" or "gv", bang = true })
  end
  -- Recomputes the layout for the tab line, which nvim_win_call does not do on return.
  vim.o.showtabline = vim.o.showtabline
  return window
end

local function get_column(panes)
  local column = vim.tbl_filter(function(pane) return M.is_in_view(pane) and not pane.side end, panes)
  local rows = 0
  for _, pane in ipairs(column) do
    rows = rows + api.nvim_win_get_height(pane.window)
  end
  return column, rows
end

-- Inline panes share one column while each can have `MIN_ROWS` rows.
local function open_in_column(buffer, other_panes)
  local column, rows = get_column(other_panes)
  if #column == 0 then
    return open_split(buffer, -1, "right")
  elseif rows / (#column + 1) >= MIN_ROWS then
    -- Shrinking a window that has the full height would make the command line taller instead.
    if api.nvim_win_get_height(column[#column].window) < MIN_ROWS then
      api.nvim_win_set_height(column[#column].window, MIN_ROWS)
    end
    return open_split(buffer, column[#column].window, "below")
  end
end

-- A short pane takes only the rows that it needs, and the long ones share the rest.
function M.distribute_heights(panes)
  local column, rows = get_column(panes)
  if #column < 2 then
    return
  end
  local by_height = vim.list_slice(column)
  for _, pane in ipairs(column) do
    pane.height = api.nvim_win_text_height(pane.window, {}).all + 1
  end
  table.sort(by_height, function(a, b) return a.height < b.height end)
  for index, pane in ipairs(by_height) do
    local equal_height = math.floor(rows / (#column - index + 1))
    pane.height = index == #column and equal_height or math.min(pane.height, equal_height)
    rows = rows - pane.height
  end
  for index = 1, #column - 1 do
    api.nvim_win_set_height(column[index].window, column[index].height)
  end
end

-- Neovim compares all the diff windows of a tab with each other, so a tab can hold only one pair.
local function open_diff_split(buffer)
  for _, window in ipairs(api.nvim_tabpage_list_wins(0)) do
    if vim.wo[window].diff then
      return nil
    end
  end
  return open_split(buffer, -1, "right")
end

local function configure_pane(pane, fold)
  M.set_options(pane, vim.tbl_extend("force", OPTIONS, pane.options))
  api.nvim_win_call(pane.window, function()
    if pane.side then
      vim.cmd.diffthis()
    end
    for _, range in ipairs(pane.folds or {}) do
      vim.cmd.fold({ range = range })
    end
  end)
  M.set_options(pane, { foldenable = fold, foldcolumn = "0" })
end

-- Opens one file's panes without moving the cursor. What does not fit in the current tab gets a tab of its own.
function M.open_panes(panes, other_panes, options)
  local first, second = panes[1], panes[2]
  if options.layout ~= "tab" then
    first.window = second and open_diff_split(first.buffer) or not second and open_in_column(first.buffer, other_panes)
  end
  first.window = first.window or open_tab(first.buffer)
  if second then
    second.window = assert(open_split(second.buffer, first.window, "right"), "not enough columns for the second window of a side-by-side diff")
  end
  for _, pane in ipairs(panes) do
    configure_pane(pane, options.fold)
  end
end

-- Returns false in the command-line window, from where no other window can be closed.
function M.close_pane(pane)
  if M.is_open(pane) then
    pcall(api.nvim_win_close, pane.window, true)
  end
  return not api.nvim_buf_is_valid(pane.buffer) or pcall(api.nvim_buf_delete, pane.buffer, { force = true })
end

return M
