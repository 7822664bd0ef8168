-- The user's side of the `editor` gate. A review is a preview whose hook waits for a verdict.
local layout = require("pith.layout")
local previews = require("pith.previews")
local M = {}

local function list_reviews()
  return vim.tbl_filter(previews.is_awaited, previews.list)
end

-- Returns the review under the cursor or, from any other window, the only review.
local function find_current_review()
  local reviews = list_reviews()
  local preview = previews.find_focused() or #reviews == 1 and reviews[1]
  if preview and previews.is_awaited(preview) then
    return preview
  end
  local is_ambiguous = not preview and #reviews > 1
  vim.notify(is_ambiguous and "pith: several edits are waiting; run :PithReview" or "pith: no edit is waiting here")
end

local function apply_verdict(preview, verdict)
  if not previews.send_verdict(preview, verdict) then
    vim.notify("pith: the agent is no longer waiting", vim.log.levels.WARN)
  elseif verdict.kind == "reject" then
    -- An accepted edit stays open until it is written, since the host may still prompt.
    previews.close(preview)
  end
end

function M.accept_edit()
  local preview = find_current_review()
  return preview and apply_verdict(preview, { kind = "accept" })
end

-- Prompts for `reason` if it is nil.
function M.reject_edit(reason)
  local preview = find_current_review()
  local function send_rejection(text)
    return text and apply_verdict(preview, { kind = "reject", reason = text })
  end
  if preview and reason then
    send_rejection(reason)
  elseif preview then
    vim.ui.input({ prompt = "Reason for rejecting: " }, send_rejection)
  end
end

-- Moves the cursor to the first open file of `preview`: of a side-by-side pair, to the proposal.
function M.focus_preview(preview)
  local pane = vim.iter(preview.panes):find(function(pane) return pane.side ~= "current" and layout.is_open(pane) end)
  if pane then
    vim.api.nvim_set_current_win(pane.window)
  end
end

function M.focus_oldest_review()
  local preview = list_reviews()[1]
  if preview then
    M.focus_preview(preview)
  else
    vim.notify("pith: no edit is waiting")
  end
end

return M
