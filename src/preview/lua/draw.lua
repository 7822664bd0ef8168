-- Turns one file of a preview into buffers. A pane is a buffer with the options for its window.
local api = vim.api
local M = {}

local namespace = api.nvim_create_namespace("pith")
local CONTEXT_LINES = 3

-- Setting 'filetype' would start language servers and linters on text that is not a file.
local function highlight_syntax(buffer, path)
  local filetype = vim.filetype.match({ filename = path, buf = buffer })
  if filetype and not pcall(vim.treesitter.start, buffer, vim.treesitter.language.get_lang(filetype) or filetype) then
    vim.bo[buffer].syntax = filetype
  end
end

local function create_buffer(text, path, label)
  local buffer = api.nvim_create_buf(false, true)
  local lines = vim.split(text, "\n", { plain = true })
  vim.bo[buffer].modifiable = true
  api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  -- The tab line shows this name, and would abbreviate each directory in it. Names must be unique.
  local name = vim.fs.basename(path)
  if not pcall(api.nvim_buf_set_name, buffer, ("%s [%s]"):format(name, label)) then
    api.nvim_buf_set_name(buffer, ("%s [%s %d]"):format(name, label, buffer))
  end
  vim.b[buffer].pith = { path = path, kind = label }
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false
  return buffer, #lines
end

-- Loading a grammar takes longer than all the rest, so the lines are shown first, and the hook does not wait for it.
local function defer_decoration(decorate, buffer, ...)
  local arguments = { ... }
  vim.defer_fn(function()
    if api.nvim_buf_is_loaded(buffer) then
      pcall(decorate, buffer, unpack(arguments))
    end
  end, 1)
end

local function mark_rows(buffer, row, count, group)
  if count > 0 then
    local rows = { end_row = row + count, end_col = 0, hl_group = group, hl_eol = true, priority = 10, strict = false }
    api.nvim_buf_set_extmark(buffer, namespace, row, 0, rows)
  end
end

local function mark_words(buffer, spans, group)
  local mark = { hl_group = group, priority = 11, strict = false }
  for index = 1, #spans, 3 do
    mark.end_col = spans[index + 2]
    api.nvim_buf_set_extmark(buffer, namespace, spans[index], spans[index + 1], mark)
  end
end

-- Returns the 'statuscolumn' of a row: its line numbers in the current file and in the proposed one.
function M.format_gutter()
  local buffer = api.nvim_win_get_buf(vim.g.statusline_winid)
  local pane, row = M.unified_panes[buffer], vim.v.lnum - 1
  if not pane or vim.v.virtnum ~= 0 then
    return ""
  end
  local old, new, sign = row + 1, row + 1, " "
  for _, hunk in ipairs(pane.hunks) do
    if row < hunk.row then
      break
    elseif row < hunk.row + hunk.removed then
      new, sign = "", "%#PithDeleted#-"
      break
    end
    new = new - hunk.removed
    if row < hunk.row + hunk.removed + hunk.added then
      old, sign = "", "%#PithCreated#+"
      break
    end
    old = old - hunk.added
  end
  local number = "%" .. pane.digits .. "s "
  return "%#LineNr#" .. (number .. number):format(old, new) .. sign .. " "
end

-- Weak values, so that a pane is collected with its preview.
M.unified_panes = setmetatable({}, { __mode = "v" })

local function create_unified_pane(file)
  local buffer, rows = create_buffer(file.unified.text, file.path, "diff")
  local pane = { buffer = buffer, hunks = {}, starts = {}, folds = {}, digits = #tostring(rows) }
  local function add_fold(first, last)
    if last - first >= 2 then
      pane.folds[#pane.folds + 1] = { first, last }
    end
  end
  local numbers, unchanged_from = file.unified.hunks, 1
  for index = 1, #numbers, 3 do
    local row, removed, added = unpack(numbers, index, index + 2)
    pane.hunks[#pane.hunks + 1] = { row = row, removed = removed, added = added }
    pane.starts[#pane.starts + 1] = row + 1
    mark_rows(buffer, row, removed, "PithRemovedLine")
    mark_rows(buffer, row + removed, added, "PithAddedLine")
    add_fold(unchanged_from, row - CONTEXT_LINES)
    unchanged_from = row + removed + added + CONTEXT_LINES + 1
  end
  add_fold(unchanged_from, #numbers > 0 and rows or 0)
  defer_decoration(mark_words, buffer, file.unified.removedWords, "PithRemovedWord")
  defer_decoration(mark_words, buffer, file.unified.addedWords, "PithAddedWord")
  defer_decoration(highlight_syntax, buffer, file.path)
  M.unified_panes[buffer] = pane
  pane.options = { statuscolumn = "%!v:lua.require'pith.draw'.format_gutter()" }
  return pane
end

local function create_side_pane(file, name, label, kind)
  local groups = "DiffAdd:Pith@Line,DiffChange:Pith@Line,DiffText:Pith@Word,DiffDelete:NonText"
  local options = { number = true, winhighlight = groups:gsub("@", kind) }
  local buffer = create_buffer(file.sides[name].text, file.path, label)
  defer_decoration(highlight_syntax, buffer, file.path)
  return { buffer = buffer, side = label, starts = file.sides[name].starts, options = options }
end

function M.create_panes(file)
  if file.unified then
    return { create_unified_pane(file) }
  elseif file.sides then
    return { create_side_pane(file, "before", "current", "Removed"), create_side_pane(file, "after", "proposed", "Added") }
  end
  return { { buffer = create_buffer(file.notice, file.path, "notice"), starts = {}, options = {} } }
end

return M
